package compile

import (
	"math"
	"slices"

	"muppa/dbm"
	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// cases is a disjunction of conditions. Only a guard or an observation may need
// more than one.
type cases []ta.Condition

// namesClock reports whether e is a clock or a cell of a clock array.
func (c *compiler) namesClock(e *syntax.Expr) bool {
	for e.Kind == syntax.Index {
		e = e.X
	}
	var s *symbol
	if e.Kind == syntax.Name {
		s = c.scope.find(e.Text)
	} else if e.Kind == syntax.Field && c.process(e.X) != nil {
		s = c.process(e.X).scope.names[e.Text]
	}
	return s != nil && !s.isType && s.typ != nil && s.typ.base().kind == Clock
}

// timed reports whether the value of e depends on a clock.
func (c *compiler) timed(e *syntax.Expr) bool {
	switch e.Kind {
	case syntax.Paren, syntax.Unary, syntax.Postfix:
		return c.timed(e.X)
	case syntax.Binary:
		// Each level of a chain asks about all below it, so long ones are remembered.
		const long = 200
		timed, known := c.chains[e]
		if timed = timed || !known && (c.timed(e.Y) || c.timed(e.X)); e.End-e.Start > long {
			if c.chains == nil {
				c.chains = map[*syntax.Expr]bool{}
			}
			c.chains[e] = timed
		}
		return timed
	case syntax.Quantifier:
		outer := c.scope
		defer func() { c.scope = outer }()
		c.bind(e.Binding.Name, wideType, 0)
		return c.timed(e.X)
	default:
		return c.namesClock(e)
	}
}

func (c *compiler) test(e *syntax.Expr, want bool) *expr.Expr {
	return c.closed(func() *expr.Expr {
		if want {
			return c.integer(e)
		}
		return not(c.integer(e))
	})
}

// conjunction compiles the parts of a guard or invariant.
func (c *compiler) conjunction(list []*syntax.Expr) cases {
	result := cases{nil}
	for _, e := range list {
		result = both(result, c.condition(e, true), e)
	}
	for _, condition := range result {
		c.spend(len(condition), 0)
	}
	return result
}

// condition returns the cases in which e has the wanted truth value.
func (c *compiler) condition(e *syntax.Expr, want bool) cases {
	switch e = e.Bare(); {
	case !c.timed(e):
		return tested(c.test(e, want))
	case e.Kind == syntax.Unary && e.Text == "!":
		return c.condition(e.X, !want)
	case e.Kind == syntax.Quantifier && e.Text != "sum":
		return c.quantified(e, want)
	case e.IsComparison():
		return c.comparison(e, want)
	case e.Kind != syntax.Binary || e.Text != "&&" && e.Text != "||" && e.Text != "imply":
		return tested(c.test(e, want))
	}
	wantX := want != (e.Text == "imply")
	if (e.Text == "&&") == want {
		return both(c.condition(e.X, wantX), c.condition(e.Y, want), e)
	}
	return c.either(wanted{e.X, wantX}, wanted{e.Y, want}, e)
}

func tested(test *expr.Expr) cases {
	if test.IsConst() && test.K != 0 {
		return cases{nil}
	}
	return cases{{{Test: test}}}
}

func both(a, b cases, e *syntax.Expr) cases {
	if len(a) == 1 && len(b) == 1 {
		a[0] = append(a[0], b[0]...)
		checkSize(len(a[0]), e)
		return a
	}
	var product cases
	size := 0
	for _, first := range a {
		for _, second := range b {
			size += 1 + len(first) + len(second)
			checkSize(size, e)
			product = append(product, slices.Concat(first, second))
		}
	}
	return product
}

func checkSize(terms int, e *syntax.Expr) {
	if terms > maxChoices {
		exceed(e.Start, maxChoices, "terms in an expanded condition")
	}
}

func (c *compiler) quantified(e *syntax.Expr, want bool) cases {
	result := cases{nil}
	if (e.Text == "forall") == want {
		c.eachValue(e.Binding, func(int64) { result = both(result, c.condition(e.X, want), e) })
	} else {
		result = c.some(e, want)
	}
	// Whether a fault is met then depends on the order of the values.
	if set := c.domain(e.Binding.Type).held(); set != nil && c.casesMayFault(result) {
		c.broken |= set.alone()
	}
	return result
}

// eachValue calls visit with the name bound to each value of its type.
func (c *compiler) eachValue(v *syntax.Variable, visit func(value int64)) {
	t, outer := c.domain(v.Type), c.scope
	for value := int64(t.values.Low); value <= int64(t.values.High); value++ {
		if c.expanded++; c.expanded > 2*maxChoices {
			exceed(v.Start, 2*maxChoices, "values for the selects and quantifiers of one edge or requirement")
		}
		c.bind(v.Name, t, value)
		visit(value)
		c.scope = outer
	}
}

// A difference is clock plus − clock minus − the sum of some integers.
type difference struct {
	plus, minus *ta.ClockRef
	bound       *expr.Expr
	linear      bool
}

// add adds e to d, or subtracts it.
func (c *compiler) add(d *difference, e *syntax.Expr, positive bool) {
	switch e = e.Bare(); {
	case !c.timed(e):
		op, term := expr.Add, c.closed(func() *expr.Expr { return c.integer(e) })
		if positive {
			op, term = expr.Sub, c.negatable(term)
		}
		d.bound = binary(op, d.bound, term)
	case e.Kind == syntax.Binary && (e.Text == "+" || e.Text == "-"):
		c.add(d, e.X, positive)
		c.add(d, e.Y, positive == (e.Text == "+"))
	case e.Kind == syntax.Unary && (e.Text == "+" || e.Text == "-"):
		c.add(d, e.X, positive == (e.Text == "+"))
	case c.namesClock(e) && positive && d.plus == nil:
		d.plus = c.clockRef(e)
	case c.namesClock(e) && !positive && d.minus == nil:
		d.minus = c.clockRef(e)
	default:
		d.linear = false
	}
}

// negatable keeps a bound off the smallest integer, which negation would wrap. No
// difference of clocks gets that far.
func (c *compiler) negatable(bound *expr.Expr) *expr.Expr {
	if bound.IsConst() || c.summarise(bound).Values.Low > math.MinInt32 {
		return bound
	}
	return binary(expr.Max, bound, expr.Number(-math.MaxInt32))
}

func (c *compiler) clockRef(e *syntax.Expr) *ta.ClockRef {
	var o operand
	address := c.closed(func() *expr.Expr {
		o = c.expr(e)
		return o.code
	})
	if o.typ.kind != Clock {
		fail(e.Start, "expected a clock, found %s", o.typ.kind)
	}
	if address.IsConst() {
		return &ta.ClockRef{First: dbm.Clock(address.K)}
	}
	return &ta.ClockRef{First: dbm.Clock(o.home.first), Others: int32(o.home.size - 1), Choice: address}
}

func (c *compiler) clockConstant(code *expr.Expr, e *syntax.Expr) *expr.Expr {
	if code.IsConst() && max(code.K, -code.K) > maxBound {
		fail(e.Start, "a clock constant is beyond the limit of %d", maxBound)
	}
	return code
}

func (c *compiler) comparison(e *syntax.Expr, want bool) cases {
	d := difference{bound: expr.Number(0), linear: true}
	c.add(&d, e.X, true)
	if c.add(&d, e.Y, false); !d.linear {
		return tested(c.test(e, want)) // names the feature
	}
	var x, y ta.ClockRef
	if d.plus != nil {
		x = *d.plus
	}
	if d.minus != nil {
		y = *d.minus
	}
	sign := e.Text
	if !want {
		sign = syntax.Negate(sign)
	}
	strict := sign == "<" || sign == ">" || sign == "!="
	below := ta.Term{I: x, J: y, Bound: c.clockConstant(d.bound, e), Strict: strict}
	above := ta.Term{I: y, J: x, Bound: binary(expr.Sub, expr.Number(0), c.negatable(d.bound)), Strict: strict}
	switch sign[0] {
	case '<':
		return cases{{below}}
	case '>':
		return cases{{above}}
	case '=':
		return cases{{below, above}}
	default:
		return cases{{below}, {above}}
	}
}
