package verify

import (
	"cmp"
	"maps"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A demandSet collects the clock bounds for want of which a search has met a goal that
// no run reaches. Raising them and searching again is counterexample-guided refinement.
type demandSet map[demandKey]dbm.LUBounds

type demandKey struct {
	ta.Place
	clock dbm.Clock
}

// add demands what keeps apart the valuations that satisfy some constraints from those
// that do not. Without bothWays, it only keeps the latter from passing for the former.
func (d *demandSet) add(s *sweep, cells []int32, constraints []dbm.Constraint, bothWays bool) {
	raise := func(x dbm.Clock, bounds dbm.LUBounds, symmetric bool) {
		if symmetric {
			bounds = bounds.Symmetric()
		}
		demand, needed := s.config.Bounds.Demand(cells, x, bounds)
		if x == 0 || !needed {
			return
		} else if *d == nil {
			*d = demandSet{}
		}
		key := demandKey{demand.Place, x}
		if known, ok := (*d)[key]; ok {
			bounds = bounds.Join(known)
		}
		(*d)[key] = bounds
	}
	for _, c := range constraints {
		size, symmetric := max(c.Bound.Constant(), -c.Bound.Constant()), bothWays || c.I != 0 && c.J != 0
		raise(c.I, dbm.LUBounds{Lower: dbm.NoBound, Upper: size}, symmetric)
		raise(c.J, dbm.LUBounds{Lower: size, Upper: dbm.NoBound}, symmetric)
	}
}

// addGoal demands what makes the test of a goal exact in a stepper's state.
func (d *demandSet) addGoal(s *sweep, g *goal, stepper *ta.Stepper, moves func() []ta.Successor) {
	cells, deadlock := stepper.Cells(), g.kind == staying
	formula := g.formula
	if g.kind == staying {
		formula = nil // a sweep does not restrict zones to it, so its bounds would not help
	}
	eachLeaf(formula, true, func(leaf *ta.Formula, positive bool) {
		if leaf.Connective == ta.Deadlock {
			deadlock = true
			return
		}
		_, cases, _ := stepper.Observe(leaf.Observation)
		for _, constraints := range cases {
			for _, c := range constraints {
				if !positive {
					c = c.Not()
				}
				d.add(s, cells, []dbm.Constraint{c}, false)
			}
		}
	})
	if !deadlock {
		return
	}
	d.add(s, cells, stepper.Invariant(), true)
	for _, m := range moves() {
		d.add(s, cells, m.Guard, true)
	}
}

// addPath demands the constraints along a path, which matters where they depend on
// variables, and what its goal needs at its end.
func (d *demandSet) addPath(s *sweep, g *goal, path *explore.Path) {
	stepper := ta.NewStepper(s.sem)
	for i, cells := range path.States {
		stepper.Load(cells)
		d.add(s, cells, stepper.Invariant(), false)
		last := i+1 == len(path.States)
		for _, m := range stepper.Successors(ta.Filter{}) {
			if last && m.Cells == nil || !last && path.Has(i+1, m.Cells) {
				d.add(s, cells, m.Guard, false)
			}
		}
	}
	if path.Loop < 0 {
		d.addGoal(s, g, stepper, func() []ta.Successor { return stepper.Successors(ta.Filter{}) })
	}
}

// list returns the demands in a fixed order. Under a symmetry, which may be nil, a
// demand on the clock of one process also goes to the processes that are like it.
func (d demandSet) list(symmetry *ta.Symmetry) (demands []ta.Demand) {
	keys := slices.SortedFunc(maps.Keys(d), func(a, b demandKey) int {
		return int(cmp.Or(int32(a.Process-b.Process), int32(a.Location-b.Location), int32(a.clock-b.clock)))
	})
	for _, k := range keys {
		demands = append(demands, ta.Demand{Place: k.Place, Clock: k.clock, Bounds: d[k]})
		if symmetry == nil || k.Process == ta.AnyProcess || len(symmetry.Processes[k.Process]) != 1 {
			continue
		}
		own := symmetry.Processes[k.Process][0]
		for value := range symmetry.Sizes[own.Set] {
			like := ta.Demand{Place: k.Place, Clock: k.clock, Bounds: d[k]}
			like.Process += ta.ProcessID((value - own.Value) * own.Stride)
			for _, c := range symmetry.Clocks[k.clock] {
				if c.Set == own.Set && c.Value == own.Value {
					like.Clock += dbm.Clock((value - c.Value) * c.Stride)
				} else if c.Set == own.Set && c.Value == value {
					like.Clock += dbm.Clock((own.Value - c.Value) * c.Stride)
				}
			}
			demands = append(demands, like)
		}
	}
	return demands
}
