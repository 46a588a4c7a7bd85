package oracle

import (
	"slices"
	"strings"
)

// A Formula is a condition on states.
type Formula struct {
	Connective string // "&&", "||", "imply", "not", "deadlock", or none for an atom
	Operands   []Formula
	Atom       Atom
}

// A Query is "Kind P", or "P --> Q".
type Query struct {
	Kind string // "E<>", "A[]", "E[]", "A<>" or "-->"
	P, Q Formula
}

// QueryText writes a query in UPPAAL's language.
func (n Network) QueryText(q Query) string {
	if q.Kind == "-->" {
		return n.formulaText(q.P) + " --> " + n.formulaText(q.Q)
	}
	return q.Kind + " " + n.formulaText(q.P)
}

func (n Network) formulaText(f Formula) string {
	var parts []string
	for _, operand := range f.Operands {
		parts = append(parts, "("+n.formulaText(operand)+")")
	}
	switch f.Connective {
	case "":
		return n.Text(f.Atom)
	case "deadlock", "not":
		return f.Connective + strings.Join(parts, "")
	default:
		return strings.Join(parts, " "+f.Connective+" ")
	}
}

func (f Formula) atoms() (atoms []Atom) {
	if f.Connective == "" {
		return []Atom{f.Atom}
	}
	for _, operand := range f.Operands {
		atoms = append(atoms, operand.atoms()...)
	}
	return atoms
}

// A graph is the reachable regions of one system. Node 0 is the initial one.
type graph struct {
	*product
	actions [][]int
	delay   []int // the next region, or -1
}

// explore returns nil if the graph is too large.
func explore(p *product, start State, afterDelay func(*State)) *graph {
	g, s := &graph{product: p}, p.systems[0]
	g.number(position{start})
	for n := 0; n < len(g.nodes); n++ {
		if n == maxRegions {
			return nil
		}
		var targets []int
		for _, m := range s.Moves(g.nodes[n][0]) {
			targets = append(targets, g.number(position{m.Target}))
		}
		next := -1
		if later, can := s.Delay(g.nodes[n][0], g.untilNext(g.nodes[n])); can {
			afterDelay(&later)
			next = g.number(position{later})
		}
		g.actions, g.delay = append(g.actions, targets), append(g.delay, next)
	}
	return g
}

// Answers returns "holds", "violated" or "error" for each query, or nil if the
// region graph is too large.
func (s *System) Answers(queries []Query) []string {
	seeing := *s
	seeing.Observed = nil
	for _, q := range queries {
		seeing.Observed = slices.Concat(seeing.Observed, q.P.atoms(), q.Q.atoms())
	}
	start, legal := s.Start()
	if !legal {
		return slices.Repeat([]string{"error"}, len(queries))
	}
	g := explore(newProduct(&seeing), start, func(*State) {})
	if g == nil {
		return nil
	}
	answers := make([]string, len(queries))
	for i, q := range queries {
		answers[i] = g.answer(q)
	}
	return answers
}

// answer lets a run that does not abort decide. Without one, an abort among the states
// that the query ranges over makes it an error.
func (g *graph) answer(q Query) string {
	size := len(g.nodes)
	sound, p, notP, notQ := make([]bool, size), make([]bool, size), make([]bool, size), make([]bool, size)
	for n, at := range g.nodes {
		left, right := g.evaluate(q.P, n), 0
		if q.Kind == "-->" {
			right = g.evaluate(q.Q, n)
		}
		if !at[0].Aborted && left != Undefined && right != Undefined {
			sound[n], p[n], notP[n], notQ[n] = true, left != 0, left == 0, right == 0
		}
	}
	within, restricted := map[string][]bool{"E[]": p, "A<>": notP}[q.Kind]
	if !restricted {
		within = sound
	}
	reached := g.reached(within)
	shown, aborts := false, false
	stays := g.lasting(slices.Clone(map[string][]bool{"E[]": p, "A<>": notP, "-->": notQ}[q.Kind]))
	for _, n := range reached {
		aborts = aborts || !sound[n]
		switch q.Kind {
		case "E<>":
			shown = shown || p[n]
		case "A[]":
			shown = shown || notP[n]
		case "-->":
			shown = shown || p[n] && stays[n]
		default:
			shown = stays[0]
		}
	}
	switch {
	case !shown && aborts:
		return "error"
	case shown == (q.Kind[0] == 'E'):
		return "holds"
	default:
		return "violated"
	}
}

// reached lists the nodes that a path leads to on which all earlier ones are in a set.
func (g *graph) reached(set []bool) []int {
	list, seen := []int{0}, map[int]bool{0: true, -1: true}
	for i := 0; i < len(list); i++ {
		n := list[i]
		for _, next := range append(slices.Clip(g.actions[n]), g.delay[n]) {
			if set[n] && !seen[next] {
				list, seen[next] = append(list, next), true
			}
		}
	}
	return list
}

// Aborts reports whether the system can abort, and whether the region graph was small
// enough to tell.
func (s *System) Aborts() (aborts, known bool) {
	answers := s.Answers([]Query{{Kind: "A[]", P: Formula{Connective: "||", Operands: []Formula{
		{Connective: "deadlock"}, {Connective: "not", Operands: []Formula{{Connective: "deadlock"}}},
	}}}})
	return answers != nil && answers[0] == "error", answers != nil
}

func (g *graph) evaluate(f Formula, n int) int {
	switch f.Connective {
	case "":
		return f.Atom.in(&g.nodes[n][0], 0)
	case "deadlock":
		return truth(g.deadlocked(n))
	}
	switch first := g.evaluate(f.Operands[0], n); {
	case first == Undefined:
		return Undefined
	case f.Connective == "not":
		return 1 - first
	case (first == 0) == (f.Connective == "||"):
		return g.evaluate(f.Operands[1], n)
	default:
		return truth(f.Connective != "&&")
	}
}

func (g *graph) deadlocked(n int) bool {
	return len(g.actions[n]) == 0 && (g.delay[n] == -1 || g.delay[n] == n || g.deadlocked(g.delay[n]))
}

// lasting keeps the nodes of a set from which a maximal path stays in it. Such a
// path goes on for ever, or ends where neither action nor next region is left.
func (g *graph) lasting(set []bool) []bool {
	for changed := true; changed; {
		changed = false
		for n := range slices.Backward(set) {
			ends := len(g.actions[n]) == 0 && g.delay[n] == -1
			if set[n] && !ends && !g.leadsInto(n, set) {
				set[n], changed = false, true
			}
		}
	}
	return set
}

func (g *graph) leadsInto(n int, set []bool) bool {
	return g.delay[n] != -1 && set[g.delay[n]] || slices.ContainsFunc(g.actions[n], func(m int) bool { return set[m] })
}

// TimeLock reports whether a state can be reached from which no run lets time
// diverge, and whether the region graph was small enough to tell. The system must
// have a legal initial state and not be able to abort.
func (s *System) TimeLock() (locks, known bool) {
	// One more clock ticks after each time unit, and time diverges on a run with
	// infinitely many ticks.
	ticking, tick := *s, s.Clocks
	ticking.Clocks++
	p := newProduct(&ticking)
	p.clocks[tick].ceiling = Unit
	start, _ := s.Start()
	g := explore(p, start, func(st *State) { st.Clocks[tick] %= Unit })
	if g == nil {
		return false, false
	}
	for diverges := slices.Repeat([]bool{true}, len(g.nodes)); ; {
		again := make([]bool, len(g.nodes))
		for changed := true; changed; {
			changed = false
			for n, next := range slices.Backward(g.delay) {
				ticks := next != -1 && g.nodes[next][0].Clocks[tick] == 0
				if !again[n] && (ticks && diverges[next] || g.leadsInto(n, again)) {
					again[n], changed = true, true
				}
			}
		}
		if slices.Equal(again, diverges) {
			return slices.Contains(diverges, false), true
		}
		diverges = again
	}
}
