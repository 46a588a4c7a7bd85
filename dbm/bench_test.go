package dbm

import (
	"maps"
	"slices"
	"testing"
)

// hotOperations returns what an exploration does for every state, on zones with
// eight clocks that were set one after another.
func hotOperations() map[string]func() {
	const dim = 9
	var kept, scratch Arena
	z, limits, step := kept.Origin(dim), make([]LUBounds, dim), make([]Source, dim)
	for x := range Clock(dim) {
		step[x].Clock, limits[x] = x, LUBounds{5, 10}
	}
	for x := Clock(1); x < dim; x++ {
		z.Up()
		z.Constrain(Constraint{0, max(1, x-1), AtMost(-1)}, Constraint{1, 0, AtMost(20)})
		step[x].Clock = 0
		z, step[x].Clock = kept.Image(z, step), x
	}
	z.Up()
	step[4].Clock = 0
	guard := []Constraint{{3, 0, Less(12)}, {0, 6, AtMost(-4)}}
	part, _ := kept.Inside(z, guard)
	image, out := kept.Image(part, step), make(Union, 0, dim*dim)
	fresh := func() Zone {
		scratch.Reset()
		return scratch.Clone(z)
	}
	return map[string]func(){
		"Constrain":   func() { fresh().Constrain(guard...) },
		"Intersect":   func() { fresh().Intersect(part) },
		"Includes":    func() { z.Includes(part) },
		"Up":          func() { fresh().Up() },
		"Down":        func() { fresh().Down() },
		"Image":       func() { scratch.Image(fresh(), step) },
		"Preimage":    func() { fresh().Preimage(image, step) },
		"Extrapolate": func() { fresh().Extrapolate(limits) },
		"Outside":     func() { scratch.Outside(out, fresh(), guard) },
		"Minus":       func() { scratch.Minus(out, fresh(), part) },
	}
}

func TestHotOperationsDoNotAllocate(t *testing.T) {
	for name, operation := range hotOperations() {
		if n := testing.AllocsPerRun(100, operation); n != 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
	}
}

func BenchmarkZone(b *testing.B) {
	operations := hotOperations()
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		b.Run(name, func(b *testing.B) {
			operation := operations[name]
			for b.Loop() {
				operation()
			}
		})
	}
}
