package score

import (
	"context"

	"muppa/dedup"
	"muppa/pool"
	"muppa/verify"
)

// runStages does the work of a score, and a sheet notes what each stage finds. It
// prunes the pool unless it is given a pruning.
func runStages(ctx context.Context, p *pool.Pool, pruning *pool.Pruning, o Options) (*Result, error) {
	s, err := newSheet(p, o)
	if err != nil {
		return nil, err
	}
	if pruning == nil {
		pruning, err = p.Prune(ctx, dedup.Options{Jobs: o.Jobs, Budget: o.Budget, Progress: s.work("pruning").Progress})
		if err != nil {
			return nil, err
		}
	}
	s.notePruning(pruning)
	if err := s.runTraces(ctx); err != nil {
		return nil, err
	}

	effort := verify.Options{Budget: o.Budget, Jobs: o.Jobs, TimeLock: true, Aborts: o.MinScore != nil}
	baseline := verify.CheckBase(ctx, p.BaseModel.Network, s.plan.Passes(), effort)
	s.noteBase(baseline.Outcomes)
	if kept := pruning.Kept(); s.Base.Checked() {
		judged := func(k int, j verify.Judgement) { s.noteJudgement(kept[k], j) }
		for k, j := range baseline.Judge(ctx, p.Networks(kept), verify.JudgeOptions{Options: effort, Matrix: o.Matrix, Judged: judged}) {
			judged(k, j) // for those that the end of the context has left unheard
		}
	}
	baseline.Release()

	survivors := s.unkilled()
	for k, d := range p.Differences(ctx, survivors, s.work("witnesses")) {
		s.noteDifference(survivors[k], d)
	}
	return s.result(), nil
}
