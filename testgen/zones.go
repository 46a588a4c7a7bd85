package testgen

import (
	"cmp"
	"context"
	"errors"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

var errTooFine = errors.New("the delays of the trace have too many decimal places for the size of the clock constants")

type (
	node = explore.Node[position]
	edge = explore.Edge[position]
	zone = explore.Zone[position]
)

// A position is a discrete state in a step of the trace. The last dimension of its
// zones is the timer, the time since that step began.
type position struct {
	state    *ta.State
	step     int
	dims     explore.Dims
	followed []bool // by move; one more stands for the end of a final delay
}

type positionKey struct {
	state ta.StateID
	step  int32
}

// A zoneRun decides on a zone graph whether a system performs a trace. Zones have
// whole constants, so it counts time in the ticks of the script.
type zoneRun struct {
	explore.Graph[position]
	system   *ta.System
	script   *script
	watcher  watcher
	nodes    map[positionKey]*node
	goal     *node // the trace has been performed
	leading  explore.Leading[position]
	furthest int // step that has a zone
	overflow error

	byClock, byDim   []dbm.LUBounds
	dims             explore.Dims
	guard, invariant []dbm.Constraint
	sources          []dbm.Source
}

func (r *zoneRun) run(ctx context.Context, system *ta.System, s *script, budget explore.Budget, w watcher) attempt {
	r.Reset(ctx, budget, system.TotalBytes)
	r.system, r.script, r.watcher, r.furthest, r.overflow = system, s, w, 0, nil
	const cheapToClear = 1 << 10
	if r.nodes == nil || len(r.nodes) > cheapToClear {
		r.nodes = map[positionKey]*node{}
	}
	clear(r.nodes)
	r.byClock = append(r.byClock[:0], make([]dbm.LUBounds, system.Clocks())...)
	r.dims = append(r.dims[:0], make(explore.Dims, system.Clocks())...)
	initial, legal := system.Initial()
	if w.visit(initial); !legal {
		return attempt{}
	}
	r.goal = r.Add(node{Bounds: make([]dbm.LUBounds, 1)})
	r.Start(r.node(initial, 0))
	// The first path to the goal is nearly always real. If extrapolation has made it
	// up, the whole graph decides.
	r.explore(func() bool { return len(r.goal.Zones) > 0 })
	performs := r.leadsToGoal()
	if !performs && len(r.goal.Zones) > 0 {
		r.explore(func() bool { return false })
		performs = r.leadsToGoal()
	}
	if err := r.failure(); r.overflow != nil || err != nil && !performs {
		return attempt{cost: r.States(), err: err}
	}
	if len(r.goal.Zones) > 0 {
		r.furthest = max(0, len(s.steps)-1)
	}
	return attempt{performs: performs, steps: r.furthest, cost: r.States()}
}

func (r *zoneRun) failure() error { return cmp.Or(r.overflow, r.system.Err(), r.Err()) }

func (r *zoneRun) explore(enough func() bool) {
	for !enough() && r.failure() == nil {
		z := r.Next()
		if z == nil {
			return
		}
		if z.Node == r.goal {
			continue
		}
		r.furthest = max(r.furthest, z.Node.Data.step)
		r.connect(z)
		for _, e := range z.Node.Out {
			r.Follow(e, z)
		}
	}
}

// leadsToGoal works out exactly whether a run from the start reaches the goal
// within the zones that have been found.
func (r *zoneRun) leadsToGoal() bool {
	r.leading.Reset(&r.Graph)
	for _, z := range r.goal.Zones {
		r.leading.Add(z, z.Zone, nil)
	}
	r.leading.Spread(true)
	return r.leading.HasStart()
}

// inTicks scales a constant of the system.
func (r *zoneRun) inTicks(c int64) int64 {
	if max(c, -c) > dbm.MaxConstant/r.script.scale {
		r.overflow = errTooFine
		return 0
	}
	return c * r.script.scale
}

// scaled appends constraints on clocks as constraints on dimensions, in ticks.
func (r *zoneRun) scaled(out []dbm.Constraint, dims explore.Dims, constraints []dbm.Constraint) []dbm.Constraint {
	start := len(out)
	out = dims.Map(out, constraints)
	for i := start; i < len(out); i++ {
		out[i].Bound = dbm.NewBound(r.inTicks(out[i].Bound.Constant()), out[i].Bound.Strict())
	}
	return out
}

// stepWorth is how many internal steps the search gives for one step of the trace.
const stepWorth = 16

func (r *zoneRun) node(st *ta.State, step int) *node {
	if r.watcher.visit(st); step == len(r.script.steps) {
		return r.goal
	}
	key := positionKey{st.ID, int32(step)}
	if n := r.nodes[key]; n != nil {
		return n
	}
	r.system.Bounds(st, r.byClock, false)
	r.byDim = r.dims.Number(r.byClock, append(r.byDim[:0], dbm.LUBounds{}))
	dims := r.Keep(r.dims)
	for i := range r.byDim {
		for _, limit := range [...]*int64{&r.byDim[i].Lower, &r.byDim[i].Upper} {
			if *limit != dbm.NoBound {
				*limit = min(*limit, dbm.MaxConstant/r.script.scale) * r.script.scale // only a guide, so it may be cut
			}
		}
	}
	ticks := r.script.steps[step].ticks
	if ticks > dbm.MaxConstant {
		r.overflow, ticks = errTooFine, 0
	}
	deadline := dbm.Constraint{I: dbm.Clock(len(r.byDim)), Bound: dbm.AtMost(ticks)}
	r.byDim = append(r.byDim, dbm.LUBounds{Lower: ticks, Upper: ticks})
	r.invariant = append(r.scaled(r.invariant[:0], dims, st.Invariant), deadline)
	n := r.Add(node{
		Data:      position{state: st, step: step, dims: dims},
		Invariant: r.invariant,
		Bounds:    r.byDim,
		Delays:    !st.Frozen(),
		Estimate:  stepWorth * (len(r.script.steps) - step),
	})
	r.nodes[key] = n
	const perEntry = 96 // in the map, and in the node's own lists
	r.Hold(perEntry)
	return n
}

// connect adds the edges that z may be the first to enable.
func (r *zoneRun) connect(z *zone) {
	n := z.Node
	p := &n.Data
	step, moves := &r.script.steps[p.step], p.state.Moves()
	if p.followed == nil {
		p.followed = make([]bool, len(moves)+1)
		r.watcher.ask(p.state, step)
	}
	timer := dbm.Clock(z.Dim() - 1)
	due := dbm.Constraint{J: timer, Bound: dbm.AtMost(-n.Bounds[timer].Lower)}
	if !step.acts && !p.followed[len(moves)] {
		p.followed[len(moves)] = true
		r.guard = append(r.guard[:0], due)
		r.join(n, r.goal, nil, dbm.Source{})
	}
	for i := range moves {
		m := &moves[i]
		internal := m.Action.Kind == ta.Tau
		if p.followed[i] || !internal && !step.label.matches(m.Action) {
			continue
		}
		r.guard = r.scaled(r.guard[:0], p.dims, m.Guard)
		next, source := p.step, dbm.Source{Clock: timer}
		if !internal {
			r.guard, next, source = append(r.guard, due), next+1, dbm.Source{}
		}
		if z.Admits(r.guard...) {
			p.followed[i] = true
			r.join(n, r.node(r.system.State(m.Target), next), m.Resets, source)
		}
	}
}

// join adds an edge with r.guard, on which the timer gets its value from a source.
func (r *zoneRun) join(from, to *node, resets []ta.Reset, timer dbm.Source) {
	r.sources = append(r.sources[:0], dbm.Source{})
	for x, dim := range to.Data.dims {
		if dim != 0 {
			source := from.Data.dims.Source(resets, dbm.Clock(x))
			source.Offset = r.inTicks(source.Offset)
			r.sources = append(r.sources, source)
		}
	}
	if to != r.goal {
		r.sources = append(r.sources, timer)
	}
	if r.overflow == nil { // else the guard may not imply the target's invariant
		r.Connect(from, edge{To: to, Guard: r.guard, Step: r.sources})
	}
}
