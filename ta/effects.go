package ta

import (
	"hash/maphash"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/slab"
)

// effects holds the effects of a space, each as a rule once.
type effects struct {
	byHash      map[uint64]*Effect
	all         slab.Slab[Effect]
	constraints slab.Slab[dbm.Constraint]
	resets      slab.Slab[Reset]
	processes   slab.Slab[ProcessID]
}

var seed = maphash.MakeSeed()

func mix(h, v uint64) uint64 {
	h = (h ^ v) * 0x9e3779b97f4a7c15
	return h ^ h>>29
}

// share returns a lasting effect equal to e.
func (s *effects) share(e Effect) *Effect {
	h := mix(mix(maphash.Comparable(seed, e.Action.Channel), e.Action.Events), uint64(e.Action.Kind)<<8|uint64(e.Fault))
	for _, c := range e.Guard {
		h = mix(mix(h, uint64(c.I)<<32|uint64(c.J)), uint64(c.Bound))
	}
	for _, r := range e.Resets {
		h = mix(h, uint64(r.Clock)<<32|uint64(r.Value))
	}
	for _, p := range e.Processes {
		h = mix(h, uint64(p))
	}
	if old := s.byHash[h]; old != nil && old.Action == e.Action && old.Fault == e.Fault &&
		slices.Equal(old.Guard, e.Guard) && slices.Equal(old.Resets, e.Resets) && slices.Equal(old.Processes, e.Processes) {
		return old
	}
	if s.byHash == nil {
		s.byHash = map[uint64]*Effect{}
	}
	kept := s.all.New(Effect{e.Action, e.Fault, s.constraints.Clone(e.Guard), s.resets.Clone(e.Resets), s.processes.Clone(e.Processes)})
	s.byHash[h] = kept
	return kept
}

func (s *effects) bytes() int {
	const perEntry = 32
	return perEntry*len(s.byHash) + s.all.Bytes() + s.constraints.Bytes() + s.resets.Bytes() + s.processes.Bytes()
}
