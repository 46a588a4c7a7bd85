package ta

import (
	"errors"
	"fmt"
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// ErrLimit marks a step that is too large to compute.
var ErrLimit = errors.New("limit reached")

// A Stepper works on one discrete state at a time: it gives the state's invariant,
// urgency, observations and successors. What it returns lies in its own buffers and
// lasts until the next [Stepper.Load]. It serves one goroutine.
type Stepper struct {
	// Work counts what has been computed, in units of about a nanosecond. It is the
	// same on every run.
	Work int

	sem     *Semantics
	machine expr.Machine
	err     error

	// The loaded state.
	cells     []int32
	at        []*plan    // by process
	outlines  []outline  // of those plans, side by side, since most states need no more
	planned   *Semantics // whose plans they are
	invariant []dbm.Constraint
	legal     bool
	fault     expr.Fault // of an invariant
	urgency   Urgency    // the highest of any location
	variable  bool       // some invariant depends on the variables
	clocks    uint64     // those that an invariant constrains, folded onto 64 bits
	shared    uint64     // those that several do

	cases       [][]dbm.Constraint
	constraints []dbm.Constraint // of the cases
	expansion
}

// An outline is what each state needs of the plan of a process.
type outline struct {
	location int32
	plain    bool // it has no invariant and no urgency
	active   bool // it has edges that are
	urgent   bool // it has edges on such channels
	hears    uint64
}

// NewStepper returns a stepper with no state loaded.
func NewStepper(sem *Semantics) *Stepper {
	s := &Stepper{sem: sem, at: make([]*plan, len(sem.net.processes)), outlines: make([]outline, len(sem.net.processes))}
	s.machine.Constants = sem.net.Constants
	s.machine.Location = func(p int) expr.Name { return s.at[p].Name }
	if sem.reading.Open {
		for p, process := range sem.net.processes {
			s.at[p] = sem.plan(ProcessID(p), process.Initial)
		}
	}
	return s
}

// Err reports a limit that was reached. From then on, successors may be missing, and
// nothing may be concluded from them.
func (s *Stepper) Err() error { return s.err }

// Load makes a copy of some cells the state to work on.
func (s *Stepper) Load(cells []int32) {
	s.cells = append(s.cells[:0], cells...)
	s.invariant, s.legal, s.fault = s.invariant[:0], true, expr.None
	s.urgency, s.variable, s.clocks, s.shared = Plain, false, 0, 0
	s.Work += len(cells)/8 + 4*len(s.sem.running)
	locations := cells[len(s.sem.net.Variables):]
	same := s.planned == s.sem
	s.planned = s.sem
	for _, p := range s.sem.running {
		o := &s.outlines[p]
		if !same || o.location != locations[p] {
			at := s.sem.plan(p, LocationID(locations[p]))
			s.at[p], *o = at, outline{locations[p], at.Urgency == Plain && len(at.Invariant) == 0, len(at.active) > 0, len(at.urgent) > 0, at.hears}
		}
		if o.plain {
			continue
		}
		at := s.at[p]
		s.urgency = max(s.urgency, at.Urgency)
		s.shared |= s.clocks & at.clocks
		s.clocks |= at.clocks
		if at.invariant.fixed() && s.legal {
			s.invariant = append(s.invariant, at.invariant.constraints...)
		} else if s.legal {
			s.variable = true
			s.invariant, s.legal, s.fault = s.evaluate(s.invariant, at.Invariant, &s.cells)
		}
	}
}

// Cells returns the loaded state, for reading only.
func (s *Stepper) Cells() []int32 { return s.cells }

// Invariant returns the constraints of all the locations.
func (s *Stepper) Invariant() []dbm.Constraint { return s.invariant }

// Legal reports whether the invariants hold for some clock values, as far as the variables tell.
func (s *Stepper) Legal() bool { return s.legal }

// LegalAtStart reports whether the invariants hold when all clocks are 0.
func (s *Stepper) LegalAtStart() bool {
	return s.legal && !slices.ContainsFunc(s.invariant, func(c dbm.Constraint) bool { return c.Bound < dbm.Zero })
}

// Frozen reports whether time must stand still, whatever the clocks.
func (s *Stepper) Frozen() bool { return s.urgency != Plain || s.urgentSync() }

// Observe returns the value of observation i of the reading. One that compares
// clocks has the value 0, and is true where one of the cases holds. Those last until
// the next call.
func (s *Stepper) Observe(i int) (value Value, cases [][]dbm.Constraint, timed bool) {
	o := &s.sem.reading.Observations[i]
	if e := o.Value; e != nil && e.Op == expr.At {
		return Value{Number: int32(expr.Truth(s.at[e.K].Name == e.Name))}, nil, false
	} else if e != nil {
		v, fault := s.run(e, &s.cells)
		if fault != expr.None {
			return Value{Fault: true}, nil, false
		}
		return Value{Number: int32(v)}, nil, false
	}
	s.cases, s.constraints = s.cases[:0], s.constraints[:0]
	for _, c := range o.Cases {
		start := len(s.constraints)
		constraints, holds, fault := s.evaluate(s.constraints, c, &s.cells)
		if fault != expr.None {
			return Value{Fault: true}, nil, false
		} else if holds {
			s.cases, s.constraints = append(s.cases, constraints[start:]), constraints
		}
	}
	return Value{Fault: len(o.Cases) == 0}, s.cases, len(o.Cases) > 0
}

// run runs code on some cells. Its frames lie behind them, so it may move them.
func (s *Stepper) run(e *expr.Expr, cells *[]int32) (int64, expr.Fault) {
	if e == nil {
		return 0, expr.None
	} else if s.err != nil {
		return 0, expr.TooLong
	}
	const perRun, perStep = 15, 15
	s.machine.Memory = *cells
	v, fault := s.machine.Run(e)
	*cells = s.machine.Memory[:len(*cells)]
	if fault == expr.TooLong {
		s.reach(fmt.Sprintf("a function call takes more than %d steps", expr.MaxSteps))
	} else if fault.IsLimit() {
		s.reach(fault.String())
	}
	s.Work += perRun
	if e.Op != expr.Const {
		s.Work += perStep * s.machine.Steps()
	}
	return v, fault
}

// reach records the first limit that is reached.
func (s *Stepper) reach(limit string) {
	if s.err == nil {
		s.err = fmt.Errorf("%w: %s", ErrLimit, limit)
	}
}

// evaluate appends the constraints of c in some cells and reports whether its tests
// hold. After a fault they are the constraints that came before it.
func (s *Stepper) evaluate(out []dbm.Constraint, c Condition, cells *[]int32) ([]dbm.Constraint, bool, expr.Fault) {
	fault := expr.None
	value := func(e *expr.Expr, absent int64) int64 {
		if e == nil || fault != expr.None {
			return absent
		}
		absent, fault = s.run(e, cells)
		return absent
	}
	for i := range c {
		t := &c[i]
		holds := value(t.When, 1) == 0
		if !holds && t.Bound == nil {
			holds = value(t.Test, 0) != 0
		} else if !holds {
			x, y := value(t.I.Choice, int64(t.I.First)), value(t.J.Choice, int64(t.J.First))
			b := dbm.NewBound(value(t.Bound, 0), t.Strict)
			holds = x != y || b >= dbm.Zero
			if x != y && fault == expr.None {
				out = append(out, dbm.Constraint{I: dbm.Clock(x), J: dbm.Clock(y), Bound: b})
			}
		}
		if !holds || fault != expr.None {
			return out, false, fault
		}
	}
	return out, true, expr.None
}
