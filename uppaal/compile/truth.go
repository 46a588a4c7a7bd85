package compile

import (
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// A truthTable compiles a whole formula to observations. An observation faults at all
// clock values or at none, whereas x <= 2 || 6 / n > 1 faults only where x > 2. So the
// code that it makes never faults, and a second observation says where the formula,
// read from left to right, has a value.
type truthTable struct {
	*compiler
	atoms    *Atoms
	deadlock bool // what a test for deadlock yields

	testsDeadlock bool
	visited       int
}

func (t *truthTable) observations(f *ta.Formula) (holds, defined ta.Observation) {
	observe := func(cs cases) ta.Observation {
		if test := cs.dataTest(); test != nil {
			return ta.Observation{Value: test}
		}
		return ta.Observation{Cases: cs}
	}
	return observe(intersection(t.defined(f), t.where(f, true))), observe(t.defined(f))
}

// where returns the states in which f has the wanted value, and perhaps some in which
// it has none.
func (t *truthTable) where(f *ta.Formula, want bool) cases {
	t.visit()
	switch f.Connective {
	case ta.Deadlock:
		t.testsDeadlock = true
		return always(t.deadlock == want)
	case ta.Not:
		return t.where(f.Operands[0], !want)
	case ta.Atom:
		return intersection(t.defined(f), t.condition(t.atoms.exprs[f.Observation], want))
	default:
		every := (f.Connective == ta.All) == want
		result := always(every)
		for _, operand := range f.Operands {
			if every {
				result = intersection(result, t.where(operand, want))
			} else {
				result = t.union(result, t.where(operand, want))
			}
		}
		return result
	}
}

// defined returns the states in which f can be read without a fault.
func (t *truthTable) defined(f *ta.Formula) cases {
	t.visit()
	result := always(true)
	if f.Connective == ta.Atom {
		for _, term := range slices.Concat(t.condition(t.atoms.exprs[f.Observation], true)...) {
			for _, code := range term.Code() {
				if t.mayFault(code) {
					result = intersection(result, tested(&expr.Expr{Op: expr.Defined, A: code}))
				}
			}
		}
	}
	for _, operand := range slices.Backward(f.Operands) {
		if !result.is(true) { // the operands behind this one are read unless it decides
			result = t.union(t.where(operand, f.Connective == ta.Some), result)
		}
		result = intersection(t.defined(operand), result)
	}
	return result
}

// visit bounds the work on a formula, which may share its parts.
func (t *truthTable) visit() {
	t.visited++
	checkSize(t.visited, &syntax.Expr{})
}

func always(value bool) cases { return tested(expr.Number(expr.Truth(value))) }

// dataTest returns the cases as one test that yields 0 or 1, or nil if they compare a clock.
func (cs cases) dataTest() *expr.Expr {
	switch {
	case len(cs) != 1 || len(cs[0]) > 1:
		return nil
	case len(cs[0]) == 0:
		return expr.Number(1)
	case cs[0][0].When != nil || cs[0][0].Test == nil:
		return nil
	}
	return truth(cs[0][0].Test)
}

func (cs cases) is(value bool) bool {
	test := cs.dataTest()
	return test.IsConst() && (test.K != 0) == value
}

// intersection reads b only where the tests of a hold. It uses up its arguments.
func intersection(a, b cases) cases {
	switch {
	case a.is(false) || b.is(true):
		return a
	case b.is(false) || a.is(true):
		return b
	case a.dataTest() != nil && b.dataTest() != nil:
		return tested(logical(expr.And, a[0][0].Test, b[0][0].Test))
	}
	return both(a, b, &syntax.Expr{})
}

// union is for cases that do not fault. It uses up its arguments.
func (t *truthTable) union(a, b cases) cases {
	switch {
	case a.is(true) || b.is(false):
		return a
	case b.is(true) || a.is(false):
		return b
	case a.dataTest() != nil && b.dataTest() != nil:
		return tested(logical(expr.Or, a[0][0].Test, b[0][0].Test))
	case a.dataTest() != nil:
		return t.unless(not(a[0][0].Test), b)
	case b.dataTest() != nil:
		return t.unless(not(b[0][0].Test), a)
	}
	return append(a, b...)
}
