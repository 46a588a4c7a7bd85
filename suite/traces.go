package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"muppa/internal/format/folder"
	"muppa/internal/format/tron"
	"muppa/pool"
	"muppa/ta"
	"muppa/testgen"
)

// A Trace is a named sequence of delays and visible actions, as in a file for
// UPPAAL TRON. It kills a mutant if exactly one of base and mutant can perform it.
type Trace struct {
	Name  string    `json:"name"`
	Mark  Mark      `json:"mark"`
	Steps []ta.Step `json:"steps"` // with no edges; only the last may lack its action
}

// A Mark says what the base does with a trace. It is "" where that is not known.
type Mark string

// The marks.
const (
	MustAllow  = Mark(tron.MustAllow)
	MustForbid = Mark(tron.MustForbid)
)

func traceOf(f tron.File) Trace {
	t := Trace{Name: f.Name, Mark: Mark(f.Mark), Steps: make([]ta.Step, len(f.Steps))}
	for i, step := range f.Steps {
		t.Steps[i] = ta.Step{Delay: step.Delay, Action: step.Action}
	}
	return t
}

func (t Trace) file() tron.File {
	f := tron.File{Name: t.Name, Mark: tron.Mark(t.Mark)}
	for _, step := range t.Steps {
		f.Steps = f.Steps.Then(step.Delay, step.Action)
	}
	return f
}

// Read reads the .trn files of a folder. Only one from [Suite.Write] may hold no trace.
func Read(dir string) ([]Trace, error) {
	files, err := tron.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := folder.Read(dir)
	switch ours := manifest != nil && manifest.Kind == tracesKind; {
	case err != nil:
		return nil, err
	case ours && manifest.Incomplete:
		return nil, fmt.Errorf("%s: the run that wrote this suite did not finish; run testgen again", dir)
	case !ours && len(files) == 0:
		return nil, fmt.Errorf("%s holds no trace (a file that ends in .trn)", dir)
	}
	traces := make([]Trace, len(files))
	for i, f := range files {
		traces[i] = traceOf(f)
	}
	return traces, nil
}

// benched gives the member that each mutant of a bench is.
type benched []int

func (b benched) members(mutants []int) []int {
	members := make([]int, len(mutants))
	for k, m := range mutants {
		members[k] = b[m]
	}
	return members
}

// newBench puts the kept mutants beside the base.
func newBench(p *pool.Pruning, w pool.Work) (*testgen.Bench, benched, error) {
	if !p.InMemory() {
		return nil, nil, errors.New("traces need the mutants of one model, made in memory")
	}
	kept := p.Kept()
	bench, err := testgen.NewBench(p.BaseModel, p.Networks(kept), testgen.Options(w))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p.Base.Document.Path, err)
	}
	return bench, kept, nil
}

// An Answer says what the base does with a trace, and which members it kills.
type Answer struct {
	Base   Mark        // "" if that is undecided
	Reason pool.Reason // why it is
	Kills  []int
}

// A Trial is what some traces do to the kept mutants.
type Trial struct {
	Answers   []Answer      // by trace
	Undecided map[int]error // by member, why some trace is undecided on it or on the base
	Warnings  []string
}

// Run gives each trace to the base and to the kept mutants.
func Run(ctx context.Context, p *pool.Pruning, traces []Trace, w pool.Work) (*Trial, error) {
	bench, kept, err := newBench(p, w)
	if err != nil {
		return nil, err
	}
	steps := make([]tron.Trace, len(traces))
	for t, trace := range traces {
		steps[t] = trace.file().Steps
	}
	results, errs := bench.Run(ctx, steps)
	trial := &Trial{Undecided: map[int]error{}}
	isUnknown := func(step ta.Step) bool { return step.Action != "" && !bench.Knows(step.Action) }
	for t, r := range results {
		trace := traces[t]
		trial.Answers = append(trial.Answers, Answer{Mark(r.Base), pool.Reason{Err: r.Err}, kept.members(r.Kills)})
		if k := slices.IndexFunc(trace.Steps, isUnknown); k >= 0 {
			trial.Warnings = append(trial.Warnings, fmt.Sprintf("%s: neither the base nor a kept mutant has the action %s", trace.Name, trace.Steps[k].Action))
		} else if trace.Mark != "" && r.Err == nil && trace.Mark != Mark(r.Base) {
			trial.Warnings = append(trial.Warnings, fmt.Sprintf("%s is marked %s, but the base does the opposite", trace.Name, trace.Mark))
		}
	}
	for m, err := range errs {
		if err != nil {
			trial.Undecided[kept[m]] = err
		}
	}
	return trial, nil
}
