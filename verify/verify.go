// Package verify checks requirements on a system: UPPAAL's symbolic queries, and
// CDL properties through their observers.
//
// One zone graph serves all the requirements. It is extrapolated, so every answer but
// "not reachable" comes from an exact backward pass over it, and each run that is
// reported has been replayed on concrete states.
package verify

import (
	"context"
	"errors"
	"math"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/internal/format/cdl"
	"muppa/ta"
)

// A Kind is the form of a requirement.
type Kind uint8

// The kinds of requirement.
const (
	Possibly          Kind = iota // E<> P
	Invariantly                   // A[] P
	PotentiallyAlways             // E[] P
	Eventually                    // A<> P
	LeadsTo                       // P --> Q
	Observed                      // Observer never rejects
)

// A Requirement is a question about a system, over the observations and events of
// its reading.
type Requirement struct {
	Kind     Kind
	P, Q     *ta.Formula
	Observer *cdl.Observer
	Triggers []Trigger // in the order in which the observer reads simultaneous events

	// Symmetric says that no permutation of the network's [ta.Symmetry] changes where
	// P and Q hold, or where they fault.
	Symmetric bool
}

// A Trigger says which moves raise an event of an observer: those that change
// Predicate to Value or, if there is none, those whose action has bit Bit.
type Trigger struct {
	Event     int
	Bit       int
	Predicate *ta.Formula
	Value     bool
}

// A Verdict is the answer to a requirement.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Holds
	Violated
	Error // the model, or the requirement itself, can abort
	Skipped
)

func (v Verdict) String() string {
	return [...]string{"undecided", "holds", "violated", "error", "skipped"}[v]
}

// MarshalText writes the verdict as a word.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// A Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	Run     *Run  // where one run shows the verdict
	Reason  error // for Undecided
}

// An Outcome is what one exploration has shown.
type Outcome struct {
	Results []Result
	// Abort is Violated, with the run, if the system can abort, and Holds if it cannot.
	Abort Result
	// TimeLock is Violated if a state can be reached from which time cannot pass
	// without bound, and Skipped if that was not asked.
	TimeLock Result
	States   int
}

// Options steer [Check].
type Options struct {
	Budget   explore.Budget
	Jobs     int // 0 for one on each processor
	TimeLock bool
}

// Check answers the requirements. A system with no legal initial state aborts.
//
// It begins with a small graph. The states that extrapolation makes up there can keep a
// backward pass busy for long, and what they hold up goes on to a finer graph.
func Check(ctx context.Context, system *ta.System, requirements []Requirement, o Options) Outcome {
	j := job{ctx, system, requirements, o.Budget, Outcome{Results: make([]Result, len(requirements))}}
	if !o.TimeLock {
		j.TimeLock.Verdict = Skipped
	}
	ladder := []explore.Extrapolation{explore.Unobserved, explore.Usual, explore.Symmetric}
	if !slices.ContainsFunc(system.Reading().Observations, func(o ta.Observation) bool { return o.Cases != nil }) {
		ladder = slices.Delete(ladder, 1, 2)
	}
	for i, extrapolation := range ladder {
		if whole := j.try(extrapolation, i == len(ladder)-1); !whole || j.done() {
			break
		}
	}
	return j.Outcome
}

// A job is one call of [Check].
type job struct {
	ctx          context.Context
	system       *ta.System
	requirements []Requirement
	budget       explore.Budget
	Outcome
}

func (r Result) open() bool { return r.Verdict == Undecided }

func (j *job) done() bool { return !slices.ContainsFunc(j.Results, Result.open) && !j.TimeLock.open() }

func (j *job) newChecker(watched []Requirement, stopwatch bool, w explore.Extrapolation) *checker {
	m := newMonitor(j.system, watched, stopwatch)
	if m.Clocks() == 0 {
		return &checker{Reach: explore.NewReach(j.ctx, j.system, nil, w, j.budget), monitor: m}
	}
	return &checker{Reach: explore.NewReach(j.ctx, j.system, m, w, j.budget), monitor: m}
}

// earlyStates is where a graph is large enough that it may never be whole.
const earlyStates = 100_000

// try answers what one graph can, and reports whether that is whole.
func (j *job) try(w explore.Extrapolation, last bool) (whole bool) {
	var open []Requirement
	for i, r := range j.requirements {
		if j.Results[i].open() {
			open = append(open, r)
		}
	}
	c := j.newChecker(open, false, w)
	defer func() { j.States += c.ZoneIDs() }()
	c.PauseAt(earlyStates)
	if c.incomplete = c.Run(nil); c.incomplete != nil && !c.Broken() && j.system.Err() == nil && w != explore.Convex {
		if c.Crowded() && w == explore.Unobserved && j.try(explore.Convex, false) && j.done() {
			return true
		}
		if c.lookAround(j.requirements, j.Results); len(c.early) > 0 && !slices.ContainsFunc(c.early, func(r Result) bool { return r.Verdict != Error }) {
			j.Results, j.TimeLock = c.early, Result{Verdict: Skipped} // the rest of the graph cannot change that
			return true
		}
		c.PauseAt(math.MaxInt)
		c.incomplete = c.Run(nil)
	}
	if c.incomplete != nil && w == explore.Convex {
		return false
	} else if c.incomplete == nil && !last {
		const passes, least = 20, 1 << 24
		c.patience = passes*c.Work() + least
	}
	c.fill(j.requirements, &j.Outcome)
	if len(c.monitor.watched) > 0 && len(open) > 1 && (errors.Is(c.incomplete, explore.ErrStates) || errors.Is(c.incomplete, explore.ErrMemory)) {
		retryApart(j.ctx, j.system, j.requirements, j.budget, j.Results)
	}
	if errors.Is(j.TimeLock.Reason, errNeedsStopwatch) {
		timed := j.newChecker(nil, true, w)
		timed.incomplete, timed.patience = timed.Run(nil), c.patience
		j.TimeLock = timed.timeLock()
	}
	return c.incomplete == nil
}

// retryApart gives each observer a graph of its own, and the queries one with none,
// since together they can multiply the states.
func retryApart(ctx context.Context, system *ta.System, requirements []Requirement, budget explore.Budget, results []Result) {
	var queries []int
	retry := func(numbers []int) {
		var some []Requirement
		for _, i := range numbers {
			some = append(some, requirements[i])
		}
		for k, r := range Check(ctx, system, some, Options{Budget: budget}).Results {
			results[numbers[k]] = r
		}
	}
	for i, r := range requirements {
		if results[i].Verdict == Undecided && r.Kind == Observed {
			retry([]int{i})
		} else if results[i].Verdict == Undecided {
			queries = append(queries, i)
		}
	}
	if queries != nil {
		retry(queries)
	}
}
