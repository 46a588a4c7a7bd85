// Package explore is the zone graph on which every analysis runs.
//
// A node is a discrete state, of one system or of a product, with the zones that
// have been reached there. The forward pass, in [Graph], widens zones and so may
// reach too much: it only chooses where to look, and alone it proves only what
// is not reachable. The backward pass, in [Set], is exact inside those zones,
// since the successors of each lie inside the zones of its targets. So any
// widening is sound, whatever the constraints, and it can only cost time.
package explore

import (
	"context"

	"muppa/dbm"
	"muppa/internal/slab"
)

// A Node is a discrete state. Its zones have one dimension for each of Limits.
type Node[T any] struct {
	Data      T
	Invariant []dbm.Constraint
	Limits    []dbm.Limits // for widening; the first is that of the reference clock
	Delays    bool         // time may pass
	Estimate  int          // of the steps from here to what is looked for

	ID    int
	Zones []*Zone[T] // none includes another
	In    []*Edge[T]
	depth int
}

// A Zone is a symbolic state. It is closed under the delays that its node allows.
type Zone[T any] struct {
	dbm.Zone
	Node     *Node[T]
	Expanded bool // [Graph.Next] has handed it out
	Mark     int  // free for the caller
	covered  bool
	depth    int
}

// An Edge is a step between two nodes.
type Edge[T any] struct {
	From, To *Node[T]
	Guard    []dbm.Constraint // implies the target's invariant after the step
	Step     []dbm.Source     // for each dimension of the target
	Label    int              // free for the caller
}

// A Graph is a zone graph that grows on demand. The zero value is ready for Reset.
type Graph[T any] struct {
	Meter
	Nodes []*Node[T]

	// Scratch holds zones until the caller resets it. The slabs hold slices
	// for as long as the graph lives.
	Scratch     dbm.Arena
	Constraints slab.Slab[dbm.Constraint]
	Limits      slab.Slab[dbm.Limits]
	Dimensions  slab.Slab[dbm.Clock]

	waiting   queue[*Zone[T]]
	kept      dbm.Arena
	passing   dbm.Arena // for one call of Follow
	nodes     slab.Slab[Node[T]]
	zones     slab.Slab[Zone[T]]
	edges     slab.Slab[Edge[T]]
	zoneLists slab.Slab[*Zone[T]]
	edgeLists slab.Slab[*Edge[T]]
	steps     slab.Slab[dbm.Source]
	flags     slab.Slab[bool]
	held      int
}

// Reset empties the graph, keeping its memory, and starts a new budget. That of
// memory also covers the bytes that other reports.
func (g *Graph[T]) Reset(ctx context.Context, budget Budget, other func() int) {
	g.Meter = Meter{ctx: ctx, budget: budget.OrDefault(), bytes: func() int { return g.Bytes() + other() }}
	g.pause = g.budget.States
	g.Nodes, g.held = g.Nodes[:0], 0
	g.waiting.reset()
	for _, store := range g.stores() {
		store.Reset()
	}
}

type store interface {
	Reset()
	Bytes() int
}

func (g *Graph[T]) stores() [13]store {
	return [...]store{
		&g.Scratch, &g.Constraints, &g.Limits, &g.Dimensions, &g.flags, &g.kept, &g.passing,
		&g.nodes, &g.zones, &g.edges, &g.zoneLists, &g.edgeLists, &g.steps,
	}
}

// Bytes is about the memory that the graph holds.
func (g *Graph[T]) Bytes() int {
	n := g.held + 8*cap(g.Nodes)
	for _, store := range g.stores() {
		n += store.Bytes()
	}
	return n
}

// Hold counts memory that lies outside the graph against its budget.
func (g *Graph[T]) Hold(bytes int) { g.held += bytes }

// Add adds a node with no zone yet.
func (g *Graph[T]) Add(node Node[T]) *Node[T] {
	node.ID = len(g.Nodes)
	n := g.nodes.New(node)
	g.Nodes = append(g.Nodes, n)
	return n
}

// Connect adds an edge. It copies the guard and the step.
func (g *Graph[T]) Connect(edge Edge[T]) *Edge[T] {
	edge.Guard, edge.Step = g.Constraints.Clone(edge.Guard), g.steps.Clone(edge.Step)
	e := g.edges.New(edge)
	e.To.In = g.edgeLists.Append(e.To.In, e)
	g.Spend(len(e.Step))
	return e
}

// Start reaches a node with all clocks at 0, where its invariant must hold.
func (g *Graph[T]) Start(n *Node[T]) { g.arrive(n, g.passing.Origin(len(n.Limits)), 0) }

// Follow reaches the target of an edge from a zone, if the guard lets it.
func (g *Graph[T]) Follow(e *Edge[T], from *Zone[T]) {
	g.passing.Reset()
	g.Spend(from.Dim())
	if z, ok := g.passing.Inside(from.Zone, e.Guard); ok {
		g.arrive(e.To, g.passing.Image(z, e.Step), from.depth+1)
	}
}

func (g *Graph[T]) arrive(n *Node[T], z dbm.Zone, depth int) {
	// The node's zones are closed under delay, so most arrivals end here, before
	// the costly widening.
	for _, old := range n.Zones {
		if old.Includes(z) {
			return
		}
	}
	if n.Delays {
		z.Up()
	}
	z.Widen(n.Limits)
	z.Constrain(n.Invariant...)
	if len(n.Zones) == 0 {
		n.depth = depth
	}
	kept := n.Zones[:0]
	for _, old := range n.Zones {
		if old.covered = z.Includes(old.Zone); old.covered {
			// Overtake the successors of the smaller zone, which are now wasted work.
			depth = min(depth, old.depth)
		} else {
			kept = append(kept, old)
		}
	}
	zone := g.zones.New(Zone[T]{Zone: g.kept.Clone(z), Node: n, depth: depth})
	n.Zones = g.zoneLists.Append(kept, zone)
	g.waiting.push(depth+n.Estimate, zone)
	g.states++
	g.Spend(z.Dim() + len(kept)/z.Dim())
}

// Next returns a zone whose edges are yet to be followed, nil if there is none.
func (g *Graph[T]) Next() *Zone[T] {
	for {
		z, ok := g.waiting.pop()
		if !ok {
			return nil
		}
		if !z.covered {
			z.Expanded = true
			return z
		}
	}
}
