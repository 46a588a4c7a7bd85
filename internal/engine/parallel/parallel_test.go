package parallel

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"muppa/internal/engine/schedule"
)

func TestEachJobRunsOnce(t *testing.T) {
	for _, c := range []struct{ jobs, n int }{{0, 100}, {1, 100}, {3, 100}, {8, 2}, {3, 0}} {
		runs, reported := make([]int, c.n), 0
		var workers atomic.Int64
		err := Each(t.Context(), c.jobs, c.n, func(done, total int) {
			if reported++; done != reported || total != c.n {
				t.Errorf("report %d says %d of %d", reported, done, total)
			}
		}, func(started *bool, i int) error {
			if runs[i]++; !*started {
				*started = true
				workers.Add(1)
			}
			return nil
		})
		if err != nil || reported != c.n || int(workers.Load()) > schedule.Workers(c.jobs) || !slices.Equal(runs, slices.Repeat([]int{1}, c.n)) {
			t.Errorf("%+v: %v, %d reports, %d states, runs %v", c, err, reported, workers.Load(), runs)
		}
	}
}

func TestEachStopsWithTheCause(t *testing.T) {
	cause := errors.New("enough")
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancelCause(t.Context())
		last := 0
		err := Each(ctx, 1, 100, nil, func(_ *struct{}, i int) error {
			if last = i; i == 5 && !byContext {
				return cause
			} else if i == 5 {
				cancel(cause)
			}
			return nil
		})
		if cancel(nil); !errors.Is(err, cause) || last != 5 {
			t.Errorf("stopped after job %d with %v", last, err)
		}
	}
}
