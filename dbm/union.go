package dbm

// A Union is a set of valuations given by zones that may overlap. Functions
// that return one treat zones as values: they clone a zone before changing it.
type Union []Zone

// Includes reports whether a single zone of u includes z. [Arena.Covers] is
// the exact test.
func (u Union) Includes(z Zone) bool {
	for _, o := range u {
		if o.Includes(z) {
			return true
		}
	}
	return false
}

// Add returns u with z, less any zone that another includes. It reuses u.
func (u Union) Add(z Zone) Union {
	if u.Includes(z) {
		return u
	}
	kept := u[:0]
	for _, o := range u {
		if !z.Includes(o) {
			kept = append(kept, o)
		}
	}
	return append(kept, z)
}

// Inside returns the part of z where all the constraints hold, if any. Where
// that is all of z, the result shares its matrix.
func (a *Arena) Inside(z Zone, constraints []Constraint) (Zone, bool) {
	for i, c := range constraints {
		if z.Satisfies(c) {
			continue
		}
		if !z.Admits(c) {
			return z, false
		}
		z = a.Clone(z)
		return z, z.Constrain(constraints[i:]...)
	}
	return z, true
}

// Outside adds to out the part of z where some constraint fails.
func (a *Arena) Outside(out Union, z Zone, constraints []Constraint) Union {
	if _, meets := a.Inside(z, constraints); !meets {
		return out.Add(z)
	}
	for _, c := range constraints {
		if !z.Satisfies(c) {
			part := a.Clone(z)
			part.Constrain(c.Not())
			out = out.Add(part)
		}
	}
	return out
}

// Minus adds to out the part of z that is not in o, as disjoint zones.
func (a *Arena) Minus(out Union, z, o Zone) Union {
	if z.Apart(o) {
		return append(out, z)
	}
	rest := a.Clone(z)
	// Bounds on single clocks come first: they imply most of the differences.
	for i := range Clock(z.n) {
		for j := range i {
			for _, c := range [2]Constraint{{i, j, o.At(i, j)}, {j, i, o.At(j, i)}} {
				if rest.Satisfies(c) {
					continue
				}
				if !rest.Admits(c) {
					return append(out, rest)
				}
				part := a.Clone(rest)
				part.Constrain(c.Not())
				out = append(out, part)
				rest.Constrain(c)
			}
		}
	}
	return out
}

// Subtract returns the valuations of u that are not in o.
func (a *Arena) Subtract(u, o Union) Union {
	for _, cut := range o {
		var rest Union
		for _, z := range u {
			if !a.allows(z) {
				return nil
			}
			rest = a.Minus(rest, z, cut)
		}
		u = rest
	}
	return u
}

// Intersect returns the valuations that are in both u and o.
func (a *Arena) Intersect(u, o Union) Union {
	var out Union
	for _, z := range u {
		for _, other := range o {
			if !a.allows(z) {
				return nil
			}
			if z.Apart(other) {
				continue
			}
			if both := a.Clone(z); both.Intersect(other) {
				out = out.Add(both)
			}
		}
	}
	return out
}

// Covers reports whether every valuation of z is in u. It stops at the first
// part that is not.
func (a *Arena) Covers(u Union, z Zone) bool {
	if u.Includes(z) {
		return true
	}
	for i, o := range u {
		if !a.allows(z) {
			break
		}
		if z.Apart(o) {
			continue
		}
		for _, part := range a.Minus(nil, z, o) {
			if !a.Covers(u[i+1:], part) {
				return false
			}
		}
		return true
	}
	return false
}
