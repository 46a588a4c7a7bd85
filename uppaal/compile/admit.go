package compile

import (
	"context"
	"slices"

	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// Admits returns an error if an edit that [Program.Apply] takes turns a label that
// passes UPPAAL's type rules into one that does not. Those rules are stricter than
// muppa's on conditions over clocks and on scalars as indices.
func (p *Program) Admits(ctx context.Context, edit document.Edit) (err error) {
	defer recoverInterruption(&err)
	start, err := p.redeclared(ctx, edit)
	if err != nil {
		return err
	}
	for _, c := range edit {
		if c.Op == document.SetDeclaration || p.Instances(c.Template) == 0 {
			continue
		}
		if cause := start.refusal(ctx, c); cause != "" {
			return &Error{File: p.Document.Path, Place: "template " + p.Document.Templates[c.Template].Name, Cause: cause}
		}
	}
	return nil
}

func (p *Program) refusal(ctx context.Context, c document.Change) string {
	h, t := p.header, p.Document.Templates[c.Template]
	process := h.instances[c.Template][0]
	is := func(selects, text string, admitted func(class) bool) bool {
		return admitted((&compiler{ctx: ctx, model: h, scope: process.scope, terms: new(int)}).classOfLabel(selects, text))
	}
	switch {
	case c.Op == document.SetLocation:
		old, label := t.Locations[c.Index].Invariant, c.Location.Invariant
		if old != label && !is("", label, class.isRated) && is("", old, class.isRated) {
			return "the invariant " + syntax.Fold(label) + " is ill-typed"
		}
	case c.Edge != nil:
		var old document.Labels
		if c.Index != document.None {
			old = t.Edges[c.Index].Labels
		}
		if old.Guard != c.Edge.Guard && !is(c.Edge.Select, c.Edge.Guard, class.isGuard) && is(old.Select, old.Guard, class.isGuard) {
			return "the guard " + syntax.Fold(c.Edge.Guard) + " is ill-typed"
		}
		if h.edge(ctx, process, c.Edge.Labels).misindexed && !h.edge(ctx, process, old).misindexed {
			return "an index is not of its array's scalar set"
		}
	}
	return ""
}

// A class is the type that UPPAAL gives a part of a condition.
type class uint8

const (
	illTyped   class = iota
	otherClass       // such as a scalar, a struct or a string
	rateClass        // x'
	clockClass       // also with an integer added
	differenceClass
	doubleClass
	integerClass
	booleanClass
	invariantClass  // convex bounds
	guardClass      // convex, but not for an invariant
	constraintClass // for queries only
	ratedClass      // an invariant with rates
)

func (k class) in(first, last class) bool { return first <= k && k <= last }

func (k class) isNumber() bool     { return k.in(clockClass, booleanClass) }
func (k class) isIntegral() bool   { return k.in(integerClass, booleanClass) }
func (k class) isGuard() bool      { return k.in(integerClass, guardClass) }
func (k class) isConstraint() bool { return k.in(integerClass, constraintClass) }
func (k class) isRated() bool      { return k.in(integerClass, invariantClass) || k == ratedClass }

func (c *compiler) classOfLabel(selects, text string) class {
	all := booleanClass
	if attempt(func() {
		for _, v := range parsed(syntax.ParseSelect(selects)) {
			c.bindAny(v)
		}
		for _, e := range c.parseList(text) {
			all = conjoined(all, c.classOf(e))
		}
	}) != nil {
		return illTyped
	}
	return all
}

func (c *compiler) bindAny(v *syntax.Variable) {
	t := c.domain(v.Type)
	c.bind(v.Name, t, int64(t.values.Low))
}

func (c *compiler) classOf(e *syntax.Expr) class {
	if outer := c.scope; e.Kind == syntax.Quantifier {
		defer func() { c.scope = outer }()
		c.bindAny(e.Binding)
	}
	var operands []class
	for _, operand := range e.Operands() {
		if e.Kind != syntax.Call || operand != e.X {
			operands = append(operands, c.classOf(operand))
		}
	}
	switch {
	case slices.Contains(operands, illTyped):
		return illTyped
	case e.Kind == syntax.Paren:
		return operands[0]
	case e.Kind == syntax.Binary:
		return binaryClass(e, operands[0], operands[1])
	case e.Kind == syntax.Unary || e.Kind == syntax.Postfix || e.Kind == syntax.Quantifier:
		return unaryClass(e.Text, operands[0])
	case e.Kind == syntax.Ternary && operands[0].isGuard():
		return min(operands[1], operands[2])
	case slices.ContainsFunc(operands, func(k class) bool { return k > booleanClass }):
		return illTyped
	}
	return c.classOfValue(e)
}

func (c *compiler) classOfValue(e *syntax.Expr) class {
	c.frame = &frame{}
	calls := func(names ...string) bool { return e.Kind == syntax.Call && slices.Contains(names, e.X.Text) }
	switch t := c.expr(e).typ; {
	case t.kind == Bool || e.Text == "true" || e.Text == "false" || calls("isfinite", "isinf", "isnan", "isnormal", "signbit", "isunordered"):
		return booleanClass
	case t.kind == Int || calls("fint", "ilogb", "fpclassify", "numOf"):
		return integerClass
	case t.kind == Clock:
		return clockClass
	case t.kind == inexact && !t.text && e.Kind != syntax.String:
		return doubleClass
	default:
		return otherClass
	}
}

func unaryClass(sign string, x class) class {
	switch arithmetic := sign == "-" || sign == "sum"; {
	case sign == "'":
		return rateClass
	case sign == "+" || sign == "forall" && x > booleanClass:
		return x
	case arithmetic && x.isIntegral():
		return integerClass
	case arithmetic && x.isNumber():
		return doubleClass
	case x.isIntegral():
		return booleanClass
	case x.isConstraint():
		return constraintClass
	default:
		return illTyped
	}
}

func conjoined(x, y class) class {
	if x.isConstraint() && y.isConstraint() || x.isRated() && y.isRated() {
		return max(x, y, booleanClass)
	}
	return illTyped
}

func binaryClass(e *syntax.Expr, x, y class) class {
	low, high := min(x, y), max(x, y)
	switch sign := e.Text; {
	case e.IsComparison():
		return comparisonClass(sign, low, high)
	case sign == "imply":
		return binaryClass(&syntax.Expr{Text: "||"}, unaryClass("!", x), y)
	case sign == "&&" || sign == "||" && low.isIntegral():
		return conjoined(x, y)
	case sign == "||" && x.isConstraint() && y.isConstraint():
		return constraintClass
	case sign == "xor" && x.isIntegral() && y.isIntegral():
		return booleanClass
	case x.isIntegral() && y.isIntegral():
		return integerClass
	case !x.isNumber() || !y.isNumber() || sign == "||" || sign == "xor":
		return illTyped
	case high == integerClass && low <= differenceClass && (sign == "+" || sign == "-" && y != clockClass):
		return low
	case high == clockClass && sign == "-":
		return differenceClass
	default:
		return doubleClass
	}
}

// comparisonClass takes the classes of the two sides in ascending order.
func comparisonClass(sign string, low, high class) class {
	equality, timed := sign == "==" || sign == "!=", low == clockClass || low == differenceClass
	switch {
	case high == otherClass && equality:
		return booleanClass
	case low == rateClass && high.isNumber() && sign == "==":
		return ratedClass
	case !low.isNumber() || !high.isNumber():
		return illTyped
	case timed && sign == "==":
		return guardClass
	case timed && sign == "!=" && high == integerClass:
		return constraintClass
	case !timed || sign == "!=":
		return booleanClass
	case high == integerClass || high == clockClass || high == doubleClass && sign[0] == '<':
		return invariantClass
	case low == clockClass:
		return guardClass
	default:
		return booleanClass
	}
}
