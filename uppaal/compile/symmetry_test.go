package compile_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/ta"
	"muppa/uppaal"
	"muppa/uppaal/compile"
	"muppa/uppaal/document"
)

// A permutation has one for each set of a symmetry.
type permutation struct {
	*ta.Symmetry
	of [][]int
}

func (p permutation) move(all [][]ta.Coordinate, item int) int {
	to := item
	for _, c := range all[item] {
		to += (p.of[c.Set][c.Value] - int(c.Value)) * int(c.Stride)
	}
	return to
}

func (p permutation) cells(cells []int32) []int32 {
	moved := make([]int32, len(cells))
	for i, v := range cells[:len(p.Variables)] {
		if set := p.Holds[i]; set >= 0 {
			v = int32(p.of[set][v])
		}
		moved[p.move(p.Variables, i)] = v
	}
	for i, l := range cells[len(p.Variables):] {
		moved[len(p.Variables)+p.move(p.Processes, i)] = l
	}
	return moved
}

// A concrete state has whole and half units on its clocks.
type concrete struct {
	cells  []int32
	halves []int64
}

func (p permutation) state(s concrete) concrete {
	moved := concrete{p.cells(s.cells), make([]int64, len(s.halves))}
	for x, v := range s.halves {
		moved.halves[p.move(p.Clocks, x)] = v
	}
	return moved
}

// startingAt returns the system of a network without priorities, with another initial state.
func startingAt(n *ta.Network, locations []int, cells []int32) *ta.System {
	layout := *n.Layout
	layout.Variables = slices.Clone(layout.Variables)
	for i := range layout.Variables {
		layout.Variables[i].Initial = cells[i]
	}
	var processes []*ta.Process
	for p := range ta.ProcessID(n.Processes()) {
		process := &ta.Process{Initial: ta.LocationID(cells[len(layout.Variables)+int(p)])}
		for l := range ta.LocationID(locations[p]) {
			process.Locations = append(process.Locations, n.Location(p, l))
		}
		processes = append(processes, process)
	}
	return ta.NewSystem(ta.New(&layout, processes), &ta.Reading{})
}

// successors returns where a state leads by half a unit of time or by an action, and
// whether it can abort.
func successors(system *ta.System, halves []int64) (next []concrete, aborts bool) {
	holds := func(constraints []dbm.Constraint, at []int64) bool {
		return !slices.ContainsFunc(constraints, func(c dbm.Constraint) bool {
			d := at[c.I] - at[c.J]
			return c.Bound < dbm.NewBound((d+1)>>1, d&1 == 1) // the tightest bound that d meets
		})
	}
	st, _ := system.Initial()
	later := slices.Clone(halves)
	for x := 1; x < len(later); x++ {
		later[x]++
	}
	if !st.Frozen() && holds(st.Invariant, later) {
		next = append(next, concrete{st.Cells(), later})
	}
	for _, m := range st.Moves() {
		switch {
		case !holds(m.Guard, halves):
		case m.Action.Kind == ta.Error:
			aborts = true
		default:
			after := slices.Clone(halves)
			for _, r := range m.Resets {
				after[r.Clock] = 2 * int64(r.Value)
			}
			next = append(next, concrete{system.State(m.Target).Cells(), after})
		}
	}
	return next, aborts
}

func describe(states []concrete, aborts bool, change func(concrete) concrete) string {
	var lines []string
	for _, s := range states {
		lines = append(lines, fmt.Sprint(change(s)))
	}
	slices.Sort(lines)
	return fmt.Sprint(slices.Compact(lines), aborts)
}

// counterexample walks through a network at random, and returns a state whose moves a
// random permutation does not permute. It returns "" if it finds none.
func counterexample(model *uppaal.Model, m mutate.Mutant, symmetry *ta.Symmetry, steps int) string {
	n, random := m.Network, rand.New(rand.NewPCG(1, 2))
	locations := make([]int, n.Processes())
	for p := range locations {
		template := model.TemplateOf(ta.ProcessID(p))
		locations[p] = len(model.Document.Templates[template].Locations)
		if slices.ContainsFunc(m.Edit, func(c document.Change) bool { return c.Op == document.AddLocation && c.Template == template }) {
			locations[p]++
		}
	}
	initial, _ := ta.NewSystem(n, &ta.Reading{}).Initial()
	start := concrete{initial.Cells(), make([]int64, len(n.Clocks))}
	for at := start; steps > 0; steps-- {
		p := permutation{Symmetry: symmetry}
		for _, size := range symmetry.Sizes {
			p.of = append(p.of, random.Perm(int(size)))
		}
		image := p.state(at)
		next, aborts := successors(startingAt(n, locations, at.cells), at.halves)
		others, othersAbort := successors(startingAt(n, locations, image.cells), image.halves)
		if want, got := describe(next, aborts, p.state), describe(others, othersAbort, func(s concrete) concrete { return s }); got != want {
			return fmt.Sprintf("%v under %v leads to %s, want %s", at, p.of, got, want)
		}
		at = start
		if len(next) > 0 && steps%50 != 0 {
			at = next[random.IntN(len(next))]
		}
	}
	return ""
}

const scalars = "typedef scalar[3] id_t; id_t last; int[0,2] a[id_t], r; bool b[id_t]; int n; clock z[id_t]; broadcast chan all; chan to[id_t];\n"

// stir gives the cells of scalars many values.
const stir = "Stir\nA -> A; i : id_t, v : int[0,2];;; a[i] = v, b[i] = v == 1\nA -> A; i : id_t;;; last = i, z[i] = 0, n = 0\nA -> A;;; all!\nA -> A; i : id_t;; to[i]!"

// A symmetric case has a template P(const id_t me) beside Stir.
type symmetricCase struct{ global, local, edge, invariant, parameters, system string }

func (c symmetricCase) load(tb testing.TB) *uppaal.Model {
	tb.Helper()
	xml := rig.Sketch(scalars+c.global, cmp.Or(c.system, "P, Stir"), "P\nA -> B"+c.edge+"\nB -> A\nB: "+c.invariant, stir)
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace
	xml = strings.Replace(xml, "<name>P</name>", fmt.Sprintf("<name>P</name><parameter>%s</parameter><declaration>clock x; %s</declaration>",
		escape(cmp.Or(c.parameters, "const id_t me")), escape(c.local)), 1)
	if strings.Contains(c.system, "=") {
		xml = strings.Replace(xml, "<system>system ", "<system>", 1)
	}
	model, err := uppaal.Parse("m.xml", []byte(xml))
	if err != nil {
		tb.Fatalf("%+v: %v", c, err)
	}
	return model
}

func loop(body string) symmetricCase {
	return symmetricCase{global: "int max(int p, int q) { return p > q ? p : q; } int f(id_t me) {" + body + " return 0; }", edge: ";;;; n = f(me) % 5"}
}

func TestSymmetricForms(t *testing.T) {
	for _, c := range []symmetricCase{
		{edge: ";; last == me && x > 1 && z[me] < 2; to[me]?; x = 0, last = me", invariant: "x <= a[me]"},
		{edge: "; k : id_t; k != me && forall (i : id_t) z[i] >= a[i];; m[me][k] = !m[k][me], own[k] = b[k] ? last : me", global: "bool m[id_t][id_t];", local: "id_t own[id_t];"},
		{edge: ";; exists (i : id_t) a[i] == 2;; n = sum (i : id_t) 2 / a[i]"},
		{edge: ";;; all?; b[me] = !b[me], x = 0, r = 1, z[me] = 0, own = a[last]", local: "int own;"},
		{edge: ";;; all?; r++"},
		{edge: ";;;; s.by[me] = t, t.who = me", global: "typedef struct { int k; id_t who; } S; S t; struct { bool f; S by[id_t]; } s;"},
		{edge: ";; d[me] > 0 && me == same;; r = w[me]", global: "const int d[id_t] = {2, 2, 2}; int[0,2] w[id_t] = {0, 1, 2};", local: "const id_t same = me;"},
		{edge: ";;;; v = (v + 1) % 3", parameters: "int[0,2] &v, id_t me", system: "Q(const id_t i) = P(a[i], i); system Q, Stir"},
		{edge: ";; k && me != other;; own[o] = me", parameters: "const id_t me, const bool k, const two_t o, const id_t other", global: "typedef scalar[2] two_t;", local: "id_t own[two_t];"},
		{edge: "; k : id_t; k != me; own[k]!; who = me\nA -> A;;; own[me]?; last = who", global: "meta id_t who; chan own[id_t];"},
		loop("for (i : id_t) if (i != me) { int t = a[i]; a[i] = (t + 1) % 3; z[i] = 0; }"),
		loop("int k = 0; for (i : id_t) if (b[i]) k++; return k;"),
		loop("int k; for (i : id_t) k = k + a[i]; return k;"),
		loop("for (i : id_t) r += a[i];"),
		loop("for (i : id_t) if (b[i]) return 1;"),
		loop("bool any; for (i : id_t) if (b[i]) any = true; return any;"),
		loop("bool each = true; for (i : id_t) each = each && b[i]; return each;"),
		loop("int k; for (i : id_t) if (a[i] > k) k = a[i]; return k;"),
		loop("int k; for (i : id_t) k = max(k, a[i]); return k;"),
		loop("id_t t; t = last; last = me; return t == me;"),
	} {
		model := c.load(t)
		if s := model.Network.Symmetry(); s == nil || s.Sizes[0] != 3 {
			t.Errorf("%+v has the symmetry %v", c, s)
			continue
		}
		checkSymmetry(t, model, mutate.Options{Operators: []string{"all"}, Sample: 6}, 100)
	}
}

// checkSymmetry checks a model and those of its mutants that claim a symmetry, and
// returns how many do not.
func checkSymmetry(t *testing.T, model *uppaal.Model, o mutate.Options, steps int) (lost int) {
	t.Helper()
	result, err := mutate.Generate(t.Context(), model, o)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range append(result.Mutants, mutate.Mutant{Network: model.Network}) {
		s := m.Network.Symmetry()
		xml, _ := model.Append(nil, m.Edit)
		if s == nil {
			lost++
		} else if why := counterexample(model, m, s, steps); why != "" {
			t.Errorf("%s: %s\n%s", m.ID, why, xml)
		}
		file, _ := uppaal.Parse("m.xml", xml)
		if own := file.Network.Symmetry(); s != nil && !reflect.DeepEqual(own, s) || own == nil && file.Network.Rebase(model.Network).Symmetry() != nil {
			t.Errorf("%s: its file has the symmetry %v, not %v", m.ID, own, s)
		}
	}
	return lost
}

func TestWaysToBreakSymmetry(t *testing.T) {
	for _, c := range []symmetricCase{
		{edge: ";; a[0] == 1"},
		{edge: ";;; to[r]?"},
		{edge: ";; w[me] == 1", global: "int w[3] = {1, 0, 0};"},
		{edge: "; o : other_t; o == me", global: "typedef scalar[3] other_t;"},
		{edge: ";;;; a = w", global: "int[0,2] w[3] = {1, 0, 0};"},
		{edge: ";;;; f(a)", global: "void f(int[0,2] &w[3]) { w[0] = 1; }"},
		{edge: ";; d[me] == 1", global: "const int d[id_t] = {1, 2, 3};"},
		{edge: ";; me == first", global: "const id_t first = last;"},
		{edge: ";; leads", local: "const bool leads = me == last;"},
		{edge: ";; k == me", global: "id_t pick() { for (i : id_t) return i; } const id_t k = pick();"},
		{edge: ";;;; last = me", system: "Q = P(last); system Q, Stir"},
		{edge: "; k : int[0,me];;; r = k"},
		{edge: ";;; to[me]?", global: "chan priority default < to[0];"},
		{edge: ";; exists (i : id_t) 2 / a[i] == 1"},
		{edge: ";; forall (i : id_t) a[i] != 1 && z[i] >= 0 / a[i]"},
		{edge: ";;;; n = exists (i : id_t) b[i] = !b[i]"},
		{edge: ";; a[me] == 2", invariant: "2 / a[me] == 1 && r == 0"},
		{edge: ";;; all?; last = me"},
		{edge: ";;; all?; a[me] = a[last], b[me] = true"},
		{edge: ";;; all?; r = (2 * r + a[me]) % 3"},
		{edge: ";;; all?; z[last] = a[me]"},
		{edge: ";;;; k[me]++", global: "meta int[0,1] k[id_t] = {1, 0, 0};"},
		loop("id_t t; return t == me;"),
		loop("id_t t; if (b[me]) t = me; last = t;"),
		loop("int w[id_t] = {1, 2, 3}; return w[me];"),
		loop("for (i : id_t) if (b[i]) last = i;"),
		loop("for (i : id_t) if (a[i] > 0) return a[i];"),
		loop("for (i : id_t) if (b[i]) { b[i] = false; return 1; }"),
		loop("for (i : id_t) if (2 / a[i] == 1) return 1;"),
		loop("int k; for (i : id_t) a[i] = k++;"),
		loop("for (i : id_t) a[i] = (a[me] + 1) % 3;"),
		loop("for (i : id_t) r += a[i] - 1;"),
	} {
		if s := c.load(t).Network.Symmetry(); s != nil {
			t.Errorf("%+v has a symmetry", c)
		}
	}
}

func TestMutantsLoseOnlyTheSetsThatTheyBreak(t *testing.T) {
	c := symmetricCase{global: "typedef scalar[2] two_t; bool w[two_t]; chan c;", edge: ";;; c?; last = me\nA -> A;;; all?"}
	model := c.load(t)
	result, err := mutate.Generate(t.Context(), model, mutate.Options{Operators: []string{"act", "chn"}})
	if err != nil {
		t.Fatal(err)
	}
	var smaller []string
	for _, m := range result.Mutants {
		if s := m.Network.Symmetry(); s != model.Network.Symmetry() && slices.Equal(s.Sizes, []int32{2}) {
			smaller = append(smaller, m.ID)
		}
	}
	if got := strings.Join(smaller, " "); got != "act-P-e1-all_in chn-global-c-broadcast" {
		t.Errorf("these lose a set: %s", got)
	}
	change := ta.Change{Location: &ta.Location{Urgency: ta.Urgent}}
	if model.Network.Edit([]ta.Change{change}).Symmetry() != nil {
		t.Error("an edit that nothing has checked keeps the symmetry")
	}
}

func TestRandomLoopsAndReceivers(t *testing.T) {
	tally := rig.Tally{}
	for g := range rig.Generators(t, 150) {
		pick := func(choices ...string) string { return choices[g.IntN(len(choices))] }
		value := func() string {
			return pick("a[i]", "a[i]", "b[i]", "a[last]", "1", "r", "2 / a[i]", "a[i] - 1", "(i == last)")
		}
		statement := func() string {
			cell := pick("r", "r", "a[i]", "a[i]", "a[last]", "b[last]")
			return pick("", "", "if ("+value()+") ") + pick(cell+" = "+value(), cell+" += "+value(), cell+" -= "+value(), cell+" = "+cell+" >? "+value(),
				cell+" = "+value()+" && "+cell, cell+" |= "+value(), "if (a[i] < "+cell+") "+cell+" = a[i]", "z[i] = "+value(), "z[last] = "+value(),
				"return "+value(), "return 1") + ";"
		}
		body := statement() + pick("", statement())
		c := loop("for (i : id_t) {" + body + "}")
		if g.IntN(2) == 0 {
			c = symmetricCase{global: "int f(id_t i) {" + body + " return 0; }", edge: ";;; all?; f(me)"}
		}
		model := c.load(t)
		s, kind := model.Network.Symmetry(), "proved"
		if s == nil {
			s, kind = symmetricCase{}.load(t).Network.Symmetry(), "refused"
		}
		if why := counterexample(model, mutate.Mutant{Network: model.Network}, s, 200); why != "" {
			kind += " and broken"
		}
		tally[kind]++
		if kind == "proved and broken" {
			t.Errorf("%+v is not symmetric", c)
		}
	}
	tally.Require(t, 15, "proved", "refused and broken")
}

func isSymmetric(tb testing.TB, model *uppaal.Model, query string) (symmetric bool) {
	tb.Helper()
	err := model.Resolve(compile.Source{Text: query}, new(compile.Atoms), func(r *compile.Resolver) {
		symmetric = r.Symmetric(r.Query(query).Expressions()...)
	})
	if err != nil {
		tb.Fatal(err)
	}
	return symmetric
}

func TestSymmetricQueries(t *testing.T) {
	model := symmetricCase{
		global: "meta int m; bool is(id_t i) { return i == last; } bool first() { return b[0]; } id_t pick() { for (i : id_t) return i; }",
		local:  "struct { id_t k[id_t]; } s;", edge: ";;;; m++",
	}.load(t)
	for query, want := range map[string]bool{
		"A[] forall (i : id_t) forall (j : id_t) P(i).B && P(j).B imply i == j": true,
		"A[] (sum (i : id_t) P(i).B) <= 1 && not deadlock":                      true,
		"E<> exists (i : id_t) is(i) && P(i).x > a[i] && P(i).s.k[last] != i":   true,
		"Stir.A --> abs(n) > 2 / a[last]":                                       true,
		"E<> (sum (i : id_t) 2 / a[i]) > 1":                                     true,
		"E<> P(0).B":                                                            false,
		"Stir.A --> a[1] == 0":                                                  false,
		"E<> last == 0":                                                         false,
		"E<> last":                                                              false,
		"E<> exists (i : id_t) i < last":                                        false,
		"E<> exists (i : id_t) P(i).s.k[0] == i":                                false,
		"E<> exists (i : int[0,1]) P(i).B":                                      false,
		"E<> exists (i : id_t) 2 / a[i] == 1":                                   false,
		"E<> is(1)":                                                             false,
		"E<> first()":                                                           false,
		"E<> b[pick()]":                                                         false,
		"E<> m > 0":                                                             false,
	} {
		if got := isSymmetric(t, model, query); got != want {
			t.Errorf("%s: got %t", query, got)
		}
	}
}

func TestPublishedModelsAreSymmetric(t *testing.T) {
	for path, query := range map[string]string{
		"corpus/fischer-symmetry.xml": "A[] (sum (i : pid_t) P(i).cs) <= 1",
		"more/welch-lynch-scalar.xml": "A[] not deadlock",
	} {
		path = "../../../shared/data/" + path
		if _, err := os.Stat(path); err != nil {
			t.Skip("the published data is absent")
		}
		model, err := uppaal.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if lost := checkSymmetry(t, model, mutate.Options{}, 40); lost > 0 || !isSymmetric(t, model, query) {
			t.Errorf("%s: %d networks have no symmetry, or the query has none", path, lost)
		}
	}
}

func TestFischerWithThirtyProcessesIsSymmetric(t *testing.T) {
	xml := rig.Sketch("typedef scalar[30] id_t; id_t id; bool set;", "P", `P
		Idle -> Req;; !set;; x = 0
		Req -> Wait;; x <= 2;; x = 0, id = me, set = true
		Wait -> Req;; !set;; x = 0
		Wait -> Critical;; x > 2 && id == me
		Critical -> Idle;;;; set = false
		Req: x <= 2`)
	xml = strings.Replace(xml, "</name>", "</name><parameter>const id_t me</parameter><declaration>clock x;</declaration>", 1)
	model, err := uppaal.Parse("m.xml", []byte(xml))
	if err != nil {
		t.Fatal(err)
	}
	const exclusion = "A[] forall (i : id_t) forall (j : id_t) P(i).Critical && P(j).Critical imply i == j"
	if lost := checkSymmetry(t, model, mutate.Options{}, 5); lost > 0 || !isSymmetric(t, model, exclusion) {
		t.Errorf("%d networks have no symmetry, or the query has none", lost)
	}
}
