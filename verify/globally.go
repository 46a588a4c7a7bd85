package verify

import (
	"slices"

	"muppa/dbm"
)

// A globally is the set of states with a maximal path on which a formula always
// holds. As in UPPAAL, such a path has infinitely many actions (even in bounded
// time), or lets time pass for ever, or ends in a deadlock. It is a greatest
// fixed point: states are struck out until every one that is left has a way on.
type globally struct {
	*checker
	*goal
	stays []dbm.Union // by zone
	kept  dbm.Arena
}

// existsGlobally looks for such a path from the initial state or, given a trigger, from
// any reachable state where that holds. On a graph that is not whole it may miss some.
func (c *checker) existsGlobally(g *goal) evidence {
	l, trigger := &globally{checker: c, goal: g, stays: make([]dbm.Union, c.ZoneIDs())}, g.trigger
	defer func() { c.Hold(-l.kept.Bytes()) }()
	entry := func(z *zone) dbm.Union {
		if trigger != nil {
			yes, _, _ := c.split(z, trigger)
			return yes
		} else if z.Node == c.Root {
			return c.Scratch.Intersect(dbm.Union{z.Zone}, dbm.Union{c.Scratch.Origin(z.Dim())})
		}
		return nil
	}
	if err := l.solve(l.collect(entry)); err != nil {
		return evidence{reason: err}
	}
	starts := func(z *zone) dbm.Union {
		if len(l.stays[z.ID]) == 0 {
			return nil
		}
		return c.Scratch.Intersect(l.stays[z.ID], entry(z))
	}
	return c.search(target{starts, func(r *runner) bool {
		return (trigger == nil || evaluate(trigger, r.point) == isTrue) && l.carryOn(r, g.end)
	}}, c.avoiding(g))
}

// allowed returns where in a zone a path may be, and where not.
func (l *globally) allowed(z *zone) (yes, no dbm.Union) {
	yes, no, faults := l.split(z, l.formula)
	if l.trigger != nil && l.mayFault {
		_, _, more := l.split(z, l.trigger)
		yes, faults = l.Scratch.Subtract(yes, more), unite(faults, more)
	}
	return yes, unite(no, faults)
}

// collect starts the set with where the formula holds, in the zones that a path from
// an entry can get to. It returns them with successors first, as far as cycles allow.
func (l *globally) collect(entry func(*zone) dbm.Union) (order []*zone) {
	type frame struct {
		*zone
		next int
	}
	var path []frame
	seen := make([]bool, len(l.stays))
	enter := func(z *zone) {
		seen[z.ID] = true
		l.Scratch.Reset()
		if yes, _ := l.allowed(z); len(yes) > 0 {
			l.stays[z.ID], path = l.keep(z, yes), append(path, frame{z, 0})
		}
	}
	for z := range l.Zones {
		l.Scratch.Reset()
		if !seen[z.ID] && len(entry(z)) > 0 {
			enter(z)
		}
		for l.Spend(0); len(path) > 0 && !l.Broken(); l.Spend(0) {
			top := &path[len(path)-1]
			top.next++
			if top.next > len(top.Node.Out) {
				order, path = append(order, top.zone), path[:len(path)-1]
			} else if to := top.After(top.Node.Out[top.next-1]); to != nil && !seen[to.ID] {
				enter(to)
			}
		}
	}
	return order
}

func (l *globally) solve(order []*zone) error {
	settled := make([]bool, len(l.stays))
	for again := true; again; {
		again, order = false, slices.DeleteFunc(order, func(z *zone) bool { return len(l.stays[z.ID]) == 0 })
		for _, z := range order {
			l.Spend(0)
			if l.stopped() != nil {
				return l.stopped()
			}
			if settled[z.ID] {
				continue
			}
			settled[z.ID] = true
			if l.shrink(z) {
				for from := range z.Sources {
					settled[from.ID], again = false, true
				}
			}
		}
	}
	return l.stopped()
}

// keep copies a union out of the scratch arena.
func (l *globally) keep(z *zone, u dbm.Union) dbm.Union {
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
func (l *globally) shrink(z *zone) bool {
	l.Scratch.Reset()
	l.Spend(z.Dim())
	var stays dbm.Union
	l.eachWayOn(z, func(_ *edge, _ dbm.Zone, from dbm.Union) bool {
		for _, part := range from {
			l.Spend(z.Dim() + len(stays))
			stays = stays.Add(part)
		}
		return !stays.Includes(z.Zone) && !l.Broken()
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
func (l *globally) eachWayOn(z *zone, visit func(e *edge, at dbm.Zone, from dbm.Union) bool) {
	yes, no := l.allowed(z)
	offer := func(e *edge, ways dbm.Union) bool {
		if len(no) > 0 {
			ways = l.Scratch.Intersect(ways, yes)
		}
		return !slices.ContainsFunc(ways, func(at dbm.Zone) bool { return !visit(e, at, l.PastAvoiding(z, at, no)) })
	}
	ends := dbm.Union{z.Zone}
	if !waitsForEver(z) {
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

// carryOn follows a path until it ends, or comes back to a discrete state.
func (l *globally) carryOn(r *runner, always string) bool {
	seen := map[*node]int{} // the position on the path
	for r.err == nil {
		if position, again := seen[r.node]; again {
			r.path.Loop = position + 1
			break
		}
		seen[r.node] = len(r.path.States) - 1
		e, ok := l.wayOn(r)
		if !ok || evaluate(l.formula, r.point) != isTrue {
			return false
		}
		if e == nil {
			r.End = "time can pass for ever here while " + always
			if isDeadlock(r.point) {
				r.End = "no action is possible any more, and " + always
			}
			return true
		}
		r.take(e)
		if evaluate(l.formula, r.point) != isTrue {
			return false
		}
	}
	r.End = "the run is back in an earlier discrete state, and can go on for ever while " + always
	return true
}

// wayOn delays until the path can take an edge, or ends.
func (l *globally) wayOn(r *runner) (way *edge, found bool) {
	v := r.valuation()
	for _, z := range r.node.Zones {
		if found || !z.Contains(v) {
			continue
		}
		l.Scratch.Reset()
		l.eachWayOn(z, func(e *edge, at dbm.Zone, from dbm.Union) bool {
			found = slices.ContainsFunc(from, func(part dbm.Zone) bool { return part.Contains(v) })
			if found {
				way = e
				r.delayInto(at)
			}
			return !found
		})
	}
	return way, found
}
