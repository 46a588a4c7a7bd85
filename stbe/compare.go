package stbe

import (
	"cmp"
	"context"
	"errors"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// quickEffort is how long a game is played before anything else is tried.
const quickEffort = schedule.First / 4

// A comparison is the check of two systems.
type comparison struct {
	*Checker
	ctx        context.Context
	systems    [2]*ta.System
	formula    *Formula    // that refinement or a walk has found; it holds on the left
	identities []*identity // of the systems as they are, and aligned
	aligned    bool        // that has been tried
	walks      *walker
	untimed    *untimed
	states     int // beside those of the last game
}

func (c *Checker) compare(ctx context.Context, a, b *ta.System) Result {
	if difference := ta.Diff(a, b); difference != nil && difference.None() {
		return Result{Verdict: Bisimilar}
	}
	m := comparison{Checker: c, ctx: ctx, systems: [2]*ta.System{a, b}}
	r := Result{Verdict: m.decide()}
	r.States = m.states + c.game.graph.States()
	var w *Witness
	switch {
	case r.Verdict == Undecided:
		r.Reason = c.game.err()
	case m.formula != nil:
		w = &Witness{Formula: m.formula}
	case r.Verdict == Different:
		w, r.Reason = explore.WithFinerGrains(func(grain dbm.Grain) (*Witness, error) { return c.witness(ctx, grain) })
	}
	if w != nil && r.Reason == nil {
		r.Witness, r.Reason = c.confirm(ctx, w, [2]*ta.System{a, b})
	}
	// After a limit, the systems may have left moves out.
	if err := cmp.Or(a.Err(), b.Err(), m.systems[left].Err(), m.systems[right].Err(), r.Reason); err != nil {
		return Result{Reason: err, States: r.States}
	}
	return r
}

// decide lets the game and the other proofs take turns.
func (c *comparison) decide() Verdict {
	g := &c.game
	g.start(c.ctx, c.systems, c.budget)
	if verdict := g.playFor(c.ctx, quickEffort); verdict != Undecided || g.graph.Broken() {
		return verdict
	}
	if g.difference != nil && g.difference.Isolates() && c.alikeInIsolation(c.ctx, g.difference) {
		return Bisimilar
	}
	c.states = g.graph.States()
	if g.difference != nil {
		c.systems = g.difference.Reduced()
		if ta.Diff(c.systems[left], c.systems[right]).None() {
			return Bisimilar
		}
	}
	g.start(c.ctx, c.systems, c.budget)
	g.guide.start()
	c.walks, c.untimed = newWalker(c.systems, c.archiveOf(c.systems[left].Origin())), newUntimed(c.systems, c.budget)
	defer c.release()
	if g.difference != nil {
		c.identities = []*identity{newIdentity(c.origins(), c.systems[left].Origin().Semantics(), c.systems[left].Semantics(), c.systems[right].Semantics(), c.budget)}
	}
	for effort := quickEffort; ; effort = schedule.Next(effort) {
		verdict := c.turn(effort)
		if verdict != Undecided || !errors.Is(g.err(), ErrEffort) || c.Effort > 0 && 2*effort >= c.Effort {
			return verdict
		}
	}
}

func (c *comparison) release() {
	c.untimed.lease.Release()
	for _, same := range c.identities {
		same.release()
		c.states += same.states
	}
}

// minor is the part of a turn for a means that is unlikely to decide.
const minor = 8

// turn gives most effort to the identity until the two sides have been seen to part, and
// from then on to the other means.
func (c *comparison) turn(effort int) Verdict {
	g := &c.game
	parted := g.difference == nil || g.guide.parted > 0
	identityEffort, gameEffort := effort, effort/minor
	if parted {
		identityEffort = effort / minor
	}
	// A lead may be a difference, or come from a zone that is too coarse.
	if parted || c.walks.lead != nil {
		gameEffort = effort
	}
	if g.difference != nil {
		proved, lead := c.identities[0].advance(c.ctx, identityEffort)
		if proved {
			return Bisimilar
		} else if lead != nil {
			g.lead(lead)
			c.walks.lead = lead
		}
	}
	verdict := g.playFor(c.ctx, gameEffort)
	// The game's witnesses are shorter, so it has a start.
	if verdict != Undecided || g.graph.Broken() || effort < schedule.First/2 {
		return verdict
	}
	// What walks do not find soon, they seldom find.
	c.formula = c.walks.advance(c.ctx, min(gameEffort, max(gameEffort/minor, 8*schedule.First)))
	if c.formula != nil {
		return Different
	} else if parted && c.alikeAligned(effort) {
		return Bisimilar
	} else if 2*g.guide.parted > len(g.guide.families) {
		verdict, c.formula = c.untimed.advance(c.ctx, 2*effort, c.budget)
	}
	return verdict
}

// alikeAligned gives a turn to the identity of the aligned systems, if there are any.
func (c *comparison) alikeAligned(effort int) bool {
	if d := c.game.difference; d != nil && !c.aligned {
		c.aligned = true
		if a, b, ok := d.Aligned(); ok {
			c.identities = append(c.identities, newIdentity(c.origins(), c.identities[0].unedited, a, b, c.budget))
		}
	}
	if len(c.identities) < 2 {
		return false
	}
	proved, _ := c.identities[1].advance(c.ctx, 2*effort)
	return proved
}

// alikeInIsolation reports whether the edited processes, each taken alone, are bisimilar.
func (c *Checker) alikeInIsolation(ctx context.Context, d *ta.Difference) bool {
	defer c.aside.graph.Release()
	alike := func(withFlags bool) bool {
		for a, b := range d.Isolated(withFlags) {
			c.aside.start(ctx, [2]*ta.System{a, b}, c.budget)
			if c.aside.playFor(ctx, 8*schedule.First) != Bisimilar || a.Err() != nil || b.Err() != nil {
				return false
			}
		}
		return true
	}
	return alike(false) || alike(true)
}
