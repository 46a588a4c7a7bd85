package compile

import (
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/syntax"
)

// This file finds the code that tells the values of a scalar set apart. Code that only
// assigns them, tests them for equality and indexes arrays of the same set with them
// commutes with every permutation (Ip and Dill, "Better verification through symmetry",
// 1996). All else breaks the set's symmetry, and is still compiled.

// A scalarSet is one scalar type as written.
type scalarSet struct {
	number uint8 // from 1; 0 for a set that is never permuted
	size   int32
}

func (s *scalarSet) id() uint8 {
	if s == nil {
		return 0
	}
	return s.number
}

func (s *scalarSet) alone() expr.Sets { return expr.SetOf(s.id()) }

// scalar returns the type of a scalar set. Only a global one is permuted, since any
// other is a new set in each process.
func (c *compiler) scalar(written *syntax.Type) *dataType {
	h, set := c.model, &scalarSet{size: c.positive(written.High)}
	if c.mode == initial && (c.scope == h.global || c.scope == h.system) && set.size > 1 {
		if i := slices.Index(h.scalarTypes, written); i >= 0 {
			set = h.scalars[i]
		} else if len(h.scalars) < expr.MaxSets {
			h.scalars, h.scalarTypes = append(h.scalars, set), append(h.scalarTypes, written)
			set.number = uint8(len(h.scalars))
		}
	}
	return &dataType{kind: Scalar, values: expr.Range{High: set.size - 1}, bounded: true, size: 1, set: set}
}

// held returns the set of a scalar, and nil for any other type.
func (t *dataType) held() *scalarSet {
	if t.kind != Scalar {
		return nil
	}
	return t.set
}

// sets returns those that a value of the type holds, and if asked those that index it.
func (t *dataType) sets(indices bool) expr.Sets {
	sets := t.held().alone()
	if t.kind == array {
		sets = t.element.sets(indices)
		if indices {
			sets |= t.set.alone()
		}
	}
	for _, f := range t.fields {
		sets |= f.typ.sets(indices)
	}
	return sets
}

// mix notes that values of one set stand for those of another, where nil is the integers.
func (c *compiler) mix(a, b *scalarSet) {
	if a != b {
		c.broken |= a.alone() | b.alone()
	}
}

// match notes that a value of one type stands for one of another.
func (c *compiler) match(a, b *dataType) {
	switch {
	case a == b || len(c.model.scalars) == 0:
	case a.kind == array && b.kind == array:
		c.mix(a.set, b.set)
		c.match(a.element, b.element)
	case a.kind == record && b.kind == record && len(a.fields) == len(b.fields):
		for i, f := range a.fields {
			c.match(f.typ, b.fields[i].typ)
		}
	case a.held() == nil || a.held() != b.held():
		c.broken |= a.sets(true) | b.sets(true)
	}
}

// listedValues notes braces that give each index of an array a value.
func (c *compiler) listedValues(t *dataType, items []*syntax.Expr) {
	if t.set != nil && slices.ContainsFunc(items, func(e *syntax.Expr) bool { return !samePlainValue(e, items[0]) }) {
		c.broken |= t.set.alone()
	}
}

func samePlainValue(a, b *syntax.Expr) bool {
	plain := slices.Contains([]syntax.Kind{syntax.Name, syntax.Number, syntax.Paren, syntax.Binary, syntax.Braces, syntax.Named}, a.Kind) ||
		a.Kind == syntax.Unary && a.Text == "-"
	return plain && a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Operands(), b.Operands(), samePlainValue)
}

// runsEarly notes code whose result is built into the model. It must not depend on
// the initial state, which is not symmetric.
func (c *compiler) runsEarly(code *expr.Expr) {
	if len(c.model.scalars) == 0 || code.IsConst() {
		return
	}
	s := c.summarise(code)
	c.broken |= s.Ordered
	if len(s.Uses) > 0 {
		c.broken = expr.AllSets
	}
}

// runs notes code that is part of a label.
func (c *compiler) runs(list ...*expr.Expr) {
	for _, code := range list {
		if len(c.model.scalars) > 0 && code != nil && !code.IsConst() {
			c.broken |= c.summarise(code).Ordered
		}
	}
}

func (c *compiler) runsCondition(condition ta.Condition) {
	for i := range condition {
		code := condition[i].Code()
		c.runs(code[:]...)
	}
}

// An unsetLocal is a variable of a function that has no initialiser and holds scalars.
// Until it is set, it names the first value.
type unsetLocal struct {
	cell int64
	typ  *dataType
}

func (c *compiler) checkUnsetLocals(body *expr.Expr) {
	for _, local := range c.unset {
		c.spend(c.frame.size, 0)
		if reads, _ := readsBeforeSetting(body, local.cell); reads || local.typ.aggregate() {
			c.broken |= local.typ.sets(false)
		}
	}
}

// readsBeforeSetting reports whether a statement may use a cell of its frame before
// it assigns it and, if not, whether it surely assigns it.
func readsBeforeSetting(e *expr.Expr, cell int64) (reads, sets bool) {
	mentions := func(code *expr.Expr) (found bool) {
		code.Walk(func(e *expr.Expr) { found = found || (e.Op == expr.Local || e.Op == expr.Frame) && e.K == cell })
		return found
	}
	switch {
	case e == nil || e.Op == expr.Clear:
		return false, false
	case e.Op == expr.Store && e.A.Op == expr.Frame && e.A.K == cell:
		return mentions(e.B), true
	case e.Op == expr.Block:
		for i := 0; i < len(e.List) && !reads && !sets; i++ {
			reads, sets = readsBeforeSetting(e.List[i], cell)
		}
		return reads, sets
	case e.Op == expr.Each:
		reads, _ = readsBeforeSetting(e.A, cell)
		return reads, false
	case e.Op == expr.If || e.Op == expr.While:
		reads, sets = readsBeforeSetting(e.B, cell)
		readsElse, setsElse := readsBeforeSetting(e.C, cell)
		return mentions(e.A) || reads || readsElse, sets && setsElse
	default:
		return mentions(e), false
	}
}
