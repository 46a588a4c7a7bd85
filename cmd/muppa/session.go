package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"text/tabwriter"

	"muppa/internal/engine/parallel"
	"muppa/mutate"
	"muppa/pool"
)

// A session is one run of a command. Results go to out, all else to messages.
type session struct {
	ctx       context.Context // ends at Ctrl-C or --timeout
	finishing context.Context // for writing out what is known: ignores --timeout, and outlasts Ctrl-C a little
	out       *bufio.Writer   // its Flush reports any failed write
	messages  io.Writer
	meter     meter
	warned    map[string]bool
}

func (s *session) print(format string, args ...any) {
	s.meter.clear()
	fmt.Fprintf(s.out, format+"\n", args...)
}

func (s *session) say(format string, args ...any) {
	s.meter.clear()
	_ = s.out.Flush()
	fmt.Fprintf(s.messages, "muppa: "+format+"\n", args...)
}

// write prints what a step has made, unless that step failed.
func (s *session) write(content []byte, err error) error {
	s.meter.clear()
	if err == nil {
		_, _ = s.out.Write(content) // reported when it is flushed
	}
	return err
}

// flush reports any write of a result that has failed. A reader that has stopped
// reading, as head does, is no failure.
func (s *session) flush() error {
	if err := s.out.Flush(); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

// table prints rows in columns: the first to the left, the numbers to the right.
func (s *session) table(rows [][]string) {
	s.meter.clear()
	width := 0
	for _, row := range rows {
		width = max(width, len(row[0]))
	}
	w := tabwriter.NewWriter(s.out, 0, 0, 0, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		fmt.Fprintf(w, "%-*s\t  %s\t\n", width, row[0], strings.Join(row[1:], "\t  "))
	}
	_ = w.Flush()
}

// load reads a model and passes on its warnings. Even a run that ends at once should be
// able to list what is undecided.
func (s *session) load(path string) (*pool.Model, error) {
	model, err := pool.LoadContext(parallel.WithGrace(s.ctx), path)
	if err == nil {
		s.warn(model.Warnings())
	}
	return model, err
}

func (s *session) sayBarren(barren []mutate.Barren) {
	for _, b := range barren {
		s.say("%s has no site: %s", b.Operator, b.Reason)
	}
}

// saySkipped names the queries that play no part, and passes on warnings.
func (s *session) saySkipped(c pool.Comparison) {
	for _, q := range c.Skipped {
		s.say("skipped the query %q: %s", shorten(q.Query, 70), q.Reason)
	}
	s.warn(c.Warnings)
}

// warn passes on each warning once.
func (s *session) warn(warnings []string) {
	for _, w := range warnings {
		if !s.warned[w] {
			s.say("warning: %s", w)
		}
		s.warned[w] = true
	}
}
