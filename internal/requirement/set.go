// Package requirement resolves queries, CDL properties and observed expressions
// against models. A [Set] gives the passes that verify a model, and the readings
// under which the models of a pool are compared.
package requirement

import (
	"cmp"
	"errors"
	"slices"

	"muppa/internal/format/cdl"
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
	Texts       map[string]string // by path, those of the files that need not be read
}

func (s Scope) read(path string) (string, error) {
	if content, known := s.Texts[path]; known {
		return content, nil
	}
	return text.Read(path)
}

// A requirement is a query, a CDL property or a CDL assertion.
type requirement struct {
	verify.Requirement
	name     string
	query    bool           // it speaks of the closed system
	source   compile.Source // of a query
	parsed   *syntax.Query  // of one that is resolved
	resolved bool
	skipped  string // why it is not checked
}

// A Set is all that is asked of a model, or of the models of a pool.
type Set struct {
	scope      Scope
	family     compile.Family
	list       []*requirement // each once
	written    []int          // positions in list, as often and in the order that they are written
	queries    map[string]int // positions in list
	atoms      compile.Atoms
	predicates []*cdl.Predicate
	events     []event
	observed   []*syntax.Expr
	warnings   []string
	warned     map[string]bool // the models' warnings, without their files
	lastOwn    []string        // the texts of the last model, which the next one of a pool mostly repeats
}

// NewSet returns an empty set. [Set.AddScope] completes it.
func NewSet(scope Scope) *Set {
	return &Set{scope: scope, queries: map[string]int{}, warned: map[string]bool{}}
}

// Of returns the requirements of one model and of the scope.
func Of(m *compile.Program, sibling File, scope Scope) (*Set, error) {
	r := NewSet(scope)
	r.AddModel(m)
	return r, errors.Join(r.AddOwn(m, sibling), r.AddScope())
}

// AddModel adds a model that is to read the requirements. It returns a number that
// the model shares with all those that read them alike.
func (r *Set) AddModel(m *compile.Program) int { return r.family.Add(m) }

// Models returns the first model with each number.
func (r *Set) Models() []*compile.Program { return r.family.Programs }

// AddOwn adds the queries in a model and its sibling file. Stale ones will be skipped,
// but text that hides a query is an error.
func (r *Set) AddOwn(m *compile.Program, sibling File) error {
	r.addWarningsOf(m)
	own := append(slices.Clip(m.Document.Queries), sibling.Text)
	if slices.Equal(own, r.lastOwn) {
		return nil
	}
	r.lastOwn = own
	sources, err := formulas(m.Document)
	if sibling.Text != "" && !isAmong(sibling.Path, r.scope.Queries) {
		more, errSibling := sibling.queries()
		sources, err = append(sources, more...), errors.Join(err, errSibling)
	}
	for _, source := range sources {
		r.addQuery(source)
	}
	return err
}

func isAmong(path string, paths []string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return folder.SameFile(path, other) })
}

// maxQueryErrors is how many faults of a file are shown.
const maxQueryErrors = 20

// AddScope resolves the models' own queries, and adds what the user has named. It is
// an error if some of that resolves in none of the models.
func (r *Set) AddScope() error {
	for _, q := range r.list {
		_ = r.resolve(q, q.source, &r.atoms) // noted as skipped
	}
	var errs []error
	for _, path := range r.scope.Queries {
		errs = append(errs, r.addFile(path))
	}
	for i, path := range r.scope.CDL {
		if !isAmong(path, r.scope.CDL[:i]) {
			errs = append(errs, r.addCDL(path))
		}
	}
	if r.scope.ActionsOnly && len(r.scope.Observe) > 0 {
		r.warnings = append(r.warnings, "--observe has no effect with --actions-only")
	}
	for _, e := range r.scope.Observe {
		errs = append(errs, r.addObserved(e))
	}
	return errors.Join(errs...)
}

// inSome tries the models until a step succeeds, or else returns the first one's error.
func (r *Set) inSome(step func(*compile.Program) error) error {
	var first error
	for _, m := range r.family.Programs {
		err := step(m)
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (r *Set) addObserved(text string) error {
	return r.inSome(func(m *compile.Program) error {
		var e *syntax.Expr
		source := compile.Source{File: m.Document.Path, Place: "--observe", Text: text}
		err := r.family.Resolve(m, source, new(compile.Atoms), func(res *compile.Resolver) {
			e = res.Expr(text)
			res.Value(e)
		})
		if err == nil {
			r.observed = append(r.observed, e)
		}
		return err
	})
}

func (r *Set) addFile(path string) error {
	content, err := r.scope.read(path)
	if err != nil {
		return err
	}
	sources, err := File{path, content}.queries()
	if err != nil {
		return err
	}
	var errs []error
	for _, source := range sources {
		if err := r.resolve(r.addQuery(source), source, &r.atoms); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs[:min(len(errs), maxQueryErrors)]...)
}

// addQuery adds a query, once.
func (r *Set) addQuery(source compile.Source) *requirement {
	name := syntax.Fold(source.Text)
	position, known := r.queries[name]
	if !known {
		position = len(r.list)
		r.list, r.queries[name] = append(r.list, &requirement{name: name, query: true, source: source}), position
	}
	r.written = append(r.written, position)
	return r.list[position]
}

const otherEngine = "it is for another engine"

// resolve resolves a query in the first model that has all its names. If there is
// none, it marks the query as skipped and returns why.
func (r *Set) resolve(q *requirement, source compile.Source, atoms *compile.Atoms) error {
	if q.resolved || q.skipped == otherEngine {
		return nil
	}
	err := r.inSome(func(m *compile.Program) error {
		return r.family.Resolve(m, source, atoms, func(res *compile.Resolver) { q.resolve(res, res.Query(source.Text)) })
	})
	if fault, ok := errors.AsType[*compile.Error](err); ok {
		q.resolved, q.skipped = false, fault.Cause
	} else if unsupported, ok := errors.AsType[*compile.Unsupported](err); ok {
		q.resolved, q.skipped = false, "it uses "+unsupported.Use.Cause
	}
	return err
}

func (q *requirement) resolve(res *compile.Resolver, query *syntax.Query) {
	if query.Kind == syntax.OtherEngine {
		q.skipped = otherEngine
		return
	}
	q.resolved, q.skipped, q.parsed = true, "", query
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
	q.Symmetric = res.Symmetric(query.Expressions()...)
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

// eventsIn binds the events to a model.
func (r *Set) eventsIn(m *compile.Program) []ta.Event {
	var events []ta.Event
	for _, e := range r.events {
		events = append(events, e.in(m))
	}
	return events
}

func closed(r *ta.Reading) *ta.Reading {
	return &ta.Reading{Observations: r.Observations, Events: r.Events}
}
