package oracle

import (
	"cmp"
	"slices"
	"strconv"
)

// Unit is one time unit. Clocks and delays are whole numbers of its parts.
const Unit = 1_000_000_000_000

// Undefined is the value of an atom that faults.
const Undefined = -1

// A System is a network running under a view.
type System struct {
	Network
	View
}

// A State is a concrete state. The zero value with Aborted set is the sink behind
// an error.
type State struct {
	Aborted   bool
	Locations [maxProcesses]int8
	Variables [maxVariables]int8
	Clocks    [maxClocks]int64
}

// A Move is an action that is possible now.
type Move struct {
	Action string // tau, error, a channel, or one with its direction if the view is open
	Target State
}

func abort() Move { return Move{"error", State{Aborted: true}} }

func (x Number) of(base int) int {
	if x.Modulus == 0 {
		return base + x.Plus
	}
	return (base + x.Plus) % x.Modulus
}

// in returns the value of x in a state, where the select has chosen i.
func (x Number) in(st *State, i int) int {
	switch x.Base {
	case nothing:
		return x.of(0)
	case selected:
		return x.of(i)
	default:
		return x.of(int(st.Variables[x.Base-firstVariable]))
	}
}

func (a *Atom) in(st *State, i int) int {
	if a.If != nothing && (Number{Base: a.If}).in(st, i) != 1 {
		return 1
	}
	if a.Divisor != nothing && (Number{Base: a.Divisor}).in(st, i) == 0 {
		return Undefined
	}
	if v := a.compare(st, i); v != 0 || a.Else == nothing {
		return v
	}
	return (&Atom{Kind: quotient, A: Number{Base: a.Else}, Sign: "==", Bound: constant(2)}).compare(st, i)
}

func (a *Atom) compare(st *State, i int) int {
	first := a.A.in(st, i)
	var left int64
	switch a.Kind {
	case value:
		return first
	case inside:
		return truth(int(st.Locations[first]) == a.B.Plus)
	case data:
		left = int64(first) * Unit
	case clock:
		left = st.Clocks[first]
	case diagonal:
		left = st.Clocks[first] - st.Clocks[a.B.in(st, i)]
	case quotient:
		if first == 0 {
			return Undefined
		}
		left = int64(2/first) * Unit
	}
	switch right := int64(a.Bound.in(st, i)) * Unit; {
	case left < right:
		return truth(a.Sign == "<" || a.Sign == "<=" || a.Sign == "!=")
	case left > right:
		return truth(a.Sign == ">" || a.Sign == ">=" || a.Sign == "!=")
	default:
		return truth(a.Sign == "<=" || a.Sign == "==" || a.Sign == ">=")
	}
}

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

// conjunction reads atoms from left to right, up to one that is false or Undefined.
func conjunction(atoms []Atom, st *State, i int) int {
	for k := range atoms {
		if v := atoms[k].in(st, i); v != 1 {
			return v
		}
	}
	return 1
}

func allHold(atoms []Atom, st *State, i int) bool { return conjunction(atoms, st, i) == 1 }

// Start returns the initial state, and whether it is legal.
func (s *System) Start() (State, bool) {
	var st State
	for v, initial := range s.Variables {
		st.Variables[v] = int8(initial)
	}
	return st, s.legal(&st)
}

// Observe returns the value of one of the view's observed atoms.
func (s *System) Observe(st State, observation int) int {
	if st.Aborted {
		return Undefined
	}
	return s.Observed[observation].in(&st, 0)
}

func (s *System) template(p int) *Template { return &s.Templates[s.Processes[p].Template] }

func (s *System) runs(p int) bool { return !s.Open || p == s.Process }

// somewhere reports whether a process that runs is in a location that passes a test.
func (s *System) somewhere(st *State, test func(*Location) bool) bool {
	for p := range s.Processes {
		if s.runs(p) && test(&s.template(p).Locations[st.Locations[p]]) {
			return true
		}
	}
	return false
}

func (s *System) legal(st *State) bool { return s.invariants(st) == 1 }

// invariants reads the invariants in the order of the processes, like one conjunction.
func (s *System) invariants(st *State) int {
	for p := range s.Processes {
		if v := conjunction(s.template(p).Locations[st.Locations[p]].Invariant, st, 0); v != 1 && s.runs(p) {
			return v
		}
	}
	return 1
}

// Delay returns the state after a delay, and whether that is possible.
func (s *System) Delay(st State, d int64) (State, bool) {
	if st.Aborted || d == 0 {
		return st, true
	}
	later := st
	for x := range s.Clocks {
		later.Clocks[x] += d
	}
	return later, s.legal(&later) && !s.frozen(&st)
}

func (s *System) frozen(st *State) bool {
	if s.somewhere(st, func(l *Location) bool { return l.Urgent || l.Committed }) {
		return true
	}
	if s.Open || !slices.ContainsFunc(s.Channels, func(c Channel) bool { return c.Urgent }) {
		return false
	}
	offers, _ := s.offers(st)
	return slices.ContainsFunc(s.steps(offers), func(step []offer) bool { return s.channel(step[0]).Urgent })
}

// An offer is an edge whose guard holds, with the value that its select has chosen.
type offer struct {
	*Edge
	process, i, cell int
}

// offers also returns the edges whose guard faults or whose channel index is out of
// range. One of the latter is listed once for each cell that it might have meant.
func (s *System) offers(st *State) (offers, faulty []offer) {
	for p := range s.Processes {
		edges := s.template(p).Edges
		for k := range edges {
			e := &edges[k]
			for i := 0; i <= e.Select && s.runs(p) && e.Source == int(st.Locations[p]); i++ {
				o := offer{Edge: e, process: p, i: i}
				size := s.channel(o).Size
				if size > 0 {
					o.cell = e.Sync.Index.in(st, i)
				}
				switch guard := conjunction(e.Guard, st, i); {
				case guard == 0:
				case size > 0 && o.cell >= size:
					for o.cell = range size {
						faulty = append(faulty, o)
					}
				case guard == Undefined:
					faulty = append(faulty, o)
				default:
					offers = append(offers, o)
				}
			}
		}
	}
	return offers, faulty
}

// channel returns the zero Channel for an edge with no synchronisation.
func (s *System) channel(o offer) Channel {
	if o.Sync.Direction == "" {
		return Channel{}
	}
	return s.Channels[o.Sync.Channel]
}

// steps returns the offers that can be taken together: the sender, then the
// receivers in the order of the system line.
func (s *System) steps(offers []offer) (steps [][]offer) {
	for _, first := range offers {
		if s.Open || first.Sync.Direction == "" {
			steps = append(steps, []offer{first})
			continue
		}
		if first.Sync.Direction == "?" {
			continue
		}
		ways := [][]offer{{first}}
		for p := range s.Processes {
			var joined [][]offer
			for _, o := range offers {
				if o.process == p && p != first.process && o.Sync.Direction == "?" && o.Sync.Channel == first.Sync.Channel && o.cell == first.cell {
					for _, way := range ways {
						joined = append(joined, append(slices.Clone(way), o))
					}
				}
			}
			if !s.channel(first).Broadcast {
				steps = append(steps, joined...)
			} else if joined != nil {
				ways = joined
			}
		}
		if s.channel(first).Broadcast {
			steps = append(steps, ways...)
		}
	}
	return steps
}

// Moves returns the actions that are possible in a state.
func (s *System) Moves(st State) (moves []Move) {
	if st.Aborted {
		return nil
	}
	committed := s.somewhere(&st, func(l *Location) bool { return l.Committed })
	leavesCommitted := func(o offer) bool { return s.template(o.process).Locations[o.Source].Committed }
	offers, faulty := s.offers(&st)
	var highest []offer
	for _, step := range s.steps(offers) {
		m, exists := s.take(st, step)
		if !exists || committed && !slices.ContainsFunc(step, leavesCommitted) {
			continue
		}
		if highest == nil || s.comparePriority(step, highest) > 0 {
			highest, moves = step, nil
		}
		if s.comparePriority(step, highest) == 0 {
			moves = append(moves, m)
		}
	}
	// A guard is evaluated before priorities count, unless a committed process rules its edge out.
	evaluated := func(o offer) bool {
		return !committed || leavesCommitted(o) || slices.ContainsFunc(s.steps(append(slices.Clip(offers), o)), func(step []offer) bool {
			return slices.Contains(step, o) && slices.ContainsFunc(step, leavesCommitted)
		})
	}
	if slices.ContainsFunc(faulty, evaluated) {
		moves = append(moves, abort())
	}
	return moves
}

func (s *System) comparePriority(a, b []offer) int {
	if s.Open {
		return 0
	}
	level := func(step []offer) (level int) {
		for _, o := range step {
			level = max(level, s.Processes[o.process].Priority)
		}
		return level
	}
	return cmp.Or(s.channel(a[0]).Priority-s.channel(b[0]).Priority, level(a)-level(b))
}

func (s *System) take(st State, step []offer) (Move, bool) {
	for _, o := range step {
		for _, u := range o.Updates {
			switch target, v := u.Target.in(&st, o.i), u.Value.in(&st, o.i); {
			case v < 0 || !u.Clock && v > maxValue:
				return abort(), true
			case u.Clock:
				st.Clocks[target] = int64(v) * Unit
			default:
				st.Variables[target] = int8(v)
			}
		}
		st.Locations[o.process] = int8(o.Target)
	}
	if s.invariants(&st) == Undefined {
		return abort(), true
	}
	action := "tau"
	if first := step[0]; first.Sync.Direction != "" {
		if action = s.channelName(first.Sync.Channel, strconv.Itoa(first.cell)); s.Open {
			action += first.Sync.Direction
		}
	}
	return Move{action, st}, s.legal(&st)
}
