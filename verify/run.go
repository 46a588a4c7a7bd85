package verify

import (
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A Run is a timed run from the initial state.
type Run struct {
	Steps []ta.Step `json:"steps"`
	End   string    `json:"end"` // what the run has shown
}

// errUnconfirmed would be a fault in the zone code. It must never become a verdict.
var errUnconfirmed = errors.New("internal error: a run could not be replayed on concrete states")

// A runner makes a concrete run along the graph, checking every step.
type runner struct {
	Run
	*checker
	grain   dbm.Grain
	node    *node
	point   ta.Point // with the monitor's clocks behind the system's
	pending dbm.Time // the delay since the last action
	path    explore.Path
	err     error
}

func (c *checker) replay(t target, grain dbm.Grain) (*runner, error) {
	r := &runner{checker: c, grain: grain, node: c.Root}
	r.Steps, r.point = []ta.Step{}, ta.Point{State: c.Root.Data.State, Clocks: make(dbm.Valuation, c.Clocks())}
	r.path = explore.Path{States: [][]int32{r.point.State.Cells()}, Movers: []ta.ProcessID{ta.AnyProcess}, Loop: -1}
	for r.err == nil {
		piece, ok := c.set.Why(r.node, r.valuation())
		if !ok {
			return nil, errUnconfirmed
		}
		r.delayInto(piece.Core)
		if piece.Reason == nil {
			break
		}
		r.take(piece.Reason)
	}
	if r.err == nil && !t.confirm(r) {
		r.fail(errUnconfirmed)
	}
	if !r.pending.IsZero() {
		r.Steps = append(r.Steps, ta.Step{Delay: r.pending})
	}
	return r, r.err
}

func (r *runner) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *runner) valuation() dbm.Valuation {
	v := make(dbm.Valuation, len(r.node.Bounds))
	r.node.Data.Dims.Project(v, r.point.Clocks)
	return v
}

func (r *runner) delayInto(z dbm.Zone) {
	d, ok := z.Window(r.valuation()).Pick(r.grain)
	if !ok {
		r.fail(explore.ErrPrecision)
	} else if !r.point.Delay(d) {
		r.fail(errUnconfirmed)
	}
	r.pending = r.pending.Plus(d)
}

func (r *runner) take(e *edge) {
	from := r.point.State
	m := &from.Moves()[e.Label]
	reactions := r.monitor.Step(r.node.Data.Monitor, from.Cells(), m.Effect, r.System.Cells(m.Target))
	i := slices.IndexFunc(reactions, func(x explore.Reaction) bool { return r.point.Clocks.Satisfies(x.Guard...) })
	if !r.point.Enables(m) || i < 0 || reactions[i].State != e.To.Data.Monitor {
		r.fail(errUnconfirmed)
		return
	}
	r.Steps, r.pending = append(r.Steps, r.System.StepOf(r.pending, from, m)), dbm.Time{}
	r.node, r.point = e.To, r.System.Take(r.point, m)
	if !r.point.State.Aborted() {
		r.path.States, r.path.Movers = append(r.path.States, r.point.State.Cells()), append(r.path.Movers, m.Processes[0])
	}
	for _, reset := range reactions[i].Resets {
		r.point.Clocks[reset.Clock] = dbm.Time{}
	}
	if !r.point.Clocks.Satisfies(r.point.State.Invariant...) {
		r.fail(errUnconfirmed)
	}
}
