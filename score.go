package muppa

import (
	"context"
	"errors"
	"slices"

	"muppa/internal/parallel"
	"muppa/internal/verify"
	"muppa/stbe"
	"muppa/ta"
)

// A Score says which of the kept mutants the requirements catch.
type Score struct {
	*Pruning
	Baseline *Verification // the verdicts that a mutant's are compared with
	Killers  []Killer
	Outcomes []Outcome // by member
}

// A Killer is a requirement with the members that it kills.
type Killer struct {
	Name  string
	Kills []int
}

// An Outcome is what became of one member in a score.
type Outcome struct {
	Status     Status // a kept member is Killed, Survived or Undecided
	KilledBy   []string
	Reason     error      // if Undecided or Invalid
	Difference Difference // how a survivor differs from the base
	TimeLock   bool       // a survivor can stop time, and the base cannot
}

// ScoreOptions steer [Pruning.Score].
type ScoreOptions struct {
	Work
}

// Score checks the requirements on each kept mutant of a pool from [Model.Mutate].
// One kills a mutant if both its verdicts, there and on the base, are decided and
// they differ.
func (p *Pruning) Score(ctx context.Context, o ScoreOptions) (*Score, error) {
	if p.Base == nil || slices.ContainsFunc(p.Members, func(m Member) bool { return m.Path != "" }) {
		return nil, errors.New("a score needs the mutants of one model, made in memory")
	}
	plan, err := p.requirements.plan(p.Base)
	if err != nil {
		return nil, err
	}
	s := &Score{Pruning: p, Outcomes: make([]Outcome, len(p.Members))}
	s.Baseline = plan.verify(ctx, new(ta.Cache), p.BaseModel.Network, verify.Options{Budget: o.Budget, TimeLock: true})
	for i, fate := range p.Fates {
		if s.Outcomes[i] = (Outcome{Status: fate.Status, Reason: fate.Reason}); fate.IsKept() {
			s.Outcomes[i].Status = Undecided
		}
	}
	kept, budget := p.Kept(), o.budget()
	stopped := parallel.Each(ctx, o.Jobs, len(kept), o.Progress, func(cache *ta.Cache, k int) error {
		if cache.Bytes() > budget.Memory/4 {
			*cache = ta.Cache{}
		}
		s.Outcomes[kept[k]] = s.judge(ctx, plan, cache, p.Members[kept[k]].Model.Network, budget)
		return nil
	})
	s.collect(stopped)
	survivors := s.With(Survived)
	for k, d := range p.Differences(ctx, survivors, o.Work) {
		s.Outcomes[survivors[k]].Difference = d
	}
	return s, nil
}

func (s *Score) judge(ctx context.Context, plan *plan, cache *ta.Cache, network *ta.Network, budget stbe.Budget) Outcome {
	o := Outcome{Status: Survived}
	if !slices.ContainsFunc(s.Baseline.Answers, func(a Answer) bool { return a.Verdict != verify.Skipped }) {
		return o
	}
	decided := slices.ContainsFunc(s.Baseline.Answers, func(a Answer) bool { return a.Verdict != verify.Skipped && a.Verdict != verify.Undecided })
	mutant := s.Baseline // with nothing decided on the base, nothing can kill
	if decided {
		mutant = plan.verify(ctx, cache, network, verify.Options{Budget: budget})
	}
	for i, a := range mutant.Answers {
		switch base := s.Baseline.Answers[i]; {
		case base.Verdict == verify.Undecided:
			o.Status, o.Reason = Undecided, base.Reason
		case a.Verdict == verify.Undecided:
			o.Status, o.Reason = Undecided, a.Reason
		case a.Verdict != base.Verdict:
			o.KilledBy = append(o.KilledBy, a.Requirement)
		}
	}
	if o.KilledBy != nil {
		o.Status, o.Reason = Killed, nil
	} else if o.Status == Survived {
		o.TimeLock = plan.addsTimeLock(ctx, cache, network, budget, s.Baseline)
	}
	return o
}

// addsTimeLock reports whether a network can stop time under a reading in which
// the base cannot.
func (p *plan) addsTimeLock(ctx context.Context, cache *ta.Cache, network *ta.Network, budget stbe.Budget, base *Verification) bool {
	return slices.ContainsFunc(p.passes, func(pass pass) bool {
		return !slices.ContainsFunc(base.TimeLocks, func(l TimeLock) bool { return l.Open == pass.reading.Open }) &&
			verify.Check(ctx, cache.System(network, pass.reading), nil, verify.Options{Budget: budget, TimeLock: true}).TimeLock.Verdict == verify.Violated
	})
}

// collect lists what each requirement kills.
func (s *Score) collect(stopped error) {
	positions := map[string]int{}
	for _, a := range s.Baseline.Answers {
		if a.Verdict != verify.Skipped {
			positions[a.Requirement], s.Killers = len(s.Killers), append(s.Killers, Killer{Name: a.Requirement})
		}
	}
	for i := range s.Outcomes {
		o := &s.Outcomes[i]
		if o.Status == Undecided && o.Reason == nil {
			o.Reason = stopped
		}
		for _, name := range o.KilledBy {
			s.Killers[positions[name]].Kills = append(s.Killers[positions[name]].Kills, i)
		}
	}
}

// With returns the positions of the members that have a status.
func (s *Score) With(status Status) []int {
	var members []int
	for i, o := range s.Outcomes {
		if o.Status == status {
			members = append(members, i)
		}
	}
	return members
}

// Value is the share of the kept mutants that are killed.
func (s *Score) Value() float64 {
	tallies := s.Tallies()
	return tallies[len(tallies)-1].Score()
}

// HasRequirements reports whether there is a requirement to score the pool by.
func (p *Pool) HasRequirements() bool {
	return slices.ContainsFunc(p.requirements.list, func(q *requirement) bool { return q.skipped == "" })
}
