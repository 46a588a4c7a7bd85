package ta

import "slices"

// Canonical returns a network that is bisimilar to that of s, with its edit made to the
// first process where it has the same effect. Edits of like processes so become one edit.
func (s *System) Canonical() *Network {
	n := s.net
	if len(n.patches) == 0 || s.reading.Open || len(s.reading.Events) > 0 || s.sem.prioritised {
		return n
	}
	if loop, isLoop := s.idleLoop(); isLoop {
		for p, process := range n.processes {
			if l, rests := process.restingPlace(); rests {
				location := *process.Locations[l]
				location.Edges = append(slices.Clip(location.Edges), Edge{l, loop})
				return n.origin.Edit([]Change{{Place{ProcessID(p), l}, &location}})
			}
		}
	}
	edited := n.patches[0].Place.Process
	if slices.ContainsFunc(n.patches, func(p patch) bool { return p.Place.Process != edited }) {
		return n
	}
	for p := range edited {
		if s.twins(p, edited) {
			changes := make([]Change, len(n.patches))
			for i, patch := range n.patches {
				changes[i] = Change{Place{p, patch.Place.Location}, patch.Location}
			}
			return n.origin.Edit(changes)
		}
	}
	return n
}

// restingPlace returns the one location that is not committed, if there is just one. The
// process is there whenever no process is committed.
func (p *Process) restingPlace() (LocationID, bool) {
	rests := func(l *Location) bool { return l.Urgency != Committed }
	l := slices.IndexFunc(p.Locations, rests)
	return LocationID(l), l >= 0 && !slices.ContainsFunc(p.Locations[l+1:], rests)
}

// idleLoop returns the label of an edit that only adds, at resting places, a loop that
// needs nothing and changes nothing.
func (s *System) idleLoop() (*Label, bool) {
	var label *Label
	for _, p := range s.net.patches {
		l, rests := s.net.processes[p.Place.Process].restingPlace()
		if p.node || len(p.labels) != 1 || !rests || l != p.Place.Location || label != nil && !label.equal(p.labels[0], nil) {
			return nil, false
		}
		label = p.labels[0]
		if loop := (Edge{l, label}); !slices.Contains(p.Location.Edges, loop) || slices.Contains(s.net.original(p.Place).Edges, loop) {
			return nil, false
		}
	}
	unheard := label.Sync == nil || label.Sync.Send && label.Sync.Index == nil && label.Sync.Channels[0].Broadcast &&
		s.originAccess().offering(half{label.Sync.Channels[0].Name, false}).by == nobody
	return label, unheard && len(label.Guard) == 0 && len(statementsOf(label.Update)) == 0
}

// twins reports whether the edited process can change places with another, unnoticed.
func (s *System) twins(other, edited ProcessID) bool {
	p, q := s.net.processes[other], s.net.processes[edited]
	// The receivers of a broadcast run their updates in the order of the processes.
	ordered := func(l *Location) bool {
		return slices.ContainsFunc(l.Edges, func(e Edge) bool { return e.receivesBroadcast() && len(statementsOf(e.Update)) > 0 })
	}
	// Invariants are read in that order too, and the first that fails hides a fault.
	return p.Initial == q.Initial && slices.EqualFunc(p.Locations, q.Locations, (*Location).equal) && !s.originAccess().with(s.net).fragile &&
		!slices.ContainsFunc(slices.Concat(p.Locations, s.net.locations(edited)), ordered) && len(s.reading.seen(other))+len(s.reading.seen(edited)) == 0
}
