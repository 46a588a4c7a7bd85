package verify_test

import (
	"slices"
	"testing"

	"muppa/internal/engine/explore"
	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/ta"
	"muppa/verify"
)

// requireJudgements compares each judgement, which builds on the base's states and runs,
// with a check of the mutant that shares nothing. The plain requirements are for that check.
func requireJudgements(t *testing.T, tally rig.Tally, s *rig.Subject, base verify.Pass, plain []verify.Requirement, o verify.JudgeOptions, sample mutate.Options) {
	t.Helper()
	made, err := mutate.Generate(t.Context(), s.Program, sample)
	if err != nil {
		t.Fatal(err)
	}
	networks := make([]*ta.Network, len(made.Mutants))
	for i, m := range made.Mutants {
		networks[i] = m.Network
	}
	baseline := verify.CheckBase(t.Context(), s.Network, []verify.Pass{base}, o.Options)
	defer baseline.Release()
	onBase := verify.Check(t.Context(), ta.NewSemantics(s.Network, base.Reading), plain, verify.Options{}).Results
	judge, all := baseline.Judge(networks, o), make([]int, len(networks))
	for i := range all {
		all[i] = i
	}
	judge.Run(t.Context(), all, 0)
	for i := range networks {
		j := judge.Judgement(t.Context(), i)
		want, differs, complete := verify.Check(t.Context(), ta.NewSemantics(networks[i], base.Reading), plain, verify.Options{}), false, true
		for k, r := range j.Results[0] {
			verdict := want.Results[k].Verdict
			differs, complete = differs || verdict != onBase[k].Verdict, complete && r.Verdict != verify.Undecided
			if r.Verdict != verdict && (r.Verdict != verify.Undecided || o.Matrix && o.Budget.States == 0) {
				t.Fatalf("%s, requirement %d: %s (%v), want %s\n%s", made.Mutants[i].ID, k, r.Verdict, r.Reason, verdict, s)
			}
		}
		if j.Killed != differs && (j.Killed || complete || o.Budget.States == 0) {
			t.Fatalf("%s is killed: %t\n%s", made.Mutants[i].ID, j.Killed, s)
		}
		tally[map[bool]string{true: "killed", false: "not killed"}[j.Killed]]++
	}
}

func TestJudgementsAgreeWithPlainChecks(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 120) {
		q := randomQuestion(t, g)
		texts := q.texts[:1+g.IntN(len(q.texts))]
		sem, requirements := prepare(t, q.Subject, texts...)
		o := verify.JudgeOptions{Jobs: 1 + g.IntN(2), TimeLock: g.IntN(2) == 0, Matrix: g.IntN(2) == 0}
		if g.IntN(4) == 0 {
			o.Budget = explore.Budget{States: 1 + g.IntN(30)}
		}
		sample := mutate.Options{Operators: []string{"all"}, Sample: 60, Seed: g.Uint64(), Order: 1 + g.IntN(4)/3}
		t.Run("", func(t *testing.T) {
			t.Logf("%q", texts)
			requireJudgements(t, tally, q.Subject, verify.Pass{Reading: sem.Reading(), Requirements: requirements}, requirements, o, sample)
		})
	}
	tally.Require(t, 500, "killed", "not killed")
}

func TestSymmetryChangesNoVerdict(t *testing.T) {
	t.Parallel()
	queries := []string{
		"A[] forall (i : id_t) forall (j : id_t) P(i).L2 && P(j).L2 imply i == j",
		"E<> forall (i : id_t) P(i).L1 && flag[i]",
		"A[] forall (i : id_t) P(i).L1 imply P(i).x <= 2",
		"E<> exists (i : id_t) P(i).L2 && last != i && P(i).x > 3",
		"A[] not deadlock",
	}
	tally := rig.Tally{}
	for g := range rig.Generators(t, 25) {
		s := rig.Load(t, rig.Symmetric(g), ta.Reading{})
		sem, plain := prepare(t, s, queries...)
		symmetric := slices.Clone(plain)
		for i := range symmetric {
			symmetric[i].Symmetric = true
		}
		if s.Network.Symmetry() != nil {
			tally["symmetric"]++
		}
		o := verify.JudgeOptions{Matrix: true}
		sample := mutate.Options{Operators: []string{"all"}, Sample: 12, Seed: g.Uint64()}
		requireJudgements(t, tally, s, verify.Pass{Reading: sem.Reading(), Requirements: symmetric}, plain, o, sample)
	}
	tally.Require(t, 15, "symmetric", "killed", "not killed")
}

// Without the urgent edge, time passes in states that the base has left at once.
func TestAnEditCanEnableEdgesThatItDoesNotTouch(t *testing.T) {
	xml := rig.Sketch("clock x; urgent broadcast chan go;", "P, Q", "P\nA -> B; ; ; go!", "Q\nC -> D; ; ; go?\nC -> Late; ; x > 1")
	s := rig.Load(t, xml, ta.Reading{})
	sem, requirements := prepare(t, s, "A[] not Q.Late")
	tally, sample := rig.Tally{}, mutate.Options{Operators: []string{"tmi"}}
	requireJudgements(t, tally, s, verify.Pass{Reading: sem.Reading(), Requirements: requirements}, requirements, verify.JudgeOptions{}, sample)
	tally.Require(t, 2, "killed")
}
