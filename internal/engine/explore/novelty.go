package explore

import (
	"muppa/dbm"
)

// Novelty tells how new a state is, for the width-based search of Lipovetzky and
// Geffner (2012). Going to new states first reaches most locations and values
// after a few states each, however deep they lie. It is a guess: facts are hashed.
type Novelty struct {
	// Pairs would soon fill a common table, and hide the new values that matter most.
	singles, pairs *factSet
}

const (
	factBits  = 20
	maxPaired = 128 // cells that a changed one is paired with
)

type factSet [1 << factBits / 64]uint64

// Familiar is the width of a state that shows nothing new.
const Familiar = 2

// Reset forgets everything.
func (n *Novelty) Reset() {
	if n.singles == nil {
		n.singles, n.pairs = new(factSet), new(factSet)
	}
	clear(n.singles[:])
	clear(n.pairs[:])
}

func fact(context uint64, cell int, value int64) uint64 {
	h := (context + uint64(cell)<<32 + uint64(uint32(value))) * 0x9e3779b97f4a7c15
	return (h ^ h>>32) * 0xbf58476d1ce4e5b9
}

// isNew records a fact.
func (s *factSet) isNew(fact uint64) bool {
	bit := fact >> (64 - factBits)
	word, mask := &s[bit/64], uint64(1)<<(bit%64)
	old := *word
	*word |= mask
	return old&mask == 0
}

// Work is about what [Novelty.Width] takes for some cells.
func (*Novelty) Work(cells []int32) int { return len(cells) + 8*min(len(cells), maxPaired) }

// Width returns 0 if a step leads to a location or value that its group of states
// has not had, 1 if to a new pair of those or a new least value of a clock, else [Familiar].
// Unless the step enters the group, only what it changes is looked at.
func (n *Novelty) Width(group int, before, cells []int32, z dbm.Zone, enters bool) int {
	context, width := fact(0, group, 0), Familiar
	for i, v := range cells {
		changed := before[i] != v
		if !changed && !enters {
			continue
		}
		single := fact(context, i, int64(v))
		if n.singles.isNew(single) {
			width = 0
		}
		// The locations stand last, and matter most.
		for j := max(0, len(cells)-maxPaired); changed && j < len(cells); j++ {
			if n.pairs.isNew(single + fact(context, j, int64(cells[j]))) {
				width = min(width, 1)
			}
		}
	}
	for x := 1; x < z.Dim(); x++ {
		if n.singles.isNew(fact(context, len(cells)+x, int64(z.At(0, dbm.Clock(x))))) {
			width = min(width, 1)
		}
	}
	return width
}
