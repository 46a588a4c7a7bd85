package main

import (
	"fmt"
	"strconv"
	"strings"

	"muppa/mutate"
	"muppa/pool"
)

type mutateCommand struct {
	Model    string        `arg:"" help:"A UPPAAL model (.xml)."`
	Output   string        `help:"The folder to write to (default: mutants)." short:"o" default:"mutants" placeholder:"DIR"`
	List     bool          `help:"List the mutants and write nothing."`
	Replace  forceFlag     `embed:""`
	Scope    scopeFlags    `embed:""`
	Mutation mutationFlags `embed:""`
	Workers  jobsFlag      `embed:""`
	Format   jsonFlag      `embed:""`
}

func (*mutateCommand) Help() string {
	var b strings.Builder
	b.WriteString("The folder remembers --process, --queries, --cdl, --observe and --actions-only for prune. With --process, only its template is mutated.\n\n")
	b.WriteString("Operators, with their groups (besides \"all\"):\n\n")
	for _, op := range mutate.Operators() {
		fmt.Fprintf(&b, "\t%-7s %-46s %s\n", op.Name, op.Summary, strings.Join(op.Groups, ", "))
	}
	return b.String() + `
Examples:

	muppa mutate model.xml -o mutants
	muppa mutate model.xml --list --operators tmi,timing
	muppa mutate model.xml --operators all --order 2 --sample 100 --seed 7`
}

func (c *mutateCommand) run(s *session) (status, error) {
	model, err := s.load(c.Model)
	if err != nil {
		return badInput, err
	}
	made, err := model.Mutants(s.ctx, c.Scope.Which.Process, c.Mutation.options())
	if err != nil {
		return badInput, err
	}
	s.sayBarren(made.Barren)
	if !c.List {
		w := pool.Work{Jobs: c.Workers.Jobs, Progress: s.progress("writing")}
		if err := model.WriteMutants(s.ctx, c.Replace.output(c.Output), made, c.Scope.scope(), w); err != nil {
			return badInput, err
		}
	}
	switch {
	case c.Format.JSON:
		return done, s.write(pool.JSON(pool.RecordsOf(made.Mutants)))
	case c.List:
		width := 0
		for _, m := range made.Mutants {
			width = max(width, len(m.ID))
		}
		for _, m := range made.Mutants {
			s.print("%-*s  %s", width, m.ID, m.Description)
		}
	default:
		rows := [][]string{{"operator", "mutants"}}
		for _, t := range pool.Tallies(pool.RecordsOf(made.Mutants)) {
			rows = append(rows, []string{t.Operator, strconv.Itoa(len(t.Members))})
		}
		s.table(rows)
		s.print("Wrote %s to %s", plural(len(made.Mutants), "mutant"), c.Output)
	}
	return done, nil
}
