package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

type (
	node = explore.Node[explore.Situation]
	zone = explore.Zone[explore.Situation]
	edge = explore.Edge[explore.Situation]
)

// A checker answers requirements on one zone graph.
type checker struct {
	*explore.Reach
	monitor    *monitor
	incomplete error // why the graph is not whole
	patience   int   // the work that one backward pass may take; 0 for the whole budget
	guard      []dbm.Constraint
	early      []Result // what a part of the graph has shown
	set        explore.Leading[explore.Situation]
}

// lookAround notes the answers that a paused graph shows, in case the time runs out.
func (c *checker) lookAround(requirements []Requirement, known []Result) {
	forward, early := c.Meter, Outcome{Results: slices.Clone(known), TimeLock: Result{Verdict: Skipped}}
	c.patience = c.Work() / 4
	c.fill(requirements, &early)
	c.set.Reset(&c.Graph)
	c.Meter, c.patience, c.early = forward, 0, early.Results
}

// fill answers what is still open.
func (c *checker) fill(requirements []Requirement, out *Outcome) {
	abort := Result{Verdict: Error, Run: &Run{End: "the initial state breaks an invariant"}}
	if c.Root != nil {
		abort = c.search(abortGoal(), Error, Holds)
	}
	if out.Abort.open() {
		out.Abort = abort
	}
	if out.Abort.Verdict == Error {
		out.Abort.Verdict = Violated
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
