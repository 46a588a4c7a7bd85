package compile

import (
	"strconv"
	"strings"
	"sync"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// A binding is a template, or another binding with arguments: Q(params) = P(args).
type binding struct {
	template int
	texts    *document.Template
	decls    []*syntax.Decl // of the template, once it has a process

	of     *binding // nil for the template itself
	decl   *syntax.Decl
	source Source
}

// A process is an instance of a template, with the labels compiled for it so far.
type process struct {
	id          ta.ProcessID
	name        string
	template    int
	group       *group
	priority    int32
	scope       *scope
	unsupported *Unsupported

	mu         sync.Mutex
	edges      map[document.Labels]*compiledEdge
	invariants map[string]*compiledInvariant
}

// An argument is an operand with where it was written.
type argument struct {
	operand
	expr   *syntax.Expr
	source Source
}

func (c *compiler) declareInstance(d *syntax.Decl, source Source) {
	of := c.template(d.Value.X)
	b := &binding{template: of.template, texts: of.texts, of: of, decl: d, source: source}
	c.declare(d.Variables[0].Name, d.Start, &symbol{template: b})
}

func (c *compiler) template(name *syntax.Expr) *binding {
	b := c.lookup(name.Text, name.Start).template
	if b == nil {
		fail(name.Start, "%q is not a template or process", name.Text)
	}
	return b
}

// params returns the parameters of a binding, their text and the scope around them.
func (u *unit) params(b *binding) (params []*syntax.Variable, source Source, outer *scope, ok bool) {
	if b.of != nil {
		return b.decl.Params, b.source, u.system, true
	}
	source = Source{Place: "template " + b.texts.Name + ", parameters", Text: b.texts.Parameters}
	ok = u.run(source, func(*compiler) { params = parsed(syntax.ParseParams(source.Text)) })
	return params, source, u.global, ok
}

func (u *unit) systemLine(d *syntax.Decl, source Source) {
	for priority, level := range d.Levels {
		for _, entry := range level {
			u.run(source, func(c *compiler) {
				b := c.template(entry)
				g := &group{name: entry.Text, start: u.extent()}
				u.eachCombination(b, entry, source, func(name string, args []argument) {
					if u.byName[name] != nil {
						fail(entry.Start, "%s is listed twice", name)
					}
					p := &process{id: ta.ProcessID(len(u.processes)), name: name, template: b.template, priority: int32(priority)}
					own := &unit{ctx: u.ctx, header: u.header, owner: name + ".", unsupported: &p.unsupported}
					if own.instantiate(b, args, entry, source) {
						p.scope, u.byName[name], u.processes = own.scope, p, append(u.processes, p)
						u.instances[p.template] = append(u.instances[p.template], p)
						u.join(g, p, args)
					}
				})
			})
		}
	}
}

// eachCombination calls visit for every choice of an entry's free parameters.
func (u *unit) eachCombination(b *binding, entry *syntax.Expr, at Source, visit func(name string, args []argument)) {
	params, source, outer, ok := u.params(b)
	domains, count := make([]*dataType, len(params)), 1
	for i, v := range params {
		ok = ok && (&unit{ctx: u.ctx, header: u.header, scope: outer, unsupported: u.unsupported}).run(source, func(c *compiler) {
			if domains[i] = c.typeOf(v); v.Reference || !domains[i].bounded && domains[i].kind != Bool {
				fail(v.Start, "the system line gives %q no value, so it must be a value parameter with a range", v.Name)
			}
			count = min(count*max(0, domains[i].values.Size()), maxProcesses+1)
		})
	}
	if !ok {
		return
	}
	if len(u.processes)+count > maxProcesses {
		exceed(entry.Start, maxProcesses, "processes")
	}
	for n := range count {
		if u.errors.full {
			return
		}
		args, values, name := make([]argument, len(params)), make([]string, len(params)), entry.Text
		for i := len(params) - 1; i >= 0; i-- {
			v := int(domains[i].values.Low) + n%domains[i].values.Size()
			args[i], values[i] = argument{number(domains[i], expr.Number(int64(v))), entry, at}, strconv.Itoa(v)
			n /= domains[i].values.Size()
		}
		if len(params) > 0 {
			name += "(" + strings.Join(values, ",") + ")"
		}
		visit(name, args)
	}
}

// instantiate binds the arguments and leaves u with the scope of the process.
func (u *unit) instantiate(b *binding, args []argument, call *syntax.Expr, at Source) bool {
	params, source, outer, ok := u.params(b)
	ok = ok && u.run(at, func(c *compiler) {
		if c.spend(1, call.Start); len(args) != len(params) {
			fail(call.Start, "%s needs %d arguments", call, len(params))
		}
	})
	u.scope = outer.inner()
	for i := 0; ok && i < len(params); i++ {
		var t *dataType
		ok = u.run(source, func(c *compiler) { t = c.typeOf(params[i]) }) &&
			u.run(args[i].source, func(c *compiler) { u.scope.set(params[i].Name, u.pass(c, params[i], t, args[i], b.of != nil)) })
	}
	if !ok {
		return false
	}
	if b.of == nil {
		source := Source{Place: "template " + b.texts.Name + ", declarations", Text: b.texts.Declaration}
		if u.instances[b.template] == nil {
			b.decls = u.parse(source)
		}
		u.declarations(b.decls, source)
		return true
	}
	var inner []argument
	for _, e := range b.decl.Value.List {
		ok = u.run(b.source, func(c *compiler) {
			o := c.fixedOperand(e)
			if inner = append(inner, argument{o, e, b.source}); o.typ.base().kind == inexact {
				c.foreign = nil // it counts where the parameter is used
			}
		}) && ok
	}
	return ok && u.instantiate(b.of, inner, b.decl.Value, b.source)
}

// pass returns what a parameter stands for. That of a partial instantiation is
// only handed on, so it needs no cells.
func (u *unit) pass(c *compiler, v *syntax.Variable, t *dataType, arg argument, handedOn bool) *symbol {
	cell, o := t.base(), arg.operand
	// In 3.x every parameter that is not constant is a reference, with no &.
	variable := o.place && o.home != nil && o.typ.kind != inexact
	switch {
	case cell.kind == inexact:
		return &symbol{operand: foreignValue(t, floatingPoint)}
	case cell.kind == Clock || cell.kind == Channel || v.Reference && (variable || !t.constant) || variable && !t.constant:
		c.expectReference(t, o, arg.expr)
		if given := o.typ.base(); given.urgent && !cell.urgent || given.broadcast && !cell.broadcast && !cell.urgent {
			fail(arg.expr.Start, "an urgent or broadcast channel cannot be passed for a plain one")
		}
		if cell.kind == Channel {
			o.typ = t
		} else {
			o.typ = t.withCellsOf(o.typ)
		}
		o.readOnly = o.readOnly || t.constant
		return &symbol{operand: o}
	}
	own := *t
	own.constant = own.constant || handedOn
	return &symbol{operand: u.define(v, &own, c.cells(t, o, arg.expr)), fixed: true}
}
