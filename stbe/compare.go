package stbe

import (
	"cmp"
	"context"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// quickStates is how far a game is played before anything costlier is tried.
const quickStates = 300

// A comparison is the check of two systems.
type comparison struct {
	*Checker
	ctx     context.Context
	systems [2]*ta.System
	budget  Budget
	formula *Formula // that refinement has found
	states  int      // of the game before it was guided
}

func (c *Checker) compare(ctx context.Context, a, b *ta.System, budget Budget) Result {
	if difference := ta.Diff(a, b); difference != nil && difference.None() {
		return Result{Verdict: Bisimilar}
	}
	m := comparison{Checker: c, ctx: ctx, systems: [2]*ta.System{a, b}, budget: budget}
	r := Result{Verdict: m.decide()}
	switch r.States = m.states + c.game.graph.States(); {
	case r.Verdict == Undecided:
		r.Reason = c.game.err()
	case m.formula != nil:
		r.Witness, r.Reason = c.confirm(ctx, &Witness{Formula: m.formula}, budget)
	case r.Verdict == Different:
		r.Witness, r.Reason = explore.WithFinerGrains(func(grain dbm.Grain) (*Witness, error) {
			return c.witness(ctx, grain, budget)
		})
	}
	// After a limit, the systems may have left moves out.
	if err := cmp.Or(a.Err(), b.Err(), r.Reason); err != nil {
		return Result{Reason: err, States: r.States}
	}
	return r
}

// decide gives the game and the other proofs more states by turns.
func (c *comparison) decide() Verdict {
	g := &c.game
	g.start(c.ctx, c.systems, c.budget)
	if verdict := g.playTo(quickStates); verdict != Undecided || g.graph.Broken() {
		return verdict
	}
	if g.difference != nil && g.difference.Isolates() && c.alikeInIsolation(c.ctx, g.difference, c.budget) {
		return Bisimilar
	}
	c.states = g.graph.States()
	g.start(c.ctx, c.systems, c.budget)
	g.guide.start(c.trailOf(c.systems[left]))
	const growth = 4
	for states, credited := quickStates*growth, -c.states; ; states *= growth {
		// One exploration of the origin serves a whole pool, so it may go well ahead.
		ahead := c.within(0)
		ahead.States, credited = growth*(g.graph.States()-credited), g.graph.States()
		if g.difference != nil && c.unnoticed(c.ctx, c.systems, g.difference, ahead, max(c.OriginStates, c.budget.States)) {
			return Bisimilar
		}
		g.beside = c.surveyBytes()
		verdict := g.playTo(states)
		if verdict == Undecided && !g.graph.Broken() && 2*g.guide.parted > len(g.guide.families) {
			verdict, c.formula = refine(c.ctx, c.systems, c.within(growth*states))
		}
		if verdict != Undecided || states >= c.budget.States || g.graph.Broken() {
			return verdict
		}
	}
}

// within returns the budget for a proof that runs while the game is paused.
func (c *comparison) within(states int) Budget {
	return Budget{States: min(states, c.budget.States), Memory: max(1, c.budget.Memory*3/4-c.game.graph.Bytes())}
}

// alikeInIsolation reports whether the edited processes, each taken alone, are bisimilar.
func (c *Checker) alikeInIsolation(ctx context.Context, d *ta.Difference, budget Budget) bool {
	const states = 20_000
	budget.States = min(budget.States, states)
	alike := func(withFlags bool) bool {
		for a, b := range d.Isolated(withFlags) {
			if c.aside.start(ctx, [2]*ta.System{a, b}, budget); c.aside.play() != Bisimilar || a.Err() != nil || b.Err() != nil {
				return false
			}
		}
		return true
	}
	return alike(false) || alike(true)
}
