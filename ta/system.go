package ta

import (
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A System is a network running under a reading, with the states that have been
// computed so far. It serves one goroutine.
type System struct {
	*space
	net     *Network
	sem     *Semantics
	dense   []*State           // the origin's states, by id
	touched map[StateID]*State // an edited network's own states
	bounds  [2]*ClockBounds    // without and with the constants of observed clocks
	store   store
}

// A State is a discrete state: the locations and the variables.
type State struct {
	ID        StateID
	Legal     bool // the invariants hold for some clock values, as far as the variables tell
	frozen    bool
	settled   bool // frozen and observed are known
	expanded  bool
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

// Semantics returns what the network means under the reading.
func (s *System) Semantics() *Semantics { return s.sem }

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
func (s *System) Err() error { return s.stepper.err }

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
	st := s.State(s.intern(s.sem.Initial()))
	return st, st.Legal && !slices.ContainsFunc(st.Invariant, func(c dbm.Constraint) bool { return c.Bound < dbm.Zero })
}

// State returns the state with an id.
func (s *System) State(id StateID) *State {
	if s != s.base && id != aborted && s.sem.Touches(s.vectors[id]) {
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

// Cells returns those of the state with an id, nil for the sink behind an error action.
func (s *System) Cells(id StateID) []int32 { return s.vectors[id] }

func (s *System) newState(id StateID) *State {
	st := s.store.states.New(State{ID: id, Legal: true, owner: s})
	if id == aborted {
		st.settled, st.expanded = true, true
		return st
	}
	s.load(st)
	st.Legal, st.Invariant = s.stepper.legal, s.store.constraints.Share(s.stepper.invariant)
	return st
}

// load puts a state of s into the stepper.
func (s *System) load(st *State) {
	if s.loaded != st || s.stepper.sem != s.sem {
		s.loaded, s.stepper.sem = st, s.sem
		s.stepper.Load(s.vectors[st.ID])
	}
}

func (s *System) expand(st *State) []Move {
	s.load(st)
	successors := s.stepper.Successors(Filter{})
	if len(successors) == 0 {
		return nil
	}
	const perMove = 200 // to look up its effect and its target
	s.stepper.Work += len(successors) * (perMove + len(s.stepper.cells))
	moves := s.store.moves.Raw(len(successors))
	for i := range successors {
		moves[i] = Move{s.effects.share(successors[i].Effect), aborted}
		if cells := successors[i].Cells; cells != nil {
			moves[i].Target = s.intern(cells)
		}
	}
	return moves
}

// Bounds fills in the LU bounds of every clock in a state, as [Stepper.Bounds] does.
// They serve to compare an edited network with others. Unless observed is set, an
// observation keeps its clocks live but does not raise their bounds.
func (s *System) Bounds(st *State, bounds []dbm.LUBounds, observed bool) {
	if st.Aborted() {
		for x := range bounds {
			bounds[x] = Dead()
		}
		return
	}
	b := &s.bounds[expr.Truth(observed)]
	if *b == nil {
		*b = s.sem.comparingBounds(observed)
	}
	s.stepper.bounds(*b, s.vectors[st.ID], bounds)
}

// Work counts what the systems of one origin have computed, as [Stepper.Work] does.
func (s *System) Work() int { return s.stepper.Work }

// Aborted reports whether st is the sink behind an error action, which has no
// locations, variables, observations or moves.
func (st *State) Aborted() bool { return st.ID == aborted }

// Location returns where a process is.
func (st *State) Location(p ProcessID) LocationID {
	return LocationID(st.owner.vectors[st.ID][len(st.owner.net.Variables)+int(p)])
}

// LocationName returns the name of the location that a process is in.
func (st *State) LocationName(p ProcessID) string {
	return st.owner.net.Location(p, st.Location(p)).Name.Value()
}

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
		st.frozen = st.owner.stepper.Frozen()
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
