package export

import (
	"fmt"
	"slices"

	"muppa/dbm"
)

// A box is a satisfiable conjunction of bounds on single clocks, none of which
// follows from another.
type box []dbm.Constraint

// with returns the box with one more bound, and whether it can still hold.
func (b box) with(c dbm.Constraint) (box, bool) {
	if c.I == 0 && c.Bound >= dbm.Zero {
		return b, true
	}
	if c.J == 0 && c.Bound < dbm.Zero || b.implies(c.Not()) {
		return nil, false
	}
	if b.implies(c) {
		return b, true
	}
	return append(slices.DeleteFunc(slices.Clone(b), c.Implies), c), true
}

func (b box) implies(c dbm.Constraint) bool {
	return slices.ContainsFunc(b, func(known dbm.Constraint) bool { return known.Implies(c) })
}

func (b box) markClocks(clocks map[dbm.Clock]bool) {
	for _, c := range b {
		clocks[max(c.I, c.J)] = true
	}
}

func (b box) comparisons() []string {
	texts := make([]string, len(b))
	for i, c := range b {
		relation, constant := "<", c.Bound.Constant()
		if !c.Upper() {
			relation, constant = ">", -constant
		}
		if !c.Bound.Strict() {
			relation += "="
		}
		texts[i] = fmt.Sprintf("%s%s%d", clockName(max(c.I, c.J)), relation, constant)
	}
	return texts
}
