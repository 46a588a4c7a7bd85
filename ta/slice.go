package ta

import (
	"cmp"
	"slices"
	"unique"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A Slice is a network in which only some processes run as they are written, after Weiser
// (1984). The others may synchronise at any time, and whatever they can set is unknown: a
// condition that reads it is dropped, and so is a statement, whose targets are unknown too.
//
// Each run of the whole network that does not abort is matched by one of the slice, with
// the same locations of the kept processes and the same known values. So what cannot be
// reached here cannot be reached there. That says nothing of deadlocks, aborts or liveness.
type Slice struct {
	*Semantics
	// Known says, by observation, whether it has the same value as in the whole network.
	Known []bool
}

// A Cone says, by process, whether a slice keeps it.
type Cone []bool

// usage is what some code reads and sets. Clocks are numbered behind the variables.
type usage struct {
	reads, sets cellBits
	incomplete  bool
}

func (n *Network) clockCell(x dbm.Clock) int32 { return int32(len(n.Variables)) + int32(x) }

func (n *Network) use(u *usage, code *expr.Expr) {
	if code == nil || code.IsConst() {
		return
	}
	s := n.summary(code)
	n.eachRead(code, u.reads.add)
	for _, cell := range s.Writes {
		u.sets.add(cell)
	}
	for _, x := range s.Clocks {
		u.sets.add(n.clockCell(dbm.Clock(x)))
	}
	u.incomplete = u.incomplete || s.Incomplete
}

func (n *Network) useCondition(u *usage, c Condition) {
	for code := range c.code {
		n.use(u, code)
	}
	for i := range c {
		for _, ref := range [...]ClockRef{c[i].I, c[i].J} {
			for x := ref.First; x != 0 && x <= ref.First+dbm.Clock(ref.Others); x++ {
				u.reads.add(n.clockCell(x))
			}
		}
	}
}

func (n *Network) useObservation(u *usage, o *Observation) {
	n.use(u, o.Value)
	n.useCondition(u, slices.Concat(o.Cases...))
}

// A part is what one process does to the others.
type part struct {
	usage
	halves    map[half]Channel
	committed bool
}

// Parts says how the processes of a closed system depend on each other.
type Parts struct {
	sem   *Semantics
	parts []part
}

// Parts returns nil if the system has one process, or code that is too large to follow.
func (s *Semantics) Parts() *Parts {
	if len(s.running) < 2 {
		return nil
	}
	n, parts := s.net, make([]part, len(s.running))
	for p := range parts {
		own := &parts[p]
		own.halves = map[half]Channel{}
		for _, l := range n.locations(ProcessID(p)) {
			own.committed = own.committed || l.Urgency == Committed
			n.useCondition(&own.usage, l.Invariant)
			for _, e := range l.Edges {
				n.useCondition(&own.usage, e.Guard)
				n.use(&own.usage, e.Update)
				if e.Sync == nil {
					continue
				}
				n.use(&own.usage, e.Sync.Index)
				for _, c := range e.Sync.Channels {
					own.halves[half{c.Name, e.Sync.Send}] = c
				}
			}
		}
		if own.incomplete {
			return nil
		}
	}
	return &Parts{s, parts}
}

// ConeOf returns the processes that some observations name, or whose variables they read.
func (ps *Parts) ConeOf(observations []int) Cone {
	var u usage
	cone := make(Cone, len(ps.parts))
	for _, i := range observations {
		o := &ps.sem.reading.Observations[i]
		ps.sem.net.useObservation(&u, o)
		o.eachProcess(func(p ProcessID) { cone[p] = true })
	}
	for p := range cone {
		cone[p] = cone[p] || ps.parts[p].sets.meets(u.reads)
	}
	return cone
}

func (o *Observation) eachProcess(visit func(ProcessID)) {
	for code := range o.code {
		code.Walk(func(e *expr.Expr) {
			if e.Op == expr.At {
				visit(ProcessID(e.K))
			}
		})
	}
}

// Widened adds the processes that can enable or block those of a cone directly.
func (ps *Parts) Widened(cone Cone) Cone {
	reads, awaited := cellBits(nil), map[half]bool{}
	for p, own := range ps.parts {
		if !cone[p] {
			continue
		}
		reads.addBut(own.reads, nil)
		for h, c := range own.halves {
			if !h.send || !c.Broadcast {
				awaited[half{h.channel, !h.send}] = true
			}
		}
	}
	wider := slices.Clone(cone)
	for p, own := range ps.parts {
		wider[p] = wider[p] || own.sets.meets(reads)
		for h := range own.halves {
			wider[p] = wider[p] || awaited[h]
		}
	}
	return wider
}

// A slicer builds one slice.
type slicer struct {
	*Parts
	*Network
	cone    Cone
	unknown cellBits
	// committed says that a dropped process can be, and may then move beside a kept one that is.
	committed bool
}

// Slice keeps the processes of a cone. Only some observations are of interest.
func (ps *Parts) Slice(cone Cone, observations []int) Slice {
	s := &slicer{Parts: ps, Network: ps.sem.net, cone: cone}
	s.findUnknown()
	processes := make([]*Process, len(cone))
	for p, old := range s.processes {
		processes[p] = &Process{Name: old.Name, Locations: []*Location{{Name: unique.Make(""), Edges: s.freeEdges(p)}}}
		if cone[p] {
			processes[p].Initial, processes[p].Locations = old.Initial, s.keptLocations(ProcessID(p))
		}
	}
	all := ps.sem.reading.Observations
	reading, known := &Reading{Observations: slices.Repeat([]Observation{{Value: expr.Number(0)}}, len(all))}, make([]bool, len(all))
	for _, i := range observations {
		var u usage
		s.useObservation(&u, &all[i])
		known[i] = !u.reads.meets(s.unknown) && !u.incomplete
		all[i].eachProcess(func(p ProcessID) { known[i] = known[i] && cone[p] })
		if known[i] {
			reading.Observations[i] = all[i]
		}
	}
	sliced := New(s.Layout, processes)
	sliced.declared = s.declared
	return Slice{NewSemantics(sliced, reading), known}
}

func (s *slicer) findUnknown() {
	var statements []usage
	for cell, v := range s.Variables {
		if v.Meta { // whether it keeps its value depends on all processes
			s.unknown.add(int32(cell))
		}
	}
	for p, kept := range s.cone {
		if !kept {
			s.unknown.addBut(s.parts[p].sets, nil)
			s.committed = s.committed || s.parts[p].committed
			continue
		}
		for _, l := range s.locations(ProcessID(p)) {
			for _, e := range l.Edges {
				for _, statement := range statementsOf(e.Update) {
					statements = append(statements, usage{})
					s.use(&statements[len(statements)-1], statement)
				}
			}
		}
	}
	for grown := true; grown; {
		grown = false
		for _, u := range statements {
			grown = u.reads.meets(s.unknown) && s.unknown.addBut(u.sets, nil) || grown
		}
	}
}

func (s *slicer) isKnown(code *expr.Expr) bool {
	var u usage
	s.use(&u, code)
	return !u.reads.meets(s.unknown)
}

func (s *slicer) knownTerms(c Condition) Condition {
	return slices.DeleteFunc(slices.Clone(c), func(t Term) bool {
		var u usage
		s.useCondition(&u, Condition{t})
		return u.reads.meets(s.unknown)
	})
}

// plain returns channels that neither stop time nor block others.
func plain(channels ...Channel) []Channel {
	channels = slices.Clone(channels)
	for i := range channels {
		channels[i].Urgent, channels[i].Priority = false, 0
	}
	return channels
}

// freeEdges returns the loops by which a dropped process offers all that the kept ones can use.
func (s *slicer) freeEdges(p int) (edges []Edge) {
	for h, c := range s.parts[p].halves {
		used := false
		for q, kept := range s.cone {
			_, uses := s.parts[q].halves[half{h.channel, !h.send}]
			used = used || kept && uses
		}
		if used && (h.send || !c.Broadcast) {
			edges = append(edges, Edge{Label: &Label{Sync: &Sync{Send: h.send, Channels: plain(c)}}})
		}
	}
	// The order of a map would make the search differ from run to run.
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.Sync.Channels[0].Name.Value(), b.Sync.Channels[0].Name.Value()), int(expr.Truth(a.Sync.Send)-expr.Truth(b.Sync.Send)))
	})
	return edges
}

func (s *slicer) keptLocations(p ProcessID) []*Location {
	locations := s.locations(p)
	for id, l := range locations {
		kept := &Location{Key: l.Key, Name: l.Name, Urgency: l.Urgency, Invariant: s.knownTerms(l.Invariant)}
		if s.committed {
			kept.Urgency = min(kept.Urgency, Urgent)
		}
		for _, e := range l.Edges {
			kept.Edges = s.appendEdges(kept.Edges, LocationID(id), e)
		}
		locations[id] = kept
	}
	return locations
}

func (s *slicer) appendEdges(edges []Edge, source LocationID, e Edge) []Edge {
	guard, update := s.knownTerms(e.Guard), e.Update
	if !s.isKnown(update) {
		update = &expr.Expr{Op: expr.Block, List: slices.DeleteFunc(slices.Clone(statementsOf(update)), func(statement *expr.Expr) bool { return !s.isKnown(statement) })}
	}
	syncs, surely := []*Sync{nil}, len(guard) == len(e.Guard)
	if e.Sync != nil && s.isKnown(e.Sync.Index) {
		syncs[0] = &Sync{e.Sync.Send, plain(e.Sync.Channels...), e.Sync.Index}
	} else if e.Sync != nil {
		syncs, surely = nil, false
		for _, c := range e.Sync.Channels {
			syncs = append(syncs, &Sync{Send: e.Sync.Send, Channels: plain(c)})
		}
	}
	for _, sync := range syncs {
		edges = append(edges, Edge{e.Target, &Label{guard, sync, update}})
		// A receiver must take part if it can, and this one may in truth be disabled.
		if !surely && e.receivesBroadcast() {
			edges = append(edges, Edge{source, &Label{Sync: sync}})
		}
	}
	return edges
}
