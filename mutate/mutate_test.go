package mutate_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/uppaal"
)

const savedPath = "../testdata/models/saved.xml"

func load(tb testing.TB, path string) *uppaal.Model {
	tb.Helper()
	model, err := uppaal.Load(path)
	if errors.Is(err, os.ErrNotExist) && strings.HasPrefix(path, published) {
		tb.Skip("the published data is absent")
	} else if err != nil {
		tb.Fatal(err)
	}
	return model
}

func sketch(tb testing.TB, declarations, parts string) *uppaal.Model {
	tb.Helper()
	model, err := uppaal.Parse("m.xml", []byte(rig.Sketch(declarations, "P", "P\n"+parts)))
	if err != nil {
		tb.Fatal(err)
	}
	return model
}

func generate(tb testing.TB, model *uppaal.Model, operators string, o mutate.Options) []mutate.Mutant {
	tb.Helper()
	o.Operators = strings.Fields(operators)
	made, err := mutate.Generate(tb.Context(), model, o)
	if err != nil {
		tb.Fatal(err)
	}
	return made.Mutants
}

func ids(mutants []mutate.Mutant) (ids []string) {
	for _, m := range mutants {
		ids = append(ids, m.ID)
	}
	return ids
}

func counts(mutants []mutate.Mutant) map[string]int {
	counts := map[string]int{}
	for _, m := range mutants {
		counts[m.Operator]++
	}
	return counts
}

func ExampleGenerate() {
	model, err := uppaal.Load("../testdata/models/saved.xml")
	if err != nil {
		log.Fatal(err)
	}
	made, err := mutate.Generate(context.Background(), model, mutate.Options{Operators: []string{"cxl"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range made.Mutants {
		fmt.Println(m.ID, m.Description) // model.Append(nil, m.Edit) gives its file
	}
	// Output:
	// cxl-Guest-e1-1 edge 1 (Idle -> Wait): guard 10-K <= x becomes 10-K + 1 <= x
	// cxl-Guest-e2-1 edge 2 (Wait -> _id2): guard x >= 2 becomes x >= 3
	// cxl-Guest-e3-1 edge 3 (Wait -> _id2): guard x == 4 becomes x == 5
	// cxl-Guest-Wait-inv-1 location Wait: invariant x <= 2*K becomes x <= 2*K + 1
}

// Each case lists all the sites of its operators: by what they become, or else by id.
func TestSites(t *testing.T) {
	const declarations = "clock x, y, z[2]; const int K = 2; int n; bool b; chan c, d[2]; urgent chan u; scalar[2] s;"
	for _, c := range []struct {
		operators   string
		rule        mutate.Sites
		parts, want string
	}{
		{"cxl cxs", "", "A: x <= 2*K\nA -> A;; 10-K <= x, n < 3", "10-K + 1 <= x | x <= 2*K + 1 | 10-K - 1 <= x | x <= 2*K - 1"},
		{"cxs", "", "A -> A;; x - y > 0 && x < y && -x < -K", "x - y > -1 | x < y - 1 | -x < -K - 1"},
		{"cxl", "", "A -> A;; x < K << 1 && x < 1 + sum (i : int[0,1]) i", "x < (K << 1) + 1 | x < (1 + sum (i : int[0,1]) i) + 1"},
		{"cxl", "", "A -> A; y : int[0,1]; y < 1 && (b imply forall (x : int[0,1]) z[x] > x || x > 0)", "z[x] > x + 1"},
		{"cxl cxs", "", "A: x' == 0", ""},
		{"ccn", "", "A: y < 9\nA -> A;; !(x >= 2) && 3 > y && x == K", "x < 2 | 3 <= y | x < K, and x > K on a second edge"},
		{"cxl cxs ccn", mutate.MuppaalSites, "A: x < 9\nA -> A;; x > 1 && y == 2; c?\nA -> A;; !(x < 5); c!", "x > 2 | x < 4 | x <= 1 | x >= 5"},
		{"cmp", "", "A: x <= 3\nA -> A;; x > 1 && b == true && s != s", "x < 1 | x <= 1 | x == 1 | x >= 1 | b != true | s == s | x < 3"},
		{"icb", "", "A -> A;; x > 1 && n == K && b == true && s != s", "n == K - 1 | n == K + 1"},
		{"iac", "", "A -> A;;;; x = 0, n := K, b = 1, n = n, n += 1", "x = 1 | n := K - 1 | n := K + 1"},
		{"act", "", "A -> A; i : int[0,1];; d[i]!\nA -> A;; x > 1; c?\nA -> A;;; u!", "c? | u! | c?"},
		{"rsa rsr", "", "A -> A; i : int[0,1]; z[i] > 1;; x = 0\nA -> A;; y > 1", "rsa-P-e1-z_i_ | rsa-P-e1-y | rsa-P-e2-y | rsa-P-e2-x | rsr-P-e1-1"},
		{"chn", "", "A -> A;; x > 1; c?", "broadcast chan | urgent chan | broadcast chan | chan | urgent broadcast chan"},
		{"tmi tad smi", "", "A -> B", "tmi-P-e1 | tad-P-A-A | tad-P-A-B | tad-P-B-A | tad-P-B-B | smi-P-B"},
		{"tmi tad smi", mutate.MuppaalSites, "A -> B;;; c?\nB -> A;;; c!\nB -> B", "tmi-P-e1 | tad-P-A-A | tad-P-B-B | smi-P-B"},
		{"smi-nr", "", "A -> B\nA -> C\nB -> C\nB -> B\nC -> D\nD -> E\nE -> D\nF -> E", "smi-nr-P-C"},
		{"src tgt snk syn inv", "", "A -> B;;; c!\nB: x < 1", "B | A | a new location with no edges | inv-P-B | syn-P-e1"},
		{"urg", "", "A: urgent\na: committed", "plain | committed | plain | urgent"},
		{"smi", "", "I -> A\nA -> a\na -> a.b", "smi-P-A | smi-P-a.3 | smi-P-a_b"},
	} {
		model := sketch(t, declarations, c.parts)
		var got []string
		for _, m := range generate(t, model, c.operators, mutate.Options{Sites: c.rule}) {
			_, site, found := strings.Cut(m.Description, " becomes ")
			if !found {
				site = m.ID
			}
			got = append(got, site)
			checkFile(t, model, m)
		}
		if strings.Join(got, " | ") != c.want {
			t.Errorf("%s on %s\ngives %s\nwant  %s", c.operators, c.parts, strings.Join(got, " | "), c.want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	model := load(t, savedPath)
	for want, o := range map[string]mutate.Options{
		`no template "Geust"; did you mean "Guest"?`:     {Template: "Geust"},
		`"serv" is not declared; did you mean "serve"?`:  {TADAction: "serv"},
		"--tad-action orders: ":                          {TADAction: "orders"},
		`no operator or group "timin"; did you mean "ti`: {Operators: []string{"timin"}},
		`no site rule "some"`:                            {Sites: "some"},
		"--order 2 needs --sample":                       {Order: 2},
		"--order must be 1 or 2":                         {Order: 3},
		"--sample must be from 1":                        {Sample: -1},
	} {
		if _, err := mutate.Generate(t.Context(), model, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if m := generate(t, model, "tad", mutate.Options{TADAction: "order[1]", Template: "Bar"}); len(m) != 4 || m[1].Description != "add an edge Open -> Wait with order[1]!" {
		t.Errorf("a declared action gives %v", m)
	}
}

func TestBarrenOperatorsSayWhy(t *testing.T) {
	model := sketch(t, "chan c;", "A -> A;;; c!")
	made, err := mutate.Generate(t.Context(), model, mutate.Options{Sites: mutate.MuppaalSites, Operators: []string{"tmi", "inv", "syn"}})
	want := []mutate.Barren{
		{Operator: "tmi", Reason: "with --sites muppaal it needs an edge with an input (c?)"},
		{Operator: "inv", Reason: "it needs an invariant"},
	}
	if err != nil || !slices.Equal(made.Barren, want) {
		t.Errorf("got %v, %v", made, err)
	}
}

func TestLargePoolsMustBeSampled(t *testing.T) {
	var ring strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&ring, "L%d -> L%d\n", i, (i+1)%1000)
	}
	model := sketch(t, "", ring.String())
	if _, err := mutate.Generate(t.Context(), model, mutate.Options{}); err == nil || !strings.Contains(err.Error(), "limit of 1000000: use --sample") {
		t.Errorf("got %v", err)
	}
	if got := counts(generate(t, model, "", mutate.Options{Sample: 9})); !maps.Equal(got, map[string]int{"tmi": 3, "tad": 3, "smi": 3}) {
		t.Errorf("a sample has %v", got)
	}
	crowd, err := uppaal.Parse("m.xml", []byte(strings.Replace(rig.Sketch("", "P", "P\n"+ring.String()), "</name>", "</name><parameter>int[1,5] i</parameter>", 1)))
	if err == nil {
		_, err = mutate.Generate(t.Context(), crowd, mutate.Options{Operators: []string{"tad"}})
	}
	if err == nil || !strings.Contains(err.Error(), "limit of 4000000: use --sample") {
		t.Errorf("with five processes got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mutate.Generate(ctx, model, mutate.Options{Sample: 1000000}); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context has ended got %v", err)
	}
}

func TestIDs(t *testing.T) {
	all := generate(t, load(t, savedPath), "all", mutate.Options{})
	described, safe := map[string]string{}, regexp.MustCompile(`^[a-z][\w.-]*$`)
	for _, m := range all {
		if key := strings.ToLower(m.ID); described[key] != "" || !safe.MatchString(m.ID) {
			t.Errorf("the id %s is taken or unsafe", m.ID)
		} else {
			described[key] = m.Description
		}
	}
	for _, o := range []mutate.Options{{}, {Template: "Bar"}, {Sites: mutate.MuppaalSites}, {Sample: 30, Seed: 4}} {
		for _, m := range generate(t, load(t, savedPath), "paper sync data", o) {
			if described[strings.ToLower(m.ID)] != m.Description {
				t.Errorf("with %+v, %s is another mutant", o, m.ID)
			}
		}
	}
}

func TestSampleIsSpreadAndSeeded(t *testing.T) {
	model := load(t, savedPath)
	all := generate(t, model, "all", mutate.Options{})
	sample := func(n int, seed uint64) []mutate.Mutant {
		return generate(t, model, "all", mutate.Options{Sample: n, Seed: seed})
	}
	for _, n := range []int{5, 20, 60} {
		drawn := counts(sample(n, 1))
		most := slices.Max(slices.Collect(maps.Values(drawn)))
		for operator, sites := range counts(all) {
			if drawn[operator] < min(sites, most-1) {
				t.Errorf("a sample of %d has %v", n, drawn)
			}
		}
		if got := ids(sample(n, 1)); len(got) != n || !slices.Equal(got, ids(sample(n, 1))) || slices.Equal(got, ids(sample(n, 2))) {
			t.Errorf("a sample of %d is %v, or its seed plays no part", n, got)
		}
	}
	if !slices.Equal(ids(sample(10000, 1)), ids(all)) {
		t.Error("a large sample is not the whole pool in order")
	}
	// A published seed must keep its meaning.
	if got := fmt.Sprint(ids(sample(3, 7))); got != "[cmp-Bar-e3-1-le src-Guest-e1-_id2 chn-global-close-urgent]" {
		t.Errorf("seed 7 draws %s", got)
	}
}

func TestSecondOrder(t *testing.T) {
	model := load(t, savedPath)
	singles := ids(generate(t, model, "all", mutate.Options{}))
	pairs := generate(t, model, "all", mutate.Options{Order: 2, Sample: 1500})
	if got := slices.Compact(ids(pairs)); len(got) != 1500 {
		t.Errorf("got %d different mutants", len(got))
	}
	for _, m := range pairs {
		a, b, _ := strings.Cut(m.ID, "+")
		if first := slices.Index(singles, a); first < 0 || first >= slices.Index(singles, b) {
			t.Errorf("%s is not two mutants in order", m.ID)
		}
		checkFile(t, model, m)
	}
	if got := ids(generate(t, sketch(t, "", "A -> B\nA -> A"), "tmi smi", mutate.Options{Order: 2, Sample: 9})); fmt.Sprint(got) != "[tmi-P-e1+tmi-P-e2 tmi-P-e2+smi-P-B]" {
		t.Errorf("the edits that leave each other alone are %v", got)
	}
}

func BenchmarkGenerate(b *testing.B) {
	model := load(b, "../internal/examples/cgc.xml")
	for b.Loop() {
		generate(b, model, "", mutate.Options{})
	}
}
