package verify

import (
	"muppa/dbm"
	"muppa/internal/engine/explore"
)

// A goal is a set of states to reach, on zones and on concrete states.
type goal struct {
	within  func(*zone) dbm.Union
	confirm func(*runner) bool // may carry the run on, and says how it ends
}

func abortGoal() goal {
	return goal{
		within: func(z *zone) dbm.Union { return whole(z, z.Node.Data.State.Aborted()) },
		confirm: func(r *runner) bool {
			r.End = "UPPAAL would abort here"
			return r.point.State.Aborted()
		},
	}
}

func whole(z *zone, all bool) dbm.Union {
	if all {
		return dbm.Union{z.Zone}
	}
	return nil
}

// search answers with found and a run if the goal can be reached, else with absent.
func (c *checker) search(g goal, found, absent Verdict) Result {
	c.Renew(c.patience)
	c.set.Reset(&c.Graph)
	reached := c.mark(g.within, true)
	if err := c.stopped(); !reached && err == nil {
		return unless(c.incomplete, absent)
	} else if !reached || c.System.Err() != nil {
		return Result{Reason: err}
	}
	run, err := explore.WithFinerGrains(func(grain dbm.Grain) (*Run, error) { return c.replay(g, grain) })
	if err != nil {
		return Result{Reason: err}
	}
	return Result{Verdict: found, Run: run}
}

func unless(err error, v Verdict) Result {
	if err != nil {
		return Result{Reason: err}
	}
	return Result{Verdict: v}
}

func (c *checker) stopped() error {
	if err := c.System.Err(); err != nil {
		return err
	}
	return c.Err()
}

// mark adds to the set the states from which some given ones can be reached.
// With untilStart it stops, and says so, as soon as the initial state is one.
func (c *checker) mark(within func(*zone) dbm.Union, untilStart bool) bool {
	for z := range c.Zones {
		if c.Spend(0); c.Err() != nil || untilStart && c.set.HasStart() {
			break
		}
		if c.Scratch.Reset(); c.set.Has(z) {
			continue
		}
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
