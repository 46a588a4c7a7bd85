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

// Without returns the valuations of u where some constraint fails.
func (a *Arena) Without(u Union, constraints []Constraint) Union {
	var rest Union
	for _, z := range u {
		if !a.allows(z) {
			return nil
		}
		rest = a.Outside(rest, z, constraints)
	}
	return rest
}

// Minus adds to out the part of z that is not in o, as disjoint zones.
func (a *Arena) Minus(out Union, z, o Zone) Union {
	if o.Includes(z) {
		return out
	} else if z.Apart(o) {
		return append(out, z)
	}
	rest, start := a.Clone(z), len(out)
	// Each cut makes a zone. The constraints that follow from two others come last,
	// when they are mostly met already.
	for _, derived := range [...]bool{false, true} {
		for k, b := range o.m {
			if rest.m[k] <= b {
				continue
			}
			c := Constraint{Clock(k / z.n), Clock(k % z.n), b}
			if !derived && o.derives(c) {
				continue
			}
			if !rest.Admits(c) {
				return append(out[:start], z)
			}
			part := a.Clone(rest)
			part.Constrain(c.Not())
			out = append(out, part)
			rest.Constrain(c)
		}
	}
	return out
}

// derives reports whether a constraint of z follows from two others of it. Of two
// clocks that z ties together, only the earlier one may serve, or else each would
// stand in for the other.
func (z Zone) derives(c Constraint) bool {
	tied := func(x, y Clock) bool {
		return z.At(x, y) != Infinity && z.At(y, x) != Infinity && z.At(x, y).plus(z.At(y, x)) == Zero
	}
	for k := range Clock(z.n) {
		first, second := z.At(c.I, k), z.At(k, c.J)
		if k == c.I || k == c.J || first == Infinity || second == Infinity || first.plus(second) > c.Bound {
			continue
		}
		if (k < c.I || !tied(k, c.I)) && (k < c.J || !tied(k, c.J)) {
			return true
		}
	}
	return false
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
	for _, o := range u {
		if o.Includes(z) {
			return true
		} else if !a.allows(z) {
			return false
		}
	}
	for i, o := range u {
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
