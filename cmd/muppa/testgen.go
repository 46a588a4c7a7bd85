package main

import (
	"slices"
	"strconv"

	"muppa/dedup"
	"muppa/pool"
)

type testgenCommand struct {
	Model    string        `arg:"" help:"A UPPAAL model (.xml)."`
	Output   string        `help:"The folder to write the traces to." short:"o" required:"" placeholder:"DIR"`
	Scope    scopeFlags    `embed:""`
	Mutation mutationFlags `embed:""`
	Work     workFlags     `embed:""`
	Format   jsonFlag      `embed:""`
}

func (*testgenCommand) Help() string {
	return `Mutates, prunes, and writes traces for UPPAAL TRON, each marked as one that the model must allow or must forbid. A trace kills a mutant when exactly one of base and mutant can perform it. Without --max-states, the search for one mutant's trace gets 50000 states.

Examples:

	muppa testgen model.xml -o tests
	muppa testgen model.xml --process Controller --operators all -o tests
	muppa score model.xml --traces tests`
}

func (c *testgenCommand) run(s *session) (status, error) {
	if err := pool.CheckSuiteOutput(c.Output); err != nil {
		return badInput, err
	}
	models, err := mutatedPool(s, c.Model, c.Scope, c.Mutation)
	if err != nil {
		return badInput, err
	}
	pruning, err := prune(s, models, c.Work, dedup.Options{})
	if err != nil {
		return badInput, err
	}
	suite, err := pruning.Suite(s.ctx, c.Work.work(s, "searching"))
	if err == nil {
		err = suite.Write(s.finishing, c.Output, c.Work.work(s, "writing"))
	}
	if err != nil {
		return badInput, err
	}
	if c.Format.JSON {
		err = s.write(suite.JSON())
	} else {
		s.printSuite(suite, c.Output)
	}
	result := s.pruningStatus(pruning)
	if slices.ContainsFunc(suite.Misses, func(m pool.Miss) bool { return m.Cause == pool.MissBudget }) {
		result = undecided
	}
	return result, err
}

func (s *session) printSuite(suite *pool.Suite, dir string) {
	s.printComparison(suite.Comparison)
	reasons := map[int]error{}
	for _, m := range suite.Misses {
		reasons[m.Member] = m.Reason
	}
	s.listMembers(suite.Pool, "no trace", func(i int) error { return reasons[i] })
	rows := [][]string{{"operator", "generated", "kept", "killed", "no trace", "undecided"}}
	for _, t := range suite.Tallies() {
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(t.Members), strconv.Itoa(t.Kept())},
			counts(t, pool.Killed, pool.Survived, pool.Undecided)))
	}
	s.print("")
	s.table(rows)
	marks := map[pool.Mark]int{}
	for _, t := range suite.Tests {
		marks[t.Mark]++
	}
	kept := len(suite.Kept())
	s.print("\nWrote %s to %s (%d must-allow, %d must-forbid), killing %d of %s",
		plural(len(suite.Tests), "trace"), dir, marks[pool.MustAllow], marks[pool.MustForbid], kept-len(suite.Misses), plural(kept, "kept mutant"))
}
