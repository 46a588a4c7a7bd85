package muppa

import (
	"context"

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
	r, err := requirementsOf(m, scope)
	if err != nil {
		return nil, err
	}
	p, err := r.plan(m)
	if err != nil {
		return nil, err
	}
	v := p.verify(ctx, new(ta.Cache), m.Network, verify.Options{Budget: budget, TimeLock: true})
	distinct := v.Answers
	v.Answers = make([]Answer, len(r.written))
	for i, position := range r.written {
		v.Answers[i] = distinct[position]
	}
	return v, nil
}

// A plan groups the requirements by the reading that they are checked under.
type plan struct {
	*requirements
	passes []pass
}

type pass struct {
	reading      *ta.Reading
	positions    []int // in the list of requirements
	requirements []verify.Requirement
}

func (r *requirements) plan(m *Model) (*plan, error) {
	first, err := r.scope.reading(m)
	if err != nil {
		return nil, err
	}
	first = r.observing(m, *first)
	passes := [2]pass{{reading: first}, {reading: closed(first)}}
	for i, q := range r.list {
		p := &passes[0]
		if q.query && first.Open {
			p = &passes[1]
		}
		if q.skipped == "" {
			p.positions, p.requirements = append(p.positions, i), append(p.requirements, q.Requirement)
		}
	}
	out := &plan{requirements: r}
	for i, p := range passes {
		// With no requirement at all, a time-lock is still worth finding.
		if p.positions == nil && (i == 1 || passes[1].positions != nil) {
			continue
		}
		if err := m.Unsupported(p.reading); err != nil {
			return nil, err
		}
		out.passes = append(out.passes, p)
	}
	return out, nil
}

type skipReason string

func (s skipReason) Error() string { return string(s) }

func (p *plan) verify(ctx context.Context, cache *ta.Cache, network *ta.Network, o verify.Options) *Verification {
	v := &Verification{Answers: make([]Answer, len(p.list)), Warnings: p.warnings}
	for i, q := range p.list {
		v.Answers[i] = Answer{Requirement: q.name, Verdict: verify.Skipped, Reason: skipReason(q.skipped)}
	}
	for _, pass := range p.passes {
		outcome := verify.Check(ctx, cache.System(network, pass.reading), pass.requirements, o)
		for k, r := range outcome.Results {
			a := &v.Answers[pass.positions[k]]
			a.Verdict, a.Run, a.Reason = r.Verdict, r.Run, r.Reason
		}
		switch lock := outcome.TimeLock; lock.Verdict {
		case verify.Violated:
			v.TimeLocks = append(v.TimeLocks, TimeLock{pass.reading.Open, lock.Run})
		case verify.Undecided:
			v.Warnings = append(v.Warnings[:len(v.Warnings):len(v.Warnings)], "the search for a time-lock is undecided: "+lock.Reason.Error())
		default:
		}
		v.States += outcome.States
	}
	return v
}
