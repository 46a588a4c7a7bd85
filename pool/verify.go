package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"muppa/internal/requirement"
	"muppa/verify"
)

// An Answer is the verdict on one requirement.
type Answer struct {
	Requirement string         `json:"requirement"`
	Verdict     verify.Verdict `json:"verdict"`
	Run         *verify.Run    `json:"run,omitempty"`   // where one run shows the verdict
	Reason      Reason         `json:"reason,omitzero"` // why it is undecided or skipped
}

// A Fault is a run to an abort or to a time-lock.
type Fault struct {
	Open bool        `json:"open"` // under the open reading
	Run  *verify.Run `json:"run"`
}

// Faults are what is wrong with a model whatever its requirements are.
type Faults struct {
	// Abort leads to a step that would abort UPPAAL. It is nil if none was found.
	Abort *Fault `json:"abort"`
	// TimeLocks lead to states from which time cannot go on, where a model meets every
	// deadline for nothing. There is at most one for each reading.
	TimeLocks []Fault `json:"time_locks"`

	// These say why a search that has found nothing did not finish.
	AbortUndecided    Reason `json:"abort_undecided,omitzero"`
	TimeLockUndecided Reason `json:"time_lock_undecided,omitzero"`
}

// Unfinished returns a sentence for each search that did not finish.
func (f Faults) Unfinished() (sentences []string) {
	if f.AbortUndecided.Err != nil {
		sentences = append(sentences, "the search for an abort did not finish: "+f.AbortUndecided.String())
	}
	if f.TimeLockUndecided.Err != nil {
		sentences = append(sentences, "the search for a time-lock did not finish: "+f.TimeLockUndecided.String())
	}
	return sentences
}

// A Verification is the verdicts on one model.
type Verification struct {
	Answers []Answer
	Faults
	States   int
	Warnings []string // about the model and its requirements
}

// Has reports whether some requirement has a verdict.
func (v *Verification) Has(verdict verify.Verdict) bool {
	return slices.ContainsFunc(v.Answers, func(a Answer) bool { return a.Verdict == verdict })
}

// Checked reports whether there is a requirement that is not skipped.
func (v *Verification) Checked() bool {
	return slices.ContainsFunc(v.Answers, func(a Answer) bool { return a.Verdict != verify.Skipped })
}

// Verify checks the model's own queries and the requirements that the scope names.
// Queries are checked on the closed system, and CDL properties under the reading
// that pruning uses. A query that is written twice gets two answers, so that those
// of a mutant line up with the base's.
func (m *Model) Verify(ctx context.Context, scope Scope, w Work) (*Verification, error) {
	r, err := m.requirements(scope)
	if err != nil {
		return nil, err
	}
	plan, err := r.Plan(m.Model)
	if err != nil {
		return nil, err
	}
	baseline := verify.CheckBase(ctx, m.Network, plan.Passes, verify.Options{Budget: w.Budget, Jobs: w.Jobs, TimeLock: true})
	baseline.Release()
	v := Plan{plan}.Verification(baseline.Outcomes)
	distinct := v.Answers
	v.Answers = make([]Answer, len(plan.Written))
	for i, position := range plan.Written {
		v.Answers[i] = distinct[position]
	}
	return v, nil
}

// A Plan puts the requirements of a pool to package verify, and names its results.
type Plan struct{ plan *requirement.Plan }

// Plan returns the plan for the base and its mutants in memory.
func (p *Pool) Plan() (Plan, error) {
	plan, err := p.requirements.Plan(p.Base.Model)
	return Plan{plan}, err
}

// EmptyPlan returns a plan that only looks for aborts and time-locks, under the
// reading that is compared first.
func (p *Pool) EmptyPlan() Plan {
	return Plan{&requirement.Plan{Passes: []verify.Pass{{Reading: p.BaseModel.Readings[0]}}, Warnings: p.Comparison.Warnings}}
}

// Passes returns what [verify.CheckBase] takes.
func (p Plan) Passes() []verify.Pass { return p.plan.Passes }

// Names returns those of the requirements that are not skipped.
func (p Plan) Names() []string {
	names := []string{}
	for _, e := range p.plan.Entries {
		if e.Skipped == "" {
			names = append(names, e.Name)
		}
	}
	return names
}

var errUnfinished = errors.New("it was given up")

// Answers returns one for each requirement, from the results of each pass.
func (p Plan) Answers(results [][]verify.Result) []Answer {
	answers := make([]Answer, len(p.plan.Entries))
	for i, e := range p.plan.Entries {
		if e.Skipped != "" {
			answers[i] = Answer{Requirement: e.Name, Verdict: verify.Skipped, Reason: Reason{errors.New(e.Skipped)}}
			continue
		}
		r := results[e.Pass][e.Index]
		answers[i] = Answer{Requirement: e.Name, Verdict: r.Verdict, Run: r.Run, Reason: whyUndecided(r)}
	}
	return answers
}

func whyUndecided(r verify.Result) Reason {
	if r.Verdict != verify.Undecided {
		return Reason{}
	}
	return Reason{cmp.Or(r.Reason, errUnfinished)}
}

// Verification joins the outcomes of the passes on one model.
func (p Plan) Verification(outcomes []verify.Outcome) *Verification {
	v := &Verification{TimeLocks: []Fault{}, Warnings: p.plan.Warnings}
	results := make([][]verify.Result, len(outcomes))
	for i, outcome := range outcomes {
		open := p.plan.Passes[i].Reading.Open
		if outcome.Abort.Verdict == verify.Violated {
			v.Abort = &Fault{open, outcome.Abort.Run} // that of the whole system comes last, and says more
		}
		if outcome.TimeLock.Verdict == verify.Violated {
			v.TimeLocks = append(v.TimeLocks, Fault{open, outcome.TimeLock.Run})
		}
		v.AbortUndecided.Err = cmp.Or(v.AbortUndecided.Err, whyUndecided(outcome.Abort).Err)
		v.TimeLockUndecided.Err = cmp.Or(v.TimeLockUndecided.Err, whyUndecided(outcome.TimeLock).Err)
		results[i] = outcome.Results
		v.States += outcome.States
	}
	if v.Abort != nil {
		v.AbortUndecided = Reason{}
	}
	v.Answers = p.Answers(results)
	return v
}
