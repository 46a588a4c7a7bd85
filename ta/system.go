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

// A System is a network running under a reading. It serves one goroutine.
type System struct {
	*space
	net            *Network
	prioritised    bool
	urgentChannels bool
	dense          []*State           // the origin's states, by id
	touched        map[StateID]*State // an edited network's own states
	uses           []useTable
	store          store
}

// A State is a discrete state: the locations and the variables.
type State struct {
	ID        StateID
	Legal     bool // the invariants hold for some clock values, as far as the variables tell
	committed bool
	frozen    bool
	settled   bool // frozen and observed are known
	expanded  bool
	fault     expr.Fault // of an invariant
	Invariant []dbm.Constraint

	owner    *System
	observed Observed
	moves    []Move
}

// A Move is a step from a discrete state.
type Move struct {
	*Effect
	Target StateID
}

// An Effect is all of a move but its target. It is immutable, and the moves of many
// states share one.
type Effect struct {
	Action    Action
	Fault     expr.Fault       // why an error action aborts
	Guard     []dbm.Constraint // where it is enabled; includes what the target's invariant demands
	Resets    []Reset          // sorted by clock
	Processes []ProcessID      // those that take part, the sender first
}

// A Reset sets a clock.
type Reset struct {
	Clock dbm.Clock
	Value int32
}

// Network returns the network that s runs.
func (s *System) Network() *Network { return s.net }

// Reading returns the reading that s runs under.
func (s *System) Reading() *Reading { return s.reading }

// Clocks is the number of clocks, the reference clock included.
func (s *System) Clocks() int { return len(s.net.Clocks) }

// SharesStates reports whether two systems come from one cache and origin.
func (s *System) SharesStates(o *System) bool { return s.space == o.space }

// Origin returns the system of the network's origin.
func (s *System) Origin() *System { return s.base }

// Err reports a limit that was reached. From then on, states and moves may be
// incomplete, and nothing may be concluded from them.
func (s *System) Err() error { return s.err }

// Bytes is about the memory that s holds beyond that of its [Cache].
func (s *System) Bytes() int {
	if s == s.base {
		return 0
	}
	const perEntry = 32
	return s.store.bytes() + perEntry*len(s.touched)
}

// TotalBytes is about the memory that s holds with the states that it shares.
func (s *System) TotalBytes() int { return s.Bytes() + s.bytes() }

// Initial returns the initial state, and whether its invariant holds at time 0.
func (s *System) Initial() (*State, bool) {
	vector := s.machine.Memory[:0]
	for _, v := range s.net.Variables {
		vector = append(vector, v.Initial)
	}
	for _, p := range s.net.processes {
		vector = append(vector, int32(p.Initial))
	}
	s.machine.Memory = vector
	st := s.State(s.intern(vector))
	return st, st.Legal && !slices.ContainsFunc(st.Invariant, func(c dbm.Constraint) bool { return c.Bound < dbm.Zero })
}

// State returns the state with an id.
func (s *System) State(id StateID) *State {
	if s != s.base && s.touches(id) {
		st := s.touched[id]
		if st == nil {
			if s.touched == nil {
				s.touched = map[StateID]*State{}
			}
			st = s.newState(id)
			s.touched[id] = st
		}
		return st
	}
	base := s.base
	for int(id) >= len(base.dense) {
		base.dense = append(base.dense, nil)
	}
	if base.dense[id] == nil {
		base.dense[id] = base.newState(id)
	}
	return base.dense[id]
}

func (s *System) touches(id StateID) bool {
	if id == aborted {
		return false
	}
	locations := s.vectors[id][len(s.net.Variables):]
	for i := range s.net.sites {
		if site := &s.net.sites[i]; locations[site.Process] == int32(site.Location) {
			return true
		}
	}
	return false
}

func (s *System) newState(id StateID) *State {
	st := s.store.states.New(State{ID: id, Legal: true, owner: s})
	if id == aborted {
		st.settled, st.expanded = true, true
		return st
	}
	s.load(st)
	invariant := s.invariant[:0]
	for _, p := range s.running {
		location := s.location(st, p)
		st.frozen = st.frozen || location.Urgency != Plain
		st.committed = st.committed || location.Urgency == Committed
		if invariant, st.Legal, st.fault = s.evaluate(invariant, location.Invariant); !st.Legal {
			break
		}
	}
	s.invariant, st.Invariant = invariant, s.store.constraints.Share(invariant)
	return st
}

func (s *System) location(st *State, p ProcessID) *Location {
	return s.net.Location(p, st.Location(p))
}

// load gives the machine a copy of a state to work on.
func (s *System) load(st *State) {
	s.current, s.machine.Memory = s, append(s.machine.Memory[:0], s.vectors[st.ID]...)
}

func (s *System) run(e *expr.Expr) (int64, expr.Fault) {
	if s.err != nil {
		return 0, expr.TooLong
	}
	v, fault := s.machine.Run(e)
	if fault == expr.TooLong {
		s.reach(fmt.Sprintf("a function call takes more than %d steps", expr.MaxSteps))
	} else if fault.IsLimit() {
		s.reach(fault.String())
	}
	return v, fault
}

// evaluate appends the constraints of c for the loaded state and reports whether
// its tests hold. After a fault they are the constraints that came before it.
func (s *System) evaluate(out []dbm.Constraint, c Condition) ([]dbm.Constraint, bool, expr.Fault) {
	fault := expr.None
	value := func(e *expr.Expr, absent int64) int64 {
		if e == nil || fault != expr.None {
			return absent
		}
		absent, fault = s.run(e)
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
			if holds = x != y || b >= dbm.Zero; x != y && fault == expr.None {
				out = append(out, dbm.Constraint{I: dbm.Clock(x), J: dbm.Clock(y), Bound: b})
			}
		}
		if !holds || fault != expr.None {
			return out, false, fault
		}
	}
	return out, true, expr.None
}

// Aborted reports whether st is the sink behind an error action, which has no
// locations, variables, observations or moves.
func (st *State) Aborted() bool { return st.ID == aborted }

// Location returns where a process is.
func (st *State) Location(p ProcessID) LocationID {
	return LocationID(st.owner.vectors[st.ID][len(st.owner.net.Variables)+int(p)])
}

// LocationName returns the name of the location that a process is in.
func (st *State) LocationName(p ProcessID) string { return st.owner.location(st, p).Name.Value() }

// Variables returns the values of the layout's variables, for reading only.
func (st *State) Variables() []int32 {
	return st.owner.vectors[st.ID][:len(st.owner.net.Variables)]
}

// Cells returns the variables and then the locations, for reading only.
func (st *State) Cells() []int32 { return st.owner.vectors[st.ID] }

// Frozen reports whether time must stand still, whatever the clocks.
func (st *State) Frozen() bool {
	st.settle()
	return st.frozen
}

// Observed returns what the reading sees of the state.
func (st *State) Observed() *Observed {
	st.settle()
	return &st.observed
}

func (st *State) settle() {
	if !st.settled {
		st.settled = true
		st.owner.load(st)
		st.frozen = st.frozen || st.owner.urgentSync(st)
		st.observed = st.owner.observe()
	}
}

// Moves returns the moves, in an order that is the same on every run. Follow
// their targets with [System.State] on the system that gave st.
func (st *State) Moves() []Move {
	if !st.expanded {
		st.expanded, st.moves = true, st.owner.expand(st)
	}
	return st.moves
}
