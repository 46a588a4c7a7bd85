package verify

import (
	"cmp"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A goalKind is the form of run that a goal asks for.
type goalKind uint8

const (
	reaching goalKind = iota // to a state where the formula holds
	staying                  // a maximal one on which the formula holds, from a state where the trigger does
	rejected                 // by the requirement's observer
	aborting                 // through an error action
	faulting                 // to a state where a formula of the requirement faults
	locking                  // to a deadlock that cannot wait one time unit
)

// A goal asks whether some run exists.
type goal struct {
	kind        goalKind
	requirement *Requirement // nil for a goal of the whole system
	formula     *ta.Formula
	trigger     *ta.Formula // nil for the initial state
	within      *ta.Formula // if set, holds all along the run, up to its last state
	mayFault    bool        // the requirement's formulas may
	end         string      // what the run shows

	group *group
	slot  int // among the staying goals of its group
	evidence

	replayed  int  // of the paths of other mutants
	published bool // they know its path
}

type status uint8

const (
	open status = iota
	reached
	unreachable
)

// Evidence is what is known of a goal.
type evidence struct {
	status status
	reason error // why it is open

	run  *Run
	path *explore.Path // that the run follows
	// sufficient says that the goal is reached in any network that is the same in the
	// states of the path. The run of a staying goal alone may be cut off before it repeats.
	sufficient bool

	// One of these has shown it unreachable, unless that took no forward search.
	proof *sweep
	cone  ta.Cone // of a slice
}

// A question is a requirement as goals, given by their positions.
type question struct {
	witness      int
	errors       []int // with no witness, any of these makes the verdict Error
	found, other Verdict
}

// The positions of the goals of the whole system.
const (
	abortGoal = iota
	lockGoal
)

const abortEnd = "UPPAAL would abort here"

// pose returns the goals of the whole system and of some requirements.
func pose(sem *ta.Semantics, requirements []Requirement) (goals []*goal, questions []question) {
	goals = []*goal{abortGoal: {kind: aborting, end: abortEnd}, lockGoal: {kind: locking}}
	add := func(g goal) int {
		goals = append(goals, &g)
		return len(goals) - 1
	}
	for i := range requirements {
		r := &requirements[i]
		g, q := goal{requirement: r}, question{found: Violated, other: Holds, errors: []int{abortGoal}}
		switch r.Kind {
		case Possibly:
			g.kind, g.formula, g.end = reaching, r.P, "the condition holds here"
		case Invariantly:
			g.kind, g.formula, g.end = reaching, r.P.Negation(), "the condition fails here"
		case PotentiallyAlways:
			g.kind, g.formula, g.within, g.end = staying, r.P, r.P, "the condition holds"
		case Eventually:
			g.kind, g.formula, g.end = staying, r.P.Negation(), "the condition fails"
			g.within = g.formula
		case LeadsTo:
			g.kind, g.formula, g.trigger, g.end = staying, r.Q.Negation(), r.P, "the right side fails"
		case Observed:
			g.kind = rejected
		}
		if r.Kind == Possibly || r.Kind == PotentiallyAlways {
			q.found, q.other = Holds, Violated
		}
		g.mayFault = slices.ContainsFunc(r.observations(), sem.MayFault)
		q.witness = add(g)
		if g.within != nil {
			q.errors[0] = add(goal{kind: aborting, requirement: r, within: g.within, end: abortEnd})
		}
		if g.mayFault {
			q.errors = append(q.errors, add(goal{kind: faulting, requirement: r, within: g.within, end: "the requirement itself faults here"}))
		}
		questions = append(questions, q)
	}
	return goals, questions
}

// observations lists those that the formulas of a requirement read.
func (r *Requirement) observations() (list []int) {
	for _, f := range r.formulas() {
		eachLeaf(f, true, func(leaf *ta.Formula, _ bool) {
			if leaf.Connective == ta.Atom {
				list = append(list, leaf.Observation)
			}
		})
	}
	return list
}

// abort returns what is known of the runs that make the verdict Error.
func (q *question) abort(goals []*goal) evidence {
	known := evidence{status: unreachable}
	for _, i := range q.errors {
		if g := goals[i]; g.status == reached {
			return g.evidence
		} else if g.status == open {
			known = g.evidence
		}
	}
	return known
}

// result returns the verdict. A run that shows one without aborting decides, as in
// UPPAAL, which stops there. So no verdict depends on the order of the search.
func (q *question) result(goals []*goal) Result {
	witness, abort := goals[q.witness], q.abort(goals)
	switch {
	case witness.status == reached:
		return Result{Verdict: q.found, Run: witness.run}
	case witness.status == open:
		return Result{Reason: cmp.Or(witness.reason, explore.ErrStates)}
	case abort.status == reached:
		return Result{Verdict: Error, Run: abort.run}
	case abort.status == open:
		return Result{Reason: cmp.Or(abort.reason, explore.ErrStates)}
	default:
		return Result{Verdict: q.other}
	}
}

// excludes reports whether the verdict is proved not to be v, even if it is still open
// which of the other two it is.
func (q *question) excludes(goals []*goal, v Verdict) bool {
	witness, abort := goals[q.witness].status, q.abort(goals).status
	switch v {
	case q.found:
		return witness == unreachable
	case q.other:
		return witness == reached || abort == reached
	default:
		return witness == reached || abort == unreachable
	}
}

// needs calls need for each open goal on which the verdict still depends.
func (q *question) needs(goals []*goal, need func(*goal)) {
	witness := goals[q.witness]
	if witness.status == open {
		need(witness)
	}
	for _, i := range q.errors {
		if witness.status != reached && goals[i].status == open && q.abort(goals).status == open {
			need(goals[i])
		}
	}
}
