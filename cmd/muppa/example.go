package main

import (
	"cmp"
	"errors"

	"muppa/internal/examples"
)

type exampleCommand struct {
	Dir     string    `arg:"" optional:"" help:"The folder to write to (default: examples)."`
	Output  string    `short:"o" placeholder:"DIR" help:"The same, as a flag."`
	Replace forceFlag `embed:""`
}

func (*exampleCommand) Help() string {
	return `crossing.xml is a small network; gc.xml, ca.xml and cgc.xml are the subjects of the experiment. Each holds its queries and has a .cdl file.

Examples:

	muppa example demo
	muppa verify demo/crossing.xml --cdl demo/crossing.cdl`
}

func (c *exampleCommand) run(s *session) (status, error) {
	if c.Dir != "" && c.Output != "" {
		return badInput, errors.New("the folder is given twice, as an argument and with --output")
	}
	dir := cmp.Or(c.Output, c.Dir, "examples")
	files, err := examples.Write(dir, c.Replace.Force)
	for _, path := range files {
		s.print("%s", path)
	}
	return done, err
}
