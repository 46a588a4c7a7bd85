package stbe

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// requireVerdict checks a pair in both orders, apart and with a common origin.
func requireVerdict(t *testing.T, a, b *rig.Subject, want Verdict) {
	t.Helper()
	rebased := ta.Model{Network: b.Network.Rebase(a.Network), Readings: b.Readings}
	for i, pair := range [][2]ta.Model{{a.Model, b.Model}, {b.Model, a.Model}, {a.Model, rebased}, {rebased, a.Model}} {
		if r := Check(t.Context(), pair[0], pair[1], Budget{}); r.Verdict != want {
			t.Errorf("arrangement %d: %s (%v), want %s", i, r.Verdict, r.Reason, want)
		}
	}
}

func TestKnownPairs(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       Verdict
	}{
		{"an urgent location is an invariant", "A -> B; ; ; a!; x = 0\nB: urgent", "A -> B; ; ; a!; x = 0\nB: x <= 0", Bisimilar},
		{"a strict invariant", "A: x < 1", "A: x <= 1", Different},
		{"a guard in two parts", "A -> B; ; ; a!", "A -> B; ; x < 1; a!\nA -> C; ; x >= 1; a!", Bisimilar},
		{"a guard in two parts with a gap", "A -> B; ; ; a!", "A -> B; ; x < 1; a!\nA -> C; ; x > 1; a!", Different},
		{"the same traces", "A -> B; ; ; a!\nB -> C; ; ; b!", "A -> B; ; ; a!\nB -> C; ; ; b!\nA -> C; ; ; a!", Different},
		{"the same zones", "A -> B; ; x <= 1; a!\nB -> C; ; x == 2; b!", "A -> B; ; x <= 1; a!; x = 0\nB -> C; ; x == 2; b!", Different},
		{"a clock set to a value", "A -> B; ; ; a!; x = 0\nB -> C; ; x > 1; b!", "A -> B; ; ; a!; y = 5\nB -> C; ; y > 6; b!", Bisimilar},
		{"a diagonal remembers a guard", "A -> B; ; ; a!; y = 0\nB -> C; ; x - y > 2; b!", "A -> B; ; x > 2; a!\nA -> C; ; x <= 2; a!\nB -> C; ; ; b!", Bisimilar},
		{"an invariant forbids entry", "A -> B; ; ; a!\nB: x < 1", "A -> B; ; x < 1; a!\nB: x < 1", Bisimilar},
		{"an edge that an invariant kills", "A -> B; ; x >= 1; a!\nB: x < 1", "A -> B; ; false", Bisimilar},
		{"an error is an action", "A -> A; ; ; a!; v++", "A -> A; ; ; a!", Different},
		{"all errors are alike", "A -> B; ; ; a!; v = v + 9", "A -> A; ; ; b!; v = 1 / v", Bisimilar},
		{"no initial state", "A: x < 0", "A: x <= 0", Different},
		{"large constants", "A -> B; ; x > 1000000000; a!", "A -> B; ; x >= 1000000000; a!", Different},
	} {
		t.Run(c.name, func(t *testing.T) {
			load := func(automaton string) *rig.Subject {
				return rig.Load(t, rig.Sketch("clock x, y; int[0,3] v; chan a, b;", "P", "P\n"+automaton), ta.Reading{Open: true})
			}
			requireVerdict(t, load(c.a), load(c.b), c.want)
		})
	}
}

func TestEveryReadingCounts(t *testing.T) {
	// Only the closed reading tells an urgent channel from a plain one.
	var models [2]ta.Model
	for i, kind := range []string{"", "urgent"} {
		s := rig.Load(t, rig.Sketch(kind+" broadcast chan a;", "P", "P\nA -> B; ; ; a!"), ta.Reading{})
		models[i] = ta.Model{Network: s.Network, Readings: []*ta.Reading{{Open: true}, {}}}
	}
	if r := Check(t.Context(), models[0], models[1], Budget{}); r.Verdict != Different || r.Witness.Reading != 1 {
		t.Errorf("%s with the witness %+v, want a difference under reading 1", r.Verdict, r.Witness)
	}
}

// fischer returns the protocol with one text replaced.
func fischer(t *testing.T, processes int, old, replacement string) *rig.Subject {
	t.Helper()
	xml, err := families.Fischer(processes, 1)
	if err != nil || !strings.Contains(string(xml), old) {
		t.Fatalf("no %q in the model (%v)", old, err)
	}
	return rig.Load(t, strings.Replace(string(xml), old, replacement, 1), ta.Reading{}, "owner", "P(1).Critical", "P(2).Critical")
}

const fischerWait = "x &gt; K"

func TestFischer(t *testing.T) {
	t.Parallel()
	base := fischer(t, 3, "", "")
	requireVerdict(t, base, fischer(t, 3, fischerWait, fischerWait+" - 1"), Different)
	requireVerdict(t, base, fischer(t, 3, fischerWait, "x &gt;= K"), Different)
	requireVerdict(t, base, fischer(t, 3, fischerWait, fischerWait+" and x &gt; 1"), Bisimilar)
}

func TestLimitsLeaveACheckUndecided(t *testing.T) {
	t.Parallel()
	a, b := fischer(t, 6, "", ""), fischer(t, 6, fischerWait, fischerWait+" and x &gt; 1")
	interrupted := errors.New("interrupted")
	cancelled, cancel := context.WithCancelCause(t.Context())
	cancel(interrupted)
	var checker Checker
	for _, c := range []struct {
		ctx    context.Context
		budget Budget
		want   error
	}{
		{t.Context(), Budget{States: 50}, ErrStates},
		{t.Context(), Budget{Memory: 20_000}, ErrMemory},
		{cancelled, Budget{}, interrupted},
	} {
		if r := checker.Check(c.ctx, a.Model, b.Model, c.budget); r.Verdict != Undecided || !errors.Is(r.Reason, c.want) || r.Witness != nil {
			t.Errorf("%s (%v), want undecided (%v)", r.Verdict, r.Reason, c.want)
		}
	}
	if r := checker.Check(t.Context(), a.Model, b.Model, Budget{}); r.Verdict != Bisimilar {
		t.Errorf("afterwards, with no limit: %s (%v)", r.Verdict, r.Reason)
	}
}

func TestAnEndlessFunctionLeavesACheckUndecided(t *testing.T) {
	t.Parallel()
	load := func(condition string) ta.Model {
		return rig.Load(t, rig.Sketch("int v; void f() { while ("+condition+") v = 0; }", "P", "P\nA -> B; ; ; ; f()"), ta.Reading{}).Model
	}
	if r := Check(t.Context(), load("v == 0"), load("v == 1"), Budget{}); r.Verdict != Undecided || !errors.Is(r.Reason, ta.ErrLimit) {
		t.Errorf("%s (%v), want undecided", r.Verdict, r.Reason)
	}
}

func TestWitnessesWithFineDelays(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, automaton string
		steps           int
	}{
		{"all steps in one time unit", "A -> A; ; y > 0 && x < 1; a!; y = 0, n++", 400},
		{"each round a little longer", "A -> B; ; x == 1; b!; x = 0\nB -> A; ; y > 1 && x < 1; a!; y = 0, n++", 400},
		{"each gap a little shorter", "S -> A; ; x > 0 && x < 1; b!; y = 0\nA -> B; ; x == 1; b!; x = 0\nB -> A; ; y < 1 && x > 0; a!; y = 0, n++", 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			load := func(last int) *rig.Subject {
				bounded := strings.Replace(c.automaton, "; a!", fmt.Sprintf(" && n < %d; a!", last), 1)
				return rig.Load(t, rig.Sketch("clock x, y; int n; chan a, b;", "P", "P\n"+bounded), ta.Reading{Open: true})
			}
			requireVerdict(t, load(c.steps), load(c.steps+1), Different)
		})
	}
}

// A witness this deep once overflowed the stack.
func TestADifferenceTooDeepIsUndecided(t *testing.T) {
	t.Parallel()
	counter := func(limit int) ta.Model {
		return rig.Load(t, rig.Sketch(fmt.Sprintf("int[0,%d] v;", limit), "P", "P\nA -> A; ; ; ; v++"), ta.Reading{}).Model
	}
	if r := Check(t.Context(), counter(maxDepth+1), counter(maxDepth+2), Budget{}); r.Verdict != Undecided || !errors.Is(r.Reason, ta.ErrLimit) {
		t.Errorf("%s (%v)", r.Verdict, r.Reason)
	}
}
