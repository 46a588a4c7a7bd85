package ta

import (
	"slices"

	"muppa/ta/expr"
)

func (l *Layout) equal(o *Layout) bool {
	return l == o || slices.Equal(l.Variables, o.Variables) &&
		slices.Equal(l.Constants, o.Constants) && slices.Equal(l.Clocks, o.Clocks)
}

func (r ClockRef) equal(o ClockRef) bool {
	return r.First == o.First && r.Others == o.Others && expr.Equal(r.Choice, o.Choice)
}

func (t Term) equal(o Term) bool {
	return t.Strict == o.Strict && t.I.equal(o.I) && t.J.equal(o.J) &&
		expr.Equal(t.Bound, o.Bound) && expr.Equal(t.Test, o.Test) && expr.Equal(t.When, o.When)
}

func (c Condition) equal(o Condition) bool { return slices.EqualFunc(c, o, Term.equal) }

func (s *Sync) equal(o *Sync) bool {
	if s == nil || o == nil {
		return s == o
	}
	return s.Send == o.Send && slices.Equal(s.Channels, o.Channels) && expr.Equal(s.Index, o.Index)
}

// equal reports whether two labels do the same wherever the invariant holds.
func (l *Label) equal(o *Label, invariant Condition) bool {
	if l == o {
		return true
	}
	if !l.Sync.equal(o.Sync) || !expr.Equal(l.Update, o.Update) {
		return false
	}
	return l.Guard.equal(o.Guard) || l.Guard.beyond(invariant).equal(o.Guard.beyond(invariant))
}

// beyond returns the terms of c that the invariant does not plainly imply.
func (c Condition) beyond(invariant Condition) Condition {
	if len(invariant) == 0 {
		return c
	}
	return slices.DeleteFunc(slices.Clone(c), func(t Term) bool {
		wanted, ok := t.fixed()
		return ok && slices.ContainsFunc(invariant, func(known Term) bool {
			given, ok := known.fixed()
			return ok && given.Implies(wanted)
		})
	})
}

// sameNode reports whether two locations are the same but for their edges.
func (l *Location) sameNode(o *Location) bool {
	return l.Name == o.Name && l.Urgency == o.Urgency && l.Invariant.equal(o.Invariant)
}

// equal reports whether two locations have the same node and set of edges.
func (l *Location) equal(o *Location) bool {
	return l == o || l.sameNode(o) && len(changedLabels(l.Edges, o.Edges, l.Invariant)) == 0
}

// maxEdgeSearch keeps the search for an equal edge from going quadratic on a
// large select. Missing one only costs a short cut.
const maxEdgeSearch = 256

// changedLabels returns the labels of the edges that only one list has.
func changedLabels(a, b []Edge, invariant Condition) []*Label {
	same := func(e, f Edge) bool { return e.Target == f.Target && e.equal(f.Label, invariant) }
	head, tail := 0, 0
	for head < min(len(a), len(b)) && same(a[head], b[head]) {
		head++
	}
	for head+tail < min(len(a), len(b)) && same(a[len(a)-1-tail], b[len(b)-1-tail]) {
		tail++
	}
	var changed []*Label
	for _, pair := range [2][2][]Edge{{a, b}, {b, a}} {
		own, other := pair[0], pair[1]
		for _, e := range own[head : len(own)-tail] {
			if len(other) > maxEdgeSearch || !slices.ContainsFunc(other, func(f Edge) bool { return same(e, f) }) {
				changed = append(changed, e.Label)
			}
		}
	}
	return changed
}
