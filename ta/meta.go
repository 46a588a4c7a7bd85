package ta

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"muppa/ta/expr"
)

// Transient returns the cells that go back to their initial values once the updates
// of an action have run. They are those of meta variables, but for the ones whose
// value from an earlier action can reach a condition, an index, an ordinary variable
// or an observation of the reading. A network and its origin have the same.
func (n *Network) Transient(r *Reading) []int32 {
	if n.meta == nil {
		return nil
	}
	lasting := n.meta.ofOrigin()
	kept := maps.Clone(lasting.closed)
	if r.Open {
		kept = maps.Clone(lasting.open)
	}
	var keep func(cell int32)
	keep = func(cell int32) {
		if !kept[cell] {
			kept[cell] = true
			for source := range lasting.sources[cell] {
				keep(source)
			}
		}
	}
	for _, o := range r.Observations {
		n.meta.decisive(o.Value, keep)
		n.meta.decisiveIn(slices.Concat(o.Cases...), keep)
	}
	return slices.DeleteFunc(slices.Clone(n.meta.cells), func(cell int32) bool { return kept[cell] })
}

// AnalyseMeta does the work of [Network.Transient] that can take long, and that cannot
// be interrupted there. It returns the cause if the context ends first.
func (n *Network) AnalyseMeta(ctx context.Context) error {
	if n.meta == nil {
		return nil
	}
	summarise := func(list ...*expr.Expr) {
		for _, code := range list {
			if code != nil && !code.IsConst() && ctx.Err() == nil {
				n.meta.summary(code)
			}
		}
	}
	summariseAll := func(c Condition) {
		for i := range c {
			code := c[i].Code()
			summarise(code[:]...)
		}
	}
	for p := range n.processes {
		for _, l := range n.Reachable(ProcessID(p)) {
			summariseAll(l.Invariant)
			for _, e := range l.Edges {
				summariseAll(e.Guard)
				summarise(e.Update, cmp.Or(e.Sync, &Sync{}).Index)
			}
		}
	}
	return context.Cause(ctx)
}

// A metaAnalysis follows the values of meta variables through an origin and its edits.
type metaAnalysis struct {
	cells     []int32
	memory    expr.Memory
	summaries sync.Map // from *expr.Expr to *expr.Summary
	ofOrigin  func() *lasting
}

type cellSet = map[int32]bool

// lasting says which meta cells must keep their values from one action to the next.
type lasting struct {
	closed, open cellSet
	sources      map[int32]cellSet // the other cells whose values an update may move into a cell
}

func newMetaAnalysis(origin *Network) *metaAnalysis {
	var cells []int32
	for cell, v := range origin.Variables {
		if v.Meta {
			cells = append(cells, int32(cell))
		}
	}
	if cells == nil {
		return nil
	}
	a := &metaAnalysis{cells: cells, memory: origin.memory()}
	a.memory.Traced = func(cell int) bool { return origin.Variables[cell].Meta }
	a.ofOrigin = sync.OnceValue(func() *lasting { return a.analyse(origin) })
	return a
}

// holdsFor reports whether an edit has the origin's transient cells, under any reading.
func (a *metaAnalysis) holdsFor(edit *Network) bool {
	l, o := a.analyse(edit), a.ofOrigin()
	return maps.Equal(l.closed, o.closed) && maps.Equal(l.open, o.open) && maps.EqualFunc(l.sources, o.sources, maps.Equal)
}

func (a *metaAnalysis) summary(code *expr.Expr) *expr.Summary {
	if s, known := a.summaries.Load(code); known {
		return s.(*expr.Summary)
	}
	s := a.memory.Summarise(code)
	if s.Incomplete {
		s.Decisive = a.cells
	}
	s.Uses = nil
	a.summaries.Store(code, s)
	return s
}

func (a *metaAnalysis) decisive(code *expr.Expr, visit func(cell int32)) {
	if code != nil && !code.IsConst() {
		for _, cell := range a.summary(code).Decisive {
			visit(cell)
		}
	}
}

func (a *metaAnalysis) decisiveIn(c Condition, visit func(cell int32)) {
	for i := range c {
		for _, code := range c[i].Code() {
			a.decisive(code, visit)
		}
	}
}

// A metaValue is what a cell holds between two actions or, if a channel is named,
// when a receiver on it starts its update.
type metaValue struct {
	cell    int32
	channel expr.Name
}

// A metaGraph leads from each value to those that it may be computed from.
type metaGraph struct {
	decisive  []metaValue
	sources   map[metaValue][]metaValue
	senders   map[expr.Name][]*expr.Summary
	receivers map[expr.Name][]*expr.Summary // of broadcasts, where one follows another
}

func newMetaGraph() *metaGraph {
	return &metaGraph{sources: map[metaValue][]metaValue{}, senders: map[expr.Name][]*expr.Summary{}, receivers: map[expr.Name][]*expr.Summary{}}
}

func valuesOf(cells []int32, channel expr.Name) []metaValue {
	values := make([]metaValue, len(cells))
	for i, cell := range cells {
		values[i] = metaValue{cell, channel}
	}
	return values
}

// addUpdate adds an update that follows a sender on a channel, or that starts an action.
func (g *metaGraph) addUpdate(update *expr.Summary, channel expr.Name) {
	g.decisive = append(g.decisive, valuesOf(update.Decisive, channel)...)
	for cell, sources := range update.Sources {
		after := metaValue{cell: int32(cell)}
		g.sources[after] = append(g.sources[after], valuesOf(sources, channel)...)
	}
}

func (g *metaGraph) addEdge(s *Sync, update *expr.Summary) {
	if s == nil || s.Send {
		g.addUpdate(update, expr.Name{})
	}
	if s == nil {
		return
	}
	for _, c := range s.Channels {
		if s.Send {
			g.senders[c.Name] = append(g.senders[c.Name], update)
			continue
		}
		g.addUpdate(update, c.Name)
		if c.Broadcast {
			g.receivers[c.Name] = append(g.receivers[c.Name], update)
		}
	}
}

// needed returns the cells whose values between actions can become decisive.
func (g *metaGraph) needed() cellSet {
	cells, seen := cellSet{}, map[metaValue]bool{}
	for queue := g.decisive; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if seen[v] {
			continue
		}
		seen[v] = true
		if v.channel == (expr.Name{}) {
			cells[v.cell], queue = true, append(queue, g.sources[v]...)
		}
		for _, sender := range g.senders[v.channel] {
			sources, written := sender.Sources[int64(v.cell)]
			if !written {
				sources = []int32{v.cell}
			}
			queue = append(queue, valuesOf(sources, expr.Name{})...)
		}
		for _, receiver := range g.receivers[v.channel] {
			queue = append(queue, valuesOf(receiver.Sources[int64(v.cell)], v.channel)...)
		}
	}
	return cells
}

func (a *metaAnalysis) analyse(n *Network) *lasting {
	closed, open, sources := newMetaGraph(), newMetaGraph(), map[int32]cellSet{}
	tested := func(cell int32) {
		closed.decisive, open.decisive = append(closed.decisive, metaValue{cell: cell}), append(open.decisive, metaValue{cell: cell})
	}
	for p := range n.processes {
		for _, l := range n.Reachable(ProcessID(p)) {
			a.decisiveIn(l.Invariant, tested)
			for _, e := range l.Edges {
				a.decisiveIn(e.Guard, tested)
				if e.Sync != nil {
					a.decisive(e.Sync.Index, tested)
				}
				update := a.summary(e.Update)
				closed.addEdge(e.Sync, update)
				open.addEdge(nil, update)
			}
		}
	}
	for to, from := range open.sources {
		for _, v := range from {
			if v == to {
				continue
			}
			if sources[to.cell] == nil {
				sources[to.cell] = cellSet{}
			}
			sources[to.cell][v.cell] = true
		}
	}
	return &lasting{closed.needed(), open.needed(), sources}
}
