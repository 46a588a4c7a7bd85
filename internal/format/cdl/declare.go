package cdl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"muppa/internal/format/spell"
)

// Parse reads the UTF-8 text of a CDL file. Its error joins one *Error for each independent problem,
// in the order of the file.
func Parse(filename, text string) (*File, error) {
	f := &File{Name: filename}
	if len(text) > maxFileSize {
		return nil, f.Errorf(Pos{1, 1}, "a CDL file has at most %d bytes", maxFileSize)
	}
	tokens, err := f.scan(text)
	if err != nil {
		return nil, err
	}

	// A name may be used before its declaration, so all are declared before any body is parsed.
	s := &scope{file: f, names: map[string]*declaration{}, count: map[keyword]int{}}
	declarations := split(tokens)
	for _, d := range declarations {
		if err := s.declare(d); err != nil {
			return nil, err
		}
	}
	for _, d := range declarations {
		p := parser{scope: s, tokens: d.tokens}
		p.declaration(d)
	}
	for _, p := range s.predicates {
		s.measure(p)
	}
	if err := s.err(); err != nil {
		return nil, err
	}

	if s.count[unitKeyword] == 0 {
		f.Properties = s.properties
	}
	f.warn()
	return f, nil
}

// keyword is the word that opens a declaration.
type keyword string

const (
	predicateKeyword keyword = "predicate"
	eventKeyword     keyword = "event"
	propertyKeyword  keyword = "property"
	unitKeyword      keyword = "cdl"
)

func (k keyword) known() bool {
	return k == predicateKeyword || k == eventKeyword || k == propertyKeyword || k == unitKeyword
}

type declaration struct {
	keyword keyword // misspelt or foreign in a malformed file; empty for text that declares nothing
	name    Ident
	index   int     // among the declarations with this keyword
	tokens  []token // the last stands for whatever follows the declaration
}

// split cuts the tokens at the head of each declaration. Since each part is parsed alone, a syntax
// error in one, even a missing brace, does not spread to the others.
func split(tokens []token) []*declaration {
	var all []*declaration
	start, depth := 0, 0
	for i, t := range tokens {
		if i > start && (t.kind == endToken || isHead(tokens[i:], depth)) {
			d := &declaration{tokens: tokens[start : i+1]}
			if isHead(tokens[start:], 0) {
				d.keyword, d.name = keyword(d.tokens[0].text), Ident{d.tokens[1].text, d.tokens[1].pos}
			}
			all = append(all, d)
			start, depth = i, 0
		}
		switch t.text {
		case "{":
			depth++
		case "}":
			depth--
		}
	}
	return all
}

// isHead reports whether tokens, which stand inside depth braces, start a declaration. Any two of
// three signs will do, which finds the head even next to a mistake.
func isHead(tokens []token, depth int) bool {
	if len(tokens) < 3 || tokens[0].kind != wordToken || tokens[1].kind != wordToken {
		return false
	}
	known := keyword(tokens[0].text).known()
	opens := tokens[2].text == "is" && tokens[3].text == "{"
	outside := depth <= 0
	return known && opens || known && outside || opens && outside
}

// scope holds the names of one file and the errors found so far.
type scope struct {
	file       *File
	names      map[string]*declaration
	count      map[keyword]int
	predicates []*Predicate
	properties []*Property
	errors     []*Error
}

// declare enters a name and makes the value that its body will fill. It fails only past a limit.
func (s *scope) declare(d *declaration) *Error {
	if d.keyword == "" {
		return nil
	}
	if first, ok := s.names[d.name.Name]; ok {
		s.errorf(d.name.Pos, "%q is already declared on line %d", d.name.Name, first.name.Pos.Line)
	} else {
		s.names[d.name.Name] = d
	}
	d.index = s.count[d.keyword]
	s.count[d.keyword]++

	var limit int
	switch d.keyword {
	case predicateKeyword:
		s.predicates, limit = append(s.predicates, &Predicate{Ident: d.name}), maxPredicates
	case eventKeyword:
		s.file.Events, limit = append(s.file.Events, Event{Ident: d.name}), maxEvents
	case propertyKeyword:
		s.properties, limit = append(s.properties, &Property{Ident: d.name, file: s.file}), maxProperties
	default:
		return nil
	}
	if d.index >= limit {
		return s.file.Errorf(d.name.Pos, "a file has at most %d %s declarations", limit, d.keyword)
	}
	return nil
}

// lookup returns the index of the declaration that id refers to, or reports why there is none.
func (s *scope) lookup(id Ident, want keyword) (int, bool) {
	d, ok := s.names[id.Name]
	switch {
	case ok && d.keyword == want:
		return d.index, true
	case ok && d.keyword.known():
		s.errorf(id.Pos, "expected the name of %s %s, but line %d declares %s %s",
			article(want), want, d.name.Pos.Line, d.keyword, id.Name)
	case !ok && len(s.errors) <= maxErrors:
		var candidates []string
		for name, d := range s.names {
			if d.keyword == want {
				candidates = append(candidates, name)
			}
		}
		s.errorf(id.Pos, "unknown %s %q%s", want, id.Name, suggestion(id.Name, candidates))
	}
	return 0, false
}

func article(k keyword) string {
	if k == eventKeyword {
		return "an"
	}
	return "a"
}

func suggestion(name string, candidates []string) string {
	if near, ok := spell.Nearest(name, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return ""
}

func (s *scope) errorf(pos Pos, format string, args ...any) {
	switch {
	case len(s.errors) < maxErrors:
		s.errors = append(s.errors, s.file.Errorf(pos, format, args...))
	case len(s.errors) == maxErrors:
		s.errors = append(s.errors, s.file.Errorf(pos, "too many errors"))
	}
}

func (s *scope) err() error {
	slices.SortStableFunc(s.errors[:min(len(s.errors), maxErrors)], func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	all := make([]error, len(s.errors))
	for i, e := range s.errors {
		all[i] = e
	}
	return errors.Join(all...)
}

// warn points out what is legal but checks less than its author is likely to think.
func (f *File) warn() {
	if len(f.Properties)+len(f.Asserts) == 0 {
		f.Warnings = append(f.Warnings, f.Errorf(Pos{1, 1}, "the file checks no property and asserts nothing"))
	}
	for _, p := range f.Properties {
		if (p.pattern == response || p.pattern == existence) && !p.interval.Bounded {
			f.Warnings = append(f.Warnings,
				f.Errorf(p.Pos, "property %s has no upper time bound, so no run can miss its deadline", p.Name))
		}
	}
}
