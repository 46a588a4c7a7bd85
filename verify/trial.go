package verify

import (
	"context"
	"slices"

	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A trial is the inquiries into one mutant, one for each pass.
type trial struct {
	base      *Baseline
	options   JudgeOptions
	inquiries []*inquiry
	begun     bool
}

func (b *Baseline) newTrial(mutant *ta.Network, o JudgeOptions) *trial {
	t := &trial{base: b, options: o}
	for pass, base := range b.inquiries {
		goals := make([]*goal, len(base.goals))
		for i, g := range base.goals {
			own := *g
			own.evidence, goals[i] = evidence{}, &own
		}
		if !o.TimeLock || base.goals[lockGoal].status == reached {
			goals[lockGoal].group = nil
		}
		q := newInquiry(base.sem.Of(mutant), goals, base.questions, base.budget)
		if dead := base.dead(); dead.HoldFor(q.sem) {
			q.dead = base.dead
		}
		for i, r := range b.Outcomes[pass].Results {
			q.asked[i] = r.Verdict != Undecided
		}
		t.inquiries = append(t.inquiries, q)
	}
	return t
}

// begin tries the runs that reached the base's goals, and chooses the means for the rest.
func (q *inquiry) begin(ctx context.Context, base *inquiry) {
	q.findNeeds()
	related := q.sem.Network().Origin() == base.sem.Network()
	for i, g := range q.goals {
		switch known := base.goals[i]; {
		case !q.needed[g] || known.path == nil:
		case related && known.sufficient && !slices.ContainsFunc(known.path.States, q.sem.Touches):
			q.settle(g, known.evidence)
		case q.mayFollow(known.path):
			q.confirm(ctx, g, known.path)
		}
		g.published = g.status == reached
	}
	for _, g := range q.goals {
		if g.group == nil && g.kind != locking && g.status == open {
			q.decideExactly(g)
		}
	}
	cones := map[*goal]ta.Cone{}
	for i, known := range base.goals {
		if known.cone != nil {
			cones[q.goals[i]] = known.cone
		}
	}
	sliced := slices.DeleteFunc(slices.Clone(q.goals), func(g *goal) bool { return cones[g] == nil })
	q.addSlicings(sliced, func(_ *ta.Parts, g *goal) ta.Cone { return cones[g] })
	q.byGroup(func(g *group, goals []*goal) {
		own := goals
		for _, lender := range base.lenders(g, q.sem) {
			var borrowing []*goal
			for i, known := range base.goals {
				// An abort that the ranges rule out in the base is one that the lender has not met either.
				unmet := known.proof == lender || known.proof == nil && known.cone == nil &&
					(known.status == unreachable && known.kind == aborting || known.kind == locking && !lender.config.Hull)
				if unmet && slices.Contains(own, q.goals[i]) {
					borrowing = append(borrowing, q.goals[i])
				}
			}
			own = slices.DeleteFunc(slices.Clone(own), func(g *goal) bool { return slices.Contains(borrowing, g) })
			q.means = append(q.means, share{q.newSweep(g, borrowing, lender.search), 1})
		}
		parts := besideBase
		if slices.ContainsFunc(own, func(g *goal) bool { return q.needed[g] }) {
			parts = 1
		}
		q.explore(g, goals, parts)
	})
}

// besideBase is the parts of a turn of which a sweep from the initial state gets one,
// while another goes on from the states of the base.
const besideBase = 4

// lenders returns the sweeps of a group whose states can serve a mutant.
func (q *inquiry) lenders(g *group, mutant *ta.Semantics) (sweeps []*sweep) {
	for _, m := range q.means {
		if s, ok := m.means.(*sweep); ok && s.group == g && s.search != nil && s.search.Complete() && s.search.Fits(mutant) && s.search.Dead.HoldFor(mutant) {
			sweeps = append(sweeps, s)
		}
	}
	return sweeps
}

func (t *trial) killed() bool {
	for pass, q := range t.inquiries {
		for i, base := range t.base.Outcomes[pass].Results {
			if q.asked[i] && q.questions[i].excludes(q.goals, base.Verdict) {
				return true
			}
		}
	}
	return false
}

// advance takes a turn, and reports whether another could change the judgement. The
// first turn is the little effort that a killed mutant's other requirements get.
func (t *trial) advance(ctx context.Context, systems *ta.Cache, turn schedule.Turn) (more bool) {
	first := !t.begun
	enough := func() bool { return !first && !t.options.Matrix && t.killed() }
	for pass, q := range t.inquiries {
		q.systems = systems
		if first {
			q.begin(ctx, t.base.inquiries[pass])
		}
		if !first {
			t.replay(ctx, pass)
		}
		more = q.advance(ctx, turn, enough) || more
		t.publish(pass)
	}
	first, t.begun = false, true
	more = more && !enough()
	for pass, q := range t.inquiries {
		if !more || q.budget.Tight() {
			q.release()
		}
		if !more && !t.killed() && t.options.TimeLock && t.base.Outcomes[pass].TimeLock.Verdict == Holds {
			q.lookForTimeLock(ctx, schedule.First)
		}
		q.systems = nil
	}
	return more
}

// replay tries the paths on which other mutants have reached the goals since the last turn.
func (t *trial) replay(ctx context.Context, pass int) {
	q := t.inquiries[pass]
	for i, g := range q.goals {
		if !q.needed[g] {
			continue
		}
		for _, path := range t.base.paths[pass][i].since(&g.replayed) {
			if g.status == open && q.mayFollow(path) && q.confirm(ctx, g, path) {
				g.published = true
			}
		}
	}
}

// publish offers the paths that the searches have found to the other mutants.
func (t *trial) publish(pass int) {
	for i, g := range t.inquiries[pass].goals {
		if g.status == reached && g.path != nil && !g.published {
			g.published = true
			t.base.paths[pass][i].add(g.path)
		}
	}
}

func (t *trial) release() {
	for _, q := range t.inquiries {
		q.release()
	}
}

func (t *trial) judgement(ctx context.Context) Judgement {
	j := Judgement{Killed: t.killed()}
	for pass, q := range t.inquiries {
		results := q.results(ctx)
		for i, base := range t.base.Outcomes[pass].Results {
			if !q.asked[i] {
				results[i] = base
			}
		}
		j.Results = append(j.Results, results)
		j.Aborts = j.Aborts || slices.ContainsFunc(q.goals, func(g *goal) bool {
			return (g.kind == aborting || g.kind == faulting) && g.status == reached
		})
		j.TimeLock = j.TimeLock || !j.Killed && q.goals[lockGoal].status == reached
	}
	return j
}
