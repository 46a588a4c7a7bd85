// Package requirement resolves queries, CDL properties and observed expressions
// against models. A [Set] gives the passes that verify a model, and the readings
// under which the models of a pool are compared.
package requirement

import (
	"errors"
	"slices"
	"strings"

	"muppa/internal/format/folder"
	"muppa/internal/format/text"
	"muppa/ta"
	"muppa/uppaal/compile"
	"muppa/uppaal/syntax"
	"muppa/verify"
)

// A Scope says how models are run and what is seen of them.
type Scope struct {
	Process     string
	Queries     []string
	CDL         []string
	Observe     []string
	ActionsOnly bool
}

// A File is a query file that has been read. The zero value holds no query.
type File struct{ Path, Text string }

// A requirement is a query, a CDL property or a CDL assertion.
type requirement struct {
	verify.Requirement
	name     string
	query    bool   // it speaks of the closed system
	resolved bool   // its atoms are observed
	skipped  string // why it is not checked
}

// A Set is all that is asked of a pool, in terms that fit any member.
type Set struct {
	scope    Scope
	list     []*requirement // each once
	written  []int          // positions in list, as often and in the order that they are written
	queries  map[string]int // positions in list
	atoms    compile.Atoms
	events   []event
	warnings []string
}

// NewSet returns an empty set.
func NewSet(scope Scope) *Set {
	return &Set{scope: scope, queries: map[string]int{}}
}

// Of returns the requirements of one model and of the scope.
func Of(m *compile.Program, sibling File, scope Scope) (*Set, error) {
	r := NewSet(scope)
	r.AddOwn(m, sibling)
	return r, r.AddScope(m)
}

// AddOwn adds the queries in a model and its sibling file, skipping stale ones.
func (r *Set) AddOwn(m *compile.Program, sibling File) {
	for _, query := range m.Document.Queries {
		if !syntax.IsBlank(query) {
			_ = r.addQuery(m, compile.Source{File: m.Document.Path, Text: query}) // noted as skipped
		}
	}
	if sibling.Text != "" && !isAmong(sibling.Path, r.scope.Queries) {
		_ = r.addFile(m, sibling)
	}
}

func isAmong(path string, paths []string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return folder.SameFile(path, other) })
}

// AddScope adds what the user has named, where any fault is an error.
func (r *Set) AddScope(m *compile.Program) error {
	var errs []error
	for _, path := range r.scope.Queries {
		content, err := text.Read(path)
		errs = append(errs, err, r.addFile(m, File{path, content}))
	}
	for i, path := range r.scope.CDL {
		if !isAmong(path, r.scope.CDL[:i]) {
			errs = append(errs, r.addCDL(m, path))
		}
	}
	if r.scope.ActionsOnly && len(r.scope.Observe) > 0 {
		r.warnings = append(r.warnings, "--observe has no effect with --actions-only")
	}
	for _, e := range r.scope.Observe {
		source := compile.Source{File: m.Document.Path, Place: "--observe", Text: e}
		errs = append(errs, m.Resolve(source, &r.atoms, func(res *compile.Resolver) { res.Whole(res.Expr(e)) }))
	}
	return errors.Join(errs...)
}

// maxQueryErrors is how many faults of a file are shown.
const maxQueryErrors = 20

func (r *Set) addFile(m *compile.Program, f File) error {
	var errs []error
	line, read := 0, 0
	for _, span := range syntax.SplitQueries(f.Text) {
		line, read = line+strings.Count(f.Text[read:span.Start], "\n"), span.Start
		column := len([]rune(f.Text[strings.LastIndexByte(f.Text[:read], '\n')+1 : read]))
		if err := r.addQuery(m, compile.Source{File: f.Path, Text: span.In(f.Text), Line: line, Column: column}); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs[:min(len(errs), maxQueryErrors)]...)
}

// addQuery adds a query, once. If it does not resolve, it stands as skipped unless
// it does in another model.
func (r *Set) addQuery(m *compile.Program, source compile.Source) error {
	name := syntax.Fold(source.Text)
	position, known := r.queries[name]
	if !known {
		position = len(r.list)
		r.list, r.queries[name] = append(r.list, &requirement{name: name, query: true}), position
	}
	q := r.list[position]
	if r.written = append(r.written, position); q.resolved || q.skipped == otherEngine {
		return nil
	}
	err := m.Resolve(source, &r.atoms, func(res *compile.Resolver) { q.resolve(res, res.Query(source.Text)) })
	var fault *compile.Error
	var unsupported *compile.Unsupported
	if errors.As(err, &fault) {
		q.resolved, q.skipped = false, fault.Cause
	} else if errors.As(err, &unsupported) {
		q.resolved, q.skipped = false, "it uses "+unsupported.Use.Cause
	}
	return err
}

const otherEngine = "it is for another engine"

func (q *requirement) resolve(res *compile.Resolver, query *syntax.Query) {
	if query.Kind == syntax.OtherEngine {
		q.skipped = otherEngine
		return
	}
	q.resolved, q.skipped = true, ""
	if query.P != nil {
		q.P = res.Formula(query.P)
	}
	if query.Q != nil {
		q.Q = res.Formula(query.Q)
	}
	for _, value := range query.Values {
		if !res.Timed(value) {
			res.Whole(value)
		}
	}
	if query.Kind == syntax.Extremum {
		q.skipped = "it asks for a value, not a verdict"
		return
	}
	q.Kind = [...]verify.Kind{
		syntax.Possibly: verify.Possibly, syntax.Invariantly: verify.Invariantly, syntax.PotentiallyAlways: verify.PotentiallyAlways,
		syntax.Eventually: verify.Eventually, syntax.LeadsTo: verify.LeadsTo,
	}[query.Kind]
}

// Checkable reports whether some requirement can be given a verdict.
func (r *Set) Checkable() bool { return r.checks(true) || r.checks(false) }

// checks reports whether some query, or else some CDL requirement, is not skipped.
func (r *Set) checks(query bool) bool {
	return slices.ContainsFunc(r.list, func(q *requirement) bool { return q.query == query && q.skipped == "" })
}

func (r *Set) hasQueries() bool {
	return slices.ContainsFunc(r.list, func(q *requirement) bool { return q.query && q.resolved })
}

// ProcessPlace is the place of an error about the process of a scope.
const ProcessPlace = "--process"

// Reading returns the reading under which a model is compared first, with nothing
// observed yet.
func (s Scope) Reading(m *compile.Program) (*ta.Reading, error) {
	if s.Process == "" {
		return &ta.Reading{Open: m.Network.Processes() == 1}, nil
	}
	process, err := m.Process(s.Process)
	if err != nil {
		return nil, &compile.Error{File: m.Document.Path, Place: ProcessPlace, Cause: err.Error()}
	}
	return &ta.Reading{Open: true, Process: process}, nil
}

// observing returns a reading that sees all that the requirements speak of.
func (r *Set) observing(m *compile.Program, like ta.Reading) *ta.Reading {
	like.Observations = m.Observations(&r.atoms)
	for _, e := range r.events {
		like.Events = append(like.Events, e.in(m))
	}
	return &like
}

func closed(r *ta.Reading) *ta.Reading {
	return &ta.Reading{Observations: r.Observations, Events: r.Events}
}
