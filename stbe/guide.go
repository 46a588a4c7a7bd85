package stbe

import (
	"errors"
	"math/bits"

	"muppa/internal/engine/explore"
)

// A guide suggests zones to expand out of their turn. Breadth first drowns long
// before it gets to a difference that lies deep, so three other orders take turns
// with it. They change how soon a verdict is found, never which.
type guide struct {
	active   bool
	novelty  explore.Novelty
	lostWith [2][]bool // by state
	families []int32   // by zone; 0 for none
	sizes    []family
	founded  [2]int32 // families so far, by whether an alternative answer founded them
	parted   int      // zones in families
}

// A family is the zones behind one step in which the two sides part.
type family struct{ rank, size int32 }

const (
	// novelLane gets to the edit: states that show something new, nearest first.
	novelLane explore.Lane = 1 + iota
	// familyLane looks around each parting breadth first, longest around the first.
	familyLane
	// repeatLane tries a line of attack that has won against one answer on the others,
	// and goes on from the end of a lead.
	repeatLane
)

// maxGuided is where the models are most likely bisimilar, and guidance only costs.
const maxGuided = 200_000

// start begins to guide a game that has only its first zone.
func (u *guide) start() {
	u.novelty.Reset()
	u.active, u.lostWith = true, [2][]bool{u.lostWith[left][:0], u.lostWith[right][:0]}
	u.families, u.sizes, u.founded, u.parted = append(u.families[:0], 0), append(u.sizes[:0], family{}), [2]int32{}, 0
}

// lead makes the game follow a path first, as far as both sides can together.
func (g *game) lead(path *explore.Path) {
	z := g.root.Zones[0]
	for i := 1; i < len(path.States); i++ {
		from := z
		if g.err() != nil && !errors.Is(g.err(), ErrEffort) {
			return
		} else if g.graph.Take(from) {
			g.expand(from)
			g.noteLoss(from)
		}
		for _, e := range from.Node.Out {
			if to := from.After(e); to != nil && to.Node.Data.together && path.Has(i, to.Node.Data.states[left].Cells()) {
				z = to
			}
		}
		if z == from {
			break
		}
	}
	g.graph.Suggest(z, repeatLane, 0)
}

// noteLoss remembers the states of a zone that has lost valuations.
func (g *game) noteLoss(z *zone) {
	u := &g.guide
	if !u.active || len(g.lost.Of(z)) == 0 {
		return
	}
	for s, st := range z.Node.Data.states {
		if more := int(st.ID) + 1 - len(u.lostWith[s]); more > 0 {
			u.lostWith[s] = append(u.lostWith[s], make([]bool, more)...)
		}
		u.lostWith[s][st.ID] = true
	}
}

// follow follows an answer from a zone, and returns the zone after it.
func (g *game) follow(from *zone, a *answer) *zone {
	known := g.graph.ZoneIDs()
	z := g.graph.Follow(a.edge, from)
	if u := &g.guide; u.active && z != nil && int(z.ID) == known {
		u.suggest(&g.graph, from, z, a.alternative)
		u.active = known < maxGuided
	}
	return z
}

func (u *guide) suggest(graph *explore.Graph[pair], from, z *zone, alternative bool) {
	before, p := &from.Node.Data, &z.Node.Data
	const estimates = 64
	estimate := min(z.Node.Estimate, estimates-1)
	width := u.novelty.Width(2*estimate, before.states[left].Cells(), p.states[left].Cells(), z.Zone, from.Node.Estimate != z.Node.Estimate)
	if !p.together {
		width = min(width, u.novelty.Width(1, before.states[right].Cells(), p.states[right].Cells(), z.Zone, before.together))
	}
	graph.Suggest(z, novelLane, width*estimates+estimate)

	number := u.families[from.ID]
	switch {
	case p.together:
		number = 0
	case number == 0 && (alternative || before.together):
		founded := &u.founded[0]
		if alternative {
			founded = &u.founded[1]
		}
		*founded++
		number, u.sizes = int32(len(u.sizes)), append(u.sizes, family{rank: *founded})
	}
	if u.families = append(u.families, number); number == 0 {
		return
	}
	f := &u.sizes[number]
	f.size++
	u.parted++
	graph.Suggest(z, familyLane, bits.Len64(uint64(f.rank)*uint64(f.size)))
	for s, st := range p.states {
		if int(st.ID) < len(u.lostWith[s]) && u.lostWith[s][st.ID] {
			graph.Suggest(z, repeatLane, 0)
		}
	}
}
