package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"muppa/pool"
	"muppa/stbe"
	"muppa/suite"
	"muppa/verify"
)

// ErrNothingToCheck says that there is no trace, and no requirement that can be checked.
var ErrNothingToCheck = errors.New("no requirement to check")

// A sheet notes in the records what the stages of a score find, and keeps count of the
// range as it does.
type sheet struct {
	Result
	options  Options
	plan     pool.Plan
	expected expectations
	census   census
	doubts   []doubt // by member
}

// A doubt is why the checks on a mutant are not all decided.
type doubt struct{ requirement, trace error }

func newSheet(p *pool.Pool, o Options) (*sheet, error) {
	if !p.InMemory() {
		return nil, errors.New("a score needs the mutants of one model, made in memory")
	}
	s := &sheet{options: o, plan: p.EmptyPlan(), census: census{observed: !p.Scope.ActionsOnly}}
	if !o.TracesOnly {
		var err error
		s.plan, err = p.Plan()
		if err != nil {
			return nil, err
		}
		s.expected, err = expect(p.Base.Document.MeantToFail, o.ExpectViolated, s.plan.Names())
		if err != nil {
			return nil, err
		}
	}
	if len(o.Traces) == 0 && len(s.plan.Names()) == 0 {
		return nil, fmt.Errorf("%s has %w: give some with --queries or --cdl, or traces with --traces", p.Base.Document.Path, ErrNothingToCheck)
	}
	return s, nil
}

// work returns the settings of a stage that counts its own progress.
func (s *sheet) work(stage string) pool.Work {
	w := pool.Work{Jobs: s.options.Jobs, Budget: s.options.Budget}
	if s.options.Progress != nil {
		w.Progress = func(done, total int) { s.options.Progress(Progress{stage, done, total, s.census.bounds()}) }
	}
	return w
}

func (s *sheet) reportScoring() {
	if s.options.Progress != nil {
		s.options.Progress(Progress{"scoring", s.census.decided, s.census.kept(), s.census.bounds()})
	}
}

// update changes the record of a kept member, and then gives it the status that follows.
func (s *sheet) update(member int, change func(r *pool.Record)) {
	r, doubt := &s.Mutants[member], &s.doubts[member]
	s.census.add(r, -1)
	change(r)
	switch {
	case r.Status == pool.Equivalent, r.Status == pool.Killed:
		r.Reason = pool.Reason{}
	case checksOf(r) == open:
		r.Status, r.Reason = pool.Undecided, pool.Reason{Err: cmp.Or(doubt.requirement, doubt.trace)}
	case mergeOf(r) == unmerged: // it may yet be equivalent
		r.Status, r.Reason = pool.Undecided, s.Pruning.Records[member].Reason
	default:
		r.Status, r.Reason = pool.Survived, pool.Reason{}
	}
	s.census.add(r, 1)
}

// notePruning starts the records afresh.
func (s *sheet) notePruning(p *pool.Pruning) {
	s.Pruning, s.Mutants, s.doubts = p, slices.Clone(p.Records), make([]doubt, len(p.Records))
	names := s.plan.Names()
	s.census = census{observed: !p.Scope.ActionsOnly}
	for i := range s.Mutants {
		r := &s.Mutants[i]
		r.KilledBy, r.Unchecked = []string{}, []string{}
		if r.Status.IsKept() {
			r.Status, r.Unchecked, r.TracesUnchecked = pool.Undecided, names, len(s.options.Traces) > 0
		}
		s.census.add(r, 1)
	}
	s.reportScoring()
}

func (s *sheet) runTraces(ctx context.Context) error {
	if len(s.options.Traces) == 0 {
		return nil
	}
	trial, err := suite.Run(ctx, s.Pruning, s.options.Traces, s.work("tracing"))
	if err != nil {
		return err
	}
	s.Warnings = append(s.Warnings, trial.Warnings...)
	onBase := map[suite.Mark]string{suite.MustAllow: "allowed", suite.MustForbid: "forbidden", "": "undecided"}
	for t, a := range trial.Answers {
		name := s.options.Traces[t].Name
		s.Traces = append(s.Traces, Killer{Name: name, OnBase: onBase[a.Base], Reason: a.Reason, Kills: a.Kills})
		for _, member := range a.Kills {
			s.update(member, func(r *pool.Record) { r.Status, r.KilledBy = pool.Killed, append(r.KilledBy, name) })
		}
	}
	for _, member := range s.Pruning.Kept() {
		s.doubts[member].trace = trial.Undecided[member]
		s.update(member, func(r *pool.Record) { r.TracesUnchecked = trial.Undecided[member] != nil })
	}
	s.reportScoring()
	return nil
}

func (s *sheet) noteBase(outcomes []verify.Outcome) { s.Base = s.plan.Verification(outcomes) }

// noteJudgement may be given one judgement twice, or a fuller one later.
func (s *sheet) noteJudgement(member int, j verify.Judgement) {
	s.doubts[member].requirement = nil
	s.update(member, func(r *pool.Record) {
		r.Unchecked, r.ErrorIn, r.Aborts, r.TimeLock = []string{}, nil, j.Aborts, j.TimeLock && r.Status != pool.Killed
		for i, a := range s.plan.Answers(j.Results) {
			switch base := s.Base.Answers[i]; {
			case base.Verdict == verify.Undecided || a.Verdict == verify.Undecided:
				r.Unchecked = append(r.Unchecked, a.Requirement)
				s.doubts[member].requirement = cmp.Or(s.doubts[member].requirement, base.Reason.Err, a.Reason.Err)
			case a.Verdict == base.Verdict:
			case a.Verdict == verify.Error || base.Verdict == verify.Error:
				r.ErrorIn = append(r.ErrorIn, a.Requirement)
			case !slices.Contains(r.KilledBy, a.Requirement):
				r.KilledBy = append(r.KilledBy, a.Requirement)
			}
		}
		if j.Killed {
			r.Status = pool.Killed
		}
	})
	s.reportScoring()
}

// unkilled returns the kept members that nothing can kill any more.
func (s *sheet) unkilled() []int {
	return slices.DeleteFunc(s.Pruning.Kept(), func(member int) bool { return checksOf(&s.Mutants[member]) != survives })
}

func (s *sheet) noteDifference(member int, d pool.Difference) {
	s.update(member, func(r *pool.Record) {
		r.Witness, r.NoWitness = d.Witness, pool.Reason{Err: d.Reason}
		if d.Verdict == stbe.Bisimilar { // pruning had left that open
			r.Status, r.MergeUndecided = pool.Equivalent, false
		}
	})
}

func (s *sheet) result() *Result {
	s.credit()
	s.Range = s.census.bounds()
	faults := s.expected.faults(s.Base)
	s.Warnings = slices.Concat(faults, s.Base.Unfinished(), s.expected.unmet(s.Base), s.Warnings)
	s.Gate = decide(s.options.MinScore, s.census, s.Base, faults)
	return &s.Result
}

// credit lists the kills of each requirement, and says which counts may be too low.
func (s *sheet) credit() {
	positions := map[string]int{}
	for _, a := range s.Base.Answers {
		if a.Verdict != verify.Skipped {
			positions[a.Requirement] = len(s.Requirements)
			s.Requirements = append(s.Requirements, Killer{Name: a.Requirement, OnBase: a.Verdict.String(), Reason: a.Reason})
		}
	}
	var untraced []int
	for i := range s.Mutants {
		r := &s.Mutants[i]
		for _, name := range r.KilledBy {
			if k, isRequirement := positions[name]; isRequirement {
				s.Requirements[k].Kills = append(s.Requirements[k].Kills, i)
			}
		}
		for _, name := range r.Unchecked {
			s.Requirements[positions[name]].AtLeast = true
		}
		if len(r.ErrorIn) > 0 {
			s.Aborts.Kills = append(s.Aborts.Kills, i)
		} else if len(r.Unchecked) > 0 {
			s.Aborts.AtLeast = true
		}
		if r.TracesUnchecked {
			untraced = append(untraced, i)
		}
	}
	for t := range s.Traces {
		trace := &s.Traces[t]
		trace.AtLeast = slices.ContainsFunc(untraced, func(member int) bool {
			_, killed := slices.BinarySearch(trace.Kills, member)
			return !killed
		})
	}
	s.Aborts.Name, s.Aborts.OnBase = "(aborts)", "none"
	if s.Base.Abort != nil || s.Base.Has(verify.Error) {
		s.Aborts.OnBase = "found"
	} else if s.Base.AbortUndecided.Err != nil {
		s.Aborts.OnBase, s.Aborts.Reason = "undecided", s.Base.AbortUndecided
	}
}
