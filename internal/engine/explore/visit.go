package explore

import (
	"muppa/dbm"
	"muppa/ta"
)

// A Visit is the symbolic state that a worker of a [Search] is at. Its stepper has the
// discrete state loaded, and all of it lasts until the next visit.
type Visit struct {
	Symbolic
	Vertex  Vertex
	Stepper *ta.Stepper
	Monitor int            // its state
	Bounds  []dbm.LUBounds // by dimension
	Arena   *dbm.Arena     // for the visitor's own zones

	// Seed says that the vertex is one of the base, which has been visited under the origin.
	Seed bool
	// Marks is for the visitor to set, if the search keeps links. A seed starts with those of the base.
	Marks Marks

	worker *worker
	moves  []ta.Successor
	known  bool // all the moves are
}

// Moves returns the moves that are enabled somewhere in the zone, and perhaps more.
func (v *Visit) Moves() []ta.Successor {
	if !v.known {
		v.moves, v.known = v.Stepper.Successors(v.Filter()), true
	}
	return v.moves
}

// Filter returns the one that passes over moves which are enabled nowhere in the zone.
func (v *Visit) Filter() ta.Filter { return ta.Filter{Admits: v.worker.admits} }

// Spend charges the visitor's own work, in units of about a nanosecond.
func (v *Visit) Spend(work int) { v.worker.work += work }

// Pause makes [Search.Run] return once this state has been dealt with.
func (v *Visit) Pause() { v.worker.Pause() }

// Marks are what a visitor has noted of a vertex.
type Marks uint64
