// Package tron reads and writes timed traces in the format of UPPAAL TRON's trace
// adapter.
//
// A folder holds one preamble and a file for each trace, all ending in .trn:
//
//	input ;                       delay 0.5;
//	output raise(), lower();      output raise();
//	precision 1000;               delay 20.0;
//	timeout 21;
//
// Traces are written for TRON's monitoring mode, in which every action is an
// output. In reading, "input" and "output" both say that the action happens.
package tron

import (
	"fmt"
	"strconv"
	"strings"

	"muppa/dbm"
	"muppa/internal/format/text"
)

// A Step is a delay and then an action.
type Step struct {
	Delay  dbm.Time `json:"delay"`
	Action string   `json:"action,omitempty"`
}

// A Trace is a sequence of steps, of which only the last may lack its action.
type Trace []Step

// Then returns t followed by a delay and an action, which may be "". It reuses t.
func (t Trace) Then(delay dbm.Time, action string) Trace {
	if last := len(t) - 1; last >= 0 && t[last].Action == "" {
		t[last] = Step{t[last].Delay.Plus(delay), action}
	} else if action != "" || !delay.IsZero() {
		t = append(t, Step{delay, action})
	}
	return t
}

// Places returns how many decimal places the delays of t need.
func (t Trace) Places() (places int) {
	for _, step := range t {
		_, fraction, _ := strings.Cut(step.Delay.String(), ".")
		places = max(places, len(fraction))
	}
	return places
}

// String returns the statements of t, one a line.
func (t Trace) String() string {
	var b strings.Builder
	for _, step := range t {
		if delay := step.Delay.String(); strings.Contains(delay, ".") {
			b.WriteString("delay " + delay + ";\n")
		} else if !step.Delay.IsZero() {
			b.WriteString("delay " + delay + ".0;\n") // without the point it would be microseconds
		}
		if step.Action != "" {
			b.WriteString("output " + step.Action + "();\n")
		}
	}
	return b.String()
}

// A Mark says what a correct system does with a trace.
type Mark string

// The marks. TRON has none, so a mark is the first word of a file's first comment.
const (
	Unmarked   Mark = ""
	MustAllow  Mark = "must-allow"
	MustForbid Mark = "must-forbid"
)

// A File is a trace with its name and mark.
type File struct {
	Name  string // without the folder
	Mark  Mark
	Steps Trace
}

// Text returns the content of a marked file, with a remark behind the mark.
func (f File) Text(remark string) string {
	return fmt.Sprintf("// %s: %s\n%s", f.Mark, text.OneLine(remark), f.Steps)
}

// PreambleName is the file that a folder's preamble is written to.
const PreambleName = "preamble.trn"

// Preamble returns the preamble for some traces: it declares the actions, makes
// every delay a whole number of microseconds, and outlasts the longest trace.
func Preamble(actions []string, traces []Trace) string {
	places, timeout := 3, int64(1)
	for _, t := range traces {
		var duration dbm.Time
		for _, step := range t {
			duration = duration.Plus(step.Delay)
		}
		digits, _, _ := strings.Cut(duration.String(), ".")
		whole, _ := strconv.ParseInt(digits, 10, 64)
		places, timeout = max(places, t.Places()), max(timeout, whole+1)
	}
	outputs := make([]string, len(actions))
	for i, action := range actions {
		outputs[i] = action + "()"
	}
	return fmt.Sprintf("input ;\noutput %s;\nprecision 1%s;\ntimeout %d;\n", strings.Join(outputs, ", "), strings.Repeat("0", places), timeout)
}

// Identifier spells a channel as a C identifier: go[2] is go_2, and P(-1).c is P_m1_c.
func Identifier(channel string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ']' || r == ')' || r == ' ':
			return -1
		case r == '-':
			return 'm'
		case r < 128 && isWordByte(byte(r)):
			return r
		default:
			return '_'
		}
	}, channel)
}
