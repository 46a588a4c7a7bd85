package ta

import (
	"cmp"
	"maps"
	"slices"

	"muppa/ta/expr"
)

// flags finds the variables that are only ever set to constants, as locks and
// switches are. What other processes can do to one is a short list.
type flags struct {
	setters map[setting]user
	other   []bool // by variable: it is also changed in some other way
}

type setting struct{ variable, value int64 }

func (f flags) clone() flags { return flags{maps.Clone(f.setters), slices.Clone(f.other)} }

// plainSetting recognises a statement that sets one known variable to a legal constant.
func plainSetting(e *expr.Expr) (setting, bool) {
	if e == nil || e.Op != expr.Store || !e.A.IsConst() || !e.B.IsConst() || !e.Range.Contains(e.B.K) {
		return setting{}, false
	}
	return setting{e.A.K, e.B.K}, true
}

func (f flags) add(p ProcessID, s setting) {
	u, known := f.setters[s]
	if !known {
		u = nobody
	}
	u.add(user(p))
	f.setters[s] = u
}

// change notes what a node of other code may change.
func (f flags) change(e *expr.Expr) {
	switch e.Op {
	case expr.Store, expr.Modify, expr.Post:
		f.changeAt(e.A, 1)
	case expr.Copy:
		f.changeAt(e.A, int64(len(e.Cells)))
	case expr.Clear:
		f.changeAt(e.A, e.K)
	default:
	}
}

func (f flags) changeAt(address *expr.Expr, cells int64) {
	first := int64(0)
	switch {
	case address.Op == expr.Frame:
		return
	case address.Op == expr.Index:
		f.changeAt(address.A, int64(address.Range.Size())*address.K)
		return
	case address.Op == expr.Add && address.B.IsConst() && address.B.K >= 0:
		f.changeAt(address.A, address.B.K+cells)
		return
	case address.IsConst():
		first = address.K
	default: // a reference may lead anywhere
		cells = int64(len(f.other))
	}
	for v := first; v < min(first+cells, int64(len(f.other))); v++ {
		f.other[v] = true
	}
}

// maxFlagValues bounds the combinations of the flags that one process keeps.
const maxFlagValues = 256

// readBy chooses flags that the guards of some locations test.
func (f flags) readBy(locations []*Location) map[int64]bool {
	values := map[int64]int{}
	for s := range f.setters {
		values[s.variable]++
	}
	chosen, combinations := map[int64]bool{}, 1
	choose := func(e *expr.Expr) {
		if e.Op == expr.Var && !chosen[e.K] && !f.other[e.K] && combinations*max(1, values[e.K]) <= maxFlagValues {
			chosen[e.K], combinations = true, combinations*max(1, values[e.K])
		}
	}
	for _, l := range locations {
		for _, e := range l.Edges {
			for _, t := range e.Guard {
				t.Test.Walk(choose)
			}
		}
	}
	return chosen
}

// setByOthers lists what processes other than p can do to some flags.
func (f flags) setByOthers(p ProcessID, chosen map[int64]bool) (settings []setting) {
	for s, u := range f.setters {
		if chosen[s.variable] && !u.only(p) {
			settings = append(settings, s)
		}
	}
	slices.SortFunc(settings, func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.variable, b.variable), cmp.Compare(a.value, b.value))
	})
	return settings
}
