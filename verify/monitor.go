package verify

import (
	"encoding/binary"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/format/cdl"
	"muppa/ta"
)

// A monitor runs the observers of some requirements side by side, each on a clock
// of its own. It may have one more clock, for finding time-locks.
type monitor struct {
	system    *ta.System
	watched   []*Requirement
	stopwatch bool
	vectors   [][]int // by state of the monitor, that of each observer
	numbers   map[string]int
	idle      [1]explore.Reaction
}

func newMonitor(system *ta.System, requirements []Requirement, stopwatch bool) *monitor {
	m := &monitor{system: system, stopwatch: stopwatch, numbers: map[string]int{}}
	var initial []int
	for i := range requirements {
		if r := &requirements[i]; r.Kind == Observed {
			m.watched, initial = append(m.watched, r), append(initial, r.Observer.Initial)
		}
	}
	m.number(initial)
	return m
}

func (m *monitor) number(vector []int) int {
	var key []byte
	for _, state := range vector {
		key = binary.AppendUvarint(key, uint64(state))
	}
	n, known := m.numbers[string(key)]
	if !known {
		n, m.vectors = len(m.vectors), append(m.vectors, vector)
		m.numbers[string(key)] = n
	}
	return n
}

func (m *monitor) clock(observer int) dbm.Clock { return dbm.Clock(m.system.Clocks() + observer) }

func (m *monitor) Clocks() int {
	if m.stopwatch {
		return len(m.watched) + 1
	}
	return len(m.watched)
}

func (m *monitor) Bounds(state int, limits []dbm.LUBounds) {
	for i, r := range m.watched {
		if limits[i] = ta.Dead(); r.Observer.UsesClock(m.vectors[state][i]) {
			limits[i] = observerLimits(r.Observer)
		}
	}
	if m.stopwatch {
		// Live, but with every value in every zone: only the backward pass reads it.
		limits[len(m.watched)] = ta.Free()
	}
}

// observerLimits returns limits that keep what leads to reject.
func observerLimits(o *cdl.Observer) dbm.LUBounds {
	return dbm.LUBounds{Lower: int64(o.MaxConstant()), Upper: int64(o.MaxConstant())}
}

// Step's result lasts until the next call.
func (m *monitor) Step(state int, from *ta.State, move *ta.Move) []explore.Reaction {
	m.idle[0].State = state
	reactions, to := m.idle[:], m.system.State(move.Target)
	for i, r := range m.watched {
		for _, t := range r.Triggers {
			if !to.Aborted() && t.raisedBy(move, from, to) {
				reactions = m.read(reactions, i, t.Event)
			}
		}
	}
	return reactions
}

func (t Trigger) raisedBy(m *ta.Move, from, to *ta.State) bool {
	if t.Predicate == nil {
		return m.Action.Events&(1<<t.Bit) != 0
	}
	holds := func(st *ta.State) bool { return evaluate(t.Predicate, ta.Point{State: st}) == isTrue }
	return holds(from) != t.Value && holds(to) == t.Value
}

// read lets one observer read an event after each of the reactions.
func (m *monitor) read(reactions []explore.Reaction, observer, event int) (out []explore.Reaction) {
	x := m.clock(observer)
	for _, before := range reactions {
		wasReset := slices.Contains(before.Resets, ta.Reset{Clock: x})
		for _, branch := range m.watched[observer].Observer.Step(m.vectors[before.State][observer], event) {
			r, guard := before, within(x, branch.Guard)
			if !wasReset {
				r.Guard = slices.Concat(r.Guard, guard)
			} else if !make(dbm.Valuation, x+1).Satisfies(guard...) {
				continue
			}
			if branch.Reset && !wasReset {
				r.Resets = append(slices.Clip(r.Resets), ta.Reset{Clock: x})
			}
			vector := slices.Clone(m.vectors[r.State])
			vector[observer] = branch.To
			r.State = m.number(vector)
			out = append(out, r)
		}
	}
	return out
}

// within returns the constraints that put a clock in an interval.
func within(x dbm.Clock, i cdl.Interval) (constraints []dbm.Constraint) {
	if i.Lower != (cdl.Bound{}) {
		constraints = append(constraints, dbm.Constraint{J: x, Bound: dbm.NewBound(-int64(i.Lower.Value), i.Lower.Strict)})
	}
	if i.Bounded {
		constraints = append(constraints, dbm.Constraint{I: x, Bound: dbm.NewBound(int64(i.Upper.Value), i.Upper.Strict)})
	}
	return constraints
}

// rejecting returns where an observer rejects in a node, if anywhere.
func (m *monitor) rejecting(o *cdl.Observer, n *node) ([]dbm.Constraint, bool) {
	i := slices.IndexFunc(m.watched, func(r *Requirement) bool { return r.Observer == o })
	state := m.vectors[n.Data.Monitor][i]
	if state == o.Reject {
		return nil, true
	}
	deadline, ok := o.Deadline(state)
	return within(m.clock(i), deadline), ok && !n.Data.State.Aborted()
}

func (c *checker) rejectGoal(o *cdl.Observer) goal {
	return goal{
		within: func(z *zone) dbm.Union {
			if where, ok := c.monitor.rejecting(o, z.Node); ok {
				return z.Node.Data.Dims.Where(&c.Scratch, z.Zone, [][]dbm.Constraint{where})
			}
			return nil
		},
		confirm: func(r *runner) bool {
			where, ok := c.monitor.rejecting(o, r.node)
			if r.End = "the property is broken by the last action"; len(where) > 0 {
				r.End = "the deadline has passed"
			}
			return ok && r.point.Clocks.Satisfies(where...)
		},
	}
}
