// Package dbm implements zones, the convex sets of clock valuations on which
// timed automata are explored, as difference-bound matrices (Dill, 1989).
//
// Clock 0 is the reference clock, always zero, so that x ≤ 3 reads x − 0 ≤ 3.
// Entry (i, j) of a matrix bounds clock i minus clock j. A [Zone] is never
// empty and always canonical: no entry can be tightened without losing a
// valuation. An operation that may empty a zone reports whether anything is
// left; if not, the zone must not be used again. Methods change their receiver
// unless they only answer a question.
//
// Bounds have 64 bits and constants at most [MaxConstant], so no sum along a
// path of a matrix that fits in memory can overflow.
package dbm

import "math"

// MaxConstant is the largest magnitude of a constant in a constraint.
const MaxConstant = 1 << 45

// A Bound is "< c" or "≤ c", packed so that a tighter bound is a smaller number.
type Bound int64

// The bounds that have a name.
const (
	Infinity Bound = math.MaxInt64
	Zero     Bound = 1 // ≤ 0
)

// Less returns the bound "< c".
func Less(c int64) Bound { return Bound(c << 1) }

// AtMost returns the bound "≤ c".
func AtMost(c int64) Bound { return Bound(c<<1 | 1) }

// NewBound returns "< c" if strict, else "≤ c".
func NewBound(c int64, strict bool) Bound {
	if strict {
		return Less(c)
	}
	return AtMost(c)
}

// Constant returns the c of a finite bound.
func (b Bound) Constant() int64 { return int64(b >> 1) }

// Strict reports whether a finite bound leaves its constant out.
func (b Bound) Strict() bool { return b&1 == 0 }

// Shift adds c to the constant of a finite bound.
func (b Bound) Shift(c int64) Bound { return b + Bound(c<<1) }

// plus adds two finite bounds.
func (b Bound) plus(o Bound) Bound { return b + o - (b|o)&1 }

// A Clock is a row and column of a matrix.
type Clock int32

// A Constraint says that clock I minus clock J is within a finite bound.
type Constraint struct {
	I, J  Clock
	Bound Bound
}

// Not returns the constraint that holds exactly where c does not.
func (c Constraint) Not() Constraint { return Constraint{c.J, c.I, 1 - c.Bound} }

// Then returns what follows from c, which bounds x − y, and from o, which bounds y − z.
func (c Constraint) Then(o Constraint) Constraint { return Constraint{c.I, o.J, c.Bound.plus(o.Bound)} }

// Implies reports whether c bounds the same difference as o, at least as tightly.
func (c Constraint) Implies(o Constraint) bool {
	return c.I == o.I && c.J == o.J && c.Bound <= o.Bound
}

// Upper reports whether c is an upper bound on one clock, the only kind of
// constraint that a delay can break.
func (c Constraint) Upper() bool { return c.J == 0 && c.I != 0 }
