package compile

import (
	"maps"
	"slices"
	"strings"

	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// target compiles the left side of an assignment.
func (c *compiler) target(e *syntax.Expr) operand {
	o := c.expr(e)
	c.write(o, e)
	return o
}

// write notes that code may change o.
func (c *compiler) write(o operand, e *syntax.Expr) {
	if !o.place || o.readOnly || o.home == nil {
		fail(e.Start, "%s cannot be assigned", e)
	}
	switch f := c.frame.function; {
	case o.home.param > 0:
		f.params[o.home.param-1].written = true
	case o.home.frame == nil:
		c.sideEffect(e)
	}
}

func (c *compiler) sideEffect(e *syntax.Expr) {
	if c.mode != effectful {
		fail(e.Start, "this must not change a variable or clock")
	}
	if f := c.frame.function; f != nil {
		f.writes = true
	}
}

func (c *compiler) assign(e *syntax.Expr) operand {
	if e.Text != "=" {
		op, _ := operation(strings.TrimSuffix(e.Text, "="))
		return c.modify(e.X, expr.Modify, op, c.integer(e.Y))
	}
	return c.store(c.target(e.X), e.Y)
}

// store returns the code that gives a place the value of an expression.
func (c *compiler) store(to operand, e *syntax.Expr) operand {
	from, t := c.expr(e), to.typ
	switch {
	case t.aggregate():
		c.expectData(t, from, e)
		return operand{typ: t, code: &expr.Expr{Op: expr.Copy, A: to.code, B: from.code, Cells: c.ranges(t, e.Start)}}
	case t.kind == Channel:
		fail(e.Start, "a channel cannot be assigned")
	case t.kind == inexact:
		return c.outside(e.Start, floatingPoint)
	case t.kind == Clock:
		if from.typ.kind == Clock && from.place {
			c.undefined(e.Start, "setting a clock to another clock")
		}
		c.noScalar(from.typ, e)
		return number(wideType, &expr.Expr{Op: expr.SetClock, A: to.code, B: c.clockConstant(c.value(from, e), e)})
	}
	return number(t, &expr.Expr{Op: expr.Store, A: to.code, B: c.convert(t, from, e), Range: t.values})
}

// convert returns the code for a value as a cell of type t holds it.
func (c *compiler) convert(t *dataType, from operand, e *syntax.Expr) *expr.Expr {
	c.sameSort(t, from.typ, e)
	code := c.value(from, e)
	if t.kind == Bool && from.typ.kind != Bool {
		return truth(code)
	}
	return code
}

func (c *compiler) modify(place *syntax.Expr, form, op expr.Op, by *expr.Expr) operand {
	to := c.target(place)
	switch to.typ.kind {
	case Int, Bool:
	case inexact:
		return c.outside(place.Start, floatingPoint)
	default:
		fail(place.Start, "%s can only be set with =", to.typ.kind)
	}
	return number(wideType, &expr.Expr{Op: form, K: int64(op), A: to.code, B: by, Range: to.typ.values})
}

// initialise calls set for each part of a variable that an initialiser gives a
// value, with the part's type and its offset in cells.
func (c *compiler) initialise(t *dataType, init *syntax.Expr, at int, set func(t *dataType, at int, value *syntax.Expr)) {
	if init.Kind != syntax.Braces {
		set(t, at, init)
		return
	}
	parts := len(t.fields)
	if t.kind == array {
		parts = t.values.Size()
	}
	if len(init.List) != parts {
		fail(init.Start, "%s with %d parts cannot take %d values", t.kind, parts, len(init.List))
	}
	c.listedValues(t, init.List)
	given := map[int]bool{}
	for i, item := range init.List {
		if t.kind == array {
			c.initialise(t.element, item, at+i*t.element.size, set)
			continue
		}
		f := t.fields[i]
		if item.Kind == syntax.Named {
			f, item = t.namedField(item), item.X
		}
		if given[f.offset] {
			fail(item.Start, "the field %q is given twice", f.name)
		}
		given[f.offset] = true
		c.initialise(f.typ, item, at+f.offset, set)
	}
}

// namedField returns the field that e names.
func (t *dataType) namedField(e *syntax.Expr) field {
	i, ok := t.positions[e.Text]
	if !ok {
		fail(e.Start, "%s has no field %q%s", t.kind, e.Text, Suggestion(e.Text, slices.Collect(maps.Keys(t.positions))))
	}
	return t.fields[i]
}
