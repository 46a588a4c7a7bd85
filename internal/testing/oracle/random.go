package oracle

import (
	"math/rand/v2"
	"slices"
)

// A Generator draws networks, and things to ask of them. Each seed turns on its own
// few features: with all of them at once, most networks would stop at the first step.
type Generator struct {
	*rand.Rand
	largest int // clock constant

	diagonals, setsClocks, variableBounds, implications, faults, selects, urgency, lowerInvariants bool

	mixed bool // guards and invariants may fault, before and behind their clock constraints
}

// NewGenerator returns a generator that the seed alone decides.
func NewGenerator(seed uint64) *Generator {
	g := &Generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.largest = 1 + g.IntN(3)
	g.diagonals, g.setsClocks, g.variableBounds, g.implications = g.oneIn(3), g.oneIn(3), g.oneIn(3), g.oneIn(3)
	g.faults, g.selects, g.urgency, g.lowerInvariants = g.oneIn(6), g.oneIn(3), g.oneIn(2), g.oneIn(8)
	g.mixed = seed%4 == 3
	return g
}

func (g *Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func constant(c int) Number { return Number{Plus: c} }

// Network draws a network. Few are kept in which little happens.
func (g *Generator) Network() Network {
	for {
		if n := g.anyNetwork(); g.oneIn(30) || g.lively(n) {
			return n
		}
	}
}

// lively reports whether a random run goes on for a while and gets to most locations.
func (g *Generator) lively(n Network) bool {
	s := System{n, View{Open: len(n.Processes) == 1}}
	st, legal := s.Start()
	visited, locations, actions := map[[2]int]bool{}, 0, 0
	for step := 0; step < 40 && legal && !st.Aborted; step++ {
		for p := range n.Processes {
			visited[[2]int{p, int(st.Locations[p])}] = true
		}
		if later, can := s.Delay(st, int64(g.IntN(3))*Unit/2); can {
			st = later
		}
		if moves := s.Moves(st); len(moves) > 0 {
			st, actions = pick(g, moves...).Target, actions+1
		}
	}
	for p := range n.Processes {
		locations += len(s.template(p).Locations)
	}
	return actions >= 4 && 4*len(visited) >= 3*locations
}

func (g *Generator) anyNetwork() Network {
	n := Network{Clocks: pick(g, 1, 1, 2, 2, 2, 2, 3), ClockArray: g.oneIn(5)}
	for range g.IntN(maxVariables + 1) {
		n.Variables = append(n.Variables, pick(g, 0, 0, 1))
	}
	channelLevels, processLevels := g.oneIn(4), g.oneIn(4)
	for range pick(g, 1, 1, 2, 2, 3) {
		c := Channel{Size: pick(g, 0, 0, 0, 2), Broadcast: g.oneIn(2), Urgent: g.urgency && g.oneIn(3)}
		if channelLevels {
			c.Priority = g.IntN(3) - 1
		}
		n.Channels = append(n.Channels, c)
	}
	processes, priority := 1+g.IntN(maxProcesses), 0
	for p := range processes {
		if p == 0 || !g.oneIn(5) {
			n.Templates = append(n.Templates, g.template(&n, 2+g.IntN(5-processes)))
		}
		priority += truth(processLevels && g.oneIn(2))
		n.Processes = append(n.Processes, Process{len(n.Templates) - 1, priority})
	}
	return n.defined()
}

// defined drops the clock guards on urgent channels, which have no meaning.
func (n Network) defined() Network {
	for _, e := range n.edges() {
		if e.Sync.Direction != "" && n.Channels[e.Sync.Channel].Urgent {
			e.Guard = slices.DeleteFunc(e.Guard, Atom.timed)
		}
	}
	return n
}

func (g *Generator) template(n *Network, locations int) Template {
	var t Template
	for l := range locations {
		t.Locations = append(t.Locations, g.location(n))
		// Most locations can be reached and left.
		t.Edges = append(t.Edges, g.edge(n, l, (l+1)%locations))
	}
	for range g.IntN(locations + 2) {
		t.Edges = append(t.Edges, g.edge(n, g.IntN(locations), g.IntN(locations)))
	}
	// An illegal initial state ends a test early, so it is made rare.
	start, _ := (&System{Network: *n, Open: true, Process: -1}).Start()
	if first := &t.Locations[0]; !allHold(first.Invariant, &start, 0) && !g.oneIn(20) {
		first.Invariant = nil
	}
	return t
}

func (g *Generator) location(n *Network) Location {
	var l Location
	if g.urgency && g.oneIn(5) {
		l.Urgent = g.oneIn(2)
		l.Committed = !l.Urgent
	}
	for range pick(g, 0, 0, 0, 0, 1, 1, 1, 2) {
		signs := []string{"<", "<=", "<="}
		if g.lowerInvariants {
			signs = append(signs, ">=", ">")
		}
		if len(n.Variables) > 0 && g.oneIn(6) {
			l.Invariant = append(l.Invariant, g.dataAtom(n, 0))
		} else {
			l.Invariant = append(l.Invariant, g.clockAtom(n, 0, signs...))
		}
		if a := &l.Invariant[len(l.Invariant)-1]; g.mixed && g.oneIn(2) {
			*a = g.fragile(n, 0, *a)
			a.Else = nothing // time alone could lead into its fault, which muppa leaves undecided
		}
	}
	return l
}

func (g *Generator) edge(n *Network, source, target int) Edge {
	e := Edge{Source: source, Target: target}
	if g.selects && g.oneIn(3) {
		e.Select = 1 + g.IntN(maxValue)
	}
	for range pick(g, 0, 0, 1, 1, 1, 2) {
		e.Guard = append(e.Guard, g.guardAtom(n, e.Select))
	}
	e.Sync = g.sync(n, e.Select)
	for range pick(g, 0, 1, 1, 2, 2) {
		e.Updates = append(e.Updates, g.update(n, e.Select))
	}
	return e
}

// base draws a variable or, given an edge with a select, its value.
func (g *Generator) base(n *Network, selects int) Base {
	switch {
	case selects > 0 && g.oneIn(2):
		return selected
	case len(n.Variables) == 0:
		return nothing
	default:
		return firstVariable + Base(g.IntN(len(n.Variables)))
	}
}

// below draws a number in [0, limit), which varies if it may.
func (g *Generator) below(n *Network, selects, limit int, varies bool) Number {
	if varies {
		return Number{g.base(n, selects), g.IntN(limit), limit}
	}
	return constant(g.IntN(limit))
}

func (g *Generator) clock(n *Network, selects int) Number {
	return g.below(n, selects, n.Clocks, n.ClockArray && g.oneIn(2))
}

func (g *Generator) guardAtom(n *Network, selects int) (a Atom) {
	if (len(n.Variables) > 0 || selects > 0) && g.oneIn(3) {
		a = g.dataAtom(n, selects)
	} else {
		a = g.clockAtom(n, selects, "<", "<=", "==", ">=", ">=", ">")
	}
	if g.mixed && g.oneIn(2) {
		return g.fragile(n, selects, a)
	}
	return a
}

// fragile returns the atom with a part that may fault.
func (g *Generator) fragile(n *Network, selects int, a Atom) Atom {
	a.Spelling = g.IntN(12)
	if g.oneIn(3) {
		a.Divisor = g.base(n, selects)
	}
	if a.Divisor == nothing || g.oneIn(2) {
		a.Else = g.base(n, selects)
	}
	return a
}

func (g *Generator) dataAtom(n *Network, selects int) Atom {
	return Atom{
		Kind: data, A: Number{Base: g.base(n, selects)},
		Sign: pick(g, "<=", "==", "!=", "!=", ">="), Bound: g.below(n, selects, maxValue+1, g.oneIn(5)),
	}
}

func (g *Generator) clockAtom(n *Network, selects int, signs ...string) Atom {
	a := Atom{Kind: clock, A: g.clock(n, selects), Sign: pick(g, signs...), Bound: constant(g.IntN(g.largest + 1))}
	if a.Sign == "<" && a.Bound.Plus == 0 && !g.oneIn(10) {
		a.Bound.Plus++
	}
	if g.variableBounds && g.oneIn(2) {
		a.Bound = Number{Base: g.base(n, selects), Plus: g.IntN(2)}
	}
	if g.diagonals && n.Clocks > 1 && g.oneIn(3) {
		a.Kind, a.B = diagonal, Number{Plus: (a.A.Plus + 1 + g.IntN(n.Clocks-1)) % n.Clocks}
		a.Bound.Plus -= g.IntN(2)
	}
	if g.implications && g.oneIn(3) {
		a.If = g.base(n, selects)
	}
	return a
}

func (g *Generator) sync(n *Network, selects int) Sync {
	s := Sync{Direction: pick(g, "", "!", "?"), Channel: g.IntN(len(n.Channels))}
	if s.Index = g.below(n, selects, 2, g.oneIn(2)); g.faults && g.oneIn(3) {
		s.Index = Number{Base: g.base(n, 0)}
	}
	return s
}

func (g *Generator) update(n *Network, selects int) Update {
	u := Update{Clock: len(n.Variables) == 0 || g.oneIn(2)}
	if u.Clock {
		u.Target = g.clock(n, selects)
	} else {
		u.Target = constant(g.IntN(len(n.Variables)))
	}
	if !u.Clock || g.setsClocks && g.oneIn(2) {
		u.Value = g.below(n, selects, maxValue+1, g.oneIn(2))
	}
	if u.Value.Base != nothing && g.faults && g.oneIn(2) {
		u.Value.Plus, u.Value.Modulus = pick(g, -1, 1), 0
	}
	return u
}

// View draws a way to run a network and some things to observe.
func (g *Generator) View(n Network) View {
	v := View{Open: g.oneIn(4) || len(n.Processes) == 1 && !g.oneIn(3)}
	if v.Open {
		v.Process = g.IntN(len(n.Processes))
	}
	for range pick(g, 0, 0, 1, 2, 3) {
		if len(n.Variables) > 0 && g.oneIn(3) {
			v.Observed = append(v.Observed, Atom{Kind: value, A: Number{Base: g.base(&n, 0)}})
		} else {
			v.Observed = append(v.Observed, g.observedAtom(&n))
		}
	}
	return v
}

func (g *Generator) observedAtom(n *Network) Atom {
	switch {
	case g.oneIn(3):
		return g.clockAtom(n, 0, "<", "<=", "==", "!=", ">=", ">")
	case len(n.Variables) > 0 && g.oneIn(3):
		a := g.dataAtom(n, 0)
		if g.oneIn(8) {
			a.Kind = quotient
		}
		return a
	}
	p := g.IntN(len(n.Processes))
	return Atom{Kind: inside, A: constant(p), B: constant(g.IntN(len(n.Templates[n.Processes[p].Template].Locations)))}
}

// Query draws a query about a network.
func (g *Generator) Query(n Network) Query {
	return Query{pick(g, "E<>", "A[]", "E[]", "A<>", "-->"), g.formula(&n, 2), g.formula(&n, 2)}
}

func (g *Generator) formula(n *Network, depth int) Formula {
	switch {
	case g.oneIn(10):
		return Formula{Connective: "deadlock"}
	case depth == 0 || g.oneIn(3):
		return Formula{Atom: g.observedAtom(n)}
	case g.oneIn(4):
		return Formula{Connective: "not", Operands: []Formula{g.formula(n, depth-1)}}
	}
	return Formula{Connective: pick(g, "&&", "||", "imply"), Operands: []Formula{g.formula(n, depth-1), g.formula(n, depth-1)}}
}
