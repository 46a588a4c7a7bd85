package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"muppa/internal/format/folder"
	"muppa/internal/format/tron"
	"muppa/ta"
	"muppa/testgen"
)

// A Trace is a named sequence of delays and visible actions, as in a file for
// UPPAAL TRON. It kills a mutant if exactly one of base and mutant can perform it.
type Trace = tron.File

// A Mark says what the base does with a trace. It is "" where that is not known.
type Mark = tron.Mark

// The marks.
const (
	MustAllow  = tron.MustAllow
	MustForbid = tron.MustForbid
)

const tracesKind = "traces"

// ReadTraces reads the .trn files of a folder. Only one from [Suite.Write] may
// hold no trace.
func ReadTraces(dir string) ([]Trace, error) {
	traces, err := tron.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := folder.Read(dir)
	switch ours := manifest != nil && manifest.Kind == tracesKind; {
	case err != nil:
		return nil, err
	case ours && manifest.Incomplete:
		return nil, fmt.Errorf("%s: the run that wrote this suite did not finish; run testgen again", dir)
	case !ours && len(traces) == 0:
		return nil, fmt.Errorf("%s holds no trace (a file that ends in .trn)", dir)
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

// bench puts the kept mutants beside the base.
func (p *Pruning) bench(w Work) (*testgen.Bench, benched, error) {
	if !p.inMemory() {
		return nil, nil, errors.New("traces need the mutants of one model, made in memory")
	}
	kept := p.Kept()
	mutants := make([]*ta.Network, len(kept))
	for k, i := range kept {
		mutants[k] = p.Members[i].Model.Network
	}
	bench, err := testgen.NewBench(p.BaseModel, mutants, testgen.Options(w))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", p.Base.Document.Path, err)
	}
	return bench, kept, nil
}

// A TraceAnswer says what the base does with a trace.
type TraceAnswer struct {
	Mark   Mark  // "" if that is undecided
	Reason error // why it is
}

// String returns allowed, forbidden or undecided.
func (a *TraceAnswer) String() string {
	switch a.Mark {
	case MustAllow:
		return "allowed"
	case MustForbid:
		return "forbidden"
	default:
		return "undecided"
	}
}

// runTraces adds the traces to the killers, and their kills to the outcomes.
func (s *Score) runTraces(ctx context.Context, traces []Trace, w Work) error {
	bench, kept, err := s.bench(w)
	if err != nil {
		return err
	}
	steps := make([]tron.Trace, len(traces))
	for t, trace := range traces {
		steps[t] = trace.Steps
	}
	results, errs := bench.Run(ctx, steps)
	for t, r := range results {
		trace := traces[t]
		s.Killers = append(s.Killers, Killer{trace.Name, kept.members(r.Kills), &TraceAnswer{r.Base, r.Err}})
		for _, m := range r.Kills {
			s.Outcomes[kept[m]].kill(trace.Name)
		}
		if k := slices.IndexFunc(trace.Steps, func(step tron.Step) bool { return step.Action != "" && !bench.Knows(step.Action) }); k >= 0 {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: neither the base nor a kept mutant has the action %s", trace.Name, trace.Steps[k].Action))
		} else if trace.Mark != tron.Unmarked && r.Err == nil && trace.Mark != r.Base {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s is marked %s, but the base does the opposite", trace.Name, trace.Mark))
		}
	}
	for m, err := range errs {
		s.Outcomes[kept[m]].doubt(err)
	}
	return nil
}
