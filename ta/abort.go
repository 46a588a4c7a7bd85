package ta

import (
	"slices"

	"muppa/ta/expr"
)

// MayAbort is false only if the ranges of the variables show that no step of the
// running processes can abort, in any state.
func (s *Semantics) MayAbort() bool {
	n := s.net
	return slices.ContainsFunc(s.running, func(p ProcessID) bool {
		return slices.ContainsFunc(n.locations(p), n.locationMayAbort)
	})
}

// MayFault is false only if the ranges of the variables show that an observation has a
// value in every state.
func (s *Semantics) MayFault(observation int) bool {
	o := &s.reading.Observations[observation]
	return o.Value == nil && len(o.Cases) == 0 || s.net.codeMayAbort(o.Value) || slices.ContainsFunc(o.Cases, s.net.conditionMayAbort)
}

func (n *Network) locationMayAbort(l *Location) bool {
	return n.conditionMayAbort(l.Invariant) || slices.ContainsFunc(l.Edges, func(e Edge) bool {
		return n.conditionMayAbort(e.Guard) || e.Sync != nil && n.codeMayAbort(e.Sync.Index) || n.codeMayAbort(e.Update)
	})
}

func (n *Network) conditionMayAbort(c Condition) bool {
	return slices.ContainsFunc(c, func(t Term) bool {
		code := t.Code()
		return slices.ContainsFunc(code[:], n.codeMayAbort)
	})
}

func (n *Network) codeMayAbort(code *expr.Expr) bool {
	return mayFault(code) && n.summary(code).MayFault
}
