package verify_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"muppa/internal/engine/explore"
	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
	"muppa/verify"
)

func requireVerdicts(t *testing.T, xml string, want map[string]verify.Verdict) {
	t.Helper()
	s := rig.Load(t, xml, ta.Reading{})
	for query, verdict := range want {
		sem, requirements := prepare(t, s, query)
		if r := verify.Check(t.Context(), sem, requirements, verify.Options{}).Results[0]; r.Verdict != verdict {
			t.Errorf("%s: %s (%v), want %s", query, r.Verdict, r.Reason, verdict)
		}
	}
}

func TestKnownAnswers(t *testing.T) {
	type answers = map[string]verify.Verdict
	const holds, violated, aborts = verify.Holds, verify.Violated, verify.Error
	for _, c := range []struct {
		name, automaton string
		want            answers
	}{
		{"a guard forces nothing", "A -> B; ; x > 1", answers{"A<> P.B": violated, "E[] P.A": holds, "E[] P.A && x < 9": violated}},
		{"an invariant does", "A: x <= 2\nA -> B; ; x > 1", answers{"A<> P.B": holds, "x == 0 --> P.B && x <= 2": holds, "A<> P.B && x < 2": violated}},
		{"a Zeno path counts", "A: x <= 2\nA -> A\nA -> B", answers{"E[] x < 1": holds, "A<> P.B": violated}},
		{"a path ends in a deadlock", "A: x < 2", answers{"E[] x < 2": holds, "E[] x <= 1": violated, "A[] deadlock": holds}},
		{"a deadlock in part of a zone", "A -> A; ; x <= 1; ; x = 0", answers{"A[] deadlock imply x > 1": holds, "E<> deadlock && x < 2": holds}},
		{"an invariant forbids entry", "A -> B; ; x > 1\nB: x <= 1", answers{"E<> P.B": violated, "A[] deadlock": holds}},
		{
			"extrapolation would lose the link of two diagonals",
			"A -> B; ; x <= 9; ; y = 0\nB -> C; ; x == 10; ; x = 0, z = 0\nC -> D; ; y - x < 2 && y - z > 2",
			answers{"E<> P.D": violated, "E<> P.C && y - x > 2": holds},
		},
		{
			"a run that does not abort decides", "A -> A; ; x > 5; ; n = n + 999",
			answers{"E<> P.A": holds, "A[] n == 0": violated, "A[] true": aborts, "E<> n == 1": aborts, "A[] not deadlock": aborts},
		},
		{"an abort outside the range", "A: x <= 1\nA -> B\nB -> B; ; ; ; n = 1000", answers{"A<> P.B": holds, "E[] P.A": violated, "P.A --> P.B": aborts}},
		{"a requirement that faults", "A -> B; ; ; ; n = 1", answers{"E<> 1 / n == 1": aborts, "E<> P.B && 1 / n == 1": holds}},
		{"no initial state", "A: x < 0", answers{"A[] true": aborts}},
		{"hundreds of steps in one time unit", "A -> A; ; y > 0 && x < 1 && n < 400; ; y = 0, n++", answers{"E<> n == 400": holds, "A<> x >= 1": holds}},
	} {
		t.Run(c.name, func(t *testing.T) {
			requireVerdicts(t, rig.Sketch("clock x, y, z; int[0,999] n;", "P", "P\n"+c.automaton), c.want)
		})
	}
}

const exclusion = "A[] forall (i : id_t) forall (j : id_t) P(i).Critical && P(j).Critical imply i == j"

func fischer(t *testing.T) string {
	t.Helper()
	xml, err := families.Fischer(3, 1)
	if err != nil {
		t.Fatal(err)
	}
	return string(xml)
}

func TestFischer(t *testing.T) {
	requireVerdicts(t, fischer(t), map[string]verify.Verdict{
		exclusion: verify.Holds, "A[] not deadlock": verify.Holds,
		"P(1).Request --> P(1).Wait": verify.Holds, "P(1).Request --> P(1).Critical": verify.Violated,
	})
	for _, weakened := range []string{"x &gt;= K", "x &gt; K - 1"} {
		requireVerdicts(t, strings.Replace(fischer(t), "x &gt; K", weakened, 1), map[string]verify.Verdict{exclusion: verify.Violated})
	}
}

func TestCancellingLeavesAllUndecided(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	sem, requirements := prepare(t, rig.Load(t, fischer(t), ta.Reading{}), exclusion, "E<> P(1).Critical", "A<> P(1).Critical")
	out := verify.Check(ctx, sem, requirements, verify.Options{TimeLock: true})
	for i, r := range append(out.Results, out.TimeLock) {
		if r.Verdict != verify.Undecided || !errors.Is(r.Reason, context.Canceled) {
			t.Errorf("result %d: %s (%v)", i, r.Verdict, r.Reason)
		}
	}
}

// None of these graphs is ever whole within the budget.
func TestLargeGraphsStillGiveAnswers(t *testing.T) {
	t.Parallel()
	const counters = "P\nA -> A; ; a < 2000; ; a++\nA -> A; ; b < 2000; ; b++\n"
	const tickers = "P\nA: x <= 1\nA -> A; ; x == 1; ; x = 0\nA -> A; ; y > 400; ; y = 0\nA -> A; ; z > 500; ; z = 0\nA -> A; ; y < 400 && z < 500\nB -> A"
	for _, c := range []struct {
		name, process, query string
		want                 verify.Verdict
	}{
		{"a value that lies deep", counters, "E<> a == 1500", verify.Holds},
		{"an abort", counters + "A -> A; ; a == 9; ; b = 1 / (a - 9)", "A[] true", verify.Error},
		{"one state with many zones", tickers, "A[] not P.B", verify.Holds},
	} {
		sem, requirements := prepare(t, rig.Load(t, rig.Sketch("int a, b; clock x, y, z;", "P", c.process), ta.Reading{}), c.query)
		out := verify.Check(t.Context(), sem, requirements, verify.Options{Budget: explore.Budget{States: 110_000}})
		if r := out.Results[0]; r.Verdict != c.want {
			t.Errorf("%s: %s (%v) after %d states", c.name, r.Verdict, r.Reason, out.States)
		}
	}
}
