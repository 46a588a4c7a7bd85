package store

import (
	"math/bits"
	"slices"
	"sync"
)

// A Hash picks a shard by its top bits, and a slot by its low ones.
type Hash uint32

// HashOf hashes some words, in the same way on every run.
func HashOf(words []uint64) Hash {
	h := uint64(len(words))
	for _, w := range words {
		high, low := bits.Mul64(h^w^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
		h = high ^ low
	}
	return Hash(h * 0x9e3779b97f4a7c15 >> 32)
}

const shardBits = 5

// A Table finds records of a heap by their keys. It is split into shards, so that
// workers seldom wait for each other. The zero value is ready to use.
type Table struct {
	// Concurrent says that several goroutines use the table. Only then does it lock.
	Concurrent bool

	_      [56]byte
	shards [1 << shardBits]Shard
}

// A Shard is a hash table with linear probing.
type Shard struct {
	mu    sync.Mutex
	slots []uint64 // the hash in the high half, the address in the low one
	used  int
	_     [24]byte // keeps the locks on different cache lines
}

// Shard returns the shard of a hash, for a table that no longer changes.
func (t *Table) Shard(h Hash) *Shard { return &t.shards[h>>(32-shardBits)] }

// Lock returns the shard of a hash. Until [Table.Unlock], the caller may change it and
// its records.
func (t *Table) Lock(h Hash) *Shard {
	s := t.Shard(h)
	if t.Concurrent {
		s.mu.Lock()
	}
	return s
}

// Unlock ends what [Table.Lock] began.
func (t *Table) Unlock(s *Shard) {
	if t.Concurrent {
		s.mu.Unlock()
	}
}

// Find returns the record that has a key at an offset, or 0. The first word of a key
// must tell its length, unless all have the same.
func (s *Shard) Find(heap *Heap, h Hash, key []uint64, offset int) Ref {
	if len(s.slots) == 0 {
		return 0
	}
	mask := len(s.slots) - 1
	for i := int(h) & mask; s.slots[i] != 0; i = (i + 1) & mask {
		if ref := Ref(s.slots[i]); Hash(s.slots[i]>>32) == h {
			if start := heap.At(ref, offset+1)[offset:]; start[0] == key[0] && slices.Equal(start[:len(key)], key) {
				return ref
			}
		}
	}
	return 0
}

// Add adds a record that the shard does not have.
func (s *Shard) Add(heap *Heap, h Hash, ref Ref) {
	s.used++
	if 4*s.used > 3*len(s.slots) {
		old := s.slots
		s.slots = make([]uint64, max(16, 2*len(old)))
		heap.bytes.Add(8 * int64(len(s.slots)-len(old)))
		for _, slot := range old {
			if slot != 0 {
				s.place(slot)
			}
		}
	}
	s.place(uint64(h)<<32 | uint64(ref))
}

func (s *Shard) place(slot uint64) {
	mask := len(s.slots) - 1
	i := int(slot>>32) & mask
	for s.slots[i] != 0 {
		i = (i + 1) & mask
	}
	s.slots[i] = slot
}

// remove takes a record out, and moves later ones back so that no search ends early.
func (s *Shard) remove(h Hash, ref Ref) {
	mask := len(s.slots) - 1
	hole := int(h) & mask
	for Ref(s.slots[hole]) != ref {
		hole = (hole + 1) & mask
	}
	for i := (hole + 1) & mask; s.slots[i] != 0; i = (i + 1) & mask {
		if home := int(s.slots[i] >> 32); (i-home)&mask >= (i-hole)&mask {
			s.slots[hole], hole = s.slots[i], i
		}
	}
	s.slots[hole] = 0
	s.used--
}

// A Pool holds equal runs of words once, for as long as something uses them. A record
// is the number of its users, its length, and then the words.
type Pool struct {
	Table
	Below *Pool // one of the heap below, which is looked in first
}

// Header is the number of words that [Pool.Share] needs before a run.
const Header = 1

// Share returns the address of a run that equals words[Header:], and counts one more
// user of it. It overwrites the header.
func (p *Pool) Share(a *Allocator, words []uint64) Ref {
	words[0] = uint64(len(words) - Header)
	h := HashOf(words)
	if p.Below != nil {
		if ref := p.Below.Shard(h).Find(a.Heap, h, words, 1); ref != 0 {
			return ref
		}
	}
	shard := p.Lock(h)
	ref := shard.Find(a.Heap, h, words, 1)
	if ref == 0 {
		var record []uint64
		ref, record = a.New(1 + len(words))
		record[0] = 0
		copy(record[1:], words)
		shard.Add(a.Heap, h, ref)
	}
	a.At(ref, 1)[0]++
	p.Unlock(shard)
	return ref
}

// Drop counts one user less, and frees a run that has none.
func (p *Pool) Drop(a *Allocator, ref Ref) {
	if a.Borrowed(ref) {
		return
	}
	record := a.At(ref, 1+Header+len(a.Run(ref)))
	h := HashOf(record[1:])
	shard := p.Lock(h)
	record[0]--
	if record[0] == 0 {
		shard.remove(h, ref)
		a.Free(ref, len(record))
	}
	p.Unlock(shard)
}

// Run returns the words that [Pool.Share] has stored.
func (h *Heap) Run(ref Ref) []uint64 {
	head := h.At(ref, 1+Header)
	return head[1+Header:][:head[1]]
}

// Mix folds b into the digest a, in the same way on every run.
func Mix(a, b uint64) uint64 {
	h := (a*0x9e3779b97f4a7c15 + b + 1) * 0xbf58476d1ce4e5b9
	return h ^ h>>31
}
