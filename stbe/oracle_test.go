package stbe

import (
	"errors"
	"slices"
	"testing"

	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// A twofold is one system as the oracle and as muppa have it.
type twofold struct {
	*rig.Subject
	regions *oracle.System
}

func newTwofold(t *testing.T, n oracle.Network, v oracle.View) twofold {
	s := &oracle.System{Network: n, View: v}
	return twofold{rig.Compile(t, s), s}
}

// satisfies evaluates a formula by the oracle's semantics.
func (s twofold) satisfies(t *testing.T, f *Formula, st oracle.State) bool {
	switch f.Operator {
	case Not:
		return !s.satisfies(t, f.Operands[0], st)
	case And:
		return !slices.ContainsFunc(f.Operands, func(part *Formula) bool { return !s.satisfies(t, part, st) })
	case After:
		later, can := s.regions.Delay(st, rig.Delay(t, f.Delay))
		return can && s.satisfies(t, f.Operands[0], later)
	case Can:
		var tried []oracle.State
		return slices.ContainsFunc(s.regions.Moves(st), func(m oracle.Move) bool {
			if m.Action != f.Action.String() || slices.Contains(tried, m.Target) {
				return false
			}
			tried = append(tried, m.Target)
			return s.satisfies(t, f.Operands[0], m.Target)
		})
	case Observed:
		i := 0
		for s.Observation(i) != f.Observation {
			i++
		}
		v := s.regions.Observe(st, i)
		return f.Value.Fault == (v == oracle.Undefined) && (f.Value.Fault || int(f.Value.Number) == v)
	default:
		return true
	}
}

// roomy is enough for nearly all random pairs, and keeps the rest from taking the
// tests' time.
var roomy = Budget{States: 20_000}

func ranOut(r Result) bool {
	return r.Verdict == Undecided && (errors.Is(r.Reason, ErrStates) || errors.Is(r.Reason, ErrMemory))
}

func verdictOf(bisimilar bool) Verdict {
	if bisimilar {
		return Bisimilar
	}
	return Different
}

func TestVerdictsAndWitnessesAgreeWithRegions(t *testing.T) {
	t.Parallel()
	var checker Checker // shared, so that anything left over from a check shows
	tally := rig.Tally{}
	for g := range rig.Generators(t, 150) {
		n := g.Network()
		view := g.View(n)
		if g.IntN(4) == 0 {
			n = g.Relative(n)
		}
		a, b := newTwofold(t, n, view), newTwofold(t, g.Relative(n), view)
		bisimilar, known := oracle.Bisimilar(a.regions, b.regions)
		if !known {
			tally["too large"]++
			continue
		}
		want := verdictOf(bisimilar)
		tally[want.String()]++
		rebased := ta.Model{Network: b.Network.Rebase(a.Network), Readings: b.Readings}
		if rebased.Network != b.Network {
			tally["rebased"]++
		}
		for _, c := range []struct {
			name   string
			models [2]ta.Model
			sides  [2]twofold
		}{
			{"in order", [2]ta.Model{a.Model, b.Model}, [2]twofold{a, b}},
			{"swapped", [2]ta.Model{b.Model, a.Model}, [2]twofold{b, a}},
			{"rebased", [2]ta.Model{a.Model, rebased}, [2]twofold{a, b}},
			{"rebased and swapped", [2]ta.Model{rebased, a.Model}, [2]twofold{b, a}},
		} {
			r := checker.Check(t.Context(), c.models[0], c.models[1], roomy)
			if ranOut(r) {
				tally["undecided"]++
			} else if r.Verdict != want {
				t.Fatalf("%s: %s (%v), want %s\n%s\n%s", c.name, r.Verdict, r.Reason, want, a, b)
			}
			if r.Verdict == Different {
				checkWitness(t, r.Witness, c.sides)
				checkExplanation(t, checker.Explain(t.Context(), r.Witness, c.models[0], c.models[1]), c.sides)
			}
		}
	}
	tally.Require(t, 30, "bisimilar", "different", "rebased")
	if tally["undecided"] > 4+tally["bisimilar"]/25 {
		t.Errorf("%d checks of small models ran out of their budget", tally["undecided"])
	}
}

func checkWitness(t *testing.T, w *Witness, sides [2]twofold) {
	t.Helper()
	for i, s := range sides {
		start, legal := s.regions.Start()
		if holds := legal && s.satisfies(t, w.Formula, start); holds != (i == w.Holder) {
			t.Fatalf("%s is %t of model %d, and its holder is %d\n%s\n%s", w.Formula.Text(s.Readings[0]), holds, i, w.Holder, sides[0], sides[1])
		}
	}
}

// checkExplanation checks that the holder can make the run and, if nothing is said
// to hold after it, that the other cannot.
func checkExplanation(t *testing.T, e Explanation, sides [2]twofold) {
	t.Helper()
	for i, s := range sides {
		if can := len(rig.Replay(t, s.regions, e.Steps)) > 0; can != (i == e.Holder) && (!can || e.Then == "") {
			t.Fatalf("model %d can make the run: %t\n%+v\n%s\n%s", i, can, e, sides[0], sides[1])
		}
	}
}

func TestSmallBudgetsNeverChangeAVerdict(t *testing.T) {
	t.Parallel()
	var checker Checker
	tally := rig.Tally{}
	for g := range rig.Generators(t, 200) {
		n := g.Network()
		view := g.View(n)
		a, b := newTwofold(t, n, view), newTwofold(t, g.Relative(n), view)
		want := Check(t.Context(), a.Model, b.Model, roomy).Verdict
		if want == Undecided {
			continue
		}
		rebased := ta.Model{Network: b.Network.Rebase(a.Network), Readings: b.Readings}
		for _, budget := range []Budget{{States: 1}, {States: 2 + g.IntN(5)}, {States: 5 + g.IntN(30)}, {States: roomy.States, Memory: 1 + g.IntN(20_000)}} {
			for _, other := range []ta.Model{b.Model, rebased} {
				r := checker.Check(t.Context(), a.Model, other, budget)
				tally[r.Verdict.String()]++
				if r.Verdict != want && !ranOut(r) {
					t.Fatalf("%+v: %s (%v), want %s\n%s\n%s", budget, r.Verdict, r.Reason, want, a, b)
				}
			}
		}
	}
	tally.Require(t, 100, "bisimilar", "different", "undecided")
}
