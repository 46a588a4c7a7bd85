package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"muppa/ta"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
)

var queried = model{
	global: "const int N = 2; typedef int[0,N-1] T; int n = 4, a[T]; meta int m; double d; clock z; chan c[T];",
	params: "const T id", local: "clock x; int v = id + 1; bool f() { return v > 1; }",
}

func resolve(p *compile.Program, text string, atoms *compile.Atoms) error {
	return p.Resolve(compile.Source{File: "f.q", Text: text, Line: 2}, atoms, func(r *compile.Resolver) { r.Formula(r.Query(text).P) })
}

// observe lists the atoms with their values in the initial state.
func observe(p *compile.Program, atoms *compile.Atoms) string {
	reading := &ta.Reading{Observations: p.Observations(atoms)}
	point, _ := ta.NewSystem(p.Network, reading).Start()
	var seen []string
	for i, o := range reading.Observations {
		if v := point.Observe(i); v.Fault {
			seen = append(seen, o.Name+": fault")
		} else {
			seen = append(seen, fmt.Sprint(o.Name, ": ", v.Number))
		}
	}
	return strings.Join(seen, "; ")
}

func TestAtoms(t *testing.T) {
	p := queried.program(t)
	for query, want := range map[string]string{
		"E<> P(0).A and not (P(N-1).B or P(0).A)":          "P(0).A: 1; P(1).B: 0",
		"A[] forall (i : T) i < N-1 imply P(i+1).v > a[i]": "0 < N - 1: 1; P(1).v > a[0]: 1; 1 < N - 1: 0",
		"A[] exists (i : T) P(i).f() && !deadlock":         "P(0).f(): 0; P(1).f(): 1",
		"E<> P(0).x - z <= n xor P(1).x != 0":              "P(0).x - z <= n: 1; P(1).x != 0: 0",
		"E<> (sum (i : T) P(i).A) == 2":                    "((0 + (P(0).A) + (P(1).A))) == 2: 1",
		"E<> a[n] == 0":                                    "a[n] == 0: fault",
		"E<> N == 2 && 1 < 2":                              "N == 2: 1",
		"E<> n > 0 && P(2).A":                              `f.q:3:14: there is no process or struct "P(2)"; did you mean "P(0)"?`,
		"E<> n > 0 && P(0).vv":                             `f.q:3:19: P(0) has no location or variable "vv"; did you mean "v"?`,
		"A[] false imply nn > 1":                           `f.q:3:17: "nn" is not declared; did you mean "N"?`,
		"E<> true or P(7).vv":                              `f.q:3:18: P(0) has no location or variable "vv"; did you mean "v"?`,
		"E<> true or forall (j : T) P(j+7).x > a[9]":       "",
		"E<> n++":            "f.q:3:5: this must not change a variable or clock",
		"E<> n > 0 && d > 1": "f.q:3:14: floating point (double) is outside plain timed automata",
		"E<> forall (i : int[0,999]) forall (j : int[0,999]) true": "f.q:3:37: more than the limit of 131072 values for the selects and quantifiers of one edge or requirement",
	} {
		var atoms compile.Atoms
		err := resolve(p, query, &atoms)
		got := observe(p, &atoms)
		if err != nil { // and it must leave no atom behind
			got += strings.Split(err.Error(), "\n")[0]
		}
		if got != want {
			t.Errorf("%s\ngives %s\nwant  %s", query, got, want)
		}
	}
}

func TestAtomsInAnotherModel(t *testing.T) {
	var atoms compile.Atoms
	if err := resolve(queried.program(t), "E<> P(1).A && P(0).A && n == 4 && P(0).v == 1", &atoms); err != nil {
		t.Fatal(err)
	}
	got := observe(model{global: "int other, n = 4;", params: "int[0,0] id"}.program(t), &atoms)
	if want := "P(1).A: 0; P(0).A: 1; n == 4: 1; P(0).v == 1: fault"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLookups(t *testing.T) {
	p := queried.program(t)
	var globals []string
	for _, g := range p.Globals() {
		globals = append(globals, fmt.Sprint(g.Name, len(g.Cells)))
	}
	all, _ := p.Channels("c")
	one, _ := p.Channels("c[1]")
	process, _ := p.Process("P( 1 )")
	_, several := p.Process("P")
	_, unknown := p.Channels("cc")
	got := fmt.Sprintln(globals, len(all), len(one), process, several, unknown)
	if want := `[n1 a2] 2 1 1 "P" has 2 instances: name one, such as "P(0)" the model has no channel "cc"; did you mean "c"?` + "\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestApplyRefusesWhatAnEditSpoils(t *testing.T) {
	p := model{global: "clock x; urgent chan u; chan c; double d;", guard: "x > 1", sync: "c!"}.program(t)
	relabel := func(l document.Labels) document.Change {
		return document.Change{Op: document.SetEdge, Edge: &document.Edge{Target: 1, Labels: l}}
	}
	for want, change := range map[string]document.Change{
		`"y" is not declared`: relabel(document.Labels{Guard: "y > 1"}),
		"an urgent channel":   relabel(document.Labels{Guard: "x > 1", Sync: "u!"}),
		"floating point":      relabel(document.Labels{Guard: "d > 1"}),
		"a clock guard on":    {Op: document.SetDeclaration, Template: document.Global, Text: "clock x; urgent chan c;"},
	} {
		if _, err := p.Apply(document.Edit{change}); err == nil || !strings.HasPrefix(err.Error(), "m.xml: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func ExampleCache_Compile() {
	doc, _ := document.Parse("lamp.xml", []byte(`<nta><template><name>Lamp</name>
		<declaration>clock timer;</declaration>
		<location id="a"><name>On</name><label kind="invariant">timr &lt;= 5</label></location><init ref="a"/>
		</template><system>system Lamp;</system></nta>`))
	_, err := new(compile.Cache).Compile(doc)
	fmt.Println(err)
	// Output:
	// lamp.xml: template Lamp, location On, invariant, line 1, column 1: "timr" is not declared; did you mean "timer"?
	//     timr <= 5
	//     ^
}
