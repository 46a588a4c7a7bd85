package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"muppa/dedup"
	"muppa/internal/format/folder"
	"muppa/pool"
	"muppa/stbe"
)

type scoreCommand struct {
	Model      string        `arg:"" help:"A UPPAAL model (.xml)."`
	MinScore   share         `help:"Exit with status 1 below this score, such as 0.8 or 80%." placeholder:"P"`
	Traces     string        `help:"A folder of TRON traces (.trn), such as testgen writes." placeholder:"DIR"`
	TracesOnly bool          `help:"Score the traces alone, even if there are requirements."`
	Report     reportFlag    `embed:""`
	Scope      scopeFlags    `embed:""`
	Mutation   mutationFlags `embed:""`
	Work       workFlags     `embed:""`
	Format     jsonFlag      `embed:""`
}

func (*scoreCommand) Help() string {
	return `Mutates, prunes, and checks each kept mutant. A requirement kills a mutant when its verdict differs from that on the base, and a trace when exactly one of the two can perform it.

Examples:

	muppa score model.xml
	muppa score model.xml --cdl timing.cdl --min-score 80%
	muppa score model.xml --traces tests`
}

func (c *scoreCommand) run(s *session) (status, error) {
	traces, err := c.traces()
	if err != nil {
		return badInput, err
	}
	models, err := mutatedPool(s, c.Model, c.Scope, c.Mutation)
	if err != nil {
		return badInput, err
	}
	if c.Traces == "" && !models.HasRequirements() {
		return badInput, errors.New(c.Model + " has no requirement to check: give some with --queries or --cdl, or traces with --traces")
	}
	pruning, err := prune(s, models, c.Work, dedup.Options{})
	if err != nil {
		return badInput, err
	}
	score, err := pruning.Score(s.ctx, pool.ScoreOptions{Work: c.Work.work(s, "scoring"), Traces: traces, TracesOnly: c.TracesOnly})
	if err != nil {
		return badInput, err
	}
	s.warn(abridged(score.Warnings))
	if s.warn(score.Baseline.Warnings); c.Format.JSON {
		err = s.printJSON(scoreJSON(score))
	} else {
		s.printScore(score)
	}
	if err == nil {
		err = c.Report.write(s, pruning, score, c.Work)
	}
	result := s.pruningStatus(pruning)
	if score.Value() < float64(c.MinScore) {
		s.say("the score %.6g%% is below --min-score %.6g%%", 100*score.Value(), 100*c.MinScore)
		result = answerIsNo
	} else if len(score.With(pool.Undecided)) > 0 {
		result = undecided
	}
	return result, err
}

func (c *scoreCommand) traces() ([]pool.Trace, error) {
	switch {
	case c.Traces != "":
		return pool.ReadTraces(c.Traces)
	case c.TracesOnly:
		return nil, errors.New("--traces-only needs --traces")
	default:
		return nil, nil
	}
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// maxWitnessesShown is how many survivors get their whole witness; the others get a line.
const maxWitnessesShown = 10

func (s *session) printScore(score *pool.Score) {
	s.printComparison(score.Comparison)
	s.printSurvivors(score)
	s.listMembers(score.Pool, "undecided", func(i int) error {
		if score.Outcomes[i].Status != pool.Undecided {
			return nil
		}
		return score.Outcomes[i].Reason
	})
	s.printTimeLocks(score.Baseline.TimeLocks)
	requirements, traces := splitKillers(score)
	s.printRequirements(score, requirements)
	s.printTraces(traces)
	rows := [][]string{{"operator", "generated", "dropped", "kept", "killed", "survived", "undecided", "score"}}
	tallies := score.Tallies()
	for _, t := range tallies {
		value := percent(t.Score())
		if t.Kept() == 0 {
			value = "-"
		}
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(t.Members), strconv.Itoa(t.Members - t.Kept()), strconv.Itoa(t.Kept())},
			counts(t, pool.Killed, pool.Survived, pool.Undecided), []string{value}))
	}
	s.print("")
	s.table(rows)
	total := tallies[len(tallies)-1]
	s.print("\nScore: %s (%d of %s killed)", percent(total.Score()), total.Count[pool.Killed], plural(total.Kept(), "kept mutant"))
}

func (s *session) printSurvivors(score *pool.Score) {
	for k, i := range score.With(pool.Survived) {
		m, o := score.Members[i], score.Outcomes[i]
		if k == 0 {
			s.print("\nSurvivors")
		}
		if s.print("  %s: %s", m.Name, m.Description); o.TimeLock {
			s.print("    it can stop time, which the base cannot")
		}
		who := [2]string{"the base", "the mutant"}
		switch w := o.Difference.Witness; {
		case w == nil:
			s.print("    no difference from the base is known: %s", reasonText(o.Difference.Reason))
		case k < maxWitnessesShown:
			s.printWitness("    ", w, who)
		default:
			s.print("    only %s: %s", who[w.Holder], shortenStart(w.Formula, 100))
		}
	}
}

func splitKillers(score *pool.Score) (requirements, traces []pool.Killer) {
	if k := slices.IndexFunc(score.Killers, func(k pool.Killer) bool { return k.Trace != nil }); k >= 0 {
		return score.Killers[:k], score.Killers[k:]
	}
	return score.Killers, nil
}

func (s *session) printRequirements(score *pool.Score, requirements []pool.Killer) {
	if len(requirements) == 0 {
		return
	}
	verdicts := map[string]string{}
	for _, a := range score.Baseline.Answers {
		verdicts[a.Requirement] = a.Verdict.String()
	}
	s.print("\n%6s  %-9s  %s", "kills", "on base", "requirement")
	var idle []string
	for _, k := range requirements {
		if s.print("%6d  %-9s  %s", len(k.Kills), verdicts[k.Name], shorten(k.Name, 100)); len(k.Kills) == 0 {
			idle = append(idle, k.Name)
		}
	}
	if idle != nil {
		s.print("\nThese kill nothing:")
	}
	for _, name := range idle {
		s.print("  %s", shorten(name, 100))
	}
}

// maxTracesShown is how many traces get a row, of what may be hundreds.
const maxTracesShown = 10

func (s *session) printTraces(traces []pool.Killer) {
	if len(traces) == 0 {
		return
	}
	count := map[pool.Mark]int{}
	var idle []string
	for _, k := range traces {
		if count[k.Trace.Mark]++; len(k.Kills) == 0 {
			idle = append(idle, k.Name)
		}
	}
	s.print("\n%6s  %-9s  %s", "kills", "on base", "trace")
	byKills := slices.SortedStableFunc(slices.Values(traces), func(a, b pool.Killer) int { return len(b.Kills) - len(a.Kills) })
	for _, k := range byKills[:min(len(traces), maxTracesShown)] {
		s.print("%6d  %-9s  %s", len(k.Kills), k.Trace, shorten(k.Name, 100))
	}
	if more := len(traces) - maxTracesShown; more > 0 {
		s.print("%19sand %d more; --json lists all", "", more)
	}
	s.print("%s on the base: %d allowed, %d forbidden, %d undecided", plural(len(traces), "trace"), count[pool.MustAllow], count[pool.MustForbid], count[""])
	if idle != nil {
		s.print("These kill nothing: %s", strings.Join(abridged(idle), ", "))
	}
}

type (
	scoreResult struct {
		Format       int             `json:"format"`
		Score        float64         `json:"score"`
		Compared     pool.Comparison `json:"compared"`
		Base         []answerResult  `json:"base"`
		TimeLocks    []pool.TimeLock `json:"time_locks"`
		Requirements []killerResult  `json:"requirements"`
		Traces       []traceResult   `json:"traces"`
		Mutants      []mutantResult  `json:"mutants"`
	}
	killerResult struct {
		Requirement string   `json:"requirement"`
		Kills       []string `json:"kills"`
	}
	traceResult struct {
		Trace  string   `json:"trace"`
		Base   string   `json:"base"`
		Reason string   `json:"reason,omitempty"`
		Kills  []string `json:"kills"`
	}
	mutantResult struct {
		ID          string            `json:"id"`
		Operator    string            `json:"operator"`
		Description string            `json:"description"`
		Status      pool.Status       `json:"status"`
		KilledBy    []string          `json:"killed_by"`
		Reason      string            `json:"reason,omitempty"`
		Witness     *stbe.Explanation `json:"witness,omitempty"`
		TimeLock    bool              `json:"time_lock,omitempty"`
	}
)

func scoreJSON(score *pool.Score) scoreResult {
	r := scoreResult{
		folder.Format, score.Value(), score.Comparison, answersJSON(score.Baseline),
		append([]pool.TimeLock{}, score.Baseline.TimeLocks...), []killerResult{}, []traceResult{}, []mutantResult{},
	}
	requirements, traces := splitKillers(score)
	for _, k := range requirements {
		r.Requirements = append(r.Requirements, killerResult{k.Name, names(score.Pool, k.Kills)})
	}
	for _, k := range traces {
		r.Traces = append(r.Traces, traceResult{k.Name, k.Trace.String(), reasonText(k.Trace.Reason), names(score.Pool, k.Kills)})
	}
	for i, o := range score.Outcomes {
		m := score.Members[i]
		r.Mutants = append(r.Mutants, mutantResult{
			m.Name, m.Operator, m.Description, o.Status, append([]string{}, o.KilledBy...), reasonText(o.Reason), o.Difference.Witness, o.TimeLock,
		})
	}
	return r
}
