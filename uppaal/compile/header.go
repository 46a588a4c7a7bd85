package compile

import (
	"context"
	"slices"
	"sync"
	"unique"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// A header is all of a model but its locations and edges. Mutants share one.
type header struct {
	layout    *ta.Layout
	initial   []int32 // the layout's initial values, for the machine
	global    *scope
	system    *scope
	processes []*process
	instances [][]*process // by template
	byName    map[string]*process
	globals   []Global
	channels  []channelVariable
	meta      []metaVariable
	worded    []worded
	cells     int // of channels
	storage   int
	terms     int

	scalars                []*scalarSet   // those that may be permuted
	scalarTypes            []*syntax.Type // where they are written
	broken                 expr.Sets
	groups                 []*group
	variables, clockArrays []placement
	summaries              sync.Map // from an update to its *expr.Summary

	errors      findings
	damaged     []string // texts with a syntax error
	unsupported *Unsupported
}

// A Global is a global variable, with a cell for each element of an array or struct.
type Global struct {
	Name  string
	Cells []ta.Observation
}

type channelVariable struct {
	name, owner string
	typ         *dataType
	cells       []ta.Channel
}

func newHeader(ctx context.Context, doc *document.Document) *header {
	h := &header{layout: &ta.Layout{Clocks: []string{"0"}}, global: &scope{}, byName: map[string]*process{}}
	h.instances = make([][]*process, len(doc.Templates))
	global := &unit{ctx: ctx, header: h, scope: h.global, unsupported: &h.unsupported}
	global.text(Source{Place: "global declarations", Text: doc.Declaration})
	templates := h.global.inner()
	for i, t := range doc.Templates {
		if templates.names[t.Name] != nil {
			h.errors.add(&Error{Place: "template " + t.Name, Cause: "two templates have this name"})
		}
		templates.set(t.Name, &symbol{template: &binding{template: i, texts: t}})
	}
	for _, chart := range doc.Charts {
		templates.set(chart, &symbol{broken: true})
		h.unsupported = graver(h.unsupported, &Unsupported{Use: Error{Place: "chart " + chart, Cause: "a live sequence chart (lsc)"}})
	}
	h.system = templates.inner()
	global.scope, global.defines = h.system, true
	global.text(Source{Place: "process assignments", Text: doc.Instantiation})
	global.text(Source{Place: "system declarations", Text: doc.System})
	if len(h.processes) == 0 && len(h.errors.list) == 0 {
		h.errors.add(&Error{Place: "system declarations", Cause: `no process is listed in a line such as "system P;"`})
	}
	h.nameChannels()
	h.unsupported = graver(h.unsupported, h.tooLarge())
	return h
}

// nameChannels gives each channel its action. A process's own channel is
// qualified only where it must be, so that template names play no part.
func (h *header) nameChannels() {
	uses := map[string]int{}
	for _, v := range h.channels {
		uses[v.name]++
	}
	for _, v := range h.channels {
		name, i := v.name, 0
		if uses[name] > 1 {
			name = v.owner + name
		}
		v.typ.eachCell(name, func(name string, _ *dataType) {
			v.cells[i].Name = unique.Make(name)
			i++
		})
	}
}

// A unit compiles the declarations of one scope.
type unit struct {
	*header
	ctx         context.Context
	scope       *scope
	owner       string // "P." for a process, else empty
	defines     bool   // processes may be defined here
	unsupported **Unsupported
}

// run runs one step on a text and files what it finds.
func (u *unit) run(source Source, step func(*compiler)) bool {
	if u.errors.full {
		return false
	}
	c := &compiler{ctx: u.ctx, model: u.header, scope: u.scope, mode: initial, terms: &u.terms}
	f := attempt(func() { step(c) })
	u.broken |= c.broken
	if f != nil {
		u.errors.addFault(f, source)
	}
	if old := *u.unsupported; c.foreign != nil && (old == nil || c.foreign.reason == Undefined && old.Reason != Undefined) {
		*u.unsupported = c.foreign.unsupportedIn(source)
	}
	return f == nil
}

// parse returns the declarations that have no syntax error.
func (u *unit) parse(source Source) []*syntax.Decl {
	decls, faults, _ := syntax.ParseDeclsContext(u.ctx, source.Text)
	poll(u.ctx)
	for _, f := range faults {
		u.errors.add(source.errorAt(f.Offset, f.Cause))
	}
	if faults != nil {
		u.damaged = append(u.damaged, source.Text)
	}
	if syntax.HasWordOperator(source.Text) {
		own := worded{source: source}
		for _, d := range decls {
			own.list = append(own.list, d.Expressions()...)
		}
		u.worded = append(u.worded, own)
	}
	return decls
}

func (u *unit) text(source Source) { u.declarations(u.parse(source), source) }

func (u *unit) declarations(decls []*syntax.Decl, source Source) {
	for _, d := range decls {
		if d.Kind != syntax.Variables && d.Kind != syntax.Typedef {
			u.runFor(d.Variables, source, func(c *compiler) { u.declaration(c, d, source) })
			continue
		}
		for i, v := range d.Variables {
			u.runFor(d.Variables[i:i+1], source, func(c *compiler) {
				if t := c.typeOf(v); d.Kind == syntax.Typedef {
					c.declare(v.Name, v.Start, &symbol{isType: true, typ: t})
				} else {
					c.declare(v.Name, v.Start, &symbol{operand: u.variable(c, v, t)})
				}
			})
		}
	}
}

// runFor runs a step that declares names. If it fails, using them is no new fault.
func (u *unit) runFor(names []*syntax.Variable, source Source, step func(*compiler)) {
	if u.run(source, step) {
		return
	}
	for _, v := range names {
		if u.scope.names[v.Name] == nil {
			u.scope.set(v.Name, &symbol{broken: true})
		}
	}
}

func (u *unit) declaration(c *compiler, d *syntax.Decl, source Source) {
	switch {
	case d.Kind == syntax.Function:
		c.declareFunction(d)
	case d.Kind == syntax.Foreign && len(d.Variables) == 0:
		c.outside(d.Start, d.Feature)
	case d.Kind == syntax.Foreign:
		c.outside(d.Start, d.Feature) // loading a library runs its code
		for _, v := range d.Variables {
			c.declare(v.Name, v.Start, &symbol{function: &function{foreign: &fault{cause: d.Feature}}})
		}
	case d.Kind == syntax.Priorities && u.owner == "":
		c.prioritise(d)
	case !u.defines:
		fail(d.Start, "expected a declaration of a variable, type or function")
	case d.Kind == syntax.Instance:
		c.declareInstance(d, source)
	default:
		u.systemLine(d, source)
	}
}

func (c *compiler) prioritise(d *syntax.Decl) {
	// Where "default" is left out, it shares the first level.
	base := max(0, slices.IndexFunc(d.Levels, func(level []*syntax.Expr) bool { return slices.Contains(level, nil) }))
	for i, level := range d.Levels {
		for _, e := range level {
			if e == nil {
				continue
			}
			o := c.fixedOperand(e)
			if o.typ.base().kind != Channel {
				fail(e.Start, "expected a channel, found %s", o.typ.kind)
			}
			for cell := 0; cell < o.typ.size && o.home.channels != nil; cell++ { // nil inside a struct
				o.home.channels[int(o.code.K)+cell].Priority = int32(i - base)
			}
		}
	}
}
