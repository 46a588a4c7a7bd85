// Package schedule shares effort among tasks whose cost is not known in advance.
//
// There is one rule: the tasks take turns, and each turn of a task has twice the effort
// of its last. So cheap tasks end first, and none waits for more than a few times its own
// cost for each task ahead of it. Effort is counted by the tasks, in units of about a
// nanosecond, so what a task achieves in a turn does not depend on timing.
package schedule

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Turn is some effort for a task.
type Turn struct {
	Effort int
	// Crew says how many workers the task may use just now. That grows as others end.
	Crew func() int
}

// Part returns a turn with a part of the effort.
func (t Turn) Part(of int) Turn { return Turn{t.Effort / of, t.Crew} }

// Alone returns a turn for a task that has some workers to itself.
func Alone(effort, jobs int) Turn { return Turn{effort, func() int { return Workers(jobs) }} }

// Workers returns how many workers a --jobs setting stands for.
func Workers(jobs int) int {
	if jobs <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return jobs
}

// First is the effort of a first turn, in which most small models are dealt with.
const First = 4 << 20

// Allowance is the effort that all the hard tasks of a run may have in one round, unless
// the user has set a limit. It lets a hopeless run end within minutes.
const Allowance = 32 << 30

// most keeps sums of efforts from overflowing.
const most = 1 << 52

// Next returns the effort of the turn after one.
func Next(effort int) int { return min(2*effort, most) }

// A Plan says how tasks are run.
type Plan struct {
	Jobs int
	// Assured is the effort up to which every task gets its turns. Beyond it, the open
	// tasks share the [Allowance]. 0 assures any effort.
	Assured int
	// Until, if positive, is the most effort that a turn of this run has. A later run may go on.
	Until int
}

// NewPlan returns the plan for tasks that should each get some effort. With a deadline, or
// with a limit that the user has set for each task, they get any.
func NewPlan(ctx context.Context, jobs int, limited bool, assured int) Plan {
	if _, timed := ctx.Deadline(); timed || limited {
		assured = 0
	}
	return Plan{Jobs: jobs, Assured: assured}
}

// Allows reports whether each of some open tasks may have a turn with an effort.
func (p Plan) Allows(effort, open int) bool {
	return (p.Assured == 0 || effort <= max(p.Assured, Allowance/open)) && (p.Until == 0 || effort <= p.Until)
}

// A Task is a number, with the effort of its last turn.
type Task struct{ Number, Effort int }

// Tasks returns those from 0 up to n, which have had no turn.
func Tasks(n int) []*Task {
	tasks := make([]*Task, n)
	for i := range tasks {
		tasks[i] = &Task{Number: i}
	}
	return tasks
}

func (t *Task) next() int { return max(First, Next(t.Effort)) }

// Run gives tasks turns, until each says that it is done, is beyond the plan or the context
// ends. Each worker has a state of its own. A task has one turn at a time.
func Run[State any](ctx context.Context, p Plan, tasks []*Task, turn func(state *State, task int, t Turn) (done bool)) {
	var mu sync.Mutex
	var open atomic.Int64
	queue, jobs, hard := slices.Clone(tasks), Workers(p.Jobs), len(tasks)
	slices.SortStableFunc(queue, func(a, b *Task) int { return a.Effort - b.Effort })
	open.Store(int64(len(tasks)))
	crew := func() int { return max(1, jobs/max(1, int(open.Load()))) }
	// next takes back the task that has had a turn, unless that is nil, and returns another.
	next := func(last *Task, done bool) *Task {
		mu.Lock()
		defer mu.Unlock()
		if done {
			hard--
			open.Add(-1)
		} else if last != nil {
			queue = append(queue, last)
		}
		for len(queue) > 0 && ctx.Err() == nil {
			t := queue[0]
			queue = queue[1:]
			if p.Allows(t.next(), hard) {
				return t
			}
			open.Add(-1)
		}
		return nil
	}
	work := func() {
		var state State
		for t := next(nil, false); t != nil; {
			t.Effort = t.next()
			t = next(t, turn(&state, t.Number, Turn{t.Effort, crew}))
		}
	}
	var others sync.WaitGroup
	for range min(jobs, len(tasks)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
