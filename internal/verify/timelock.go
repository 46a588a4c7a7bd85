package verify

import (
	"muppa/dbm"
)

// timeLock looks for a reachable state from which not even one time unit can
// pass, by any run. There is one exactly if time can be stopped for good.
func (c *checker) timeLock() Result {
	if c.incomplete != nil {
		return Result{Reason: c.incomplete}
	}
	stopwatch := func(z *zone) dbm.Clock { return dbm.Clock(z.Dim() - 1) }
	c.Renew()
	c.mark(func(z *zone) dbm.Union {
		passed, _ := c.Scratch.Inside(z.Zone, []dbm.Constraint{{J: stopwatch(z), Bound: dbm.AtMost(-1)}})
		return dbm.Union{passed}
	}, false)
	locked := map[*zone]dbm.Union{}
	var kept dbm.Arena
	for _, n := range c.Nodes {
		for _, z := range n.Zones {
			if c.Spend(z.Dim()); c.Err() != nil {
				return Result{Reason: c.Err()}
			}
			if c.set.Has(z) {
				continue
			}
			c.Scratch.Reset()
			started, _ := c.Scratch.Inside(z.Zone, []dbm.Constraint{{I: stopwatch(z), Bound: dbm.Zero}})
			for _, stuck := range c.Scratch.Subtract(dbm.Union{started}, c.set.Of(z)) {
				locked[z] = append(locked[z], atAnyTime(&kept, z.Zone, stuck))
			}
		}
	}
	return c.search(goal{
		within: func(z *zone) dbm.Union { return locked[z] },
		confirm: func(r *runner) bool {
			r.End = "from here no run lets one more time unit pass"
			return !r.point.Clone().Delay(dbm.Units(1))
		},
	}, Violated, Holds)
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
