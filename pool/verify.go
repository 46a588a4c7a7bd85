package pool

import (
	"context"

	"muppa/internal/requirement"
	"muppa/stbe"
	"muppa/ta"
	"muppa/verify"
)

// A Verdict is the answer to a requirement. It prints as holds, violated, error,
// undecided or skipped.
type Verdict = verify.Verdict

// The verdicts.
const (
	Holds              = verify.Holds
	Violated           = verify.Violated
	Aborts             = verify.Error // the model can take a step that would abort UPPAAL
	VerdictUndecided   = verify.Undecided
	RequirementSkipped = verify.Skipped
)

// A Run is a timed run that has been replayed on concrete states.
type Run = verify.Run

// An Answer is the verdict on one requirement.
type Answer struct {
	Requirement string
	Verdict     Verdict
	Run         *Run  // where one run shows the verdict
	Reason      error // why it is undecided or skipped
}

// A TimeLock is a run to a state from which time cannot go on. A model that has
// one meets every deadline there for nothing.
type TimeLock struct {
	Open bool `json:"open"` // under the open reading
	Run  *Run `json:"run"`
}

// A Verification is the verdicts on one model.
type Verification struct {
	Answers   []Answer
	TimeLocks []TimeLock
	States    int
	Warnings  []string
}

// Verify checks the model's own queries and the requirements that the scope names.
// Queries are checked on the closed system, and CDL properties under the reading
// that pruning uses. A query that is written twice gets two answers, so that those
// of a mutant line up with the base's.
func (m *Model) Verify(ctx context.Context, scope Scope, budget stbe.Budget) (*Verification, error) {
	r, err := m.requirements(scope)
	if err != nil {
		return nil, err
	}
	p, err := r.Plan(m.Model)
	if err != nil {
		return nil, err
	}
	v := verifyPlan(ctx, p, new(ta.Cache), m.Network, verify.Options{Budget: budget, TimeLock: true})
	distinct := v.Answers
	v.Answers = make([]Answer, len(p.Written))
	for i, position := range p.Written {
		v.Answers[i] = distinct[position]
	}
	return v, nil
}

type skipReason string

func (s skipReason) Error() string { return string(s) }

func verifyPlan(ctx context.Context, p *requirement.Plan, cache *ta.Cache, network *ta.Network, o verify.Options) *Verification {
	v := &Verification{Warnings: p.Warnings}
	var results [][]verify.Result
	for _, pass := range p.Passes {
		outcome := verify.Check(ctx, cache.System(network, pass.Reading), pass.Requirements, o)
		results = append(results, outcome.Results)
		switch lock := outcome.TimeLock; lock.Verdict {
		case verify.Violated:
			v.TimeLocks = append(v.TimeLocks, TimeLock{pass.Reading.Open, lock.Run})
		case verify.Undecided:
			v.Warnings = append(v.Warnings[:len(v.Warnings):len(v.Warnings)], "the search for a time-lock is undecided: "+lock.Reason.Error())
		default:
		}
		v.States += outcome.States
	}
	for _, e := range p.Entries {
		answer := Answer{Requirement: e.Name, Verdict: verify.Skipped, Reason: skipReason(e.Skipped)}
		if e.Skipped == "" {
			r := results[e.Pass][e.Index]
			answer.Verdict, answer.Run, answer.Reason = r.Verdict, r.Run, r.Reason
		}
		v.Answers = append(v.Answers, answer)
	}
	return v
}
