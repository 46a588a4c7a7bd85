package ta

import (
	"slices"

	"muppa/ta/expr"
)

// summary returns what code may do. That is worked out once for an origin and its edits.
func (n *Network) summary(code *expr.Expr) *expr.Summary {
	if known, ok := n.summaries.Load(code); ok {
		return known.(*expr.Summary)
	}
	s := n.Summarise(code)
	s.Uses = nil
	n.summaries.Store(code, s)
	return s
}

// eachRead calls visit for the variables that code may read, some of them repeatedly.
func (n *Network) eachRead(code *expr.Expr, visit func(cell int32)) {
	if code == nil || code.IsConst() {
		return
	}
	s := n.summary(code)
	for _, cell := range s.Reads {
		visit(cell)
	}
	for cell := 0; s.Incomplete && cell < len(n.Variables); cell++ {
		visit(int32(cell))
	}
}

// code yields the expressions of a condition, some of which are nil.
func (c Condition) code(yield func(*expr.Expr) bool) {
	for i := range c {
		for _, e := range c[i].Code() {
			if !yield(e) {
				return
			}
		}
	}
}

// code yields the expressions of a label, some of which are nil.
func (l *Label) code(yield func(*expr.Expr) bool) {
	if l.Sync != nil && !yield(l.Sync.Index) || !yield(l.Update) {
		return
	}
	l.Guard.code(yield)
}

// code yields the expressions of an observation, some of which are nil.
func (o *Observation) code(yield func(*expr.Expr) bool) {
	if yield(o.Value) {
		Condition(slices.Concat(o.Cases...)).code(yield)
	}
}

// maxCallDepth is how far into calls the search for a sure assignment goes.
const maxCallDepth = 3

// eachSureStatement calls visit for the statements that every run of some code gets to,
// unless it faults. It reports whether the code may return from its function.
func eachSureStatement(e *expr.Expr, depth int, visit func(*expr.Expr)) (returns bool) {
	switch {
	case e == nil:
	case e.Op == expr.Scope:
		return eachSureStatement(e.A, depth, visit)
	case e.Op == expr.Call && depth > 0:
		eachSureStatement(e.Func.Body, depth-1, visit)
	case e.Op == expr.Block:
		return slices.ContainsFunc(e.List, func(statement *expr.Expr) bool { return eachSureStatement(statement, depth, visit) })
	default:
		visit(e)
		e.Walk(func(inner *expr.Expr) { returns = returns || inner.Op == expr.Return })
	}
	return returns
}
