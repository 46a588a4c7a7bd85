package compile_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"muppa/internal/testing/oracle/rig"
	"muppa/uppaal"
	"muppa/uppaal/document"
)

func TestOldPrecedenceIsWarnedOf(t *testing.T) {
	for guard, old := range map[string]string{
		"not a && b":             "!(a && b)",
		"not n == 1":             "!(n == 1)",
		"a || b and c":           "(a || b) && c",
		"a and b || c":           "a && (b || c)",
		"a ? b : c or a":         "(a ? b : c) || a",
		"f(a && not b || c)":     "f(a && !(b || c))",
		"a imply b || c":         "",
		"a || b imply c":         "",
		"not a and b or not c":   "",
		"a and b && c":           "",
		"!a && b /* not a || */": "",
		"not (a && b)":           "",
	} {
		warnings := strings.Join(model{global: "bool a, b, c; int n; bool f(bool v) { return v; }", guard: guard}.program(t).Warnings(), "\n")
		want := `m.xml: template P, edge 1 (A -> B), guard, line 1, column 1: "` + guard + `" is read with today's precedence; in old releases of UPPAAL it meant "` + old + `"`
		if old == "" && warnings != "" || old != "" && warnings != want {
			t.Errorf("%s: %s", guard, warnings)
		}
	}
}

func TestWarningsNameTheirPlace(t *testing.T) {
	const edge = `<transition><source ref="b"/><target ref="a"/>`
	for want, m := range map[string]model{
		"global declarations, line 2, column 6":     {global: "bool a; void f() {\n if (not a || a) a = true; }"},
		"template P, declarations, line 1":          {params: "int[0,1] i", local: "bool t[1] = {not 1 && 0};"},
		"location B, invariant, line 1":             {global: "bool a;", invariant: "not a && a"},
		"edge 1 (A -> B), assignment, line 1":       {global: "bool a;", update: "a = true and false"},
		"edge 1 (A -> B), synchronisation, line 1":  {global: "chan c[2];", sync: "c[not 1 && 0]!"},
		`(B -> A), guard: the label "1 > 2" is ign`: {insideTemplate: edge + `<label kind="guard">1 > 2</label><label kind="guard">true</label></transition>`},
		`location C, invariant: the label "false"`: {
			insideTemplate: `<location id="c"><name>C</name><label kind="invariant">false</label><label kind="invariant">true</label></location>`,
		},
		"the meta variable n stays in the state": {params: "int[0,1] i", local: "meta int m, n;", guard: "n < 2", update: "n++, m++"},
	} {
		if got := m.program(t).Warnings(); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSelectLabelsAddUp(t *testing.T) {
	m := model{global: "int r;", guard: "false", insideTemplate: `<transition><source ref="a"/><target ref="b"/>
		<label kind="select">i : int[1,2] // tens</label><label kind="select"/><label kind="select">j : int[3,4]</label>
		<label kind="assignment">r = 10 * i + j</label><label kind="assignment"> </label></transition>`}
	if got := m.steps(t); got != "r=13 | r=14 | r=23 | r=24" || m.program(t).Warnings() != nil {
		t.Errorf("got %s, with the warnings %q", got, m.program(t).Warnings())
	}
}

// A countdown is a context that ends once it has been asked some number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestLoadingCanBeInterruptedAnywhereAndLeavesNoTrace(t *testing.T) {
	xml := []byte(rig.Sketch("int n; clock x; void f() {"+strings.Repeat("n++;", 3000)+"}", "P", "P\nA -> B; i : int[0,9]; x < i || n;; f()"))
	want, err := uppaal.Parse("m.xml", xml)
	if err != nil {
		t.Fatal(err)
	}
	redeclare := document.Edit{{Op: document.SetDeclaration, Template: document.Global, Text: want.Document.Declaration + "chan c;"}}
	for polls, done := 0, false; !done; polls += 3 {
		var loader uppaal.Loader
		ctx := &countdown{context.Background(), polls}
		got, err := loader.ParseContext(ctx, "m.xml", xml)
		if err == nil {
			_, err = got.ApplyContext(ctx, redeclare)
		}
		done = err == nil
		if done && polls < 60 || !done && !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("after %d looks at the context: %v", polls, err)
		}
		if got == nil {
			got, _ = loader.Parse("m.xml", xml)
		}
		edited, err := got.Apply(redeclare)
		if err != nil || edited != got.Network || got.Network.Rebase(want.Network) != want.Network {
			t.Fatalf("after %d looks at the context, the next try gives another model: %v", polls, err)
		}
	}
}
