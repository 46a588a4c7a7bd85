package ta

import (
	"math"
	"slices"

	"muppa/dbm"
)

// A level is the priority of a move.
type level struct {
	channel, process int32
	exempt           bool // a fault in a guard is met before priorities count
}

func (l level) blocks(o level) bool {
	return !l.exempt && !o.exempt && (l.channel > o.channel || l.channel == o.channel && l.process > o.process)
}

func (s *Stepper) level() level {
	if !s.sem.prioritised {
		return level{}
	}
	l := level{process: math.MinInt32}
	if channel := s.parts[0].channel; channel != nil {
		l.channel = channel.Priority
	}
	for _, o := range s.parts {
		l.process = max(l.process, s.sem.net.processes[o.process].Priority)
	}
	return l
}

func (n *Network) hasPriorities() bool {
	return slices.ContainsFunc(n.processes, func(p *Process) bool {
		return p.Priority != n.processes[0].Priority || slices.ContainsFunc(p.Locations, (*Location).hasPriorities)
	})
}

func (l *Location) hasPriorities() bool {
	return slices.ContainsFunc(l.Edges, func(e Edge) bool {
		return e.Sync != nil && slices.ContainsFunc(e.Sync.Channels, func(c Channel) bool { return c.Priority != 0 })
	})
}

// unblocked cuts from each move the clock values at which a higher one exists.
func (s *Stepper) unblocked() []Successor {
	all := len(s.successors)
	for i := range all {
		m := s.successors[i]
		guards := [][]dbm.Constraint{m.Guard}
		s.charge(all)
		for j := 0; j < all && len(guards) > 0 && s.err == nil; j++ {
			if s.levels[j].blocks(s.levels[i]) {
				guards = s.without(nil, guards, s.successors[j].Guard)
			}
		}
		for _, m.Guard = range guards {
			s.successors = append(s.successors, m)
		}
	}
	return s.successors[all:]
}

// without cuts a convex set out of a union of them. The pieces are disjoint,
// and those that cannot hold in the state together with given are dropped.
func (s *Stepper) without(given []dbm.Constraint, union [][]dbm.Constraint, cut []dbm.Constraint) [][]dbm.Constraint {
	var rest [][]dbm.Constraint
	for _, piece := range union {
		if len(cut) > 0 && !s.satisfiable(given, piece, cut) {
			rest = append(rest, piece)
			continue
		}
		for i, c := range cut {
			if part := slices.Concat(piece, cut[:i], []dbm.Constraint{c.Not()}); s.satisfiable(given, part) {
				rest = append(rest, part)
			}
		}
	}
	if len(rest) > MaxMoves {
		s.tooManyMoves()
		return nil
	}
	return rest
}

// satisfiable reports whether all the constraints can hold at once in the state.
func (s *Stepper) satisfiable(lists ...[]dbm.Constraint) bool {
	work := 1 + len(s.invariant)
	for _, constraints := range lists {
		work += len(constraints)
	}
	// The zone has only the clocks that the constraints name, which are mostly few.
	s.named, s.renamed = append(s.named[:0], 0), s.renamed[:0]
	number := func(x dbm.Clock) dbm.Clock {
		if i := slices.Index(s.named, x); i >= 0 {
			return dbm.Clock(i)
		}
		s.named = append(s.named, x)
		return dbm.Clock(len(s.named) - 1)
	}
	rename := func(constraints []dbm.Constraint) {
		for _, c := range constraints {
			s.renamed = append(s.renamed, dbm.Constraint{I: number(c.I), J: number(c.J), Bound: c.Bound})
		}
	}
	for _, constraints := range lists {
		rename(constraints)
	}
	rename(s.invariant)
	s.charge(work * len(s.named) * len(s.named) / 2)
	s.zones.Reset()
	return s.err == nil && s.zones.Universe(len(s.named)).Constrain(s.renamed...)
}
