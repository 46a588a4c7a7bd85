package dbm

import (
	"slices"
	"testing"
)

// A stored zone is packed and extrapolated, and then unpacked again.
type stored struct {
	Zone
	words  []uint64
	digest Digest
}

// packing draws bounds, some so large that a zone takes several words.
func (t *trial) packing(delays bool) (p *Packing, identity []Source) {
	bounds, p := make([]LUBounds, t.dim), new(Packing)
	draw := func() int64 { return [...]int64{-1, 0, 1, 2, 2, 1 << 20}[t.IntN(6)] }
	for x := range bounds {
		bounds[x], identity = LUBounds{draw(), draw()}, append(identity, Source{Clock: Clock(x)})
	}
	p.Reset(bounds, delays)
	return p, identity
}

func (t *trial) store(p *Packing, z Zone, step []Source) stored {
	s := stored{words: make([]uint64, p.Words())}
	s.digest = p.Extrapolate(s.words, z, step)
	s.Zone = t.Unpack(p, s.words)
	t.requireCanonical("Unpack", s.Zone)
	return s
}

// simulates reports whether q can do all that p can, under some bounds.
func (q point) simulates(p point, bounds []LUBounds) bool {
	for x := 1; x < len(p); x++ {
		if q[x] < p[x] && q[x] <= 8*bounds[x].Lower || q[x] > p[x] && p[x] <= 8*bounds[x].Upper {
			return false
		}
	}
	return true
}

func TestAStoredZoneIncludesTheImageAndIsSimulatedByIt(t *testing.T) {
	eachTrial(t, func(t *trial) {
		delays := t.IntN(2) == 0
		p, step := t.packing(delays)
		if x := t.IntN(t.dim); x > 0 && t.IntN(2) == 0 {
			step[x] = Source{Offset: t.Int64N(2)}
		}
		z := t.zone()
		s, image := t.store(p, z, step), t.Image(z, step)
		if delays {
			image.Up()
		}
		if !s.Includes(image) {
			t.Errorf("%v is stored as %v", image, s.Zone)
		}
		if p.Unconstrained(s.words) != s.Includes(t.Universe(t.dim)) {
			t.Errorf("Unconstrained is wrong about %v", s.Zone)
		}
		// With one clock the grid has a point for each that is needed to simulate another.
		for _, v := range t.grid {
			if t.dim == 2 && v[1] <= 8*largest && v.in(s.Zone) && !image.Satisfies(Constraint{J: 1, Bound: AtMost(-largest - 1)}) &&
				!t.somewhere(func(q point) bool { return q.in(image) && q.simulates(v, p.bounds) }) {
				t.Errorf("nothing in %v simulates %v under %v", image, v, p.bounds)
			}
		}
	})
}

func TestPackedInclusionsAndHulls(t *testing.T) {
	eachTrial(t, func(t *trial) {
		p, step := t.packing(false)
		a, b := t.zone(), t.zone()
		outer, inner := t.store(p, a, step), make([]uint64, p.Words())
		digest := p.Pack(inner, b, step)
		includes, may := p.Includes(outer.words, inner), outer.digest.MayInclude(digest, p.DigestMask())
		if includes != outer.Includes(b) || includes && !may || p.Words() <= 1 && includes != may {
			t.Errorf("%v includes %v: %t, and by the digests %t", outer.Zone, b, includes, may)
		}
		hull, other := slices.Clone(outer.words), t.store(p, b, step)
		mayInclude := p.Join(hull, other.words).MayInclude(digest, p.DigestMask())
		joined := t.Unpack(p, hull)
		t.requireCanonical("Join", joined)
		if !joined.Includes(a) || !joined.Includes(b) || !mayInclude || p.Includes(outer.words, other.words) && !outer.Includes(joined) {
			t.Errorf("the hull of %v and %v is %v", a, b, joined)
		}
	})
}

func TestWindowsAgreeWithDelays(t *testing.T) {
	eachTrial(t, func(t *trial) {
		p, first, second := t.grid[t.IntN(len(t.grid))], t.constraints(2), t.constraints(2)
		a, inA := Always().Where(p.valuation(), first)
		b, inB := Always().Where(p.valuation(), second)
		for eighths := range int64(8 * (largest + 1)) {
			d, later := Time{eighths / 8, eighths % 8 * (quarter / 2)}, p.shifted(eighths)
			if inA && a.Contains(d) != later.meetsAll(first) || !inA && later.meetsAll(first) {
				t.Errorf("the window of %v from %v is wrong at %s", first, p, d)
			}
			contains := func(w Window) bool { return w.Contains(d) }
			if inA && inB && slices.ContainsFunc(a.Minus(nil, b), contains) != (a.Contains(d) && !b.Contains(d)) {
				t.Errorf("%v minus %v is wrong at %s", a, b, d)
			}
		}
		for _, part := range [...]float64{0, t.Float64(), 1} {
			if d, ok := a.At(part, 5); inA && (!ok || !a.Contains(d)) {
				t.Errorf("%s is not in %v", d, a)
			}
		}
	})
}
