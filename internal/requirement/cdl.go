package requirement

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unique"

	"muppa/internal/format/cdl"
	"muppa/internal/format/text"
	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/compile"
	"muppa/verify"
)

// An event is a CDL event that tells moves apart, by the names of its parts.
type event struct{ name, channel, from, to, location string }

// in binds an event to a model, which never raises it if it lacks a part.
func (e event) in(m *compile.Program) ta.Event {
	process := func(name string) ta.ProcessID {
		if name == "" {
			return ta.AnyProcess
		}
		p, err := m.Process(name)
		if err != nil {
			return ta.ProcessID(m.Network.Processes())
		}
		return p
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

// A binder checks the names in a CDL file against a model.
type binder struct {
	*Set
	model  *compile.Program
	file   *cdl.File
	faults []error
}

func (r *Set) addCDL(m *compile.Program, path string) error {
	content, err := text.Read(path)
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
	b := &binder{Set: r, model: m, file: file}
	triggers := map[int]verify.Trigger{}
	for _, p := range file.Properties {
		q := &requirement{name: p.Name, resolved: true, Requirement: verify.Requirement{Kind: verify.Observed, Observer: p.Observer()}}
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
			Requirement: verify.Requirement{Kind: verify.Invariantly, P: b.predicate(p, &r.atoms)},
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
		return verify.Trigger{Event: i, Predicate: b.predicate(source.Predicate, &r.atoms), Value: source.Value}
	case cdl.Enters:
		e.from, e.location = b.process(&source.Proc), source.Location.Name
		b.location(&source.Proc, source.Location)
	case cdl.Sync:
		e.channel, e.from, e.to = source.Channel.Name, b.process(source.From), b.process(source.To)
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
	name := p.Name
	if p.HasIndex {
		name += "(" + strconv.Itoa(p.Index) + ")"
	}
	id, err := b.model.Process(name)
	if err != nil && p.Index == 1 {
		if only, errOnly := b.model.Process(p.Name); errOnly == nil && b.model.Network.ProcessName(only) == p.Name {
			id, err = only, nil
		}
	}
	if err != nil {
		b.fail(p.Pos, err)
		return ""
	}
	return b.model.Network.ProcessName(id)
}

func (b *binder) location(p *cdl.Proc, location cdl.Ident) {
	name := b.process(p)
	if id, err := b.model.Process(name); name != "" && err == nil {
		if names := b.model.LocationNames(id); !slices.Contains(names, location.Name) {
			b.fail(location.Pos, fmt.Errorf("%s has no location %q%s", name, location.Name, compile.Suggestion(location.Name, names)))
		}
	}
}

func (b *binder) predicate(p *cdl.Predicate, atoms *compile.Atoms) (f *ta.Formula) {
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
		if err := b.model.Resolve(compile.Source{Text: text}, atoms, step); err != nil {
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
	resolve(p.Pos, text, atoms, func(res *compile.Resolver) { f = res.Formula(res.Expr(text)) })
	return f
}
