package verify_test

import (
	"errors"
	"slices"
	"testing"

	"muppa/internal/engine/explore"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
	"muppa/uppaal/compile"
	"muppa/uppaal/syntax"
	"muppa/verify"
)

// prepare returns the semantics of a model that sees what the queries speak of.
func prepare(t *testing.T, s *rig.Subject, queries ...string) (*ta.Semantics, []verify.Requirement) {
	t.Helper()
	kinds := [...]verify.Kind{
		syntax.Possibly: verify.Possibly, syntax.Invariantly: verify.Invariantly, syntax.PotentiallyAlways: verify.PotentiallyAlways,
		syntax.Eventually: verify.Eventually, syntax.LeadsTo: verify.LeadsTo,
	}
	var atoms compile.Atoms
	requirements := make([]verify.Requirement, len(queries))
	for i, text := range queries {
		err := s.Program.Resolve(compile.Source{Text: text}, &atoms, func(r *compile.Resolver) {
			q := r.Query(text)
			if requirements[i] = (verify.Requirement{Kind: kinds[q.Kind], P: r.Formula(q.P)}); q.Q != nil {
				requirements[i].Q = r.Formula(q.Q)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	reading := *s.Readings[0]
	reading.Observations = s.Program.Observations(&atoms)
	return ta.NewSemantics(s.Network, &reading), requirements
}

// A question is a random system with some queries.
type question struct {
	*rig.Subject
	regions *oracle.System
	queries []oracle.Query
	texts   []string
}

func randomQuestion(t *testing.T, g *oracle.Generator) question {
	n := g.Network()
	view := g.View(n)
	view.Observed = nil
	q := question{regions: &oracle.System{Network: n, View: view}}
	q.Subject = rig.Compile(t, q.regions)
	for range 6 {
		query := g.Query(n)
		q.queries, q.texts = append(q.queries, query), append(q.texts, n.QueryText(query))
	}
	return q
}

func (q question) check(t *testing.T, o verify.Options, texts ...string) verify.Outcome {
	sem, requirements := prepare(t, q.Subject, texts...)
	return verify.Check(t.Context(), sem, requirements, o)
}

func TestQueriesAgreeWithRegions(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 300) {
		q := randomQuestion(t, g)
		want := q.regions.Answers(q.queries)
		if want == nil {
			tally["too large"]++
			continue
		}
		together := q.check(t, verify.Options{TimeLock: g.IntN(2) == 0}, q.texts...).Results
		for i, text := range q.texts {
			tally[want[i]]++
			tally[q.queries[i].Kind+" "+want[i]]++
			// Alone, a query keeps fewer clocks alive and lets zones widen further.
			for _, r := range []verify.Result{together[i], q.check(t, verify.Options{}, text).Results[0]} {
				if r.Verdict.String() != want[i] {
					t.Fatalf("%s: %s (%v), want %s\n%s", text, r.Verdict, r.Reason, want[i], q)
				}
				shown := r.Verdict == verify.Error || (r.Verdict == verify.Holds) == (text[0] == 'E')
				if shown != (r.Run != nil) {
					t.Fatalf("%s: %s with the run %v\n%s", text, r.Verdict, r.Run, q)
				}
				q.requirePossible(t, r.Run)
			}
		}
	}
	tally.Require(t, 20, "error", "E<> holds", "E<> violated", "A[] holds", "A[] violated", "E[] holds", "E[] violated",
		"A<> holds", "A<> violated", "--> holds", "--> violated")
}

func (q question) requirePossible(t *testing.T, run *verify.Run) {
	t.Helper()
	if run != nil && len(run.Steps) > 0 && len(rig.Replay(t, q.regions, run.Steps)) == 0 {
		t.Fatalf("the model cannot make the run %+v\n%s", *run, q)
	}
}

func TestEveryMeansGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 150) {
		q := randomQuestion(t, g)
		want := q.check(t, verify.Options{}, q.texts...).Results
		sem, requirements := prepare(t, q.Subject, q.texts...)
		ways, sliced := verify.CheckEachWay(t.Context(), sem, requirements)
		tally["sliced"] += sliced
		for means, results := range ways {
			for i, r := range results {
				if r.Verdict != want[i].Verdict {
					t.Fatalf("%s by %s: %s (%v), want %s\n%s", q.texts[i], means, r.Verdict, r.Reason, want[i].Verdict, q)
				}
				q.requirePossible(t, r.Run)
			}
		}
		tally[want[0].Verdict.String()]++
	}
	tally.Require(t, 20, "holds", "violated")
}

func TestTimeLocksAgreeWithRegions(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 150) {
		q := randomQuestion(t, g)
		want := verify.Skipped
		switch aborts, known := q.regions.Aborts(); {
		case !known:
			continue
		case !aborts:
			locks, known := q.regions.TimeLock()
			if !known {
				continue
			}
			if want = verify.Holds; locks {
				want = verify.Violated
			}
		}
		tally[want.String()]++
		r := q.check(t, verify.Options{TimeLock: true}, q.texts[:g.IntN(2)]...).TimeLock
		if r.Verdict != want {
			t.Fatalf("freedom from time-locks: %s (%v), want %s\n%s", r.Verdict, r.Reason, want, q)
		}
		q.requirePossible(t, r.Run)
	}
	tally.Require(t, 30, "holds", "violated")
}

func TestSmallBudgetsNeverChangeAVerdict(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 300) {
		q := randomQuestion(t, g)
		results := func(budget explore.Budget) []verify.Result {
			out := q.check(t, verify.Options{Budget: budget, Aborts: true}, q.texts...)
			return append(out.Results, out.Abort)
		}
		want, names := results(explore.Budget{}), append(slices.Clone(q.texts), "aborts")
		for _, budget := range []explore.Budget{{States: 1 + g.IntN(5)}, {States: 5 + g.IntN(30)}, {Memory: 1 + g.IntN(20_000)}} {
			for i, r := range results(budget) {
				tally[r.Verdict.String()]++
				ranOut := errors.Is(r.Reason, explore.ErrStates) || errors.Is(r.Reason, explore.ErrMemory)
				if r.Verdict != want[i].Verdict && (r.Verdict != verify.Undecided || !ranOut) {
					t.Fatalf("%s with %+v: %s (%v), want %s\n%s", names[i], budget, r.Verdict, r.Reason, want[i].Verdict, q)
				}
			}
		}
	}
	tally.Require(t, 30, "holds", "violated", "error", "undecided")
}

func TestAnInterruptionNeverChangesAVerdict(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 60) {
		q := randomQuestion(t, g)
		sem, requirements := prepare(t, q.Subject, q.texts...)
		want := verify.Check(t.Context(), sem, requirements, verify.Options{}).Results
		for after := range 40 {
			for i, r := range verify.Check(rig.Ending(after), sem, requirements, verify.Options{}).Results {
				tally[r.Verdict.String()]++
				if r.Verdict != want[i].Verdict && r.Verdict != verify.Undecided {
					t.Fatalf("%s, interrupted after %d looks: %s, want %s\n%s", q.texts[i], after, r.Verdict, want[i].Verdict, q)
				}
			}
		}
	}
	tally.Require(t, 100, "holds", "violated", "undecided")
}
