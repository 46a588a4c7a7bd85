package ta

import (
	"slices"
	"sync"

	"muppa/ta/expr"
)

// Summaries say what code may do while the variables are within some ranges. An origin
// and its edits share them.
type summaries struct {
	memory   expr.Memory
	constant cellBits // the variables that are taken to keep their initial values
	known    sync.Map // from *expr.Expr to *expr.Summary
}

func (s *summaries) of(code *expr.Expr) *expr.Summary {
	if known, ok := s.known.Load(code); ok {
		return known.(*expr.Summary)
	}
	summary := s.memory.Summarise(code)
	summary.Uses = nil
	s.known.Store(code, summary)
	return summary
}

// addWrites adds the variables that the edges of a location may set.
func (s *summaries) addWrites(cells *cellBits, l *Location) {
	for _, e := range l.Edges {
		if e.Update == nil {
			continue
		}
		summary := s.of(e.Update)
		for _, cell := range summary.Writes {
			cells.add(cell)
		}
		for cell := 0; summary.Incomplete && cell < s.memory.Variables; cell++ {
			cells.add(int32(cell))
		}
	}
}

// reachable returns the summaries for the states that n can reach.
func (n *Network) reachable() *summaries {
	n.lazy.reachableOnce.Do(func() { n.lazy.reachable = n.narrowSummaries() })
	return n.lazy.reachable
}

// narrowSummaries makes use of this: a variable that no edge sets keeps its initial value.
// A template's parameter that is not const is such a one.
func (n *Network) narrowSummaries() *summaries {
	var written cellBits
	if n.origin != n {
		for _, p := range n.patches {
			n.declared.addWrites(&written, p.Location)
		}
		if written.meets(n.origin.reachable().constant) {
			return n.declared
		}
		return n.origin.reachable()
	}
	for p := 0; p < len(n.processes) && len(n.Variables) > 0; p++ {
		for _, l := range n.processes[p].Locations {
			n.declared.addWrites(&written, l)
		}
	}
	s := &summaries{memory: n.memory()}
	for cell := range int32(len(n.Variables)) {
		if !written.has(cell) {
			s.constant.add(cell)
		}
	}
	if s.constant == nil {
		return n.declared
	}
	s.memory.Range = func(cell int) expr.Range {
		if v := &n.Variables[cell]; s.constant.has(int32(cell)) {
			return expr.Range{Low: v.Initial, High: v.Initial}
		}
		return n.Variables[cell].values()
	}
	return s
}

// summary returns what code may do in the states that n can reach.
func (n *Network) summary(code *expr.Expr) *expr.Summary { return n.reachable().of(code) }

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
		slices.Concat(o.Cases...).code(yield)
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
	case e.Op < expr.Block: // an expression
		visit(e)
	default:
		e.Walk(func(inner *expr.Expr) { returns = returns || inner.Op == expr.Return })
	}
	return returns
}
