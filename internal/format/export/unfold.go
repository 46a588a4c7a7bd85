package export

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// An unfolding adds the discrete states of a zone graph to a process.
//
// A state becomes one location for each way to be in it. A location knows the
// value that each clock was last set to, so that the clock can be reset to 0 and
// its bounds shifted. It also knows which differences of clocks are within their
// bounds: no delay changes that, and after a reset it depends on one clock alone
// (Bérard, Petit, Diekert and Gastin, 1998).
type unfolding struct {
	*process
	system    *ta.System
	diagonals []dbm.Constraint
	numbers   map[variantKey]int
	waiting   []variant
	bytes     int
}

// A variant is a state with what its location knows. That is zero for dead clocks.
type variant struct {
	node    *explore.Node[explore.Situation]
	offsets []int64 // by clock
	holds   []bool  // by diagonal
}

type variantKey struct {
	node  *explore.Node[explore.Situation]
	known string
}

func (v variant) key() variantKey { return variantKey{v.node, fmt.Sprint(v.offsets, v.holds)} }

// About the memory of a location and of an edge, with their lines in the file.
const locationBytes, edgeBytes = 512, 384

func unfold(ctx context.Context, p *process, reach *explore.Reach, budget explore.Budget) error {
	u := &unfolding{process: p, system: reach.System, diagonals: diagonalsOf(reach), numbers: map[variantKey]int{}}
	start := variant{reach.Root, make([]int64, reach.Clocks()), make([]bool, len(u.diagonals))}
	for i, d := range u.diagonals {
		start.holds[i] = start.lives(d) && d.Bound >= dbm.Zero
	}
	for from := u.number(start); len(u.waiting) > 0; from++ {
		v := u.waiting[0]
		u.waiting = u.waiting[1:]
		u.addObservations(from, v)
		for _, e := range v.node.Out {
			m := &v.node.Data.State.Moves()[e.Label]
			event := actionEvent(u.system.Reading(), m.Action)
			for guard, to := range u.successors(v, m, e.To) {
				u.add(edge{from, u.number(to), event, guard, m.Resets})
				switch {
				case ctx.Err() != nil:
					return context.Cause(ctx)
				case len(u.numbers) > budget.States:
					return explore.ErrStates
				case u.bytes > budget.Memory:
					return explore.ErrMemory
				}
			}
		}
	}
	return u.system.Err()
}

// diagonalsOf lists the differences of clocks that guards and observations bound.
// Those of invariants are in the guards that lead there.
func diagonalsOf(reach *explore.Reach) []dbm.Constraint {
	found := map[dbm.Constraint]bool{}
	note := func(constraints []dbm.Constraint) {
		for _, c := range constraints {
			if c.I != 0 && c.J != 0 {
				d, _ := oriented(c)
				found[d] = true
			}
		}
	}
	for _, n := range reach.Nodes {
		for _, e := range n.Out {
			note(n.Data.State.Moves()[e.Label].Guard)
		}
		for _, timed := range n.Data.State.Observed().Timed {
			note(slices.Concat(timed.Cases...))
		}
	}
	return slices.SortedFunc(maps.Keys(found), compareConstraints)
}

func compareConstraints(a, b dbm.Constraint) int {
	return cmp.Or(cmp.Compare(a.I, b.I), cmp.Compare(a.J, b.J), cmp.Compare(a.Bound, b.Bound))
}

// oriented returns whichever of c and its negation is listed, and whether that is c.
func oriented(c dbm.Constraint) (dbm.Constraint, bool) {
	if c.I < c.J {
		return c, true
	}
	return c.Not(), false
}

func (v variant) lives(d dbm.Constraint) bool {
	return v.node.Data.Dims[d.I] != 0 && v.node.Data.Dims[d.J] != 0
}

// restrict adds constraints on the model's clocks to a box on the process's, and
// reports whether they can hold in v.
func (u *unfolding) restrict(b box, v variant, constraints ...dbm.Constraint) (_ box, ok bool) {
	for _, c := range constraints {
		switch {
		case c.I == c.J:
			ok = c.Bound >= dbm.Zero
		case c.I != 0 && c.J != 0:
			d, positive := oriented(c)
			i, _ := slices.BinarySearchFunc(u.diagonals, d, compareConstraints)
			ok = v.holds[i] == positive
		default:
			b, ok = b.with(dbm.Constraint{I: c.I, J: c.J, Bound: c.Bound.Shift(v.offsets[c.J] - v.offsets[c.I])})
		}
		if !ok {
			return nil, false
		}
	}
	return b, true
}

// successors yields the variants that a move leads to, each with its guard.
func (u *unfolding) successors(from variant, m *ta.Move, target *explore.Node[explore.Situation]) iter.Seq2[box, variant] {
	offsets, holds := make([]int64, len(from.offsets)), make([]bool, len(u.diagonals))
	for x, dim := range target.Data.Dims {
		if source := ta.SourceOf(m.Resets, dbm.Clock(x)); dim != 0 {
			offsets[x] = from.offsets[source.Clock] + source.Offset
		}
	}
	to := variant{target, offsets, holds}
	return func(yield func(box, variant) bool) {
		var decide func(i int, guard box) bool
		decide = func(i int, guard box) bool {
			if i == len(u.diagonals) {
				return yield(guard, variant{target, offsets, slices.Clone(holds)})
			}
			d := u.diagonals[i]
			if !to.lives(d) {
				return decide(i+1, guard)
			}
			before := d.Between(ta.SourceOf(m.Resets, d.I), ta.SourceOf(m.Resets, d.J))
			for k, c := range [...]dbm.Constraint{before, before.Not()} {
				if narrower, ok := u.restrict(guard, from, c); ok {
					if holds[i] = k == 0; !decide(i+1, narrower) {
						return false
					}
				}
			}
			return true
		}
		if guard, ok := u.restrict(nil, from, m.Guard...); ok {
			decide(0, guard)
		}
	}
}

// number returns the location of a variant, which it adds if it is new.
func (u *unfolding) number(v variant) int {
	key := v.key()
	if n, ok := u.numbers[key]; ok {
		return n
	}
	st := v.node.Data.State
	// A delay can break only upper bounds, and the guards see to the rest.
	bounds := slices.DeleteFunc(slices.Clone(st.Invariant), func(c dbm.Constraint) bool { return !c.Upper() })
	invariant, _ := u.restrict(nil, v, bounds...)
	l := location{u.describe(st), invariant, st.Frozen()}
	u.numbers[key], u.locations, u.waiting = len(u.locations), append(u.locations, l), append(u.waiting, v)
	u.bytes += locationBytes + 2*(len(l.note)+len(key.known))
	return len(u.locations) - 1
}

func (u *unfolding) add(e edge) {
	u.edges, u.bytes = append(u.edges, e), u.bytes+edgeBytes+2*len(e.event)
}

// describe names the locations that the running processes are in.
func (u *unfolding) describe(st *ta.State) string {
	if st.Aborted() {
		return "after an error"
	}
	var names []string
	network, reading := u.system.Network(), u.system.Reading()
	for p := range ta.ProcessID(network.Processes()) {
		if !reading.Open || p == reading.Process {
			names = append(names, network.ProcessName(p)+"."+st.LocationName(p))
		}
	}
	return strings.Join(names, " ")
}

// addObservations adds a self-loop for each observation, enabled where it is not 0.
func (u *unfolding) addObservations(at int, v variant) {
	st := v.node.Data.State
	if st.Aborted() {
		return
	}
	shown := map[string]bool{} // a variable may be an atom too
	for i, o := range u.system.Reading().Observations {
		cases, _ := st.Observed().Cases(i)
		for _, constraints := range cases {
			if guard, ok := u.restrict(nil, v, constraints...); ok {
				u.add(edge{from: at, to: at, event: valueEvent(o.Name, ta.Value{Number: 1}), guard: guard})
			}
		}
		if value := st.Discrete(i); value != (ta.Value{}) {
			if event := valueEvent(o.Name, value); !shown[event] {
				shown[event] = true
				u.add(edge{from: at, to: at, event: event})
			}
		}
	}
}
