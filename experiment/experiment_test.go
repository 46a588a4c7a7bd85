package experiment

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/beevik/etree"

	"muppa/dedup"
	"muppa/internal/examples"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func example(name string) *pool.Model {
	return &pool.Model{Model: must(uppaal.Parse(name, must(examples.FS.ReadFile(name))))}
}

func station(t *testing.T, name string) *Subject {
	return NewSubject(name, must(example("ca.xml").Mutate(t.Context(), pool.Scope{}, mutate.Options{})))
}

// written returns a folder with mutants of an example.
func written(t *testing.T, name string, o mutate.Options) string {
	dir, model := t.TempDir(), example(name)
	if err := model.WriteMutants(t.Context(), pool.Output{Dir: dir}, must(model.Mutants(t.Context(), "", o)), pool.Scope{}, pool.Work{}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, dir string) *pool.Pool {
	return must(pool.Read(t.Context(), []string{dir}, pool.Scope{}, pool.ReadOptions{}))
}

func small() Protocol {
	p := Paper()
	p.Samples, p.Repetitions, p.Size = 2, 2, 6
	return p
}

func checking(name string, check dedup.Checker) Approach {
	return Approach{name, dedup.ParallelTI, func(*pool.Pool) (dedup.Checker, func(), error) { return check, func() {}, nil }}
}

func TestRuns(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r := must(small().Run(t.Context(), []*Subject{station(t, "CA")}))
	if len(r.Runs) != 2*2*4 {
		t.Fatalf("%d runs", len(r.Runs))
	}
	for _, run := range r.Runs {
		all := run.Approach == "sequential" || run.Approach == "parallel"
		if run.Checked+run.Inferred != 15 || all && run.Inferred != 0 || run.Approach == "split" && run.Inferred == 0 ||
			math.Abs(run.ACT*15-run.Seconds) > 1e-12 || run.Classes < 1 || run.TimedOut || run.Undecided > 0 {
			t.Errorf("%+v", run)
		}
	}
	if left := must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSamplesDependOnTheSeedAlone(t *testing.T) {
	p, s := small(), station(t, "CA")
	p.Approaches, p.Repetitions = p.Approaches[3:], 1
	alone := must(p.Run(t.Context(), []*Subject{s})).Subjects[0].Samples
	if second := must(p.Run(t.Context(), []*Subject{station(t, "other"), s})).Subjects[1].Samples; !reflect.DeepEqual(alone, second) {
		t.Errorf("one seed drew %v and %v", alone, second)
	}
	if slices.Equal(alone[0], alone[1]) || len(slices.Compact(slices.Clone(alone[0]))) != p.Size {
		t.Errorf("repeats in %v", alone)
	}
	p.Seed++
	if reflect.DeepEqual(alone, must(p.Run(t.Context(), []*Subject{s})).Subjects[0].Samples) {
		t.Error("two seeds drew the same")
	}
}

func TestEveryRunReadsItsFiles(t *testing.T) {
	dir, p := written(t, "ca.xml", mutate.Options{Sample: 6}), small()
	subject := NewSubject("CA", read(t, dir))
	p.Work.Progress = func(int, int) { _ = os.Remove(subject.models.Members[0].Path) }
	r, err := p.Run(t.Context(), []*Subject{subject})
	if len(r.Runs) != 1 || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%d runs, then %v", len(r.Runs), err)
	}
}

func TestPartitionsMustAgree(t *testing.T) {
	p := small()
	p.Approaches = append(p.Approaches, checking("credulous", func(context.Context, int, int) stbe.Result {
		return stbe.Result{Verdict: stbe.Bisimilar}
	}))
	r, err := p.Run(t.Context(), []*Subject{station(t, "CA")})
	if !errors.Is(err, ErrPartitions) || !strings.Contains(err.Error(), "credulous finds") || len(r.Runs) != 5 {
		t.Errorf("%d runs, then %v", len(r.Runs), err)
	}
}

func TestCutoff(t *testing.T) {
	p := small()
	p.Cutoff, p.Approaches = 20*time.Millisecond, []Approach{checking("stuck", func(ctx context.Context, _, _ int) stbe.Result {
		<-ctx.Done()
		return stbe.Result{Reason: context.Cause(ctx)}
	})}
	r := must(p.Run(t.Context(), []*Subject{station(t, "CA")}))
	if s := r.Summaries()[0]; s.Runs != 4 || s.TimedOut != 4 || r.Runs[0].Inferred != 0 || !errors.Is(r.Runs[0].Reason, errCutoff) {
		t.Errorf("%+v, first %+v", s, r.Runs[0])
	}
}

func TestStoppingKeepsFinishedRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := small()
	p.Work.Progress = func(done, _ int) {
		if done == 3 {
			cancel()
		}
	}
	if r, err := p.Run(ctx, []*Subject{station(t, "CA")}); len(r.Runs) != 3 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d runs, then %v", len(r.Runs), err)
	}
}

func TestRefusals(t *testing.T) {
	s := station(t, "CA")
	for want, change := range map[string]func(*Protocol){
		"at least 2 mutants":   func(p *Protocol) { p.Size = 1 },
		"CA has only":          func(p *Protocol) { p.Size = 1000 },
		"at most 1000000 runs": func(p *Protocol) { p.Samples, p.Repetitions = math.MaxInt, math.MaxInt },
		"two approaches":       func(p *Protocol) { p.Approaches[1] = p.Approaches[0] },
	} {
		p := small()
		change(&p)
		if _, err := p.Run(t.Context(), []*Subject{s}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := small().Run(t.Context(), []*Subject{s, s}); err == nil {
		t.Error("two subjects share a name")
	}
}

func TestBrokenFilesAreNotDrawn(t *testing.T) {
	dir := written(t, "ca.xml", mutate.Options{Sample: 6})
	if err := os.WriteFile(filepath.Join(dir, "broken.xml"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := NewSubject("CA", read(t, dir))
	if r := must(small().Run(t.Context(), []*Subject{s})); len(s.Faults) != 1 || slices.Contains(r.Subjects[0].Samples[0], "broken") {
		t.Errorf("faults %v, samples %v", s.Faults, r.Subjects[0].Samples)
	}
}

func TestMutatedProcess(t *testing.T) {
	for _, c := range []struct{ model, template, want string }{
		{"crossing.xml", "Gate", "Gate"},
		{"crossing.xml", "Train", ""}, // it has two instances
		{"crossing.xml", "", ""},
		{"ca.xml", "", ""},
	} {
		models := read(t, written(t, c.model, mutate.Options{Template: c.template, Operators: []string{"tmi"}}))
		if got := mutatedProcess(t.Context(), models); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPublishedPoolsAreAboutOneProcess(t *testing.T) {
	const dir = "../../shared/data/paper/pools/ca"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the published pools are absent")
	}
	if got := mutatedProcess(t.Context(), read(t, dir)); got != "Template" {
		t.Errorf("got %q", got)
	}
}

func TestSpread(t *testing.T) {
	if got := spread([]float64{1, 2, 4, 9}); got != (Spread{1, 1.75, 3, 5.25, 9, 4}) {
		t.Errorf("%+v", got)
	}
	if got := spread([]float64{2}); got != (Spread{2, 2, 2, 2, 2, 2}) {
		t.Errorf("%+v", got)
	}
}

func TestWrite(t *testing.T) {
	const name = `=<script>"a,b"`
	r, dir := &Result{}, t.TempDir()
	for _, act := range []float64{1e-3, 1e-2, 1e-2, 1e-2, 0.5} {
		r.Runs = append(r.Runs, Run{Subject: name, Approach: "slow", ACT: act}, Run{Subject: name, Approach: "fast", ACT: 1e-3})
	}
	for range 2 {
		if err := r.Write(t.Context(), pool.Output{Dir: dir}); err != nil {
			t.Fatal(err)
		}
	}
	rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(dir, "runs.csv")))))).ReadAll())
	if len(rows) != 11 || rows[1][0] != "'"+name || rows[1][5] != "0.001000000" {
		t.Errorf("%q", rows)
	}
	doc := etree.NewDocument()
	if err := doc.ReadFromFile(filepath.Join(dir, "act.svg")); err != nil {
		t.Fatal(err)
	}
	if got := doc.FindElement("//text[@class='subject']").Text(); got != name || len(doc.FindElements("//circle")) != 2 {
		t.Errorf("subject %q with %d outliers", got, len(doc.FindElements("//circle")))
	}
	// The axis spans three decades, and the medians lie one and no decade above its foot.
	for i, median := range doc.FindElements("//line[@class='median']") {
		if got, want := median.SelectAttrValue("y1", ""), fmt.Sprintf("%.1f", plotTop+plotHeight*float64(2+i)/3); got != want {
			t.Errorf("median %d at %s, want %s", i, got, want)
		}
	}
	if CheckOutput(t.Context(), pool.Output{Dir: written(t, "ca.xml", mutate.Options{Sample: 1})}) == nil {
		t.Error("a folder of mutants takes results")
	}
}
