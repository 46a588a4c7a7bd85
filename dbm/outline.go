package dbm

// An Outline rules out most inclusions of zones without a look at their matrices.
type Outline struct {
	finite uint64   // which entries are, folded onto 64 bits
	sums   [3]int64 // of the first row, and of the triangles below and above the diagonal
}

// Outline returns the outline of z.
func (z Zone) Outline() (o Outline) {
	const most = 1 << 40 // keeps the sums from overflowing
	k := 0
	sum := func(bounds []Bound) (total int64) {
		for _, b := range bounds {
			if k++; b != Infinity {
				o.finite |= 1 << (k & 63)
			}
			total += int64(max(-most, min(b, most)))
		}
		return total
	}
	o.sums[0], o.finite, k = sum(z.m[:z.n]), 0, 0 // the first row is always finite
	for i := 1; i < z.n; i++ {
		row := z.m[i*z.n : i*z.n+z.n]
		o.sums[1] += sum(row[:i])
		o.sums[2] += sum(row[i+1:])
	}
	return o
}

// MayInclude is true whenever the zone of o includes that of inner.
func (o *Outline) MayInclude(inner *Outline) bool {
	return o.finite&^inner.finite == 0 &&
		(o.sums[0]-inner.sums[0])|(o.sums[1]-inner.sums[1])|(o.sums[2]-inner.sums[2]) >= 0
}
