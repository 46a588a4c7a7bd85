package verify

import (
	"context"
	"slices"
	"sync"

	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A Judgement is the verdicts on one mutant.
type Judgement struct {
	// Results has a list for each pass. One is Undecided if a budget ran out, if it is
	// undecided on the base, or if it was given up once the mutant was killed.
	Results [][]Result
	// Killed says that some verdict is decided on the base and proved to be another on
	// the mutant. Which of the other two may still be open.
	Killed bool
	// Aborts says that a run was found on which the mutant, or a requirement, aborts.
	Aborts bool
	// TimeLock says that a survivor was found to stop time, and the base was not.
	TimeLock bool
}

// JudgeOptions steer [Baseline.Judge].
type JudgeOptions struct {
	Options
	// Matrix gives the other requirements of a killed mutant the whole budget too.
	Matrix bool
	// Judged, unless nil, hears of each mutant once it is judged, one call at a time.
	Judged func(mutant int, j Judgement)
}

// assuredUnits is how many checks of the base's cost each mutant may take, at the least.
const assuredUnits = 16

// Judge checks the requirements on mutants of the base, the cheap ones first. If the
// context ends first, what is left is undecided. Unless it has a deadline or the budget
// names a number of states, the hard mutants share a fixed effort, so that a hopeless run ends.
func (b *Baseline) Judge(ctx context.Context, mutants []*ta.Network, o JudgeOptions) []Judgement {
	assured := schedule.First
	for _, q := range b.inquiries {
		assured += assuredUnits * q.work
	}
	plan := schedule.NewPlan(ctx, o.Jobs, o.Budget.States > 0, assured)
	var mu sync.Mutex
	trials, judgements := make([]*trial, len(mutants)), make([]Judgement, len(mutants))
	schedule.Run(ctx, plan, len(mutants), func(systems *ta.Cache, i int, t schedule.Turn) bool {
		const mostCached = 16 << 20
		if systems.Bytes() > mostCached {
			*systems = ta.Cache{}
		}
		if trials[i] == nil {
			trials[i] = b.newTrial(mutants[i], o)
		}
		if trials[i].advance(ctx, systems, t) {
			return false
		}
		judgements[i], trials[i] = trials[i].judgement(ctx), nil
		mu.Lock()
		defer mu.Unlock()
		if o.Judged != nil {
			o.Judged(i, judgements[i])
		}
		return true
	})
	for i := range judgements {
		if trials[i] != nil {
			judgements[i] = trials[i].judgement(ctx)
		} else if judgements[i].Results == nil {
			judgements[i] = b.unheard(ctx)
		}
	}
	return judgements
}

// unheard is the judgement of a mutant that has had no turn.
func (b *Baseline) unheard(ctx context.Context) (j Judgement) {
	for _, out := range b.Outcomes {
		j.Results = append(j.Results, slices.Repeat([]Result{{Reason: context.Cause(ctx)}}, len(out.Results)))
	}
	return j
}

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
		default:
			q.confirm(ctx, g, known.path)
		}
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
		more = q.advance(ctx, turn, enough) || more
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

func (t *trial) judgement(ctx context.Context) Judgement {
	j := Judgement{Killed: t.killed()}
	for pass, q := range t.inquiries {
		q.release()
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
