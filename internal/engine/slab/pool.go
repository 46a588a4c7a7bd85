package slab

import (
	"hash/maphash"
	"slices"
	"unsafe"
)

const (
	sharedFrom = 32 << 10 // bytes; a smaller pool is not worth a table
	tableSize  = 1 << 12
)

var seed = maphash.MakeSeed()

// Hash hashes the memory of some values, within one process.
func Hash[T comparable](values []T) uint64 {
	var zero T
	return maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero))))
}

// A Pool is a slab of immutable slices in which equal ones mostly share their
// memory. Large searches repeat a few guards, resets and limits over and over.
// The values must hold no pointers.
type Pool[T comparable] struct {
	slab   Slab[T]
	recent *[tableSize][]T
}

// Share returns a slice equal to values, nil if there are none.
func (p *Pool[T]) Share(values []T) []T {
	if len(values) == 0 || p.slab.bytes < sharedFrom {
		return p.slab.Clone(values)
	}
	if p.recent == nil {
		p.recent = new([tableSize][]T)
	}
	slot := &p.recent[Hash(values)%tableSize]
	if !slices.Equal(*slot, values) {
		*slot = p.slab.Clone(values)
	}
	return *slot
}

// Reset takes back everything handed out.
func (p *Pool[T]) Reset() {
	if p.slab.bytes >= sharedFrom && p.recent != nil {
		clear(p.recent[:])
	}
	p.slab.Reset()
}

// Bytes is the size of the blocks in use.
func (p *Pool[T]) Bytes() int { return p.slab.Bytes() }
