package ta

import (
	"slices"

	"muppa/ta/expr"
)

// maxAligned bounds the locations that an alignment adds to a process.
const maxAligned = 32

// Aligned returns the two systems with some locations copied, which changes no behaviour.
// Where like edges lead to two different locations, they then lead to copies of those
// that stand at one place. So the two can be in the same state where they could not
// before. It returns false if there are no such edges.
func (d *Difference) Aligned() (a, b *Semantics, ok bool) {
	var changes [2][]Change
	for _, p := range d.a.sem.running {
		edited := func(q patch) bool { return q.Place.Process == p }
		if !slices.ContainsFunc(d.a.net.patches, edited) && !slices.ContainsFunc(d.b.net.patches, edited) {
			continue
		}
		al := alignment{seen: d.a.reading.seen(p), process: p, sides: [2][]*Location{d.a.net.locations(p), d.b.net.locations(p)}}
		al.first = LocationID(max(len(al.sides[0]), len(al.sides[1])))
		for l := range LocationID(min(len(al.sides[0]), len(al.sides[1]))) {
			if al.sides[0][l] != al.sides[1][l] {
				al.add(&changes, l, [2]LocationID{l, l})
			}
		}
		for i := 0; i < len(al.pairs); i++ {
			al.add(&changes, al.first+LocationID(i), al.pairs[i])
		}
		ok = ok || len(al.pairs) > 0
	}
	if !ok {
		return nil, nil, false
	}
	a, b = d.a.sem.Of(d.a.net.Edit(changes[0])), d.a.sem.Of(d.b.net.Edit(changes[1]))
	return a, b, a.net.origin == d.a.net.origin && b.net.origin == d.a.net.origin
}

// An alignment is that of one process.
type alignment struct {
	seen    map[expr.Name]bool // locations
	process ProcessID
	sides   [2][]*Location
	first   LocationID      // of the copies
	pairs   [][2]LocationID // that are copied
}

// add puts a location of each side at one place.
func (al *alignment) add(changes *[2][]Change, at LocationID, pair [2]LocationID) {
	var copies [2]*Location
	for s, l := range pair {
		copies[s] = new(*al.sides[s][l])
		copies[s].Edges = slices.Clone(copies[s].Edges)
	}
	if pair[0] != pair[1] {
		copies[1].Name = copies[0].Name
	}
	own, others := copies[0].Edges, copies[1].Edges
	var matched [2][]bool
	matched[0], matched[1] = make([]bool, len(own)), make([]bool, len(others))
	for _, alike := range [...]func(e, f Edge) bool{
		func(e, f Edge) bool { return e.Target == f.Target && e.equal(f.Label, nil) },
		func(e, f Edge) bool { return e.equal(f.Label, nil) },
		func(e, f Edge) bool { return e.Sync.equal(f.Sync) && e.Guard.equal(f.Guard) },
	} {
		for i := 0; i < len(own) && len(others) <= maxEdgeSearch; i++ {
			for k := 0; k < len(others) && !matched[0][i]; k++ {
				if !matched[1][k] && alike(own[i], others[k]) {
					matched[0][i], matched[1][k] = true, true
					al.join(&own[i].Target, &others[k].Target)
				}
			}
		}
	}
	for s := range changes {
		changes[s] = append(changes[s], Change{Place{al.process, at}, copies[s]})
	}
}

// join makes two targets the same place, unless the reading can tell them apart.
func (al *alignment) join(a, b *LocationID) {
	pair := [2]LocationID{*a, *b}
	i := slices.Index(al.pairs, pair)
	if i < 0 {
		if *a == *b || len(al.pairs) == maxAligned || al.seen[al.sides[0][*a].Name] || al.seen[al.sides[1][*b].Name] {
			return
		}
		i, al.pairs = len(al.pairs), append(al.pairs, pair)
	}
	*a, *b = al.first+LocationID(i), al.first+LocationID(i)
}
