// Package stbe decides strong timed bisimilarity of two models.
//
// It plays a game on the zone graph of their product, in the manner of Cassez,
// David, Fleury, Larsen and Lime (2005). A node is a pair of discrete states.
// Its lost valuations are those where the two sides provably differ: they are
// observed differently, only one can delay, or one has a move to which every
// answer is disabled or lost. The models differ as soon as the initial valuation
// is lost, and are bisimilar when nothing is left to do.
//
// Three things keep the product near the size of one model. The defender tries
// the like-for-like answer first and opens others only where that fails. Clocks
// that are equal on both sides share a dimension. And models that are edits of
// one origin are only followed as long as an edit can still be reached.
//
// A game that does not end soon takes turns with proofs that need no product: the
// edited processes are compared in isolation, the edits are shown to change nothing in
// any reachable state, or systems without clock constraints are decided by partition refinement.
// Random walks take turns too, but they can only find a difference.
//
// A difference comes with a [Witness], which has been confirmed on concrete states.
package stbe

import (
	"cmp"
	"context"
	"fmt"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A Verdict is the outcome of a check.
type Verdict uint8

// The verdicts. Only Undecided is not a proof.
const (
	Undecided Verdict = iota
	Bisimilar
	Different
)

func (v Verdict) String() string { return [...]string{"undecided", "bisimilar", "different"}[v] }

// MarshalText writes the verdict as a word.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// A Result is a verdict with its reason.
type Result struct {
	Verdict Verdict
	Witness *Witness // if Different
	Reason  error    // if Undecided: a budget, a limit of the model, or the context's cause
	States  int      // symbolic states explored
}

// A Budget bounds one check: States symbolic states and Memory bytes. A zero
// field stands for ten million states or 2 GB.
type Budget = explore.Budget

// The reasons for an undecided check that a larger budget, or more effort, may cure.
var (
	ErrStates = explore.ErrStates
	ErrMemory = explore.ErrMemory
	ErrEffort = explore.ErrPaused
)

// A Checker checks pairs one after another, and reuses what they have in common.
// It serves one goroutine. The zero value is ready to use.
type Checker struct {
	// Origins, if set, is shared with other checkers.
	Origins *Origins
	// Effort, if positive, ends a check with [ErrEffort] after about so many nanoseconds of
	// work on each means of proof. Work is counted, so the outcome does not depend on timing.
	Effort int

	asked, budget Budget // as given, and with its defaults and account
	own           *Origins
	systems       ta.Cache
	game          game
	aside         game // for the isolated processes
	evaluator     evaluator
	archives      map[*ta.System]*archive // by origin
}

// Check compares two models with a new [Checker].
func Check(ctx context.Context, a, b ta.Model, budget Budget) Result {
	var c Checker
	defer c.Release()
	return c.Check(ctx, a, b, budget)
}

// Check compares two models under each of their readings, which must correspond.
func (c *Checker) Check(ctx context.Context, a, b ta.Model, budget Budget) Result {
	c.use(budget)
	if len(a.Readings) != len(b.Readings) {
		return Result{Reason: fmt.Errorf("the models have %d and %d readings", len(a.Readings), len(b.Readings))}
	}
	total := Result{Verdict: Bisimilar}
	for reading := range a.Readings {
		r := c.compare(ctx, c.system(a, reading), c.system(b, reading))
		c.trim()
		total.States += r.States
		switch r.Verdict {
		case Different:
			r.Witness.Reading, r.States = reading, total.States
			return r
		case Undecided:
			total.Verdict, total.Reason = Undecided, r.Reason
		case Bisimilar:
		}
	}
	return total
}

// Valid reports whether a model has a legal initial state under its first
// reading. Under a later one, lacking it is just another behaviour.
func (c *Checker) Valid(m ta.Model) bool {
	s := c.system(m, 0)
	_, legal := s.Initial()
	return legal || s.Err() != nil
}

func (c *Checker) system(m ta.Model, reading int) *ta.System {
	return c.systems.System(m.Network, m.Readings[reading])
}

func (c *Checker) use(budget Budget) {
	if c.budget.States == 0 || c.asked != budget {
		c.Release()
		c.asked, c.budget = budget, budget.OrDefault().Shared()
		c.evaluator.memory = c.budget.Memory / 2
	}
}

func (c *Checker) origins() *Origins {
	if c.Origins == nil && c.own == nil {
		c.own = NewOrigins(c.budget, 1)
	}
	return cmp.Or(c.Origins, c.own)
}

// Release returns what the checker has drawn from a budget that others share.
func (c *Checker) Release() {
	c.game.graph.Release()
	if c.own != nil {
		c.own.Release()
		c.own = nil
	}
}

// trim lets go of what earlier checks have left, once it takes a good part of the memory.
func (c *Checker) trim() {
	held := c.systems.Bytes() + c.game.graph.Bytes()
	if held > c.budget.Memory/8 || c.budget.Tight() && held > c.budget.Memory/64 {
		c.game.graph.Release()
		c.systems, c.game, c.archives = ta.Cache{}, game{}, nil
		c.evaluator = evaluator{memory: c.evaluator.memory}
	}
}
