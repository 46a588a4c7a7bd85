package main

import (
	"slices"
	"strconv"

	"muppa/dedup"
	"muppa/pool"
	"muppa/suite"
	"muppa/testgen"
)

type testgenCommand struct {
	Model    string        `arg:"" help:"A UPPAAL model (.xml)."`
	Output   string        `help:"The folder to write the traces to." short:"o" required:"" placeholder:"DIR"`
	Replace  forceFlag     `embed:""`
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
	out := c.Replace.output(c.Output)
	models, err := mutatedPool(s, c.Model, c.Scope, c.Mutation)
	if err == nil {
		err = suite.CheckOutput(s.finishing, models, out, c.Work.work(s, "reading"))
	}
	if err != nil {
		return badInput, err
	}
	pruning, err := prune(s, models, c.Work, dedup.Options{})
	if err != nil {
		return badInput, err
	}
	tests, err := suite.Generate(s.ctx, pruning, c.Work.work(s, "searching"))
	if err == nil {
		err = tests.Write(s.finishing, out, c.Work.work(s, "writing"))
	}
	if err != nil {
		return badInput, err
	}
	if c.Format.JSON {
		err = s.write(tests.JSON())
	} else {
		s.printSuite(tests, c.Output)
	}
	result := s.pruningStatus(pruning)
	if slices.ContainsFunc(tests.Misses, func(m suite.Miss) bool { return m.Cause == testgen.Budget }) {
		result = undecided
	}
	return result, err
}

func (s *session) printSuite(tests *suite.Suite, dir string) {
	s.printComparison(tests.Comparison)
	outcomes := tests.Outcomes()
	s.listReasons("no trace", outcomes, pool.Survived, pool.Undecided)
	rows := [][]string{{"operator", "generated", "kept", "killed", "no trace", "undecided"}}
	for _, t := range pool.Tallies(outcomes) {
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(len(t.Members)), strconv.Itoa(t.Kept())},
			counts(t, pool.Killed, pool.Survived, pool.Undecided)))
	}
	s.print("")
	s.table(rows)
	marks := map[suite.Mark]int{}
	for _, t := range tests.Tests {
		marks[t.Mark]++
	}
	kept := len(tests.Kept())
	s.print("\nWrote %s to %s (%d must-allow, %d must-forbid), killing %d of %s",
		plural(len(tests.Tests), "trace"), dir, marks[suite.MustAllow], marks[suite.MustForbid], kept-len(tests.Misses), plural(kept, "kept mutant"))
}
