package ta

import (
	"cmp"
	"reflect"
	"slices"
)

// A Place is a location of a process.
type Place struct {
	Process  ProcessID
	Location LocationID
}

func (p Place) compare(o Place) int {
	return cmp.Or(cmp.Compare(p.Process, o.Process), cmp.Compare(p.Location, o.Location))
}

// A Change puts a location at a place: over an old one, or behind the last.
type Change struct {
	Place    Place
	Location *Location
}

// A patch is a change that makes a network differ from its origin.
type patch struct {
	Change
	node   bool     // more than the edges changed
	labels []*Label // of the edges that were added or removed
}

// A site is a place whose states may have other moves than in the origin.
type site struct {
	Place
	label *Label // if set, only the moves of this label's action
}

// patchIndex returns the position of the patch at a place, or -1.
func (n *Network) patchIndex(place Place) int {
	for low, high := 0, len(n.patches); low < high; {
		mid := (low + high) / 2
		switch at := n.patches[mid].Place; {
		case at == place:
			return mid
		case at.Process < place.Process || at.Process == place.Process && at.Location < place.Location:
			low = mid + 1
		default:
			high = mid
		}
	}
	return -1
}

// Edit returns n with the changes, which name each place at most once. A
// location that nothing leads to any more can simply be left as it is.
//
// The result has no [Symmetry] until it is given one. If other variables are
// transient in it than in n, it is its own origin, since any step may then differ.
func (n *Network) Edit(changes []Change) *Network {
	origin := n.origin
	var patches []patch
	for _, old := range n.patches {
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Place == old.Place }) {
			patches = append(patches, old)
		}
	}
	for _, c := range changes {
		p, old := patch{Change: c, node: true}, origin.original(c.Place)
		if old != nil && old.sameNode(c.Location) {
			p.node, p.labels = false, changedLabels(old.Edges, c.Location.Edges, old.Invariant)
		} else if old != nil {
			p.labels = changedLabels(old.Edges, c.Location.Edges, nil)
		}
		if p.node || len(p.labels) > 0 {
			patches = append(patches, p)
		}
	}
	if len(patches) == 0 {
		return origin
	}
	slices.SortFunc(patches, func(a, b patch) int { return a.Place.compare(b.Place) })
	edited := *origin
	edited.patches, edited.sites, edited.symmetry = patches, origin.sitesOf(patches), nil
	edited.lazy = new(lazy)
	if origin.meta != nil && !origin.meta.holdsFor(&edited) {
		return edited.detached()
	}
	return &edited
}

// detached returns the same network as its own origin.
func (n *Network) detached() *Network {
	processes := make([]*Process, len(n.processes))
	for p, process := range n.processes {
		own := *process
		own.Locations, processes[p] = n.locations(ProcessID(p)), &own
	}
	return New(n.Layout, processes)
}

// original returns the origin's location at a place, nil for a new one.
func (n *Network) original(place Place) *Location {
	if locations := n.processes[place.Process].Locations; int(place.Location) < len(locations) {
		return locations[place.Location]
	}
	return nil
}

// locationAt returns the location at a place, nil if only another edit has one there.
func (n *Network) locationAt(place Place) *Location {
	if i := n.patchIndex(place); i >= 0 {
		return n.patches[i].Location
	}
	return n.original(place)
}

func (n *Network) sitesOf(patches []patch) []site {
	var sites []site
	for _, p := range patches {
		if !p.node && len(p.labels) <= 2 {
			for _, label := range p.labels {
				sites = append(sites, site{p.Place, label})
			}
			continue
		}
		sites = append(sites, site{Place: p.Place})
		if p.node && n.original(p.Place) != nil {
			// A move's guard includes the invariant of its target.
			for _, in := range n.graphs()[p.Place.Process].into[p.Place.Location] {
				sites = append(sites, site{Place: Place{p.Place.Process, in.source}})
			}
		}
	}
	return sites
}

// Rebase returns n as an edit of the origin of another network, so that the
// two share their states and their difference is known. Where they differ in
// more than locations and edges it returns n itself. An edit keeps the
// [Symmetry] only if both networks have the same.
func (n *Network) Rebase(other *Network) *Network {
	origin := other.origin
	sameHeader := func(p, q *Process) bool {
		return p.Name == q.Name && p.Priority == q.Priority && p.Locations[p.Initial].Key == q.Locations[q.Initial].Key
	}
	if n.origin == origin || len(n.patches) > 0 || !n.equal(origin.Layout) ||
		!slices.EqualFunc(n.processes, origin.processes, sameHeader) {
		return n
	}
	var changes []Change
	for p, process := range n.processes {
		ids := origin.graphs()[p].number(process.Locations)
		for l, location := range process.Locations {
			place := Place{ProcessID(p), ids[l]}
			location = location.renumbered(ids)
			if old := origin.original(place); old == nil || !old.equal(location) {
				changes = append(changes, Change{place, location})
			}
		}
	}
	edited := origin.Edit(changes)
	switch {
	case edited.origin != origin:
		return n
	case edited != origin && reflect.DeepEqual(n.symmetry, other.symmetry):
		edited.symmetry = other.symmetry
	}
	return edited
}

func (l *Location) renumbered(ids []LocationID) *Location {
	if !slices.ContainsFunc(l.Edges, func(e Edge) bool { return ids[e.Target] != e.Target }) {
		return l
	}
	moved := *l
	moved.Edges = make([]Edge, len(l.Edges))
	for i, e := range l.Edges {
		moved.Edges[i] = Edge{ids[e.Target], e.Label}
	}
	return &moved
}

// Consensus returns a network to rebase a pool on when its base is unknown: at
// each place, the location that most of the samples have. Every member of a
// pool of mutants is then one small edit away from it.
func Consensus(samples []*Network) *Network {
	size := func(n *Network) (locations int) {
		for _, p := range n.processes {
			locations += len(p.Locations)
		}
		return locations
	}
	first := slices.MaxFunc(samples, func(a, b *Network) int { return size(a) - size(b) }).origin
	processes := make([]*Process, len(first.processes))
	for p, process := range first.processes {
		own := *process
		own.Locations = slices.Clone(own.Locations)
		processes[p] = &own
	}
	votes := map[Place][]*Location{}
	for _, sample := range samples {
		if sample = sample.Rebase(first); sample.origin != first {
			continue
		}
		for _, p := range sample.patches {
			locations := processes[p.Place.Process].Locations
			leaves := func(e Edge) bool { return int(e.Target) >= len(locations) }
			if first.original(p.Place) == nil || slices.ContainsFunc(p.Location.Edges, leaves) {
				continue
			}
			votes[p.Place] = append(votes[p.Place], p.Location)
			agree := slices.DeleteFunc(slices.Clone(votes[p.Place]), func(l *Location) bool { return !l.equal(p.Location) })
			if 2*len(agree) > len(samples) {
				locations[p.Place.Location] = p.Location
			}
		}
	}
	return New(first.Layout, processes)
}
