package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
)

// Progress is a wait of one time unit, or an edge that sets or forgets a clock
// which has run for that long. No run makes it infinitely often in bounded time.
type progress struct {
	*checker
	least       int64 // the value from which a clock has surely run that long
	constraints []dbm.Constraint
}

func newProgress(c *checker) *progress {
	p := &progress{checker: c, least: 1}
	for _, n := range c.Nodes {
		for _, e := range n.Out {
			for _, source := range e.Step {
				p.least = max(p.least, source.Offset+1)
			}
		}
	}
	return p
}

func waitsForEver(z *zone) bool {
	s := explore.SymbolicOf(z)
	return s.WaitsForEver()
}

// roomToWait appends the constraints under which an invariant lasts one more time unit.
func roomToWait(out, invariant []dbm.Constraint) []dbm.Constraint {
	for _, c := range invariant {
		if c.Upper() {
			out = append(out, dbm.Constraint{I: c.I, Bound: c.Bound.Shift(-1)})
		}
	}
	return out
}

// through reports whether try accepts one of the constraints under which an edge
// of z is progress.
func (p *progress) through(z *zone, e *edge, try func(dbm.Constraint) bool) bool {
	for x := dbm.Clock(1); int(x) < z.Dim(); x++ {
		if !slices.ContainsFunc(e.Step, func(s dbm.Source) bool { return s.Clock == x }) &&
			try(dbm.Constraint{J: x, Bound: dbm.AtMost(-p.least)}) {
			return true
		}
	}
	return false
}

// sure tells for each zone whether progress is bound to come if runs do not end:
// no cycle of other edges lies ahead. In most models that is all zones.
func (p *progress) sure() []bool {
	sure, idle := slices.Repeat([]bool{true}, p.ZoneIDs()), make([]int32, p.ZoneIDs())
	sources, ready := make([][]int32, p.ZoneIDs()), []int32(nil)
	for z := range p.Zones {
		for i := 0; i < len(z.Node.Out) && !waitsForEver(z) && !p.Broken(); i++ {
			e := z.Node.Out[i]
			if to := z.After(e); to != nil && !waitsForEver(to) {
				p.Scratch.Reset()
				p.Spend(0)
				if enabled, _ := p.Scratch.Inside(z.Zone, e.Guard); !p.through(z, e, enabled.Satisfies) {
					idle[z.ID]++
					sources[to.ID] = append(sources[to.ID], z.ID)
				}
			}
		}
		if sure[z.ID] = idle[z.ID] == 0; sure[z.ID] {
			ready = append(ready, z.ID)
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, from := range sources[ready[i]] {
			if idle[from]--; idle[from] == 0 {
				sure[from], ready = true, append(ready, from)
			}
		}
	}
	return sure
}

// within returns the states of z that can make progress after a delay.
func (p *progress) within(z *zone) (u dbm.Union) {
	add := func() (all bool) {
		part, ok := p.Scratch.Inside(z.Zone, p.constraints)
		if ok {
			part = p.Past(z, part)
			u = u.Add(part)
		}
		return ok && part.Includes(z.Zone)
	}
	p.constraints = roomToWait(p.constraints[:0], z.Node.Invariant)
	if z.Node.Delays && add() {
		return u
	}
	for _, e := range z.Node.Out {
		if z.After(e) != nil && p.through(z, e, func(c dbm.Constraint) bool {
			p.constraints = append(append(p.constraints[:0], e.Guard...), c)
			return add()
		}) {
			break
		}
	}
	return u
}
