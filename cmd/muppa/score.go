package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muppa/pool"
	"muppa/score"
	"muppa/suite"
)

type scoreCommand struct {
	Model          string        `arg:"" help:"A UPPAAL model (.xml)."`
	MinScore       *share        `help:"Exit with status 0 only if the score is proved to reach this, such as 0.8 or 80%, on a base that meets its requirements." placeholder:"P"`
	ExpectViolated []string      `help:"A requirement that the base is meant to violate, as verify prints it." placeholder:"REQ" sep:"none"`
	Matrix         bool          `help:"Check every requirement in full, also on a mutant that is already killed."`
	Traces         string        `help:"A folder of TRON traces (.trn), such as testgen writes." placeholder:"DIR"`
	TracesOnly     bool          `help:"Score the traces alone, even if there are requirements."`
	Report         reportFlag    `embed:""`
	Replace        forceFlag     `embed:""`
	Scope          scopeFlags    `embed:""`
	Mutation       mutationFlags `embed:""`
	Work           workFlags     `embed:""`
	Format         jsonFlag      `embed:""`
}

func (*scoreCommand) Help() string {
	return `Mutates, prunes, and checks each kept mutant. A requirement kills a mutant when its verdict differs from that on the base, and a trace when exactly one of the two can perform it. With anything undecided, the score is a range.

Examples:

	muppa score model.xml
	muppa score model.xml --cdl timing.cdl --min-score 80%
	muppa score model.xml --min-score 80% --expect-violated 'E<> Monitor.Error'
	muppa score model.xml --traces tests`
}

func (c *scoreCommand) run(s *session) (status, error) {
	traces, err := c.traces()
	if err != nil {
		return badInput, err
	}
	models, err := mutatedPool(s, c.Model, c.Scope, c.Mutation)
	if err == nil {
		inputs := models.Inputs()
		for _, trace := range traces {
			inputs = append(inputs, filepath.Join(c.Traces, trace.Name))
		}
		err = c.Report.check(inputs, c.Replace.Force)
	}
	if err != nil {
		return badInput, err
	}
	r, err := score.Run(s.ctx, models, score.Options{
		Traces: traces, TracesOnly: c.TracesOnly, Matrix: c.Matrix, MinScore: (*float64)(c.MinScore), ExpectViolated: c.ExpectViolated,
		Jobs: c.Work.Workers.Jobs, Budget: c.Work.Limits.budget(), Progress: s.meter.update,
	})
	if err != nil {
		return badInput, err
	}
	if c.Format.JSON {
		err = s.write(r.JSON())
	} else {
		s.printScore(r)
	}
	s.warn(r.Base.Warnings)
	s.warn(abridged(r.Warnings))
	s.adviseOnMerges(r.Pruning)
	if r.Gate.Reason != "" {
		s.say("%s", r.Gate.Reason)
	}
	result := map[score.Verdict]status{score.Pass: done, score.Fail: answerIsNo, score.Undecided: undecided, score.Empty: badInput}[r.Gate.Verdict]
	return result, errors.Join(err, c.Report.write(s, r.Pruning, r, c.Work, c.Replace.Force))
}

func (c *scoreCommand) traces() ([]suite.Trace, error) {
	switch {
	case c.Traces != "":
		return suite.Read(c.Traces)
	case c.TracesOnly:
		return nil, errors.New("--traces-only needs --traces")
	default:
		return nil, nil
	}
}

func (s *session) printScore(r *score.Result) {
	s.printComparison(r.Pruning.Comparison)
	s.printSurvivors(r)
	s.listReasons("undecided", r.Mutants, pool.Undecided)
	s.printTimeLocks(r.Base.TimeLocks)
	if r.Gate.Verdict != score.Empty {
		s.printRequirements(r)
		s.printTraces(r.Traces)
	}
	rows := [][]string{{"operator", "generated", "dropped", "kept", "killed", "survived", "undecided", "score"}}
	for _, t := range r.Rows() {
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(len(t.Members)), strconv.Itoa(len(t.Members) - t.Kept()), strconv.Itoa(t.Kept())},
			counts(t.Tally, pool.Killed, pool.Survived, pool.Undecided), []string{t.Range.String()}))
	}
	s.print("")
	s.table(rows)
	value, counts := r.Summary()
	s.print("\nScore: %s (%s)", value, counts)
}

// maxWitnessesShown is how many survivors get their whole witness; the others get a line.
const maxWitnessesShown = 10

func (s *session) printSurvivors(r *score.Result) {
	for k, i := range r.With(pool.Survived) {
		m := r.Mutants[i]
		if k == 0 {
			s.print("\nSurvivors")
		}
		s.print("  %s: %s", m.ID, m.Description)
		if m.Aborts {
			s.print("    it can abort, which changes no verdict")
		}
		if m.TimeLock {
			s.print("    it can stop time, which the base cannot")
		}
		who := [2]string{"the base", "the mutant"}
		switch w := m.Witness; {
		case w == nil:
			s.print("    no difference from the base is known: %s", m.NoWitness)
		case k < maxWitnessesShown:
			s.printWitness("    ", w, who)
		default:
			s.print("    only %s: %s", who[w.Holder], shortenStart(w.Formula, 100))
		}
	}
}

// printKillers prints a table of kills, and returns where its last column starts.
func (s *session) printKillers(title string, killers []score.Killer) (indent int) {
	width := 6
	for _, k := range killers {
		width = max(width, len(k.Count()))
	}
	s.print("\n%*s  %-9s  %s", width, "kills", "on base", title)
	for _, k := range killers {
		s.print("%*s  %-9s  %s", width, k.Count(), k.OnBase, shorten(k.Name, 100))
	}
	return width + len("  undecided  ")
}

func idle(killers []score.Killer) (names []string) {
	for _, k := range killers {
		if k.Idle() {
			names = append(names, shorten(k.Name, 100))
		}
	}
	return names
}

func (s *session) printRequirements(r *score.Result) {
	if len(r.Requirements) == 0 {
		return
	}
	s.printKillers("requirement", append(slices.Clip(r.Requirements), r.Aborts))
	if names := idle(r.Requirements); names != nil {
		s.print("\nThese kill nothing:\n  %s", strings.Join(names, "\n  "))
	}
}

// maxTracesShown is how many traces get a row, of what may be hundreds.
const maxTracesShown = 10

func (s *session) printTraces(traces []score.Killer) {
	if len(traces) == 0 {
		return
	}
	byKills := slices.SortedStableFunc(slices.Values(traces), func(a, b score.Killer) int { return len(b.Kills) - len(a.Kills) })
	indent := s.printKillers("trace", byKills[:min(len(traces), maxTracesShown)])
	if more := len(traces) - maxTracesShown; more > 0 {
		s.print("%*sand %d more; --json lists all", indent, "", more)
	}
	count := map[string]int{}
	for _, k := range traces {
		count[k.OnBase]++
	}
	s.print("%s on the base: %d allowed, %d forbidden, %d undecided", plural(len(traces), "trace"), count["allowed"], count["forbidden"], count["undecided"])
	if names := idle(traces); names != nil {
		s.print("These kill nothing: %s", strings.Join(abridged(names), ", "))
	}
}
