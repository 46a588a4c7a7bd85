package verify

import (
	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A screen tests the goals of a sweep on each state that one worker visits.
type screen struct {
	sweep *sweep
	splitter
	*explore.Visit

	stuck      dbm.Union
	stuckKnown bool
}

func newScreen(s *sweep) *screen {
	sc := &screen{sweep: s}
	sc.state = sc
	return sc
}

func (s *screen) Observe(i int) (ta.Value, [][]dbm.Constraint, bool) {
	const perAtom = 6
	s.Spend(perAtom)
	return s.Stepper.Observe(i)
}

func (s *screen) deadlocked() dbm.Union {
	if !s.stuckKnown {
		moves := s.Moves()
		s.stuck = s.splitter.Deadlocked(s.Arena, len(moves), func(i int) []dbm.Constraint { return moves[i].Guard })
		s.stuckKnown = true
	}
	return s.stuck
}

func (s *screen) may(f *ta.Formula) bool {
	yes, _, _ := s.split(f)
	return len(yes) > 0
}

// Enter tests the goals, and leaves out the successors of a state that is not within the group's range.
func (s *screen) Enter(v *explore.Visit) bool {
	s.Visit, s.splitter.Symbolic, s.arena, s.stuckKnown = v, &v.Symbolic, v.Arena, false
	within := s.sweep.group.within
	// The base has met none of the goals at a seed, and more moves cannot change that.
	if v.Seed && s.sweep.onlyAdds && v.Delays {
		return within == nil || s.may(within)
	}
	v.Marks = 0
	for _, w := range s.sweep.watching {
		if w.goal.kind == staying {
			s.mark(w)
		} else if (!v.Seed || !w.discrete) && s.meets(w.goal) {
			s.sweep.met(w, v)
		}
	}
	if v.Marks != 0 && (v.WaitsForEver() || len(s.deadlocked()) > 0) {
		v.Marks |= endMark
	}
	return within == nil || s.may(within)
}

func (s *screen) mark(w *watch) {
	marks := w.goal.marks()
	if !s.may(w.goal.formula) {
		return
	}
	s.Marks |= marks.Within
	if marks.From != 0 && s.may(w.goal.trigger) {
		s.Marks |= marks.From
	}
	if w.spurious && !s.Visit.WaitsForEver() && len(s.deadlocked()) > 0 {
		s.sweep.met(w, s.Visit)
	}
}

func (s *screen) meets(g *goal) bool {
	switch g.kind {
	case reaching:
		return s.may(g.formula)
	case faulting:
		return len(s.faultsOf(g.requirement)) > 0
	case locking:
		return len(s.locked()) > 0
	case rejected:
		where, ok := rejecting(g.requirement.Observer, dbm.Clock(s.sweep.sem.Clocks()), s.Monitor)
		return ok && s.Visit.Dims.Admits(s.Visit.Zone, where)
	default:
		return false
	}
}

// Abort meets the aborting goals.
func (s *screen) Abort(v *explore.Visit) {
	for _, w := range s.sweep.watching {
		if w.goal.kind == aborting {
			s.sweep.met(w, v)
		}
	}
}
