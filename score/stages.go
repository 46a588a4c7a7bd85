package score

import (
	"context"
	"errors"
	"time"

	"muppa/dedup"
	"muppa/pool"
	"muppa/stbe"
	"muppa/ta"
	"muppa/verify"
)

// runStages does the work of a score, and a sheet notes what each stage finds. It prunes
// the pool unless it is given a pruning. If that is hard, it takes turns with the checks
// of the requirements, so that a few hard merges do not hold back the whole score.
func runStages(ctx context.Context, p *pool.Pool, pruning *pool.Pruning, o Options) (*Result, error) {
	s, err := newSheet(p, o)
	if err != nil {
		return nil, err
	}
	c := &checking{sheet: s, pool: p, budget: o.Budget.Shared()}
	defer c.release()
	if pruning == nil {
		prune := dedup.Options{Jobs: o.Jobs, Budget: c.budget, Progress: s.work("pruning").Progress}
		pruning, err = p.PruneInTurns(ctx, prune, func(soFar *pool.Pruning, effort int) {
			s.notePruning(soFar)
			c.run(ctx, effort)
		})
		if err != nil {
			return nil, err
		}
	}
	s.notePruning(pruning)
	if err := s.runTraces(ctx); err != nil {
		return nil, err
	}
	c.run(ctx, 0)
	c.release()

	survivors := s.unkilled()
	for k, d := range p.Differences(ctx, survivors, s.work("witnesses")) {
		s.noteDifference(survivors[k], d)
	}
	return s.result(), nil
}

// checking is the stage in which the requirements are checked.
type checking struct {
	*sheet
	pool     *pool.Pool
	budget   stbe.Budget
	baseline *verify.Baseline
	judge    *verify.Judge
}

// run checks the mutants that are kept so far, in turns of at most some effort unless that is 0.
func (c *checking) run(ctx context.Context, effort int) {
	if c.baseline == nil {
		c.checkBase(ctx)
	}
	if !c.Base.Checked() {
		return
	}
	kept := c.Pruning.Kept()
	note := func() {
		for _, member := range kept {
			c.noteJudgement(member, c.judge.Judgement(ctx, member))
		}
	}
	note()
	c.judge.Run(ctx, kept, effort)
	note()
}

var errHalfTime = errors.New("the time ran out for the base, which gets half of it")

func (c *checking) checkBase(ctx context.Context) {
	// A requirement that takes over half of the time on the base could not be checked on
	// the mutants, and must leave some for the other requirements.
	if deadline, timed := ctx.Deadline(); timed {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)/2, errHalfTime)
		defer cancel()
	}
	o := verify.Options{Budget: c.budget, Jobs: c.options.Jobs, TimeLock: true, Aborts: c.options.MinScore != nil}
	c.baseline = verify.CheckBase(ctx, c.pool.BaseModel.Network, c.plan.Passes(), o)
	c.noteBase(c.baseline.Outcomes)
	networks := make([]*ta.Network, len(c.pool.Members))
	for i, m := range c.pool.Members {
		networks[i] = m.Model.Network
	}
	c.judge = c.baseline.Judge(networks, verify.JudgeOptions{Options: o, Matrix: c.options.Matrix, Judged: c.noteJudgement})
}

func (c *checking) release() {
	if c.baseline != nil {
		c.judge.Release()
		c.baseline.Release()
	}
}
