package ta

import "muppa/ta/expr"

// Distances says how many edges a process must at least take to get somewhere. The zero
// value knows of no way, and says 1.
type Distances struct {
	cell       int
	byLocation []int32
}

// DistancesTo returns the distances to where an observation holds, if that is a location.
// They are those of the network's origin, so they can only guide a search.
func (s *Semantics) DistancesTo(observation int) Distances {
	e := s.reading.Observations[observation].Value
	if e == nil || e.Op != expr.At {
		return Distances{}
	}
	var goals []LocationID
	for l, location := range s.graphs[e.K].process.Locations {
		if location.Name == e.Name {
			goals = append(goals, LocationID(l))
		}
	}
	return Distances{len(s.net.Variables) + int(e.K), s.graphs[e.K].distances(goals)}
}

// From returns the distance from a state, which is [Far] if there is no way.
func (d Distances) From(cells []int32) int {
	if d.byLocation == nil || int(cells[d.cell]) >= len(d.byLocation) {
		return 1
	}
	return int(d.byLocation[cells[d.cell]])
}
