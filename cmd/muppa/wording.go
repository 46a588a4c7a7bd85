package main

import (
	"fmt"
	"strings"

	"muppa/pool"
	"muppa/stbe"
	"muppa/ta"
)

func (s *session) printComparison(c pool.Comparison) {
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
	s.print("Compared: %s", strings.Join(readings, "; and "))
	const width = 88
	line, observed := "Observed: delays, actions", abridged(c.Observed)
	for _, name := range observed {
		line += ","
		if len(line)+len(name)+2 > width {
			s.print("%s", line)
			line = strings.Repeat(" ", len("Observed:"))
		}
		line += " " + name
	}
	s.print("%s", line)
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

// shortenStart keeps the end of a witness, where the difference is.
func shortenStart(text string, length int) string {
	if runes := []rune(text); len(runes) > length {
		return "..." + string(runes[len(runes)-length:])
	}
	return text
}

// maxListed is how many things of a kind are named; --json has all.
const maxListed = 20

// abridged keeps a long list from filling the terminal.
func abridged(lines []string) []string {
	if more := len(lines) - maxListed; more > 0 {
		return append(lines[:maxListed:maxListed], fmt.Sprintf("and %d more", more))
	}
	return lines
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
