// Package oracle is a second opinion for tests: small random networks, and a slow,
// obvious account of what they mean.
//
// A [Network] is plain data that can be written as a UPPAAL model. Its semantics
// runs on concrete states, and every question is answered on the region graph of
// Alur and Dill (1994): bisimilarity on that of the product, after Čerāns (1992).
// The package imports nothing of muppa, so agreeing with it tests the front end,
// the semantics and the zones at once.
package oracle

import "slices"

// The size of the largest network.
const (
	maxProcesses = 3
	maxVariables = 2
	maxClocks    = 4
	maxValue     = 2 // of a variable or a select; the least is 0
)

// A Network is a system of processes over global clocks, variables and channels.
// Parts are named by their positions: x0, v0, c0, T0, P0 and L0.
type Network struct {
	Clocks     int
	ClockArray bool  // the clocks are x[0], x[1] and so on, and may have any index
	Variables  []int // their initial values
	Channels   []Channel
	Templates  []Template
	Processes  []Process // by rising priority
}

// A Channel is a channel, or an array of them if it has a Size.
type Channel struct {
	Size              int
	Broadcast, Urgent bool
	Priority          int // -1, 0 for the default level, or 1
}

// A Process is an instance of a template.
type Process struct{ Template, Priority int }

// A Template is an automaton that starts in its first location.
type Template struct {
	Locations []Location
	Edges     []Edge
}

// A Location is a node of a template.
type Location struct {
	Urgent, Committed bool // never both
	Invariant         []Atom
}

// An Edge stands for one edge for each value of i in [0, Select].
type Edge struct {
	Source, Target int
	Select         int
	Guard          []Atom
	Sync           Sync
	Updates        []Update
}

// A Sync is half of a synchronisation, or none if it has no Direction.
type Sync struct {
	Direction string // "!" or "?"
	Channel   int
	Index     Number // if the channel is an array
}

// An Update sets the clock or variable whose number is Target.
type Update struct {
	Clock         bool
	Target, Value Number
}

// A Number is (Base + Plus) % Modulus, where a Modulus of 0 is left out.
type Number struct {
	Base          Base
	Plus, Modulus int
}

// A Base is the part of a number that can vary.
type Base int

// The bases. Variable k is firstVariable + k.
const (
	nothing Base = iota
	selected
	firstVariable
)

// An Atom is an expression over a state.
type Atom struct {
	Kind  AtomKind
	If    Base // if set, the atom reads "If == 1 imply ..."
	A, B  Number
	Sign  string // of a comparison
	Bound Number

	// These make a guard or invariant fault where a variable or select is 0.
	Divisor  Base // if set, the bound or the clock's index divides by it, to no other effect
	Else     Base // if set, the comparison is followed by "or 2 / Else == 2"
	Spelling int  // chooses among the ways to write these
}

// An AtomKind is the form of an [Atom].
type AtomKind int

// The forms of atom. Only those that are observed are of the kinds inside and value.
const (
	data     AtomKind = iota // A Sign Bound
	clock                    // clock A Sign Bound
	diagonal                 // clock A - clock B Sign Bound
	inside                   // process A is in location B
	quotient                 // 2 / A Sign Bound, which faults where A is 0
	value                    // A itself
)

func (a Atom) timed() bool { return a.Kind == clock || a.Kind == diagonal }

// A View says how a network runs and what is seen of it besides actions.
type View struct {
	Open     bool // Process runs alone
	Process  int
	Observed []Atom
}

func (n Network) clone() Network {
	n.Variables, n.Channels = slices.Clone(n.Variables), slices.Clone(n.Channels)
	n.Templates, n.Processes = slices.Clone(n.Templates), slices.Clone(n.Processes)
	for i := range n.Templates {
		t := &n.Templates[i]
		t.Locations, t.Edges = slices.Clone(t.Locations), slices.Clone(t.Edges)
		for l := range t.Locations {
			t.Locations[l].Invariant = slices.Clone(t.Locations[l].Invariant)
		}
		for e := range t.Edges {
			t.Edges[e] = t.Edges[e].clone()
		}
	}
	return n
}

func (e Edge) clone() Edge {
	e.Guard, e.Updates = slices.Clone(e.Guard), slices.Clone(e.Updates)
	return e
}

// Untimed returns the system without the atoms that compare clocks.
func (s System) Untimed() System {
	s.Network, s.Observed = s.clone(), slices.DeleteFunc(slices.Clone(s.Observed), Atom.timed)
	for _, e := range s.edges() {
		e.Guard = slices.DeleteFunc(e.Guard, Atom.timed)
	}
	for _, t := range s.Templates {
		for l := range t.Locations {
			t.Locations[l].Invariant = slices.DeleteFunc(t.Locations[l].Invariant, Atom.timed)
		}
	}
	return s
}

// edges lists the edges of all templates.
func (n Network) edges() (edges []*Edge) {
	for _, t := range n.Templates {
		for i := range t.Edges {
			edges = append(edges, &t.Edges[i])
		}
	}
	return edges
}

// atoms lists the atoms of all guards and invariants.
func (n Network) atoms() (atoms []*Atom) {
	add := func(list []Atom) {
		for i := range list {
			atoms = append(atoms, &list[i])
		}
	}
	for _, e := range n.edges() {
		add(e.Guard)
	}
	for _, t := range n.Templates {
		for _, l := range t.Locations {
			add(l.Invariant)
		}
	}
	return atoms
}
