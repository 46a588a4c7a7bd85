package verify

import (
	"context"
	"slices"

	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A slicing tries some goals on a [ta.Slice] of the network, and so can prove them
// unreachable. Those that the slice reaches go on to a wider one.
type slicing struct {
	*inquiry
	cone  ta.Cone
	goals []*goal
	inner *inquiry // has a goal for each, behind those of the whole system
}

// sliceParts makes all the slices together cost a part of what a sweep does.
const sliceParts = 4

// addSlicings gives each goal that asks for a state to the slice of the cone that a
// function picks for it, unless that is nil or keeps every process.
func (q *inquiry) addSlicings(goals []*goal, coneOf func(*ta.Parts, *goal) ta.Cone) {
	goals = slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return g.kind != reaching || !q.needed[g] })
	if len(goals) == 0 || q.parts() == nil {
		return
	}
	var added []*slicing
	for _, g := range goals {
		cone := coneOf(q.parts(), g)
		if i := slices.IndexFunc(added, func(s *slicing) bool { return slices.Equal(s.cone, cone) }); i >= 0 {
			added[i].goals = append(added[i].goals, g)
		} else if slices.Contains(cone, false) {
			added = append(added, &slicing{inquiry: q, cone: cone, goals: []*goal{g}})
		}
	}
	for _, s := range added {
		q.means = append(q.means, share{s, sliceParts * len(added)})
	}
}

func (s *slicing) serves() bool {
	return slices.ContainsFunc(s.goals, func(g *goal) bool { return s.needed[g] })
}

func (s *slicing) start() {
	var observations []int
	for _, g := range s.goals {
		observations = append(observations, g.requirement.observations()...)
	}
	slice, requirements := s.parts().Slice(s.cone, observations), make([]Requirement, len(s.goals))
	for i, g := range s.goals {
		requirements[i] = Requirement{Kind: Possibly, P: weakened(g.formula, true, slice.Known)}
	}
	goals, questions := pose(slice.Semantics, requirements)
	assignGroups(slice.Semantics, goals)
	// The aborts of a slice mean nothing, and neither do the faults of its formulas.
	s.inner = newInquiry(slice.Semantics, goals, nil, s.budget)
	for _, question := range questions {
		s.inner.wanted = append(s.inner.wanted, goals[question.witness])
		goals[question.witness].mayFault = false
	}
	s.inner.byGroup(func(g *group, _ []*goal) {
		s.inner.means = append(s.inner.means, share{s.inner.newSweep(g, s.inner.wanted, nil), 1})
	})
}

func (s *slicing) advance(ctx context.Context, t schedule.Turn) {
	if s.inner == nil {
		s.start()
	}
	inner := s.inner
	inner.systems, inner.work, inner.states = new(ta.Cache), 0, 0
	more := inner.advance(ctx, t, func() bool { return false })
	s.work, s.states = s.work+inner.work, s.states+inner.states
	var wider []*goal
	for i, g := range inner.wanted {
		// A slice with no initial state shows nothing.
		if g.status == unreachable && (g.proof != nil || isFalsehood(g.formula)) {
			s.settle(s.goals[i], evidence{status: unreachable, cone: s.cone})
		} else if g.status == reached {
			wider = append(wider, s.goals[i])
		}
	}
	if more {
		return
	}
	s.release()
	s.goals = nil
	if cone := s.parts().Widened(s.cone); !slices.Equal(cone, s.cone) {
		s.addSlicings(wider, func(*ta.Parts, *goal) ta.Cone { return cone })
	}
}

func (s *slicing) release() {
	if s.inner != nil {
		s.inner.release()
		s.inner = nil
	}
}

// weakened returns a formula that has a value wherever f does, whatever the deadlocks
// and the observations that are not known.
func weakened(f *ta.Formula, value bool, known []bool) *ta.Formula {
	if f.Connective == ta.Deadlock || f.Connective == ta.Atom && !known[f.Observation] {
		if value {
			return &ta.Formula{Connective: ta.All}
		}
		return &ta.Formula{Connective: ta.Some}
	}
	weaker := &ta.Formula{Connective: f.Connective, Observation: f.Observation}
	for _, operand := range f.Operands {
		weaker.Operands = append(weaker.Operands, weakened(operand, value != (f.Connective == ta.Not), known))
	}
	return weaker
}
