// Package verify checks requirements on a network and on its mutants: UPPAAL's symbolic
// queries, and CDL properties through their observers.
//
// Each requirement is put as goals: a run that shows a verdict, and a run that aborts.
// A forward search, which may reach too much, proves that a goal cannot be reached. Where
// it meets one, an exact backward pass along its path confirms that, and the run is
// replayed on concrete states. If it cannot be confirmed, the clock bounds are raised,
// and in the end the backward pass runs on the whole zone graph.
//
// Each of these means can be resumed, and they take turns by the rule of package schedule.
// So a budget can leave a verdict open, but never changes it.
package verify

import (
	"context"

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
	Error // no run shows a verdict, and the model or the requirement itself can abort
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

// An Outcome is what is known of one network under one reading.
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
	Budget explore.Budget
	Jobs   int // 0 for one on each processor

	// TimeLock asks for a search for a time-lock, with little effort.
	TimeLock bool
	// Aborts gives the search for aborts the whole budget. Without it, that search gets
	// little more than the requirements need.
	Aborts bool
}

// Check answers the requirements. A system with no legal initial state aborts.
func Check(ctx context.Context, sem *ta.Semantics, requirements []Requirement, o Options) Outcome {
	b := CheckBase(ctx, sem.Network(), []Pass{{sem.Reading(), requirements}}, o)
	b.Release()
	return b.Outcomes[0]
}
