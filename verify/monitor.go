package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/format/cdl"
	"muppa/ta"
)

// newMonitor returns the monitor for the observer of a requirement, which may be nil.
// Each observer has a search of its own, so that their costs add up and do not multiply.
func newMonitor(sem *ta.Semantics, watched *Requirement) explore.Monitor {
	if watched == nil {
		return new(explore.Idle)
	}
	return &monitor{Observer: watched.Observer, triggers: watched.Triggers, sem: sem, clock: dbm.Clock(sem.Clocks())}
}

// A monitor runs an observer beside a system.
type monitor struct {
	Observer *cdl.Observer
	triggers []Trigger
	sem      *ta.Semantics
	clock    dbm.Clock
	idle     [1]explore.Reaction
	stepper  *ta.Stepper // for predicates
}

func (m *monitor) Clocks() int  { return 1 }
func (m *monitor) States() int  { return len(m.Observer.States) }
func (m *monitor) Initial() int { return m.Observer.Initial }

func (m *monitor) Bounds(state int, bounds []dbm.LUBounds) {
	bounds[0] = ta.Dead()
	if c := int64(m.Observer.MaxConstant()); m.Observer.UsesClock(state) {
		bounds[0] = dbm.LUBounds{Lower: c, Upper: c}
	}
}

func (m *monitor) Step(state int, from []int32, move *ta.Effect, to []int32) []explore.Reaction {
	m.idle[0].State = state
	reactions := m.idle[:]
	for _, t := range m.triggers {
		if to != nil && m.raises(t, from, move, to) {
			reactions = m.read(reactions, t.Event)
		}
	}
	return reactions
}

func (m *monitor) raises(t Trigger, from []int32, move *ta.Effect, to []int32) bool {
	if t.Predicate == nil {
		return move.Action.Events&(1<<t.Bit) != 0
	}
	return m.holds(t.Predicate, from) != t.Value && m.holds(t.Predicate, to) == t.Value
}

// holds evaluates a predicate, which reads no clock.
func (m *monitor) holds(predicate *ta.Formula, cells []int32) bool {
	if m.stepper == nil {
		m.stepper = ta.NewStepper(m.sem)
	}
	m.stepper.Load(cells)
	s := splitter{state: untimed{m.stepper}}
	return s.plain(predicate) == isTrue
}

// untimed is a discrete state for the formulas that say nothing of deadlock.
type untimed struct{ *ta.Stepper }

func (untimed) deadlocked() dbm.Union { return nil }

// read lets the observer read an event after each of the reactions.
func (m *monitor) read(reactions []explore.Reaction, event int) (out []explore.Reaction) {
	for _, before := range reactions {
		wasReset := len(before.Resets) > 0
		for _, branch := range m.Observer.Step(before.State, event) {
			r, guard := before, within(m.clock, branch.Guard)
			if !wasReset {
				r.Guard = slices.Concat(r.Guard, guard)
			} else if !make(dbm.Valuation, m.clock+1).Satisfies(guard...) {
				continue
			}
			if branch.Reset {
				r.Resets = []ta.Reset{{Clock: m.clock}}
			}
			r.State = branch.To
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

// rejecting returns where an observer with a clock rejects in one of its states, if anywhere.
func rejecting(o *cdl.Observer, clock dbm.Clock, state int) ([]dbm.Constraint, bool) {
	if state == o.Reject {
		return nil, true
	}
	deadline, ok := o.Deadline(state)
	if !ok {
		return nil, false
	}
	return within(clock, deadline), true
}

// A stopwatch is a monitor with a clock that has every value in every zone, since only
// the backward pass reads it.
type stopwatch struct{ explore.Idle }

func (*stopwatch) Clocks() int                         { return 1 }
func (*stopwatch) Bounds(_ int, bounds []dbm.LUBounds) { bounds[0] = ta.Free() }
