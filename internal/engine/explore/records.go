package explore

import (
	"sync/atomic"

	"muppa/dbm"
	"muppa/internal/engine/store"
	"muppa/ta"
	"muppa/ta/expr"
)

// This file lays out the records of a [Search] in the words of its heap.

// cellRanges returns the ranges of the system's cells, and of one more for the monitor.
func cellRanges(sem *ta.Semantics, m Monitor) []expr.Range {
	return append(sem.Ranges(), expr.Range{High: int32(m.States() - 1)})
}

func pair(low, high store.Ref) uint64 { return uint64(low) | uint64(high)<<32 }

// A stateRecord is a discrete state: its shape and how many zones it has, the address
// of their entries and how many fit there, and then its key.
type stateRecord []uint64

const keyOffset = 2

func (r stateRecord) shape() store.Ref { return store.Ref(r[0]) }
func (r stateRecord) count() int       { return int(r[0] >> 32) }
func (r stateRecord) room() int        { return int(r[1] >> 32) }
func (r stateRecord) key() []uint64    { return r[keyOffset:] }

// An entry is two words: the digest of a zone, and the addresses of its vertex and itself.
const entryWords = 2

func (r stateRecord) entries(h *store.Heap) []uint64 {
	if r.count() == 0 {
		return nil
	}
	return h.At(store.Ref(r[1]), entryWords*r.count())
}

func (s *Search) state(ref store.Ref) stateRecord {
	return s.heap.At(ref, keyOffset+s.codec.KeyWords())
}

// A Vertex is a symbolic state of a [Search].
type Vertex store.Ref

// A vertexRecord holds the addresses of its state and its parent, and then its zone,
// the process that led to it, and flags. With links, a [linkRecord] follows, and with
// symmetry the permutation that made its state canonical.
type vertexRecord []uint64

const (
	expanded uint64 = 1 << (48 + iota)
	covered         // the address of the vertex that covers it stands in place of the zone
	postponed
	pinned // a link of a search for cycles leads here, so it is never covered
)

func (r vertexRecord) state() store.Ref    { return store.Ref(r[0]) }
func (r vertexRecord) parent() Vertex      { return Vertex(r[0] >> 32) }
func (r vertexRecord) zone() store.Ref     { return store.Ref(r[1]) }
func (r vertexRecord) mover() ta.ProcessID { return ta.ProcessID(int16(r[1] >> 32)) }
func (r vertexRecord) is(flag uint64) bool { return atomic.LoadUint64(&r[1])&flag != 0 }

// set needs the lock of the state. Flags are also read without it.
func (r vertexRecord) set(word uint64) { atomic.StoreUint64(&r[1], word) }

// A linkRecord holds the address of a vertex's links with its number, and its marks.
type linkRecord [2]uint64

func (r vertexRecord) links() *linkRecord { return (*linkRecord)(r[2:]) }
func (r *linkRecord) targets() store.Ref  { return store.Ref(r[0]) }
func (r *linkRecord) number() int         { return int(r[0] >> 32) }
func (r *linkRecord) marks() Marks        { return Marks(r[1]) }

// A layout is the length of the vertex records.
type layout int

func newLayout(c *Config) layout {
	switch {
	case c.Links:
		return 4
	case c.Symmetry != nil:
		return 3
	}
	return 2
}

func (s *Search) vertex(v Vertex) vertexRecord { return s.heap.At(store.Ref(v), int(s.layout)) }

// A shape says how the zones of a discrete state are stored: which clocks are live,
// with which bounds, and whether time may pass. Many states share one.
type shape struct {
	ref     store.Ref
	delays  bool
	clocks  []dbm.Clock    // by dimension
	bounds  []dbm.LUBounds // by dimension
	packing dbm.Packing
}

// appendShape appends the words of a shape, given the bounds of all clocks.
func appendShape(words []uint64, bounds []dbm.LUBounds, delays bool) []uint64 {
	// Bounds only steer the extrapolation, so the largest can be cut to fit.
	const most = 1<<31 - 1
	words = append(words, uint64(expr.Truth(delays)))
	for x, b := range bounds {
		if b != ta.Dead() {
			words = append(words, uint64(x), uint64(uint32(min(b.Lower, most)))|uint64(uint32(min(b.Upper, most)))<<32)
		}
	}
	return words
}

// read makes s the shape at an address.
func (s *shape) read(h *store.Heap, ref store.Ref) {
	words := h.Run(ref)
	s.ref, s.delays = ref, words[0] != 0
	s.clocks, s.bounds = append(s.clocks[:0], 0), append(s.bounds[:0], dbm.LUBounds{})
	for i := 1; i+1 < len(words); i += 2 {
		s.clocks = append(s.clocks, dbm.Clock(words[i]))
		s.bounds = append(s.bounds, dbm.LUBounds{Lower: int64(int32(words[i+1])), Upper: int64(words[i+1]) >> 32})
	}
	s.packing.Reset(s.bounds, s.delays)
}

// A shapeCache keeps the shapes that were last read.
type shapeCache [512]*shape

func (c *shapeCache) get(h *store.Heap, ref store.Ref) *shape {
	slot := &c[uint32(ref)*0x9e3779b1>>23]
	if *slot == nil {
		*slot = new(shape)
	}
	if (*slot).ref != ref {
		(*slot).read(h, ref)
	}
	return *slot
}
