package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"muppa/ta/expr"
)

func TestAPoolAgreesWithAMap(t *testing.T) {
	type entry struct {
		ref   Ref
		words []uint64
		users int
	}
	rng, a, want := rand.New(rand.NewPCG(1, 1)), &Allocator{Heap: NewHeap(nil)}, map[string]*entry{}
	var pool Pool
	for range 30_000 {
		words := make([]uint64, Header+[...]int{0, 1, 2, 70, pageWords + 1}[min(rng.IntN(40), rng.IntN(5))])
		if len(words) > Header {
			words[len(words)-1] = rng.Uint64N(200)
		}
		key := fmt.Sprint(len(words), words[len(words)-1])
		switch e := want[key]; {
		case e == nil:
			want[key] = &entry{pool.Share(a, words), words[Header:], 1}
		case !slices.Equal(a.Run(e.ref), e.words):
			t.Fatalf("the run %s has changed", key)
		case rng.IntN(3) > 0:
			pool.Drop(a, e.ref)
			if e.users--; e.users == 0 {
				delete(want, key)
			}
		default:
			if e.users++; pool.Share(a, words) != e.ref {
				t.Fatalf("the run %s is stored twice", key)
			}
		}
	}
	if most := 200 * 2 * 8 * pageWords; a.Bytes() > most {
		t.Errorf("the heap has %d bytes, so what is freed is not used again", a.Bytes())
	}
}

func TestAHeapSharesTheRunsOfTheOneBelow(t *testing.T) {
	var below Pool
	lower := &Allocator{Heap: NewHeap(nil)}
	old := below.Share(lower, []uint64{0, 7})
	upper, above := &Allocator{Heap: NewHeap(lower.Heap)}, Pool{Below: &below}
	if same, other := above.Share(upper, []uint64{0, 7}), above.Share(upper, []uint64{0, 8}); same != old || upper.Borrowed(other) {
		t.Errorf("the addresses are %d below, and %d and %d above", old, same, other)
	}
	above.Drop(upper, old)
	upper.Release()
	if run := lower.Run(old); !slices.Equal(run, []uint64{7}) {
		t.Errorf("the run below is %v", run)
	}
}

func TestKeysStandForCells(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		ranges := make([]expr.Range, 1+rng.IntN(120))
		cells := make([]int32, len(ranges))
		for i := range ranges {
			ranges[i] = [...]expr.Range{{Low: 3, High: 3}, {High: 1}, {Low: -5, High: 9}, {Low: -32768, High: 32767}, expr.AnyInt()}[rng.IntN(5)]
			cells[i] = ranges[i].High
		}
		direct, keys := rng.IntN(len(ranges)), map[string]string{}
		p := NewPacker(NewCodec(ranges, direct), &Allocator{Heap: NewHeap(nil)}, new(Pool))
		for range 50 {
			i := rng.IntN(len(cells))
			cells[i] = [...]int32{ranges[i].Low, ranges[i].High}[rng.IntN(2)]
			key, ok := p.Pack(cells)
			key = slices.Clone(key)
			if known, seen := keys[fmt.Sprint(cells)]; !ok || seen && known != fmt.Sprint(key) {
				t.Fatalf("%v has the keys %s and %v", cells, known, key)
			}
			keys[fmt.Sprint(cells)] = fmt.Sprint(key)
			if rng.IntN(2) == 0 {
				continue
			}
			if p.Unpack(key); !slices.Equal(p.Cells, cells) || p.Cell(key, direct) != cells[direct] {
				t.Fatalf("%v comes back as %v", cells, p.Cells)
			}
		}
	}
}

func TestAValueOutOfRangeHasNoKey(t *testing.T) {
	p := NewPacker(NewCodec([]expr.Range{{High: 3}}, 0), nil, nil)
	for _, v := range []int32{-1, 4} {
		if _, ok := p.Pack([]int32{v}); ok {
			t.Errorf("%d has a key", v)
		}
	}
}
