package verify

import (
	"errors"
	"slices"

	"muppa/dbm"
)

// errNeedsStopwatch says that a graph without the monitor's stopwatch cannot tell.
var errNeedsStopwatch = errors.New("the search for a time-lock needs a stopwatch")

// timeLock looks for a reachable state from which not even one time unit can
// pass, by any run. There is one exactly if time can be stopped for good.
//
// The plain case is a deadlock under an invariant. Otherwise every run goes on, and
// one that makes progress again and again lets time diverge. So only the states
// that cannot reach progress are suspects, and if there is a time-lock, it holds one
// of them. Only the stopwatch can tell whether a suspect is locked.
func (c *checker) timeLock() Result {
	if r := c.search(lockGoal(c.lockedDead), Violated, Holds); r.Verdict != Holds {
		return r
	}
	c.Renew(c.patience)
	p := newProgress(c)
	if sure := p.sure(); slices.Contains(sure, false) {
		c.set.Reset(&c.Graph)
		c.mark(func(z *zone) dbm.Union { return whole(z, sure[z.ID]) }, false)
		c.mark(p.within, false)
		return c.reachSuspect()
	}
	return unless(c.stopped(), Holds)
}

func lockGoal(within func(*zone) dbm.Union) goal {
	return goal{within, func(r *runner) bool {
		r.End = "from here no run lets one more time unit pass"
		return !r.point.Clone().Delay(dbm.Units(1))
	}}
}

// lockedDead returns the deadlocks of z that cannot wait one time unit.
func (c *checker) lockedDead(z *zone) (locked dbm.Union) {
	if waitsForEver(z.Node) {
		return nil
	}
	if !z.Node.Delays {
		return c.deadlocked(z)
	}
	for _, part := range c.deadlocked(z) {
		locked = c.Scratch.Outside(locked, part, roomToWait(nil, z.Node))
	}
	return locked
}

// reachSuspect looks for a reachable state that is not in the set.
func (c *checker) reachSuspect() Result {
	stopwatch := func(z *zone) dbm.Clock { return dbm.Clock(z.Dim() - 1) }
	if c.monitor.stopwatch {
		c.mark(func(z *zone) dbm.Union {
			passed, _ := c.Scratch.Inside(z.Zone, []dbm.Constraint{{J: stopwatch(z), Bound: dbm.AtMost(-1)}})
			return dbm.Union{passed}
		}, false)
	}
	suspects := map[*zone]dbm.Union{}
	var kept dbm.Arena
	for z := range c.Zones {
		if c.Scratch.Reset(); c.set.Has(z) || c.Err() != nil {
			continue
		}
		started := z.Zone
		if c.monitor.stopwatch {
			started, _ = c.Scratch.Inside(z.Zone, []dbm.Constraint{{I: stopwatch(z), Bound: dbm.Zero}})
		}
		before := kept.Bytes()
		for _, stuck := range c.Scratch.Subtract(dbm.Union{started}, c.set.Of(z)) {
			if c.monitor.stopwatch {
				stuck = atAnyTime(&c.Scratch, z.Zone, stuck)
			}
			suspects[z] = append(suspects[z], kept.Clone(stuck))
		}
		c.Hold(kept.Bytes() - before)
	}
	if err := c.stopped(); err != nil {
		return Result{Reason: err}
	}
	r := c.search(lockGoal(func(z *zone) dbm.Union { return suspects[z] }), Violated, Holds)
	if r.Verdict == Violated && !c.monitor.stopwatch {
		return Result{Reason: errNeedsStopwatch}
	}
	return r
}

// atAnyTime returns the valuations of z that are in part but for the last clock.
func atAnyTime(a *dbm.Arena, z, part dbm.Zone) dbm.Zone {
	others := make([]dbm.Source, z.Dim()-1)
	for x := range others {
		others[x].Clock = dbm.Clock(x)
	}
	z = a.Clone(z)
	z.Preimage(a.Image(part, others), others)
	return z
}
