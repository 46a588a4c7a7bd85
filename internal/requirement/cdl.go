package requirement

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unique"

	"muppa/internal/format/cdl"
	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/compile"
	"muppa/uppaal/syntax"
	"muppa/verify"
)

// An event is a CDL event that tells moves apart, by the names of its parts.
type event struct {
	name, channel, location string
	from, to                *cdl.Proc
}

// in binds an event to a model, which never raises it if it lacks a part.
func (e event) in(m *compile.Program) ta.Event {
	process := func(p *cdl.Proc) ta.ProcessID {
		if p == nil {
			return ta.AnyProcess
		}
		id, err := processIn(m, *p)
		if err != nil {
			return ta.ProcessID(m.Network.Processes())
		}
		return id
	}
	bound := ta.Event{Name: e.name, From: process(e.from), To: process(e.to)}
	if e.channel == "" {
		bound.Location = unique.Make(e.location)
		return bound
	}
	cells, _ := m.Channels(e.channel)
	bound.Channels = append([]expr.Name{}, cells...)
	return bound
}

// spelling is the name of a process as a CDL file writes it, in UPPAAL's syntax.
func spelling(p cdl.Proc) string {
	if p.HasIndex {
		return p.Name + "(" + strconv.Itoa(p.Index) + ")"
	}
	return p.Name
}

// processIn finds a process. {P}1 is also a process P that has no parameters.
func processIn(m *compile.Program, p cdl.Proc) (ta.ProcessID, error) {
	id, err := m.Process(spelling(p))
	if err != nil && p.Index == 1 {
		if only, errOnly := m.Process(p.Name); errOnly == nil && m.Network.ProcessName(only) == p.Name {
			return only, nil
		}
	}
	return id, err
}

// predicateIn returns a predicate with the names that a model gives the processes.
func predicateIn(res *compile.Resolver, predicate *cdl.Predicate) *syntax.Expr {
	m := res.Program()
	return res.Expr(predicate.UPPAAL(func(p cdl.Proc) string {
		id, err := processIn(m, p)
		if err != nil {
			return spelling(p)
		}
		return m.Network.ProcessName(id)
	}))
}

// A binder checks the names in a CDL file against a model.
type binder struct {
	*Set
	model  *compile.Program
	file   *cdl.File
	faults []error
}

func (r *Set) addCDL(path string) error {
	content, err := r.scope.read(path)
	if err != nil {
		return err
	}
	file, err := cdl.Parse(path, content)
	if err != nil {
		return err
	}
	for _, w := range file.Warnings {
		r.warnings = append(r.warnings, w.Error())
	}
	return r.inSome(func(m *compile.Program) error {
		requirements, written, predicates, events := r.list, r.written, r.predicates, r.events
		err := (&binder{Set: r, model: m, file: file}).bind()
		if err != nil {
			r.list, r.written, r.predicates, r.events = requirements, written, predicates, events
		}
		return err
	})
}

func (b *binder) bind() error {
	r, file := b.Set, b.file
	triggers := map[int]verify.Trigger{}
	for _, p := range file.Properties {
		q := &requirement{name: p.Name, resolved: true, Kind: verify.Observed, Observer: p.Observer()}
		for _, i := range q.Observer.Alphabet() {
			if _, bound := triggers[i]; !bound {
				triggers[i] = b.trigger(i, r)
			}
			q.Triggers = append(q.Triggers, triggers[i])
		}
		b.add(q, p.Pos)
	}
	for _, p := range file.Asserts {
		b.add(&requirement{
			name: "assert " + p.Name, resolved: true,
			Kind: verify.Invariantly, P: b.predicate(p, r),
		}, p.Pos)
	}
	// An event that no property uses is not observed, but a slip in it is still one.
	for i := range file.Events {
		if _, bound := triggers[i]; !bound {
			b.trigger(i, NewSet(r.scope))
		}
	}
	return errors.Join(b.faults...)
}

// add adds a requirement, whose name must tell it from those of other files.
func (b *binder) add(q *requirement, pos cdl.Pos) {
	if slices.ContainsFunc(b.list, func(other *requirement) bool { return !other.query && other.name == q.name }) {
		b.fail(pos, fmt.Errorf("an earlier CDL file has %q too", q.name))
	}
	b.list, b.written = append(b.list, q), append(b.written, len(b.list))
}

func (b *binder) fail(pos cdl.Pos, err error) {
	if fault := (*compile.Error)(nil); errors.As(err, &fault) {
		err = errors.New(fault.Cause)
	}
	located := b.file.Errorf(pos, "%v", err)
	if !slices.ContainsFunc(b.faults, func(f error) bool { return f.Error() == located.Error() }) {
		b.faults = append(b.faults, located)
	}
}

// trigger binds event i of the file, adding what it needs observed to r.
func (b *binder) trigger(i int, r *Set) verify.Trigger {
	declared := b.file.Events[i]
	e := event{name: declared.Name}
	switch source := declared.Source.(type) {
	case cdl.Becomes:
		return verify.Trigger{Event: i, Predicate: b.predicate(source.Predicate, r), Value: source.Value}
	case cdl.Enters:
		e.from, e.location = &source.Proc, source.Location.Name
		b.location(&source.Proc, source.Location)
	case cdl.Sync:
		e.channel, e.from, e.to = source.Channel.Name, source.From, source.To
		b.process(e.from)
		b.process(e.to)
		for _, index := range source.Indices {
			e.channel += "[" + strconv.Itoa(index) + "]"
		}
		if _, err := b.model.Channels(e.channel); err != nil {
			b.fail(source.Channel.Pos, err)
		}
	}
	if len(r.events) == ta.MaxEvents {
		b.fail(declared.Pos, fmt.Errorf("the CDL files use more than the limit of %d events", ta.MaxEvents))
		return verify.Trigger{}
	}
	r.events = append(r.events, e)
	return verify.Trigger{Event: i, Bit: len(r.events) - 1}
}

// process returns the model's name for a process; none for nil or a fault.
func (b *binder) process(p *cdl.Proc) string {
	if p == nil {
		return ""
	}
	id, err := processIn(b.model, *p)
	if err != nil {
		b.fail(p.Pos, err)
		return ""
	}
	return b.model.Network.ProcessName(id)
}

func (b *binder) location(p *cdl.Proc, location cdl.Ident) {
	name := b.process(p)
	if id, err := b.model.Process(name); name != "" && err == nil {
		if !b.family.HasLocation(name, location.Name) {
			names := b.model.LocationNames(id)
			b.fail(location.Pos, fmt.Errorf("%s has no location %q%s", name, location.Name, compile.Suggestion(location.Name, names)))
		}
	}
}

// predicate binds a predicate, adding what it needs observed to r.
func (b *binder) predicate(p *cdl.Predicate, r *Set) (f *ta.Formula) {
	if !slices.Contains(r.predicates, p) {
		r.predicates = append(r.predicates, p)
	}
	sound := true
	namer := func(p cdl.Proc) string {
		name := b.process(&p)
		sound = sound && name != ""
		return name
	}
	resolve := func(pos cdl.Pos, text string, atoms *compile.Atoms, step func(*compile.Resolver)) {
		if !sound {
			return
		}
		if err := b.family.Resolve(b.model, compile.Source{Text: text}, atoms, step); err != nil {
			sound = false
			b.fail(pos, err)
		}
	}
	for _, atom := range p.Atoms() {
		for _, name := range atom.Names {
			if name.IsLocation {
				b.location(name.Proc, name.Ident)
			}
			text := name.UPPAAL(namer)
			resolve(name.Pos, text, new(compile.Atoms), func(res *compile.Resolver) {
				if res.Timed(res.Expr(text)) {
					sound = false
					b.fail(name.Pos, fmt.Errorf("%s is a clock, which a predicate may not read", text))
				} else {
					res.Whole(res.Expr(text))
				}
			})
		}
	}
	text := p.UPPAAL(namer)
	resolve(p.Pos, text, &r.atoms, func(res *compile.Resolver) { f = res.Formula(res.Expr(text)) })
	return f
}
