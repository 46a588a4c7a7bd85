package compile

import (
	"slices"
	"strings"

	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

type function struct {
	result  *dataType
	params  []parameter
	code    *expr.Func // nil for one that cannot be run
	reads   bool       // a variable of the network
	writes  bool
	broken  expr.Sets
	foreign *fault
}

type parameter struct {
	typ       *dataType
	reference bool
	written   bool
}

func (c *compiler) declareFunction(d *syntax.Decl) {
	name := d.Variables[0]
	f := &function{result: c.resolve(name.Type), code: &expr.Func{}}
	if kind := f.result.base().kind; kind == Clock || kind == Channel {
		fail(name.Type.Start, "a function cannot return %s", kind)
	}
	body := &compiler{ctx: c.ctx, model: c.model, scope: c.scope.inner(), frame: &frame{function: f}, mode: effectful, terms: c.terms}
	for i, v := range d.Params {
		t := body.typeOf(v)
		p := parameter{typ: t, reference: v.Reference || t.base().kind == Clock || t.base().kind == Channel}
		var o operand
		if p.reference {
			o = body.local(wideType, v.Start)
			o.typ, o.code, o.home.param = t, expr.Content(o.code, expr.AnyInt()), i+1
			f.code.Params = append(f.code.Params, expr.Param{Cells: wideType.ranges()})
		} else {
			o = body.local(t, v.Start)
			f.code.Params = append(f.code.Params, expr.Param{Cells: c.ranges(t, v.Start), ByAddress: t.aggregate()})
		}
		o.readOnly, f.params = t.constant, append(f.params, p)
		body.declare(v.Name, v.Start, &symbol{operand: o})
	}
	f.code.Body = body.stmt(d.Body)
	if f.result.size > 0 { // running off the end would yield an arbitrary value
		f.code.Body.List = append(f.code.Body.List, &expr.Expr{Op: expr.Assert, A: expr.Number(0)})
	}
	body.checkUnsetLocals(f.code.Body)
	f.code.Frame, f.reads, f.broken = body.frame.size, body.reads, body.broken
	if f.foreign = body.foreign; f.foreign != nil && !strings.HasSuffix(f.foreign.cause, "(),") {
		f.foreign.cause += ", in " + name.Name + "(),"
	}
	c.model.reserve(f.code.Frame, name.Start)
	c.declare(name.Name, name.Start, &symbol{function: f})
	if strings.HasPrefix(name.Name, "__ON_") {
		c.outside(name.Start, "code that runs implicitly ("+name.Name+")")
	}
}

func block(list ...*expr.Expr) *expr.Expr { return &expr.Expr{Op: expr.Block, List: list} }

// effects compiles expressions whose values are not used.
func (c *compiler) effects(list []*syntax.Expr) *expr.Expr {
	code := block()
	for _, e := range list {
		code.List = append(code.List, c.expr(e).code)
	}
	return code
}

func (c *compiler) stmt(s *syntax.Stmt) *expr.Expr {
	if s.Kind == syntax.Declare {
		return c.declareLocals(s.Decl)
	}
	outer := c.scope
	defer func() { c.scope = outer }()
	c.scope = outer.inner()
	switch c.spend(1, s.Start); s.Kind {
	case syntax.Do:
		return c.effects(s.Exprs)
	case syntax.If:
		code := &expr.Expr{Op: expr.If, A: c.integer(s.Test), B: c.stmt(s.Body)}
		if s.Else != nil {
			code.C = c.stmt(s.Else)
		}
		return code
	case syntax.Loop:
		return block(c.effects(s.Exprs), &expr.Expr{Op: expr.While, A: c.integer(s.Test), B: block(c.stmt(s.Body), c.effects(s.Step))})
	case syntax.DoWhile:
		return &expr.Expr{Op: expr.DoWhile, B: c.stmt(s.Body), A: c.integer(s.Test)}
	case syntax.Each:
		t := c.domain(s.Binding.Type)
		return &expr.Expr{Op: expr.Each, Set: t.held().id(), Range: t.values, K: c.counter(s.Binding, t), A: c.stmt(s.Body)}
	case syntax.Assert:
		return &expr.Expr{Op: expr.Assert, A: c.integer(s.Test)}
	case syntax.Return:
		return c.leave(s)
	default:
		code := block()
		for _, inner := range s.List {
			code.List = append(code.List, c.stmt(inner))
		}
		return code
	}
}

func (c *compiler) leave(s *syntax.Stmt) *expr.Expr {
	t, code := c.frame.function.result, &expr.Expr{Op: expr.Return, Range: expr.AnyInt()}
	switch {
	case s.Test == nil && t.size > 0:
		fail(s.Start, "the function must return %s", t.kind)
	case s.Test == nil:
	case t.aggregate():
		o := c.expr(s.Test)
		c.expectData(t, o, s.Test)
		code.A = o.code
	case t.size == 0:
		code.A = c.expr(s.Test).code
	default:
		code.A, code.Range = c.convert(t, c.expr(s.Test), s.Test), t.values
	}
	return code
}

func (c *compiler) declareLocals(d *syntax.Decl) *expr.Expr {
	code := block()
	for _, v := range d.Variables {
		t := c.typeOf(v)
		if d.Kind == syntax.Typedef {
			c.declare(v.Name, v.Start, &symbol{isType: true, typ: t})
			continue
		}
		if kind := t.base().kind; kind == Clock || kind == Channel {
			fail(v.Start, "%s cannot be declared in a function", kind)
		}
		o := c.local(t, v.Start)
		if v.Init == nil {
			code.List = append(code.List, &expr.Expr{Op: expr.Clear, A: o.code, K: int64(t.size)})
			if t.sets(false) != 0 {
				c.unset = append(c.unset, unsetLocal{o.code.K, t})
			}
		} else {
			c.initialise(t, v.Init, 0, func(part *dataType, at int, value *syntax.Expr) {
				code.List = append(code.List, c.store(operand{typ: part, code: offset(o.code, int64(at))}, value).code)
			})
		}
		if last := code.List[len(code.List)-1]; t.constant && !t.aggregate() && last.B.IsConst() {
			o = number(t, last.B) // so that it can size an array
		}
		o.readOnly = t.constant
		c.declare(v.Name, v.Start, &symbol{operand: o})
	}
	return code
}

func (c *compiler) callee(e *syntax.Expr) *function {
	var s *symbol
	if e.Kind == syntax.Name {
		s = c.lookup(e.Text, e.Start)
	} else if e.Kind == syntax.Field && c.process(e.X) != nil {
		s = c.member(c.process(e.X), e)
	}
	if s == nil || s.function == nil {
		fail(e.Start, "%s is not a function", e)
	}
	return s.function
}

func (c *compiler) call(e *syntax.Expr) operand {
	f := c.callee(e.X)
	if c.note(e.Start, f.foreign); f.code == nil {
		return c.outside(e.Start, f.foreign.cause)
	}
	if len(e.List) != len(f.params) {
		fail(e.Start, "%s takes %d arguments, not %d", e.X, len(f.params), len(e.List))
	}
	if f.writes {
		c.sideEffect(e)
	}
	if c.reads = c.reads || f.reads; f.reads && c.mode == fixed {
		fail(e.Start, "%s reads variables, so it is not a constant", e.X)
	}
	c.broken |= f.broken
	code := &expr.Expr{Op: expr.Call, Func: f.code}
	for i, p := range f.params {
		code.List = append(code.List, c.argument(p, e.List[i]))
	}
	if f.result.aggregate() {
		// The result lies in the frame that has just been left.
		kept := c.local(f.result, e.Start)
		code = &expr.Expr{Op: expr.Copy, A: kept.code, B: code, Cells: c.ranges(f.result, e.Start)}
	}
	return operand{typ: f.result, code: code}
}

func (c *compiler) argument(p parameter, e *syntax.Expr) *expr.Expr {
	o := c.expr(e)
	switch {
	case p.typ.kind == inexact:
		return c.outside(e.Start, floatingPoint).code
	case p.reference && !o.place && p.typ.kind <= Scalar && !p.written:
		kept := c.local(p.typ, e.Start) // a constant reference takes any value
		return &expr.Expr{Op: expr.Cond, A: c.store(kept, e).code, B: kept.code, C: kept.code}
	case p.reference:
		c.expectReference(p.typ, o, e)
		if p.written {
			c.write(o, e)
			if !slices.Equal(c.ranges(p.typ, e.Start), o.typ.ranges()) {
				c.undefined(e.Start, "a reference with another range than its variable")
			}
		}
		return o.code
	case p.typ.aggregate():
		c.expectData(p.typ, o, e)
		return o.code
	default:
		return c.convert(p.typ, o, e)
	}
}

// expectReference checks that o can be passed for a reference of type t.
func (c *compiler) expectReference(t *dataType, o operand, e *syntax.Expr) {
	if !t.fits(o.typ) || !o.place && !o.typ.aggregate() {
		fail(e.Start, "expected a variable that is %s like the parameter, found %s", t.kind, o.typ.kind)
	}
	c.match(t, o.typ)
}
