package syntax

import (
	"errors"
	"strings"
)

// HiddenQuery returns the first place at which a text that holds some queries may hide
// another, or nil. Skipping such a query as stale would lose the hidden one unseen.
func HiddenQuery(text string, queries []Span) *Error {
	if i := strings.IndexByte(text, 0); i >= 0 {
		return &Error{i, "this is a zero byte: save the file as UTF-8"}
	}
	if fault := runaway(text); fault != nil {
		return fault
	}
	for _, span := range queries {
		if offset, found := secondQuery(span.In(text)); found {
			return &Error{span.Start + offset, "a second query starts here, before the first has ended"}
		}
	}
	return nil
}

// runaway finds a comment or string that runs on over what follows it.
func runaway(text string) *Error {
	for end := 0; ; {
		t := scan(text, end)
		if offset, found := reopenedComment(text[end:t.Start]); found {
			return &Error{end + offset, "this comment is not closed before the next one opens, and hides a query"}
		}
		switch written := t.In(text); {
		case t.kind == endToken:
			return nil
		case strings.HasPrefix(written, "/*"):
			return &Error{t.Start, t.text}
		case written[0] == '"' && strings.Contains(strings.TrimSpace(written), "\n"):
			return &Error{t.Start, "this string is not closed on its line"}
		}
		end = t.End
	}
}

// reopenedComment finds a block comment in blank text that holds a query and then the
// start of another comment. Such a comment has lost its end, and borrows the next one's.
func reopenedComment(blank string) (offset int, found bool) {
	for offset < len(blank) {
		length := 1
		switch rest := blank[offset:]; {
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			length = len(line)
		case strings.HasPrefix(rest, "/*"):
			body, _, _ := strings.Cut(rest[len("/*"):], "*/")
			if next := strings.LastIndex(body, "/*"); next >= 0 && holdsQuery(body[:next]) {
				return offset, true
			}
			length = len(body) + len("/**/")
		}
		offset += length
	}
	return 0, false
}

// holdsQuery reports whether some line of a text is a symbolic query.
func holdsQuery(text string) bool {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "/*")
		if _, err := parseSymbolic(strings.TrimRight(line, "\\ \t\n")); err == nil {
			return true
		}
	}
	return false
}

// secondQuery finds where a query starts in a text that should hold only one.
func secondQuery(text string) (offset int, found bool) {
	_, err := parseSymbolic(text)
	var fault *Error
	if !errors.As(err, &fault) {
		return 0, false
	}
	if _, err := parseSymbolic(text[:fault.Offset]); err == nil {
		rest := text[fault.Offset:]
		if _, err := ParseQuery(rest); err == nil || startsWithPathQuantifier(rest) {
			return fault.Offset, true
		}
	}
	// Where the first query is stale or for another engine, its end is not known. But
	// none goes on with a path quantifier on a new line, except behind "control:".
	before := scan(text, 0)
	for t := scan(text, before.End); t.kind != endToken; before, t = t, scan(text, t.End) {
		if before.text != ":" && strings.Contains(text[before.End:t.Start], "\n") && startsWithPathQuantifier(text[t.Start:]) {
			return t.Start, true
		}
	}
	return 0, false
}

func startsWithPathQuantifier(text string) bool {
	first := scan(text, 0)
	second := scan(text, first.End)
	return pathQuantifier(first.text+second.text+scan(text, second.End).text) != OtherEngine
}
