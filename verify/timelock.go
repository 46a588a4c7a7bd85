package verify

import (
	"context"
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// errNeedsStopwatch says that a graph without a stopwatch cannot tell.
var errNeedsStopwatch = errors.New("the search for a time-lock needs a stopwatch")

// timeLock looks for a reachable state from which not even one time unit can
// pass, by any run. There is one exactly if time can be stopped for good.
//
// The plain case is a deadlock under an invariant. Otherwise every run goes on, and
// one that makes progress again and again lets time diverge. So only the states
// that cannot reach progress are suspects, and if there is a time-lock, it holds one
// of them. Only the stopwatch can tell whether a suspect is locked.
func (c *checker) timeLock() evidence {
	if r := c.decide(&goal{kind: locking}); r.status != unreachable {
		return r
	}
	p := newProgress(c)
	if sure := p.sure(); slices.Contains(sure, false) {
		c.set.Reset(&c.Graph)
		c.mark(func(z *zone) dbm.Union { return whole(z, sure[z.ID]) }, false)
		c.mark(p.within, false)
		return c.reachSuspect()
	}
	return c.absent()
}

func lockTarget(within func(*zone) dbm.Union) target {
	return target{within, func(r *runner) bool {
		r.End = "from here no run lets one more time unit pass"
		return !r.point.Clone().Delay(dbm.Units(1))
	}}
}

// findTimeLock decides with some effort whether a system has a time-lock.
func findTimeLock(ctx context.Context, system *ta.System, budget explore.Budget, effort int) (e evidence) {
	for _, m := range [...]explore.Monitor{new(explore.Idle), new(stopwatch)} {
		c := newChecker(ctx, system, m, explore.Unobserved, budget)
		c.extend(ctx, effort)
		c.Attempt(ctx, effort)
		e = c.timeLock()
		c.Release()
		if !errors.Is(e.reason, errNeedsStopwatch) {
			break
		}
	}
	return e
}

// reachSuspect looks for a reachable state that is not in the set.
func (c *checker) reachSuspect() evidence {
	_, timed := c.monitor.(*stopwatch)
	stopwatch := func(z *zone) dbm.Clock { return dbm.Clock(z.Dim() - 1) }
	if timed {
		c.mark(func(z *zone) dbm.Union {
			passed, _ := c.Scratch.Inside(z.Zone, []dbm.Constraint{{J: stopwatch(z), Bound: dbm.AtMost(-1)}})
			return dbm.Union{passed}
		}, false)
	}
	suspects := map[*zone]dbm.Union{}
	var kept dbm.Arena
	for z := range c.Zones {
		c.Scratch.Reset()
		if c.set.Has(z) || c.Err() != nil {
			continue
		}
		started := z.Zone
		if timed {
			started, _ = c.Scratch.Inside(z.Zone, []dbm.Constraint{{I: stopwatch(z), Bound: dbm.Zero}})
		}
		before := kept.Bytes()
		for _, stuck := range c.Scratch.Subtract(dbm.Union{started}, c.set.Of(z)) {
			if timed {
				stuck = atAnyTime(&c.Scratch, z.Zone, stuck)
			}
			suspects[z] = append(suspects[z], kept.Clone(stuck))
		}
		c.Hold(kept.Bytes() - before)
	}
	if err := c.stopped(); err != nil {
		return evidence{reason: err}
	}
	r := c.search(lockTarget(func(z *zone) dbm.Union { return suspects[z] }), nil)
	if r.status == reached && !timed {
		return evidence{reason: errNeedsStopwatch}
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
