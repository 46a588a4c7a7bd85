package dbm

import "math/bits"

// A Packing stores the zones of one discrete state in a few machine words, and
// compares them a word at a time.
//
// It keeps only the entries that the LU bounds let matter: the rows of the clocks that
// have a lower bound, and the columns of those that have an upper one. Where time may
// pass it also leaves out the first column, which follows from the invariant. Each entry
// takes as many bits as the bounds need, and one more that catches a borrow.
type Packing struct {
	bounds        []LUBounds
	delays        bool
	rows, columns []Clock
	bottom        Bound // what the number 0 stands for
	infinity      Bound // the number above all finite entries
	width         uint  // of an entry
	words         int
	borrows       uint64 // the top bit of each entry of a word
	shift         uint   // makes a sum fit its part of a digest
	sources       []Source
}

// A Digest rules out most inclusions of packed zones without a look at them. It holds
// the sums of some groups of rows, or the zone itself if that is a single word.
type Digest uint64

const (
	digestGroups  = 6
	digestWidth   = 10
	digestBorrows = (1<<(digestGroups*digestWidth) - 1) / (1<<digestWidth - 1) << (digestWidth - 1)
)

// Reset makes p the packing for some bounds, which it keeps. bounds[0] is not read.
func (p *Packing) Reset(bounds []LUBounds, delays bool) {
	p.bounds, p.delays, p.rows, p.columns = bounds, delays, append(p.rows[:0], 0), p.columns[:0]
	diagonal := 0
	if !delays {
		p.columns, diagonal = append(p.columns, 0), 1
	}
	var largest LUBounds
	for x := 1; x < len(bounds); x++ {
		b := bounds[x]
		largest = largest.Join(b)
		if b.Lower >= 0 {
			p.rows = append(p.rows, Clock(x))
		}
		if b.Upper >= 0 {
			p.columns = append(p.columns, Clock(x))
		}
		if b.Lower >= 0 && b.Upper >= 0 {
			diagonal++
		}
	}
	p.bottom = Less(-largest.Upper)
	p.infinity = AtMost(largest.Lower) + 1 - p.bottom
	p.width = uint(bits.Len64(uint64(p.infinity))) + 1
	lanes := &laneTable[p.width]
	p.words, p.borrows = int(uint32(len(p.rows)*len(p.columns)-diagonal+lanes.count-1)/uint32(lanes.count)), lanes.borrows
	perGroup := (len(p.rows) + digestGroups - 1) / digestGroups * len(p.columns)
	p.shift = uint(max(0, bits.Len64(uint64(perGroup)*uint64(p.infinity))-(digestWidth-1)))
}

// laneTable gives, for each width, how many entries fit in a word, and their top bits.
var laneTable = func() (table [64]struct {
	count   int
	borrows uint64
}) {
	for width := 1; width < len(table); width++ {
		for end := width; end <= 64; end += width {
			table[width].count++
			table[width].borrows |= 1 << (end - 1)
		}
	}
	return table
}()

// Words is the length of a packed zone.
func (p *Packing) Words() int { return p.words }

// Pack writes the zone after a step from z into out, which has [Packing.Words] words.
// The step is as in [Arena.Image]. The result is only fit to be the inner zone of
// [Packing.Includes].
func (p *Packing) Pack(out []uint64, z Zone, step []Source) Digest {
	return p.pack(out, z, step, false)
}

// Extrapolate is like [Packing.Pack], but gives a zone that can be stored. It drops every
// constraint that the aLU simulation cannot notice (Herbreteau, Srivathsan and
// Walukiewicz, 2012), so the result includes the image, and is simulated by it.
func (p *Packing) Extrapolate(out []uint64, z Zone, step []Source) Digest {
	return p.pack(out, z, step, true)
}

func (p *Packing) pack(out []uint64, z Zone, step []Source, extrapolate bool) Digest {
	const huge = 1 << 61 // stands for infinity, and leaves room for the offsets
	p.sources = p.sources[:0]
	for _, j := range p.columns {
		p.sources = append(p.sources, Source{step[j].Clock, step[j].Offset << 1})
	}
	var sums [digestGroups]uint64
	var word uint64
	columns, sources := p.columns, p.sources[:len(p.columns)]
	used, width, infinity, group, written := uint(0), p.width, p.infinity, 0, 0
	for _, i := range p.rows {
		row, offset, sum := z.m[int(step[i].Clock)*z.n:][:z.n], Bound(step[i].Offset<<1), uint64(0)
		for k, j := range columns {
			if i == j {
				continue
			}
			b := min(row[sources[k].Clock], huge) + offset - Bound(sources[k].Offset)
			if extrapolate {
				b = p.loosened(i, j, b, z.m[sources[k].Clock]-Bound(sources[k].Offset), huge)
			}
			entry := uint64(max(0, min(b-p.bottom, infinity)))
			if used+width > 64 {
				out[written], word, used = word, 0, 0
				written++
			}
			word |= entry << (used & 63)
			used, sum = used+width, sum+entry
		}
		sums[group] += sum
		group++
		if group == digestGroups {
			group = 0
		}
	}
	if used > 0 {
		out[written] = word
	}
	if p.words <= 1 {
		return Digest(word)
	}
	var digest Digest
	for _, sum := range sums {
		digest = digest<<digestWidth | Digest(sum>>p.shift)
	}
	return digest
}

// loosened returns entry (i, j) of the extrapolated zone, given that of the zone and
// its entry (0, j).
func (p *Packing) loosened(i, j Clock, b, least, infinity Bound) Bound {
	beyond := j != 0 && least < AtMost(-p.bounds[j].Upper)
	switch {
	case i == 0 && beyond:
		return Less(-p.bounds[j].Upper)
	case i != 0 && (beyond || (b&^1).Shift(-p.bounds[i].Lower) >= least):
		return infinity
	}
	return b
}

// DigestMask returns what [Digest.MayInclude] needs to know of the packing.
func (p *Packing) DigestMask() Digest {
	if p.words <= 1 {
		return Digest(p.borrows)
	}
	return digestBorrows
}

// MayInclude is true whenever the zone of d includes that of inner. For zones of at
// most one word it is true only then.
func (d Digest) MayInclude(inner, mask Digest) bool { return ((d|mask)-inner)&mask == mask }

// Includes reports whether no entry of inner is looser than that of outer. Every
// valuation of inner, and every one that a delay within the invariant leads to, is then in outer.
func (p *Packing) Includes(outer, inner []uint64) bool {
	mask := p.borrows
	for k, word := range outer[:len(inner)] {
		if ((word|mask)-inner[k])&mask != mask {
			return false
		}
	}
	return true
}

// Unconstrained reports whether a stored zone holds all valuations.
func (p *Packing) Unconstrained(words []uint64) bool {
	var word uint64
	used, mask, loosest := uint(64), uint64(1)<<p.width-1, uint64(Zero-p.bottom)
	for _, i := range p.rows {
		for _, j := range p.columns {
			if i == j {
				continue
			} else if used+p.width > 64 {
				word, words, used = words[0], words[1:], 0
			}
			if word>>(used&63)&mask < loosest {
				return false
			}
			used += p.width
		}
		loosest = uint64(p.infinity)
	}
	return true
}

// Join makes a stored zone include another too, as their convex hull does. It returns a
// digest that rules out nothing but what the zone itself would.
func (p *Packing) Join(words, other []uint64) Digest {
	for k, word := range words {
		looser := ((word | p.borrows) - other[k]) & p.borrows
		own := looser - looser>>(p.width-1) // the bits of the entries that are the looser in word
		words[k] = word&own | other[k]&^own
	}
	if p.words == 1 {
		return Digest(words[0])
	}
	return (1<<(digestGroups*digestWidth) - 1) &^ p.DigestMask()
}

// Unpack returns the zone that [Packing.Extrapolate] has written. It is yet to be
// intersected with the invariant.
func (a *Arena) Unpack(p *Packing, words []uint64) Zone {
	var few [64]Clock
	z, loose := a.Universe(len(p.bounds)), few[:0]
	var word uint64
	used, mask := uint(64), uint64(1)<<p.width-1
	for _, i := range p.rows {
		row, tight := z.m[int(i)*z.n:][:z.n], p.delays
		for _, j := range p.columns {
			if i == j {
				continue
			} else if used+p.width > 64 {
				word, words, used = words[0], words[1:], 0
			}
			if entry := Bound(word >> (used & 63) & mask); entry < p.infinity {
				row[j] = entry + p.bottom
			} else {
				tight = false
			}
			used += p.width
		}
		if !tight && i != 0 {
			loose = append(loose, i)
		}
	}
	// An entry that has stayed is still the tightest, so only the rows that have lost
	// one need closing.
	for _, k := range p.rows {
		through := z.m[int(k)*z.n:][:z.n]
		for _, i := range loose {
			if lead := z.At(i, k); lead != Infinity && i != k {
				relax(z.m[int(i)*z.n:][:z.n], through, lead)
			}
		}
	}
	return z
}
