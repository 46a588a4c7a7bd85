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

func (s *System) level() level {
	l := level{process: math.MinInt32}
	if channel := s.parts[0].channel; channel != nil {
		l.channel = channel.Priority
	}
	for _, o := range s.parts {
		l.process = max(l.process, s.net.processes[o.process].Priority)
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
func (s *System) unblocked(st *State) []Move {
	var moves []Move
	for i, m := range s.moves {
		guards := [][]dbm.Constraint{m.Guard}
		s.charge(len(s.moves))
		for j := 0; j < len(s.moves) && len(guards) > 0 && s.err == nil; j++ {
			if s.levels[j].blocks(s.levels[i]) {
				guards = s.without(st, nil, guards, s.moves[j].Guard)
			}
		}
		e := *m.Effect
		for _, e.Guard = range guards {
			moves = append(moves, Move{s.effects.share(e), m.Target})
		}
	}
	return moves
}

// without cuts a convex set out of a union of them. The pieces are disjoint,
// and those that cannot hold in st together with given are dropped.
func (s *System) without(st *State, given []dbm.Constraint, union [][]dbm.Constraint, cut []dbm.Constraint) [][]dbm.Constraint {
	var rest [][]dbm.Constraint
	for _, piece := range union {
		if len(cut) > 0 && !s.satisfiable(st, given, piece, cut) {
			rest = append(rest, piece)
			continue
		}
		for i, c := range cut {
			if part := slices.Concat(piece, cut[:i], []dbm.Constraint{c.Not()}); s.satisfiable(st, given, part) {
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

// satisfiable reports whether all the constraints can hold at once in st.
func (s *System) satisfiable(st *State, lists ...[]dbm.Constraint) bool {
	work := 1 + len(st.Invariant)
	for _, constraints := range lists {
		work += len(constraints)
	}
	if s.charge(work * s.Clocks() * s.Clocks() / 2); s.err != nil {
		return false
	}
	s.zones.Reset()
	z := s.zones.Universe(s.Clocks())
	for _, constraints := range lists {
		if !z.Constrain(constraints...) {
			return false
		}
	}
	return z.Constrain(st.Invariant...)
}
