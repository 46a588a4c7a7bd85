package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A Pass is the requirements that are checked under one reading.
type Pass struct {
	Reading      *ta.Reading
	Requirements []Requirement
}

// A Baseline is the verdicts on a base, with what their proofs can lend to those
// on its mutants. [Baseline.Release] gives that memory back.
type Baseline struct {
	Outcomes []Outcome // by pass

	inquiries []*inquiry
	paths     [][]pathList // by pass and goal
}

// ErrLittleEffort is why a search that no requirement needs has not finished.
var ErrLittleEffort = errors.New("it gets only a little effort, and the model is too large for that")

// littleEffort is what each search gets that no requirement needs.
const littleEffort = 4 * schedule.First

// CheckBase checks the requirements on a base, and looks for aborts and time-locks.
func CheckBase(ctx context.Context, base *ta.Network, passes []Pass, o Options) *Baseline {
	b, budget := new(Baseline), o.Budget.OrDefault().Shared()
	for _, pass := range passes {
		sem := ta.NewSemantics(base, pass.Reading)
		goals, questions := pose(sem, pass.Requirements)
		assignGroups(sem, goals)
		if !o.TimeLock {
			goals[lockGoal].group = nil
		}
		q := newInquiry(sem, goals, questions, budget)
		q.lends, q.systems = true, new(ta.Cache)
		q.byGroup(func(g *group, goals []*goal) { q.explore(g, goals, 1) })
		if o.Aborts {
			q.wanted = []*goal{goals[abortGoal]}
		}
		b.inquiries, b.paths = append(b.inquiries, q), append(b.paths, make([]pathList, len(goals)))
	}
	never := func() bool { return false }
	for effort, more := schedule.First, true; more; effort = schedule.Next(effort) {
		more = false
		for _, q := range b.inquiries {
			more = q.advance(ctx, schedule.Alone(effort, o.Jobs), never) || more
			if effort == schedule.First {
				q.addSlicings(q.goals, func(parts *ta.Parts, g *goal) ta.Cone { return parts.ConeOf(g.requirement.observations()) })
			}
		}
	}
	for _, q := range b.inquiries {
		b.Outcomes = append(b.Outcomes, q.finish(ctx, o))
	}
	return b
}

// finish spends a little on what the requirements have left open of aborts and time-locks.
func (q *inquiry) finish(ctx context.Context, o Options) Outcome {
	abort, lock := q.goals[abortGoal], q.goals[lockGoal]
	q.wanted = []*goal{abort}
	q.advance(ctx, schedule.Alone(littleEffort/2+q.work/8, o.Jobs), func() bool { return false })
	q.release()
	if o.TimeLock && abort.status != reached {
		q.lookForTimeLock(ctx, littleEffort)
	}
	q.systems = nil
	out := Outcome{Results: q.results(ctx), Abort: abort.absence(ctx), TimeLock: lock.absence(ctx), States: q.states}
	if !o.TimeLock || abort.status == reached {
		out.TimeLock = Result{Verdict: Skipped}
	}
	return out
}

// lookForTimeLock runs the exact search, unless a sweep has shown it to be hopeless.
func (q *inquiry) lookForTimeLock(ctx context.Context, effort int) {
	lock := q.goals[lockGoal]
	large := slices.ContainsFunc(q.means, func(m share) bool {
		s, ok := m.means.(*sweep)
		return ok && s.group.watched == nil && s.group.refinements == 0 && s.spent > effort/2
	})
	if lock.status == open && !large {
		lock.evidence = findTimeLock(ctx, q.systems.System(q.sem.Network(), q.sem.Reading()), q.budget, effort)
	}
}

// absence returns the verdict on the claim that a goal cannot be reached.
func (g *goal) absence(ctx context.Context) Result {
	switch {
	case g.status == reached:
		return Result{Verdict: Violated, Run: g.run}
	case g.status == unreachable:
		return Result{Verdict: Holds}
	case g.reason == nil || errors.Is(g.reason, explore.ErrPaused):
		return Result{Reason: cmp.Or(context.Cause(ctx), ErrLittleEffort)}
	default:
		return Result{Reason: explain(ctx, g.reason)}
	}
}

// Release gives back the memory of the base's states.
func (b *Baseline) Release() {
	for _, q := range b.inquiries {
		q.lends = false
		q.release()
	}
}
