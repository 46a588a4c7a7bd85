package compile

import (
	"math"
	"slices"

	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

func number(t *dataType, code *expr.Expr) operand { return operand{typ: t, code: code} }

// binary folds constants, unless that faults: the code may never run.
func binary(op expr.Op, a, b *expr.Expr) *expr.Expr {
	if a.IsConst() && b.IsConst() {
		if v, fault := expr.Apply(op, a.K, b.K); fault == expr.None {
			return expr.Number(v)
		}
	}
	return &expr.Expr{Op: op, A: a, B: b}
}

func not(a *expr.Expr) *expr.Expr {
	if a.IsConst() {
		return expr.Number(expr.Truth(a.K == 0))
	}
	return &expr.Expr{Op: expr.Not, A: a}
}

func truth(a *expr.Expr) *expr.Expr { return binary(expr.NotEq, a, expr.Number(0)) }

// logical builds a && b or a || b.
func logical(op expr.Op, a, b *expr.Expr) *expr.Expr {
	switch {
	case !a.IsConst():
		return &expr.Expr{Op: op, A: a, B: b}
	case (a.K != 0) == (op == expr.Or):
		return truth(a)
	default:
		return truth(b)
	}
}

// offset returns an address some cells further on.
func offset(address *expr.Expr, cells int64) *expr.Expr {
	switch {
	case cells == 0:
		return address
	case address.Op == expr.Frame:
		return &expr.Expr{Op: expr.Frame, K: address.K + cells}
	}
	return binary(expr.Add, address, expr.Number(cells))
}

// closed gives an expression outside a function the frame that it needs.
func (c *compiler) closed(build func() *expr.Expr) *expr.Expr {
	outer, own := c.frame, &frame{}
	c.frame = own
	code := build()
	if c.frame = outer; own.size > 0 {
		return &expr.Expr{Op: expr.Scope, K: int64(own.size), A: code}
	}
	return code
}

// machine returns one that has the initial values of the variables.
func (c *compiler) machine() *expr.Machine {
	return &expr.Machine{Constants: c.model.layout.Constants, Memory: slices.Clip(c.model.initial)}
}

// evaluate runs code now.
func (c *compiler) evaluate(m *expr.Machine, code *expr.Expr, at int) int32 {
	c.runsEarly(code)
	v, fault := m.Run(code)
	c.spend(m.Steps()/stepsPerTerm, at)
	if fault != expr.None {
		fail(at, "%s", fault)
	}
	if v > math.MaxInt32 { // a number that is only there to be negated
		fail(at, "%d does not fit in 32 bits", v)
	}
	return int32(v)
}

// constant returns the value of a constant expression.
func (c *compiler) constant(e *syntax.Expr) int32 {
	inner := &compiler{ctx: c.ctx, model: c.model, scope: c.scope, mode: fixed, terms: c.terms}
	code := inner.closed(func() *expr.Expr {
		o := inner.expr(e)
		inner.match(wideType, o.typ)
		return inner.value(o, e)
	})
	c.broken |= inner.broken
	if inner.foreign != nil {
		fail(e.Start, "a size or range must be an exact integer")
	}
	return c.evaluate(c.machine(), code, e.Start)
}

// value returns the code for the number in an operand.
func (c *compiler) value(o operand, e *syntax.Expr) *expr.Expr {
	switch {
	case o.typ.kind == Clock:
		return c.outside(e.Start, "reading a clock as a number").code
	case o.typ.kind == inexact:
		return c.outside(e.Start, floatingPoint).code
	case o.typ.kind > Scalar || o.typ.kind == Other:
		fail(e.Start, "expected a number, found %s", o.typ.kind)
	case !o.place:
		return o.code
	case o.code.IsConst() && o.code.K >= expr.ConstantBase:
		return expr.Number(int64(c.model.layout.Constants[o.code.K-expr.ConstantBase]))
	}
	return expr.Content(o.code, o.typ.values)
}

// integer compiles an expression to compute with.
func (c *compiler) integer(e *syntax.Expr) *expr.Expr {
	o := c.expr(e)
	c.noScalar(o.typ, e)
	return c.value(o, e)
}

func (c *compiler) noScalar(t *dataType, e *syntax.Expr) {
	// Expanding a query's quantifiers turns scalars into numbers.
	if t.kind == Scalar && c.mode != query {
		fail(e.Start, "a scalar can only be assigned, tested for equality or used as an index")
	}
}

func (c *compiler) expr(e *syntax.Expr) operand {
	switch c.spend(1, e.Start); e.Kind {
	case syntax.Name:
		return c.use(c.lookup(e.Text, e.Start), e)
	case syntax.Number:
		return number(wideType, expr.Number(e.Value))
	case syntax.Float, syntax.String:
		return c.outside(e.Start, floatingPoint)
	case syntax.Spawn:
		return c.outside(e.Start, "a dynamic template (spawn)")
	case syntax.Paren:
		return c.expr(e.X)
	case syntax.Unary, syntax.Postfix:
		return c.unary(e)
	case syntax.Binary:
		return c.binary(e)
	case syntax.Assign:
		return c.assign(e)
	case syntax.Ternary:
		return c.ternary(e)
	case syntax.Call:
		return c.call(e)
	case syntax.Index:
		return c.index(e)
	case syntax.Field:
		return c.field(e)
	case syntax.InLocation:
		return c.inLocation(e)
	case syntax.Quantifier:
		return c.quantifier(e)
	default:
		fail(e.Start, "braces can only initialise an array or struct")
		return operand{}
	}
}

// use returns the value of a symbol.
func (c *compiler) use(s *symbol, e *syntax.Expr) operand {
	if s.isType || s.typ == nil {
		fail(e.Start, "%q is not a value", e.Text)
	}
	h := s.home
	switch {
	case h == nil:
	case h.foreign != nil:
		c.note(e.Start, h.foreign)
	case c.mode == fixed && (h.global && !s.fixed || h.frame != nil && h.frame != c.frame):
		fail(e.Start, "%q is not a constant", e.Text)
	case h.global:
		c.reads = true
	}
	return s.operand
}

func (c *compiler) unary(e *syntax.Expr) operand {
	switch e.Text {
	case "!":
		return number(boolType, not(c.integer(e.X)))
	case "-":
		return number(wideType, binary(expr.Sub, expr.Number(0), c.integer(e.X)))
	case "+":
		return number(wideType, c.integer(e.X))
	case "'":
		c.expr(e.X)
		return c.outside(e.Start, "a clock rate or stopwatch (x' == e)")
	}
	op, step := expr.Modify, expr.Add
	if e.Kind == syntax.Postfix {
		op = expr.Post
	}
	if e.Text == "--" {
		step = expr.Sub
	}
	return c.modify(e.X, op, step, expr.Number(1))
}

// operation returns the operation of an arithmetic or comparison sign.
func operation(sign string) (op expr.Op, negated bool) {
	signs := [...]string{"+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^", "<", "<=", "==", "!=", "<?", ">?"}
	if i := slices.Index(signs[:], sign); i >= 0 {
		return expr.Add + expr.Op(i), false
	}
	op, _ = operation(syntax.Negate(sign))
	return op, true
}

func (c *compiler) binary(e *syntax.Expr) operand {
	if e.Text == "==" || e.Text == "!=" {
		return c.equality(e)
	}
	a, b := c.integer(e.X), c.integer(e.Y)
	switch e.Text {
	case "&&":
		return number(boolType, logical(expr.And, a, b))
	case "||":
		return number(boolType, logical(expr.Or, a, b))
	case "imply":
		return number(boolType, logical(expr.Or, not(a), b))
	case "xor":
		return number(boolType, binary(expr.NotEq, not(a), not(b)))
	}
	op, negated := operation(e.Text)
	if negated {
		return number(boolType, not(binary(op, a, b)))
	}
	return number(wideType, binary(op, a, b))
}

func (c *compiler) equality(e *syntax.Expr) operand {
	a, b := c.expr(e.X), c.expr(e.Y)
	var same *expr.Expr
	if a.typ.aggregate() || b.typ.aggregate() {
		c.expectData(a.typ, b, e.Y)
		same = &expr.Expr{Op: expr.SameCells, K: int64(a.typ.size), A: a.code, B: b.code}
	} else {
		c.sameSort(a.typ, b.typ, e)
		same = binary(expr.Eq, c.value(a, e.X), c.value(b, e.Y))
		if !same.IsConst() {
			same.Set = a.typ.held().id()
		}
	}
	if e.Text == "!=" {
		same = not(same)
	}
	return number(boolType, same)
}

// sameSort keeps scalars and integers apart.
func (c *compiler) sameSort(a, b *dataType, e *syntax.Expr) {
	if (a.kind == Scalar) != (b.kind == Scalar) && c.mode != query {
		fail(e.Start, "a scalar does not mix with other values")
	}
	c.match(a, b)
}

// expectData checks that an array or struct of type t can be copied from o.
func (c *compiler) expectData(t *dataType, o operand, e *syntax.Expr) {
	if !t.fits(o.typ) {
		fail(e.Start, "expected %s of the same shape, found %s", t.kind, o.typ.kind)
	}
	if kind := t.base().kind; kind == Clock || kind == Channel {
		fail(e.Start, "arrays of clocks and channels cannot be copied or compared")
	}
	c.match(t, o.typ)
}

func (c *compiler) ternary(e *syntax.Expr) operand {
	test, a, b := c.integer(e.X), c.expr(e.Y), c.expr(e.Z)
	result := operand{typ: a.typ}
	switch {
	case a.typ.aggregate():
		c.expectData(a.typ, b, e.Z)
	case a.typ.kind == Other || b.typ.kind == Other: // two calls, for their effects
		result.typ = voidType
	default:
		if c.sameSort(a.typ, b.typ, e); a.typ.kind != Scalar {
			result.typ = wideType
		}
		a.code, b.code = c.value(a, e.Y), c.value(b, e.Z)
	}
	switch {
	case !test.IsConst():
		result.code = &expr.Expr{Op: expr.Cond, A: test, B: a.code, C: b.code}
	case test.K != 0:
		result.code = a.code
	default:
		result.code = b.code
	}
	return result
}

func (c *compiler) index(e *syntax.Expr) operand {
	o := c.expr(e.X)
	if o.typ.kind != array {
		fail(e.X.End, "only an array has an index, and this is %s", o.typ.kind)
	}
	by := c.expr(e.Y)
	c.mix(o.typ.set, by.typ.held())
	c.misindexed = c.misindexed || o.typ.set != by.typ.held()
	i, indices, size := c.value(by, e.Y), o.typ.values, int64(o.typ.element.size)
	if i.IsConst() && indices.Contains(i.K) {
		o.code = offset(o.code, (i.K-int64(indices.Low))*size)
	} else {
		o.code = &expr.Expr{Op: expr.Index, A: o.code, B: i, K: size, Range: indices}
	}
	o.typ, o.place = o.typ.element, true
	return o
}

func (c *compiler) field(e *syntax.Expr) operand {
	if p := c.process(e.X); p != nil {
		return c.use(c.member(p, e), e)
	}
	o := c.expr(e.X)
	f := o.typ.namedField(e)
	if kind := f.typ.base().kind; kind == Clock || kind == Channel {
		c.undefined(e.Start, kind.String()+" inside a struct")
		o.home = &home{}
	}
	o.typ, o.code, o.place = f.typ, offset(o.code, int64(f.offset)), true
	return o
}

func (c *compiler) quantifier(e *syntax.Expr) operand {
	t, outer := c.domain(e.Binding.Type), c.scope
	defer func() { c.scope = outer }()
	code := &expr.Expr{Op: expr.Sum, Set: t.held().id(), Range: t.values, K: c.counter(e.Binding, t)}
	code.A = c.integer(e.X)
	switch e.Text {
	case "forall":
		code.Op = expr.Forall
	case "exists":
		code.Op = expr.Exists
	}
	return number(wideType, code)
}

// counter opens a scope with a local that runs through a type, and returns its cell.
func (c *compiler) counter(v *syntax.Variable, t *dataType) int64 {
	o := c.local(t, v.Start)
	o.readOnly = true
	c.scope = c.scope.inner()
	c.scope.set(v.Name, &symbol{operand: o})
	return o.code.K
}

// local reserves cells in the current frame.
func (c *compiler) local(t *dataType, at int) operand {
	address := &expr.Expr{Op: expr.Frame, K: int64(c.frame.size)}
	if c.frame.size += t.size; c.frame.size > maxCells {
		exceed(at, maxCells, "cells of local variables")
	}
	return operand{typ: t, code: address, place: true, home: &home{frame: c.frame}}
}
