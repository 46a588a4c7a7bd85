package ta

import (
	"encoding/binary"
	"slices"
)

// A Difference says where two systems that share their states can part.
type Difference struct {
	a, b     *System
	distance [][]int32 // by process and location; nil for a process that both leave as it is
}

// Diff returns the difference of two systems, nil unless they share their states.
func Diff(a, b *System) *Difference {
	if !a.SharesStates(b) {
		return nil
	}
	return &Difference{a: a, b: b}
}

// None reports whether the two networks make the same edit.
func (d *Difference) None() bool {
	return slices.EqualFunc(d.a.net.patches, d.b.net.patches, func(p, q patch) bool {
		return p.Place == q.Place && p.Location.equal(q.Location)
	})
}

// Places returns where a process must be for either system to behave otherwise
// than the origin.
func (d *Difference) Places() []Place {
	var places []Place
	for _, s := range slices.Concat(d.a.net.sites, d.b.net.sites) {
		if d.a.net.original(s.Place) != nil {
			places = append(places, s.Place)
		}
	}
	return places
}

// Distance returns how many edges some process must at least take from a state
// to be at one of the [Difference.Places], or [Far] if none ever can.
func (d *Difference) Distance(st *State) int32 {
	if st.Aborted() {
		return Far
	}
	if d.distance == nil {
		goals := make([][]LocationID, d.a.net.Processes())
		for _, place := range d.Places() {
			goals[place.Process] = append(goals[place.Process], place.Location)
		}
		d.distance = make([][]int32, len(goals))
		for p, g := range d.a.net.graphs() {
			if goals[p] != nil {
				d.distance[p] = g.distances(goals[p])
			}
		}
	}
	nearest := int32(Far)
	for p, distance := range d.distance {
		if l := st.Location(ProcessID(p)); int(l) < len(distance) {
			nearest = min(nearest, distance[l])
		} else if distance != nil {
			return 0 // a new location
		}
	}
	return nearest
}

// SameGraphs reports whether each process has bisimilar graphs in the two
// networks when labels are read as plain symbols. The systems are then
// bisimilar too: related locations offer the same labels to their partners.
func (d *Difference) SameGraphs() bool {
	for p := range ProcessID(d.a.net.Processes()) {
		edited := func(q patch) bool { return q.Place.Process == p }
		if (slices.ContainsFunc(d.a.net.patches, edited) || slices.ContainsFunc(d.b.net.patches, edited)) && !d.sameGraph(p) {
			return false
		}
	}
	return true
}

// A symbolGraph is the reachable part of two versions of a process, side by side.
type symbolGraph struct {
	locations []*Location
	edges     [][]symbolEdge
	symbols   map[*Label]uint32
	labels    []*Label
}

type symbolEdge struct {
	symbol uint32
	target int
}

// add adds a version and returns the number of its initial location.
func (g *symbolGraph) add(n *Network, p ProcessID) int {
	start, initial := len(g.locations), n.processes[p].Initial
	numbers := map[LocationID]int{initial: start}
	g.locations = append(g.locations, n.Location(p, initial))
	for i := start; i < len(g.locations); i++ {
		var edges []symbolEdge
		for _, e := range g.locations[i].Edges {
			if _, seen := numbers[e.Target]; !seen {
				numbers[e.Target] = len(g.locations)
				g.locations = append(g.locations, n.Location(p, e.Target))
			}
			edges = append(edges, symbolEdge{g.symbol(e.Label), numbers[e.Target]})
		}
		g.edges = append(g.edges, edges)
	}
	return start
}

func (g *symbolGraph) symbol(l *Label) uint32 {
	symbol, ok := g.symbols[l]
	if !ok {
		i := slices.IndexFunc(g.labels[:min(len(g.labels), maxEdgeSearch)], func(o *Label) bool { return l.equal(o, nil) })
		if i < 0 {
			i, g.labels = len(g.labels), append(g.labels, l)
		}
		symbol = uint32(i)
		g.symbols[l] = symbol
	}
	return symbol
}

// maxRefinements bounds the rounds, of which a long chain needs one a location.
const maxRefinements = 256

// sameGraph decides by partition refinement.
func (d *Difference) sameGraph(p ProcessID) bool {
	g := symbolGraph{symbols: map[*Label]uint32{}}
	a, b := g.add(d.a.net, p), g.add(d.b.net, p)
	block, blocks := g.firstBlocks(d.a.reading, p)
	for range maxRefinements {
		if block[a] != block[b] {
			break
		}
		before := blocks
		if block, blocks = g.refine(block); blocks == before {
			return true
		}
	}
	return false
}

// firstBlocks groups the locations by invariant, urgency and what is observed.
func (g *symbolGraph) firstBlocks(r *Reading, p ProcessID) ([]uint32, int) {
	var kinds []*Location
	block := make([]uint32, len(g.locations))
	for i, l := range g.locations {
		kind := &Location{Urgency: l.Urgency, Invariant: l.Invariant}
		if r.sees(p, l.Name) {
			kind.Name = l.Name
		}
		k := slices.IndexFunc(kinds, kind.sameNode)
		if k < 0 {
			k, kinds = len(kinds), append(kinds, kind)
		}
		block[i] = uint32(k)
	}
	return block, len(kinds)
}

func (g *symbolGraph) refine(block []uint32) ([]uint32, int) {
	finer, numbers := make([]uint32, len(block)), map[string]uint32{}
	var offers []uint64
	var key []byte
	for i, edges := range g.edges {
		offers = offers[:0]
		for _, e := range edges {
			offers = append(offers, uint64(e.symbol)<<32|uint64(block[e.target]))
		}
		slices.Sort(offers)
		key = binary.AppendUvarint(key[:0], uint64(block[i]))
		for _, offer := range slices.Compact(offers) {
			key = binary.AppendUvarint(key, offer)
		}
		number, ok := numbers[string(key)]
		if !ok {
			number = uint32(len(numbers))
			numbers[string(key)] = number
		}
		finer[i] = number
	}
	return finer, len(numbers)
}
