package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// A lasting is the set of states with a maximal path on which a formula always
// holds. As in UPPAAL, such a path has infinitely many actions (even in bounded
// time), or lets time pass for ever, or ends in a deadlock. It is a greatest
// fixed point: states are struck out until every one that is left has a way on.
type lasting struct {
	*checker
	formula *ta.Formula
	stays   []dbm.Union // by zone
	kept    dbm.Arena
}

// lasting looks for such a path from the initial state or, given a trigger, from
// any reachable state where that holds.
func (c *checker) lasting(trigger, f *ta.Formula, always string, found, absent Verdict) Result {
	if c.incomplete != nil {
		return Result{Reason: c.incomplete}
	}
	c.Renew()
	l := &lasting{checker: c, formula: f, stays: make([]dbm.Union, c.ZoneIDs())}
	if err := l.solve(); err != nil {
		return Result{Reason: err}
	}
	starts := func(z *zone) dbm.Union {
		stays := l.stays[z.ID]
		switch {
		case len(stays) == 0 || trigger == nil && z.Node != c.Root:
			return nil
		case trigger == nil:
			return c.Scratch.Intersect(stays, dbm.Union{c.Scratch.Origin(z.Dim())})
		}
		yes, _, _ := c.split(z, trigger)
		return c.Scratch.Intersect(stays, yes)
	}
	return c.search(goal{starts, func(r *runner) bool {
		return (trigger == nil || evaluate(trigger, r.point) == isTrue) && l.carryOn(r, always)
	}}, found, absent)
}

func (l *lasting) solve() error {
	var stack []*zone
	queued := make([]bool, len(l.stays))
	for _, n := range l.Nodes {
		for _, z := range n.Zones {
			l.Scratch.Reset()
			yes, _, _ := l.split(z, l.formula)
			if l.stays[z.ID] = l.keep(z, yes); len(yes) > 0 {
				stack, queued[z.ID] = append(stack, z), true
			}
		}
	}
	for len(stack) > 0 && l.stopped() == nil {
		z := stack[len(stack)-1]
		stack, queued[z.ID] = stack[:len(stack)-1], false
		if !l.shrink(z) {
			continue
		}
		for from := range z.Sources {
			if !queued[from.ID] && len(l.stays[from.ID]) > 0 {
				stack, queued[from.ID] = append(stack, from), true
			}
		}
	}
	return l.stopped()
}

// keep copies a union out of the scratch arena.
func (l *lasting) keep(z *zone, u dbm.Union) dbm.Union {
	if u.Includes(z.Zone) {
		return dbm.Union{z.Zone}
	}
	before, kept := l.kept.Bytes(), make(dbm.Union, len(u))
	for i, part := range u {
		kept[i] = l.kept.Clone(part)
	}
	l.Hold(l.kept.Bytes() - before)
	return kept
}

// shrink strikes out the states of a zone that have no way on.
func (l *lasting) shrink(z *zone) bool {
	l.Scratch.Reset()
	l.Spend(z.Dim())
	var stays dbm.Union
	l.eachWayOn(z, func(_ *edge, _ dbm.Zone, from dbm.Union) bool {
		for _, part := range from {
			stays = stays.Add(part)
		}
		return !stays.Includes(z.Zone)
	})
	if !slices.ContainsFunc(l.stays[z.ID], func(part dbm.Zone) bool { return !l.Scratch.Covers(stays, part) }) {
		return false
	}
	l.stays[z.ID] = l.keep(z, stays)
	return true
}

// eachWayOn calls visit, while it returns true, for each zone in which a path can
// take an edge and stay, or can end (the edge is nil), together with the states
// that can wait for it.
func (l *lasting) eachWayOn(z *zone, visit func(e *edge, at dbm.Zone, from dbm.Union) bool) {
	yes, no, _ := l.split(z, l.formula)
	offer := func(e *edge, ways dbm.Union) bool {
		if len(no) > 0 {
			ways = l.Scratch.Intersect(ways, yes)
		}
		return !slices.ContainsFunc(ways, func(at dbm.Zone) bool { return !visit(e, at, l.waitingFor(z, at, no)) })
	}
	ends := dbm.Union{z.Zone}
	if !z.Node.Delays || slices.ContainsFunc(z.Node.Invariant, dbm.Constraint.Upper) {
		ends = l.deadlocked(z)
	}
	for _, bad := range no {
		ends = l.Scratch.Subtract(ends, dbm.Union{l.Past(z, bad)})
	}
	if !offer(nil, ends) {
		return
	}
	for _, e := range z.Node.Out {
		to := z.After(e)
		if to == nil || len(l.stays[to.ID]) == 0 {
			continue
		}
		if enabled, _ := l.Scratch.Inside(z.Zone, e.Guard); !offer(e, l.Before(nil, enabled, e, l.stays[to.ID])) {
			return
		}
	}
}

// waitingFor returns the states of z that can delay into a zone without passing a
// bad one, by the formula of Cassez et al. (2005).
func (l *lasting) waitingFor(z *zone, at dbm.Zone, bad dbm.Union) dbm.Union {
	past := l.Past(z, at)
	from := dbm.Union{past}
	for i := 0; i < len(bad) && z.Node.Delays; i++ {
		l.Spend(z.Dim() * len(from))
		beforeBad := dbm.Union{l.Past(z, bad[i])}
		free := l.Scratch.Subtract(dbm.Union{past}, beforeBad)
		for _, early := range l.Scratch.Intersect(dbm.Union{at}, beforeBad) {
			free = free.Add(l.Past(z, early))
		}
		from = l.Scratch.Intersect(from, free)
	}
	return from
}

// carryOn follows a path until it ends, or comes back to a discrete state.
func (l *lasting) carryOn(r *runner, always string) bool {
	seen := map[*node]bool{}
	for r.err == nil && !seen[r.node] {
		seen[r.node] = true
		e, ok := l.wayOn(r)
		if !ok || evaluate(l.formula, r.point) != isTrue {
			return false
		}
		if e == nil {
			if r.End = "time can pass for ever here while " + always; isDeadlock(r.point) {
				r.End = "no action is possible any more, and " + always
			}
			return true
		}
		if r.take(e); evaluate(l.formula, r.point) != isTrue {
			return false
		}
	}
	r.End = "the run is back in an earlier discrete state, and can go on for ever while " + always
	return true
}

// wayOn delays until the path can take an edge, or ends.
func (l *lasting) wayOn(r *runner) (way *edge, found bool) {
	v := r.valuation()
	for _, z := range r.node.Zones {
		if found || !z.Contains(v) {
			continue
		}
		l.Scratch.Reset()
		l.eachWayOn(z, func(e *edge, at dbm.Zone, from dbm.Union) bool {
			if found = slices.ContainsFunc(from, func(part dbm.Zone) bool { return part.Contains(v) }); found {
				way = e
				r.delayInto(at)
			}
			return !found
		})
	}
	return way, found
}
