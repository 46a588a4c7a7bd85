package ta

import (
	"sync"
	"sync/atomic"
)

// A graph holds what is worked out once about a process of an origin.
type graph struct {
	origin  *Network
	process *Process
	into    [][]arrival            // by target
	plans   []atomic.Pointer[plan] // by location, made on first use
	uses    func() []clockUses
	ids     func() map[string]LocationID
}

// An arrival is an edge seen from its target.
type arrival struct {
	source LocationID
	label  *Label
}

func newGraph(origin *Network, process *Process) *graph {
	g := &graph{origin: origin, process: process, into: make([][]arrival, len(process.Locations)), plans: make([]atomic.Pointer[plan], len(process.Locations))}
	for l, location := range process.Locations {
		for _, e := range location.Edges {
			g.into[e.Target] = append(g.into[e.Target], arrival{LocationID(l), e.Label})
		}
	}
	g.uses = sync.OnceValue(g.findUses)
	g.ids = sync.OnceValue(func() map[string]LocationID {
		ids := make(map[string]LocationID, len(process.Locations))
		for l, location := range process.Locations {
			ids[location.Key] = LocationID(l)
		}
		return ids
	})
	return g
}

func (g *graph) plan(l LocationID) *plan {
	p := g.plans[l].Load()
	if p == nil {
		p = g.origin.newPlan(g.process.Locations[l], nil, nil)
		g.plans[l].Store(p)
	}
	return p
}

// number gives each location the id that its key has here, or a new one.
func (g *graph) number(locations []*Location) []LocationID {
	ids, own := make([]LocationID, len(locations)), g.process.Locations
	fresh := LocationID(len(own))
	for l, location := range locations {
		if l < len(own) && own[l].Key == location.Key {
			ids[l] = LocationID(l)
		} else if id, ok := g.ids()[location.Key]; ok {
			ids[l] = id
		} else {
			ids[l] = fresh
			fresh++
		}
	}
	return ids
}

// Far is the distance to what cannot be reached.
const Far = 1 << 30

// distances returns the least number of edges from each location to a goal.
func (g *graph) distances(goals []LocationID) []int32 {
	distance := make([]int32, len(g.into))
	for l := range distance {
		distance[l] = Far
	}
	queue := make([]LocationID, 0, len(distance))
	for _, l := range goals {
		if int(l) < len(distance) && distance[l] != 0 {
			distance[l], queue = 0, append(queue, l)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, in := range g.into[queue[i]] {
			if distance[in.source] == Far {
				distance[in.source], queue = distance[queue[i]]+1, append(queue, in.source)
			}
		}
	}
	return distance
}
