package slab

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlicesNeverOverlap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var s Slab[int64]
	for range 5 {
		var got, want [][]int64
		held := 0
		for range 500 {
			values := make([]int64, [...]int{0, 1, 3, 40, rng.IntN(200), rng.IntN(100) / 99 * largestBlock}[rng.IntN(6)])
			own := s.Make(len(values))
			if !slices.Equal(own, values) || cap(own) != len(values) {
				t.Fatalf("Make(%d) has leftovers, or room for %d", len(values), cap(own))
			}
			for i := range values {
				values[i] = rng.Int64()
			}
			copy(own, values)
			got, want = append(got, own, s.Clone(values)), append(want, values, slices.Clone(values))
			k, v := rng.IntN(len(got)), rng.Int64()
			got[k], want[k] = s.Append(got[k], v), append(want[k], v)
			held += 2 * 8 * len(values)
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatal("a slice was overwritten")
		}
		if s.Bytes() < held {
			t.Errorf("%d bytes are reported and %d held", s.Bytes(), held)
		}
		if s.Reset(); s.Bytes() != 0 {
			t.Errorf("%d bytes are in use after Reset", s.Bytes())
		}
	}
}

func TestResetKeepsTheBlocks(t *testing.T) {
	var s Slab[int]
	fill := func() {
		s.Reset()
		for i := range 10_000 {
			if *s.New(i) != i {
				t.Fatal("New lost its value")
			}
		}
	}
	if n := testing.AllocsPerRun(5, fill); n != 0 {
		t.Errorf("filling again allocates %v times", n)
	}
}
