// Package explore is the zone graph on which every analysis runs.
//
// A node is a discrete state, of one system or of a product, with the zones that
// have been reached there. The forward pass, in [Graph], extrapolates zones and so may
// reach too much: it only chooses where to look, and alone it proves only what
// is not reachable. The backward pass, in [Set], is exact inside those zones,
// since the successors of each by an edge lie inside one zone of its target. So any
// extrapolation is sound, whatever the constraints, and it can only cost time.
package explore

import (
	"context"

	"muppa/dbm"
	"muppa/internal/engine/slab"
)

// A Node is a discrete state. Its zones have one dimension for each of Bounds.
type Node[T any] struct {
	Data      T
	Invariant []dbm.Constraint
	Bounds    []dbm.LUBounds // for extrapolation; the first is that of the reference clock
	Delays    bool           // time may pass
	Estimate  int            // of the steps from here to what is looked for

	ID       int
	Zones    []*Zone[T] // none includes another
	Out      []*Edge[T]
	outlines []dbm.Outline // of the zones, once they are many
}

// A Zone is a symbolic state. It is closed under the delays that its node allows.
type Zone[T any] struct {
	dbm.Zone
	Node *Node[T]
	ID   int32

	depth int32
	taken bool        // by Next
	cover *Zone[T]    // the larger one that has taken its place
	out   []*Zone[T]  // by edge
	in    *inbound[T] // a ring, so that a cover takes it over in one step
}

type inbound[T any] struct {
	from *Zone[T]
	next *inbound[T]
}

// An Edge is a step between two nodes.
type Edge[T any] struct {
	To     *Node[T]
	Guard  []dbm.Constraint // implies the target's invariant after the step
	Step   []dbm.Source     // for each dimension of the target
	Label  int32            // free for the caller
	number int32
}

// After returns the zone that holds the successors of z by an edge of its node,
// nil unless [Graph.Follow] has found some.
func (z *Zone[T]) After(e *Edge[T]) *Zone[T] {
	if int(e.number) >= len(z.out) {
		return nil
	}
	to := &z.out[e.number]
	for *to != nil && (*to).cover != nil {
		if further := (*to).cover.cover; further != nil {
			(*to).cover = further
		}
		*to = (*to).cover
	}
	return *to
}

// Sources yields the zones that have z after some edge, some of them repeatedly.
func (z *Zone[T]) Sources(yield func(*Zone[T]) bool) {
	for a := z.in; a != nil && (a.from.cover != nil || yield(a.from)) && a.next != z.in; {
		a = a.next
	}
}

// join adds a ring of arrivals to those of z.
func (z *Zone[T]) join(ring *inbound[T]) {
	if z.in == nil {
		z.in = ring
	} else if ring != nil {
		z.in.next, ring.next = ring.next, z.in.next
	}
}

// A Graph is a zone graph that grows on demand. The zero value is ready for Reset.
type Graph[T any] struct {
	Meter
	Nodes []*Node[T]
	Root  *Node[T] // nil until Start

	Scratch dbm.Arena // holds zones until the caller resets it

	constraints slab.Pool[dbm.Constraint]
	limits      slab.Pool[dbm.LUBounds]
	dims        slab.Pool[dbm.Clock]
	waiting     [lanes]queue[*Zone[T]]
	turn        Lane
	guided      bool
	kept        dbm.Arena
	passing     dbm.Arena // for one call of Follow
	nodes       slab.Slab[Node[T]]
	zones       slab.Slab[Zone[T]]
	edges       slab.Slab[Edge[T]]
	zoneLists   slab.Slab[*Zone[T]]
	edgeLists   slab.Slab[*Edge[T]]
	steps       slab.Pool[dbm.Source]
	flags       slab.Slab[bool]
	arrivals    slab.Slab[inbound[T]]
	outlines    slab.Slab[dbm.Outline]
	held        int
	added       int32
	covered     []*Zone[T]
	inherit     func(cover *Zone[T], covered []*Zone[T]) // for the set that is being worked out
	setBytes    func() int
}

// Reset empties the graph, keeping its memory, and starts a new budget. That of
// memory also covers the bytes that other reports.
func (g *Graph[T]) Reset(ctx context.Context, budget Budget, other func() int) {
	g.start(ctx, budget, func() int { return g.Bytes() + other() })
	g.Nodes, g.Root, g.held, g.added, g.inherit, g.setBytes = g.Nodes[:0], nil, 0, 0, nil, nil
	if g.Scratch.Allow == nil {
		g.Scratch.Allow = g.allow
	}
	g.turn, g.guided = 0, false
	for lane := range g.waiting {
		g.waiting[lane].reset()
	}
	for _, s := range g.stores() {
		s.Reset()
	}
}

type storage interface {
	Reset()
	Bytes() int
}

func (g *Graph[T]) stores() [15]storage {
	return [...]storage{
		&g.Scratch, &g.constraints, &g.limits, &g.dims, &g.flags, &g.kept, &g.passing,
		&g.nodes, &g.zones, &g.edges, &g.zoneLists, &g.edgeLists, &g.steps, &g.arrivals, &g.outlines,
	}
}

// Bytes is about the memory that the graph holds.
func (g *Graph[T]) Bytes() int {
	n := g.held + 8*cap(g.Nodes)
	for _, s := range g.stores() {
		n += s.Bytes()
	}
	if g.setBytes != nil {
		n += g.setBytes()
	}
	return n
}

// Zones yields the zones of all nodes.
func (g *Graph[T]) Zones(yield func(*Zone[T]) bool) {
	for _, n := range g.Nodes {
		for _, z := range n.Zones {
			if !yield(z) {
				return
			}
		}
	}
}

// ZoneIDs is one more than the largest ID of a zone.
func (g *Graph[T]) ZoneIDs() int { return int(g.added) }

// Hold counts memory that lies outside the graph against its budget.
func (g *Graph[T]) Hold(bytes int) { g.held += bytes }

// Keep returns a copy that lasts as long as the graph.
func (g *Graph[T]) Keep(dims Dims) Dims { return g.dims.Share(dims) }

// Add adds a node with no zone yet. It copies the invariant and the limits.
func (g *Graph[T]) Add(node Node[T]) *Node[T] {
	node.ID, node.Invariant, node.Bounds = len(g.Nodes), g.constraints.Share(node.Invariant), g.limits.Share(node.Bounds)
	n := g.nodes.New(node)
	g.Nodes = append(g.Nodes, n)
	return n
}

// Expect makes room for the edges that a node is likely to get.
func (g *Graph[T]) Expect(n *Node[T], edges int) { n.Out = g.edgeLists.Raw(edges)[:0] }

// Connect adds an edge from a node. It copies the guard and the step.
func (g *Graph[T]) Connect(from *Node[T], edge Edge[T]) *Edge[T] {
	edge.Guard, edge.Step, edge.number = g.constraints.Share(edge.Guard), g.steps.Share(edge.Step), int32(len(from.Out))
	e := g.edges.New(edge)
	from.Out = g.edgeLists.Append(from.Out, e)
	g.Spend(len(e.Step))
	return e
}

// Start reaches the root with all clocks at 0, where its invariant must hold.
func (g *Graph[T]) Start(root *Node[T]) {
	g.Root = root
	g.arrive(root, g.passing.Origin(len(root.Bounds)), 0)
}

// Follow reaches the target of an edge from a zone, if the guard lets it, and
// returns the zone that is after it.
func (g *Graph[T]) Follow(e *Edge[T], from *Zone[T]) *Zone[T] {
	if to := from.After(e); to != nil {
		return to
	}
	g.passing.Reset()
	g.Spend(from.Dim())
	z, ok := g.passing.Inside(from.Zone, e.Guard)
	if !ok {
		return nil
	}
	to := g.arrive(e.To, g.passing.Image(z, e.Step), from.depth+1)
	if int(e.number) >= len(from.out) {
		out := g.zoneLists.Make(cap(from.Node.Out))
		copy(out, from.out)
		from.out = out
	}
	a := g.arrivals.New(inbound[T]{from: from})
	from.out[e.number], a.next = to, a
	to.join(a)
	return to
}

func (g *Graph[T]) arrive(n *Node[T], z dbm.Zone, depth int32) *Zone[T] {
	// The node's zones are closed under delay, so most arrivals end here, before
	// the costly extrapolation.
	if old := g.including(n, z); old != nil {
		if g.guided && !old.taken && depth < old.depth {
			old.depth = depth
			g.waiting[0].push(int(depth)+n.Estimate, old)
		}
		return old
	}
	if n.Delays {
		z.Up()
	}
	z.Extrapolate(n.Bounds)
	z.Constrain(n.Invariant...)
	zone := g.zones.New(Zone[T]{Zone: g.kept.Clone(z), Node: n, ID: g.added, depth: depth})
	g.insert(zone)
	for _, old := range g.covered {
		old.cover = zone
		zone.join(old.in)
	}
	if len(g.covered) > 0 && g.inherit != nil {
		g.inherit(zone, g.covered)
	}
	g.waiting[0].push(int(zone.depth)+n.Estimate, zone)
	g.states++
	g.added++
	g.Spend(z.Dim())
	return zone
}

// A Lane is one order of the waiting zones. All are in lane 0, breadth first.
type Lane uint8

const lanes = 4

// Suggest puts a zone in another lane too, where low priorities come first.
func (g *Graph[T]) Suggest(z *Zone[T], lane Lane, priority int) {
	g.guided = true
	g.waiting[lane].push(priority, z)
}

// Take takes a zone out of its turn, and reports whether it was still waiting.
func (g *Graph[T]) Take(z *Zone[T]) bool {
	waiting := !z.taken && z.cover == nil
	z.taken = true
	return waiting
}

// Next returns a zone whose edges are yet to be followed, nil if there is none.
// The lanes take turns.
func (g *Graph[T]) Next() *Zone[T] {
	for {
		lane := g.turn
		if g.guided {
			g.turn = (lane + 1) % lanes
		}
		for z, ok := g.waiting[lane].pop(); ok; z, ok = g.waiting[lane].pop() {
			if g.Take(z) {
				return z
			}
		}
		if lane == 0 {
			return nil
		}
	}
}
