package ta

import (
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// ClockBounds gives the LU bounds of every clock in every discrete state, by the
// static guard analysis of Behrmann, Bouyer, Fleury and Larsen (2003). It is immutable.
//
// A clock with [Dead] bounds is sure not to be read before it is set. The bounds of the
// others only steer the extrapolation, and a bound that is a variable may outgrow them.
type ClockBounds struct {
	sem        *Semantics
	tables     []useTable // by process
	everywhere clockUses
}

// A Demand asks for a clock to have at least some bounds while a process is at a
// place. With [AnyProcess] it holds in all states.
type Demand struct {
	Place
	Clock  dbm.Clock
	Bounds dbm.LUBounds
}

// ClockBounds returns the bounds that the guards and invariants need, raised by some
// demands. The clocks of the given observations are live everywhere.
func (s *Semantics) ClockBounds(observations []int, demands []Demand) *ClockBounds {
	b := &ClockBounds{sem: s, tables: s.net.useTables(false)}
	for _, i := range observations {
		b.observe(i, false)
	}
	for _, d := range demands {
		u := clockUse{clock: d.Clock, bounds: d.Bounds}
		if d.Process == AnyProcess {
			b.everywhere, _ = b.everywhere.with(u)
			continue
		}
		t := &b.tables[d.Process]
		if uses, grown := t.get(d.Location).with(u); grown {
			t.open()
			t.set(d.Location, uses)
			t.spread([]LocationID{d.Location})
		}
	}
	return b
}

func (s *Semantics) comparingBounds(observed bool) *ClockBounds {
	b := &ClockBounds{sem: s, tables: s.net.useTables(true)}
	for i := range s.reading.Observations {
		b.observe(i, observed)
	}
	return b
}

func (b *ClockBounds) observe(observation int, withConstants bool) {
	for _, c := range b.sem.reading.Observations[observation].Cases {
		for _, u := range (clockUses{}).reading(c, true) {
			if !withConstants {
				u = clockUse{clock: u.clock, bounds: Free()}
			}
			b.everywhere, _ = b.everywhere.with(u)
		}
	}
}

// Demand returns the demand that gives a live clock some bounds in a state, and in as
// few other states as the analysis can tell from it.
func (b *ClockBounds) Demand(cells []int32, x dbm.Clock, bounds dbm.LUBounds) Demand {
	locations := cells[len(b.sem.net.Variables):]
	reads := func(u clockUse) bool { return u.clock == x }
	for _, p := range b.sem.running {
		if l := LocationID(locations[p]); slices.ContainsFunc(b.tables[p].get(l), reads) {
			return Demand{Place{p, l}, x, bounds}
		}
	}
	for _, p := range b.sem.running {
		if b.sem.graphs[p].sets(x) {
			return Demand{Place{p, LocationID(locations[p])}, x, bounds}
		}
	}
	return Demand{Place{Process: AnyProcess}, x, bounds}
}

// sets reports whether some edge of the process surely sets a clock.
func (g *graph) sets(x dbm.Clock) bool {
	return slices.ContainsFunc(g.process.Locations, func(l *Location) bool {
		return slices.ContainsFunc(l.Edges, func(e Edge) bool {
			sets, _ := alwaysSets(e.Update, x, maxCallDepth)
			return sets
		})
	})
}

// Bounds fills in the bounds of every clock in the loaded state.
func (s *Stepper) Bounds(b *ClockBounds, bounds []dbm.LUBounds) { s.bounds(b, s.cells, bounds) }

func (s *Stepper) bounds(b *ClockBounds, cells []int32, bounds []dbm.LUBounds) {
	for x := range bounds {
		bounds[x] = Dead()
	}
	s.Work += len(bounds) + 10*len(b.sem.running)
	copied := false
	raise := func(bound *int64, codes []*expr.Expr) {
		for _, code := range codes {
			if !copied {
				s.target, copied = append(s.target[:0], cells...), true
			}
			v, fault := s.run(code, &s.target)
			s.checkLength(fault)
			if fault == expr.None {
				*bound = max(*bound, v, -v)
			}
		}
	}
	add := func(uses clockUses) {
		for i := range uses {
			u, l := &uses[i], &bounds[uses[i].clock]
			*l = l.Join(u.bounds)
			if len(u.lower)+len(u.upper) > 0 {
				raise(&l.Lower, u.lower)
				raise(&l.Upper, u.upper)
			}
		}
	}
	add(b.everywhere)
	locations := cells[len(b.sem.net.Variables):]
	for _, p := range b.sem.running {
		add(b.tables[p].get(LocationID(locations[p])))
	}
	if b.sem.prioritised {
		// A guard also matters where it fails, and so does not block another.
		for x := range bounds {
			bounds[x] = bounds[x].Symmetric()
		}
	}
}
