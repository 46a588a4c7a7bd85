package compile

import (
	"fmt"
	"math"
	"slices"

	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// A Kind is what a name holds, or the cells of an array do.
type Kind uint8

// The kinds.
const (
	Other Kind = iota // not a variable
	Int
	Bool
	Scalar
	Clock
	Channel
	inexact // a double or string: no exact checker can use it
	array
	record
)

func (k Kind) String() string {
	return [...]string{"nothing", "an integer", "a boolean", "a scalar", "a clock", "a channel", "a double", "an array", "a struct"}[k]
}

type dataType struct {
	kind              Kind
	values            expr.Range // of a cell, or the indices of an array
	bounded           bool       // the range is written out
	size              int        // in cells
	element           *dataType
	fields            []field
	positions         map[string]int // of the fields
	depth             int            // of arrays and structs inside each other
	constant          bool
	meta              bool
	urgent, broadcast bool
	hybrid            bool
	text              bool       // a string
	set               *scalarSet // of a scalar, or of the indices of an array
}

type field struct {
	name   string
	typ    *dataType
	offset int
}

var (
	voidType    = &dataType{}
	intType     = &dataType{kind: Int, values: expr.Range{Low: math.MinInt16, High: math.MaxInt16}, size: 1}
	wideType    = &dataType{kind: Int, values: expr.Range{Low: math.MinInt32, High: math.MaxInt32}, size: 1}
	boolType    = &dataType{kind: Bool, values: expr.Range{High: 1}, size: 1}
	inexactType = &dataType{kind: inexact, values: expr.Range{Low: math.MinInt32, High: math.MaxInt32}, size: 1}
)

func (t *dataType) aggregate() bool { return t.kind == array || t.kind == record }

// base returns the type of the cells of an array, or t itself.
func (t *dataType) base() *dataType {
	for t.kind == array {
		t = t.element
	}
	return t
}

// eachCell visits the cells of a value with their names, in address order.
func (t *dataType) eachCell(name string, visit func(name string, cell *dataType)) {
	if all := visit; t.meta && t.aggregate() {
		visit = func(name string, cell *dataType) {
			own := *cell
			own.meta = true
			all(name, &own)
		}
	}
	switch t.kind {
	case array:
		for i := range t.values.Size() {
			t.element.eachCell(fmt.Sprintf("%s[%d]", name, int(t.values.Low)+i), visit)
		}
	case record:
		for _, f := range t.fields {
			f.typ.eachCell(name+"."+f.name, visit)
		}
	default:
		visit(name, t)
	}
}

// ranges returns the range of each cell.
func (t *dataType) ranges() []expr.Range {
	switch t.kind {
	case array:
		return slices.Repeat(t.element.ranges(), t.values.Size())
	case record:
		var ranges []expr.Range
		for _, f := range t.fields {
			ranges = append(ranges, f.typ.ranges()...)
		}
		return ranges
	default:
		return []expr.Range{t.values}
	}
}

// fits reports whether a value of type o can stand for one of type t.
func (t *dataType) fits(o *dataType) bool {
	switch t.kind {
	case array:
		return o.kind == array && t.values.Size() == o.values.Size() && t.element.fits(o.element)
	case record:
		return o.kind == record && slices.EqualFunc(t.fields, o.fields, func(f, g field) bool { return f.typ.fits(g.typ) })
	case Int, Bool:
		return o.kind == Int || o.kind == Bool
	default:
		return t.kind == o.kind
	}
}

// withCellsOf returns a type that has the indices and field names of t, and the
// cells of a type that fits it. A reference keeps the ranges of its variable.
func (t *dataType) withCellsOf(o *dataType) *dataType {
	own := *t
	switch t.kind {
	case array:
		own.element = t.element.withCellsOf(o.element)
	case record:
		own.fields = slices.Clone(t.fields)
		for i := range own.fields {
			own.fields[i].typ = t.fields[i].typ.withCellsOf(o.fields[i].typ)
		}
	default:
		return o
	}
	return &own
}

// resolve returns the type that is written.
func (c *compiler) resolve(written *syntax.Type) *dataType {
	t := *c.unqualified(written)
	if written.Const && t.kind == Int && !t.bounded {
		t = *wideType // a plain const int has no range
	}
	if (written.Urgent || written.Broadcast) && t.kind != Channel {
		fail(written.Start, "only a channel can be urgent or broadcast")
	}
	t.constant, t.meta, t.hybrid = t.constant || written.Const, t.meta || written.Meta, t.hybrid || written.Hybrid
	t.urgent, t.broadcast = t.urgent || written.Urgent, t.broadcast || written.Broadcast
	return &t
}

func (c *compiler) unqualified(written *syntax.Type) *dataType {
	switch written.Name {
	case "int":
		if written.Low == nil {
			return intType
		}
		low, high := c.constant(written.Low), c.constant(written.High)
		return &dataType{kind: Int, values: expr.Range{Low: low, High: high}, bounded: true, size: 1}
	case "scalar":
		return c.scalar(written)
	case "bool":
		return boolType
	case "clock":
		return &dataType{kind: Clock, size: 1}
	case "chan":
		return &dataType{kind: Channel, size: 1}
	case "void":
		return voidType
	case "double":
		return inexactType
	case "struct":
		return c.structure(written)
	}
	s := c.lookup(written.Name, written.NameSpan.Start)
	if !s.isType {
		fail(written.NameSpan.Start, "%q is not a type", written.Name)
	}
	return s.typ
}

func (c *compiler) structure(written *syntax.Type) *dataType {
	t := &dataType{kind: record, positions: map[string]int{}}
	for i, f := range written.Fields {
		if _, twice := t.positions[f.Name]; twice {
			fail(f.Start, "%q is declared twice", f.Name)
		}
		member := c.typeOf(f)
		t.fields, t.positions[f.Name], t.depth = append(t.fields, field{f.Name, member, t.size}), i, max(t.depth, member.depth+1)
		if t.size += member.size; t.size > maxCells {
			exceed(f.Start, maxCells, "cells in a struct")
		}
	}
	if t.size == 0 {
		fail(written.Start, "the struct has no fields")
	}
	return t
}

// typeOf returns the type of a declared name, with its array sizes.
func (c *compiler) typeOf(v *syntax.Variable) *dataType {
	t := c.resolve(v.Type)
	if c.spend(1, v.Start); t.size == 0 {
		fail(v.Start, "%q cannot be void", v.Name)
	}
	for _, size := range slices.Backward(v.Sizes) {
		domain := c.indices(size)
		indices := domain.values
		if indices.Size() < 1 {
			fail(size.Start, "an array cannot be empty")
		}
		if indices.Size() > maxCells/t.size {
			exceed(size.Start, maxCells, "cells in an array")
		}
		t = &dataType{kind: array, values: indices, set: domain.held(), size: indices.Size() * t.size, element: t, depth: t.depth + 1, constant: t.constant, meta: t.meta}
	}
	if t.depth > maxDepth {
		exceed(v.Start, maxDepth, "arrays and structs inside each other")
	}
	return t
}

func (c *compiler) indices(size *syntax.Expr) *dataType {
	if size.Kind == syntax.TypeSize {
		return c.domain(size.Binding.Type)
	}
	if size.Kind == syntax.Name && c.lookup(size.Text, size.Start).isType {
		return c.domain(&syntax.Type{Span: size.Span, NameSpan: size.Span, Name: size.Text})
	}
	return &dataType{kind: Int, values: expr.Range{High: c.positive(size) - 1}}
}

// domain returns a type that can be enumerated.
func (c *compiler) domain(written *syntax.Type) *dataType {
	t := c.resolve(written)
	if t.kind != Int && t.kind != Bool && t.kind != Scalar {
		fail(written.Start, "expected a range of integers or scalars, found %s", t.kind)
	}
	return t
}

func (c *compiler) positive(e *syntax.Expr) int32 {
	n := c.constant(e)
	if n < 1 {
		fail(e.Start, "a size must be at least 1, not %d", n)
	}
	return n
}
