package ta_test

import (
	"strings"
	"testing"
	"unique"

	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/stbe"
	"muppa/ta"
)

// diff returns the difference of two models after rebasing the second, if it can be.
func diff(a, b *rig.Subject) *ta.Difference {
	var cache ta.Cache
	return ta.Diff(cache.System(a.Network, a.Readings[0]), cache.System(b.Network.Rebase(a.Network), b.Readings[0]))
}

// alike reports whether the isolated versions of each process are bisimilar.
func alike(t *testing.T, d *ta.Difference) bool {
	model := func(s *ta.System) ta.Model {
		return ta.Model{Network: s.Network(), Readings: []*ta.Reading{s.Reading()}}
	}
	for a, b := range d.Isolated(true) {
		if stbe.Check(t.Context(), model(a), model(b), stbe.Budget{States: 20_000}).Verdict != stbe.Bisimilar {
			return false
		}
	}
	return true
}

func TestAlikeInIsolationIsBisimilar(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 300) {
		n := g.Network()
		view := g.View(n)
		a, b := &oracle.System{Network: n, View: view}, &oracle.System{Network: g.Relative(n), View: view}
		left, right := rig.Compile(t, a), rig.Compile(t, b)
		d := diff(left, right)
		if d == nil || !d.None() && !alike(t, d) {
			continue
		}
		if bisimilar, known := oracle.Bisimilar(a, b); known && !bisimilar {
			t.Fatalf("models that differ are alike in isolation\n%s\n%s", left, right)
		} else if known && d.None() {
			tally["no difference"]++
		} else if known {
			tally["alike"]++
		}
	}
	tally.Require(t, 10, "no difference", "alike")
}

func TestIsolationRespectsWhatIsSeen(t *testing.T) {
	loop := rig.Sketch("", "P", "P\nA -> A\nB -> A")
	unfolded := rig.Sketch("", "P", "P\nA -> B\nB -> A")
	enters := ta.Reading{Events: []ta.Event{{Location: unique.Make("B")}}}
	for _, c := range []struct {
		name     string
		reading  ta.Reading
		observed []string
		want     bool
	}{
		{"nothing", ta.Reading{}, nil, true},
		{"a location", ta.Reading{}, []string{"P.B"}, false},
		{"an entry", enters, nil, false},
	} {
		d := diff(rig.Load(t, loop, c.reading, c.observed...), rig.Load(t, unfolded, c.reading, c.observed...))
		if alike(t, d) != c.want {
			t.Errorf("seeing %s, the processes are alike: %t", c.name, !c.want)
		}
	}
}

func TestRebaseMissesNoChangeOfDeclarations(t *testing.T) {
	const declarations = `clock x; int[0,3] v = 1; int w[2]; const int K = 2; const int table[2] = {4, 5}; chan c; chan d;
		chan priority c < d; int twice(int[0,5] n) { int[0,9] m = 2; return m * n; } void restart() { x = 0; }`
	load := func(declarations string) *rig.Subject {
		return rig.Load(t, rig.Sketch(declarations, "P", "P\nA -> A; ; x < K && w[v] < table[v]; c!; v = twice(v), restart()"), ta.Reading{Open: true})
	}
	base := load(declarations)
	if d := diff(base, load(declarations+" // a comment")); d == nil || !d.None() {
		t.Error("a comment makes a difference")
	}
	for old, changed := range map[string]string{
		"[0,3] v": "[0,2] v", "v = 1": "v = 0", "w[2]": "w[1]", "K = 2": "K = 3", "{4, 5}": "{4, 6}",
		"chan c;": "broadcast chan c;", "c < d": "d < c", "[0,5] n": "[0,0] n", "m = 2": "m = 3", "[0,9] m": "[0,1] m",
		"m * n": "m + n", "int twice": "int[0,1] twice", "x = 0": "x = 1",
	} {
		if d := diff(base, load(strings.Replace(declarations, old, changed, 1))); d != nil && (d.None() || alike(t, d)) {
			t.Errorf("%q for %q makes no difference", changed, old)
		}
	}
}

func TestConsensusIsTheBaseOfAPool(t *testing.T) {
	const automaton = "P\nA -> B; ; x > 1\nB -> C; ; x > 2\nC -> A; ; x > 3"
	load := func(text string) *ta.Network {
		return rig.Load(t, rig.Sketch("clock x;", "P", text), ta.Reading{}).Network
	}
	var pool []*ta.Network
	for _, bound := range []string{"1", "2", "3"} {
		pool = append(pool, load(strings.Replace(automaton, bound, "9", 1)))
	}
	if consensus := ta.Consensus(pool); load(automaton).Rebase(consensus) != consensus {
		t.Error("the consensus of three mutants is not their base")
	}
}

func TestDistanceCountsEdgesToTheEdit(t *testing.T) {
	const automaton = "P\nA -> B\nB -> C\nC -> D; ; x > 1"
	base := rig.Load(t, rig.Sketch("clock x;", "P", automaton), ta.Reading{})
	d := diff(base, rig.Load(t, rig.Sketch("clock x;", "P", automaton+"0"), ta.Reading{}))
	s := base.System()
	st, _ := s.Initial()
	for _, want := range []int32{2, 1, 0, ta.Far} {
		if got := d.Distance(st); got != want {
			t.Errorf("the distance from %s is %d, want %d", st.LocationName(0), got, want)
		}
		for _, m := range st.Moves() {
			st = s.State(m.Target)
		}
	}
}
