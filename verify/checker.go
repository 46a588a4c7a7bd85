package verify

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

type (
	node = explore.Node[explore.Situation]
	zone = explore.Zone[explore.Situation]
	edge = explore.Edge[explore.Situation]
)

// A checker decides goals exactly, by backward passes over a zone graph with links.
type checker struct {
	*explore.Reach
	monitor    explore.Monitor
	incomplete error // why the graph is not whole
	set        explore.Leading[explore.Situation]
}

func newChecker(ctx context.Context, system *ta.System, m explore.Monitor, e explore.Extrapolation, budget explore.Budget) *checker {
	return &checker{Reach: explore.NewReach(ctx, system, m, e, budget), monitor: m, incomplete: explore.ErrPaused}
}

// extend explores further.
func (c *checker) extend(ctx context.Context, effort int) {
	if c.incomplete != nil {
		c.set.Reset(&c.Graph)
		c.Allow(ctx, effort)
		c.incomplete = c.Run()
	}
}

// A target is a set of states to reach, on zones and on concrete states.
type target struct {
	within  func(*zone) dbm.Union
	confirm func(*runner) bool // may carry the run on, and says how it ends
}

// decide looks for a run to a goal, with the effort that is left of the current attempt.
func (c *checker) decide(g *goal) evidence {
	var t target
	switch g.kind {
	case staying:
		return c.existsGlobally(g)
	case locking:
		t = lockTarget(func(z *zone) dbm.Union { return c.splitter(z).locked() })
	case rejected:
		t = c.rejection(g.requirement)
	case aborting:
		t.within = func(z *zone) dbm.Union { return whole(z, z.Node.Data.State.Aborted()) }
		t.confirm = ending(g.end, func(p ta.Point) bool { return p.State.Aborted() })
	case faulting:
		t.within = func(z *zone) dbm.Union { return c.faultsOf(z, g.requirement) }
		t.confirm = ending(g.end, func(p ta.Point) bool {
			return slices.ContainsFunc(g.requirement.formulas(), func(f *ta.Formula) bool { return evaluate(f, p) == isFault })
		})
	case reaching:
		t.within = func(z *zone) dbm.Union {
			yes, _, _ := c.split(z, g.formula)
			return yes
		}
		t.confirm = ending(g.end, func(p ta.Point) bool { return evaluate(g.formula, p) == isTrue })
	}
	return c.search(t, c.avoiding(g))
}

func ending(end string, test func(ta.Point) bool) func(*runner) bool {
	return func(r *runner) bool {
		r.End = end
		return test(r.point)
	}
}

func (c *checker) rejection(r *Requirement) target {
	where := func(n *node) ([]dbm.Constraint, bool) {
		constraints, ok := rejecting(r.Observer, dbm.Clock(c.System.Clocks()), n.Data.Monitor%len(r.Observer.States))
		return constraints, ok && !n.Data.State.Aborted()
	}
	return target{
		within: func(z *zone) dbm.Union {
			if constraints, ok := where(z.Node); ok {
				return z.Node.Data.Dims.Where(&c.Scratch, z.Zone, [][]dbm.Constraint{constraints})
			}
			return nil
		},
		confirm: func(r *runner) bool {
			constraints, ok := where(r.node)
			r.End = "the property is broken by the last action"
			if len(constraints) > 0 {
				r.End = "the deadline has passed"
			}
			return ok && r.point.Clocks.Satisfies(constraints...)
		},
	}
}

// avoiding returns the states that a run to a goal must not pass, or nil if there are none.
func (c *checker) avoiding(g *goal) func(*zone) dbm.Union {
	switch {
	case g.kind == aborting && g.within != nil, g.kind == faulting && g.within != nil:
		return func(z *zone) dbm.Union {
			_, no, _ := c.split(z, g.within)
			return no
		}
	case g.mayFault && g.kind != faulting:
		return func(z *zone) dbm.Union { return c.faultsOf(z, g.requirement) }
	}
	return nil
}

// linked is the discrete state of a zone of the graph.
type linked struct {
	explore.Symbolic
	*ta.State
	arena *dbm.Arena
}

func (l *linked) Observe(i int) (ta.Value, [][]dbm.Constraint, bool) {
	cases, timed := l.Observed().Cases(i)
	return l.Discrete(i), cases, timed
}

func (l *linked) deadlocked() dbm.Union {
	moves := l.Moves()
	return l.Deadlocked(l.arena, len(moves), func(i int) []dbm.Constraint { return moves[i].Guard })
}

func (c *checker) splitter(z *zone) *splitter {
	l := &linked{explore.SymbolicOf(z), z.Node.Data.State, &c.Scratch}
	return &splitter{Symbolic: &l.Symbolic, state: l, arena: &c.Scratch}
}

// split gives nothing once the work has run out, so that no wrong state gets into a set.
func (c *checker) split(z *zone, f *ta.Formula) (yes, no, faults dbm.Union) {
	if z.Node.Data.State.Aborted() {
		return nil, nil, nil
	}
	c.Spend(0)
	yes, no, faults = c.splitter(z).split(f)
	if c.Broken() {
		return nil, nil, nil
	}
	return yes, no, faults
}

func (c *checker) faultsOf(z *zone, r *Requirement) dbm.Union {
	if z.Node.Data.State.Aborted() {
		return nil
	}
	return c.splitter(z).faultsOf(r)
}

func (c *checker) deadlocked(z *zone) dbm.Union { return c.splitter(z).state.deadlocked() }

func whole(z *zone, all bool) dbm.Union {
	if all {
		return dbm.Union{z.Zone}
	}
	return nil
}

// search looks for a run to a target that passes none of some states.
func (c *checker) search(t target, avoid func(*zone) dbm.Union) evidence {
	c.set.Reset(&c.Graph)
	c.set.Avoid = avoid
	if !c.mark(t.within, true) || c.System.Err() != nil {
		return c.absent()
	}
	// Reading the run off the set must not be cut short.
	c.Finish()
	r, err := explore.WithFinerGrains(func(grain dbm.Grain) (*runner, error) { return c.replay(t, grain) })
	if err != nil {
		return evidence{reason: cmp.Or(c.stopped(), err)}
	}
	run, path := r.Run, r.path
	return evidence{status: reached, run: &run, path: &path}
}

// absent is the evidence of a pass that has found nothing.
func (c *checker) absent() evidence {
	if err := cmp.Or(c.stopped(), c.incomplete); err != nil {
		return evidence{reason: err}
	}
	return evidence{status: unreachable}
}

func (c *checker) stopped() error { return cmp.Or(c.System.Err(), c.Err()) }

// mark adds to the set the states from which some given ones can be reached.
// With untilStart it stops, and says so, as soon as the initial state is one.
func (c *checker) mark(within func(*zone) dbm.Union, untilStart bool) bool {
	for z := range c.Zones {
		c.Spend(0)
		if c.Err() != nil || untilStart && c.set.HasStart() {
			break
		} else if c.set.Has(z) {
			continue
		}
		c.Scratch.Reset()
		for _, core := range within(z) {
			c.set.Add(z, core, nil)
		}
		if untilStart {
			c.set.Spread(true)
		}
	}
	c.set.Spread(untilStart)
	return c.set.HasStart()
}
