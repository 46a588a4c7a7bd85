// Package parallel runs numbered jobs on a few workers.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"muppa/internal/engine/schedule"
)

// Each calls do for the numbers from 0 up to n, each worker with a state of its
// own. It stops at the first error, or when the context ends, and returns why.
// Progress, unless nil, is called after each job, one call at a time.
func Each[State any](ctx context.Context, jobs, n int, progress func(done, total int), do func(state *State, i int) error) error {
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	work := func(ctx context.Context) error {
		var state State
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := do(&state, i); err != nil {
				return err
			}
			if progress != nil {
				mu.Lock()
				done++
				progress(done, n)
				mu.Unlock()
			}
		}
		return nil
	}
	workers := min(schedule.Workers(jobs), n)
	if workers == 1 {
		return work(ctx)
	}
	group, running := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error { return work(running) })
	}
	return group.Wait()
}
