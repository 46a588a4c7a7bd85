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
	b := &ClockBounds{sem: s, tables: s.net.useTables(s.net.patches, false)}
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

// BoundsBeside returns bounds under which a clock is live wherever it is in s or in
// another edit of its origin, and which tell where the two edits differ.
func (s *Semantics) BoundsBeside(other *Semantics) *ClockBounds {
	b := &ClockBounds{sem: s, tables: s.net.useTables(slices.Concat(s.net.patches, other.net.patches), true)}
	for i := range s.reading.Observations {
		b.observe(i, false)
	}
	return b
}

// Live is false only if, from a state, a clock is sure to be set before it is read.
func (b *ClockBounds) Live(cells []int32, x dbm.Clock) bool {
	locations, reads := cells[len(b.sem.net.Variables):], func(u clockUse) bool { return u.clock == x }
	return slices.ContainsFunc(b.everywhere, reads) || slices.ContainsFunc(b.sem.running, func(p ProcessID) bool {
		return slices.ContainsFunc(b.tables[p].get(LocationID(locations[p])), reads)
	})
}

func (s *Semantics) comparingBounds(observed bool) *ClockBounds {
	b := &ClockBounds{sem: s, tables: s.net.useTables(s.net.patches, true)}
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
// few other states as the analysis can tell from it. It returns false if the clock has
// those bounds there whatever the variables.
func (b *ClockBounds) Demand(cells []int32, x dbm.Clock, bounds dbm.LUBounds) (Demand, bool) {
	locations, known, owner := cells[len(b.sem.net.Variables):], Dead(), AnyProcess
	look := func(uses clockUses) bool {
		i := slices.IndexFunc(uses, func(u clockUse) bool { return u.clock == x })
		if i >= 0 {
			known = known.Join(uses[i].bounds)
		}
		return i >= 0
	}
	look(b.everywhere)
	for _, p := range b.sem.running {
		if look(b.tables[p].get(LocationID(locations[p]))) {
			owner = p
		}
	}
	if b.sem.prioritised {
		known = known.Symmetric()
	}
	if known.Join(bounds) == known {
		return Demand{}, false
	}
	for i := 0; i < len(b.sem.running) && owner == AnyProcess; i++ {
		if p := b.sem.running[i]; b.sem.graphs[p].sets(x) {
			owner = p
		}
	}
	if owner == AnyProcess {
		return Demand{Place{Process: AnyProcess}, x, bounds}, true
	}
	return Demand{Place{owner, LocationID(locations[owner])}, x, bounds}, true
}

// sets reports whether some edge of the process surely sets a clock.
func (g *graph) sets(x dbm.Clock) bool {
	return slices.ContainsFunc(g.process.Locations, func(l *Location) bool {
		return slices.ContainsFunc(l.Edges, func(e Edge) bool { return alwaysSets(e.Update, x) })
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
