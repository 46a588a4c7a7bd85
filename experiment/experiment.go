// Package experiment times ways of finding duplicate mutants, by the protocol of
// Betancourt, Aranda and Ortiz, "Applying parallelism to a bisimulation algorithm
// to improve efficiency in software testing of time-critical systems" (2023).
//
// Random samples are drawn from the pool of each [Subject], and every sample goes
// to every [Approach] several times. The clock of a run starts before its files
// are read and stops when the partition is out; runs share nothing. The measure
// is ACT, the average comparison time: that time divided by the number of pairs,
// whether they were checked or inferred.
//
// A [Result] holds the raw runs. Summaries and the plot are derived from them.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"muppa/dedup"
	"muppa/pool"
)

// An Approach is a strategy with the checker that compares its pairs.
type Approach struct {
	Name     string
	Strategy dedup.Strategy

	// Attach, unless nil, gives a checker for a pool in place of muppa's own. It is
	// called in each run, on the clock.
	Attach func(*pool.Pool) (checker dedup.Checker, release func(), err error)
}

// A Protocol says what to run. Start from [Paper].
type Protocol struct {
	Samples     int // drawn from each subject
	Size        int // mutants in a sample
	Repetitions int // of each sample with each approach
	Seed        uint64
	Cutoff      time.Duration // of one run
	Approaches  []Approach
	Work        pool.Work // its progress counts runs
}

// Paper returns the paper's protocol, with muppa's strategies as the approaches.
func Paper() Protocol {
	p := Protocol{Samples: 5, Size: 10, Repetitions: 5, Seed: 1, Cutoff: 15 * time.Minute}
	for _, strategy := range dedup.Strategies() {
		p.Approaches = append(p.Approaches, Approach{Name: string(strategy), Strategy: strategy})
	}
	return p
}

// A Run is one sample given to one approach once.
type Run struct {
	Subject    string  `json:"subject"`
	Approach   string  `json:"approach"`
	Sample     int     `json:"sample"`     // from 1
	Repetition int     `json:"repetition"` // from 1
	Seconds    float64 `json:"seconds"`
	ACT        float64 `json:"act"` // in seconds
	Checked    int     `json:"pairs_checked"`
	Inferred   int     `json:"pairs_inferred"` // 0 if the run timed out
	Classes    int     `json:"classes"`
	TimedOut   bool    `json:"timed_out"`
	Undecided  int     `json:"undecided"` // mutants
	Reason     error   `json:"-"`         // why the first of them is
}

// A Result is what an experiment has measured.
type Result struct {
	Seed     uint64
	Subjects []Drawn
	Runs     []Run
}

// ErrPartitions marks two runs that sort one sample into different classes.
var ErrPartitions = errors.New("the partitions differ")

// maxRuns is far more than anyone waits for, and keeps the result in memory.
const maxRuns = 1_000_000

// Run runs the experiment. It stops when two partitions differ or the context
// ends, and then returns the finished runs along with the error.
func (p Protocol) Run(ctx context.Context, subjects []*Subject) (*Result, error) {
	result := &Result{Seed: p.Seed}
	if err := p.validate(subjects); err != nil {
		return result, err
	}
	dir, err := os.MkdirTemp("", "muppa-experiment-")
	if err != nil {
		return result, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, subject := range subjects {
		drawn, err := p.draw(ctx, subject, dir)
		if err != nil {
			return result, err
		}
		result.Subjects = append(result.Subjects, drawn)
	}
	for _, drawn := range result.Subjects {
		for sample := range drawn.Samples {
			if err := p.runSample(ctx, result, drawn, sample); err != nil {
				return result, err
			}
		}
	}
	return result, nil
}

func (p Protocol) validate(subjects []*Subject) error {
	if p.Samples < 1 || p.Repetitions < 1 || p.Size < 2 || p.Cutoff <= 0 || len(p.Approaches) == 0 || len(subjects) == 0 {
		return errors.New("an experiment needs a subject, an approach, a sample of at least 2 mutants, a repetition and a cut-off above 0")
	}
	if p.Samples > maxRuns/p.Repetitions/len(p.Approaches)/len(subjects) {
		return fmt.Errorf("an experiment has at most %d runs", maxRuns)
	}
	for i, a := range p.Approaches {
		if slices.ContainsFunc(p.Approaches[:i], func(b Approach) bool { return a.Name == b.Name }) {
			return fmt.Errorf("two approaches are named %s", a.Name)
		}
	}
	for i, s := range subjects {
		if slices.ContainsFunc(subjects[:i], func(t *Subject) bool { return s.Name == t.Name }) {
			return fmt.Errorf("two subjects are named %s", s.Name)
		}
		if len(s.valid) < p.Size {
			return errors.Join(append([]error{
				fmt.Errorf("a sample takes %d mutants, but %s has only %d that can be compared", p.Size, s.Name, len(s.valid)),
			}, s.Faults[:min(1, len(s.Faults))]...)...)
		}
	}
	return nil
}

// runSample lets the approaches take turns, so that a change in the machine's
// load falls on all alike.
func (p Protocol) runSample(ctx context.Context, result *Result, drawn Drawn, sample int) error {
	var first partition
	for repetition := range p.Repetitions {
		for _, approach := range p.Approaches {
			run, records, err := p.measure(ctx, approach, drawn.files[sample], drawn.scope)
			if err != nil {
				return err
			}
			run.Subject, run.Sample, run.Repetition = drawn.Name, sample+1, repetition+1
			result.Runs = append(result.Runs, run)
			if p.Work.Progress != nil {
				p.Work.Progress(len(result.Runs), len(result.Subjects)*p.Samples*p.Repetitions*len(p.Approaches))
			}
			if run.Undecided > 0 {
				continue
			}
			if first.records == nil {
				first = partition{approach.Name, records}
			} else if err := first.agrees(partition{approach.Name, records}, drawn.Samples[sample]); err != nil {
				return fmt.Errorf("%s, sample %d: %w", drawn.Name, run.Sample, err)
			}
		}
	}
	return nil
}

var errCutoff = errors.New("the run was cut off")

func (p Protocol) measure(ctx context.Context, approach Approach, files []string, scope pool.Scope) (Run, []pool.Record, error) {
	runtime.GC() // no run pays for the garbage of another
	limited, stop := context.WithTimeoutCause(ctx, p.Cutoff, errCutoff)
	defer stop()
	o := dedup.Options{Strategy: approach.Strategy, Jobs: p.Work.Jobs, Budget: p.Work.Budget}
	if o.Strategy == dedup.Sequential {
		o.Jobs = 1
	}

	start := time.Now()
	models, err := pool.Read(limited, files, scope, pool.ReadOptions{Jobs: o.Jobs})
	if err != nil {
		return Run{}, nil, err
	}
	if approach.Attach != nil {
		var release func()
		o.Checker, release, err = approach.Attach(models)
		if err != nil {
			return Run{}, nil, err
		}
		defer release()
	}
	pruning, err := models.Prune(limited, o)
	seconds := time.Since(start).Seconds()
	if err != nil {
		return Run{}, nil, err
	}

	pairs := len(files) * (len(files) - 1) / 2
	run := Run{Approach: approach.Name, Seconds: seconds, ACT: seconds / float64(pairs), Checked: pruning.Stats.Checks, Classes: len(pruning.Classes)}
	for i, record := range pruning.Records {
		if record.Status == pool.Invalid {
			return Run{}, nil, fmt.Errorf("%s can no longer be compared: %w", models.Members[i].ID, record.Reason.Err)
		}
		if record.Status == pool.Undecided {
			run.Undecided++
			if run.Reason == nil {
				run.Reason = record.Reason.Err
			}
		}
	}
	run.TimedOut = run.Undecided > 0 && limited.Err() != nil
	if !run.TimedOut {
		run.Inferred = max(0, pairs-run.Checked)
	}
	return run, pruning.Records, context.Cause(ctx)
}

// A partition is the classes that an approach has found, with nothing undecided.
type partition struct {
	approach string
	records  []pool.Record
}

func (p partition) agrees(o partition, names []string) error {
	for i := range names {
		for j := range i {
			merged := p.records[i].Class == p.records[j].Class
			if merged == (o.records[i].Class == o.records[j].Class) {
				continue
			}
			if !merged {
				p, o = o, p
			}
			return fmt.Errorf("%w: %s finds %s and %s bisimilar, and %s does not", ErrPartitions, p.approach, names[j], names[i], o.approach)
		}
	}
	return nil
}
