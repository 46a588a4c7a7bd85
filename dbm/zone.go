package dbm

import (
	"math"

	"muppa/internal/engine/slab"
)

// A Zone is a non-empty convex set of valuations. Copies of a Zone value share
// one matrix; [Arena.Clone] makes a separate one.
type Zone struct {
	n int
	m []Bound
}

// An Arena holds the matrices of many zones. The zero value is ready to use.
type Arena struct {
	// Allow, if set, is asked before each step of the operations on unions, which
	// can take exponential time. Once it says no, their results mean nothing.
	Allow func(dim int) bool

	bounds slab.Slab[Bound]
}

func (a *Arena) allows(z Zone) bool { return a.Allow == nil || a.Allow(z.n) }

// Reset frees every zone of the arena.
func (a *Arena) Reset() { a.bounds.Reset() }

// Bytes is the memory that the arena's zones take.
func (a *Arena) Bytes() int { return a.bounds.Bytes() }

// Origin returns the zone in which all clocks are 0. Its dimension counts the
// reference clock.
func (a *Arena) Origin(dim int) Zone {
	z := Zone{dim, a.bounds.Raw(dim * dim)}
	for i := range z.m {
		z.m[i] = Zero
	}
	return z
}

// Universe returns the zone of all valuations.
func (a *Arena) Universe(dim int) Zone {
	z := Zone{dim, a.bounds.Raw(dim * dim)}
	for i := range z.m {
		z.m[i] = Infinity
	}
	for x := range dim {
		z.m[x], z.m[x*(dim+1)] = Zero, Zero
	}
	return z
}

// Clone returns a copy of z.
func (a *Arena) Clone(z Zone) Zone { return Zone{z.n, a.bounds.Clone(z.m)} }

// Dim is the number of clocks, the reference clock included.
func (z Zone) Dim() int { return z.n }

// At returns the bound on clock i minus clock j.
func (z Zone) At(i, j Clock) Bound { return z.m[int(i)*z.n+int(j)] }

// Satisfies reports whether c holds throughout z.
func (z Zone) Satisfies(c Constraint) bool { return z.At(c.I, c.J) <= c.Bound }

// SatisfiesAll reports whether all the constraints hold throughout z.
func (z Zone) SatisfiesAll(constraints []Constraint) bool {
	for _, c := range constraints {
		if !z.Satisfies(c) {
			return false
		}
	}
	return true
}

// Ages appends a number for each clock that does not depend on how the others are
// numbered. It is higher for a clock that can be further ahead of them.
func (z Zone) Ages(out []int64) []int64 {
	const most = 1 << 32
	for i := range Clock(z.n) {
		age := int64(2 * most * z.n)
		for j := range Clock(z.n) {
			age += int64(min(z.At(i, j), most) - min(z.At(j, i), most))
		}
		out = append(out, age)
	}
	return out
}

// Admits reports whether each of the constraints, taken alone, holds somewhere in z.
func (z Zone) Admits(constraints ...Constraint) bool {
	for _, c := range constraints {
		if back := z.At(c.J, c.I); back != Infinity && back.plus(c.Bound) < Zero {
			return false
		}
	}
	return true
}

// Constrain intersects z with all the constraints.
func (z Zone) Constrain(constraints ...Constraint) bool {
	for _, c := range constraints {
		if z.Satisfies(c) {
			continue
		}
		if !z.Admits(c) {
			return false
		}
		z.tighten(int(c.I), int(c.J), c.Bound)
	}
	return true
}

// tighten lowers entry (x, y) and every path through it.
func (z Zone) tighten(x, y int, b Bound) {
	n := z.n
	fromY := z.m[y*n : y*n+n]
	for i := range n {
		row := z.m[i*n : i*n+n]
		if row[x] == Infinity {
			continue
		}
		if toY := row[x].plus(b); toY < row[y] {
			relax(row, fromY, toY)
		}
	}
}

// relax shortens the paths in row that are better taken through another row.
func relax(row, through []Bound, lead Bound) {
	row = row[:len(through)]
	for j, rest := range through {
		if rest != Infinity {
			row[j] = min(row[j], lead.plus(rest))
		}
	}
}

// Intersect intersects z with o.
func (z Zone) Intersect(o Zone) bool {
	own := z.m[:len(o.m)]
	for k, b := range o.m {
		if b < own[k] && !z.Constrain(Constraint{Clock(k / z.n), Clock(k % z.n), b}) {
			return false
		}
	}
	return true
}

// Includes reports whether every valuation of o is in z.
func (z Zone) Includes(o Zone) bool {
	inner := o.m[:len(z.m)]
	for k, b := range z.m {
		if inner[k] > b {
			return false
		}
	}
	return true
}

// Apart is a quick test that z and o have no valuation in common. It can miss
// that they are disjoint, but never claims so wrongly.
func (z Zone) Apart(o Zone) bool {
	for i := 1; i < z.n; i++ {
		for j := range i {
			down, up := i*z.n+j, j*z.n+i
			if a, b := min(z.m[down], o.m[down]), min(z.m[up], o.m[up]); a != Infinity && b != Infinity && a.plus(b) < Zero {
				return true
			}
		}
	}
	return false
}

// Up adds every valuation that a delay leads to.
func (z Zone) Up() {
	for i := z.n; i < len(z.m); i += z.n {
		z.m[i] = Infinity
	}
}

// Down adds every valuation from which a delay leads into z.
func (z Zone) Down() {
	for j := 1; j < z.n; j++ {
		lowest := Zero
		for i := 1; i < z.n; i++ {
			lowest = min(lowest, z.m[i*z.n+j])
		}
		z.m[j] = lowest
	}
}

// A Source says where a clock gets its value in a step: from a clock before
// the step, plus an offset. Setting a clock is an offset from the reference.
type Source struct {
	Clock  Clock
	Offset int64
}

// Between returns the constraint before a step that means c after it, where
// the step gives c's clocks their values from i and j.
func (c Constraint) Between(i, j Source) Constraint {
	return Constraint{i.Clock, j.Clock, c.Bound.Shift(j.Offset - i.Offset)}
}

// Image returns the zone after a step that gives clock i the value step[i].
// The step can set, copy, drop and reorder clocks; step[0] is the zero Source.
func (a *Arena) Image(z Zone, step []Source) Zone {
	n := len(step)
	out := Zone{n, a.bounds.Raw(n * n)}
	for i, from := range step {
		old, row := z.m[int(from.Clock)*z.n:], out.m[i*n:i*n+n]
		for j, to := range step {
			b := old[to.Clock]
			if b != Infinity {
				b = b.Shift(from.Offset - to.Offset)
			}
			row[j] = b
		}
	}
	return out
}

// Embed returns a zone of a larger dimension in which clock dims[i] is clock i of z, and
// the other clocks have any value.
func (a *Arena) Embed(z Zone, dims []Clock, dim int) Zone {
	out := a.Universe(dim)
	for i, x := range dims {
		row := out.m[int(x)*dim:][:dim]
		for y := range row {
			row[y] = z.m[i*z.n]
		}
		for j, y := range dims {
			row[y] = z.m[i*z.n+j]
		}
	}
	return out
}

// Preimage keeps the valuations of z that the step takes into target.
func (z Zone) Preimage(target Zone, step []Source) bool {
	for i, from := range step {
		row := target.m[i*target.n:][:len(step)]
		for j, to := range step {
			if row[j] == Infinity {
				continue
			}
			if c := (Constraint{Bound: row[j]}).Between(from, to); !z.Satisfies(c) && !z.Constrain(c) {
				return false
			}
		}
	}
	return true
}

// LUBounds are the largest constants that a clock is compared with from below
// (x > c) and from above (x < c).
type LUBounds struct{ Lower, Upper int64 }

// NoBound stands for a clock that is never compared in one direction.
const NoBound = math.MinInt32

// Join returns the larger of each limit.
func (l LUBounds) Join(o LUBounds) LUBounds {
	return LUBounds{max(l.Lower, o.Lower), max(l.Upper, o.Upper)}
}

// Symmetric returns the limits for a clock whose comparisons are also negated.
func (l LUBounds) Symmetric() LUBounds { return l.Join(LUBounds{l.Upper, l.Lower}) }

// Extrapolate forgets what lies beyond each clock's limits, by the Extra+LU of
// Behrmann, Bouyer, Larsen and Pelánek (2006). The result includes z, and for
// given limits only finitely many results exist. limits[0] is not read.
func (z Zone) Extrapolate(limits []LUBounds) {
	var few [32]int
	n, loosened, bounding := z.n, few[:0:16], append(few[16:16], 0)
	least := z.m[:n]
	for i := 1; i < n; i++ {
		row, highest := z.m[i*n:i*n+n], AtMost(limits[i].Lower)
		beyond := -least[i].Constant() > limits[i].Lower
		changed, bounds := false, false
		for j, b := range row {
			switch {
			case b == Infinity || i == j:
			case beyond || b > highest || j > 0 && -least[j].Constant() > limits[j].Upper:
				row[j], changed = Infinity, true
			default:
				bounds = true
			}
		}
		if bounds {
			bounding = append(bounding, i)
		}
		if bounds && changed {
			loosened = append(loosened, i)
		}
	}
	changed := false
	for j := 1; j < n; j++ {
		if -least[j].Constant() > limits[j].Upper {
			b := min(Less(-limits[j].Upper), Zero)
			least[j], changed = b, changed || b != least[j]
		}
	}
	if changed {
		loosened = append(loosened, 0)
	}
	// A bound that has stayed is still the tightest, and no path leads on from a
	// row with no bound, so only some rows need closing, through some others.
	for _, k := range bounding {
		through := z.m[k*n : k*n+n]
		for _, i := range loosened {
			if lead := z.m[i*n+k]; lead != Infinity && i != k {
				relax(z.m[i*n:i*n+n], through, lead)
			}
		}
	}
}
