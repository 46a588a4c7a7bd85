package ta

import "slices"

// A Footprint records what a computation looked at in an origin. A network
// whose edit it does not touch would have given the same answers.
type Footprint struct {
	origin *System
	asked  [][][]Action // by process and location
	dirty  []Place
}

// Two kinds that only a footprint uses.
const (
	visited ActionKind = Error + 1 + iota
	everything
)

// Reset empties the footprint and ties it to the system of an origin.
func (f *Footprint) Reset(origin *System) {
	if f.origin == nil || f.origin.net != origin.net {
		f.asked, f.dirty = make([][][]Action, len(origin.net.processes)), nil
		for p, process := range origin.net.processes {
			f.asked[p] = make([][]Action, len(process.Locations))
		}
	}
	for _, place := range f.dirty {
		f.asked[place.Process][place.Location] = f.asked[place.Process][place.Location][:0]
	}
	f.origin, f.dirty = origin, f.dirty[:0]
}

// Visit records a look at a state's invariant, urgency or observations.
func (f *Footprint) Visit(st *State) { f.Ask(st, Action{Kind: visited}) }

// AskAll records a look at all the moves of a state.
func (f *Footprint) AskAll(st *State) { f.Ask(st, Action{Kind: everything}) }

// Ask records a look at the moves of a state that have one action.
func (f *Footprint) Ask(st *State, a Action) {
	if st.Aborted() {
		return
	}
	for p := range f.asked {
		place := Place{ProcessID(p), st.Location(ProcessID(p))}
		asked := &f.asked[p][place.Location]
		if len(*asked) == 0 {
			f.dirty = append(f.dirty, place)
		}
		if !slices.Contains(*asked, a) {
			*asked = append(*asked, a)
		}
	}
}

// Touches reports whether a network under a reading might have answered
// otherwise than the origin did.
func (f *Footprint) Touches(n *Network, r *Reading) bool {
	if n.origin != f.origin.net || !r.Equal(f.origin.reading) {
		return true
	}
	for _, s := range n.sites {
		if locations := f.asked[s.Process]; int(s.Location) < len(locations) {
			for _, a := range locations[s.Location] {
				if f.origin.sem.prioritised || s.affects(a) {
					return true
				}
			}
		}
	}
	return false
}

// affects reports whether the edit at a site can change the moves of an action,
// given that the origin has no priorities.
func (s site) affects(a Action) bool {
	if s.label == nil || a.Kind == everything || a.Kind == Error {
		return true
	}
	if s.label.Sync == nil {
		return a.Kind == Tau
	}
	return slices.ContainsFunc(s.label.Sync.Channels, func(c Channel) bool {
		return c.Name == a.Channel || c.Urgent || c.Priority != 0
	})
}
