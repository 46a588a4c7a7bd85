package muppa_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
	"muppa/score"
	"muppa/suite"
)

// confirmedSuite makes a suite, and checks that more workers make the same one and
// that its folder scores as it claims.
func confirmedSuite(t *testing.T, p *pool.Pruning) *suite.Suite {
	t.Helper()
	var made *suite.Suite
	var texts [2][]byte
	var err error
	for i, jobs := range []int{1, 5} {
		if made, err = suite.Generate(t.Context(), p, pool.Work{Jobs: jobs}); err != nil {
			t.Fatal(err)
		}
		if texts[i], err = made.JSON(); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(texts[0], texts[1]) {
		t.Error("the suite depends on the number of workers")
	}
	dir := t.TempDir()
	if err := made.Write(t.Context(), pool.Output{Dir: dir}, pool.Work{}); err != nil {
		t.Fatal(err)
	}
	traces, err := suite.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	scored, err := score.Of(t.Context(), p, score.Options{Traces: traces, TracesOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	var missed []int
	for _, m := range made.Misses {
		missed = append(missed, m.Member)
	}
	if survivors := scored.With(pool.Survived); !slices.Equal(survivors, missed) || scored.With(pool.Undecided) != nil || scored.Warnings != nil {
		t.Errorf("survivors %v, missed %v, undecided %v, warnings %v", survivors, missed, scored.With(pool.Undecided), scored.Warnings)
	}
	for k, test := range made.Tests {
		if got := scored.Traces[k]; got.Name != test.Name || (got.OnBase == "allowed") != (test.Mark == suite.MustAllow) || !slices.Equal(got.Kills, test.Kills) {
			t.Errorf("%v scores as %v", test, got)
		}
	}
	return made
}

func TestSuitesOfTheExamples(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"ca.xml", "crossing.xml"} {
		p := mustPrune(t, filepath.Join("internal", "examples", name), pool.Scope{}, mutate.Options{})
		if made := confirmedSuite(t, p); len(made.Misses) > 0 {
			t.Errorf("%s: no trace for %v", name, made.Misses)
		}
	}
}

func TestSuitesOfThePublishedModels(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"gc.xml", "cgc.xml"} {
		for _, sites := range []mutate.Sites{"all", "muppaal"} {
			p := mustPrune(t, published(t, "paper/models/"+name), pool.Scope{Process: "Template"}, mutate.Options{Sites: sites})
			if made, kept := confirmedSuite(t, p), len(p.Kept()); 100*len(made.Misses) > kept || 5*len(made.Tests) > kept {
				t.Errorf("%s, %s sites: %d traces miss %d of %d", name, sites, len(made.Tests), len(made.Misses), kept)
			}
		}
	}
}

func TestPublishedTracesArePerformedByTheirMutants(t *testing.T) {
	traces, err := suite.Read(published(t, "tron"))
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
		trial := must(suite.Run(t.Context(), must(models.Prune(t.Context(), dedup.Options{})), []suite.Trace{trace}, pool.Work{}))
		if trial.Answers[0].Base != suite.MustAllow {
			t.Errorf("%s: %+v", trace.Name, trial.Answers[0])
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
				if _, err := suite.Generate(b.Context(), p, pool.Work{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
