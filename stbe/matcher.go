package stbe

import (
	"cmp"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A matcher compares the two sides in the states that one worker visits.
type matcher struct {
	*attempt
	steppers [2]*ta.Stepper // of the explored side and the other, each against its counterpart
	guard    []dbm.Constraint
}

func newMatcher(a *attempt) *matcher {
	return &matcher{attempt: a, steppers: [2]*ta.Stepper{ta.NewStepper(a.own.Against(a.other)), ta.NewStepper(a.other.Against(a.own))}}
}

func (m *matcher) Abort(*explore.Visit) {}

func (m *matcher) Enter(v *explore.Visit) bool {
	cells, own, other := v.Stepper.Cells(), m.steppers[0], m.steppers[1]
	if !m.own.Touches(cells) && !m.other.Touches(cells) {
		return !m.onlySeeds
	}
	work := own.Work + other.Work
	own.Load(cells)
	other.Load(cells)
	alike := !m.blind && m.own.SameNames(m.other, cells) && m.sameDelays(v, other) && m.sameMoves(v) && cmp.Or(own.Err(), other.Err()) == nil
	v.Spend(own.Work + other.Work - work)
	if !alike {
		m.mismatch.CompareAndSwap(0, uint32(v.Vertex))
		v.Pause()
	}
	return alike && !m.onlySeeds
}

func (m *matcher) sameDelays(v *explore.Visit, other *ta.Stepper) bool {
	if !other.Legal() || other.Frozen() == v.Delays {
		return false
	}
	m.guard = v.Dims.Map(m.guard[:0], other.Invariant())
	if slices.Equal(m.guard, v.Invariant) {
		return true
	} else if !v.Zone.SatisfiesAll(m.guard) {
		return false
	} else if !v.Delays {
		return true
	}
	later := v.Arena.Clone(v.Zone)
	later.Up()
	later.Constrain(m.guard...)
	return later.SatisfiesAll(v.Invariant)
}

func (m *matcher) sameMoves(v *explore.Visit) bool {
	filter := v.Filter()
	alike := func(edited bool) bool {
		filter.Edited = edited
		own, others := m.steppers[0].Successors(filter), m.steppers[1].Successors(filter)
		return m.answered(v, own, others) && m.answered(v, others, own)
	}
	// Mostly the edited moves answer each other, if there are any.
	return m.editedOnly && alike(true) || alike(false)
}

// answered reports whether each move has, wherever in the zone it is enabled, a reply with
// the same effect.
func (m *matcher) answered(v *explore.Visit, moves, replies []ta.Successor) bool {
	next := 0 // both lists are mostly in one order
	for i := range moves {
		move := &moves[i]
		v.Spend(10 + len(move.Cells)/8)
		if next < len(replies) && slices.Equal(move.Guard, replies[next].Guard) && m.sameEffect(move, &replies[next]) {
			next++
			continue
		}
		m.guard = v.Dims.Map(m.guard[:0], move.Guard)
		enabled, ok := v.Arena.Inside(v.Zone, m.guard)
		rest := dbm.Union{enabled}
		for k := 0; k < len(replies) && ok && len(rest) > 0; k++ {
			v.Spend(5)
			if m.sameEffect(move, &replies[k]) {
				m.guard, next = v.Dims.Map(m.guard[:0], replies[k].Guard), k+1
				rest = v.Arena.Without(rest, m.guard)
			}
		}
		if ok && len(rest) > 0 {
			return false
		}
	}
	return true
}

// sameEffect lets two moves differ in the variables and clocks that neither side reads before it sets them again.
func (m *matcher) sameEffect(a, b *ta.Successor) bool {
	if a.Action != b.Action || !m.config.Dead.Same(a.Cells, b.Cells) {
		return false
	} else if slices.Equal(a.Resets, b.Resets) {
		return true
	}
	return !slices.ContainsFunc(slices.Concat(a.Resets, b.Resets), func(r ta.Reset) bool {
		return ta.SourceOf(a.Resets, r.Clock) != ta.SourceOf(b.Resets, r.Clock) && m.config.Bounds.Live(a.Cells, r.Clock)
	})
}
