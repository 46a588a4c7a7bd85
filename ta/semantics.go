package ta

import (
	"slices"

	"muppa/ta/expr"
)

// Semantics is what a network means under a reading. It is immutable and holds no
// state, so any number of [Stepper] values can work on it at once.
//
// A discrete state is a slice of cells: the variables, then the location of each process.
type Semantics struct {
	net         *Network
	reading     *Reading
	running     []ProcessID // the processes that the reading runs
	transient   []int32     // the cells that each action ends by resetting
	graphs      []*graph
	edited      []*plan // by patch
	prioritised bool
}

// NewSemantics returns the semantics of a network under a reading.
func NewSemantics(n *Network, r *Reading) *Semantics {
	s := &Semantics{net: n.origin, reading: r, transient: n.Transient(r), graphs: n.graphs(), prioritised: !r.Open && n.origin.hasPriorities()}
	for p := range ProcessID(len(n.processes)) {
		if !r.Open || p == r.Process {
			s.running = append(s.running, p)
		}
	}
	return s.Of(n)
}

// Of returns the semantics of another network under the same reading.
func (s *Semantics) Of(n *Network) *Semantics {
	if n == s.net {
		return s
	} else if n.origin != s.net.origin {
		return NewSemantics(n, s.reading)
	}
	other := *s
	if len(s.edited) > 0 {
		other.prioritised = !s.reading.Open && n.origin.hasPriorities()
	}
	other.net, other.edited = n, make([]*plan, len(n.patches))
	for i, p := range n.patches {
		other.edited[i] = n.newPlan(p.Location, p.labels)
		other.prioritised = other.prioritised || !s.reading.Open && p.Location.hasPriorities()
	}
	return &other
}

// Network returns the network.
func (s *Semantics) Network() *Network { return s.net }

// Reading returns the reading.
func (s *Semantics) Reading() *Reading { return s.reading }

// Clocks is the number of clocks, the reference clock included.
func (s *Semantics) Clocks() int { return len(s.net.Clocks) }

// Initial returns the cells of the initial state.
func (s *Semantics) Initial() []int32 {
	cells := make([]int32, 0, len(s.net.Variables)+len(s.net.processes))
	for _, v := range s.net.Variables {
		cells = append(cells, v.Initial)
	}
	for _, p := range s.net.processes {
		cells = append(cells, int32(p.Initial))
	}
	return cells
}

// Ranges returns the values that each cell can have.
func (s *Semantics) Ranges() []expr.Range {
	ranges := make([]expr.Range, 0, len(s.net.Variables)+len(s.net.processes))
	for _, v := range s.net.Variables {
		ranges = append(ranges, v.values())
	}
	for _, p := range s.net.processes {
		ranges = append(ranges, expr.Range{High: int32(len(p.Locations) - 1)})
	}
	for _, p := range s.net.patches {
		r := &ranges[len(s.net.Variables)+int(p.Place.Process)]
		r.High = max(r.High, int32(p.Place.Location))
	}
	return ranges
}

func (s *Semantics) plan(p ProcessID, l LocationID) *plan {
	if len(s.edited) > 0 {
		if i := s.net.patchIndex(Place{p, l}); i >= 0 {
			return s.edited[i]
		}
	}
	return s.graphs[p].plan(l)
}

// Touches reports whether a state may have other delays or moves than it has in the
// network's origin.
func (s *Semantics) Touches(cells []int32) bool {
	locations := cells[len(s.net.Variables):]
	for i := range s.net.sites {
		if site := &s.net.sites[i]; locations[site.Process] == int32(site.Location) {
			return true
		}
	}
	return false
}

// Sites returns the places where a process must be for [Semantics.Touches] to hold.
func (s *Semantics) Sites() []Place {
	places := make([]Place, len(s.net.sites))
	for i, site := range s.net.sites {
		places[i] = site.Place
	}
	slices.SortFunc(places, Place.compare)
	return slices.Compact(places)
}

// OnlyEditedEdgesDiffer reports whether every move that takes no edited edge is also a
// move of the origin. An edited invariant changes other moves too, and so does an
// edge that can block others or that a broadcast waits for.
func (s *Semantics) OnlyEditedEdgesDiffer() bool {
	waitedFor := func(l *Label) bool { return l.Sync != nil && !l.Sync.Send && l.Sync.Channels[0].Broadcast }
	return !s.prioritised && !slices.ContainsFunc(s.net.patches, func(p patch) bool {
		return p.node && s.net.original(p.Place) != nil || slices.ContainsFunc(p.labels, waitedFor)
	})
}

// OnlyAddsMoves reports whether every state of the origin has the same invariant and
// urgency of locations here, and all the moves that it has there.
func (s *Semantics) OnlyAddsMoves() bool {
	return s.OnlyEditedEdgesDiffer() && !slices.ContainsFunc(s.net.patches, func(p patch) bool {
		old := s.net.original(p.Place)
		return old != nil && slices.ContainsFunc(old.Edges, func(e Edge) bool {
			return slices.Contains(p.labels, e.Label) && !slices.Contains(p.Location.Edges, e)
		})
	})
}
