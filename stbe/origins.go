package stbe

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// Origins holds the explored states of the networks that compared models are edits of.
// The checkers of one pool can share it, so that they explore their base once, and together.
type Origins struct {
	budget Budget
	jobs   int

	mu   sync.Mutex
	list []*origin
}

// NewOrigins returns a store that draws on a budget, with some workers or, for 0, one on
// each processor. [Origins.Release] gives its memory back.
func NewOrigins(budget Budget, jobs int) *Origins {
	budget = budget.OrDefault().Shared()
	budget.Memory = budget.Memory / 5 * 2 // the rest is for the checks
	return &Origins{budget: budget, jobs: schedule.Workers(jobs)}
}

// An origin is the search of one network. It grows by as much effort as the checks that
// wait for it spend, so it never costs much more than they do.
type origin struct {
	config explore.Config
	users  int // guarded by the lock of the store

	mu     sync.RWMutex // readers build on the search
	search *explore.Search
	ended  atomic.Bool // it is complete, or can grow no more
}

// maxOrigins covers the two readings of a pool, with and without symmetry and hulls.
const maxOrigins = 8

// acquire returns the search of a network, under a symmetry that may be nil.
func (o *Origins) acquire(sem *ta.Semantics, symmetry *ta.Symmetry, hull bool) *origin {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.list, func(known *origin) bool {
		c := &known.config
		return c.Semantics.Network() == sem.Network() && c.Symmetry == symmetry && c.Hull == hull && c.Semantics.Reading().Equal(sem.Reading())
	})
	if i < 0 {
		o.keepAtMost(maxOrigins - 1)
		config := explore.Config{Semantics: sem, Bounds: sem.ClockBounds(nil, nil), Budget: o.budget, Symmetry: symmetry, Hull: hull}
		i, o.list = len(o.list), append(o.list, &origin{config: config})
	}
	o.list[i].users++
	return o.list[i]
}

func (o *Origins) leave(used *origin) {
	o.mu.Lock()
	defer o.mu.Unlock()
	used.users--
}

// keepAtMost drops the oldest searches that are not in use.
func (o *Origins) keepAtMost(n int) {
	excess := len(o.list) - n
	o.list = slices.DeleteFunc(o.list, func(old *origin) bool {
		if excess <= 0 || old.users > 0 {
			return false
		}
		excess--
		if old.search != nil {
			old.search.Release()
		}
		return true
	})
}

// Release gives back the memory that no running check needs.
func (o *Origins) Release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.keepAtMost(0)
}

// grow explores further.
func (o *origin) grow(ctx context.Context, effort, jobs int) {
	if o.ended.Load() {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.search == nil {
		o.config.Dead = o.config.Semantics.DeadVariables()
		o.search = explore.NewSearch(o.config)
	}
	err := o.search.Run(ctx, effort, jobs)
	// A check may be holding the memory only for now.
	crowded := errors.Is(err, ErrMemory) && o.search.Bytes() < o.config.Budget.Memory
	o.ended.Store(!errors.Is(err, explore.ErrPaused) && !crowded && ctx.Err() == nil)
}
