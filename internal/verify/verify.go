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
	set        explore.Leading[explore.Situation]
}

// Check answers the requirements. A system with no legal initial state aborts.
func Check(ctx context.Context, system *ta.System, requirements []Requirement, o Options) Outcome {
	c := &checker{monitor: newMonitor(system, requirements, o.TimeLock)}
	if c.monitor.Clocks() == 0 {
		c.Reach = explore.NewReach(ctx, system, nil, o.Budget)
	} else {
		c.Reach = explore.NewReach(ctx, system, c.monitor, o.Budget)
	}
	c.incomplete = c.Run(nil)
	out := Outcome{Results: make([]Result, len(requirements)), TimeLock: Result{Verdict: Skipped}, States: c.States()}
	abort := Result{Verdict: Error, Run: &Run{End: "the initial state breaks an invariant"}}
	if c.Root != nil {
		abort = c.search(abortGoal(), Error, Holds)
	}
	for i := range requirements {
		if out.Results[i] = abort; !c.preempts(abort) {
			out.Results[i] = c.answer(&requirements[i])
		}
	}
	if o.TimeLock && !c.preempts(abort) {
		out.TimeLock = c.timeLock()
	} else if o.TimeLock && abort.Verdict == Undecided {
		out.TimeLock = abort
	}
	if c.monitor.Clocks() > 1 && (errors.Is(c.incomplete, explore.ErrStates) || errors.Is(c.incomplete, explore.ErrMemory)) {
		retryApart(ctx, system, requirements, o.Budget, out.Results)
	}
	return out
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

// A goal is a set of states to reach, on zones and on concrete states.
type goal struct {
	within  func(*zone) dbm.Union
	confirm func(*runner) bool // may carry the run on, and says how it ends
}

func abortGoal() goal {
	return goal{
		within: func(z *zone) dbm.Union { return whole(z, z.Node.Data.State.Aborted()) },
		confirm: func(r *runner) bool {
			r.End = "UPPAAL would abort here"
			return r.point.State.Aborted()
		},
	}
}

func whole(z *zone, all bool) dbm.Union {
	if all {
		return dbm.Union{z.Zone}
	}
	return nil
}

// search answers with found and a run if the goal can be reached, else with absent.
func (c *checker) search(g goal, found, absent Verdict) Result {
	c.Renew()
	reached := c.mark(g.within, true)
	if err := c.stopped(); !reached && err == nil {
		return unless(c.incomplete, absent)
	} else if !reached || c.System.Err() != nil {
		return Result{Reason: err}
	}
	run, err := explore.WithFinerGrains(func(grain dbm.Grain) (*Run, error) { return c.replay(g, grain) })
	if err != nil {
		return Result{Reason: err}
	}
	return Result{Verdict: found, Run: run}
}

func unless(err error, v Verdict) Result {
	if err != nil {
		return Result{Reason: err}
	}
	return Result{Verdict: v}
}

func (c *checker) stopped() error {
	if err := c.System.Err(); err != nil {
		return err
	}
	return c.Err()
}

// mark fills the set with the states from which some given ones can be reached.
// With untilStart it stops, and says so, as soon as the initial state is one.
func (c *checker) mark(within func(*zone) dbm.Union, untilStart bool) bool {
	c.set.Reset(&c.Graph)
	for _, n := range c.Nodes {
		for _, z := range n.Zones {
			if c.Spend(0); c.Err() != nil {
				return false
			}
			c.Scratch.Reset()
			for _, core := range within(z) {
				c.set.Add(z, core, nil)
			}
			if untilStart {
				if c.set.Spread(true); c.set.HasStart() {
					return true
				}
			}
		}
	}
	c.set.Spread(untilStart)
	return c.set.HasStart()
}
