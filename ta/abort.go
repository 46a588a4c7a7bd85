package ta

import (
	"slices"

	"muppa/ta/expr"
)

// MayAbort is false only if the ranges of the variables show that no step of the
// running processes can abort, in any state that can be reached.
func (s *Semantics) MayAbort() bool {
	n := s.net
	return slices.ContainsFunc(s.running, func(p ProcessID) bool {
		return slices.ContainsFunc(n.locations(p), n.reachable().locationMayAbort)
	})
}

// MayFault is false only if the ranges of the variables show that an observation has a
// value in every state.
func (s *Semantics) MayFault(observation int) bool {
	o, summaries := &s.reading.Observations[observation], s.net.reachable()
	return o.Value == nil && len(o.Cases) == 0 || summaries.codeMayAbort(o.Value) || slices.ContainsFunc(o.Cases, summaries.conditionMayAbort)
}

func (s *summaries) locationMayAbort(l *Location) bool {
	return s.conditionMayAbort(l.Invariant) || slices.ContainsFunc(l.Edges, func(e Edge) bool {
		return s.conditionMayAbort(e.Guard) || e.Sync != nil && s.codeMayAbort(e.Sync.Index) || s.codeMayAbort(e.Update)
	})
}

func (s *summaries) conditionMayAbort(c Condition) bool {
	return slices.ContainsFunc(c, func(t Term) bool {
		code := t.Code()
		return slices.ContainsFunc(code[:], s.codeMayAbort)
	})
}

func (s *summaries) codeMayAbort(code *expr.Expr) bool {
	return mayFault(code) && s.of(code).MayFault
}
