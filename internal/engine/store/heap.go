// Package store holds the states of a search in machine words, with indices for
// pointers, so that they are small and the garbage collector need not look at them.
//
// A [Heap] hands out words, a [Table] finds them by content, and a [Codec] packs
// discrete states into them. Several workers can fill one heap. Once it is complete,
// other heaps can be laid over it, so that all mutants share the states of their base.
package store

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A Ref is the address of some words of a heap. Nothing has the address 0.
type Ref uint32

const (
	pageBits  = 12
	pageWords = 1 << pageBits

	// MaxBytes is the most that a heap may hold. It leaves room for the last step
	// below the end of the addresses.
	MaxBytes int64 = 30 << 30
)

// spare holds the pages of the heaps that have been released.
var spare = sync.Pool{New: func() any { return new([pageWords]uint64) }}

// A Heap is memory that never moves, so it can be read without a lock.
type Heap struct {
	pages    atomic.Pointer[[][]uint64]
	mu       sync.Mutex
	borrowed int // pages of the heap below
	bytes    atomic.Int64
}

// NewHeap returns a heap in which the addresses of another, unless that is nil, are
// valid too. That one must not change any more.
func NewHeap(below *Heap) *Heap {
	h, pages := new(Heap), [][]uint64{nil}
	if below != nil {
		pages = slices.Clip(*below.pages.Load())
	}
	h.borrowed = len(pages)
	h.pages.Store(&pages)
	return h
}

// At returns n words.
func (h *Heap) At(ref Ref, n int) []uint64 {
	return (*h.pages.Load())[ref>>pageBits][ref&(pageWords-1):][:n]
}

// Borrowed reports whether an address lies in the heap below.
func (h *Heap) Borrowed(ref Ref) bool { return int(ref>>pageBits) < h.borrowed }

// Bytes is the memory of the heap's own pages and tables.
func (h *Heap) Bytes() int { return int(h.bytes.Load()) }

// Release lets other heaps use the memory. The heap must not be used again.
func (h *Heap) Release() {
	for _, page := range (*h.pages.Swap(nil))[h.borrowed:] {
		if len(page) == pageWords {
			spare.Put((*[pageWords]uint64)(page))
		}
	}
}

// grow adds a page or, for more words than one holds, a run of them.
func (h *Heap) grow(words int) Ref {
	var page []uint64
	if words <= pageWords {
		page = spare.Get().(*[pageWords]uint64)[:]
	} else {
		page = make([]uint64, words)
	}
	h.bytes.Add(8 * int64(len(page)))
	h.mu.Lock()
	defer h.mu.Unlock()
	pages := *h.pages.Load()
	ref := Ref(len(pages) << pageBits)
	pages = append(append(pages, page), make([][]uint64, (words-1)>>pageBits)...)
	h.pages.Store(&pages)
	return ref
}

// An Allocator hands out the words of a heap to one goroutine.
type Allocator struct {
	*Heap
	next, end Ref
	free      [smallSizes + 32*sizeSteps]Ref // by class, lists through the first words
}

// Small blocks have any size. Larger ones are rounded up to one of a few sizes for
// each power of two, so that those which are freed can be used again.
const (
	smallSizes = 64
	sizeSteps  = 8
)

func classOf(words int) (class, size int) {
	if words < smallSizes {
		return words, words
	}
	shift := bits.Len(uint(words)) - bits.Len(sizeSteps)
	steps := (words + 1<<shift - 1) >> shift
	return smallSizes + shift*sizeSteps + steps - sizeSteps, steps << shift
}

// New returns some words, at least one, that may hold anything.
func (a *Allocator) New(words int) (Ref, []uint64) {
	class, size := classOf(words)
	ref := a.free[class]
	switch {
	case ref != 0:
		a.free[class] = Ref(a.At(ref, 1)[0])
	case size >= pageWords:
		ref = a.grow(size)
	default:
		if int(a.end-a.next) < size {
			a.next = a.grow(pageWords)
			a.end = a.next + pageWords
		}
		ref, a.next = a.next, a.next+Ref(size)
	}
	return ref, a.At(ref, words)
}

// Free takes back what [Allocator.New] has handed out, to any allocator of the heap.
func (a *Allocator) Free(ref Ref, words int) {
	class, _ := classOf(words)
	a.At(ref, 1)[0], a.free[class] = uint64(a.free[class]), ref
}
