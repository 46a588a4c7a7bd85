package explore

import (
	"errors"
	"unsafe"

	"muppa/dbm"
)

// A Set is a growing set of concrete states that is worked out backwards. Each
// piece remembers why it is there, so that a concrete run can be read off.
type Set[T, R any] struct {
	graph   *Graph[T]
	members []member[R] // by node
	stale   queue[*Node[T]]
	clock   int
}

type member[R any] struct {
	pieces []Piece[R] // oldest first
	union  dbm.Union  // the same valuations, less what is subsumed
	grown  int
	stale  bool
}

// A Piece is a zone from all of which a delay leads into Core, where Reason holds.
type Piece[R any] struct {
	Zone, Core dbm.Zone
	Reason     R
}

// Reset makes s the empty set on a graph.
func (s *Set[T, R]) Reset(g *Graph[T]) {
	clear(s.members)
	s.graph, s.members, s.clock = g, s.members[:0], 1
	s.stale.reset()
}

func (s *Set[T, R]) at(n *Node[T]) *member[R] {
	for n.ID >= len(s.members) {
		s.members = append(s.members, member[R]{})
	}
	return &s.members[n.ID]
}

// Of returns the valuations of a node that are in the set, for reading only.
func (s *Set[T, R]) Of(n *Node[T]) dbm.Union {
	if n.ID >= len(s.members) {
		return nil
	}
	return s.members[n.ID].union
}

// Now is a time that rises whenever the set grows. It is never 0.
func (s *Set[T, R]) Now() int { return s.clock }

// GrownSince reports whether the set has grown at a node after a time.
func (s *Set[T, R]) GrownSince(n *Node[T], time int) bool {
	return n.ID < len(s.members) && s.members[n.ID].grown > time
}

// Add adds the valuations of a zone from which a delay leads into core.
func (s *Set[T, R]) Add(z *Zone[T], core dbm.Zone, reason R) {
	s.AddPiece(z, Piece[R]{s.graph.Past(z, core), core, reason})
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

// AddPiece adds a piece that lies in z.
func (s *Set[T, R]) AddPiece(z *Zone[T], p Piece[R]) {
	g, m := s.graph, s.at(z.Node)
	g.Spend(z.Dim() + len(m.union))
	if m.union.Includes(p.Zone) || len(m.union) <= maxCoverTest && g.Scratch.Covers(m.union, p.Zone) {
		return
	}
	p.Zone, p.Core = g.kept.Clone(p.Zone), g.kept.Clone(p.Core)
	m.pieces, m.union = append(m.pieces, p), m.union.Add(p.Zone)
	if 1 < len(m.union) && len(m.union) <= maxCoverTest && g.Scratch.Covers(m.union, z.Zone) {
		m.union = m.union.Add(z.Zone) // one zone for many keeps the predecessors simple
	}
	g.Hold(3 * int(unsafe.Sizeof(p)))
	s.clock++
	m.grown = s.clock
	for _, e := range z.Node.In {
		if from := s.at(e.From); !from.stale {
			from.stale = true
			s.stale.push(e.From.depth, e.From)
		}
	}
}

// Stale returns a node with a successor at which the set has grown, nil if there
// is none. Those nearest to the start come first, where the answer is decided.
func (s *Set[T, R]) Stale() *Node[T] {
	n, ok := s.stale.pop()
	if ok {
		s.at(n).stale = false
	}
	return n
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

// HasStart reports whether the set holds the valuation of a node with all clocks 0.
func (s *Set[T, R]) HasStart(n *Node[T]) bool {
	for _, z := range s.Of(n) {
		if z.Contains(make(dbm.Valuation, z.Dim())) {
			return true
		}
	}
	return false
}

// ErrPrecision says that a run needs a finer [dbm.Grain].
var ErrPrecision = errors.New("a run needs delays with more than 18 decimal places")

// Why returns the oldest piece that holds a valuation of the set. Its reason
// rests only on pieces that are older still, so following reasons always ends.
func (s *Set[T, R]) Why(n *Node[T], v dbm.Valuation) (*Piece[R], bool) {
	pieces := s.at(n).pieces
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
