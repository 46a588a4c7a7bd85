package explore

import (
	"context"
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// A Reach is the zone graph of one system, with monitors running beside it. It has
// no root if the system has no legal initial state.
type Reach struct {
	Graph[Situation]
	System *ta.System

	monitor   Monitor
	extrapolation  Extrapolation
	byState   []*Node[Situation] // the first of each state's chain
	limits    []dbm.LUBounds
	byDim     []dbm.LUBounds
	guard     []dbm.Constraint
	step      []dbm.Source
	dims      Dims
	invariant []dbm.Constraint
	novelty   Novelty
}

// A Situation is a discrete state of a system and of its monitor.
type Situation struct {
	State   *ta.State
	Monitor int
	Dims    Dims // the system's clocks, then the monitor's

	next     *Node[Situation]
	followed []bool // by move
}

// A Monitor is a deterministic timed automaton that watches the moves of a
// system and never blocks one. Its clocks are numbered after the system's, and
// it starts in state 0.
type Monitor interface {
	Clocks() int
	// Bounds fills in the limits of the monitor's clocks, [ta.Dead] for dead ones.
	Bounds(state int, limits []dbm.LUBounds)
	// Step returns how the monitor follows a move. The guards cover all clock values.
	Step(state int, from *ta.State, m *ta.Move) []Reaction
}

// A Reaction is what a monitor does on a move where a guard holds.
type Reaction struct {
	Guard  []dbm.Constraint
	Resets []ta.Reset
	State  int
}

// NewReach starts the zone graph of a system. The monitor may be nil.
func NewReach(ctx context.Context, system *ta.System, monitor Monitor, extrapolation Extrapolation, budget Budget) *Reach {
	r := &Reach{System: system, monitor: monitor, extrapolation: extrapolation}
	r.limits, r.dims = make([]dbm.LUBounds, r.Clocks()), make(Dims, r.Clocks())
	r.Reset(ctx, budget, system.TotalBytes)
	r.convex = extrapolation == Convex
	if initial, legal := system.Initial(); legal {
		r.Start(r.node(initial, 0))
	}
	return r
}

// Clocks is the number of clocks of the system and the monitor together.
func (r *Reach) Clocks() int {
	if r.monitor == nil {
		return r.System.Clocks()
	}
	return r.System.Clocks() + r.monitor.Clocks()
}

func (r *Reach) node(st *ta.State, monitor int) *Node[Situation] {
	for int(st.ID) >= len(r.byState) {
		r.byState = append(r.byState, nil)
	}
	for n := r.byState[st.ID]; n != nil; n = n.Data.next {
		if n.Data.Monitor == monitor {
			return n
		}
		r.Spend(0)
	}
	r.System.Bounds(st, r.limits, r.extrapolation.observes())
	if r.monitor != nil {
		r.monitor.Bounds(monitor, r.limits[r.System.Clocks():])
	}
	r.byDim = r.dims.Number(r.limits, append(r.byDim[:0], dbm.LUBounds{}))
	r.extrapolation.apply(r.byDim)
	r.invariant = r.dims.Map(r.invariant[:0], st.Invariant)
	n := r.Add(Node[Situation]{
		Data:      Situation{State: st, Monitor: monitor, Dims: r.Keep(r.dims), next: r.byState[st.ID]},
		Invariant: r.invariant,
		Bounds:    r.byDim,
		Delays:    !st.Frozen(),
	})
	r.byState[st.ID] = n
	return n
}

// Run explores until nothing is left, and shows each zone to visit, unless that is
// nil, before it follows the zone's edges. It fails if the budget or a limit of the system is reached.
func (r *Reach) Run(visit func(*Zone[Situation])) error {
	for {
		if err := r.System.Err(); err != nil {
			return err
		}
		if err := r.Err(); err != nil {
			return err
		}
		z := r.Next()
		if z == nil {
			return nil
		} else if visit != nil {
			visit(z)
		}
		r.connect(z)
		for _, e := range z.Node.Out {
			known := r.ZoneIDs()
			if to := r.Follow(e, z); guidedFrom <= known && known < guidedUntil && r.ZoneIDs() > known {
				r.guide(z, to)
			}
		}
	}
}

// Breadth first is the cheapest way to a whole graph. One that grows large may never
// be whole, so for a while what is new gets ahead.
const guidedFrom, guidedUntil = 20_000, 90_000

func (r *Reach) guide(from, z *Zone[Situation]) {
	if z.ID == guidedFrom {
		r.novelty.Reset()
	}
	if width := r.novelty.Width(0, from.Node.Data.State, z.Node.Data.State, z.Zone, false); width < Familiar {
		r.Suggest(z, 1, width)
	}
}

// connect adds the edges of the moves that z may be the first to enable. The
// label of an edge is the number of its move.
func (r *Reach) connect(z *Zone[Situation]) {
	n := z.Node
	s, moves := &n.Data, n.Data.State.Moves()
	if s.followed == nil {
		s.followed = r.flags.Make(len(moves))
		r.Expect(n, len(moves))
	}
	for i := range moves {
		if s.followed[i] {
			continue
		}
		m := &moves[i]
		if r.guard = s.Dims.Map(r.guard[:0], m.Guard); !z.Admits(r.guard...) {
			continue
		}
		s.followed[i] = true
		reactions, own := []Reaction{{}}, len(r.guard)
		if r.monitor != nil {
			reactions = r.monitor.Step(s.Monitor, s.State, m)
		}
		for _, reaction := range reactions {
			to, resets := r.node(r.System.State(m.Target), reaction.State), m.Resets
			if len(reaction.Resets) > 0 {
				resets = slices.Concat(resets, reaction.Resets)
			}
			r.guard, r.step = s.Dims.Map(r.guard[:own], reaction.Guard), append(r.step[:0], dbm.Source{})
			for x, dim := range to.Data.Dims {
				if dim != 0 {
					r.step = append(r.step, s.Dims.Source(resets, dbm.Clock(x)))
				}
			}
			r.Connect(n, Edge[Situation]{To: to, Guard: r.guard, Step: r.step, Label: int32(i)})
		}
	}
}
