package explore

import (
	"muppa/dbm"
	"muppa/ta"
)

// A Monitor is a deterministic timed automaton that watches the moves of a system. Its
// clocks are numbered after the system's. It serves one goroutine.
type Monitor interface {
	Clocks() int
	States() int
	Initial() int
	// Bounds fills in the bounds of the monitor's clocks, [ta.Dead] for dead ones.
	Bounds(state int, bounds []dbm.LUBounds)
	// Step returns how the monitor follows a move between two discrete states, of which
	// the second is nil after an error action. The result lasts until the next call.
	// Its guards cover all clock values, unless there are none: then the move is left out.
	Step(state int, from []int32, move *ta.Effect, to []int32) []Reaction
}

// A Reaction is what a monitor does on a move where a guard holds.
type Reaction struct {
	Guard  []dbm.Constraint
	Resets []ta.Reset
	State  int
}

// Idle is the monitor that has one state and no clock.
type Idle struct{ reaction [1]Reaction }

// Clocks returns 0.
func (*Idle) Clocks() int { return 0 }

// States returns 1.
func (*Idle) States() int { return 1 }

// Initial returns 0.
func (*Idle) Initial() int { return 0 }

// Bounds has nothing to fill in.
func (*Idle) Bounds(int, []dbm.LUBounds) {}

// Step changes nothing.
func (m *Idle) Step(int, []int32, *ta.Effect, []int32) []Reaction { return m.reaction[:] }
