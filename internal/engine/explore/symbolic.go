package explore

import (
	"slices"

	"muppa/dbm"
)

// A Symbolic state is a zone with what its discrete state says about time. The zone is
// closed under the delays that the state allows.
type Symbolic struct {
	Zone      dbm.Zone
	Dims      Dims
	Invariant []dbm.Constraint // over dimensions
	Delays    bool
}

// WaitsForEver reports whether time can pass without bound.
func (s *Symbolic) WaitsForEver() bool {
	return s.Delays && !slices.ContainsFunc(s.Invariant, dbm.Constraint.Upper)
}

// Eventually appends the constraints, over dimensions, under which a guard holds now
// or after some delay. It returns false if the guard never does.
func (s *Symbolic) Eventually(out, guard []dbm.Constraint) ([]dbm.Constraint, bool) {
	for _, c := range guard {
		c = dbm.Constraint{I: s.Dims[c.I], J: s.Dims[c.J], Bound: c.Bound}
		if c.I != 0 || !s.Delays {
			out = append(out, c)
			continue
		}
		// A lower bound can be waited for unless some upper bound is passed first.
		for _, upper := range guard {
			if upper.Upper() {
				out = append(out, dbm.Constraint{I: s.Dims[upper.I], Bound: upper.Bound}.Then(c))
			}
		}
		for _, upper := range s.Invariant {
			if upper.Upper() {
				out = append(out, upper.Then(c))
			}
		}
	}
	return out, s.Zone.Admits(out...)
}

// Deadlocked returns the part of the zone in which none of some guards holds, now or
// after a delay.
func (s *Symbolic) Deadlocked(a *dbm.Arena, guards int, guard func(i int) []dbm.Constraint) dbm.Union {
	var buffer [16]dbm.Constraint
	// Mostly one move will do, and no zone has to be split.
	for i := range guards {
		if where, _ := s.Eventually(buffer[:0], guard(i)); s.Zone.SatisfiesAll(where) {
			return nil
		}
	}
	stuck := s.stuckAtLast(a, guards, guard)
	for i := 0; i < guards && len(stuck) > 0; i++ {
		if where, ever := s.Eventually(buffer[:0], guard(i)); ever {
			stuck = a.Without(stuck, where)
		}
	}
	return stuck
}

// stuckAtLast returns a part of the zone that holds all its deadlocks: the valuations
// that can wait until an invariant runs out, and have no move then. Leaving the others
// aside saves a split for each order in which the invariants may run out.
func (s *Symbolic) stuckAtLast(a *dbm.Arena, guards int, guard func(i int) []dbm.Constraint) (stuck dbm.Union) {
	if !s.Delays || s.WaitsForEver() {
		return dbm.Union{s.Zone}
	}
	var buffer [16]dbm.Constraint
	for _, c := range s.Invariant {
		if !c.Upper() {
			continue
		}
		last := dbm.Constraint{J: c.I, Bound: dbm.AtMost(-c.Bound.Constant())}
		if c.Bound.Strict() {
			last.Bound = dbm.Less(1 - c.Bound.Constant())
		}
		end, reached := a.Inside(s.Zone, []dbm.Constraint{last})
		for i := 0; i < guards && reached; i++ {
			reached = !end.SatisfiesAll(s.Dims.Map(buffer[:0], guard(i)))
		}
		if reached {
			end = a.Clone(end)
			end.Down()
			end.Intersect(s.Zone)
			stuck = stuck.Add(end)
		}
	}
	return stuck
}
