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

	monitor       Monitor
	extrapolation Extrapolation
	byState       []*Node[Situation] // the first of each state's chain
	limits        []dbm.LUBounds
	byDim         []dbm.LUBounds
	guard         []dbm.Constraint
	step          []dbm.Source
	charged       int // of the system's work
	forward       int // the work of Run
	dims          Dims
	invariant     []dbm.Constraint
}

// A Situation is a discrete state of a system and of its monitor.
type Situation struct {
	State   *ta.State
	Monitor int
	Dims    Dims // the system's clocks, then the monitor's

	next     *Node[Situation]
	followed []bool // by move
}

// NewReach starts the zone graph of a system. The monitor may be nil.
func NewReach(ctx context.Context, system *ta.System, monitor Monitor, extrapolation Extrapolation, budget Budget) *Reach {
	if monitor == nil {
		monitor = new(Idle)
	}
	r := &Reach{System: system, monitor: monitor, extrapolation: extrapolation}
	r.limits, r.dims = make([]dbm.LUBounds, r.Clocks()), make(Dims, r.Clocks())
	r.Reset(ctx, budget, system.TotalBytes)
	if initial, legal := system.Initial(); legal {
		r.Start(r.node(initial, monitor.Initial()))
	}
	return r
}

// Forward is the work that exploring has taken.
func (r *Reach) Forward() int { return r.forward }

// Clocks is the number of clocks of the system and the monitor together.
func (r *Reach) Clocks() int {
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
	r.monitor.Bounds(monitor, r.limits[r.System.Clocks():])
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

// Run explores until nothing is left. It fails if the budget or a limit of the system is reached.
func (r *Reach) Run() error {
	r.charged = r.System.Work()
	defer func(before int) { r.forward += r.Work() - before }(r.Work())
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
		}
		r.connect(z)
		r.Charge(r.System.Work() - r.charged)
		r.charged = r.System.Work()
		for _, e := range z.Node.Out {
			r.Follow(e, z)
		}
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
		own := len(r.guard)
		for _, reaction := range r.monitor.Step(s.Monitor, s.State.Cells(), m.Effect, r.System.Cells(m.Target)) {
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

// SymbolicOf returns a zone of a [Reach] as a symbolic state.
func SymbolicOf(z *Zone[Situation]) Symbolic {
	return Symbolic{z.Zone, z.Node.Data.Dims, z.Node.Invariant, z.Node.Delays}
}
