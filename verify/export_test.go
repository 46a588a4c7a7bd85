package verify

import (
	"context"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// CheckEachWay returns the results of each means alone, in turns that are as short as can
// be. In [Check], a small model never gets past the first turn of the first means. It also
// says how many goals a slice has decided.
func CheckEachWay(ctx context.Context, sem *ta.Semantics, requirements []Requirement) (results map[string][]Result, sliced int) {
	exactly := func(e explore.Extrapolation) func(*inquiry, *group, []*goal) {
		return func(q *inquiry, _ *group, goals []*goal) {
			for _, g := range goals {
				g.group = nil
				q.exactWith(g, e)
			}
		}
	}
	results = map[string][]Result{}
	for name, begin := range map[string]func(*inquiry, *group, []*goal){
		"sweeps and hunts": func(q *inquiry, g *group, goals []*goal) { q.explore(g, goals, 1) },
		"hunts": func(q *inquiry, g *group, goals []*goal) {
			q.means = append(q.means, share{&hunt{inquiry: q, group: g, goals: slices.Clone(goals)}, 1})
		},
		"slices first": func(q *inquiry, g *group, goals []*goal) {
			q.findNeeds()
			q.addSlicings(goals, func(parts *ta.Parts, g *goal) ta.Cone { return parts.ConeOf(g.requirement.observations()) })
			for q.advance(ctx, schedule.Alone(schedule.First, 1), func() bool { return false }) {
				continue
			}
			sliced += len(slices.DeleteFunc(slices.Clone(goals), func(g *goal) bool { return g.cone == nil }))
			q.explore(g, goals, 1)
		},
		"the exact graph":     exactly(explore.Unobserved),
		"the symmetric graph": exactly(explore.Symmetric),
	} {
		goals, questions := pose(sem, requirements)
		assignGroups(sem, goals)
		goals[lockGoal].group = nil
		q := newInquiry(sem, goals, questions, explore.Budget{}.OrDefault().Shared())
		q.systems = new(ta.Cache)
		q.byGroup(func(g *group, goals []*goal) { begin(q, g, goals) })
		for effort := 1 << 8; q.advance(ctx, schedule.Alone(effort, 1), func() bool { return false }); {
			effort = schedule.Next(effort)
		}
		results[name] = q.results(ctx)
		q.release()
	}
	return results, sliced
}
