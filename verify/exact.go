package verify

import (
	"context"
	"errors"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// confirm reports whether a run along a path reaches a goal, and if so settles it.
func (q *inquiry) confirm(ctx context.Context, g *goal, path *explore.Path) bool {
	monitor := explore.Along(path, newMonitor(q.sem, g.watched()))
	// Without a loop each state has one zone, so precision is free, and saves backward passes.
	extrapolation := explore.Symmetric
	if path.Loop >= 0 {
		extrapolation = explore.Unobserved
	}
	c := newChecker(ctx, q.systems.System(q.sem.Network(), q.sem.Reading()), monitor, extrapolation, q.budget)
	defer c.Release()
	// The zones along a path are few, unless it has a loop that takes long to settle.
	const perStep = 1 << 18
	effort := schedule.First + len(path.States)*(perStep+c.Clocks()*c.Clocks()*c.Clocks())
	c.extend(ctx, effort)
	c.Attempt(ctx, effort)
	e := c.decide(g)
	q.work += c.Work()
	if e.status != reached {
		return false
	}
	if g.kind == staying {
		e.path = path
	}
	e.sufficient = true
	q.settle(g, e)
	return true
}

func (g *goal) watched() *Requirement {
	if g.kind == rejected {
		return g.requirement
	}
	return nil
}

// An exact decides goals on the whole zone graph. It takes those that no forward search
// can: diagonal constraints, liveness with clocks, and cycles that no run follows.
type exact struct {
	*inquiry
	watched       *Requirement
	extrapolation explore.Extrapolation
	goals         []*goal
	checker       *checker
	ended         bool
}

// decideExactly takes a goal out of the forward searches.
func (q *inquiry) decideExactly(g *goal) {
	g.group = nil
	q.exactWith(g, explore.Unobserved)
}

func (q *inquiry) exactWith(g *goal, extrapolation explore.Extrapolation) {
	for _, m := range q.means {
		if e, ok := m.means.(*exact); ok && e.watched == g.watched() && e.extrapolation == extrapolation && !e.ended {
			if !slices.Contains(e.goals, g) {
				e.goals = append(e.goals, g)
			}
			return
		}
	}
	q.means = append(q.means, share{&exact{inquiry: q, watched: g.watched(), extrapolation: extrapolation, goals: []*goal{g}}, 1})
}

func (e *exact) serves() bool {
	e.goals = slices.DeleteFunc(e.goals, func(g *goal) bool { return g.status != open })
	return !e.ended && slices.ContainsFunc(e.goals, func(g *goal) bool { return e.needed[g] })
}

func (e *exact) advance(ctx context.Context, t schedule.Turn) {
	if e.checker == nil {
		e.checker = newChecker(ctx, ta.NewSystem(e.sem.Network(), e.sem.Reading()), newMonitor(e.sem, e.watched), e.extrapolation, e.budget)
	}
	c, paused := e.checker, false
	before, states := c.Work(), c.States()
	c.extend(ctx, t.Effort)
	for _, g := range e.goals {
		// A graph that is still growing gets only a quick look.
		effort := t.Effort / len(e.goals)
		if errors.Is(c.incomplete, explore.ErrPaused) {
			effort /= 2
		}
		c.Attempt(ctx, effort)
		found := c.decide(g)
		found.sufficient = g.kind != staying
		e.settle(g, found)
		paused = paused || errors.Is(found.reason, explore.ErrPaused)
		// The states that extrapolation makes up can keep a backward pass busy for long.
		if c.incomplete == nil && found.status == open && e.extrapolation != explore.Symmetric && t.Effort > 8*c.Forward() {
			e.exactWith(g, explore.Symmetric)
		}
	}
	e.ended = !paused
	e.work, e.states = e.work+c.Work()-before, e.states+c.States()-states
}

func (e *exact) release() {
	if e.checker != nil {
		e.checker.Release()
		e.checker = nil
	}
}
