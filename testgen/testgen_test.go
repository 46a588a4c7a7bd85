package testgen

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"muppa/internal/engine/explore"
	"muppa/internal/format/tron"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

const declarations = "clock x, y; int[0,1] v; chan a, b, c, a_in, go[3], go_2;"

// open compiles one open process from the lines of a sketch.
func open(t *testing.T, lines string, observed ...string) ta.Model {
	return rig.Load(t, rig.Sketch(declarations, "P", "P\n"+strings.ReplaceAll(lines, " | ", "\n")), ta.Reading{Open: true}, observed...).Model
}

// traceOf reads delays and names, as in "1.5 a 2".
func traceOf(t *testing.T, words string) (trace tron.Trace) {
	for word := range strings.FieldsSeq(words) {
		if word[0] <= '9' {
			trace = trace.Then(units(t, word), "")
		} else {
			trace = trace.Then(units(t, "0"), word)
		}
	}
	return trace
}

func TestPerforming(t *testing.T) {
	for _, c := range []struct{ name, model, allowed, forbidden string }{
		{"an internal step inside a delay", "A: x <= 2 | A -> B;; x > 1;; y = 0 | B -> C;; y == 1; a!", "2.001 a, 3 a 9", "2 a, 3.001 a"},
		{"a timer that ticks", "A: x <= 1 | A -> A;; x == 1;; x = 0 | A -> B;; x == 0; a!", "a, 40 a, 40.5", "40.5 a"},
		{"a difference of clocks", "A -> B;; x < 3;; y = 0 | B -> C;; x - y > 2 && y > 5; a!", "7.1 a", "7 a"},
		{"urgency", "A: urgent | A -> B;;; a!", "a 1", "0.1"},
		{"directions", "A -> B;;; b! | B -> A;;; b? | A -> A;;; c!", "b b, b_out b_in, c_out", "b_in, c_in"},
		{"arrays and unknown names", "A -> B;;; go[1]!", "go_1", "go, go_0, other, tau"},
		{"an abort ends the run", "A: x <= 1 | A -> B;;; a!; v = 2", "1", "a, error, 2"},
	} {
		b := benchOf(t, open(t, c.model), nil, Options{})
		for mark, list := range map[tron.Mark]string{tron.MustAllow: c.allowed, tron.MustForbid: c.forbidden} {
			for words := range strings.SplitSeq(list, ",") {
				if results, _ := b.Run(t.Context(), []tron.Trace{traceOf(t, words)}); results[0].Base != mark {
					t.Errorf("%s: %q gives %+v, want %s", c.name, words, results[0], mark)
				}
			}
		}
	}
}

func TestUndecidedNeverKills(t *testing.T) {
	ticking, stuck := open(t, "A: x <= 1 | A -> A;; x == 1;; x = 0 | A -> B;; y > 1000000; a!"), open(t, "A: x <= 1")
	for words, want := range map[string]error{"5000 b": explore.ErrStates, "2.000000001 a": errTooFine, "9000000000.0001": errTooFine} {
		for _, pair := range [][2]ta.Model{{ticking, stuck}, {stuck, ticking}} {
			b := benchOf(t, pair[0], []*ta.Network{pair[1].Network}, Options{Budget: explore.Budget{States: 100}})
			results, undecided := b.Run(t.Context(), []tron.Trace{traceOf(t, words)})
			if results[0].Kills != nil || !errors.Is(undecided[0], want) {
				t.Errorf("%q gives %+v and %v, want %v", words, results[0], undecided[0], want)
			}
		}
	}
}

func TestNames(t *testing.T) {
	for model, want := range map[string]string{
		"A -> A;;; b! | A -> B;;; b? | B -> B;;; go[2]?": "b_in b_out go_2",
		"A -> A;;; a! | A -> A;;; a_in!":                 "a a_in",
		"A -> A;;; go[2]! | A -> A;;; go_2?":             "the channels go[2] and go_2 would both be go_2 in a trace: rename one",
		"A -> A;;; a! | A -> A;;; a? | A -> A;;; a_in!":  "the channels a_in and a would both be a_in in a trace: rename one",
	} {
		var got string
		if b, err := NewBench(open(t, model), nil, Options{}); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(b.Actions(), " ")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", model, got, want)
		}
	}
}

func TestTraceOrCause(t *testing.T) {
	for _, c := range []struct{ base, mutant, want string }{
		{"A -> B;; x <= 2; a!", "A -> B;; x < 2; a!", "must-allow: delay 2.0; output a();"},
		{"A: x <= 2", "A: x <= 3", "must-forbid: delay 3.0;"},
		{"A -> B;;; b!", "A -> B;;; b?", "output b_"},
		{"A -> B | B -> C;;; a! | C -> D;;; b!", "A -> B;;; c! | A -> E | E -> C;;; a! | C -> D;;; b!", "output c();"},
		// The witness ends at an internal step, so only a walk finds the action.
		{"A -> B | B -> C | C -> D;;; a!", "A -> B", "output a();"},
		{"A -> B;;; a!; v = 1", "A -> B;;; a!", "observed-state"},
		{"A -> B;;; a! | B -> C;;; b! | B -> C;;; c!", "A -> B;;; a! | A -> D;;; a! | B -> C;;; b! | D -> C;;; c!", "branching"},
		{"A -> B;;; a!", "A -> B;;; a! | A -> A", "internal-steps"},
		{"A -> B;;; a!", "A -> B;;; a! | A -> A;;;; v = 2", "abort"},
	} {
		tests, misses := benchOf(t, open(t, c.base, "v"), []*ta.Network{open(t, c.mutant, "v").Network}, Options{}).Generate(t.Context())
		var got []string
		for _, test := range tests {
			got = append(got, string(test.Mark)+": "+strings.Join(strings.Fields(test.Trace.String()), " "))
		}
		for _, miss := range misses {
			got = append(got, string(miss.Cause))
		}
		if len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("%s against %s: got %q, want %s", c.base, c.mutant, got, c.want)
		}
	}
}

func TestAStoppedRunClaimsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	b := benchOf(t, open(t, "A -> B;;; a!"), []*ta.Network{open(t, "A -> B;;; b!").Network}, Options{})
	if tests, misses := b.Generate(ctx); tests != nil || !slices.Equal(misses, []Miss{{Cause: Budget, Err: context.Canceled}}) {
		t.Errorf("got %v and %v", tests, misses)
	}
	if results, undecided := b.Run(ctx, []tron.Trace{traceOf(t, "a")}); results[0].Kills != nil || !errors.Is(undecided[0], context.Canceled) {
		t.Errorf("got %v and %v", results, undecided)
	}
}

func TestCoverKillsAsManyWithNoneToSpare(t *testing.T) {
	const mutants = 30
	killed := func(tests []Test) (dead [mutants]bool) {
		for _, test := range tests {
			for _, m := range test.Kills {
				dead[m] = true
			}
		}
		return dead
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		tests := make([]Test, random.IntN(20))
		for i := range tests {
			tests[i].Kills = random.Perm(mutants)[:1+random.IntN(10)]
		}
		want, chosen := killed(tests), cover(tests, mutants)
		if killed(chosen) != want {
			t.Fatalf("%v kills fewer than %v", chosen, tests)
		}
		for i := range chosen {
			if killed(slices.Delete(slices.Clone(chosen), i, i+1)) == want {
				t.Fatalf("test %d of %v is needless", i, chosen)
			}
		}
	}
}
