package score

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"muppa/dedup"
	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal"
	"muppa/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func crossing(t *testing.T, scope pool.Scope) *pool.Pool {
	return must(must(pool.Load("../internal/examples/crossing.xml")).Mutate(t.Context(), scope, mutate.Options{Sample: 40, Seed: 1}))
}

func TestNoBudgetContradictsTheWholeScore(t *testing.T) {
	for _, scope := range []pool.Scope{{}, {ActionsOnly: true}} {
		p := crossing(t, scope)
		whole, ranges := must(Run(t.Context(), p, Options{Matrix: true})), 0
		if whole.Gate.Verdict != Pass || whole.Range.Min != whole.Range.Max {
			t.Fatalf("the whole score is %v: %+v", whole.Range, whole.Gate)
		}
		holds := func(r Range) bool { return r.Min <= whole.Value() && whole.Value() <= r.Max }
		for states := 1; states < 1000; states *= 2 {
			reports := 0
			r := must(Run(t.Context(), p, Options{Budget: stbe.Budget{States: states}, Progress: func(p Progress) {
				if !holds(p.Score) {
					t.Errorf("%d states: %+v on the way to %v", states, p, whole.Range)
				}
				reports++
			}}))
			if !holds(r.Range) || reports == 0 {
				t.Errorf("%d states give %+v after %d reports, and all give %v", states, r.Range, reports, whole.Range)
			}
			if r.Range.Min < r.Range.Max {
				ranges++
			}
			for k, killer := range r.Requirements {
				if killer.Idle() && !scope.ActionsOnly && !whole.Requirements[k].Idle() {
					t.Errorf("%d states: %s is said to kill nothing", states, killer.Name)
				}
			}
		}
		if ranges == 0 {
			t.Error("no budget was too small")
		}
	}
}

func TestRecordsAreReadBackWhole(t *testing.T) {
	written := must(pool.JSON(must(Run(t.Context(), crossing(t, pool.Scope{}), Options{})).Mutants))
	var read struct{ Mutants []pool.Record }
	if err := json.Unmarshal(written, &read); err != nil || !bytes.Equal(must(pool.JSON(read.Mutants)), written) || !bytes.Contains(written, []byte(`"witness"`)) {
		t.Errorf("%v: %s", err, written)
	}
}

func TestCreditGoesToWhatTurns(t *testing.T) {
	const queries = "<queries><query><formula>A[] true</formula></query><query><formula>E&lt;&gt; P.B</formula></query></queries></nta>"
	xml := bytes.Replace([]byte(rig.Sketch("chan a, b, c;", "P", "P\nA -> B; ; ; a!\nB -> C; ; ; b!\nC -> D; ; ; c!")), []byte("</nta>"), []byte(queries), 1)
	model := pool.Model{Model: must(uppaal.Parse("m.xml", xml))}
	p := must(model.Mutate(t.Context(), pool.Scope{}, mutate.Options{Operators: []string{"tmi"}}))
	results := func(verdicts ...verify.Verdict) (list []verify.Result) {
		for _, v := range verdicts {
			list = append(list, verify.Result{Verdict: v})
		}
		return list
	}
	s := must(newSheet(p, Options{}))
	s.notePruning(must(p.Prune(t.Context(), dedup.Options{})))
	s.noteBase([]verify.Outcome{{Results: results(verify.Holds, verify.Holds), Abort: verify.Result{Verdict: verify.Holds}}})
	s.noteJudgement(0, verify.Judgement{Results: [][]verify.Result{results(verify.Undecided, verify.Violated)}, Killed: true})
	s.noteJudgement(1, verify.Judgement{Results: [][]verify.Result{results(verify.Error, verify.Holds)}, Killed: true, Aborts: true})
	s.noteJudgement(2, verify.Judgement{Results: [][]verify.Result{results(verify.Holds, verify.Holds)}, Aborts: true})
	r := s.result()
	turned, aborted, survivor := r.Mutants[0], r.Mutants[1], r.Mutants[2]
	if !slices.Equal(turned.KilledBy, []string{"E<> P.B"}) || !slices.Equal(turned.Unchecked, []string{"A[] true"}) || turned.Status != pool.Killed ||
		len(aborted.KilledBy) > 0 || !aborted.Aborts || aborted.Status != pool.Killed || !survivor.Aborts || survivor.Status != pool.Survived {
		t.Errorf("%+v", r.Mutants)
	}
	counts := []string{r.Requirements[0].Count(), r.Requirements[1].Count(), r.Aborts.Count(), r.Range.String()}
	if !slices.Equal(counts, []string{"at least 0", "1", "at least 1", "66.7%"}) || r.Requirements[0].Idle() {
		t.Errorf("%q", counts)
	}
}

// To show that a + b < 5000 always holds takes all the states.
func TestAHardPruningTakesTurnsWithTheChecks(t *testing.T) {
	t.Parallel()
	const queries = "<queries><query><formula>E&lt;&gt; P.B</formula></query></queries></nta>"
	sketch := rig.Sketch("int a, b;", "P", "P\nA -> A; ; ; ; a = (a + 1) % 300\nA -> A; ; ; ; b = (b + 1) % 300\nA -> B; ; a + b < 5000")
	model := pool.Model{Model: must(uppaal.Parse("m.xml", bytes.Replace([]byte(sketch), []byte("</nta>"), []byte(queries), 1)))}
	p := must(model.Mutate(t.Context(), pool.Scope{}, mutate.Options{Operators: []string{"tmi", "icb"}}))
	var stages []string
	inTurns := must(Run(t.Context(), p, Options{Progress: func(p Progress) { stages = slices.Compact(append(stages, p.Stage)) }}))
	if len(stages) < 3 || stages[1] != "scoring" || stages[2] != "pruning" {
		t.Errorf("the stages are %q", stages)
	}
	inOrder := must(Of(t.Context(), must(p.Prune(t.Context(), dedup.Options{})), Options{}))
	sameStatus := func(a, b pool.Record) bool { return a.Status == b.Status && a.Status != pool.Undecided }
	if inTurns.Range != inOrder.Range || !slices.EqualFunc(inTurns.Mutants, inOrder.Mutants, sameStatus) {
		t.Errorf("the score is %s in turns, and else %s", inTurns.Range, inOrder.Range)
	}
}
