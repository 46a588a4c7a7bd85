package ta

import (
	"cmp"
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
	edited      []editedPlan // sorted by place
	prioritised bool
}

// An editedPlan is the plan of a place at which two networks differ.
type editedPlan struct {
	Place
	*plan
}

// maxKeptPlans is how many edits of one origin keep their plans. That speeds up a small
// pool, and would only burden the collector in a large one.
const maxKeptPlans = 4096

func (s *Semantics) editedPlans() []editedPlan {
	n := s.net
	if kept := n.lazy.plans.Load(); kept != nil {
		return *kept
	}
	plans := make([]editedPlan, len(n.patches))
	for i, p := range n.patches {
		plans[i] = s.newEditedPlan(p.Change, p.labels)
	}
	if count := &n.origin.lazy.keptPlans; count.Load() < maxKeptPlans {
		count.Add(1)
		n.lazy.plans.Store(new(plans))
	}
	return plans
}

func (s *Semantics) newEditedPlan(c Change, labels []*Label) editedPlan {
	var like []*edgePlan
	if s.net.original(c.Place) != nil {
		like = s.graphs[c.Place.Process].plan(c.Place.Location).edges
	}
	return editedPlan{c.Place, s.net.newPlan(c.Location, labels, like)}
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
	other.net = n
	other.edited = other.editedPlans()
	for _, p := range n.patches {
		other.prioritised = other.prioritised || !s.reading.Open && p.Location.hasPriorities()
	}
	return &other
}

// Against returns the same semantics, in which the edges that count as edited are those
// that differ from another edit of the origin, and not from the origin itself.
func (s *Semantics) Against(other *Semantics) *Semantics {
	against := *s
	against.edited = nil
	for _, p := range slices.Concat(s.net.patches, other.net.patches) {
		own, others := s.net.locationAt(p.Place), other.net.locationAt(p.Place)
		if own != nil {
			labels := changedLabels(own.Edges, cmp.Or(others, &Location{}).Edges, nil)
			against.edited = append(against.edited, s.newEditedPlan(Change{p.Place, own}, labels))
		}
	}
	slices.SortFunc(against.edited, func(a, b editedPlan) int { return a.compare(b.Place) })
	against.edited = slices.CompactFunc(against.edited, func(a, b editedPlan) bool { return a.Place == b.Place })
	return &against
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
	low, high := 0, len(s.edited)
	for low < high {
		mid := (low + high) / 2
		switch at := &s.edited[mid]; {
		case at.Process == p && at.Place.Location == l:
			return at.plan
		case at.Process < p || at.Process == p && at.Place.Location < l:
			low = mid + 1
		default:
			high = mid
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

// SameNames reports whether the locations of a state have the same names in another
// edit of the origin, so that the state is observed alike in both.
func (s *Semantics) SameNames(other *Semantics, cells []int32) bool {
	locations := cells[len(s.net.Variables):]
	renames := func(p patch) bool {
		at := p.Place
		return p.node && locations[at.Process] == int32(at.Location) &&
			s.plan(at.Process, at.Location).Name != other.plan(at.Process, at.Location).Name
	}
	return !slices.ContainsFunc(s.net.patches, renames) && !slices.ContainsFunc(other.net.patches, renames)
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

// OnlyEditedEdgesDiffer reports whether the moves that [Filter.Edited] leaves out are also
// moves of the origin. An edited invariant changes other moves too, and so does an
// edge that can block others.
func (s *Semantics) OnlyEditedEdgesDiffer() bool {
	return !s.prioritised && !slices.ContainsFunc(s.net.patches, func(p patch) bool { return p.node && s.net.original(p.Place) != nil })
}

// OnlyEdgesDifferFrom is [Semantics.OnlyEditedEdgesDiffer] for [Semantics.Against] another edit.
func (s *Semantics) OnlyEdgesDifferFrom(other *Semantics) bool {
	return s.OnlyEditedEdgesDiffer() && other.OnlyEditedEdgesDiffer() && !slices.ContainsFunc(s.net.patches, func(p patch) bool {
		counterpart := other.net.locationAt(p.Place)
		return counterpart != nil && !counterpart.sameNode(p.Location)
	})
}

// OnlyAddsMoves reports whether every state of the origin has the same invariant and
// urgency of locations here, and all the moves that it has there.
func (s *Semantics) OnlyAddsMoves() bool {
	return s.OnlyEditedEdgesDiffer() && !slices.ContainsFunc(s.net.patches, func(p patch) bool {
		old := s.net.original(p.Place)
		return slices.ContainsFunc(p.labels, (*Label).receivesBroadcast) || old != nil && slices.ContainsFunc(old.Edges, func(e Edge) bool {
			return slices.Contains(p.labels, e.Label) && !slices.Contains(p.Location.Edges, e)
		})
	})
}
