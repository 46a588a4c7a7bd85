package explore

import (
	"context"
	"errors"
	"math"
)

// A Meter charges the work on a [Graph] against its budget.
type Meter struct {
	ctx      context.Context
	budget   Budget
	lease    Lease
	bytes    func() int
	states   int
	work     int
	nextPoll int
	pause    int  // work
	limit    int  // work
	backward bool // no state is being added
	err      error
}

// grace is the work in which a step can still be finished once its limit is reached.
const grace = 1 << 12 * workPerState

func (m *Meter) start(ctx context.Context, budget Budget, bytes func() int) {
	m.ctx, m.budget, m.bytes = ctx, budget.OrDefault(), bytes
	m.lease.Open(m.budget)
	m.states, m.work, m.nextPoll, m.backward, m.err = 0, 0, 0, false, nil
	m.pause, m.limit = math.MaxInt, m.budget.States*workPerState
}

// Allow lets the exploration go on, under a context, and pause between two steps
// after some more effort.
func (m *Meter) Allow(ctx context.Context, effort int) {
	if m.backward {
		m.backward, m.err = false, nil
	}
	m.ctx, m.pause, m.limit = ctx, m.work+effort, m.budget.States*workPerState
}

// Attempt begins a backward pass over what has been explored, which is abandoned
// after some effort. Such passes have as much work again as the budget gives.
func (m *Meter) Attempt(ctx context.Context, effort int) {
	m.ctx, m.backward, m.err = ctx, true, nil
	m.pause, m.limit = m.work+effort, 2*m.budget.States*workPerState+grace
}

// Finish lets a backward pass that has found something take the effort to show it.
func (m *Meter) Finish() {
	if errors.Is(m.err, ErrPaused) {
		m.err = nil
	}
	m.pause = m.limit
}

// Release gives back the memory that has been drawn from the budget.
func (m *Meter) Release() { m.lease.Release() }

// States is the number of zones that have been added.
func (m *Meter) States() int { return m.states }

// Work is the effort that has been spent, in units of about a nanosecond.
func (m *Meter) Work() int { return m.work }

// Spend charges one operation on a zone of a dimension.
func (m *Meter) Spend(dim int) {
	const overhead = 300
	m.Charge(4*dim*dim + overhead)
}

// Charge charges some work.
func (m *Meter) Charge(work int) {
	m.work += work
	if m.work < m.nextPoll || m.err != nil {
		return
	}
	m.nextPoll, m.err = m.work+pollEvery, context.Cause(m.ctx)
	if m.err == nil {
		m.err = m.lease.Hold(m.bytes())
	}
}

// allow charges an operation and reports whether to go on.
func (m *Meter) allow(dim int) bool {
	m.Spend(dim)
	return !m.Broken()
}

// Broken reports whether a step must be abandoned half-way. Nothing may be
// concluded from the absence of anything after that.
func (m *Meter) Broken() bool {
	switch {
	case m.err != nil:
	case m.work-grace > m.limit:
		m.err = ErrStates
	case m.backward && m.work-grace > m.pause:
		m.err = ErrPaused
	}
	return m.err != nil
}

// Err says why the exploration must stop, or is nil. It is asked between steps, so
// unless the meter is [Meter.Broken], what has been found is still consistent.
func (m *Meter) Err() error {
	switch {
	case m.err != nil:
		return m.err
	case m.work > m.limit || !m.backward && m.states > m.budget.States:
		return ErrStates
	case m.work > m.pause:
		return ErrPaused
	}
	return nil
}
