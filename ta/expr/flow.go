package expr

import (
	"maps"
	"slices"
)

// A flow says, for one point in the code, where the values of cells come from.
type flow struct {
	sources map[int64][]int32 // a traced cell with no entry still has its own earlier value
	dead    bool              // the point is behind a return
}

// union joins two sorted lists, and changes neither.
func union(a, b []int32) []int32 {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	return sorted(slices.Concat(a, b))
}

// sorted sorts some cells in place, and drops those that are repeated.
func sorted(cells []int32) []int32 {
	slices.Sort(cells)
	return slices.Compact(cells)
}

// note adds a cell to a list, if it is a variable.
func (a *analysis) note(list *[]int32, cell int64) {
	if a.isVariable(cell) {
		*list = append(*list, int32(cell))
	}
}

// below drops the cells of frames from a map, given the first of them.
func below[M ~map[int64]V, V any](cells M, first int64) M {
	maps.DeleteFunc(cells, func(cell int64, _ V) bool { return cell >= first })
	return cells
}

func (a interval) plus(cells int64) interval {
	return interval{a.low + cells, a.high + cells, a.stride}
}

func (a *analysis) isVariable(cell int64) bool { return 0 <= cell && cell < int64(a.Variables) }

func (a *analysis) isTraced(cell int64) bool {
	return a.Traced != nil && a.isVariable(cell) && a.Traced(int(cell))
}

func (a *analysis) sourcesOf(f flow, cell int64) []int32 {
	sources, written := f.sources[cell]
	if !written && a.isTraced(cell) {
		return []int32{int32(cell)}
	}
	return sources
}

func (a *analysis) decide(v abstract) {
	if len(v.sources) > 0 && a.spend(len(a.decisive)) {
		a.decisive = union(a.decisive, v.sources)
	}
}

func (a *analysis) eachCell(address interval, visit func(cell int64)) {
	for cell := address.low; cell <= address.high && a.spend(1); cell += max(1, address.stride) {
		visit(cell)
	}
}

// read returns what the cells at an address may hold. A cell of a frame holds
// something in the given range, unless more is known.
func (a *analysis) read(address interval, local Range) (v abstract) {
	a.eachCell(address, func(cell int64) {
		values, known := a.known[cell]
		switch table := cell - ConstantBase; {
		case a.isVariable(cell):
			values = a.Range(int(cell)).interval()
		case 0 <= table && table < int64(len(a.Constants)):
			values = exactly(int64(a.Constants[table]))
		case !known:
			values = local.interval()
		}
		a.uses.add(cell, use{kind: reads})
		a.note(&a.reads, cell)
		a.spend(len(v.sources))
		if one := (abstract{values, a.sourcesOf(a.flow, cell)}); cell == address.low {
			v = one
		} else {
			v = v.join(one)
		}
	})
	return v
}

func (a *analysis) readCells(address interval, n int) []abstract {
	cells := make([]abstract, n)
	for i := range cells {
		cells[i] = a.read(address.plus(int64(i)), AnyInt())
	}
	return cells
}

// store writes one of the cells at an address. Only if it is known which one is
// the old value sure to be gone.
func (a *analysis) store(address interval, v abstract) {
	a.eachCell(address, func(cell int64) {
		a.uses.add(cell, storing(v.interval))
		a.note(&a.writes, cell)
		switch {
		case a.flow.sources == nil:
		case a.isVariable(cell) && !a.isTraced(cell):
			a.decide(v)
		case !address.exact():
			a.spend(len(v.sources))
			a.flow.sources[cell] = union(a.sourcesOf(a.flow, cell), v.sources)
		case len(v.sources) > 0 || a.isTraced(cell):
			a.flow.sources[cell] = v.sources
		default:
			delete(a.flow.sources, cell)
		}
	})
}

func (a *analysis) snapshot() flow {
	a.spend(len(a.flow.sources))
	return flow{maps.Clone(a.flow.sources), a.flow.dead}
}

// join returns the flow where two ways through the code meet. It may change f.
func (a *analysis) join(f, g flow) flow {
	if f.dead {
		return g
	}
	if g.dead {
		return f
	}
	for _, cells := range [...]map[int64][]int32{f.sources, g.sources} {
		for cell := range cells {
			f.sources[cell] = union(a.sourcesOf(f, cell), a.sourcesOf(g, cell))
			a.spend(1 + len(f.sources[cell]))
		}
	}
	return f
}

// repeat analyses code that runs any number of times.
func (a *analysis) repeat(round func()) {
	for settled := false; !settled && a.spend(1); {
		before := a.snapshot()
		round()
		a.flow = a.join(a.flow, before)
		settled = maps.EqualFunc(a.flow.sources, before.sources, slices.Equal)
	}
}
