// Package dedup sorts a pool of models into classes of bisimilar ones.
//
// Three strategies are those of Betancourt, Aranda and Ortiz (2023) and compare
// pairs. The default, [Split], needs at most one check for each model: it puts
// the witness of every difference to the whole pool. With nothing undecided, all
// strategies give the same classes, with any number of workers.
package dedup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"muppa/internal/engine/schedule"
	"muppa/stbe"
	"muppa/ta"
)

// A Strategy is a way to find the classes.
type Strategy string

// The strategies.
const (
	Split      Strategy = "split"       // each difference splits the pool
	ParallelTI Strategy = "parallel-ti" // pairs in parallel, less those that transitivity decides
	Parallel   Strategy = "parallel"    // all pairs in parallel
	Sequential Strategy = "sequential"  // all pairs, one after another
)

// Strategies lists the strategies from the slowest to the fastest.
func Strategies() []Strategy { return []Strategy{Sequential, Parallel, ParallelTI, Split} }

// A Pool is the models to sort.
type Pool struct {
	Base    *ta.Model // what the members are mutants of, if known
	Members []ta.Model
}

// Base stands for the base where members are given by their positions.
const Base = -1

// A Checker compares two members, or [Base] and a member, in place of package
// stbe. It is called from many goroutines and gives no witness.
type Checker func(ctx context.Context, a, b int) stbe.Result

// Renumbered returns a checker for a pool whose member i is member numbers[i] of
// the pool that c knows.
func (c Checker) Renumbered(numbers []int) Checker {
	if c == nil {
		return nil
	}
	return func(ctx context.Context, a, b int) stbe.Result {
		if a != Base {
			a = numbers[a]
		}
		return c(ctx, a, numbers[b])
	}
}

// Options steer [Prune]. The zero value is a good choice.
type Options struct {
	Strategy Strategy
	Jobs     int // 0 for one on each processor

	// Budget.States bounds each check, and Budget.Memory all workers together. With
	// States left at 0 and no deadline, the hard checks of Split share a fixed effort,
	// so that a pool that is too hard ends.
	Budget   stbe.Budget
	Checker  Checker               // only for the strategies that compare pairs
	Progress func(done, total int) // called often, one call at a time

	// Interlude, if set, lets other work take turns with a hard pool. Split calls it between
	// two rounds, with what it has found so far and the effort of the last round's checks.
	Interlude func(soFar *Result, effort int)
}

// A Result places every member in exactly one of its three lists.
type Result struct {
	Classes   []Class // in the order of their first members
	Undecided []Undecided
	Invalid   []int // members with no legal initial state
	Stats     Stats
}

// A Class is a set of bisimilar members, in pool order. Unless they are
// equivalent to the base, the first is kept and the others are its duplicates.
type Class struct {
	Members    []int
	Equivalent bool
}

// Undecided is a member that could be neither merged with nor told from another.
type Undecided struct {
	Member int
	Reason error
}

// Stats counts the work.
type Stats struct {
	Models int `json:"models"` // valid ones, with the base
	Pairs  int `json:"pairs"`
	Checks int `json:"checks"`
}

// ErrNoInitialState is why a member is invalid, and the error for such a base.
var ErrNoInitialState = errors.New("the initial state breaks an invariant")

// A sorting is the work of a strategy on models numbered from 0, the base first.
type sorting struct {
	Options
	models  []ta.Model
	members []int   // the pool's number for each model
	class   []int   // for each model, one that stands for its class
	reasons []error // why a model is undecided, else nil
	invalid []int   // members
	checks  int
	allJobs int // Jobs is at most the number of models
}

// Prune sorts a pool. If the context ends first, what is left is undecided.
func Prune(ctx context.Context, pool Pool, o Options) (*Result, error) {
	o.Strategy, o.Jobs = cmp.Or(o.Strategy, Split), schedule.Workers(o.Jobs)
	if !slices.Contains(Strategies(), o.Strategy) {
		return nil, fmt.Errorf("there is no strategy %q", o.Strategy)
	}
	if o.Checker != nil && o.Strategy == Split {
		return nil, errors.New("the strategy split needs witnesses, which another checker does not give: choose parallel-ti")
	}
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	s := &sorting{Options: o, allJobs: o.Jobs}
	var checker stbe.Checker
	if pool.Base != nil {
		if !checker.Valid(*pool.Base) {
			return nil, ErrNoInitialState
		}
		s.models, s.members = append(s.models, *pool.Base), append(s.members, Base)
	}
	for i, m := range pool.Members {
		if checker.Valid(m) {
			s.models, s.members = append(s.models, m), append(s.members, i)
		} else {
			s.invalid = append(s.invalid, i)
		}
	}
	n := len(s.models)
	s.class, s.reasons = make([]int, n), make([]error, n)
	for i := range s.class {
		s.class[i] = i
	}
	if s.Jobs = min(s.Jobs, max(1, n)); n > 1 && o.Strategy == Split {
		split(ctx, s)
	} else if n > 1 {
		comparePairs(ctx, s)
	}
	return s.result(s.reasons), nil
}

// result returns the classes, but for the models that have a reason to be undecided.
func (s *sorting) result(reasons []error) *Result {
	n := len(s.models)
	r := &Result{Invalid: s.invalid, Stats: Stats{Models: n, Pairs: n * (n - 1) / 2, Checks: s.checks}}
	position := map[int]int{}
	for i, member := range s.members {
		switch {
		case member == Base:
		case reasons[i] != nil:
			r.Undecided = append(r.Undecided, Undecided{member, reasons[i]})
		default:
			k, ok := position[s.class[i]]
			if !ok {
				k, position[s.class[i]] = len(r.Classes), len(r.Classes)
				r.Classes = append(r.Classes, Class{Equivalent: s.members[0] == Base && s.class[i] == s.class[0]})
			}
			r.Classes[k].Members = append(r.Classes[k].Members, member)
		}
	}
	return r
}
