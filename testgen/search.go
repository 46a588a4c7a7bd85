package testgen

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/format/tron"
	"muppa/stbe"
	"muppa/ta"
)

// A search is what is known of the hunt for one mutant's trace.
type search struct {
	lines []line // of its witness
	cause Cause  // should no trace be found
	err   error  // a budget that ran out
	tried int
	over  bool // nothing is left to try
}

func (s *search) miss(mutant int, stopped error) Miss {
	switch {
	case s.cause == ObservedState:
		return Miss{Mutant: mutant, Cause: s.cause}
	case !s.over:
		return Miss{mutant, Budget, s.tried, cmp.Or(stopped, s.err, explore.ErrStates)}
	case s.cause == Budget || s.tried == 0:
		return Miss{mutant, Budget, s.tried, cmp.Or(s.err, explore.ErrStates)}
	default:
		return Miss{Mutant: mutant, Cause: s.cause, Tried: s.tried}
	}
}

// A searcher works on the search of one mutant.
type searcher struct {
	*generator
	*search
	*worker
	ctx    context.Context
	mutant int
	sides  [2]*ta.System // the base and the mutant
	spent  int           // states
	seen   map[string]bool
}

func (g *generator) searcher(ctx context.Context, w *worker, mutant int) *searcher {
	return &searcher{
		generator: g, search: &g.searches[mutant], worker: w, ctx: ctx, mutant: mutant, seen: map[string]bool{},
		sides: [2]*ta.System{w.systems.System(g.base, g.plain), w.systems.System(g.mutants[mutant], g.plain)},
	}
}

func (s *searcher) check(r *ta.Reading) stbe.Result {
	readings := []*ta.Reading{r}
	return s.checker.Check(s.ctx, ta.Model{Network: s.base, Readings: readings}, ta.Model{Network: s.mutants[s.mutant], Readings: readings}, s.searchBudget)
}

// fromWitness tries the lines of a witness that observes nothing, since one that
// does usually ends where the observations part, before any action shows it.
func (s *searcher) fromWitness() tron.Trace {
	r := s.check(s.plain)
	switch r.Verdict {
	case stbe.Bisimilar:
		s.cause, s.over = ObservedState, true
		return nil
	case stbe.Different:
		s.lines = linesOf(r.Witness.Formula)
		s.cause = causeOf(s.lines)
	case stbe.Undecided:
		if s.cause, s.err = Budget, r.Reason; s.plain.Equal(s.observed) {
			return nil
		}
		// The way to an observed difference is still a good start for a walk.
		if r = s.check(s.observed); r.Verdict == stbe.Different {
			s.lines = linesOf(r.Witness.Formula)
		}
	}
	for _, l := range s.lines {
		var t tron.Trace
		for _, turn := range l {
			if t = t.Then(turn.delay, s.alphabet.name(turn.action)); turn.action.Kind == ta.Error {
				break
			}
		}
		if t = s.separate(t, neither); t != nil || s.exhausted() {
			return t
		}
	}
	return nil
}

func (s *searcher) exhausted() bool { return s.spent > s.searchBudget.States || s.ctx.Err() != nil }

// neither says that no side is known to perform a trace.
const neither = -1

// separate returns a prefix of t that exactly one side performs, or nil.
func (s *searcher) separate(t tron.Trace, performer int) tron.Trace {
	key := t.String()
	if s.seen[key] {
		return nil
	}
	s.seen[key] = true
	script, reached := s.alphabet.script(t), [2]int{len(t), len(t)}
	for side, system := range s.sides {
		if side == performer {
			continue
		}
		a := s.performer.perform(s.ctx, system, script, s.searchBudget, nil)
		if s.spent += a.cost; a.err != nil {
			s.err = a.err
			return nil
		}
		if !a.performs {
			reached[side] = a.steps
		}
	}
	switch short, far := min(reached[0], reached[1]), max(reached[0], reached[1]); {
	case short == far:
		s.tried++
		return nil
	case far == len(t):
		return t[:short+1]
	default: // both fail, but one may get further
		return s.separate(t[:short+1], neither)
	}
}

// A line is a path through a witness: its delays and actions, internal ones too.
type line []turn

// A turn is a delay or an action.
type turn struct {
	delay  dbm.Time
	action ta.Action
	acts   bool
}

// maxLines bounds the paths that are read off a witness, whose parts are shared.
const maxLines = 16

// linesOf returns the first paths through a formula, whatever it negates.
func linesOf(f *stbe.Formula) []line {
	var lines []line
	var follow func(f *stbe.Formula, l line)
	follow = func(f *stbe.Formula, l line) {
		switch f.Operator {
		case stbe.After:
			l = append(l, turn{delay: f.Delay})
		case stbe.Can:
			l = append(l, turn{action: ta.Action{Kind: f.Action.Kind, Channel: f.Action.Channel}, acts: true})
		default:
		}
		if len(f.Operands) == 0 {
			lines = append(lines, slices.Clone(l))
		}
		for i := 0; i < len(f.Operands) && len(lines) < maxLines; i++ {
			follow(f.Operands[i], l)
		}
	}
	follow(f, nil)
	return lines
}

// causeOf says what a witness rests on, given that its lines do not kill.
func causeOf(lines []line) Cause {
	cause := Branching
	for _, turn := range slices.Concat(lines...) {
		if turn.action.Kind == ta.Error {
			return Abort
		}
		if turn.acts && turn.action.Kind == ta.Tau {
			cause = InternalSteps
		}
	}
	return cause
}
