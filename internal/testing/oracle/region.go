package oracle

import "slices"

// maxRegions bounds a region graph. A question that needs more has no answer.
const maxRegions = 20_000

// A product runs one or two systems side by side, in one time.
type product struct {
	systems   []*System
	clocks    []productClock
	diagonals [2]bool // by system
	nodes     []position
	numbers   map[string]int
}

// A productClock is a clock of one of the systems.
type productClock struct {
	system, index int
	ceiling       int64 // all values above it satisfy the same constraints
}

// A position is a concrete state of each system. It stands for its region.
type position [2]State

func (p *position) clock(x productClock) *int64 { return &p[x.system].Clocks[x.index] }

func newProduct(systems ...*System) *product {
	g := &product{systems: systems, numbers: map[string]int{}}
	for i, s := range systems {
		var ceiling int
		ceiling, g.diagonals[i] = s.ceiling()
		for x := range s.Clocks {
			g.clocks = append(g.clocks, productClock{i, x, int64(ceiling) * Unit})
		}
	}
	return g
}

func (x Number) magnitude() (m int) {
	for base := 0; base == 0 || base <= maxValue && x.Base != nothing; base++ {
		m = max(m, x.of(base), -x.of(base))
	}
	return m
}

// ceiling returns the largest number that a clock can be compared with.
func (s *System) ceiling() (ceiling int, diagonals bool) {
	set := 0
	for _, e := range s.edges() {
		for _, u := range e.Updates {
			if u.Clock {
				set = max(set, u.Value.magnitude())
			}
		}
	}
	atoms := s.atoms()
	for i := range s.Observed {
		atoms = append(atoms, &s.Observed[i])
	}
	for _, a := range atoms {
		if a.timed() {
			ceiling = max(ceiling, a.Bound.magnitude())
		}
		if a.Kind == diagonal {
			// After y = c, the constraint x - y < b reads x < b + c.
			ceiling, diagonals = max(ceiling, a.Bound.magnitude()+set), true
		}
	}
	return ceiling, diagonals
}

// class tells apart the whole numbers up to a magnitude, and the gaps between them.
func class(v, limit int64) byte {
	v = max(-limit-1, min(limit+1, v)) + limit + Unit
	return byte(v/Unit + (v+Unit-1)/Unit)
}

// region returns a name that the positions of one region share.
func (g *product) region(p position) string {
	name := make([]byte, 0, 64)
	for _, st := range p {
		name = append(name, byte(truth(st.Aborted)))
		for _, cell := range append(st.Locations[:], st.Variables[:]...) {
			name = append(name, byte(cell))
		}
	}
	for i, x := range g.clocks {
		name = append(name, class(*p.clock(x), x.ceiling))
		for _, y := range g.clocks[:i] {
			difference := *p.clock(x) - *p.clock(y)
			switch {
			case *p.clock(x) <= x.ceiling && *p.clock(y) <= y.ceiling:
				name = append(name, class(difference, max(x.ceiling, y.ceiling)))
			case x.system == y.system && g.diagonals[x.system]:
				name = append(name, class(difference, x.ceiling))
			}
		}
	}
	return string(name)
}

// spacing is the distance between the fractions of a node's clocks.
const spacing = Unit / 100

// number returns the node of a position's region. A new one has its fractions
// spread out in the same order, so that there is room to delay between them.
func (g *product) number(p position) int {
	name := g.region(p)
	if n, known := g.numbers[name]; known {
		return n
	}
	fractions := []int64{0}
	for _, x := range g.clocks {
		fractions = append(fractions, *p.clock(x)%Unit)
	}
	slices.Sort(fractions)
	for _, x := range g.clocks {
		fraction := *p.clock(x) % Unit
		*p.clock(x) += int64(slices.Index(fractions, fraction))*spacing - fraction
	}
	g.numbers[name], g.nodes = len(g.nodes), append(g.nodes, p)
	return len(g.nodes) - 1
}

// instant is a delay that leaves a node's region only if every delay does.
const instant = spacing / 2

// untilNext returns a delay from a node into the next region; where all clocks are
// above their ceilings, into the same one.
func (g *product) untilNext(p position) int64 {
	delay := int64(Unit)
	for _, x := range g.clocks {
		switch v := *p.clock(x); {
		case v > x.ceiling || p[x.system].Aborted:
		case v%Unit == 0:
			return instant
		default:
			delay = min(delay, Unit-v%Unit)
		}
	}
	return delay
}
