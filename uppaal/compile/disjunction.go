package compile

import (
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// maxOrderedCases is how many cases a guard may become so that its faults count at
// exactly the right clock values. Their number can double with each disjunction.
const maxOrderedCases = 256

func (c *compiler) summarise(code *expr.Expr) *expr.Summary {
	poll(c.ctx)
	return c.model.layout.Summarise(code)
}

func (c *compiler) mayFault(code *expr.Expr) bool {
	return code != nil && !code.IsConst() && c.summarise(code).MayFault
}

func (c *compiler) termMayFault(t ta.Term) bool {
	code := t.Code()
	return slices.ContainsFunc(code[:], c.mayFault)
}

func (c *compiler) casesMayFault(cs cases) bool {
	return slices.ContainsFunc(cs, func(one ta.Condition) bool { return slices.ContainsFunc(one, c.termMayFault) })
}

// A wanted is an expression with the truth value that is wanted of it.
type wanted struct {
	*syntax.Expr
	want bool
}

// either returns the cases in which x or y holds, where y is read only if x fails.
func (c *compiler) either(x, y wanted, e *syntax.Expr) cases {
	if !c.timed(x.Expr) {
		return c.unless(c.test(x.Expr, !x.want), c.condition(y.Expr, y.want))
	}
	first := c.condition(x.Expr, x.want)
	if !c.timed(y.Expr) {
		fails := c.test(y.Expr, !y.want)
		if !c.mayFault(fails) && !c.casesMayFault(first) {
			return c.unless(fails, first) // the order makes no difference
		}
		if c.convex && len(first) == 1 {
			return cases{c.convexEither(first[0], fails, e)}
		}
	}
	second := c.condition(y.Expr, y.want)
	if c.casesMayFault(first) || c.casesMayFault(second) {
		second = both(c.condition(x.Expr, !x.want), second, e)
	}
	return append(first, second...)
}

// unless makes the cases count only where a test holds: elsewhere they are true.
func (c *compiler) unless(when *expr.Expr, cs cases) cases {
	if when.IsConst() {
		if when.K == 0 {
			return cases{nil}
		}
		return cs
	}
	for k, condition := range cs {
		if len(condition) == 0 && c.mayFault(when) {
			cs[k] = ta.Condition{{When: when, Test: expr.Number(1)}}
		}
		for i, t := range condition {
			condition[i].When = and(when, t.When)
		}
	}
	return cs
}

// and joins tests, of which any may be nil.
func and(tests ...*expr.Expr) (all *expr.Expr) {
	for _, test := range tests {
		if all == nil {
			all = test
		} else if test != nil {
			all = logical(expr.And, all, test)
		}
	}
	return all
}

// convexEither returns "first, or else a test of the variables" as one case, given
// the code for that test failing. The clock values at which such a disjunction faults
// need not be convex, and time alone may lead into them. So code that is read at only
// some clock values is [expr.Partial].
func (c *compiler) convexEither(first ta.Condition, fails *expr.Expr, e *syntax.Expr) ta.Condition {
	var out ta.Condition
	var passed *expr.Expr // the tests so far have not failed
	constrained := false
	for i, t := range first {
		c.spend(i, e.Start)
		read := func(code *expr.Expr) *expr.Expr {
			if constrained {
				return c.partial(code)
			}
			return code
		}
		if t.Bound == nil {
			holds := t.Test
			if t.When != nil {
				holds = logical(expr.Or, not(t.When), holds)
			}
			out = append(out, ta.Term{When: and(passed, not(read(holds))), Test: not(fails)})
			passed = and(passed, holds)
			continue
		}
		var operands *expr.Expr
		if list := slices.DeleteFunc([]*expr.Expr{t.I.Choice, t.J.Choice, t.Bound}, func(o *expr.Expr) bool { return !c.mayFault(o) }); len(list) > 0 {
			operands = not(block(list...)) // a block yields 0
		}
		t.When = and(passed, read(and(t.When, operands)), c.partial(fails))
		out, constrained = append(out, t), true
	}
	return out
}

func (c *compiler) partial(code *expr.Expr) *expr.Expr {
	if !c.mayFault(code) {
		return code
	}
	c.partials++
	return &expr.Expr{Op: expr.Partial, A: code}
}

// guardOf compiles the parts of a guard. Where it matters at which clock values a fault
// counts, each way to read the guard becomes a case, unless there are too many.
func (c *compiler) guardOf(list []*syntax.Expr) cases {
	c.convex, c.partials = true, 0
	convex := c.conjunction(list)
	c.convex = false
	if c.partials == 0 {
		return convex
	}
	var ordered cases
	scope, terms, expanded := c.scope, *c.terms, c.expanded
	if attempt(func() { ordered = c.conjunction(list) }) != nil || len(ordered) > maxOrderedCases {
		c.scope, *c.terms, ordered = scope, terms, convex
	}
	c.expanded = expanded
	return ordered
}

// invariantOf compiles the parts of an invariant. It leaves out a disjunction whose
// first operand follows from the bounds before it, since the second is never read.
func (c *compiler) invariantOf(list []*syntax.Expr) cases {
	c.convex = true
	all := c.conjunction(list)
	if c.partials > 0 && len(all) == 1 {
		var kept ta.Condition
		for _, t := range all[0] {
			if t.When == nil || t.When.Op != expr.Partial || !slices.ContainsFunc(kept, func(k ta.Term) bool { return implies(k, t) }) {
				kept = append(kept, t)
			}
		}
		all[0] = kept
	}
	return all
}

// implies reports whether a constraint that always counts is at least as tight as another.
func implies(a, b ta.Term) bool {
	return a.When == nil && a.I == b.I && a.J == b.J && a.Bound.IsConst() && b.Bound.IsConst() &&
		(a.Bound.K < b.Bound.K || a.Bound.K == b.Bound.K && (a.Strict || !b.Strict))
}

// some returns the cases in which the body of a quantifier has the wanted truth
// value for some value, reading it for each only where it failed for all before.
func (c *compiler) some(e *syntax.Expr, want bool) (result cases) {
	c.eachValue(e.Binding, func(int64) { result = append(result, c.condition(e.X, want)...) })
	if len(result) == 0 {
		return tested(expr.Number(0))
	}
	if !c.casesMayFault(result) {
		return result
	}
	result = nil
	failed := cases{nil}
	c.eachValue(e.Binding, func(int64) {
		earlier := make(cases, len(failed))
		for i, condition := range failed {
			earlier[i] = slices.Clone(condition)
		}
		result = append(result, both(earlier, c.condition(e.X, want), e)...)
		failed = both(failed, c.condition(e.X, !want), e)
	})
	return result
}
