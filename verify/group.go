package verify

import (
	"slices"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A group is a way to explore that suits some goals. It is immutable, and the same
// for a base and its mutants.
type group struct {
	watched      *Requirement // whose observer runs beside the system
	within       *ta.Formula  // the search ends where this fails
	symmetry     *ta.Symmetry // of the base, if no goal tells the states of an orbit apart
	links        bool         // some goal is staying
	cycles       bool         // a link has led to a larger zone, and so made up a cycle
	observations []int        // those whose clocks must stay live
	demands      []ta.Demand
	refinements  int // how often the demands have been raised
}

// Each staying goal has two marks, behind the one for where a path may end.
const (
	endMark  explore.Marks = 1
	maxSlots               = (explore.MaxMarks - 1) / 2
)

func (g *goal) marks() explore.Staying {
	s := explore.Staying{Within: 2 << (2 * g.slot), End: endMark}
	if g.trigger != nil {
		s.From = 4 << (2 * g.slot)
	}
	return s
}

// assignGroups puts as many goals as can be into one group. Those of the whole system
// join the first that ranges over all reachable states.
func assignGroups(sem *ta.Semantics, goals []*goal) {
	type key struct {
		watched  *Requirement
		within   *ta.Formula
		symmetry *ta.Symmetry
	}
	groups, slots := map[key]*group{}, map[*group]int{}
	symmetry := sem.Network().Symmetry()
	if sem.Reading().Open {
		symmetry = nil
	}
	var first *group
	for _, g := range goals[lockGoal+1:] {
		r := g.requirement
		k := key{within: g.within}
		if r.Symmetric && (r.Kind == Possibly || r.Kind == Invariantly) {
			k.symmetry = symmetry
		}
		if g.kind == rejected {
			k.watched = r
		}
		if groups[k] == nil || g.kind == staying && slots[groups[k]] == maxSlots {
			groups[k] = &group{watched: k.watched, within: k.within, symmetry: k.symmetry}
		}
		g.group = groups[k]
		g.group.observations = append(g.group.observations, r.observations()...)
		if g.kind == staying {
			g.slot, g.group.links = slots[g.group], true
			slots[g.group]++
		}
		if k.within == nil && (first == nil || first.watched != nil && k.watched == nil || k.symmetry != nil) {
			first = g.group
		}
	}
	if first == nil {
		first = &group{symmetry: symmetry}
	}
	goals[abortGoal].group, goals[lockGoal].group = first, first
}

// refined returns a group like g, with more demands, for some goals.
func (g *group) refined(demands []ta.Demand, cycles bool, goals []*goal) *group {
	r := *g
	r.demands, r.refinements = slices.Concat(g.demands, demands), g.refinements+1
	r.links = slices.ContainsFunc(goals, func(g *goal) bool { return g.kind == staying })
	r.cycles = g.cycles || cycles
	return &r
}

// config returns how to search a network, but for the visitor and the order.
func (g *group) config(sem *ta.Semantics, budget explore.Budget) explore.Config {
	c := explore.Config{
		Semantics: sem, Bounds: sem.ClockBounds(g.observations, g.demands), Budget: budget, Links: g.links, Cycles: g.cycles,
		NewMonitor: func() explore.Monitor { return newMonitor(sem, g.watched) },
	}
	// A mutant may have another, of which the requirements know nothing.
	if g.symmetry == sem.Network().Symmetry() {
		c.Symmetry = g.symmetry
	}
	return c
}
