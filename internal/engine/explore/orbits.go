package explore

import (
	"cmp"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/store"
	"muppa/ta"
)

// A permutation maps the values of each scalar set, one set after another.
type permutation []int32

// orbits picks a representative for each state of a symmetric system, by sorting the
// values of each scalar set by what belongs to them (Hendriks et al., 2003). Any
// permutation would be sound; sorting makes most states of an orbit meet.
type orbits struct {
	*ta.Symmetry
	first    []int32 // by set, its position in a permutation
	elements []element
	order    []int32
	chosen   permutation
	original []dbm.Clock // by clock of the representative
	cells    []int32
	words    []uint64

	aged bool    // ages is that of the visited zone
	ages []int64 // by dimension; higher for an older clock
}

// An element is one value of a set, with the cells and clocks that belong to it alone.
type element struct {
	set, value int32
	cells      []int32
	clocks     []dbm.Clock
	discrete   uint64 // a hash of its cells
	timed      int64
}

func newOrbits(s *ta.Symmetry, clocks int) *orbits {
	o := &orbits{Symmetry: s, original: make([]dbm.Clock, clocks)}
	for set, size := range s.Sizes {
		o.first = append(o.first, int32(len(o.elements)))
		for value := range size {
			o.elements = append(o.elements, element{set: int32(set), value: value})
		}
	}
	o.chosen, o.order = make(permutation, len(o.elements)), make([]int32, len(o.elements))
	for cell, coordinates := range slices.Concat(s.Variables, s.Processes) {
		if len(coordinates) == 1 {
			m := &o.elements[o.position(coordinates[0])]
			m.cells = append(m.cells, int32(cell))
		}
	}
	for x, coordinates := range s.Clocks {
		if len(coordinates) == 1 {
			m := &o.elements[o.position(coordinates[0])]
			m.clocks = append(m.clocks, dbm.Clock(x))
		}
	}
	for x := range o.original {
		o.original[x] = dbm.Clock(x)
	}
	return o
}

func (o *orbits) position(c ta.Coordinate) int32 { return o.first[c.Set] + c.Value }

// moved returns where a permutation puts item i, which has some coordinates.
func (o *orbits) moved(p permutation, i int, coordinates []ta.Coordinate) int {
	for _, c := range coordinates {
		i += int((p[o.position(c)] - c.Value) * c.Stride)
	}
	return i
}

// apply writes the image of some cells under a permutation to out.
func (o *orbits) apply(out []int32, p permutation, cells []int32) []int32 {
	out = slices.Grow(out[:0], len(cells))[:len(cells)]
	for cell, coordinates := range o.Variables {
		v := cells[cell]
		if set := o.Holds[cell]; set >= 0 {
			v = p[o.first[set]+v]
		}
		out[o.moved(p, cell, coordinates)] = v
	}
	variables := len(o.Variables)
	for process, coordinates := range o.Processes {
		out[variables+o.moved(p, process, coordinates)] = cells[variables+process]
	}
	return out
}

// canonical returns the cells of the representative of the state after a move from a
// zone. It leaves the permutation in o.chosen, and its inverse on clocks in o.original.
func (o *orbits) canonical(cells []int32, z dbm.Zone, dims Dims, resets []ta.Reset) []int32 {
	if !o.aged {
		o.aged, o.ages = true, z.Ages(o.ages[:0])
	}
	for i := range o.elements {
		o.describe(&o.elements[i], cells, dims, resets)
		o.order[i] = int32(i)
	}
	for cell, set := range o.Holds {
		if set >= 0 {
			// The position of the holder counts only if no permutation moves it.
			o.elements[o.first[set]+cells[cell]].discrete += store.Mix(1, uint64(cell*(1-min(1, len(o.Variables[cell])))))
		}
	}
	slices.SortFunc(o.order, func(i, j int32) int {
		a, b := &o.elements[i], &o.elements[j]
		return cmp.Or(int(a.set-b.set), cmp.Compare(a.discrete, b.discrete), cmp.Compare(a.timed, b.timed), int(i-j))
	})
	for rank, i := range o.order {
		o.chosen[i] = o.elements[rank].value
	}
	for x, coordinates := range o.Clocks {
		o.original[o.moved(o.chosen, x, coordinates)] = dbm.Clock(x)
	}
	o.cells = o.apply(o.cells, o.chosen, cells)
	return o.cells
}

func (o *orbits) describe(m *element, cells []int32, dims Dims, resets []ta.Reset) {
	m.discrete, m.timed = 0, 0
	for _, cell := range m.cells {
		v := cells[cell]
		if int(cell) < len(o.Holds) && o.Holds[cell] == m.set && v == m.value {
			v = -1
		} else if int(cell) < len(o.Holds) && o.Holds[cell] >= 0 {
			v = 0
		}
		m.discrete = store.Mix(m.discrete, uint64(v))
	}
	const weight = 1021 // lets the earlier clocks count more
	for _, x := range m.clocks {
		m.timed *= weight
		if source := dims.Source(resets, x); source.Clock != 0 {
			m.timed += 1 + o.ages[source.Clock]
		}
	}
}

// packed returns the chosen permutation as a run for a [store.Pool].
func (o *orbits) packed() []uint64 {
	o.words = append(o.words[:0], make([]uint64, store.Header+(len(o.chosen)+1)/2)...)
	for i, v := range o.chosen {
		o.words[store.Header+i/2] |= uint64(v) << (i % 2 * 32)
	}
	return o.words
}

// undoing returns the permutation that first undoes a packed one, and then does p.
func (o *orbits) undoing(packed []uint64, p permutation) permutation {
	out := make(permutation, len(p))
	for i, m := range o.elements {
		out[o.first[m.set]+int32(packed[i/2]>>(i%2*32))] = p[i]
	}
	return out
}

func (o *orbits) identity() permutation {
	p := make(permutation, len(o.elements))
	for i, m := range o.elements {
		p[i] = m.value
	}
	return p
}
