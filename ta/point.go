package ta

import (
	"slices"

	"muppa/dbm"
)

// A Point is a concrete state: a discrete state with a value for every clock.
// Points use no zones, so a run on them confirms what zones have found.
type Point struct {
	State  *State
	Clocks dbm.Valuation
}

// Start returns the initial point, if it is legal.
func (s *System) Start() (Point, bool) {
	st, legal := s.Initial()
	return Point{st, make(dbm.Valuation, s.Clocks())}, legal
}

// Clone returns a point with its own copy of the clocks.
func (p Point) Clone() Point { return Point{p.State, slices.Clone(p.Clocks)} }

// Delay lets time pass and reports whether it may. If not, p is spoilt.
func (p Point) Delay(d dbm.Time) bool {
	p.Clocks.Delay(d)
	// An invariant is convex: it holds throughout if it holds at both ends.
	return d.IsZero() || !p.State.Frozen() && p.Clocks.Satisfies(p.State.Invariant...)
}

// Enables reports whether a move of p's state can be taken now.
func (p Point) Enables(m *Move) bool { return p.Clocks.Satisfies(m.Guard...) }

// Take takes an enabled move. The result reuses the clocks of p.
func (s *System) Take(p Point, m *Move) Point {
	for _, r := range m.Resets {
		p.Clocks[r.Clock] = dbm.Units(int64(r.Value))
	}
	return Point{s.State(m.Target), p.Clocks}
}

// Observe returns the value of observation i of the reading.
func (p Point) Observe(i int) Value {
	cases, _ := p.State.Observed().Cases(i)
	for _, c := range cases {
		if p.Clocks.Satisfies(c...) {
			return Value{Number: 1}
		}
	}
	return p.State.Discrete(i)
}
