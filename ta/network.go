// Package ta defines networks of timed automata and what they mean.
//
// A [Network] is immutable. A mutant is a network that shares all of another,
// its origin, but for a few replaced locations; [Network.Edit] makes one, and
// [Network.Rebase] finds that form for a network that was built separately.
//
// The [Semantics] of a network under a [Reading] is the seam on which every analysis
// builds. For a discrete state, a [Stepper] gives the invariant, whether time may pass,
// the observations and the successors. Data, synchronisation, urgency and priorities all
// end there, so UPPAAL's semantics is written once. A [System] keeps what a stepper has
// computed, for the analyses that come back to the same states again and again.
package ta

import (
	"slices"
	"sync"
	"sync/atomic"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A ProcessID is the position of a process in the system line.
type ProcessID int32

// A LocationID is the position of a location in its process.
type LocationID int32

// A Network is a set of processes over shared variables and clocks.
type Network struct {
	*Layout
	processes []*Process

	origin  *Network // itself, unless there are patches
	patches []patch  // sorted by place
	sites   []site
	graphs  func() []*graph // of the origin's processes

	meta     *metaAnalysis // of the origin; nil without meta variables
	symmetry *Symmetry
	declared *summaries // for any state
	lazy     *lazy
}

// lazy holds what is worked out about one network when it is first needed.
type lazy struct {
	plans         atomic.Pointer[[]editedPlan] // by patch
	keptPlans     atomic.Int32                 // of an origin: how many of its edits have those
	reachableOnce sync.Once
	reachable     *summaries
}

// A Layout is the memory of a network.
type Layout struct {
	Variables []Variable
	Constants []int32
	Clocks    []string // names; the first is the reference clock
}

// A Variable is one cell of the discrete state.
type Variable struct {
	Name    string
	Initial int32
	Range   expr.Range // of its type; Initial may lie outside if the model gives none
	Meta    bool       // see [Network.Transient]
}

// values returns the range that holds every value of the variable.
func (v *Variable) values() expr.Range {
	if v.Range == (expr.Range{}) {
		return expr.AnyInt()
	}
	return expr.Range{Low: min(v.Range.Low, v.Initial), High: max(v.Range.High, v.Initial)}
}

// A Process is one automaton of a network.
type Process struct {
	Name      string
	Priority  int32
	Initial   LocationID
	Locations []*Location
}

// Urgency says how a location restricts what may happen next.
type Urgency uint8

// The kinds of location.
const (
	Plain     Urgency = iota
	Urgent            // time stands still
	Committed         // and the next step must leave a committed location
)

// A Location is a node of a process with the edges that leave it.
type Location struct {
	Key       string // identifies the location across versions of a model
	Name      expr.Name
	Urgency   Urgency
	Invariant Condition
	Edges     []Edge
}

// An Edge leads to a location of the same process.
type Edge struct {
	Target LocationID
	*Label
}

// A Label is what an edge tests and does. Edges may share one.
type Label struct {
	Guard  Condition
	Sync   *Sync // nil on an internal edge
	Update *expr.Expr
}

// receivesBroadcast reports whether a move also depends on where the edge is not enabled.
func (l *Label) receivesBroadcast() bool {
	return l.Sync != nil && !l.Sync.Send && l.Sync.Channels[0].Broadcast
}

// A Sync is one half of a synchronisation.
type Sync struct {
	Send     bool
	Channels []Channel  // one, or the cells of an array
	Index    *expr.Expr // chooses among them; nil for the first
}

// A Channel is a single channel or one cell of an array.
type Channel struct {
	Name              expr.Name
	Priority          int32 // relative to the default level
	Broadcast, Urgent bool
}

// A Condition is a conjunction, read from left to right. Once the variables are
// known it is a convex set of clock values.
type Condition []Term

// A Term is a test of the variables or, if it has a Bound, the constraint
// I − J ≤ Bound.
type Term struct {
	When   *expr.Expr // if set, the term counts only where this holds
	Test   *expr.Expr
	I, J   ClockRef
	Bound  *expr.Expr
	Strict bool
}

// A ClockRef is a clock, or a cell of a clock array that the variables choose.
// The zero value is the reference clock.
type ClockRef struct {
	First  dbm.Clock
	Others int32      // how many clocks after First Choice may yield
	Choice *expr.Expr // nil for First
}

// Summarise returns what code over the layout may do in any state.
func (l *Layout) Summarise(code *expr.Expr) *expr.Summary { return l.memory().Summarise(code) }

func (l *Layout) memory() expr.Memory {
	return expr.Memory{Variables: len(l.Variables), Constants: l.Constants, Range: func(cell int) expr.Range { return l.Variables[cell].values() }}
}

// Code returns the expressions of a term, in the order in which they are read.
// Those that it lacks are nil.
func (t *Term) Code() [5]*expr.Expr {
	return [...]*expr.Expr{t.When, t.Test, t.I.Choice, t.J.Choice, t.Bound}
}

// New returns the network of the processes.
func New(layout *Layout, processes []*Process) *Network {
	n := &Network{Layout: layout, processes: processes, declared: &summaries{memory: layout.memory()}}
	n.lazy = new(lazy)
	n.origin, n.meta = n, newMetaAnalysis(n)
	n.graphs = sync.OnceValue(func() []*graph {
		graphs := make([]*graph, len(processes))
		for p, process := range processes {
			graphs[p] = newGraph(n, process)
		}
		return graphs
	})
	return n
}

// Processes is the number of processes.
func (n *Network) Processes() int { return len(n.processes) }

// ProcessName returns the name that the system line gives a process.
func (n *Network) ProcessName(p ProcessID) string { return n.processes[p].Name }

// Origin returns the network that n is an edit of, or n itself.
func (n *Network) Origin() *Network { return n.origin }

// Location returns a location of a process.
func (n *Network) Location(p ProcessID, l LocationID) *Location {
	if i := n.patchIndex(Place{p, l}); i >= 0 {
		return n.patches[i].Location
	}
	return n.processes[p].Locations[l]
}

// Reachable returns the locations of a process that its edges lead to. It leaves out
// one that an edit has removed, as a file with that edit would.
func (n *Network) Reachable(p ProcessID) []*Location {
	initial := n.processes[p].Initial
	seen, found := map[LocationID]bool{initial: true}, []*Location{n.Location(p, initial)}
	for i := 0; i < len(found); i++ {
		for _, e := range found[i].Edges {
			if !seen[e.Target] {
				seen[e.Target], found = true, append(found, n.Location(p, e.Target))
			}
		}
	}
	return found
}

// fixed returns the constraint of a term that does not depend on the variables.
func (t *Term) fixed() (dbm.Constraint, bool) {
	if t.When != nil || !t.Bound.IsConst() || t.I.Choice != nil || t.J.Choice != nil {
		return dbm.Constraint{}, false
	}
	return dbm.Constraint{I: t.I.First, J: t.J.First, Bound: dbm.NewBound(t.Bound.K, t.Strict)}, true
}

// Timed reports whether c compares a clock.
func (c Condition) Timed() bool {
	return slices.ContainsFunc(c, func(t Term) bool { return t.Bound != nil })
}
