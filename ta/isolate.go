package ta

import (
	"iter"
	"slices"
	"strconv"
	"unique"

	"muppa/ta/expr"
)

// Isolates reports whether [Difference.Isolated] leaves anything out.
func (d *Difference) Isolates() bool { return len(d.a.sem.running) > 1 || len(d.a.net.Variables) > 0 }

// Isolated yields the two versions of each edited process as automata that run
// alone. If all these pairs are bisimilar, so are the systems, however large they
// are; otherwise nothing follows.
//
// An isolated process keeps the clocks that only it sets, and those by plain resets.
// With withFlags it also keeps some variables that are only set to constants, and
// what others can do to them may happen at any time. All else that it does to the
// network or asks of it becomes part of its actions, so related locations offer
// their partners the same at the same times.
func (d *Difference) Isolated(withFlags bool) iter.Seq2[*System, *System] {
	return func(yield func(a, b *System) bool) {
		uses := d.a.originAccess().with(d.a.net, d.b.net)
		for _, p := range d.a.sem.running {
			edited := func(q patch) bool { return q.Place.Process == p }
			if !slices.ContainsFunc(d.a.net.patches, edited) && !slices.ContainsFunc(d.b.net.patches, edited) {
				continue
			}
			i := isolation{
				access: uses, process: p, reading: d.a.reading, seen: d.a.reading.seen(p), layout: &Layout{Clocks: d.a.net.Clocks},
				symbols: map[symbolKey][]symbol{}, labels: map[*Label]isolatedLabel{},
			}
			both := slices.Concat(d.a.net.locations(p), d.b.net.locations(p))
			if i.findPrivate(both); withFlags {
				i.keepFlags(d.a.net.Variables, both)
			}
			var cache Cache
			a, alone := i.network(d.a.net), &Reading{Open: true}
			if !yield(cache.System(a, alone), cache.System(i.network(d.b.net).Rebase(a), alone)) {
				return
			}
		}
	}
}

type isolation struct {
	*access
	process ProcessID
	reading *Reading
	seen    map[expr.Name]bool // locations
	layout  *Layout
	public  []bool // clocks that something reads besides the constraints that are kept
	symbols map[symbolKey][]symbol
	count   int
	kept    map[int64]bool // flags
	others  []*Label       // what other processes can do to them
	labels  map[*Label]isolatedLabel
}

// A symbol stands for what an isolated process hides of a label or a location.
type symbol struct {
	terms      Condition
	sync       *Sync
	statements []*expr.Expr
	action     *Sync
}

type symbolKey struct {
	role              role
	urgency           Urgency
	name              expr.Name // of a location that is seen, or of the first channel
	terms, statements int
}

type role uint8

const (
	taking   role = iota
	offering      // an edge whose guard holds, whatever its target's invariant says
	testing       // a guard can fault where the clock constraints before the test hold
	indexing      // and so can the choice of a channel
	meddling      // another process sets a flag
	staying       // in a location
)

// An isolatedLabel is the label that stays on an edge, if the edge can ever be
// taken, and those of the edges to the sink that go with it.
type isolatedLabel struct {
	taken *Label
	shown []*Label
}

func (i *isolation) action(key symbolKey, s symbol) *Sync {
	if key.terms, key.statements = len(s.terms), len(s.statements); s.sync != nil {
		key.name = s.sync.Channels[0].Name
	}
	known := i.symbols[key]
	for _, o := range known[max(0, len(known)-maxEdgeSearch):] {
		if s.terms.equal(o.terms) && s.sync.equal(o.sync) && slices.EqualFunc(s.statements, o.statements, expr.Equal) {
			return o.action
		}
	}
	s.action = &Sync{Send: true, Channels: []Channel{{Name: unique.Make(strconv.Itoa(i.count))}}}
	i.count++
	i.symbols[key] = append(known, s)
	return s.action
}

// keeps reports whether a term is a constraint that means the same in isolation.
func (i *isolation) keeps(t Term) bool {
	c, fixed := t.fixed()
	return fixed && i.setter[c.I].only(i.process) && i.setter[c.J].only(i.process)
}

func (i *isolation) keepFlags(variables []Variable, locations []*Location) {
	if i.kept = i.flags.readBy(locations); len(i.kept) > 0 {
		i.layout.Variables = variables
	}
	for _, s := range i.flags.setByOthers(i.process, i.kept) {
		store := &expr.Expr{Op: expr.Store, A: expr.Number(s.variable), B: expr.Number(s.value), Range: expr.AnyInt()}
		i.others = append(i.others, &Label{Sync: i.action(symbolKey{role: meddling}, symbol{statements: []*expr.Expr{store}}), Update: store})
	}
}

// keepsTest reports whether a term reads nothing but the flags that are kept.
func (i *isolation) keepsTest(t Term) bool {
	keeps := t.Bound == nil && t.When == nil && !mayFault(t.Test)
	t.Test.Walk(func(e *expr.Expr) { keeps = keeps && (e.Op != expr.Var || i.kept[e.K]) })
	return keeps
}

// splitInvariant keeps no term behind one that may fault, which would hide it.
func (i *isolation) splitInvariant(c Condition) (kept, hidden Condition) {
	for _, t := range c {
		if i.keeps(t) && !slices.ContainsFunc(hidden, Term.mayFault) {
			kept = append(kept, t)
		} else {
			hidden = append(hidden, t)
		}
	}
	return kept, hidden
}

// findPrivate finds the clocks whose resets nothing outside can notice.
func (i *isolation) findPrivate(locations []*Location) {
	i.public = make([]bool, len(i.reader))
	for x, reader := range i.reader {
		i.public[x] = !reader.only(i.process)
	}
	for _, l := range locations {
		_, hidden := i.splitInvariant(l.Invariant)
		for _, t := range hidden {
			i.public[t.I.First], i.public[t.J.First] = true, true
		}
		for _, e := range l.Edges {
			for _, t := range e.Guard {
				if !i.keeps(t) {
					i.public[t.I.First], i.public[t.J.First] = true, true
				}
			}
		}
	}
}

// locations returns those of a process, with the new ones.
func (n *Network) locations(p ProcessID) []*Location {
	locations := slices.Clone(n.processes[p].Locations)
	for _, patch := range n.patches {
		if l := int(patch.Place.Location); patch.Place.Process == p {
			locations = append(locations, slices.Repeat([]*Location{{}}, max(0, l+1-len(locations)))...)
			locations[l] = patch.Location
		}
	}
	return locations
}

func (i *isolation) network(n *Network) *Network {
	const sink = 0
	p := &Process{Initial: 1 + n.processes[i.process].Initial, Locations: []*Location{sink: {}}}
	for id, l := range n.locations(i.process) {
		kept, hidden := i.splitInvariant(l.Invariant)
		key, name := symbolKey{role: staying, urgency: l.Urgency}, strconv.Itoa(id)
		if i.seen[l.Name] {
			key.name = l.Name
		}
		edges := []Edge{{sink, &Label{Sync: i.action(key, symbol{terms: hidden})}}}
		for _, other := range i.others {
			edges = append(edges, Edge{1 + LocationID(id), other})
		}
		for _, e := range l.Edges {
			label := i.label(e.Label)
			if label.taken != nil {
				edges = append(edges, Edge{1 + e.Target, label.taken})
			}
			for _, shown := range label.shown {
				edges = append(edges, Edge{sink, shown})
			}
		}
		p.Locations = append(p.Locations, &Location{name, unique.Make(name), l.Urgency, kept, edges})
	}
	p.Locations[sink].Name = unique.Make("")
	return New(i.layout, []*Process{p})
}

func (i *isolation) label(l *Label) isolatedLabel {
	out, known := i.labels[l]
	if known {
		return out
	}
	var guard Condition
	s := symbol{sync: l.Sync}
	show := func(r role) {
		out.shown = append(out.shown, &Label{Guard: guard, Sync: i.action(symbolKey{role: r}, s)})
	}
	for _, t := range l.Guard {
		if i.keeps(t) || i.keepsTest(t) {
			guard = append(guard, t)
		} else if s.terms = append(s.terms, t); t.mayFault() {
			show(testing)
		}
	}
	if l.Sync != nil && mayFault(l.Sync.Index) {
		show(indexing)
	}
	if l.Sync == nil || i.reading.Open || i.hasPartner(i.process, l.Sync) {
		resets := i.splitUpdate(l.Update, &s)
		if out.taken = (&Label{guard, i.action(symbolKey{role: taking}, s), resets}); i.mattersIfBlocked(l) {
			show(offering)
		}
	}
	i.labels[l] = out
	return out
}

// splitUpdate returns the statements that are kept, and adds to s what others may notice.
func (i *isolation) splitUpdate(update *expr.Expr, s *symbol) *expr.Expr {
	resets := &expr.Expr{Op: expr.Block}
	for _, statement := range statementsOf(update) {
		r, plain := plainReset(statement)
		kept := plain && i.setter[r.Clock].only(i.process)
		if set, ok := plainSetting(statement); kept || ok && i.kept[set.variable] {
			resets.List = append(resets.List, statement)
		}
		if !kept || i.public[r.Clock] {
			s.statements = append(s.statements, statement)
		}
	}
	return resets
}
