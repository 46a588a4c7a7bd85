package muppa_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muppa/dedup"
	"muppa/pool"
	"muppa/stbe"
	"muppa/verify"
)

// requireVerdict checks a pair in both orders.
func requireVerdict(t *testing.T, a, b string, scope pool.Scope, want string) {
	t.Helper()
	for _, pair := range [][2]string{{a, b}, {b, a}} {
		d, _, err := pool.Check(t.Context(), pair[0], pair[1], scope, pool.Work{})
		if err != nil || d.Verdict.String() != want || (d.Witness != nil) != (d.Verdict == stbe.Different) {
			t.Errorf("%s in scope %+v: %+v (%v), want %s", pair, scope, d, err, want)
		}
	}
}

func TestPairsDecidedByRegions(t *testing.T) {
	t.Parallel()
	rows := table(t, "regions/verdicts.tsv")
	for _, row := range rows {
		a, b := published(t, "regions/"+row[0]+".xml"), published(t, "regions/"+row[1]+".xml")
		requireVerdict(t, a, b, pool.Scope{ActionsOnly: true}, row[2])
		requireVerdict(t, a, b, pool.Scope{}, row[3])
	}
	if len(rows) != 480 {
		t.Errorf("%d pairs are checked", len(rows))
	}
}

func TestPairsOfTChecker(t *testing.T) {
	t.Parallel()
	for _, row := range table(t, "peer/verdicts.tsv") {
		if *full || row[3] != "construction" {
			requireVerdict(t, published(t, "peer/"+row[0]+".xml"), published(t, "peer/"+row[1]+".xml"), pool.Scope{ActionsOnly: true}, row[2])
		}
	}
}

func TestClassesOfThePublishedPools(t *testing.T) {
	t.Parallel()
	unordered := func(lines []string) []string {
		for i, line := range lines {
			lines[i] = strings.Join(slices.Sorted(strings.FieldsSeq(line)), " ")
		}
		return slices.Sorted(slices.Values(lines))
	}
	for _, name := range []string{"ca", "gc", "cgc"} {
		dir := published(t, "paper/pools/"+name)
		want := unordered(slices.Collect(strings.Lines(string(must(os.ReadFile(dir + ".classes"))))))
		models := must(pool.Read(t.Context(), []string{dir}, pool.Scope{Process: "Template"}, pool.ReadOptions{}))
		for _, strategy := range dedup.Strategies() {
			if strategy != dedup.Split && name != "ca" && (name != "gc" || !*full) {
				continue
			}
			for _, jobs := range []int{1, 2, 7} {
				p := must(models.Prune(t.Context(), dedup.Options{Strategy: strategy, Jobs: jobs}))
				if got := unordered(classes(t, p)); !slices.Equal(got, want) {
					t.Errorf("%s, %s, %d jobs: %d classes are not the %d known", name, strategy, jobs, len(got), len(want))
				}
				if strategy == dedup.Split && 5*p.Stats.Checks > 6*p.Stats.Models {
					t.Errorf("%s, %d jobs: %+v", name, jobs, p.Stats)
				}
			}
		}
	}
}

func TestAnswersThatUPPAALStored(t *testing.T) {
	t.Parallel()
	verified := map[string][]pool.Answer{}
	for _, row := range table(t, "corpus/stored-answers.tsv") {
		want := map[string]verify.Verdict{"success": verify.Holds, "failure": verify.Violated}[row[2]]
		switch { // the models were edited after these were stored
		case row[0] == "falseacceptance.xml" && strings.Contains(row[1], "P.z"):
			want = verify.Skipped // P has no z
		case row[0] == "nrtlkexample.xml" && strings.Contains(row[1], "P.x1 < 3"):
			want = verify.Violated // s1 has no invariant, so P can wait there
		}
		if verified[row[0]] == nil {
			verified[row[0]] = mustVerify(t, published(t, "corpus/"+row[0]), pool.Scope{}).Answers
		}
		answers := verified[row[0]]
		i := slices.IndexFunc(answers, func(a pool.Answer) bool { return a.Requirement == row[1] })
		if i < 0 || answers[i].Verdict != want {
			t.Errorf("%s: %s is not %s in %v", row[0], row[1], want, answers)
		}
	}
}

func TestQueriesOfUPPAALsDemosHold(t *testing.T) {
	t.Parallel()
	for name, queries := range map[string]int{"train-gate.xml": 14, "fischer.xml": 3, "2doors.xml": 7, "bridge.xml": 7} {
		answers := mustVerify(t, published(t, "corpus/"+name), pool.Scope{}).Answers
		if len(answers) != queries || slices.ContainsFunc(answers, func(a pool.Answer) bool { return a.Verdict != verify.Holds }) {
			t.Errorf("%s: %v", name, answers)
		}
	}
}

func TestTheVikingsNeedAnHour(t *testing.T) {
	const safe = "E<> Viking1.safe and Viking2.safe and Viking3.safe and Viking4.safe and time <= "
	scope := pool.Scope{Queries: []string{writeFile(t, "hour.q", safe+"60\n"+safe+"59")}}
	answers := mustVerify(t, published(t, "corpus/bridge.xml"), scope).Answers
	if last := answers[len(answers)-2:]; last[0].Verdict != verify.Holds || last[0].Run == nil || last[1].Verdict != verify.Violated {
		t.Errorf("%+v", last)
	}
}

func TestWeakenedFischerDiffers(t *testing.T) {
	t.Parallel()
	base := published(t, "corpus/fischer.xml")
	weakened := writeFile(t, filepath.Base(base), strings.Replace(string(must(os.ReadFile(base))), "x&gt;k", "x&gt;k - 1", 1))
	requireVerdict(t, base, weakened, pool.Scope{}, "different")
	if mutex := mustVerify(t, weakened, pool.Scope{}).Answers[0]; mutex.Verdict != verify.Violated {
		t.Errorf("%+v", mutex)
	}
}
