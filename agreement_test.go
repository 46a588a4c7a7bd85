package muppa_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
	"muppa/uppaal"
	"muppa/verify"
)

// eachModel runs a test on the small examples, with their CDL files, and on small
// models of the corpus: a few, or all with -full.
func eachModel(t *testing.T, test func(t *testing.T, model *pool.Model, scope pool.Scope)) {
	t.Parallel()
	for _, name := range []string{"crossing", "ca"} {
		t.Run(name, func(t *testing.T) {
			stem := filepath.Join("internal", "examples", name)
			test(t, must(pool.Load(stem+".xml")), pool.Scope{CDL: []string{stem + ".cdl"}})
		})
	}
	t.Run("corpus", func(t *testing.T) {
		quick := []string{"2doors.xml", "interrupt.xml", "nrtlkexample.xml"}
		for _, row := range table(t, "corpus/index.tsv") {
			if row[1] == "ta" && row[2] == "small" && (*full || slices.Contains(quick, row[0])) {
				t.Run(row[0], func(t *testing.T) {
					model := must(pool.Load(published(t, "corpus/"+row[0])))
					if _, err := model.Pool(pool.Scope{}); *full && errors.As(err, new(*uppaal.Unsupported)) {
						t.Skip(pool.Reason{Err: err})
					}
					test(t, model, pool.Scope{})
				})
			}
		}
	})
}

// decided prunes a pool. With -full it skips one that is too hard, as there is then
// nothing to compare.
func decided(t *testing.T, models *pool.Pool, strategy dedup.Strategy) *pool.Pruning {
	t.Helper()
	ctx := t.Context()
	if *full {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, 30*time.Second)
		defer stop()
	}
	p := must(models.Prune(ctx, dedup.Options{Strategy: strategy}))
	if tallies := pool.Tallies(p.Records); *full && tallies[len(tallies)-1].Count[pool.Undecided] > 0 {
		t.Skipf("%s leaves %d of %d undecided", strategy, tallies[len(tallies)-1].Count[pool.Undecided], len(p.Members))
	}
	return p
}

func requireSameClasses(t *testing.T, a, b *pool.Pruning) {
	t.Helper()
	if first, second := classes(t, a), classes(t, b); len(first) == 0 || !slices.Equal(first, second) {
		t.Errorf("the classes differ:\n%s\n\n%s", strings.Join(first, "\n"), strings.Join(second, "\n"))
	}
}

func TestAFolderHasTheClassesOfItsMutantsInMemory(t *testing.T) {
	eachModel(t, func(t *testing.T, model *pool.Model, scope pool.Scope) {
		dir, o := t.TempDir(), mutate.Options{Operators: []string{"all"}, Sample: 400}
		if err := model.WriteMutants(t.Context(), pool.Output{Dir: dir}, must(model.Mutants(t.Context(), "", o)), pool.Scope{}, pool.Work{}); err != nil {
			t.Fatal(err)
		}
		requireSameClasses(t, decided(t, must(model.Mutate(t.Context(), scope, o)), dedup.Split),
			decided(t, must(pool.Read(t.Context(), []string{dir}, scope, pool.ReadOptions{})), dedup.Split))
	})
}

func TestSplitAgreesWithCheckingPairs(t *testing.T) {
	eachModel(t, func(t *testing.T, model *pool.Model, scope pool.Scope) {
		models := must(model.Mutate(t.Context(), scope, mutate.Options{Operators: []string{"all"}, Sample: 100, Seed: 1}))
		requireSameClasses(t, decided(t, models, dedup.Split), decided(t, models, dedup.ParallelTI))
	})
}

// Each mutant is verified from its own file, as a user would.
func TestNoRequirementGivesTwoAnswersInAClass(t *testing.T) {
	eachModel(t, func(t *testing.T, model *pool.Model, scope pool.Scope) {
		p := decided(t, must(model.Mutate(t.Context(), scope, mutate.Options{})), dedup.Split)
		agree := func(a, b verify.Verdict) bool {
			return a == b || *full && (a == verify.Undecided || b == verify.Undecided)
		}
		verdicts := func(m *pool.Model) (list []verify.Verdict) {
			for _, a := range must(m.Verify(t.Context(), pool.Scope{}, pool.Work{})).Answers {
				list = append(list, a.Verdict)
			}
			return list
		}
		for _, class := range p.Classes {
			var want []verify.Verdict
			if class.Equivalent {
				want = verdicts(model)
			} else if len(class.Members) == 1 {
				continue
			}
			for _, i := range class.Members {
				got := verdicts(&pool.Model{Model: must(uppaal.Parse(p.Members[i].ID, must(p.AppendXML(nil, i))))})
				if want == nil {
					want = got
				} else if !slices.EqualFunc(got, want, agree) {
					t.Errorf("%s has the verdicts %v, and its class %v", p.Members[i].ID, got, want)
				}
			}
		}
	})
}

func TestTheExamplesMeetTheirRequirements(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"crossing", "ca", "gc", "cgc"} {
		stem := filepath.Join("internal", "examples", name)
		v := mustVerify(t, stem+".xml", pool.Scope{CDL: []string{stem + ".cdl"}})
		properties := strings.Count(string(must(os.ReadFile(stem+".cdl"))), "\nproperty ")
		if len(v.Answers) <= properties || len(v.TimeLocks) > 0 || v.Abort != nil || v.Warnings != nil ||
			slices.ContainsFunc(v.Answers, func(a pool.Answer) bool { return a.Verdict != verify.Holds }) {
			t.Errorf("%s: %+v", name, v)
		}
	}
}
