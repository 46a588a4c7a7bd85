package mutate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"muppa/mutate"
)

const published = "../../shared/data/"

func TestPublishedCounts(t *testing.T) {
	for _, c := range []struct{ file, template, want string }{
		{"gc.xml", "Template", "[13 501 12 3 0 2 2]"},
		{"cgc.xml", "Template", "[36 1625 27 5 4 6 10]"},
		{"ca.xml", "Template", "[9 26 3 0 0 0 0]"},
		{"big.xml", "CA1", "[72 6610 55 10 8 12 20]"},
	} {
		n := counts(generate(t, load(t, published+"paper/models/"+c.file), "paper", mutate.Options{Template: c.template, Sites: mutate.MuppaalSites}))
		if got := fmt.Sprint([]int{n["tmi"], n["tad"], n["smi"], n["smi-nr"], n["cxl"], n["cxs"], n["ccn"]}); got != c.want {
			t.Errorf("%s has %s, want %s", c.file, got, c.want)
		}
	}
}

// MUPPA_ALL_MUTANTS=1 checks every mutant, which takes minutes.
func TestCorpus(t *testing.T) {
	paths, _ := filepath.Glob(published + "corpus/*.xml")
	if len(paths) == 0 {
		t.Skip("the published data is absent")
	}
	o := mutate.Options{Sample: 5}
	if os.Getenv("MUPPA_ALL_MUTANTS") != "" {
		o.Sample = 0
	}
	total := 0
	for i, path := range paths {
		o.Seed = uint64(i)
		model := load(t, path)
		mutants := generate(t, model, "all", o)
		if total += len(mutants); len(mutants) == 0 {
			t.Errorf("%s has no mutant", path)
		}
		for _, m := range mutants {
			checkFile(t, model, m)
		}
	}
	t.Log(total, "mutants of", len(paths), "models")
}
