package stbe

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// errUnconfirmed would be a fault in the game. It must never become a verdict.
var errUnconfirmed = errors.New("internal error: a difference could not be confirmed on concrete states")

// maxDepth bounds the actions of a witness, which is built and evaluated by recursion.
// It leaves room for counting through UPPAAL's integers at four steps each.
const maxDepth = 1 << 17

// Steps returns the budget within which a check confirms its witness.
func Steps(b Budget) int { return 8 * (min(b.OrDefault().States, 1<<20) + 1000) }

// witness reads a witness off the lost set.
func (c *Checker) witness(ctx context.Context, grain dbm.Grain) (*Witness, error) {
	g := &c.game
	steps := Steps(c.budget)
	b := builder{game: g, grain: grain, memo: map[builtFor]*Formula{}}
	var points [2]ta.Point
	var legal [2]bool
	for s, system := range g.systems {
		points[s], legal[s] = system.Start()
		b.evaluators[s].begin(ctx, system, steps)
	}
	w := &Witness{Formula: &Formula{}}
	if legal[left] && legal[right] {
		w.Formula = b.separate(g.root, points)
	} else if legal[right] {
		w.Holder = int(right)
	}
	return w, b.failure()
}

// confirm evaluates a witness on two systems.
func (c *Checker) confirm(ctx context.Context, w *Witness, systems [2]*ta.System) (*Witness, error) {
	if w.Formula.Operator == Not {
		w.Formula, w.Holder = not(w.Formula), int(right)
	}
	for s, system := range systems {
		a, err := c.evaluator.answer(ctx, Question{Witness: w, Steps: Steps(c.budget)}, system, nil)
		if err != nil || a.Holds != (s == w.Holder) {
			return nil, cmp.Or(err, errUnconfirmed)
		}
	}
	return w, nil
}

type builder struct {
	*game
	grain      dbm.Grain
	evaluators [2]evaluator
	memo       map[builtFor]*Formula
	branches   int
	depth      int
	err        error
}

type builtFor struct {
	node   *node
	clocks string
}

func (b *builder) failure() error {
	return cmp.Or(b.err, b.evaluators[left].err, b.evaluators[right].err)
}

func (b *builder) fail(err error) *Formula {
	b.err = cmp.Or(b.failure(), err)
	return &Formula{}
}

// separate returns a formula that holds for the left point and not for the right.
// They are lost in n, or are observed differently if n is nil. It may change them.
func (b *builder) separate(n *node, points [2]ta.Point) *Formula {
	if n == nil {
		return b.observation(points, left)
	}
	v := make(dbm.Valuation, len(n.Bounds))
	for s, p := range points {
		n.Data.dims[s].Project(v, p.Clocks)
	}
	key := builtFor{n, bytesOf(v)}
	if f := b.memo[key]; f != nil {
		return f
	}
	if b.depth++; b.depth > maxDepth {
		return b.fail(fmt.Errorf("%w: the models seem to differ, but only after more than %d actions", ta.ErrLimit, maxDepth))
	}
	f := b.follow(n, v, points)
	if b.depth--; b.branches > 0 {
		b.memo[key] = f
	}
	return f
}

func (b *builder) follow(n *node, v dbm.Valuation, points [2]ta.Point) *Formula {
	piece, ok := b.lost.Why(n, v)
	if !ok || b.failure() != nil {
		return b.fail(errUnconfirmed)
	}
	why, window := piece.Reason, piece.Core.Window(v)
	if why.kind == delayUnmatched {
		window = window.Positive()
	}
	d, ok := window.Pick(b.grain)
	if !ok {
		return b.fail(explore.ErrPrecision)
	}
	for _, p := range points {
		p.Clocks.Delay(d)
	}
	var f *Formula
	switch why.kind {
	case observedApart:
		return after(d, b.observation(points, left))
	case delayUnmatched:
		f = after(d, &Formula{})
	case moveUnmatched:
		f = after(d, b.attack(n, points, why.side, why.move))
	}
	if why.side == right {
		return not(f)
	}
	return f
}

// observation returns one that holds on side s only.
func (b *builder) observation(points [2]ta.Point, s side) *Formula {
	for i := range b.systems[left].Reading().Observations {
		if value := points[s].Observe(i); value != points[s.other()].Observe(i) {
			return &Formula{Operator: Observed, Observation: i, Value: value}
		}
	}
	return b.fail(errUnconfirmed)
}

// attack returns a formula that holds on side s, thanks to a move, and not on the other.
func (b *builder) attack(n *node, points [2]ta.Point, s side, move int32) *Formula {
	defender := s.other()
	m, replies := &points[s].State.Moves()[move], points[defender].State.Moves()
	var enabled []*answer
	for a := n.Data.answers[s][move]; a != nil; a = a.next[s] {
		if points[defender].Enables(&replies[a.moves[defender]]) {
			enabled = append(enabled, a)
		}
	}
	branches := b.branches
	b.branches += len(enabled) - 1
	// What is observed is quickest to evaluate, so it stands first. The formula for
	// one answer often refutes the next as well, so those that matter most, the
	// first to be opened, come first.
	var observed, behaved []*Formula
	for i := 0; i < len(enabled) && b.failure() == nil; i++ {
		a := enabled[i]
		var next [2]ta.Point
		for t, number := range a.moves {
			next[t] = b.systems[t].Take(points[t].Clone(), &points[t].State.Moves()[number])
		}
		refuter := &b.evaluators[defender]
		switch {
		case !refuter.all(observed, next[defender]).Holds:
		case a.edge == nil:
			observed = append(observed, b.observation(next, s))
		case !refuter.all(behaved, next[defender]).Holds:
		case s == left:
			behaved = append(behaved, b.separate(a.edge.To, next))
		default:
			behaved = append(behaved, not(b.separate(a.edge.To, next)))
		}
		refuter.spend()
	}
	b.branches = branches
	return &Formula{Operator: Can, Action: m.Action, Operands: []*Formula{and(append(observed, behaved...))}}
}
