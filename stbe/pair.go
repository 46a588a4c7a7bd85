package stbe

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A side is one of the two models.
type side uint8

const (
	left side = iota
	right
)

func (s side) other() side { return 1 - s }

type (
	node = explore.Node[pair]
	zone = explore.Zone[pair]
)

// A pair is a discrete state of the product. Every live clock on the left has a
// dimension of its own; one on the right shares it where the two are equal.
type pair struct {
	states   [2]*ta.State
	dims     [2]explore.Dims
	answers  [2][]*answer // by move, the answers opened so far, in that order; nil until the pair is played
	together bool         // the same state, with equal clocks
	next     *node        // with the same states but other dims
}

// An outcome is what is known of a pair without playing it.
type outcome uint8

const (
	open outcome = iota
	lost         // the states are observed differently
	safe         // they are the same, and no edit can be reached
)

// An answer pairs a move of each side.
type answer struct {
	moves       [2]int32
	outcome     outcome
	total       bool                // the two guards are the same
	alternative bool                // it was not the first to be tried
	edge        *explore.Edge[pair] // if the outcome is open
	next        [2]*answer          // to the same move of a side
}

// matchClocks finds for each clock on the right the one of its name on the left.
func (g *game) matchClocks() {
	a, b := g.systems[left].Network(), g.systems[right].Network()
	g.twins = g.twins[:0]
	for y, name := range b.Clocks {
		if y >= len(a.Clocks) || a.Clocks[y] != name {
			y = max(0, slices.Index(a.Clocks, name))
		}
		g.twins = append(g.twins, dbm.Clock(y))
	}
	for s, system := range g.systems {
		n := system.Clocks()
		g.limits[s], g.dims[s] = slices.Grow(g.limits[s][:0], n)[:n], slices.Grow(g.dims[s][:0], n)[:n]
	}
}

// enter returns the node of two states, and leaves in g.step how its dimensions
// get their values from those of a pair through the resets.
func (g *game) enter(states [2]*ta.State, from *[2]explore.Dims, resets [2][]ta.Reset) (*node, outcome) {
	if states[left] != states[right] && !states[left].Observed().SameDiscrete(states[right].Observed()) {
		return nil, lost
	}
	if states[left].Aborted() {
		return nil, safe
	}
	key := uint64(states[left].ID)<<32 | uint64(states[right].ID)
	first := g.pairs[key]
	if first != nil {
		copy(g.dims[left], first.Data.dims[left])
		copy(g.dims[right], first.Data.dims[right])
	} else {
		g.findLive(states)
	}
	together := g.share(from, resets)
	for n := first; n != nil; n = n.Data.next {
		if slices.Equal(n.Data.dims[right], g.dims[right]) {
			return n, open
		}
	}
	estimate := 0
	if together = together && g.difference != nil && states[left].ID == states[right].ID; together {
		if estimate = int(g.difference.Distance(states[left])); estimate == ta.Far {
			return nil, safe
		}
	}
	if first != nil {
		g.fillLimits(states)
	}
	n := g.add(states, first, estimate)
	n.Data.together, g.pairs[key] = together, n
	return n, open
}

func (g *game) fillLimits(states [2]*ta.State) {
	for s, system := range g.systems {
		// Two sides seldom differ in an observed clock, and its constants can multiply the zones.
		system.Bounds(states[s], g.limits[s], false)
	}
}

// findLive numbers the live clocks of each side on its own.
func (g *game) findLive(states [2]*ta.State) {
	g.fillLimits(states)
	for s := range g.systems {
		g.byDim = g.dims[s].Number(g.limits[s], append(g.byDim[:0], dbm.LUBounds{}))
	}
}

// share chooses the dimensions of the live clocks on the right. It reports
// whether each has that of its twin, where the twin is live.
func (g *game) share(from *[2]explore.Dims, resets [2][]ta.Reset) (together bool) {
	g.step = append(g.step[:0], dbm.Source{})
	for x, dim := range g.dims[left] {
		if dim != 0 {
			g.step = append(g.step, from[left].Source(resets[left], dbm.Clock(x)))
		}
	}
	own, dims := len(g.step), g.dims[right]
	together = true
	for y, live := range dims {
		if live == 0 {
			continue
		}
		source, twin := from[right].Source(resets[right], dbm.Clock(y)), g.dims[left][g.twins[y]]
		if twin != 0 && g.step[twin] == source {
			dims[y] = twin
			continue
		}
		together, dims[y] = together && twin == 0, 0
		for dim := 1; dim < own && dims[y] == 0; dim++ {
			if g.step[dim] == source && !slices.Contains(dims[:y], dbm.Clock(dim)) {
				dims[y] = dbm.Clock(dim)
			}
		}
		if dims[y] == 0 {
			dims[y], g.step = dbm.Clock(len(g.step)), append(g.step, source)
		}
	}
	return together
}

// add makes the node for the dimensions and limits that have just been found.
func (g *game) add(states [2]*ta.State, next *node, estimate int) *node {
	p := pair{states: states, next: next}
	g.byDim = slices.Grow(g.byDim[:0], len(g.step))
	limits := g.byDim[:len(g.step)]
	for dim := range limits {
		limits[dim] = ta.Dead()
	}
	g.guard[left] = g.guard[left][:0]
	for s, dims := range g.dims {
		if p.dims[s] = p.dims[left]; !slices.Equal(p.dims[s], dims) {
			p.dims[s] = g.graph.Keep(dims)
		}
		for x, dim := range dims {
			limits[dim] = limits[dim].Join(g.limits[s][x])
		}
		if g.guard[right] = dims.Map(g.guard[right][:0], states[s].Invariant); !slices.Equal(g.guard[left], g.guard[right]) {
			g.guard[left] = append(g.guard[left], g.guard[right]...)
		}
	}
	// Where the sides compare one clock differently, it also matters where a guard fails.
	for y, dim := range g.dims[right] {
		if x := g.twins[y]; dim != 0 && g.dims[left][x] == dim && g.limits[left][x] != g.limits[right][y] {
			limits[dim] = limits[dim].Symmetric()
		}
	}
	return g.graph.Add(node{
		Data: p, Invariant: g.guard[left], Bounds: limits,
		Delays: !states[left].Frozen() && !states[right].Frozen(), Estimate: estimate,
	})
}
