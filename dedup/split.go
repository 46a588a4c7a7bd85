package dedup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"muppa/internal/engine/schedule"
	"muppa/stbe"
)

// A block holds models that no witness has told apart. Each member is checked
// against the representative: that merges the two, or gives a witness whose
// answers split the block. Bisimilar models answer alike, so this is exact.
type block struct {
	representative int
	members        []int // may still list merged ones
	front, back    int   // no member is waiting among so many at either end
	busy           int   // workers
	listed         bool  // in the splitter's ready list
	splitting      sync.Mutex
}

type standing uint8

const (
	waiting standing = iota
	checking
	stuck    // its check against the representative ran out of this round's effort
	resolved // merged, a representative, or set aside
)

type member struct {
	block    *block
	standing standing
	tries    int // undecided checks in this round
	// exhausted is why no more effort can decide it against this representative.
	exhausted error
}

// maxTries is how many representatives a member may fail against in one round.
const maxTries = 2

type splitter struct {
	*sorting
	mu      sync.Mutex
	changed sync.Cond
	state   []member
	ready   []*block
	busy    int
	done    int
	budget  stbe.Budget
}

func split(ctx context.Context, s *sorting) {
	sp := &splitter{sorting: s, state: make([]member, len(s.models))}
	sp.changed.L = &sp.mu
	all := make([]int, len(s.models))
	for i := range all {
		all[i] = i
	}
	sp.newBlock(all)
	sp.budget = s.Budget.Shared()
	origins, workers := stbe.NewOrigins(sp.budget, s.allJobs), make([]worker, s.Jobs)
	defer origins.Release()
	// The witness of an easy pair often settles a hard one, so little effort goes first.
	// A check starts afresh in each round, so a round stands for two turns.
	plan := schedule.NewPlan(ctx, s.Jobs, s.Budget.States > 0, 4*schedule.First)
	for effort := schedule.First; ctx.Err() == nil; effort = schedule.Next(schedule.Next(effort)) {
		open := sp.beginRound()
		if open == 0 || !plan.Allows(effort, open) {
			break
		}
		// Most pools are sorted in two rounds, and other work can wait for that.
		if last := effort / 4; s.Interlude != nil && last > schedule.First {
			s.Interlude(s.result(sp.openReasons(ctx)), last)
		}
		// With a worker for each, no check waits for another, and a restart would only cost.
		for s.Interlude == nil && open <= len(workers) && effort < schedule.Allowance && plan.Allows(schedule.Next(effort), open) {
			effort = schedule.Next(effort)
		}
		var running sync.WaitGroup
		for i := range workers {
			workers[i].checker.Origins, workers[i].checker.Effort = origins, effort
			running.Go(func() { workers[i].run(ctx, sp) })
		}
		running.Wait()
	}
	for i := range workers {
		workers[i].checker.Release()
	}
	s.reasons = sp.openReasons(ctx)
}

// openReasons says why each model is undecided, and has nil for the others.
func (sp *splitter) openReasons(ctx context.Context) []error {
	reasons := slices.Clone(sp.reasons)
	for i, m := range sp.state {
		if m.standing != resolved {
			reasons[i] = cmp.Or(context.Cause(ctx), m.exhausted, stbe.ErrStates)
		}
	}
	return reasons
}

// beginRound lets stuck members try again, and returns how many members are waiting.
func (sp *splitter) beginRound() (open int) {
	for i := range sp.state {
		m := &sp.state[i]
		if m.standing == stuck && m.exhausted == nil {
			m.standing, m.tries = waiting, 0
			sp.list(m.block)
		}
		if m.standing == waiting {
			open++
		}
	}
	return open
}

func (sp *splitter) list(b *block) {
	if b.front, b.back = 0, 0; !b.listed {
		b.listed, sp.ready = true, append(sp.ready, b)
	}
}

func (sp *splitter) resolve(i int, reason error) {
	sp.state[i].standing, sp.reasons[i] = resolved, reason
	sp.done++
	sp.Progress(sp.done, len(sp.models))
}

// newBlock makes a block of models. One whose checks have not failed represents it.
func (sp *splitter) newBlock(models []int) {
	first := max(0, slices.IndexFunc(models, func(i int) bool { return sp.reasons[i] == nil }))
	b := &block{representative: models[first]}
	for _, i := range models {
		m := &sp.state[i]
		m.block, m.exhausted = b, nil
		if i == b.representative {
			sp.resolve(i, nil)
			continue
		}
		if b.members, m.standing = append(b.members, i), waiting; m.tries >= maxTries {
			m.standing = stuck
		}
	}
	if len(b.members) > 0 {
		sp.list(b)
	}
}

// take returns a waiting member of b. A second worker starts from the far end,
// since neighbours in a pool tend to fall to the same witness.
func (sp *splitter) take(b *block) (int, bool) {
	for b.front+b.back < len(b.members) {
		i := b.members[b.front]
		if b.busy == 0 {
			b.front++
		} else {
			b.back++
			i = b.members[len(b.members)-b.back]
		}
		if sp.state[i].standing == waiting {
			return i, true
		}
	}
	return 0, false
}

// A task is one check.
type task struct {
	block  *block
	member int
}

// next waits for a task. It prefers a block that no other worker is in.
func (sp *splitter) next(ctx context.Context) (task, bool) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	for ctx.Err() == nil {
		for len(sp.ready) > 0 {
			k := max(0, slices.IndexFunc(sp.ready, func(b *block) bool { return b.busy == 0 }))
			b := sp.ready[k]
			if i, ok := sp.take(b); ok {
				sp.state[i].standing = checking
				b.busy++
				sp.busy++
				return task{b, i}, true
			}
			copy(sp.ready[1:], sp.ready[:k])
			b.listed, sp.ready = false, sp.ready[1:]
		}
		if sp.busy == 0 {
			break
		}
		sp.changed.Wait()
	}
	return task{}, false
}

// current reports whether a task still matters: another witness may have moved
// its member away meanwhile.
func (sp *splitter) current(t task) bool {
	m := sp.state[t.member]
	return m.block == t.block && m.standing == checking
}

// finish ends a task. A difference has been dealt with by then.
func (sp *splitter) finish(t task, r stbe.Result) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	sp.checks++
	switch m := &sp.state[t.member]; {
	case !sp.current(t):
	case r.Verdict == stbe.Bisimilar:
		sp.class[t.member] = t.block.representative
		sp.resolve(t.member, nil)
	default:
		m.standing, sp.reasons[t.member] = stuck, r.Reason
		m.tries++
		if !errors.Is(r.Reason, stbe.ErrEffort) {
			m.exhausted = r.Reason
		}
	}
	t.block.busy--
	sp.busy--
	sp.changed.Broadcast()
}
