package compile

import (
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// fixedOperand compiles an expression whose value, or address, is known now.
func (c *compiler) fixedOperand(e *syntax.Expr) (o operand) {
	code := c.closed(func() *expr.Expr {
		o = c.expr(e)
		return o.code
	})
	if c.foreign != nil && o.code.IsConst() {
		return o
	} else if c.foreign != nil {
		return foreignValue(inexactType, c.foreign.cause)
	}
	m := c.machine()
	v := int(c.evaluate(m, code, e.Start))
	o.place = o.place || o.typ.aggregate()
	if o.place && o.home == nil && len(m.Memory) <= v && v < expr.ConstantBase { // a call's result, in a frame that is gone
		return c.model.table(o.typ, m.Memory[v:v+o.typ.size], e.Start)
	}
	o.code = expr.Number(int64(v))
	return o
}

// table returns a constant that lies in the constant tables.
func (h *header) table(t *dataType, values []int32, at int) operand {
	h.reserve(t.size, at)
	address := expr.ConstantBase + len(h.layout.Constants)
	h.layout.Constants = append(h.layout.Constants, values...)
	return operand{typ: t, code: expr.Number(int64(address)), place: true, readOnly: true}
}

func (u *unit) variable(c *compiler, v *syntax.Variable, t *dataType) operand {
	// Actions and observations go by name, so two global ones cannot share it.
	if other := u.global.names[v.Name]; u.defines && other != nil && other.home != nil && !t.constant {
		fail(v.Start, "%q is declared twice", v.Name)
	}
	c.spend(t.size*len(u.owner+v.Name)/lettersPerTerm, v.Start)
	switch cell := t.base(); cell.kind {
	case Clock:
		return u.clocks(v, t)
	case Channel:
		if u.cells += t.size; u.cells > maxCells {
			exceed(v.Start, maxCells, "channels")
		}
		cells := slices.Repeat([]ta.Channel{{Broadcast: cell.broadcast, Urgent: cell.urgent}}, t.size)
		u.channels = append(u.channels, channelVariable{v.Name, u.owner, t, cells})
		return operand{typ: t, code: expr.Number(0), place: true, home: &home{channels: cells}}
	case inexact:
		return foreignValue(t, floatingPoint)
	}
	values := make([]int32, t.size)
	if v.Init != nil {
		if broken := c.broken; !t.constant {
			defer func() { c.broken = broken }() // the initial state need not be symmetric
		}
		c.initialise(t, v.Init, 0, func(part *dataType, at int, e *syntax.Expr) {
			if part.kind != inexact {
				copy(values[at:], c.cells(part, c.fixedOperand(e), e))
			}
		})
	} else if t.constant {
		fail(v.Start, "the constant %q has no value", v.Name)
	}
	o := u.define(v, t, values)
	if v.Init == nil && slices.ContainsFunc(t.ranges(), func(r expr.Range) bool { return !r.Contains(0) }) {
		o.home.foreign = &fault{cause: v.Name + " (a variable with no initialiser whose range lacks 0)", reason: Undefined}
	}
	return o
}

// cells returns the cells of a fixed operand as a value of type t.
func (c *compiler) cells(t *dataType, o operand, e *syntax.Expr) []int32 {
	var values []int32
	switch {
	case o.typ.kind == inexact || o.typ.kind == Clock:
		c.value(o, e)
		return make([]int32, t.size)
	case !t.aggregate():
		values = []int32{c.evaluate(c.machine(), c.convert(t, o, e), e.Start)}
	case o.code.K >= expr.ConstantBase:
		c.expectData(t, o, e)
		values = c.model.layout.Constants[o.code.K-expr.ConstantBase:][:t.size]
	default:
		c.expectData(t, o, e)
		values, c.broken = c.model.initial[o.code.K:][:t.size], expr.AllSets
	}
	for i, r := range t.ranges() {
		if !r.Contains(int64(values[i])) {
			fail(e.Start, "%d is outside the range from %d to %d", values[i], r.Low, r.High)
		}
	}
	return values
}

func (u *unit) clocks(v *syntax.Variable, t *dataType) operand {
	first := len(u.layout.Clocks)
	if first-1+t.size > maxCells {
		exceed(v.Start, maxCells, "clocks")
	}
	t.eachCell(u.owner+v.Name, func(name string, _ *dataType) { u.layout.Clocks = append(u.layout.Clocks, name) })
	u.clockArrays = append(u.clockArrays, placement{first, t})
	h := &home{global: true, first: first, size: t.size}
	if t.base().hybrid {
		h.foreign = &fault{cause: "a hybrid clock"}
	} else if init := v.Init; init != nil && (init.Kind != syntax.Number || init.Value != 0) {
		h.foreign = &fault{cause: "a clock with an initial value"}
	}
	return operand{typ: t, code: expr.Number(int64(first)), place: true, home: h}
}

// define gives a constant or variable its cells.
func (u *unit) define(v *syntax.Variable, t *dataType, values []int32) operand {
	switch {
	case t.constant && !t.aggregate():
		return number(t, expr.Number(int64(values[0])))
	case t.constant:
		return u.table(t, values, v.Start)
	case len(u.initial)+t.size > maxCells:
		exceed(v.Start, maxCells, "cells of variables")
	}
	address, global := len(u.initial), Global{Name: v.Name}
	t.eachCell(u.owner+v.Name, func(name string, cell *dataType) {
		at := len(u.layout.Variables)
		u.layout.Variables = append(u.layout.Variables, ta.Variable{Name: name, Initial: values[at-address], Range: cell.values, Meta: cell.meta})
		if u.owner == "" && !cell.meta {
			global.Cells = append(global.Cells, ta.Observation{Name: name, Value: &expr.Expr{Op: expr.Var, K: int64(at)}})
		}
	})
	u.initial, u.variables = append(u.initial, values...), append(u.variables, placement{address, t})
	if slices.ContainsFunc(u.layout.Variables[address:], func(v ta.Variable) bool { return v.Meta }) {
		u.meta = append(u.meta, metaVariable{v.Name, address, t.size})
	}
	if len(global.Cells) > 0 {
		u.globals = append(u.globals, global)
	}
	return operand{typ: t, code: expr.Number(int64(address)), place: true, home: &home{global: true}}
}
