package export

import (
	"context"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"muppa/dedup"
	"muppa/internal/engine/explore"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/ta"
	"muppa/uppaal"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tag(kind, text string) string {
	return fmt.Sprintf(`<label kind=%q>%s</label>`, kind, html.EscapeString(text))
}

func locationXML(id, invariant, more string) string {
	return fmt.Sprintf(`<location id=%q><name>%[1]s</name>%s%s</location>`, id, tag("invariant", invariant), more)
}

func edgeXML(from, to, guard, sync, update string) string {
	return fmt.Sprintf(`<transition><source ref=%q/><target ref=%q/>%s%s%s</transition>`,
		from, to, tag("guard", guard), tag("synchronisation", sync), tag("assignment", update))
}

// automaton returns a model of one process P that starts in l0.
func automaton(declarations, locations, edges, query string) *pool.Model {
	xml := fmt.Sprintf(`<nta><declaration>%s</declaration><template><name>P</name>%s<init ref="l0"/>%s</template>`+
		`<system>system P;</system><queries><query><formula>%s</formula></query></queries></nta>`,
		declarations, locations, edges, html.EscapeString(query))
	return &pool.Model{Model: must(uppaal.Parse("test.xml", []byte(xml)))}
}

// randomAutomaton uses all that the export has to encode.
func randomAutomaton(r *rand.Rand) *pool.Model {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	bound := func() string {
		return pick("x", "y", "x - y", "y - x") + pick(" < ", " <= ", " >= ", " > ", " == ") + pick("0", "1", "2", "3")
	}
	var locations, edges string
	for _, id := range []string{"l0", "l1", "l2"} {
		locations += locationXML(id, pick("", "", "x <= 2", "y < 3", "x - y <= 1"), pick("", "", "", "<urgent/>"))
		for range 2 {
			edges += edgeXML(id, pick("l0", "l1", "l2"), pick("", bound(), bound()), pick("a!", "a!", "a?", "b[1]!", ""),
				pick("", "x = 0", "y = 0", "x = 1", "y = 2, n = 1", "n = -n", "n++"))
		}
	}
	return automaton("clock x, y; broadcast chan a, b[2]; int[-1,1] n;", locations, edges,
		pick("", "", "E<> P.l1", "E<> "+bound(), "A[] 1 / n == 1"))
}

var (
	tckLine = regexp.MustCompile(`^(location|edge):P:([\w.:]+)\{(?:initial:(?: : )?)?(?:(?:invariant|provided):([^:]*?))?(?: : )?(?:do:(.*))?\}$`)
	plain   = regexp.MustCompile(`^(?:\w+(?:<|<=|>|>=)\d+(?: && )?)*\|(?:\w+=0(?:; )?)*$`)
)

// readBack reads an exported file as an open automaton, and fails on anything
// that tck-compare does not take.
func readBack(t *testing.T, tck []byte) ta.Model {
	var declarations, locations, edges string
	channel := func(event string) string { return fmt.Sprintf("e%x", event) }
	for line := range strings.Lines(string(tck)) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if clock, ok := strings.CutPrefix(line, "clock:1:"); ok {
			declarations += "clock " + clock + ";"
		} else if event, ok := strings.CutPrefix(line, "event:"); ok {
			declarations += "chan " + channel(event) + ";"
		} else if m := tckLine.FindStringSubmatch(line); m == nil || !plain.MatchString(m[3]+"|"+m[4]) {
			if !slices.Contains([]string{"", "system:model", "process:P"}, line) {
				t.Fatalf("cannot read %q", line)
			}
		} else if parts := strings.Split(m[2], ":"); m[1] == "location" {
			locations += locationXML(parts[0], m[3], "")
		} else {
			edges += edgeXML(parts[0], parts[1], m[3], channel(parts[2])+"!", strings.ReplaceAll(m[4], ";", ","))
		}
	}
	return must(automaton(declarations, locations, edges, "").Pool(pool.Scope{ActionsOnly: true})).BaseModel
}

// eachPair exports random automata with some of their mutants, and compares what
// decide says of the files with what muppa says of the models.
func eachPair(t *testing.T, models int, decide func(a, b []byte) stbe.Verdict) {
	seen := map[stbe.Verdict]int{}
	for seed := range uint64(models) {
		o := mutate.Options{Operators: []string{"all"}, Sample: 6, Seed: seed}
		models := must(randomAutomaton(rand.New(rand.NewPCG(seed, 0))).Mutate(t.Context(), pool.Scope{ActionsOnly: seed%3 == 0}, o))
		base := must(TChecker(t.Context(), models.BaseModel, explore.Budget{}))
		for _, m := range models.Members {
			file, err := TChecker(t.Context(), m.Model, explore.Budget{})
			if errors.Is(err, dedup.ErrNoInitialState) {
				continue
			}
			got, want := decide(base, must(file, err)), stbe.Check(t.Context(), models.BaseModel, m.Model, stbe.Budget{}).Verdict
			if seen[got]++; got != want && got != stbe.Undecided {
				t.Fatalf("seed %d, %s: the models are %s, the files %s\n%s\n%s", seed, m.ID, want, got, base, file)
			}
		}
	}
	if t.Log(seen); min(seen[stbe.Bisimilar], seen[stbe.Different]) < models/2 {
		t.Errorf("too few pairs were decided: %v", seen)
	}
}

func TestExportKeepsVerdicts(t *testing.T) {
	eachPair(t, 60, func(a, b []byte) stbe.Verdict {
		return stbe.Check(t.Context(), readBack(t, a), readBack(t, b), stbe.Budget{}).Verdict
	})
}

func TestTCheckerAgrees(t *testing.T) {
	if _, err := exec.LookPath("tck-compare"); err != nil {
		t.Skip("tck-compare is not on PATH")
	}
	first, second := filepath.Join(t.TempDir(), "a.tck"), filepath.Join(t.TempDir(), "b.tck")
	eachPair(t, 10, func(a, b []byte) stbe.Verdict {
		if err := errors.Join(os.WriteFile(first, a, 0o600), os.WriteFile(second, b, 0o600)); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithTimeout(t.Context(), 300*time.Millisecond) // it can take hours on a small pair
		defer stop()
		switch out, err := exec.CommandContext(ctx, "tck-compare", first, second).CombinedOutput(); {
		case ctx.Err() != nil:
			return stbe.Undecided
		case err != nil:
			t.Fatalf("%v: %s\n%s\n%s", err, out, a, b)
		case strings.Contains(string(out), "RELATIONSHIP_FULFILLED true"):
			return stbe.Bisimilar
		}
		return stbe.Different
	})
}

func TestSeparateExportsShareTheirEvents(t *testing.T) {
	export := func(declarations, update string) ta.Model {
		model := automaton(declarations, locationXML("l0", "", ""), edgeXML("l0", "l0", "", "c[1]!", update), "")
		return readBack(t, must(TChecker(t.Context(), must(model.Pool(pool.Scope{})).BaseModel, explore.Budget{})))
	}
	first := export("int m, n; chan c[2];", "m = -1")
	for update, want := range map[string]stbe.Verdict{"m = -1": stbe.Bisimilar, "m = 1": stbe.Different, "n = -1": stbe.Different} {
		if got := stbe.Check(t.Context(), first, export("chan d, c[2]; int n, m;", update), stbe.Budget{}).Verdict; got != want {
			t.Errorf("%s: %s", update, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, model := range map[error]*pool.Model{
		explore.ErrStates:       automaton("int n;", locationXML("l0", "", ""), edgeXML("l0", "l0", "", "", "n++"), ""),
		dedup.ErrNoInitialState: automaton("clock x;", locationXML("l0", "x < 0", ""), "", ""),
	} {
		if _, err := TChecker(t.Context(), must(model.Pool(pool.Scope{})).BaseModel, explore.Budget{States: 100}); !errors.Is(err, want) {
			t.Errorf("want %v, got %v", want, err)
		}
	}
}
