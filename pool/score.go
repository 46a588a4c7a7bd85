package pool

import (
	"context"
	"errors"
	"slices"

	"muppa/internal/engine/parallel"
	"muppa/internal/requirement"
	"muppa/stbe"
	"muppa/ta"
	"muppa/verify"
)

// A Score says which of the kept mutants the requirements and traces catch.
type Score struct {
	*Pruning
	Baseline *Verification // the verdicts that a mutant's are compared with
	Killers  []Killer      // the requirements, then the traces
	Outcomes []Outcome     // by member
	Warnings []string      // about the traces and the base
}

// A Killer is a requirement or a trace, with the members that it kills.
type Killer struct {
	Name  string
	Kills []int
	Trace *TraceAnswer // nil for a requirement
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
	Traces     []Trace
	TracesOnly bool // check no requirement; pruning has still observed them
}

// Score checks the requirements and runs the traces on each kept mutant of a pool
// from [Model.Mutate]. One kills a mutant if both its answers, there and on the
// base, are decided and they differ.
func (p *Pruning) Score(ctx context.Context, o ScoreOptions) (*Score, error) {
	if !p.inMemory() {
		return nil, errors.New("a score needs the mutants of one model, made in memory")
	}
	s := &Score{Pruning: p, Baseline: &Verification{Warnings: p.Comparison.Warnings}, Outcomes: make([]Outcome, len(p.Members))}
	for i, fate := range p.Fates {
		if s.Outcomes[i] = (Outcome{Status: fate.Status, Reason: fate.Reason}); fate.IsKept() {
			s.Outcomes[i] = Outcome{Status: Survived}
		}
	}
	if len(o.Traces) > 0 {
		if err := s.runTraces(ctx, o.Traces, o.Work); err != nil {
			return nil, err
		}
	}
	if !o.TracesOnly && (len(o.Traces) == 0 || p.HasRequirements()) {
		if err := s.checkRequirements(ctx, o.Work); err != nil {
			return nil, err
		}
	}
	survivors := s.With(Survived)
	for k, d := range p.Differences(ctx, survivors, o.Work) {
		o, fate := &s.Outcomes[survivors[k]], p.Fates[survivors[k]]
		if o.Difference = d; d.Verdict != stbe.Different {
			o.doubt(fate.Reason) // if pruning left it undecided, it may yet be equivalent
		}
	}
	return s, nil
}

// inMemory reports whether the pool is from [Model.Mutate].
func (p *Pool) inMemory() bool {
	return p.Base != nil && !slices.ContainsFunc(p.Members, func(m Member) bool { return m.Path != "" })
}

// kill records a kill, which settles the outcome whatever else is undecided.
func (o *Outcome) kill(by string) {
	o.Status, o.Reason, o.KilledBy = Killed, nil, append(o.KilledBy, by)
}

// doubt records why an answer is missing, if it is.
func (o *Outcome) doubt(reason error) {
	if reason != nil && o.Status != Killed {
		o.Status, o.Reason = Undecided, reason
	}
}

func (s *Score) checkRequirements(ctx context.Context, w Work) error {
	plan, err := s.requirements.Plan(s.Base.Model)
	if err != nil {
		return err
	}
	s.Baseline = verifyPlan(ctx, plan, new(ta.Cache), s.BaseModel.Network, verify.Options{Budget: w.Budget, TimeLock: true})
	if slices.ContainsFunc(s.Baseline.Answers, func(a Answer) bool { return a.Verdict == verify.Error }) {
		s.Warnings = append(s.Warnings, "the base can abort, and a requirement whose verdict is error kills only mutants that cannot")
	}
	kept, budget := s.Kept(), w.budget()
	kills, judged := make([][]int, len(kept)), make([]bool, len(kept))
	stopped := parallel.Each(ctx, w.Jobs, len(kept), w.Progress, func(cache *ta.Cache, k int) error {
		if cache.Bytes() > budget.Memory/4 {
			*cache = ta.Cache{}
		}
		kills[k], judged[k] = s.judge(ctx, plan, cache, kept[k], budget), true
		return nil
	})
	byAnswer := make([][]int, len(s.Baseline.Answers))
	for k, i := range kept {
		if !judged[k] {
			s.Outcomes[i].doubt(stopped)
		}
		for _, a := range kills[k] {
			byAnswer[a] = append(byAnswer[a], i)
		}
	}
	var killers []Killer
	for a, answer := range s.Baseline.Answers {
		if answer.Verdict != verify.Skipped {
			killers = append(killers, Killer{Name: answer.Requirement, Kills: byAnswer[a]})
		}
	}
	s.Killers = append(killers, s.Killers...)
	return nil
}

// judge checks the requirements on a member, and returns those that kill it.
func (s *Score) judge(ctx context.Context, plan *requirement.Plan, cache *ta.Cache, member int, budget stbe.Budget) (killers []int) {
	if !slices.ContainsFunc(s.Baseline.Answers, func(a Answer) bool { return a.Verdict != verify.Skipped }) {
		return nil
	}
	o, network := &s.Outcomes[member], s.Members[member].Model.Network
	decided := slices.ContainsFunc(s.Baseline.Answers, func(a Answer) bool { return a.Verdict != verify.Skipped && a.Verdict != verify.Undecided })
	mutant := s.Baseline // with nothing decided on the base, nothing can kill
	if decided {
		mutant = verifyPlan(ctx, plan, cache, network, verify.Options{Budget: budget})
	}
	for i, a := range mutant.Answers {
		switch base := s.Baseline.Answers[i]; {
		case base.Verdict == verify.Undecided:
			o.doubt(base.Reason)
		case a.Verdict == verify.Undecided:
			o.doubt(a.Reason)
		case a.Verdict != base.Verdict:
			o.kill(a.Requirement)
			killers = append(killers, i)
		}
	}
	if o.Status == Survived {
		o.TimeLock = addsTimeLock(ctx, plan, cache, network, budget, s.Baseline)
	}
	return killers
}

// addsTimeLock reports whether a network can stop time under a reading in which
// the base cannot.
func addsTimeLock(ctx context.Context, p *requirement.Plan, cache *ta.Cache, network *ta.Network, budget stbe.Budget, base *Verification) bool {
	return slices.ContainsFunc(p.Passes, func(pass verify.Pass) bool {
		return !slices.ContainsFunc(base.TimeLocks, func(l TimeLock) bool { return l.Open == pass.Reading.Open }) &&
			verify.Check(ctx, cache.System(network, pass.Reading), nil, verify.Options{Budget: budget, TimeLock: true}).TimeLock.Verdict == verify.Violated
	})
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
	return p.requirements.Checkable()
}
