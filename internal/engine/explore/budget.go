package explore

import (
	"context"
	"errors"
	"fmt"
)

// The defaults of a [Budget].
const (
	DefaultStates = 1_000_000
	DefaultMemory = 2 << 30
)

// A Budget bounds one exploration. A zero field stands for its default.
type Budget struct {
	States int // symbolic states; work other than adding one is bounded in proportion
	Memory int // bytes
}

// OrDefault returns b with the defaults filled in.
func (b Budget) OrDefault() Budget {
	if b.States <= 0 {
		b.States = DefaultStates
	}
	if b.Memory <= 0 {
		b.Memory = DefaultMemory
	}
	return b
}

// Share returns the budget of one among several workers.
func (b Budget) Share(workers int) Budget {
	b = b.OrDefault()
	b.Memory = max(1, b.Memory/max(1, workers))
	return b
}

// The ways in which a budget runs out.
var (
	ErrStates = errors.New("the budget of states ran out")
	ErrMemory = errors.New("the budget of memory ran out")
)

// workPerState is how many matrix entries may be handled for each state of a
// budget: about thirty operations on a zone with ten clocks.
const workPerState = 3000

// pollEvery is the work between two looks at the context and the memory.
const pollEvery = 1 << 16

// A Meter charges an exploration against its budget.
type Meter struct {
	ctx      context.Context
	budget   Budget
	bytes    func() int
	pause    int
	states   int
	work     int
	nextPoll int
	renewed  bool
	err      error
}

// PauseAt makes the exploration pause at a smaller number of states than its
// budget has. Raising the number lets it go on.
func (m *Meter) PauseAt(states int) { m.pause = min(states, m.budget.States) }

// Resume lets a paused exploration go on under another context and budget.
func (m *Meter) Resume(ctx context.Context, budget Budget) {
	m.ctx, m.budget = ctx, budget.OrDefault()
	m.pause = m.budget.States
}

// Renew starts the budget afresh, for a further pass over what has been explored.
// That pass may take a quarter more memory. It pauses after some work, if that is not 0.
func (m *Meter) Renew(work int) {
	if m.pause = m.budget.States; work > 0 {
		m.PauseAt(work / workPerState)
	}
	if !m.renewed {
		m.budget.Memory += m.budget.Memory / 4
	}
	m.states, m.work, m.nextPoll, m.err, m.renewed = 0, 0, 0, nil, true
}

// States is the number of zones that have been added.
func (m *Meter) States() int { return m.states }

// Work is what has been spent, in matrix entries.
func (m *Meter) Work() int { return m.work }

// Spend charges one operation on a zone of a dimension.
func (m *Meter) Spend(dim int) {
	const overhead = 24
	if m.work += dim*dim + overhead; m.work >= m.nextPoll && m.err == nil {
		m.nextPoll = m.work + pollEvery
		if m.err = context.Cause(m.ctx); m.err == nil && m.bytes() > m.budget.Memory {
			m.err = fmt.Errorf("%w (%d MB for each job)", ErrMemory, m.budget.Memory>>20)
		}
	}
}

// allow charges an operation and reports whether to go on.
func (m *Meter) allow(dim int) bool {
	m.Spend(dim)
	return !m.Broken()
}

// paused reports whether the states or the work of the budget are used up. It is
// asked between steps, so what has been found is still consistent.
func (m *Meter) paused() bool {
	return m.states > m.pause || m.work/workPerState > m.pause
}

// Broken reports whether a step must be abandoned half-way. Nothing may be
// concluded from the absence of anything after that.
func (m *Meter) Broken() bool {
	const grace = 1 << 12 // states' worth of work to finish a step in
	if m.err == nil && m.work/workPerState-grace > m.most() {
		m.err = ErrStates
	}
	return m.err != nil
}

// most is the pause of a further pass, which is never taken up again, or else the budget.
func (m *Meter) most() int {
	if m.renewed {
		return m.pause
	}
	return m.budget.States
}

// Err says why the exploration must stop, or is nil.
func (m *Meter) Err() error {
	if m.err == nil && m.paused() {
		return ErrStates
	}
	return m.err
}
