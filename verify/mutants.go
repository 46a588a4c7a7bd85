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

// JudgeOptions steer a [Judge].
type JudgeOptions struct {
	Options
	// Matrix gives the other requirements of a killed mutant the whole budget too.
	Matrix bool
	// Judged, unless nil, hears of each mutant once it is judged, one call at a time.
	Judged func(mutant int, j Judgement)
}

// A Judge checks the requirements on mutants of a base, the cheap ones first.
type Judge struct {
	base       *Baseline
	options    JudgeOptions
	mutants    []*ta.Network
	tasks      []*schedule.Task
	trials     []*trial // of those that are under way
	judgements []*Judgement
}

// Judge returns a judge that has checked nothing yet.
func (b *Baseline) Judge(mutants []*ta.Network, o JudgeOptions) *Judge {
	n := len(mutants)
	return &Judge{b, o, mutants, schedule.Tasks(n), make([]*trial, n), make([]*Judgement, n)}
}

// assuredUnits is how many checks of the base's cost each mutant may take, at the least.
const assuredUnits = 16

// Run goes on with some of the mutants, and lets go of what it holds for the others. It
// gives none a turn of more than some effort, unless that is 0. If the context has no
// deadline and the budget names no number of states, the hard mutants share a fixed
// effort, so that a hopeless run ends.
func (j *Judge) Run(ctx context.Context, mutants []int, effort int) {
	assured, chosen := schedule.First, make([]bool, len(j.mutants))
	for _, q := range j.base.inquiries {
		assured += assuredUnits * q.work
	}
	var tasks []*schedule.Task
	for _, i := range mutants {
		chosen[i] = true
		if j.judgements[i] == nil {
			tasks = append(tasks, j.tasks[i])
		}
	}
	for i, t := range j.trials {
		if t != nil && !chosen[i] {
			t.release()
		}
	}
	plan := schedule.NewPlan(ctx, j.options.Jobs, j.options.Budget.States > 0, assured)
	plan.Until = effort
	var mu sync.Mutex
	schedule.Run(ctx, plan, tasks, func(systems *ta.Cache, i int, t schedule.Turn) bool {
		const mostCached = 16 << 20
		if systems.Bytes() > mostCached {
			*systems = ta.Cache{}
		}
		if j.trials[i] == nil {
			j.trials[i] = j.base.newTrial(j.mutants[i], j.options)
		}
		if j.trials[i].advance(ctx, systems, t) {
			return false
		}
		j.judgements[i], j.trials[i] = new(j.trials[i].judgement(ctx)), nil
		mu.Lock()
		defer mu.Unlock()
		if j.options.Judged != nil {
			j.options.Judged(i, *j.judgements[i])
		}
		return true
	})
}

// Judgement returns what is known of a mutant. What is open is undecided, for the
// context's cause if that has ended.
func (j *Judge) Judgement(ctx context.Context, mutant int) (known Judgement) {
	if j.judgements[mutant] != nil {
		return *j.judgements[mutant]
	} else if j.trials[mutant] != nil {
		return j.trials[mutant].judgement(ctx)
	}
	for _, out := range j.base.Outcomes {
		known.Results = append(known.Results, slices.Repeat([]Result{{Reason: context.Cause(ctx)}}, len(out.Results)))
	}
	return known
}

// Release gives back the memory of the mutants that are under way.
func (j *Judge) Release() { j.Run(context.Background(), nil, 0) }
