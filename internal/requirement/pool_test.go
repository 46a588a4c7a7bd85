package requirement_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"muppa/dedup"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/pool"
	"muppa/verify"
)

// A variant is a model in which a sender broadcasts once to N processes. All variants
// have the same actions and no global variable, so only requirements tell them apart.
type variant struct {
	n, leader, k int    // the constants N, LEADER and K
	split        int    // the processes from this one on go to Bad
	size         int    // of the local array a
	u, w         string // the declarations of two more locals
	typeName     string
	hasSpare     bool // the location Spare, which is never reached
}

func plain() variant {
	return variant{n: 2, k: 1, split: 2, size: 2, u: "clock u;", w: "int w;", typeName: "id_t", hasSpare: true}
}

func (v variant) xml(queries ...string) string {
	receiver := fmt.Sprintf("P\nIdle -> Ok;; id < %d; go?; n = id\nIdle -> Bad;; id >= %[1]d; go?; x = 0", v.split)
	if v.hasSpare {
		receiver += "\nSpare -> Idle"
	}
	global := fmt.Sprintf("const int N = %d, LEADER = %d, K = %d; typedef int[0,N-1] %s; broadcast chan go; clock z;", v.n, v.leader, v.k, v.typeName)
	xml := rig.Sketch(global, "S, P", "S\nA: z <= 2\nA -> B;; z >= 1; go!", receiver)
	return withQueries(withLocals(xml, "const "+v.typeName+" id", fmt.Sprintf("clock x; int n = 1, a[%d]; %s %s", v.size, v.u, v.w)), queries...)
}

func (v variant) changed(g *oracle.Generator) variant {
	pick(g,
		func() { v.n = 1 + g.IntN(3) },
		func() { v.n = 2 + g.IntN(2) },
		func() { v.leader = g.IntN(3) },
		func() { v.k = g.IntN(3) },
		func() { v.split = g.IntN(4) },
		func() { v.size = 1 + g.IntN(3) },
		func() { v.u = pick(g, "clock u;", "int u;", "int u = 2;", "const int u = 2;") },
		func() { v.w = pick(g, "", "int w;", "int w = 1;", "int Spare = 1;") },
		func() { v.typeName = pick(g, "id_t", "other_t") },
		func() { v.hasSpare = !v.hasSpare },
	)()
	return v
}

func randomCondition(g *oracle.Generator, depth int, indices ...string) string {
	if depth == 0 || g.IntN(5) == 0 {
		i := indices[len(indices)-1-min(g.IntN(len(indices)), g.IntN(len(indices)))]
		return strings.ReplaceAll(pick(g, "P(#).Ok", "P(#).Bad", "P(#).Idle", "P(#).Spare", "P(#).x <= K", "P(#).x > 1",
			"P(#).u > 1", "P(#).u >= 0", "P(#).w == 0", "P(#).a[K] == 0", "P(#).a[#] == 0", "2 / P(#).n > 1", "z < 2 / P(#).n",
			"K > 0", "# < N - 1 imply P(# + 1).Ok", "(sum (s : id_t) P(s).Ok) == 2", "S.A", "deadlock"), "#", i)
	}
	if g.IntN(3) == 0 {
		name := fmt.Sprint("i", depth)
		return fmt.Sprintf("%s (%s : %s) (%s)", pick(g, "forall", "exists"), name, pick(g, "id_t", "id_t", "int[0,K]"),
			randomCondition(g, depth-1, append(indices, name, name)...))
	}
	return fmt.Sprintf("%s(%s) %s (%s)", pick(g, "", "!"), randomCondition(g, depth-1, indices...),
		pick(g, "&&", "||", "imply", "&&", "||", "xor"), randomCondition(g, depth-1, indices...))
}

func randomQuery(g *oracle.Generator) string {
	condition := func() string { return "(" + randomCondition(g, 1+g.IntN(3), "2", "1", "0", "0", "LEADER") + ")" }
	if g.IntN(6) == 0 {
		return condition() + " --> " + condition()
	}
	return pick(g, "E<> ", "A[] ", "E<> ", "A[] ", "E[] ", "A<> ") + condition()
}

func randomCDL(g *oracle.Generator) string {
	predicate := pick(g, "{P}0@Ok and K > 0", "K = 1 or {P}0@Idle", "{P}0:n < K", "not {P}0@Bad", "{P}0:a[0] < LEADER or {P}0@Ok")
	return "predicate p is { " + predicate + " }\nevent e is { p becomes true }\nproperty Never is { absence e }\n" +
		"cdl c is { properties Never assert p main is { skip } }"
}

// partition returns the classes of some files, in a form that does not show their order.
func partition(t *testing.T, paths []string, scope pool.Scope, strategy dedup.Strategy) (classes [][]string) {
	t.Helper()
	p := must(must(pool.Read(t.Context(), paths, scope, pool.ReadOptions{})).Prune(t.Context(), dedup.Options{Strategy: strategy}))
	for i, fate := range p.Records {
		if fate.Status != pool.Kept && fate.Status != pool.Duplicate {
			t.Errorf("%s is %s: %v", p.Members[i].ID, fate.Status, fate.Reason)
		}
	}
	for _, class := range p.Classes {
		var members []string
		for _, i := range class.Members {
			members = append(members, p.Members[i].Path)
		}
		classes = append(classes, slices.Sorted(slices.Values(members)))
	}
	slices.SortFunc(classes, slices.Compare)
	return classes
}

func TestNoClassHoldsTwoAnswersWhereDeclarationsDiffer(t *testing.T) {
	dir, met := t.TempDir(), rig.Tally{}
	for g := range rig.Generators(t, 200) {
		query := randomQuery(g)
		var scope pool.Scope
		if g.IntN(4) == 0 {
			scope.CDL = []string{write(t, dir, "p.cdl", randomCDL(g))}
		}
		var paths []string
		variants, answers := map[string]variant{}, map[string]map[string]verify.Verdict{}
		center := plain().changed(g)
		for i := range 7 {
			v := center.changed(g).changed(g)
			path := write(t, dir, fmt.Sprint(i, ".xml"), v.xml(query))
			paths, variants[path], answers[path] = append(paths, path), v, must(verdicts(t, path, scope))
			maps.DeleteFunc(answers[path], func(_ string, v verify.Verdict) bool { return v == verify.Skipped })
		}
		classes := partition(t, paths, scope, dedup.Split)
		inPool := map[verify.Verdict]bool{}
		for _, class := range classes {
			inClass := map[string]verify.Verdict{}
			for _, path := range class {
				for name, verdict := range answers[path] {
					if other, seen := inClass[name]; seen && other != verdict {
						t.Errorf("%s: %s and %s in the class %v", name, verdict, other, class)
					}
					inClass[name] = verdict
				}
				if verdict, answered := answers[path][query]; answered {
					inPool[verdict] = true
					if variants[path].n != variants[class[0]].n {
						met["merged across ranges"]++
					}
				} else {
					met["stale"]++
				}
			}
		}
		if len(inPool) > 1 {
			met["two answers in the pool"]++
		}
		for _, strategy := range []dedup.Strategy{dedup.Split, dedup.ParallelTI} {
			g.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
			if other := partition(t, paths, scope, strategy); !slices.EqualFunc(classes, other, slices.Equal) {
				t.Errorf("the classes %v become %v in the order %v", classes, other, paths)
			}
		}
		if t.Failed() {
			t.Logf("%s\n%+v", query, variants)
		}
	}
	met.Require(t, 20, "two answers in the pool", "merged across ranges", "stale")
}

func TestEachModelReadsARequirementItself(t *testing.T) {
	for _, c := range []struct {
		name, condition string
		change          func(a, b *variant)
		same            bool
	}{
		{"a further process fails", "forall (i : id_t) not P(i).Bad", func(_, b *variant) { b.n = 3 }, false},
		{"a further process does not fail", "forall (i : id_t) not P(i).Bad && P(i).x >= 0", func(_, b *variant) { b.n, b.split = 3, 3 }, true},
		{"a further process is in a sum", "(sum (i : id_t) P(i).Ok) == 2", func(_, b *variant) { b.n, b.split = 3, 3 }, false},
		{"only one has the process", "P(2).Bad", func(_, b *variant) { b.n = 3 }, false},
		{"the leader acts otherwise", "P(LEADER).Ok", func(a, b *variant) { a.split, b.split, b.leader = 1, 1, 1 }, false},
		{"the leader acts alike", "P(LEADER).Ok", func(_, b *variant) { b.leader = 1 }, true},
		{"an index is beyond one array", "P(0).a[K] == 0", func(_, b *variant) { b.size = 1 }, false},
		{"an index is within both arrays", "P(0).a[K] == 0", func(_, b *variant) { b.size = 3 }, true},
		{"a clock and an integer differ", "P(0).u > 1", func(_, b *variant) { b.u = "int u;" }, false},
		{"a clock and an integer agree", "P(0).u >= 0", func(_, b *variant) { b.u = "int u;" }, true},
		{"a constant and a variable agree", "P(0).u > 1 && P(0).Ok", func(a, b *variant) { a.u, b.u = "const int u = 2;", "int u = 2;" }, true},
		{"a constant hides an atom", "K > 0 && P(0).Ok", func(_, b *variant) { b.k = 0 }, false},
		{"a constant is not read", "P(0).Ok", func(_, b *variant) { b.k = 0 }, true},
		{"a type is renamed", "forall (i : id_t) P(i).Ok", func(_, b *variant) { b.typeName = "other_t" }, true},
		{"an unreached location is gone", "P(0).Spare", func(_, b *variant) { b.hasSpare = false }, true},
		{"a variable is gone", "P(0).w", func(_, b *variant) { b.w = "" }, false},
		{"a location hides a variable", "P(0).Spare", func(a, b *variant) { a.w, b.w, b.hasSpare = "int Spare = 1;", "int Spare = 1;", false }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, a, b := t.TempDir(), plain(), plain()
			c.change(&a, &b)
			query := "E<> " + c.condition
			for how, scope := range map[string]pool.Scope{
				"own": {}, "--queries": {Queries: []string{write(t, dir, "more.q", query)}}, "--observe": {Observe: []string{c.condition}},
			} {
				var own []string
				if how == "own" {
					own = append(own, query)
				}
				if got := bisimilar(t, write(t, dir, "a.xml", a.xml(own...)), write(t, dir, "b.xml", b.xml()), scope); got != c.same {
					t.Errorf("%s: bisimilar is %t", how, got)
				}
			}
		})
	}
}

func TestAQueryThatIsStaleInTheBaseStillTellsItsMutantsApart(t *testing.T) {
	dir, base, other := t.TempDir(), plain(), plain()
	base.w, other.w = "", "int w = 1;"
	const query = "A[] P(0).w == 0"
	paths := []string{write(t, dir, "a.xml", plain().xml(query)), write(t, dir, "b.xml", other.xml(query))}
	mutants := must(pool.Read(t.Context(), paths, pool.Scope{}, pool.ReadOptions{Base: write(t, dir, "base.xml", base.xml(query))}))
	if kept := must(mutants.Prune(t.Context(), dedup.Options{})).Kept(); len(kept) != 2 {
		t.Errorf("kept %v", kept)
	}
}

// {P}1 is the process P in one model, and P(1) in the other.
func TestEachModelNamesTheProcessesOfACDLFileItself(t *testing.T) {
	dir := t.TempDir()
	model := func(name, parameters, guard string) string {
		xml := rig.Sketch("broadcast chan go;", "S, P", "S\nA -> B;;; go!", "P\nIdle -> Done;; "+guard+"; go?")
		return write(t, dir, name, withLocals(xml, parameters, ""))
	}
	single := model("single.xml", "", "true")
	moves, stays := model("moves.xml", "const int[0,1] id", "id == 1"), model("stays.xml", "const int[0,1] id", "id == 0")
	for _, source := range []string{"{P}1 enters Done", "sync go to {P}1", "done becomes true"} {
		cdl := "predicate done is { {P}1@Done }\nevent e is { " + source + " }\nproperty Never is { absence e }"
		scope := pool.Scope{CDL: []string{write(t, dir, "p.cdl", cdl)}}
		if !bisimilar(t, single, moves, scope) || bisimilar(t, single, stays, scope) {
			t.Errorf("%s is not read by each model", source)
		}
	}
}

func TestAConditionTooLargeToObserveWholeStillTellsModelsApart(t *testing.T) {
	dir, a, b := t.TempDir(), plain(), plain()
	a.k, b.k = 20, 21
	query := "A[] forall (i : int[0,K]) (P(0).x < 21 - i + 21 || z > i)"
	if bisimilar(t, write(t, dir, "a.xml", a.xml(query)), write(t, dir, "b.xml", b.xml(query)), pool.Scope{}) {
		t.Error("bisimilar")
	}
}

func TestThePublishedPairsWithOtherDeclarationsDiffer(t *testing.T) {
	const dir = "../../../shared/data/faults/"
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("the published data is not in %s", dir)
	}
	for _, pair := range [][2]string{{"range-2", "range-3"}, {"leader-0", "leader-1"}} {
		if bisimilar(t, dir+pair[0]+".xml", dir+pair[1]+".xml", pool.Scope{}) {
			t.Errorf("%v are bisimilar", pair)
		}
	}
}
