package external

import (
	"bytes"
	"cmp"
	"strings"

	"muppa/stbe"
)

// An answer is what a program's standard output says.
type answer struct {
	tchecker bool
	first    string // line
	yes, no  bool
}

func (a *answer) read(line string) {
	a.first = cmp.Or(a.first, line)
	marker := "Result of bisimulation check:"
	if a.tchecker {
		marker = "RELATIONSHIP_FULFILLED"
	}
	_, word, _ := strings.Cut(line, marker)
	word = strings.TrimSpace(word)
	a.yes, a.no = a.yes || word == "true", a.no || word == "false"
}

// verdict returns the verdict, unless the output or the exit status is that of a
// crash. Only the lines of "muppa check" come with a status other than 0.
func (a *answer) verdict(status int) (stbe.Verdict, bool) {
	switch {
	case a.yes && a.no:
		return stbe.Undecided, false
	case a.yes:
		return stbe.Bisimilar, status == 0
	case a.no:
		return stbe.Different, status == 0
	case a.first == stbe.Bisimilar.String():
		return stbe.Bisimilar, status == 0
	case a.first == stbe.Different.String():
		return stbe.Different, status == 0 || status == 1
	default:
		return stbe.Undecided, strings.HasPrefix(a.first, stbe.Undecided.String()) && (status == 0 || status == 3)
	}
}

// maxLine keeps a program that prints without end from filling the memory.
const maxLine = 4096

// lines is a writer that passes on each line, cut to maxLine and trimmed.
type lines struct {
	each    func(string)
	partial []byte
}

func (l *lines) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		l.partial = append(l.partial, part[:min(len(part), maxLine-len(l.partial))]...)
		if part[len(part)-1] == '\n' {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lines) flush() {
	l.each(string(bytes.TrimSpace(l.partial)))
	l.partial = l.partial[:0]
}
