package mutate_test

import (
	"strings"
	"testing"

	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/uppaal"
)

// The sites that are missing here are those whose mutants UPPAAL's parser rejects.
func TestMutantsPassTheTypeRulesOfUppaal(t *testing.T) {
	const scalars = "typedef scalar[2] S; typedef scalar[2] T; chan a[S], b[T], c[S], d[2]; clock x[S];"
	for _, c := range []struct{ declarations, template, operators, want string }{
		{scalars, "A -> A; i : S;; a[i]!\nA -> A; i : T;; b[i]!\nA -> A; i : S;; c[i]!\nA -> A; i : int[0,1];; d[i]!", "act", "e1-c_i__out e3-a_i__out"},
		{scalars, "A -> A; i : S; x[i] > 1\nA -> A; i : T\nA -> A; i : int[0,1]", "rsa", "e1-x_i_"},
		{"clock x, y;", "A: 1 == x' && y' == 0 && y < 2", "cmp icb", "A-inv-2-le"},
		{"struct { clock t; } s;", "A: s.t <= 3\nA -> A;; s.t == 1", "cmp", "e1-1-lt e1-1-le e1-1-ge e1-1-gt A-inv-1-lt A-inv-1-ge A-inv-1-gt"},
		{"clock x, y; bool b;", "A -> A;; x != y imply b", "cmp ccn", ""},
		{"int32_t n;", "A -> A;; n < 2147483647;; n = 2147483647", "icb iac", "e1-1-down e1-1-down"},
		{"chan c;", "A -> A;;; c", "tad", ""},
		{"broadcast chan c[2]; void f(broadcast chan &d[2]) {} void g() { f(c); }", "A -> A", "chn", ""},
		{"chan c; typedef broadcast chan B; void f(B &d) {}", "A -> A;;;; f(c)", "chn", "c-broadcast"},
	} {
		model, err := uppaal.Parse("m.xml", []byte(rig.Sketch(c.declarations, "P", "P\n"+c.template)))
		if err != nil {
			t.Fatal(err)
		}
		var sites []string
		for _, m := range generate(t, model, c.operators, mutate.Options{}) {
			sites = append(sites, strings.SplitN(m.ID, "-", 3)[2])
		}
		if got := strings.Join(sites, " "); got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.operators, c.template, got, c.want)
		}
	}
}

func TestRemovingTheOnlyResetRemovesTheLabel(t *testing.T) {
	const earlier = `<label kind="assignment">y = 1</label>` // which must not come to count
	xml := rig.Sketch("clock x, y;", "P", "P\nA -> A;;;; x = 0 /* again */")
	model, err := uppaal.Parse("m.xml", []byte(strings.Replace(xml, "<label", earlier+"<label", 1)))
	if err != nil {
		t.Fatal(err)
	}
	if mutants := generate(t, model, "rsr", mutate.Options{}); len(mutants) != 1 || strings.Contains(file(t, model, mutants[0]), "assignment") {
		t.Errorf("got %+v", mutants)
	}
}
