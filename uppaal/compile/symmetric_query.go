package compile

import (
	"slices"

	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// Symmetric reports whether the program has a [ta.Symmetry] of which no permutation
// changes where the expressions hold, or where they fault.
func (r *Resolver) Symmetric(list ...*syntax.Expr) bool {
	sets := r.program.sets
	if sets == 0 {
		return false
	}
	own := *r
	own.compiler = r.program.queryCompiler()
	q := querySymmetry{Resolver: &own}
	var broken expr.Sets
	check := func() {
		for _, e := range list {
			q.broken = 0 // compiling an atom finds numbers in the place of scalars
			q.match(wideType, q.typeOf(e))
			broken |= q.broken
			broken |= q.unordered(e)
		}
	}
	return attempt(check) == nil && broken&sets == 0
}

// querySymmetry checks a query as it is written, since resolving it turns scalars into numbers.
type querySymmetry struct {
	*Resolver
	quantified expr.Sets // by forall or exists, which may stop early
}

// typeOf returns the type of e as far as scalars go, and notes what breaks their sets.
func (q *querySymmetry) typeOf(e *syntax.Expr) *dataType {
	switch {
	case e.Kind == syntax.Paren:
		return q.typeOf(e.X)
	case e.Kind == syntax.Name || e.Kind == syntax.Field:
		if s := q.symbolOf(e); s != nil && s.typ != nil {
			return s.typ
		}
	case e.Kind == syntax.Index:
		t := q.typeOf(e.X)
		if t.kind != array {
			fail(e.Start, "")
		}
		q.mix(t.set, q.typeOf(e.Y).held())
		return t.element
	case e.Kind == syntax.Call:
		return q.resultOf(e)
	case e.Kind == syntax.Quantifier:
		t, outer := q.domain(e.Binding.Type), q.scope
		if e.Text != "sum" {
			q.quantified |= t.held().alone()
		}
		q.bind(e.Binding.Name, t, int64(t.values.Low))
		q.match(wideType, q.typeOf(e.X))
		q.scope = outer
	case e.Kind == syntax.Ternary:
		t := q.typeOf(e.Y)
		q.match(wideType, q.typeOf(e.X))
		q.match(t, q.typeOf(e.Z))
		return t
	case e.Kind == syntax.Binary && (e.Text == "==" || e.Text == "!="):
		q.match(q.typeOf(e.X), q.typeOf(e.Y))
	default:
		for _, operand := range e.Operands() {
			q.match(wideType, q.typeOf(operand))
		}
	}
	return wideType
}

// symbolOf returns what a name, a field or a member of a process stands for; nil for a
// location or something predeclared.
func (q *querySymmetry) symbolOf(e *syntax.Expr) *symbol {
	if e.Kind == syntax.Name {
		return q.scope.find(e.Text)
	}
	head := e.X
	if head.Kind == syntax.Call {
		head = head.X
	}
	if s := q.scope.find(head.Text); head.Kind != syntax.Name || s != nil && s.template == nil {
		return &symbol{typ: q.typeOf(e.X).namedField(e).typ}
	}
	i := slices.IndexFunc(q.model.groups, func(g *group) bool { return g.name == head.Text && len(g.parameters) == len(e.X.List) })
	if i < 0 {
		fail(e.Start, "")
	}
	g := q.model.groups[i]
	for k, t := range g.parameters {
		q.match(t, q.typeOf(e.X.List[k]))
	}
	if q.isLocation(g.processes[0].name, e) {
		return nil
	}
	for _, p := range g.processes {
		if s := p.scope.names[e.Text]; s.function != nil {
			q.broken |= s.function.broken
		}
	}
	return g.processes[0].scope.names[e.Text]
}

func (q *querySymmetry) resultOf(call *syntax.Expr) *dataType {
	s := q.symbolOf(call.X)
	if s == nil {
		s = q.lookup(call.X.Text, call.Start)
	}
	if s.function == nil || s.function.code == nil || len(s.function.params) != len(call.List) {
		fail(call.Start, "")
	}
	q.broken |= s.function.broken
	for i, p := range s.function.params {
		q.match(p.typ, q.typeOf(call.List[i]))
	}
	return s.function.result
}

// unordered compiles the atoms of e, and returns the sets for which it may matter in
// what order their values are gone through.
func (q *querySymmetry) unordered(e *syntax.Expr) (sets expr.Sets) {
	e = e.Bare()
	switch {
	case e.Kind == syntax.Name && e.Text == "deadlock":
	case e.Kind == syntax.Quantifier && e.Text != "sum":
		q.eachValue(e.Binding, func(int64) { sets |= q.unordered(e.X) })
	case (e.Kind == syntax.Unary || e.Kind == syntax.Binary) && slices.Contains([]string{"!", "&&", "||", "imply", "xor"}, e.Text):
		for _, operand := range e.Operands() {
			sets |= q.unordered(operand)
		}
	default:
		o := q.observation(q.close(e))
		sets = q.unorderedIn(o.Value)
		for _, t := range slices.Concat(o.Cases...) {
			for _, code := range t.Code() {
				sets |= q.unorderedIn(code)
			}
		}
	}
	return sets
}

func (q *querySymmetry) unorderedIn(code *expr.Expr) expr.Sets {
	s := q.summarise(code)
	for cell := range s.Uses {
		if q.model.layout.Variables[cell].Meta {
			return expr.AllSets // the symmetry takes it to be transient
		}
	}
	if s.MayFault {
		return s.Ordered | q.quantified
	}
	return s.Ordered
}
