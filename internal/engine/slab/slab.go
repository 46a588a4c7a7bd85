// Package slab hands out many small slices from a few large blocks, so that
// the inner loops of an exploration do not call the allocator.
package slab

import "unsafe"

const (
	firstBlock   = 256       // bytes; most searches are tiny
	largestBlock = 256 << 10 // bytes; bounds what a last block wastes
)

// Slab allocates values of one type. The zero value is ready to use.
type Slab[T any] struct {
	blocks [][]T
	next   int // the first block not yet in use
	free   []T
	bytes  int
}

// Make returns n zero values.
func (s *Slab[T]) Make(n int) []T {
	out := s.Raw(n)
	clear(out)
	return out
}

// Raw returns n values that may hold leftovers from before a Reset.
func (s *Slab[T]) Raw(n int) []T {
	if n > len(s.free) {
		s.grow(n)
	}
	out := s.free[:n:n]
	s.free = s.free[n:]
	return out
}

// New returns a pointer to a copy of v.
func (s *Slab[T]) New(v T) *T {
	p := &s.Raw(1)[0]
	*p = v
	return p
}

// Clone returns a copy of values, nil if there are none.
func (s *Slab[T]) Clone(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	out := s.Raw(len(values))
	copy(out, values)
	return out
}

// Append is the built-in append, growing inside the slab.
func (s *Slab[T]) Append(values []T, v T) []T {
	if len(values) == cap(values) {
		grown := s.Raw(max(1, 2*len(values)))
		values = grown[:copy(grown, values)]
	}
	return append(values, v)
}

// Reset takes back everything handed out, keeping the blocks for reuse.
func (s *Slab[T]) Reset() { s.next, s.free, s.bytes = 0, nil, 0 }

// Bytes is the size of the blocks in use.
func (s *Slab[T]) Bytes() int { return s.bytes }

func (s *Slab[T]) grow(n int) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	if s.next == len(s.blocks) {
		s.blocks = append(s.blocks, nil)
	}
	if len(s.blocks[s.next]) < n {
		s.blocks[s.next] = make([]T, max(n, min(max(s.bytes, firstBlock), largestBlock)/size))
	}
	s.free = s.blocks[s.next]
	s.next++
	s.bytes += len(s.free) * size
}
