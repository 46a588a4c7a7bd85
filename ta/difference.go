package ta

import "slices"

// A Difference says where two systems that share their states can part.
type Difference struct {
	a, b     *System
	distance [][]int32 // by process and location; nil for a process that both leave as it is
}

// Diff returns the difference of two systems, nil unless they share their states.
func Diff(a, b *System) *Difference {
	if !a.SharesStates(b) {
		return nil
	}
	return &Difference{a: a, b: b}
}

// None reports whether the two networks make the same edit.
func (d *Difference) None() bool {
	return slices.EqualFunc(d.a.net.patches, d.b.net.patches, func(p, q patch) bool {
		return p.Place == q.Place && p.Location.equal(q.Location)
	})
}

// Places returns where a process must be for either system to behave otherwise
// than the origin.
func (d *Difference) Places() []Place {
	var places []Place
	for _, s := range slices.Concat(d.a.net.sites, d.b.net.sites) {
		if d.a.net.original(s.Place) != nil {
			places = append(places, s.Place)
		}
	}
	return places
}

// Distance returns how many edges some process must at least take from a state
// to be at one of the [Difference.Places], or [Far] if none ever can.
func (d *Difference) Distance(st *State) int32 {
	if st.Aborted() {
		return Far
	}
	if d.distance == nil {
		goals := make([][]LocationID, d.a.net.Processes())
		for _, place := range d.Places() {
			goals[place.Process] = append(goals[place.Process], place.Location)
		}
		d.distance = make([][]int32, len(goals))
		for p, g := range d.a.net.graphs() {
			if goals[p] != nil {
				d.distance[p] = g.distances(goals[p])
			}
		}
	}
	nearest := int32(Far)
	for p, distance := range d.distance {
		if l := st.Location(ProcessID(p)); int(l) < len(distance) {
			nearest = min(nearest, distance[l])
		} else if distance != nil {
			return 0 // a new location
		}
	}
	return nearest
}
