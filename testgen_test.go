package muppa_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muppa/internal/format/tron"
	"muppa/mutate"
	"muppa/pool"
	"muppa/testgen"
)

// confirmedSuite makes a suite, and checks that more workers make the same one and
// that its folder scores as it claims.
func confirmedSuite(t *testing.T, p *pool.Pruning) *pool.Suite {
	t.Helper()
	var suite *pool.Suite
	var texts [2][]byte
	var err error
	for i, jobs := range []int{1, 5} {
		if suite, err = p.Suite(t.Context(), pool.Work{Jobs: jobs}); err != nil {
			t.Fatal(err)
		}
		if texts[i], err = suite.JSON(); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(texts[0], texts[1]) {
		t.Error("the suite depends on the number of workers")
	}
	dir := t.TempDir()
	if err := suite.Write(t.Context(), dir, pool.Work{}); err != nil {
		t.Fatal(err)
	}
	traces, err := pool.ReadTraces(dir)
	if err != nil {
		t.Fatal(err)
	}
	score, err := p.Score(t.Context(), pool.ScoreOptions{Traces: traces, TracesOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	var missed []int
	for _, m := range suite.Misses {
		missed = append(missed, m.Member)
	}
	if survivors := score.With(pool.Survived); !slices.Equal(survivors, missed) || score.With(pool.Undecided) != nil || score.Warnings != nil {
		t.Errorf("survivors %v, missed %v, undecided %v, warnings %v", survivors, missed, score.With(pool.Undecided), score.Warnings)
	}
	for k, test := range suite.Tests {
		if got := score.Killers[k]; got.Name != test.Name || got.Trace.Mark != test.Mark || !slices.Equal(got.Kills, test.Kills) {
			t.Errorf("%v scores as %v", test, got)
		}
	}
	return suite
}

func TestSuitesOfTheExamples(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"ca.xml", "crossing.xml"} {
		p := mustPrune(t, filepath.Join("internal", "examples", name), pool.Scope{}, mutate.Options{})
		if suite := confirmedSuite(t, p); len(suite.Misses) > 0 {
			t.Errorf("%s: no trace for %v", name, suite.Misses)
		}
	}
}

func TestSuitesOfThePublishedModels(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"gc.xml", "cgc.xml"} {
		for _, sites := range []mutate.Sites{"all", "muppaal"} {
			p := mustPrune(t, published(t, "paper/models/"+name), pool.Scope{Process: "Template"}, mutate.Options{Sites: sites})
			if suite, kept := confirmedSuite(t, p), len(p.Kept()); 100*len(suite.Misses) > kept || 5*len(suite.Tests) > kept {
				t.Errorf("%s, %s sites: %d traces miss %d of %d", name, sites, len(suite.Tests), len(suite.Misses), kept)
			}
		}
	}
}

func TestPublishedTracesArePerformedByTheirMutants(t *testing.T) {
	traces, err := pool.ReadTraces(published(t, "tron"))
	if err != nil {
		t.Fatal(err)
	}
	for _, trace := range traces {
		model, err := pool.Load(published(t, "paper/pools/ca/"+strings.TrimSuffix(trace.Name, ".trn")+".xml"))
		if err != nil {
			t.Fatal(err)
		}
		models, err := model.Pool(pool.Scope{Process: "Template"})
		if err != nil {
			t.Fatal(err)
		}
		bench, err := testgen.NewBench(models.BaseModel, nil, testgen.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if results, _ := bench.Run(t.Context(), []tron.Trace{trace.Steps}); results[0].Base != pool.MustAllow {
			t.Errorf("%s: %+v", trace.Name, results[0])
		}
	}
}

func BenchmarkSuite(b *testing.B) {
	for _, c := range []struct{ name, published, process string }{
		{"gc.xml", "", ""}, {"cgc.xml", "paper/models", "Template"}, {"train-gate.xml", "corpus", ""},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := filepath.Join("internal", "examples")
			if c.published != "" {
				dir = published(b, c.published)
			}
			p := mustPrune(b, filepath.Join(dir, c.name), pool.Scope{Process: c.process}, mutate.Options{})
			for b.Loop() {
				if _, err := p.Suite(b.Context(), pool.Work{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
