package explore

import (
	"muppa/dbm"
	"muppa/ta"
)

// Dims gives each clock of a system its dimension in a node's zones. A dead clock
// has none and maps to 0, like the reference clock.
type Dims []dbm.Clock

// Number gives a dimension to every live clock, and appends their limits.
func (d Dims) Number(byClock, byDim []dbm.LUBounds) []dbm.LUBounds {
	for x, l := range byClock {
		if d[x] = 0; l != ta.Dead() {
			d[x], byDim = dbm.Clock(len(byDim)), append(byDim, l)
		}
	}
	return byDim
}

// Map appends constraints on clocks as constraints on dimensions.
func (d Dims) Map(out, constraints []dbm.Constraint) []dbm.Constraint {
	for _, c := range constraints {
		out = append(out, dbm.Constraint{I: d[c.I], J: d[c.J], Bound: c.Bound})
	}
	return out
}

// Admits reports whether each of some constraints on clocks, taken alone, holds somewhere in z.
func (d Dims) Admits(z dbm.Zone, constraints []dbm.Constraint) bool {
	for _, c := range constraints {
		if !z.Admits(dbm.Constraint{I: d[c.I], J: d[c.J], Bound: c.Bound}) {
			return false
		}
	}
	return true
}

// Source returns the dimension from which a clock gets its value in a move.
func (d Dims) Source(resets []ta.Reset, x dbm.Clock) dbm.Source {
	source := ta.SourceOf(resets, x)
	source.Clock = d[source.Clock]
	return source
}

// Project copies the values of the live clocks to their dimensions.
func (d Dims) Project(out, clocks dbm.Valuation) {
	for x, dim := range d {
		if dim != 0 {
			out[dim] = clocks[x]
		}
	}
}

// Where returns the part of z in which one of the cases holds.
func (d Dims) Where(a *dbm.Arena, z dbm.Zone, cases [][]dbm.Constraint) dbm.Union {
	var u dbm.Union
	for _, c := range cases {
		if part, ok := a.Inside(z, d.Map(nil, c)); ok {
			u = u.Add(part)
		}
	}
	return u
}
