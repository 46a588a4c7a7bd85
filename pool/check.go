package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"muppa/dedup"
	"muppa/internal/engine/parallel"
	"muppa/internal/engine/schedule"
	"muppa/stbe"
	"muppa/ta"
)

// A Difference is the outcome of comparing two models.
type Difference struct {
	Verdict stbe.Verdict
	Witness *stbe.Explanation // if they are different
	Reason  error             // if that is undecided
	States  int
}

// Check compares the models in two files, observing the requirements of both.
func Check(ctx context.Context, a, b string, scope Scope, w Work) (Difference, Comparison, error) {
	l := &listing{members: []Member{{Path: a}, {Path: b}}}
	o := ReadOptions{Jobs: w.Jobs}
	// Waking a second processor takes longer than reading a small file.
	const small = 16 << 10
	if info, err := os.Stat(a); err == nil && info.Size() < small {
		o.Jobs = 1
	}
	p, err := l.read(parallel.WithGrace(ctx), scope, o)
	if err != nil {
		return Difference{}, Comparison{}, err
	}
	budget := w.Budget.Shared()
	checker := stbe.Checker{Origins: stbe.NewOrigins(budget, w.Jobs)}
	var errs []error
	for _, m := range p.Members {
		if errs = append(errs, m.Err); m.Err == nil && !checker.Valid(m.Model) {
			errs = append(errs, fmt.Errorf("%s: %w", m.Path, dedup.ErrNoInitialState))
		}
		if a == b {
			break
		}
	}
	if err := errors.Join(errs...); err != nil {
		return Difference{}, Comparison{}, err
	}
	return compare(ctx, &checker, p.Members[0].Model, p.Members[1].Model, budget), p.Comparison, nil
}

func compare(ctx context.Context, checker *stbe.Checker, a, b ta.Model, budget stbe.Budget) Difference {
	r := checker.Check(ctx, a, b, budget)
	d := Difference{Verdict: r.Verdict, Reason: r.Reason, States: r.States}
	if r.Verdict == stbe.Different {
		explanation := checker.Explain(context.WithoutCancel(ctx), r.Witness, a, b)
		d.Witness = &explanation
	}
	return d
}

// Work says how much of the machine a step may use, and who hears of its progress.
type Work struct {
	Jobs     int         // 0 for one on each processor
	Budget   stbe.Budget // States for each check, Memory for all jobs together
	Progress func(done, total int)
}

// Differences compares some members with the base, which is the first model of
// each witness. Those that are left when the context ends are undecided.
func (p *Pool) Differences(ctx context.Context, members []int, w Work) []Difference {
	differences, budget := make([]Difference, len(members)), w.Budget.Shared()
	origins := stbe.NewOrigins(budget, w.Jobs)
	defer origins.Release()
	var mu sync.Mutex
	done, plan := 0, schedule.NewPlan(ctx, w.Jobs, w.Budget.States > 0, 4*schedule.First)
	schedule.Run(ctx, plan, schedule.Tasks(len(members)), func(checker *stbe.Checker, i int, t schedule.Turn) bool {
		checker.Origins, checker.Effort = origins, t.Effort
		differences[i].Reason = p.Members[members[i]].Err
		if differences[i].Reason == nil {
			differences[i] = compare(ctx, checker, p.BaseModel, p.Members[members[i]].Model, budget)
		}
		if errors.Is(differences[i].Reason, stbe.ErrEffort) {
			differences[i].Reason = nil
			return false
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		if w.Progress != nil {
			w.Progress(done, len(members))
		}
		return true
	})
	for i, d := range differences {
		if d.Verdict == stbe.Undecided && d.Reason == nil {
			differences[i].Reason = cmp.Or(context.Cause(ctx), stbe.ErrStates)
		}
	}
	return differences
}
