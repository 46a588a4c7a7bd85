package dbm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Zones have up to three clocks and constants up to largest. A grid of quarters then
// has a point in every region.
const (
	largest = 2
	quarter = unit / 4
)

func quarters(n int64) Time { return Time{n / 4, n % 4 * quarter} }

// A point has its clocks in eighths, so that there is one between any two of the grid.
type point []int64

func (p point) meets(c Constraint) bool {
	d, limit := p[c.I]-p[c.J], 8*c.Bound.Constant()
	return c.Bound == Infinity || d < limit || d == limit && !c.Bound.Strict()
}

func (p point) meetsAll(constraints []Constraint) bool {
	return !slices.ContainsFunc(constraints, func(c Constraint) bool { return !p.meets(c) })
}

func (p point) in(z Zone) bool {
	for i := range Clock(z.n) {
		for j := range Clock(z.n) {
			if !p.meets(Constraint{i, j, z.At(i, j)}) {
				return false
			}
		}
	}
	return true
}

// count returns how many zones hold p.
func (p point) count(u Union) (n int) {
	for _, z := range u {
		if p.in(z) {
			n++
		}
	}
	return n
}

func (p point) inAny(u Union) bool { return p.count(u) > 0 }

// shifted returns p after a delay.
func (p point) shifted(d int64) point {
	q := slices.Clone(p)
	for x := 1; x < len(q); x++ {
		q[x] += d
	}
	return q
}

func (p point) valuation() Valuation {
	v := make(Valuation, len(p))
	for x, eighths := range p {
		v[x] = quarters(eighths / 2)
	}
	return v
}

// A trial is one random case, with the grid on which to judge it.
type trial struct {
	*testing.T
	*rand.Rand
	Arena
	dim  int
	grid []point
}

// gridOf reaches past the sum of a constant for each clock, the furthest that a
// corner of a zone can lie.
func gridOf(dim int) []point {
	grid := []point{{0}}
	for range dim - 1 {
		var longer []point
		for _, p := range grid {
			for v := int64(0); v <= int64(8*(largest*(dim-1)+1)); v += 2 {
				longer = append(longer, append(slices.Clone(p), v))
			}
		}
		grid = longer
	}
	return grid
}

func eachTrial(t *testing.T, check func(*trial)) {
	t.Parallel()
	for dim, trials := range [...]int{1: 2, 2: 100, 3: 200, 4: 12} {
		grid := gridOf(max(dim, 1))
		for seed := range trials {
			if check(&trial{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), dim: dim, grid: grid}); t.Failed() {
				t.Fatalf("dimension %d, seed %d", dim, seed)
			}
		}
	}
}

func (t *trial) constraints(most int) []Constraint {
	constraints := make([]Constraint, t.IntN(most+1))
	for k := range constraints {
		c := Constraint{I: Clock(t.IntN(t.dim)), J: Clock(t.IntN(t.dim))}
		constant := t.Int64N(2*largest+1) - largest
		if c.J == 0 || c.I == c.J {
			constant = max(constant, -constant)
		}
		c.Bound = NewBound(constant, t.IntN(2) == 0)
		constraints[k] = c
	}
	return constraints
}

func (t *trial) zone() Zone {
	for {
		if z := t.Universe(t.dim); z.Constrain(t.constraints(t.dim + 1)...) {
			return z
		}
	}
}

func (t *trial) union(most int) (u Union) {
	for range t.IntN(most + 1) {
		u = append(u, t.zone())
	}
	return u
}

func (t *trial) somewhere(test func(point) bool) bool { return slices.ContainsFunc(t.grid, test) }

// requireCanonical checks that z is not empty, keeps clocks at 0 or above, and has no
// path that is shorter than an entry.
func (t *trial) requireCanonical(operation string, z Zone) {
	t.Helper()
	for i := range Clock(z.n) {
		if z.At(i, i) != Zero || z.At(0, i) > Zero {
			t.Errorf("%s: clock %d is empty or negative in %v", operation, i, z)
		}
		for j := range Clock(z.n) {
			for k := range Clock(z.n) {
				a, b := z.At(i, k), z.At(k, j)
				if a != Infinity && b != Infinity && NewBound(a.Constant()+b.Constant(), a.Strict() || b.Strict()) < z.At(i, j) {
					t.Errorf("%s: entry (%d, %d) of %v is not tight", operation, i, j, z)
				}
			}
		}
	}
}

// requireSet checks that the zones are canonical and hold exactly some points.
func (t *trial) requireSet(operation string, u Union, want func(point) bool) {
	t.Helper()
	for _, z := range u {
		t.requireCanonical(operation, z)
	}
	if i := slices.IndexFunc(t.grid, func(p point) bool { return p.inAny(u) != want(p) }); i >= 0 {
		t.Errorf("%s: %v is wrong about %v eighths", operation, u, t.grid[i])
	}
}

func unless(empty bool, z Zone) Union {
	if empty {
		return nil
	}
	return Union{z}
}

func TestConstraints(t *testing.T) {
	eachTrial(t, func(t *trial) {
		t.requireSet("Universe", Union{t.Universe(t.dim)}, func(point) bool { return true })
		t.requireSet("Origin", Union{t.Origin(t.dim)}, func(p point) bool { return slices.Max(p) == 0 })
		z, constraints := t.zone(), t.constraints(3)
		want := func(p point) bool { return p.in(z) && p.meetsAll(constraints) }
		cut := t.Clone(z)
		t.requireSet("Constrain", unless(!cut.Constrain(constraints...), cut), want)
		inside, meets := t.Inside(z, constraints)
		t.requireSet("Inside", unless(!meets, inside), want)
		t.requireSet("Outside", t.Outside(nil, z, constraints), func(p point) bool { return p.in(z) && !p.meetsAll(constraints) })
		for _, c := range constraints {
			cut := t.Clone(z)
			admits := cut.Constrain(c)
			if z.Admits(c) != admits || z.Satisfies(c) != (admits && cut.Includes(z)) {
				t.Errorf("Admits or Satisfies is wrong about %v in %v", c, z)
			}
			if t.somewhere(func(p point) bool { return p.meets(c) == p.meets(c.Not()) }) {
				t.Errorf("%v is not the negation of %v", c.Not(), c)
			}
			if o := constraints[0]; c.Implies(o) && t.somewhere(func(p point) bool { return p.meets(c) && !p.meets(o) }) {
				t.Errorf("%v does not imply %v", c, o)
			}
		}
	})
}

func TestTwoZones(t *testing.T) {
	eachTrial(t, func(t *trial) {
		a, b := t.zone(), t.zone()
		inBoth, onlyInA := func(p point) bool { return p.in(a) && p.in(b) }, func(p point) bool { return p.in(a) && !p.in(b) }
		both := t.Clone(a)
		t.requireSet("Intersect", unless(!both.Intersect(b), both), inBoth)
		rest := t.Minus(nil, a, b)
		t.requireSet("Minus", rest, onlyInA)
		if t.somewhere(func(p point) bool { return p.count(rest) > 1 }) {
			t.Errorf("the zones of Minus overlap: %v", rest)
		}
		if b.Includes(a) == t.somewhere(onlyInA) || a.Apart(b) && t.somewhere(inBoth) {
			t.Errorf("Includes or Apart is wrong about %v and %v", a, b)
		}
	})
}

func TestOutlines(t *testing.T) {
	eachTrial(t, func(t *trial) {
		a, later := t.zone(), t.Universe(t.dim)
		copy(later.m, a.m)
		later.Up()
		for _, outer := range [...]Zone{later, t.zone()} {
			if o, inner := outer.Outline(), a.Outline(); outer.Includes(a) && !o.MayInclude(&inner) {
				t.Error("the outlines rule out an inclusion that holds")
			}
		}
	})
}

func TestUnions(t *testing.T) {
	eachTrial(t, func(t *trial) {
		u, o, z := t.union(3), t.union(3), t.zone()
		t.requireSet("Add", slices.Clone(u).Add(z), func(p point) bool { return p.inAny(u) || p.in(z) })
		t.requireSet("Subtract", t.Subtract(u, o), func(p point) bool { return p.inAny(u) && !p.inAny(o) })
		t.requireSet("Intersect", t.Intersect(u, o), func(p point) bool { return p.inAny(u) && p.inAny(o) })
		if t.Covers(u, z) == t.somewhere(func(p point) bool { return p.in(z) && !p.inAny(u) }) {
			t.Errorf("Covers is wrong about %v and %v", u, z)
		}
		// No one of these pieces need include z, but together they do.
		if pieces := append(t.Subtract(Union{z}, o), o...); !t.Covers(pieces, z) {
			t.Errorf("%v covers %v", pieces, z)
		}
	})
}

func TestDelays(t *testing.T) {
	eachTrial(t, func(t *trial) {
		z := t.zone()
		reaches := func(direction int64) func(point) bool {
			return func(p point) bool {
				q := slices.Clone(p)
				for range 8 * (largest*t.dim + 1) {
					if q.in(z) {
						return true
					}
					for x := 1; x < t.dim; x++ {
						q[x] += direction
					}
				}
				return false
			}
		}
		up, down := t.Clone(z), t.Clone(z)
		up.Up()
		down.Down()
		t.requireSet("Up", Union{up}, reaches(-1))
		t.requireSet("Down", Union{down}, reaches(1))
	})
}

func (t *trial) step() []Source {
	step := make([]Source, t.dim)
	for x := 1; x < t.dim; x++ {
		if step[x].Clock = Clock(t.IntN(t.dim)); step[x].Clock == 0 {
			step[x].Offset = t.Int64N(largest + 1)
		}
	}
	return step
}

func (p point) after(step []Source) point {
	q := make(point, len(step))
	for x, source := range step {
		q[x] = p[source.Clock] + 8*source.Offset
	}
	return q
}

func TestSteps(t *testing.T) {
	eachTrial(t, func(t *trial) {
		z, target, step := t.zone(), t.zone(), t.step()
		before := t.Clone(z)
		t.requireSet("Preimage", unless(!before.Preimage(target, step), before), func(p point) bool { return p.in(z) && p.after(step).in(target) })

		image := t.Image(z, step)
		t.requireCanonical("Image", image)
		if t.somewhere(func(p point) bool { return p.in(z) && !p.after(step).in(image) }) {
			t.Errorf("%v lacks a point of %v after %v", image, z, step)
		}
		// A clock that the step drops may have to lie off the grid, so that the image
		// holds no more than it should is left to Preimage.
		if part := t.Clone(image); part.Intersect(target) != t.Clone(z).Preimage(target, step) {
			t.Errorf("Image and Preimage disagree on whether %v takes %v into %v", step, z, target)
		}
	})
}

// simulating returns the valuations that can do all that a whole-numbered one can,
// by the definition of Behrmann et al.
func simulating(whole []int64, limits []LUBounds) (constraints []Constraint) {
	for x := Clock(1); int(x) < len(whole); x++ {
		constraints = append(constraints, Constraint{0, x, max(AtMost(-whole[x]), Less(-limits[x].Lower))})
		if whole[x] <= limits[x].Upper {
			constraints = append(constraints, Constraint{x, 0, AtMost(whole[x])})
		}
	}
	return constraints
}

func TestWidenAddsOnlyWhatIsSimulated(t *testing.T) {
	eachTrial(t, func(t *trial) {
		z, limits := t.zone(), make([]LUBounds, t.dim)
		choices := [...]int64{NoBound, 0, 1, largest}
		for x := range limits {
			limits[x] = LUBounds{choices[t.IntN(len(choices))], choices[t.IntN(len(choices))]}
		}
		wide := t.Clone(z)
		wide.Extrapolate(limits)
		if t.requireCanonical("Extrapolate", wide); !wide.Includes(z) {
			t.Errorf("%v extrapolates to %v, which is not more", z, wide)
		}
		// Counted in eighths, the points of the grid are whole.
		for k, b := range z.m {
			if b != Infinity {
				z.m[k] = NewBound(8*b.Constant(), b.Strict())
			}
		}
		for x, l := range limits {
			limits[x] = LUBounds{8 * l.Lower, 8 * l.Upper}
		}
		if t.somewhere(func(p point) bool { return p.in(wide) && !t.Clone(z).Constrain(simulating(p, limits)...) }) {
			t.Errorf("in eighths, nothing in %v simulates a point of its extrapolation under %v", z, limits)
		}
	})
}

func TestWidenForgetsWhatIsBeyondTheLimits(t *testing.T) {
	var a Arena
	extrapolated := func(gap int64) Zone {
		z := a.Image(a.Origin(3), []Source{{}, {Offset: gap}, {}})
		z.Up()
		z.Extrapolate([]LUBounds{{}, {5, 5}, {5, 5}})
		return z
	}
	if !slices.Equal(extrapolated(6).m, extrapolated(MaxConstant).m) || extrapolated(5).Includes(extrapolated(4)) || extrapolated(6).Includes(extrapolated(5)) {
		t.Errorf("gaps of 4, 5, 6 and the most give %v, %v, %v and %v", extrapolated(4), extrapolated(5), extrapolated(6), extrapolated(MaxConstant))
	}
}
