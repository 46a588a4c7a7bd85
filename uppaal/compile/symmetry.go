package compile

import (
	"context"
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
)

// A placement says where the cells of a variable, or the clocks of an array, lie.
type placement struct {
	first int
	typ   *dataType
}

// A group is the processes of one entry of the system line. They ascend by their free
// parameters, and so do their variables and clocks.
type group struct {
	name       string
	parameters []*dataType
	start      extent // what came before
	each       extent // what one process takes
	processes  []*process
}

// An extent counts the items that a permutation moves.
type extent struct{ processes, variables, clocks int }

func (h *header) extent() extent {
	return extent{len(h.processes), len(h.layout.Variables), len(h.layout.Clocks)}
}

// sets returns those that permute the processes.
func (g *group) sets() (sets expr.Sets) {
	for _, t := range g.parameters {
		sets |= t.held().alone()
	}
	return sets
}

// join adds the newest process to its group. Processes of different sizes cannot be
// moved by strides.
func (h *header) join(g *group, p *process, args []argument) {
	g.processes, p.group = append(g.processes, p), g
	n, now := len(g.processes), h.extent()
	if n == 1 {
		for _, arg := range args {
			g.parameters = append(g.parameters, arg.typ)
		}
		g.each = extent{1, now.variables - g.start.variables, now.clocks - g.start.clocks}
		h.groups = append(h.groups, g)
	}
	if now != (extent{g.start.processes + n, g.start.variables + n*g.each.variables, g.start.clocks + n*g.each.clocks}) {
		h.broken |= g.sets()
	}
}

// declaredSets returns the scalar sets that the declarations leave symmetric.
func (h *header) declaredSets() (sets expr.Sets) {
	for _, s := range h.scalars {
		sets |= s.alone()
	}
	return sets &^ h.broken
}

// prove returns those of some sets that a network's broadcasts and meta variables leave
// symmetric too. Its labels must not break them.
func (h *header) prove(ctx context.Context, sets expr.Sets, n *ta.Network) expr.Sets {
	for _, g := range h.groups {
		if sets&g.sets() != 0 && !h.receiversCommute(ctx, g, n) {
			sets &^= g.sets()
		}
	}
	if transient := n.Transient(&ta.Reading{}); sets != 0 && len(transient) > 0 {
		for _, s := range h.scalars {
			if sets&s.alone() != 0 && !resetsAlike(n, transient, h.symmetry(s.alone(), nil)) {
				sets &^= s.alone()
			}
		}
	}
	return sets
}

// receiversCommute reports whether the processes of a group can run their parts of
// any broadcast in any order. A permutation changes no other order.
func (h *header) receiversCommute(ctx context.Context, g *group, n *ta.Network) bool {
	earlier := map[expr.Name]expr.Uses{}
	for _, p := range g.processes {
		own := map[expr.Name]expr.Uses{}
		for _, l := range n.Reachable(p.id) {
			for _, e := range l.Edges {
				if e.Sync == nil || e.Sync.Send || !e.Sync.Channels[0].Broadcast || e.Update == nil {
					continue
				}
				poll(ctx)
				s := h.summary(e.Update)
				if s.Incomplete {
					return false
				}
				for _, c := range e.Sync.Channels {
					addUses(own, c.Name, s.Uses)
				}
			}
		}
		for channel, uses := range own {
			if !earlier[channel].Commutes(uses) {
				return false
			}
			addUses(earlier, channel, uses)
		}
	}
	return true
}

func addUses(byChannel map[expr.Name]expr.Uses, channel expr.Name, uses expr.Uses) {
	if byChannel[channel] == nil {
		byChannel[channel] = expr.Uses{}
	}
	byChannel[channel].Add(uses)
}

// summary remembers what an update does, since most mutants share it.
func (h *header) summary(update *expr.Expr) *expr.Summary {
	s, known := h.summaries.Load(update)
	if !known {
		s, _ = h.summaries.LoadOrStore(update, h.layout.Summarise(update))
	}
	return s.(*expr.Summary)
}

// resetsAlike reports whether the permutations of a symmetry's one set map transient
// cells to transient cells with the same initial value. A swap and a rotation generate them all.
func resetsAlike(n *ta.Network, transient []int32, s *ta.Symmetry) bool {
	swap := func(v int32) int32 {
		if v < 2 {
			return 1 - v
		}
		return v
	}
	for _, permute := range []func(int32) int32{swap, func(v int32) int32 { return (v + 1) % s.Sizes[0] }} {
		for _, cell := range transient {
			image := cell
			for _, c := range s.Variables[cell] {
				image += (permute(c.Value) - c.Value) * c.Stride
			}
			if _, found := slices.BinarySearch(transient, image); !found || n.Variables[image].Initial != n.Variables[cell].Initial {
				return false
			}
		}
	}
	return true
}

// symmetryOf returns the symmetry of a network with these declarations, given its sets.
func (h *header) symmetryOf(sets expr.Sets, n *ta.Network) *ta.Symmetry {
	if sets == 0 {
		return nil
	}
	return h.symmetry(sets, n.Transient(&ta.Reading{}))
}

// symmetry gives the coordinates for some sets. A transient cell is always at its initial
// value between actions, so it counts as holding no scalar.
func (h *header) symmetry(sets expr.Sets, transient []int32) *ta.Symmetry {
	size := h.extent()
	b := symmetryBuilder{listed: map[*scalarSet]int32{}, Symmetry: &ta.Symmetry{
		Variables: make([][]ta.Coordinate, size.variables), Clocks: make([][]ta.Coordinate, size.clocks),
		Processes: make([][]ta.Coordinate, size.processes), Holds: slices.Repeat([]int32{-1}, size.variables),
	}}
	for _, s := range h.scalars {
		if sets&s.alone() != 0 {
			b.listed[s], b.Sizes = int32(len(b.Sizes)), append(b.Sizes, s.size)
		}
	}
	for _, g := range h.groups {
		if sets&g.sets() == 0 {
			continue
		}
		count := len(g.processes)
		b.addParameters(b.Processes[g.start.processes:][:count], g.parameters)
		b.addParameters(b.Variables[g.start.variables:][:count*g.each.variables], g.parameters)
		b.addParameters(b.Clocks[g.start.clocks:][:count*g.each.clocks], g.parameters)
	}
	for _, v := range h.variables {
		b.addValue(b.Variables, v.first, v.typ)
	}
	for _, x := range h.clockArrays {
		b.addValue(b.Clocks, x.first, x.typ)
	}
	for _, cell := range transient {
		b.Holds[cell] = -1
	}
	return b.Symmetry
}

type symmetryBuilder struct {
	*ta.Symmetry
	listed map[*scalarSet]int32
}

// addIndex adds the coordinate of items that are in runs of stride, one for each value of a set.
func (b *symmetryBuilder) addIndex(items [][]ta.Coordinate, set *scalarSet, stride int) {
	if number, listed := b.listed[set]; listed {
		for i := range items {
			items[i] = append(items[i], ta.Coordinate{Set: number, Value: int32(i/stride) % set.size, Stride: int32(stride)})
		}
	}
}

func (b *symmetryBuilder) addParameters(items [][]ta.Coordinate, parameters []*dataType) {
	stride := len(items)
	for _, t := range parameters {
		stride /= t.values.Size()
		b.addIndex(items, t.held(), stride)
	}
}

func (b *symmetryBuilder) addValue(items [][]ta.Coordinate, first int, t *dataType) {
	switch number, listed := b.listed[t.held()]; {
	case listed:
		b.Holds[first] = number
	case t.kind == array:
		b.addIndex(items[first:][:t.size], t.set, t.element.size)
		for at := first; at < first+t.size; at += t.element.size {
			b.addValue(items, at, t.element)
		}
	default:
		for _, f := range t.fields {
			b.addValue(items, first+f.offset, f.typ)
		}
	}
}
