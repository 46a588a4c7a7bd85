package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/term"

	"muppa"
	"muppa/mutate"
	"muppa/stbe"
	"muppa/ta"
)

// A session is one run of a command. Results go to out, all else to messages.
type session struct {
	ctx      context.Context
	out      *bufio.Writer // its Flush reports any failed write
	messages io.Writer
	drawn    bool // a progress line is on the terminal
}

func (s *session) print(format string, args ...any) {
	s.clearProgress()
	fmt.Fprintf(s.out, format+"\n", args...)
}

func (s *session) say(format string, args ...any) {
	s.clearProgress()
	_ = s.out.Flush()
	fmt.Fprintf(s.messages, "muppa: "+format+"\n", args...)
}

func printJSON[T any](s *session, value T) error {
	s.clearProgress()
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(value)
}

// table prints rows in columns: the first to the left, the numbers to the right.
func (s *session) table(rows [][]string) {
	s.clearProgress()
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

// progress returns a function that shows how far a stage is, or nil where no
// terminal would show it.
func (s *session) progress(stage string) func(done, total int) {
	if f, ok := s.messages.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) {
		return nil
	}
	const pause, width = 100 * time.Millisecond, 30
	next := time.Now().Add(pause)
	return func(done, total int) {
		if now := time.Now(); now.After(next) {
			filled := width * min(done, total) / max(1, total)
			fmt.Fprintf(s.messages, "\r%-9s [%-*s] %d/%d  ", stage, width, strings.Repeat("#", filled), done, total)
			next, s.drawn = now.Add(pause), true
		}
	}
}

func (s *session) clearProgress() {
	if s.drawn {
		fmt.Fprintf(s.messages, "\r%78s\r", "")
		s.drawn = false
	}
}

// finishing returns the context for writing out what is known, which neither the
// timeout nor a first Ctrl-C should lose.
func (s *session) finishing() context.Context { return context.WithoutCancel(s.ctx) }

func (s *session) sayBarren(barren []mutate.Barren) {
	for _, b := range barren {
		s.say("%s has no site: %s", b.Operator, b.Reason)
	}
}

// saySkipped names the queries that play no part, and passes on warnings.
func (s *session) saySkipped(c muppa.Comparison) {
	for _, q := range c.Skipped {
		s.say("skipped the query %q: %s", shorten(q.Query, 70), q.Reason)
	}
	s.warn(c.Warnings)
}

func (s *session) warn(warnings []string) {
	for _, w := range warnings {
		s.say("warning: %s", w)
	}
}

func (s *session) printComparison(c muppa.Comparison) {
	var readings []string
	if c.Open != "" {
		readings = append(readings, "process "+c.Open+", alone and open")
	}
	if c.Closed {
		readings = append(readings, "the whole system, as UPPAAL runs it")
	}
	if readings == nil {
		return
	}
	const shown = 8
	observed := append([]string{"delays", "actions"}, c.Observed[:min(len(c.Observed), shown)]...)
	if more := len(c.Observed) - shown; more > 0 {
		observed = append(observed, fmt.Sprintf("and %d more", more))
	}
	s.print("Compared: %s\nObserved: %s", strings.Join(readings, "; and "), strings.Join(observed, ", "))
}

// maxStepsShown keeps a run of thousands of steps from filling the terminal.
const maxStepsShown = 200

func (s *session) printSteps(indent string, steps []ta.Step) {
	for i, step := range steps {
		if hidden := len(steps) - maxStepsShown; hidden > 0 && i >= maxStepsShown/2 && i < maxStepsShown/2+hidden {
			if i == maxStepsShown/2 {
				s.print("%s... %d more steps (--json has all)", indent, hidden)
			}
			continue
		}
		if !step.Delay.IsZero() {
			s.print("%swait %s", indent, step.Delay)
		}
		if step.Action != "" {
			s.print("%s%-14s %s", indent, step.Action, step.Edges)
		}
	}
}

// printWitness tells how two named models differ.
func (s *session) printWitness(indent string, w *stbe.Explanation, names [2]string) {
	s.print("%s%s can do this, and %s cannot:", indent, names[w.Holder], names[1-w.Holder])
	s.printSteps(indent+"  ", w.Steps)
	if w.Then != "" {
		s.print("%s  be in a state where: %s", indent, shorten(w.Then, 600))
	}
}

func shorten(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length]) + "..."
	}
	return text
}

// advice returns a reason for being undecided, with the flag that would help.
func advice(reason error) string {
	switch text := muppa.Summary(reason); {
	case errors.Is(reason, stbe.ErrStates):
		return text + "; raise --max-states"
	case errors.Is(reason, stbe.ErrMemory):
		return text + "; raise --max-memory or lower --jobs"
	case errors.Is(reason, errTimeout):
		return text + "; raise --timeout"
	default:
		return text
	}
}

// reasonText is advice for a reason that may be nil.
func reasonText(reason error) string {
	if reason == nil {
		return ""
	}
	return advice(reason)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "s") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
