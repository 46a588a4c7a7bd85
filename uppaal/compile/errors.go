package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"muppa/internal/format/spell"
	"muppa/internal/format/text"
	"muppa/uppaal/syntax"
)

// An Error is a fault in the text of a model or requirement.
type Error struct {
	File         string
	Place        string // such as "template Train, edge 3 (Appr -> Cross), guard"
	Line, Column int    // within the text of that place; 0 if the fault has no position
	Text         string // that line
	Cause        string
}

func (e *Error) summary() string {
	switch {
	case e.Line == 0:
		return fmt.Sprintf("%s: %s: %s", e.File, e.Place, e.Cause)
	case e.Place == "":
		return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Cause)
	}
	return fmt.Sprintf("%s: %s, line %d, column %d: %s", e.File, e.Place, e.Line, e.Column, e.Cause)
}

func (e *Error) Error() string {
	if e.Text == "" {
		return e.summary()
	}
	const context = 60 // characters on each side
	line := []rune(strings.ReplaceAll(e.Text, "\t", " "))
	at := min(e.Column-1, len(line))
	start := max(0, at-context)
	return fmt.Sprintf("%s\n    %s\n    %*s", e.summary(), string(line[start:min(len(line), at+context)]), at-start+1, "^")
}

// Unsupported says that a model is valid but cannot be analysed exactly. Such a
// model can still be mutated.
type Unsupported struct {
	Use    Error // its cause is the feature
	Reason Reason
}

// A Reason says why a feature is unsupported.
type Reason uint8

// The reasons.
const (
	Outside   Reason = iota // of plain timed automata
	Undefined               // UPPAAL itself leaves the meaning open
	TooLarge
)

func (u *Unsupported) Error() string {
	e := u.Use
	e.Cause += [...]string{
		Outside:   " is outside plain timed automata",
		Undefined: " has no defined meaning in UPPAAL",
		TooLarge:  ": the model can be mutated, but not analysed",
	}[u.Reason]
	return e.Error()
}

func (u *Unsupported) in(file string) *Unsupported {
	own := *u
	own.Use.File = file
	return &own
}

// A Source is a text with where it comes from.
type Source struct {
	File, Place, Text string
	Line, Column      int // how many lines, and columns of the first, come before the text
}

func (s Source) errorAt(offset int, cause string) *Error {
	line, column, content := text.Position(s.Text, offset)
	if line == 1 {
		column, content = column+s.Column, strings.Repeat(" ", s.Column)+content
	}
	return &Error{s.File, s.Place, line + s.Line, column, strings.TrimRight(content, " "), cause}
}

// A fault is a finding at an offset of a text whose source is added later, since
// compiled labels are shared between places and files.
type fault struct {
	offset int
	cause  string // empty if the fault only follows from an earlier one
	reason Reason
	part   string // the label of an edge
}

func (f *fault) in(s Source) *Error { return s.errorAt(f.offset, f.cause) }

func (f *fault) unsupportedIn(s Source) *Unsupported {
	if f == nil {
		return nil
	}
	return &Unsupported{*f.in(s), f.reason}
}

// attempt runs a step that gives up by calling fail.
func attempt(step func()) (f *fault) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if f, ours = r.(*fault); !ours {
				panic(r)
			}
		}
	}()
	step()
	return nil
}

func fail(offset int, format string, args ...any) {
	panic(&fault{offset: offset, cause: fmt.Sprintf(format, args...)})
}

// parsed passes on the result of a parser, or gives up with its error.
func parsed[T any](result T, err error) T {
	if cause := (*syntax.Error)(nil); errors.As(err, &cause) {
		fail(cause.Offset, "%s", cause.Cause)
	}
	return result
}

// Suggestion returns "; did you mean X?" if a candidate is near the name.
func Suggestion(name string, candidates []string) string {
	slices.Sort(candidates)
	if nearest, ok := spell.Nearest(name, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// maxErrors is how many faults are shown before the rest would be noise.
const maxErrors = 20

// findings collects the independent faults of a model, each once, although
// every instance of a template meets them again.
type findings struct {
	list []*Error
	full bool // there are enough, or a limit is passed: looking further is of no use
}

func (fs *findings) add(e *Error) {
	same := func(o *Error) bool { return o.Place == e.Place && o.Line == e.Line && o.Column == e.Column }
	if !fs.full && !slices.ContainsFunc(fs.list, same) {
		fs.list = append(slices.Clip(fs.list), e) // programs start from their header's list
		fs.full = len(fs.list) == maxErrors
	}
}

func (fs *findings) addFault(f *fault, s Source) {
	if f.cause != "" {
		fs.add(f.in(s))
	}
	fs.full = fs.full || f.reason == TooLarge
}

// err returns the faults as one error for a file, nil if there are none.
func (fs *findings) err(file string) error {
	errs := make([]error, len(fs.list))
	for i, e := range fs.list {
		own := *e
		own.File = file
		errs[i] = &own
	}
	return errors.Join(errs...)
}

// graver returns the finding that matters more to an edit: one that UPPAAL would
// refuse too, else the first.
func graver(a, b *Unsupported) *Unsupported {
	if a != nil && b != nil && b.Reason == Undefined && a.Reason != Undefined {
		return b
	}
	return cmp.Or(a, b)
}
