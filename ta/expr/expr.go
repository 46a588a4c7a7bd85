// Package expr is the code of a network: integer expressions, statements and
// functions in which every name is already an address, and the machine that
// runs them.
//
// Code is an immutable tree, so that networks can share it and compare it.
// Variables have the addresses from 0 up, the frames of running functions lie
// behind them, and constant tables start at [ConstantBase]. An array or struct
// is a run of cells, and an expression of such a type yields its address.
package expr

import (
	"math"
	"slices"
	"unique"
)

// ConstantBase is the address of the first cell of the constant tables.
const ConstantBase = 1 << 30

// An Op says what a node does with its operands A, B and C and its number K.
type Op uint8

// The operations. Those from Add to Max are the binary ones that
// [Apply] computes.
const (
	Const Op = iota // K
	Var             // the cell at address K
	Local           // the cell K of the current frame, whose value is within Range
	Frame           // the address of that cell
	Load            // the cell at address A
	Index           // the address of element B, within Range, of the array at A; elements take K cells
	At              // whether process K is in the location called Name

	Add
	Sub
	Mul
	Div
	Mod
	Pow
	Shl
	Shr
	BitAnd
	BitOr
	BitXor
	Less
	LessEq
	Eq
	NotEq
	Min
	Max

	Not       // !A
	Defined   // whether A, which changes nothing, runs without a fault
	And       // A && B
	Or        // A || B
	Cond      // A ? B : C
	SameCells // whether the K cells at A and at B are equal
	Forall    // A for every value within Range of local K
	Exists    // A for some such value
	Sum       // A summed over them
	Partial   // A, which is read at only some clock values: its faults become [Unplaced]

	Store    // cell A = B, within Range
	Modify   // cell A = cell A op B, within Range, where op is K
	Post     // the same, yielding the old value
	Copy     // the cells at A = those at B, each within its entry of Cells; yields A
	Clear    // the K cells at A = 0
	SetClock // clock A = B
	Call     // Func(List...)
	Scope    // A, in a new frame of K cells

	Block   // each of List
	If      // if A then B else C
	While   // while A do B
	DoWhile // do B while A
	Each    // A for each value within Range of local K
	Return  // leave the function with A, within Range
	Assert  // fault unless A
)

// A Range is the integers from Low to High.
type Range struct{ Low, High int32 }

// AnyInt is the range of all 32-bit integers.
func AnyInt() Range { return Range{math.MinInt32, math.MaxInt32} }

// Contains reports whether v is in r.
func (r Range) Contains(v int64) bool { return int64(r.Low) <= v && v <= int64(r.High) }

// Size is the number of integers in r.
func (r Range) Size() int { return int(r.High) - int(r.Low) + 1 }

// A Name is an interned string that compares as fast as a pointer.
type Name = unique.Handle[string]

// An Expr is a node of code. A nil *Expr does nothing.
type Expr struct {
	Op      Op
	Set     uint8 // the scalar set of a loop, a quantifier or an Eq, counting from 1
	Range   Range
	K       int64
	A, B, C *Expr
	List    []*Expr
	Cells   []Range
	Func    *Func
	Name    Name
}

// A Func is a function. Its parameters are the first cells of its frame.
type Func struct {
	Params []Param
	Frame  int // cells of parameters and locals
	Body   *Expr
}

// A Param takes one argument. A reference is one cell that holds an address.
type Param struct {
	Cells     []Range
	ByAddress bool // the argument is the address of the cells to copy
}

// Number returns the code for a constant.
func Number(k int64) *Expr { return &Expr{Op: Const, K: k} }

// IsConst reports whether e is a constant.
func (e *Expr) IsConst() bool { return e != nil && e.Op == Const }

// Equal reports whether a and b are the same code.
func Equal(a, b *Expr) bool {
	var c comparison
	return c.exprs(a, b)
}

// comparison remembers equal functions, or a chain of functions that each call
// the next twice would take exponential time.
type comparison struct{ equal map[[2]*Func]bool }

func (c *comparison) exprs(a, b *Expr) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.Op == b.Op && a.K == b.K && a.Range == b.Range && a.Name == b.Name &&
		slices.Equal(a.Cells, b.Cells) && c.exprs(a.A, b.A) && c.exprs(a.B, b.B) && c.exprs(a.C, b.C) &&
		slices.EqualFunc(a.List, b.List, c.exprs) && c.funcs(a.Func, b.Func)
}

func (c *comparison) funcs(f, g *Func) bool {
	if f == g || c.equal[[2]*Func{f, g}] {
		return true
	}
	sameParam := func(p, q Param) bool { return p.ByAddress == q.ByAddress && slices.Equal(p.Cells, q.Cells) }
	if f.Frame != g.Frame || !slices.EqualFunc(f.Params, g.Params, sameParam) || !c.exprs(f.Body, g.Body) {
		return false
	}
	if c.equal == nil {
		c.equal = map[[2]*Func]bool{}
	}
	c.equal[[2]*Func{f, g}] = true
	return true
}

// Walk calls visit on e and its operands, but not on the bodies of functions.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.A.Walk(visit)
	e.B.Walk(visit)
	e.C.Walk(visit)
	for _, item := range e.List {
		item.Walk(visit)
	}
}
