package ta_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/ta"
	"muppa/uppaal"
)

func transient(n *ta.Network, r *ta.Reading) string {
	var names []string
	for _, cell := range n.Transient(r) {
		names = append(names, n.Variables[cell].Name)
	}
	return strings.Join(names, " ")
}

func TestWhichMetaVariablesAreTransient(t *testing.T) {
	const declarations = `meta int m, k; int v, a[2]; clock x; chan c; broadcast chan b;
		void count(int &n) { int old = n; n = old + 1; }
		int get() { return m; }
		void swap() { for (i : int[0,1]) if (a[i] > v) { m = a[i]; a[i] = v; v = m; } }
		void either() { if (v) { m = 1; return; } m = 2; }
		void perhaps() { if (v) return; m = 2; }
		void shift() { while (v) { v = k; k = m; } }`
	for _, c := range []struct{ p, q, observed, want string }{
		{p: ";;;; m++", want: "m k"},
		{p: ";;;; count(m), k = get()", want: "m k"},
		{p: ";;;; swap()", want: "m k"},
		{p: ";;;; either(), v = m", want: "m k"},
		{p: ";;;; perhaps(), v = m", want: "k"},
		{p: ";;;; k = 0, shift()", want: "k"},
		{p: ";; m > 0", want: "k"},
		{p: ";; x < get()", want: "k"},
		{p: ";;;; a[m] = 1", want: "k"},
		{p: ";;;; x = m", want: "k"},
		{p: ";;;; k = 6 / m", want: "k"},
		{p: ";;;; v = k, k = m", want: ""},
		{p: ";;; c!; m = 1", q: ";;; c?; v = m", want: "m k"},
		{p: ";;; c!; m = k", q: ";;; c?; v = m", want: "m"},
		{p: ";;; c!; k = 1", q: ";;; c?; v = m", want: "k"},
		{p: ";;; c!; v = m", q: ";;; c?; m = 1", want: "k"},
		{p: ";;; c!; m = 1", q: ";; m == 1; c?", want: "k"},
		{p: ";;; b!; m = 1", q: ";;; b?; v = m, m = k", want: "m"},
		{p: ";;;; m++", observed: "m > 1", want: "k"},
		{p: ";;;; m = k", observed: "get()", want: ""},
	} {
		var observed []string
		if c.observed != "" {
			observed = append(observed, c.observed)
		}
		s := rig.Load(t, rig.Sketch(declarations, "P, Q", "P\nA -> A"+c.p, "Q\nA -> A"+c.q), ta.Reading{}, observed...)
		if got := transient(s.Network, s.Readings[0]); got != c.want {
			t.Errorf("%+v: the transient cells are %q", c, got)
		}
	}
}

// reachable returns the steps of a network without clocks, leaving out its first three
// cells, and the number of its states.
func reachable(system *ta.System) (states map[string]bool, count int) {
	const hidden = 3
	initial, _ := system.Initial()
	states, seen := map[string]bool{}, map[ta.StateID]bool{}
	for queue := []*ta.State{initial}; len(queue) > 0; queue = queue[1:] {
		if st := queue[0]; !seen[st.ID] {
			seen[st.ID] = true
			for _, m := range st.Moves() {
				target := system.State(m.Target)
				states[fmt.Sprint(st.Cells()[hidden:], m.Action, target.Cells()[hidden:])], queue = true, append(queue, target)
			}
		}
	}
	return states, len(seen)
}

func TestResettingMetaVariablesChangesNothingElse(t *testing.T) {
	tally := rig.Tally{}
	for g := range rig.Generators(t, 40) {
		pick := func(choices ...string) string { return choices[g.IntN(len(choices))] }
		meta := func() string { return pick("m[0]", "m[1]", "m[v % 2]", "k", "k") }
		statement := func() string {
			return pick(meta()+" = 1", meta()+" = v", meta()+" = v", "v = "+meta(), meta()+" = ("+meta()+" + 1) % 3", "v = (v + 1) % 3",
				"put("+meta()+")", "v ? "+meta()+" = 2 : 0", "fill()")
		}
		template := func(name string) string {
			for _, ends := range []string{"A -> B", "B -> A"} {
				name += fmt.Sprintf("\n%s;; %s; %s; %s, %s", ends, pick("", "", "", "", "", "k < 2"), pick("", "c!", "c?", "b!", "b?"), statement(), statement())
			}
			return name
		}
		const declarations = "int[0,2] m[2], k; int[0,2] v; chan c; broadcast chan b;" +
			"void put(int[0,2] &to) { if (v == 1) return; to = v; } void fill() { for (i : int[0,1]) m[i] = v; }"
		templates := []string{template("P"), template("Q"), template("R")}
		base := rig.Load(t, rig.Sketch("meta "+declarations, "P, Q, R", templates...), ta.Reading{})
		result, err := mutate.Generate(t.Context(), base.Program, mutate.Options{Operators: []string{"tmi", "smi", "syn", "act"}, Sample: 8})
		if err != nil {
			t.Fatal(err)
		}
		var cache ta.Cache
		for _, m := range append(result.Mutants, mutate.Mutant{Network: base.Network}) {
			xml, _ := base.Program.Append(nil, m.Edit)
			file, _ := uppaal.Parse("", xml)
			plain, _ := uppaal.Parse("", []byte(strings.Replace(string(xml), "meta ", "", 1)))
			for _, reading := range []*ta.Reading{{}, {Open: true}} {
				want, all := reachable(ta.NewSystem(plain.Network, reading))
				got, fewer := reachable(ta.NewSystem(file.Network, reading))
				_, edited := reachable(cache.System(m.Network, reading))
				_, rebased := reachable(cache.System(file.Network.Rebase(base.Network), reading))
				if !maps.Equal(got, want) || edited != fewer || rebased != fewer {
					t.Fatalf("%s, open %t: %d states, as an edit %d, rebased %d; %d steps, want %d\n%s", m.ID, reading.Open, fewer, edited, rebased, len(got), len(want), xml)
				}
				tally[map[bool]string{true: "fewer states", false: "as many"}[fewer < all]]++
			}
			tally[map[bool]string{true: "shared", false: "detached"}[m.Network.Origin() == base.Network]]++
		}
	}
	tally.Require(t, 20, "fewer states", "as many", "shared", "detached")
}
