package main

import (
	"cmp"

	"muppa/internal/examples"
)

type exampleCommand struct {
	Dir    string `arg:"" optional:"" default:"examples" help:"The folder to write to. No file in it is replaced."`
	Output string `short:"o" placeholder:"DIR" help:"The same, as a flag."`
}

func (c *exampleCommand) run(s *session) (status, error) {
	dir := cmp.Or(c.Output, c.Dir)
	files, err := examples.Write(dir)
	for _, path := range files {
		s.print("%s", path)
	}
	return done, err
}
