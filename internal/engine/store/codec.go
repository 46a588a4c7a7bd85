package store

import (
	"math/bits"
	"slices"

	"muppa/ta/expr"
)

// A Codec packs the cells of a discrete state by their ranges. It is immutable.
//
// Where the variables take many words, these are cut into chunks that a [Pool] shares,
// and the key holds their addresses. That is the collapse compression of Holzmann (1997).
type Codec struct {
	fields []field // by cell
	plain  int     // words at the start that the key holds as they are
	words  int
	chunk  int // words
}

type field struct {
	word  int32
	low   int32
	mask  uint32
	shift uint8
}

// maxPlainWords is where sharing chunks begins to save more than it costs.
const maxPlainWords = 4

// NewCodec returns the codec for cells with some ranges. The cells from direct on can
// be read off a key by [Codec.Cell].
func NewCodec(ranges []expr.Range, direct int) *Codec {
	c := &Codec{fields: make([]field, len(ranges))}
	word, used := 0, 0
	place := func(cell int) {
		width := bits.Len(uint(ranges[cell].Size() - 1))
		if used+width > 64 {
			word, used = word+1, 0
		}
		c.fields[cell] = field{int32(word), ranges[cell].Low, uint32(uint64(1)<<width - 1), uint8(used & 63)}
		used += width
	}
	for cell := direct; cell < len(ranges); cell++ {
		place(cell)
	}
	c.plain = word + 1
	for cell := range direct {
		place(cell)
	}
	c.words = word + 1
	if c.words-c.plain <= maxPlainWords {
		c.plain = c.words
	}
	// The square root keeps both the key and a new chunk small.
	c.chunk = maxPlainWords
	for 2*c.chunk*c.chunk < c.words-c.plain {
		c.chunk++
	}
	return c
}

// Fits reports whether the codec can pack all the values of some ranges.
func (c *Codec) Fits(ranges []expr.Range) bool {
	return slices.EqualFunc(c.fields, ranges, func(f field, r expr.Range) bool {
		return f.low <= r.Low && int64(r.High)-int64(f.low) <= int64(f.mask)
	})
}

func (c *Codec) chunks() int { return (c.words - c.plain + c.chunk - 1) / c.chunk }

// KeyWords is the length of a key.
func (c *Codec) KeyWords() int { return c.plain + (c.chunks()+1)/2 }

// Cell returns one of the direct cells of a key.
func (c *Codec) Cell(key []uint64, cell int) int32 { return c.fields[cell].of(key) }

func (f field) of(words []uint64) int32 { return int32(uint32(words[f.word]>>f.shift)&f.mask) + f.low }

// A Packer turns states into keys and back, for one goroutine. It holds one state,
// and packs others by how they differ from it.
type Packer struct {
	*Codec
	allocator *Allocator
	pool      *Pool

	Cells        []int32
	packed, key  []uint64 // of Cells; key is nil until one has been unpacked
	next, result []uint64
	shared       []uint64
}

// NewPacker returns a packer that keeps its chunks in a pool.
func NewPacker(c *Codec, a *Allocator, pool *Pool) *Packer {
	p := &Packer{
		Codec: c, allocator: a, pool: pool, Cells: make([]int32, len(c.fields)),
		packed: make([]uint64, c.words), next: make([]uint64, c.words), result: make([]uint64, c.KeyWords()),
	}
	for cell, f := range c.fields {
		p.Cells[cell] = f.low
	}
	return p
}

// Unpack makes the state of a key the one that p holds.
func (p *Packer) Unpack(key []uint64) {
	p.key = append(p.key[:0], key...)
	copy(p.packed, key[:p.plain])
	for i, start := 0, p.plain; start < p.words; i, start = i+1, start+p.chunk {
		copy(p.packed[start:], p.allocator.Run(Ref(key[p.plain+i/2]>>(i%2*32))))
	}
	cells := p.Cells[:len(p.fields)]
	for cell, f := range p.fields {
		cells[cell] = f.of(p.packed)
	}
}

// Pack returns the key of some cells, which lasts until the next call. It fails if one
// is outside its range.
func (p *Packer) Pack(cells []int32) ([]uint64, bool) {
	copy(p.next, p.packed)
	held := p.Cells[:len(cells)]
	for cell := 0; cell < len(cells); cell++ {
		// Most are as they were.
		for cell+4 < len(cells) && [4]int32(cells[cell:]) == [4]int32(held[cell:]) {
			cell += 4
		}
		v := cells[cell]
		if v == held[cell] {
			continue
		}
		f := p.fields[cell]
		if v < f.low || uint32(v-f.low) > f.mask {
			return nil, false
		}
		p.next[f.word] = p.next[f.word]&^(uint64(f.mask)<<f.shift) | uint64(uint32(v-f.low))<<f.shift
	}
	if p.plain == p.words {
		return p.next, true
	}
	copy(p.result, p.key)
	copy(p.result, p.next[:p.plain])
	for i, start := 0, p.plain; start < p.words; i, start = i+1, start+p.chunk {
		end := min(start+p.chunk, p.words)
		if p.key == nil || !slices.Equal(p.next[start:end], p.packed[start:end]) {
			p.shared = append(append(p.shared[:0], 0), p.next[start:end]...)
			word, shift := &p.result[p.plain+i/2], i%2*32
			*word = *word&^((1<<32-1)<<shift) | uint64(p.pool.Share(p.allocator, p.shared))<<shift
		}
	}
	return p.result, true
}
