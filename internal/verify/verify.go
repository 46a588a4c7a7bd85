// Package verify checks requirements on a system: UPPAAL's symbolic queries, and
// CDL properties through their observers.
//
// One zone graph serves all the requirements. It is widened, so every answer but
// "not reachable" comes from an exact backward pass over it, and each run that is
// reported has been replayed on concrete states.
package verify

import (
	"context"
	"errors"
	"math"
	"slices"

	"muppa/dbm"
	"muppa/internal/cdl"
	"muppa/internal/explore"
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
	// TimeLock is Violated if a state can be reached from which time cannot pass
	// without bound, and Skipped if that was not asked.
	TimeLock Result
	States   int
}

// Options steer [Check].
type Options struct {
	Budget   explore.Budget
	TimeLock bool
}

type (
	node = explore.Node[explore.Situation]
	zone = explore.Zone[explore.Situation]
	edge = explore.Edge[explore.Situation]
)

type checker struct {
	*explore.Reach
	monitor    *monitor
	incomplete error // why the graph is not whole
	patience   int   // the work that one backward pass may take; 0 for the whole budget
	guard      []dbm.Constraint
	early      []Result // what a part of the graph has shown
	set        explore.Leading[explore.Situation]
}

// Check answers the requirements. A system with no legal initial state aborts.
//
// It begins with the smallest graph. The states that widening makes up there can
// keep a backward pass busy for long, and what they hold up goes on to a finer graph.
func Check(ctx context.Context, system *ta.System, requirements []Requirement, o Options) Outcome {
	out := Outcome{Results: make([]Result, len(requirements))}
	if !o.TimeLock {
		out.TimeLock.Verdict = Skipped
	}
	ladder := []explore.Widening{explore.Unobserved, explore.Usual, explore.Symmetric}
	if !slices.ContainsFunc(system.Reading().Observations, func(o ta.Observation) bool { return o.Cases != nil }) {
		ladder = slices.Delete(ladder, 1, 2)
	}
	for i, widening := range ladder {
		var open []Requirement
		for k, r := range requirements {
			if out.Results[k].open() {
				open = append(open, r)
			}
		}
		c := newChecker(ctx, newMonitor(system, open, false), widening, o.Budget)
		if c.explore(requirements, &out); i < len(ladder)-1 && c.incomplete == nil {
			c.bePatient()
		}
		c.fill(requirements, &out)
		if len(c.monitor.watched) > 0 && len(open) > 1 && (errors.Is(c.incomplete, explore.ErrStates) || errors.Is(c.incomplete, explore.ErrMemory)) {
			retryApart(ctx, system, requirements, o.Budget, out.Results)
		}
		if errors.Is(out.TimeLock.Reason, errNeedsStopwatch) {
			timed := newChecker(ctx, newMonitor(system, nil, true), widening, o.Budget)
			timed.explore(nil, &out)
			out.TimeLock = timed.timeLock()
		}
		if c.incomplete != nil || !slices.ContainsFunc(out.Results, Result.open) && !out.TimeLock.open() {
			break
		}
	}
	return out
}

func (r Result) open() bool { return r.Verdict == Undecided }

func newChecker(ctx context.Context, m *monitor, w explore.Widening, budget explore.Budget) *checker {
	if m.Clocks() == 0 {
		return &checker{Reach: explore.NewReach(ctx, m.system, nil, w, budget), monitor: m}
	}
	return &checker{Reach: explore.NewReach(ctx, m.system, m, w, budget), monitor: m}
}

// bePatient bounds each backward pass in proportion to the forward one.
func (c *checker) bePatient() {
	const passes, least = 20, 1 << 24
	c.patience = passes*c.Work() + least
}

// earlyStates is where a graph is large enough that it may never be whole.
const earlyStates = 100_000

// explore builds the graph. On the way it notes the answers that a part of it shows,
// in case the time runs out.
func (c *checker) explore(requirements []Requirement, out *Outcome) {
	c.PauseAt(earlyStates)
	if c.incomplete = c.Run(nil); c.incomplete != nil && !c.Broken() && c.System.Err() == nil {
		forward, early := c.Meter, Outcome{Results: slices.Clone(out.Results), TimeLock: Result{Verdict: Skipped}}
		c.patience = c.Work() / 4
		c.fill(requirements, &early)
		c.set.Reset(&c.Graph)
		c.Meter, c.patience, c.early = forward, 0, early.Results
		c.PauseAt(math.MaxInt)
		c.incomplete = c.Run(nil)
	}
	out.States += c.States()
}

// fill answers what is still open.
func (c *checker) fill(requirements []Requirement, out *Outcome) {
	abort := Result{Verdict: Error, Run: &Run{End: "the initial state breaks an invariant"}}
	if c.Root != nil {
		abort = c.search(abortGoal(), Error, Holds)
	}
	for i := range requirements {
		r := &out.Results[i]
		if !r.open() {
			continue
		}
		if *r = abort; !c.preempts(abort) {
			*r = c.answer(&requirements[i])
		}
		if r.open() && c.incomplete != nil && c.early != nil && !c.early[i].open() {
			*r = c.early[i]
		}
	}
	switch {
	case !out.TimeLock.open():
	case abort.Verdict == Error:
		out.TimeLock = Result{Verdict: Skipped}
	case c.preempts(abort):
		out.TimeLock = abort
	default:
		out.TimeLock = c.timeLock()
	}
}

// preempts reports whether the search for a fault leaves nothing else to say. A
// graph that is not whole proves only what a run shows, and that run is worth
// having even though a fault may lie in the rest.
func (c *checker) preempts(fault Result) bool {
	return fault.Verdict == Error || fault.Verdict == Undecided && c.incomplete == nil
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

func (c *checker) answer(r *Requirement) Result {
	for _, f := range [...]*ta.Formula{r.P, r.Q} {
		if f == nil || !c.mayFault() {
			continue
		}
		if fault := c.search(c.faultGoal(f), Error, Holds); c.preempts(fault) {
			return fault
		}
	}
	switch r.Kind {
	case Possibly:
		return c.search(c.formulaGoal(r.P, "the condition holds here"), Holds, Violated)
	case Invariantly:
		return c.search(c.formulaGoal(r.P.Negation(), "the condition fails here"), Violated, Holds)
	case PotentiallyAlways:
		return c.lasting(nil, r.P, "the condition holds", Holds, Violated)
	case Eventually:
		return c.lasting(nil, r.P.Negation(), "the condition fails", Violated, Holds)
	case LeadsTo:
		return c.lasting(r.P, r.Q.Negation(), "the right side fails", Violated, Holds)
	default:
		return c.search(c.rejectGoal(r.Observer), Violated, Holds)
	}
}
