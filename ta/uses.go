package ta

import (
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// A clockUse says that a process may compare a clock before it next sets it.
type clockUse struct {
	clock        dbm.Clock
	bounds       dbm.LUBounds
	lower, upper []*expr.Expr // the bounds that depend on variables
}

// clockUses lists the live clocks of a location. It is copied, never changed.
type clockUses []clockUse

// maxVariableBounds keeps a use small. The bounds only steer the extrapolation, so
// leaving a bound out costs precision and never soundness.
const maxVariableBounds = 8

// Dead returns the bounds of a clock whose value cannot matter any more.
func Dead() dbm.LUBounds { return dbm.LUBounds{Lower: dbm.NoBound, Upper: dbm.NoBound} }

// Free returns the bounds of a live clock of which extrapolation forgets everything.
func Free() dbm.LUBounds { return dbm.LUBounds{Lower: -1, Upper: -1} }

// with returns the uses together with u, and whether that is more.
func (uses clockUses) with(u clockUse) (clockUses, bool) {
	i := slices.IndexFunc(uses, func(o clockUse) bool { return o.clock == u.clock })
	if i < 0 {
		return append(slices.Clip(uses), u), true
	}
	old := uses[i]
	u.bounds = old.bounds.Join(u.bounds)
	u.lower, u.upper = unite(old.lower, u.lower), unite(old.upper, u.upper)
	if u.bounds == old.bounds && len(u.lower) == len(old.lower) && len(u.upper) == len(old.upper) {
		return uses, false
	}
	uses = slices.Clone(uses)
	uses[i] = u
	return uses, true
}

func unite(bounds, more []*expr.Expr) []*expr.Expr {
	for _, b := range more {
		if len(bounds) < maxVariableBounds && !slices.Contains(bounds, b) {
			bounds = append(slices.Clip(bounds), b)
		}
	}
	return bounds
}

// reading adds the comparisons of c. Where it also matters that c fails, each
// counts as both a lower and an upper bound.
func (uses clockUses) reading(c Condition, negatedToo bool) clockUses {
	for _, t := range c {
		if t.Bound == nil {
			continue
		}
		both := negatedToo || t.I.First != 0 && t.J.First != 0
		uses = uses.comparing(t.I, t.Bound, both, true)
		uses = uses.comparing(t.J, t.Bound, true, both)
	}
	return uses
}

func (uses clockUses) comparing(ref ClockRef, bound *expr.Expr, lower, upper bool) clockUses {
	if ref.First == 0 {
		return uses
	}
	u := clockUse{bounds: Dead()}
	limit, variable := max(bound.K, -bound.K), []*expr.Expr(nil)
	if !bound.IsConst() {
		limit, variable = 0, []*expr.Expr{bound}
	}
	if lower {
		u.bounds.Lower, u.lower = limit, variable
	}
	if upper {
		u.bounds.Upper, u.upper = limit, variable
	}
	for u.clock = ref.First; u.clock <= ref.First+dbm.Clock(ref.Others); u.clock++ {
		uses, _ = uses.with(u)
	}
	return uses
}

func (uses clockUses) at(l *Location) clockUses {
	uses = uses.reading(l.Invariant, false)
	for _, e := range l.Edges {
		// A broadcast goes ahead without a receiver whose guard fails.
		uses = uses.reading(e.Guard, e.receivesBroadcast())
	}
	return uses
}

// before adds what is live after an edge and not set by it.
func (uses clockUses) before(label *Label, after clockUses) (clockUses, bool) {
	grown := false
	for _, u := range after {
		if !alwaysSets(label.Update, u.clock) {
			var more bool
			uses, more = uses.with(u)
			grown = grown || more
		}
	}
	return uses, grown
}

// alwaysSets reports whether code surely sets a clock.
func alwaysSets(code *expr.Expr, clock dbm.Clock) (sets bool) {
	eachSureStatement(code, maxCallDepth, func(e *expr.Expr) {
		sets = sets || e.Op == expr.SetClock && e.A.IsConst() && e.A.K == int64(clock)
	})
	return sets
}

// A useTable is the uses of one process while they are being worked out.
type useTable struct {
	graph   *graph
	origin  []clockUses
	changed map[LocationID]clockUses // over origin, for an edited process; nil while origin itself is built
	added   map[LocationID][]arrival // the edges of the edited locations
}

func (t *useTable) get(l LocationID) clockUses {
	if uses, ok := t.changed[l]; ok || int(l) >= len(t.origin) {
		return uses
	}
	return t.origin[l]
}

func (t *useTable) set(l LocationID, uses clockUses) {
	if t.changed == nil {
		t.origin[l] = uses
	} else {
		t.changed[l] = uses
	}
}

// open lets a table differ from that of the origin.
func (t *useTable) open() {
	if t.changed == nil {
		t.changed, t.added = map[LocationID]clockUses{}, map[LocationID][]arrival{}
	}
}

// differing adds what tells the clock values at which only one of a patch and the old
// location, which may be nil, allows a move or a delay.
func (uses clockUses) differing(p *patch, old *Location) clockUses {
	uses = uses.reading(p.Location.Invariant, p.node)
	if p.node && old != nil {
		uses = uses.reading(old.Invariant, true)
	}
	for _, label := range p.labels {
		uses = uses.reading(label.Guard, true)
	}
	return uses
}

// spread passes uses backwards from the queued locations until nothing grows.
func (t *useTable) spread(queue []LocationID) {
	for i := 0; i < len(queue); i++ {
		l := queue[i]
		var original []arrival
		if int(l) < len(t.graph.into) {
			original = t.graph.into[l]
		}
		for _, arrivals := range [2][]arrival{original, t.added[l]} {
			for _, in := range arrivals {
				if uses, grown := t.get(in.source).before(in.label, t.get(l)); grown {
					t.set(in.source, uses)
					queue = append(queue, in.source)
				}
			}
		}
	}
}

func (g *graph) findUses() []clockUses {
	t := useTable{graph: g, origin: make([]clockUses, len(g.into))}
	queue := make([]LocationID, len(g.into))
	for l, location := range g.process.Locations {
		t.origin[l], queue[l] = clockUses{}.at(location), LocationID(l)
	}
	t.spread(queue)
	return t.origin
}

// useTables returns the uses of each process. Those of an edited process are
// the origin's and what the patches add: more than it needs, but found without
// looking at the whole process again.
// With comparing, an edited constraint counts as both a lower and an upper bound.
func (n *Network) useTables(patches []patch, comparing bool) []useTable {
	tables := make([]useTable, len(n.processes))
	for p, g := range n.graphs() {
		tables[p] = useTable{graph: g, origin: g.uses()}
	}
	queues := map[ProcessID][]LocationID{}
	for _, p := range patches {
		t, l := &tables[p.Place.Process], p.Place.Location
		t.open()
		uses := t.get(l).at(p.Location)
		if comparing {
			uses = uses.differing(&p, n.original(p.Place))
		}
		for _, e := range p.Location.Edges {
			t.added[e.Target] = append(t.added[e.Target], arrival{l, e.Label})
			uses, _ = uses.before(e.Label, t.get(e.Target))
		}
		t.set(l, uses)
		queues[p.Place.Process] = append(queues[p.Place.Process], l)
	}
	for p, queue := range queues {
		tables[p].spread(queue)
	}
	return tables
}
