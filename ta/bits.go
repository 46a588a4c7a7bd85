package ta

// A cellBits is a set of variables. Those beyond its length are not in it.
type cellBits []uint64

func (b cellBits) has(i int32) bool { return int(i/64) < len(b) && b[i/64]&(1<<(i%64)) != 0 }

func (b *cellBits) add(i int32) {
	for int(i/64) >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[i/64] |= 1 << (i % 64)
}

func (b cellBits) meets(other cellBits) bool {
	for k := range min(len(b), len(other)) {
		if b[k]&other[k] != 0 {
			return true
		}
	}
	return false
}

// addBut adds the cells of one set that are not in another, and reports whether any is new.
func (b *cellBits) addBut(more, but cellBits) (grown bool) {
	for len(*b) < len(more) {
		*b = append(*b, 0)
	}
	for k, word := range more {
		if k < len(but) {
			word &^= but[k]
		}
		grown = grown || word&^(*b)[k] != 0
		(*b)[k] |= word
	}
	return grown
}
