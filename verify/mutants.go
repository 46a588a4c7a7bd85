package verify

import (
	"context"

	"muppa/internal/engine/parallel"
	"muppa/ta"
)

// A Pass is the requirements that are checked under one reading.
type Pass struct {
	Reading      *ta.Reading
	Requirements []Requirement
}

// A Baseline is the verdicts on a base, with what their proofs can lend to those
// on its mutants.
type Baseline struct {
	Outcomes []Outcome // by pass

	passes []Pass
}

// CheckBase checks the requirements on a base, and looks for aborts and time-locks.
func CheckBase(ctx context.Context, base *ta.Network, passes []Pass, o Options) *Baseline {
	b := &Baseline{passes: passes}
	for _, pass := range passes {
		b.Outcomes = append(b.Outcomes, Check(ctx, ta.NewSystem(base, pass.Reading), pass.Requirements, o))
	}
	return b
}

// A Judgement is the verdicts on one mutant.
type Judgement struct {
	// Results has a list for each pass. One is Undecided if a budget ran out, if it is
	// undecided on the base, or if it was given up once the mutant was killed.
	Results [][]Result
	// Killed says that some verdict is decided on both mutant and base, and differs.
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

// Judge checks the requirements on mutants of the base. If the context ends first,
// what is left is undecided.
func (b *Baseline) Judge(ctx context.Context, mutants []*ta.Network, o JudgeOptions) []Judgement {
	judgements := make([]Judgement, len(mutants))
	o.Budget = o.Budget.Share(parallel.Workers(o.Jobs))
	finished := make(chan int, len(mutants))
	report := func(int, int) {
		if i := <-finished; o.Judged != nil {
			o.Judged(i, judgements[i])
		}
	}
	_ = parallel.Each(context.WithoutCancel(ctx), o.Jobs, len(mutants), report, func(_ *struct{}, i int) error {
		j := &judgements[i]
		locks := false
		for p, pass := range b.passes {
			out := Check(ctx, ta.NewSystem(mutants[i], pass.Reading), pass.Requirements, Options{Budget: o.Budget, TimeLock: true})
			locks = locks || out.TimeLock.Verdict == Violated && b.Outcomes[p].TimeLock.Verdict != Violated
			for k, base := range b.Outcomes[p].Results {
				if base.open() {
					out.Results[k] = base
				}
				j.Killed = j.Killed || !out.Results[k].open() && out.Results[k].Verdict != base.Verdict
			}
			j.Results, j.Aborts = append(j.Results, out.Results), j.Aborts || out.Abort.Verdict == Violated
		}
		j.TimeLock = locks && !j.Killed
		finished <- i
		return nil
	})
	return judgements
}
