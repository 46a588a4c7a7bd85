package explore

import (
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/slab"
)

// A Set is a growing set of concrete states that is worked out backwards, zone by
// zone. Each piece remembers why it is there, so that a concrete run can be read off.
type Set[T, R any] struct {
	// Avoid, if set, gives the valuations of a zone that no run into the set may pass.
	Avoid func(*Zone[T]) dbm.Union

	graph    *Graph[T]
	members  []member     // by zone
	pieces   [][]Piece[R] // by node, oldest first
	stale    queue[*Zone[T]]
	kept     dbm.Arena
	lists    slab.Slab[Piece[R]]
	unions   slab.Slab[dbm.Zone]
	clock    int32
	hasStart bool
}

type member struct {
	union         dbm.Union
	grown, judged int32
	stale         bool
}

// A Piece is a zone from all of which a delay leads into Core, where Reason holds.
type Piece[R any] struct {
	Zone, Core dbm.Zone
	Reason     R
}

// Reset makes s the empty set on a graph, and the only one that follows its growth.
func (s *Set[T, R]) Reset(g *Graph[T]) {
	s.graph, s.members, s.pieces, s.clock, s.hasStart = g, s.members[:0], s.pieces[:0], 0, false
	s.Avoid = nil
	g.inherit, g.setBytes = s.inherit, s.bytes
	s.stale.reset()
	s.kept.Reset()
	s.lists.Reset()
	s.unions.Reset()
}

func (s *Set[T, R]) bytes() int {
	const perMember, perNode = 40, 24
	return perMember*len(s.members) + perNode*len(s.pieces) + s.kept.Bytes() + s.lists.Bytes() + s.unions.Bytes()
}

func (s *Set[T, R]) at(z *Zone[T]) *member {
	if more := int(z.ID) + 1 - len(s.members); more > 0 {
		s.members = append(s.members, make([]member, more)...)
	}
	return &s.members[z.ID]
}

// Of returns the valuations of a zone that are known to be in the set, for reading
// only. The zone may be nil.
func (s *Set[T, R]) Of(z *Zone[T]) dbm.Union {
	if z == nil || int(z.ID) >= len(s.members) {
		return nil
	}
	return s.members[z.ID].union
}

// Has reports whether a zone is known to lie in the set as a whole.
func (s *Set[T, R]) Has(z *Zone[T]) bool { return s.Of(z).Includes(z.Zone) }

// HasStart reports whether the set holds the root with all clocks at 0.
func (s *Set[T, R]) HasStart() bool { return s.hasStart }

// GrownSince reports whether the set has grown in a zone, which may be nil, after
// a time that [Set.Stale] has given.
func (s *Set[T, R]) GrownSince(z *Zone[T], time int32) bool {
	return z != nil && int(z.ID) < len(s.members) && s.members[z.ID].grown > time
}

// Add adds the valuations of a zone from which a delay leads into core.
func (s *Set[T, R]) Add(z *Zone[T], core dbm.Zone, reason R) {
	var bad dbm.Union
	if s.Avoid != nil {
		bad = s.Avoid(z)
	}
	if len(bad) == 0 {
		s.AddPiece(z, Piece[R]{s.graph.Past(z, core), core, reason})
		return
	}
	for _, part := range s.graph.Scratch.Subtract(dbm.Union{core}, bad) {
		for _, from := range s.graph.PastAvoiding(z, part, bad) {
			s.AddPiece(z, Piece[R]{from, part, reason})
		}
	}
}

// PastAvoiding returns the valuations of z that can delay into core without passing a
// bad one, by the formula of Cassez et al. (2005). Core must hold no bad one.
func (g *Graph[T]) PastAvoiding(z *Zone[T], core dbm.Zone, bad dbm.Union) dbm.Union {
	past := g.Past(z, core)
	from := dbm.Union{past}
	for i := 0; i < len(bad) && z.Node.Delays; i++ {
		beforeBad := dbm.Union{g.Past(z, bad[i])}
		free := g.Scratch.Subtract(dbm.Union{past}, beforeBad)
		for _, early := range g.Scratch.Intersect(dbm.Union{core}, beforeBad) {
			free = free.Add(g.Past(z, early))
		}
		from = g.Scratch.Intersect(from, free)
	}
	return from
}

// Past returns the valuations of z from which its node's delays lead into core,
// which lies in z.
func (g *Graph[T]) Past(z *Zone[T], core dbm.Zone) dbm.Zone {
	if !z.Node.Delays {
		return core
	}
	past := g.Scratch.Clone(core)
	past.Down()
	past.Intersect(z.Zone)
	return past
}

// maxCoverTest bounds the unions for which the exact, exponential test pays.
const maxCoverTest = 12

// AddPiece adds a piece that lies in z, unless the graph is [Meter.Broken].
func (s *Set[T, R]) AddPiece(z *Zone[T], p Piece[R]) {
	g, n := s.graph, z.Node
	for z.cover != nil {
		z = z.cover
	}
	m := s.at(z)
	g.Spend(z.Dim() + len(m.union))
	if m.union.Includes(p.Zone) || len(m.union) <= maxCoverTest && g.Scratch.Covers(m.union, p.Zone) || g.Broken() {
		return
	}
	keep := func(part dbm.Zone) dbm.Zone {
		if part.Includes(z.Zone) && z.Includes(part) {
			return z.Zone
		}
		return s.kept.Clone(part)
	}
	p.Zone, p.Core = keep(p.Zone), keep(p.Core)
	if more := n.ID + 1 - len(s.pieces); more > 0 {
		s.pieces = append(s.pieces, make([][]Piece[R], more)...)
	}
	s.pieces[n.ID] = s.lists.Append(s.pieces[n.ID], p)
	s.hasStart = s.hasStart || n == g.Root && p.Zone.Contains(make(dbm.Valuation, z.Dim()))
	s.include(m, p.Zone)
	if 1 < len(m.union) && len(m.union) <= maxCoverTest && g.Scratch.Covers(m.union, z.Zone) {
		s.include(m, z.Zone) // one zone for many keeps the predecessors simple
	}
	s.notify(z)
}

func (s *Set[T, R]) include(m *member, z dbm.Zone) {
	m.union = s.unions.Append(slices.DeleteFunc(m.union, z.Includes), z)
}

// inherit passes what is known of some zones on to the one that has covered them.
func (s *Set[T, R]) inherit(cover *Zone[T], covered []*Zone[T]) {
	for _, old := range covered {
		for _, part := range s.Of(old) {
			if m := s.at(cover); !m.union.Includes(part) {
				s.include(m, part)
			}
		}
	}
	if len(s.Of(cover)) > 0 {
		s.notify(cover)
	}
}

func (s *Set[T, R]) notify(z *Zone[T]) {
	s.clock++
	s.at(z).grown = s.clock
	for from := range z.Sources {
		s.graph.work++
		if m := s.at(from); !m.stale {
			m.stale = true
			s.stale.push(int(from.depth), from)
		}
	}
}

// Stale returns a zone with a successor in which the set has grown, nil if there
// is none, and when it last did so. Those nearest to the start come first, where
// the answer is decided.
func (s *Set[T, R]) Stale() (z *Zone[T], since int32) {
	for z, ok := s.stale.pop(); ok; z, ok = s.stale.pop() {
		m := s.at(z)
		if since, m.judged, m.stale = m.judged, s.clock, false; z.cover == nil && !s.Has(z) {
			return z, since
		}
	}
	return nil, 0
}

// Before adds to out the valuations of z that an edge takes into a union of its
// target's zones. The guard of the edge must hold throughout z.
func (g *Graph[T]) Before(out dbm.Union, z dbm.Zone, e *Edge[T], targets dbm.Union) dbm.Union {
	for _, target := range targets {
		if g.Spend(z.Dim() + len(out)); g.Broken() {
			break
		}
		if before := g.Scratch.Clone(z); before.Preimage(target, e.Step) {
			out = out.Add(before)
		}
	}
	return out
}

// Leading is the set of states from which some given ones can be reached. The
// reason for a piece is the edge to take, nil for what was given.
type Leading[T any] struct{ Set[T, *Edge[T]] }

// Spread adds the states with a path into the set, until the budget runs out. With
// untilStart it stops as soon as the set has the start.
func (s *Leading[T]) Spread(untilStart bool) {
	for g := s.graph; (!untilStart || !s.hasStart) && g.Err() == nil; {
		z, since := s.Stale()
		if z == nil {
			return
		}
		for _, e := range z.Node.Out {
			to := z.After(e)
			if !s.GrownSince(to, since) || s.Has(z) {
				continue
			}
			g.Scratch.Reset()
			enabled, _ := g.Scratch.Inside(z.Zone, e.Guard)
			if s.Has(to) {
				s.Add(z, enabled, e)
				continue
			}
			for _, core := range g.Before(nil, enabled, e, s.Of(to)) {
				s.Add(z, core, e)
			}
		}
	}
}

// ErrPrecision says that a run needs a finer [dbm.Grain].
var ErrPrecision = errors.New("a run needs delays with more than 18 decimal places")

// Why returns the oldest piece that holds a valuation of the set. Its reason
// rests only on pieces that are older still, so following reasons always ends.
func (s *Set[T, R]) Why(n *Node[T], v dbm.Valuation) (*Piece[R], bool) {
	if n.ID >= len(s.pieces) {
		return nil, false
	}
	pieces := s.pieces[n.ID]
	for i := range pieces {
		if pieces[i].Zone.Contains(v) {
			return &pieces[i], true
		}
	}
	return nil, false
}

// WithFinerGrains runs build until it does not fail for [ErrPrecision].
func WithFinerGrains[V any](build func(dbm.Grain) (V, error)) (v V, err error) {
	for _, grain := range dbm.Grains() {
		if v, err = build(grain); !errors.Is(err, ErrPrecision) {
			break
		}
	}
	return v, err
}
