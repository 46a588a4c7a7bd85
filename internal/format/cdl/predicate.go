package cdl

import (
	"fmt"
	"slices"
	"strings"
)

// Predicate is a named condition on the locations and variables of a model.
type Predicate struct {
	Ident
	body *expr

	tokens    int // of the body as written
	extent    *extent
	measuring bool
}

// Name is a variable, constant or location of the model, as a predicate mentions it.
type Name struct {
	Ident
	Proc       *Proc // nil for a global name
	Indices    []int
	IsLocation bool // written {P}@name, not {P}:name; UPPAAL spells the two alike
}

// Atom is a location test, a comparison, or a variable that stands as a condition.
type Atom struct {
	Pos   Pos
	Names []Name // one or two
	expr  *expr
}

// ProcessNamer gives a process the name that UPPAAL knows it by, such as P or P(1).
type ProcessNamer func(Proc) string

type exprKind uint8

const (
	literalExpr exprKind = iota
	nameExpr
	referenceExpr
	comparisonExpr
	notExpr
	andExpr
	orExpr
)

type expr struct {
	kind     exprKind
	pos      Pos
	text     string // a literal or a comparison's operator, as UPPAAL writes it
	name     Name
	target   *Predicate
	operands []*expr
}

// UPPAAL returns the predicate as an expression of UPPAAL's query language, with the predicates
// that it refers to written out. The text needs no further parentheses as an operand.
func (p *Predicate) UPPAAL(process ProcessNamer) string { return p.body.operand(process) }

// UPPAAL returns the atom as an expression of UPPAAL's query language.
func (a Atom) UPPAAL(process ProcessNamer) string { return a.expr.uppaal(process) }

// UPPAAL returns the name as a query writes it, such as P(1).queue[0].
func (n Name) UPPAAL(process ProcessNamer) string {
	var b strings.Builder
	if n.Proc != nil {
		b.WriteString(process(*n.Proc) + ".")
	}
	b.WriteString(n.Name)
	for _, i := range n.Indices {
		fmt.Fprintf(&b, "[%d]", i)
	}
	return b.String()
}

func (e *expr) uppaal(process ProcessNamer) string {
	switch e.kind {
	case literalExpr:
		return e.text
	case nameExpr:
		return e.name.UPPAAL(process)
	case referenceExpr:
		return e.target.UPPAAL(process)
	case notExpr:
		return "!" + e.operands[0].operand(process)
	}
	parts := make([]string, len(e.operands))
	for i, operand := range e.operands {
		parts[i] = operand.operand(process)
		if e.kind == comparisonExpr && operand.kind == referenceExpr {
			parts[i] = "!!" + parts[i] // the body may be an integer, but a predicate is 0 or 1
		}
	}
	switch e.kind {
	case andExpr:
		return strings.Join(parts, " && ")
	case orExpr:
		return strings.Join(parts, " || ")
	default:
		return strings.Join(parts, " "+e.text+" ")
	}
}

func (e *expr) operand(process ProcessNamer) string {
	if len(e.operands) > 1 {
		return "(" + e.uppaal(process) + ")"
	}
	return e.uppaal(process)
}

// Atoms lists the atoms that name something in the model, from left to right. Those of a predicate
// that p refers to are included once.
func (p *Predicate) Atoms() []Atom {
	var atoms []Atom
	visited := map[*Predicate]bool{}
	var visit func(*expr)
	visit = func(e *expr) {
		switch {
		case e.kind == referenceExpr:
			if !visited[e.target] {
				visited[e.target] = true
				visit(e.target.body)
			}
		case e.isAtom():
			if names := e.names(); names != nil {
				atoms = append(atoms, Atom{Pos: e.pos, Names: names, expr: e})
			}
		default:
			for _, operand := range e.operands {
				visit(operand)
			}
		}
	}
	visit(p.body)
	return atoms
}

func (e *expr) isAtom() bool {
	isReference := func(e *expr) bool { return e.kind == referenceExpr }
	return e.kind == nameExpr || e.kind == comparisonExpr && !slices.ContainsFunc(e.operands, isReference)
}

func (e *expr) names() []Name {
	if e.kind == nameExpr {
		return []Name{e.name}
	}
	var names []Name
	for _, operand := range e.operands {
		names = append(names, operand.names()...)
	}
	return names
}
