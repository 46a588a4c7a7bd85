package explore

import (
	"iter"
	"slices"

	"muppa/ta"
)

// keepLinks stores the marks of the visited vertex, and where its moves have led. Those
// of a seed are kept beside the base, and add to the base's if it was expanded only partly.
func (w *worker) keepLinks(partly bool) {
	v := &w.visit
	record := w.vertex(v.Vertex).links()
	if v.Seed {
		fresh := len(w.links)
		w.links = w.appendTargets(w.links, record)
		isNew := func(to Vertex) bool { return !slices.Contains(w.links[fresh:], to) }
		gains := v.Marks&^record.marks() != 0 || slices.ContainsFunc(w.links[:fresh], isNew)
		if gains {
			w.gained = append(w.gained, v.Vertex)
		} else if partly {
			return
		}
		if !partly || v.Marks == 0 {
			w.links = w.links[:fresh]
		}
		record = &w.seedLinks[record.number()]
		v.Marks |= overridden
	}
	record[1] = uint64(v.Marks)
	if len(w.links) == 0 {
		return
	}
	ref, words := w.allocator.New(len(w.links)/2 + 1)
	writeLinks(words, w.links)
	record[0] |= uint64(ref)
}

// writeLinks fills half words: the first with the number of links, and then one for each.
func writeLinks(words []uint64, links []Vertex) {
	clear(words)
	words[0] = uint64(len(links))
	for i, to := range links {
		words[(i+1)/2] |= uint64(to) << ((i + 1) % 2 * 32)
	}
}

// MaxMarks is the number of marks that are free for visitors.
const MaxMarks = 63

// overridden marks a seed's own record as being in use.
const overridden Marks = 1 << MaxMarks

func (s *Search) appendTargets(out []Vertex, r *linkRecord) []Vertex {
	if r.targets() == 0 {
		return out
	}
	count := int(uint32(s.heap.At(r.targets(), 1)[0]))
	words := s.heap.At(r.targets(), count/2+1)
	for i := 1; i <= count; i++ {
		out = append(out, Vertex(words[i/2]>>(i%2*32)))
	}
	return out
}

// live returns a vertex, or the one that has taken its place, with its number and its links.
func (s *Search) live(v Vertex) (Vertex, int, *linkRecord) {
	record := s.vertex(v)
	for record.is(covered) {
		v = Vertex(record.zone())
		record = s.vertex(v)
	}
	links := record.links()
	number := links.number()
	if number < len(s.seedLinks) && s.seedLinks[number].marks() != 0 {
		links = &s.seedLinks[number]
	}
	return v, number, links
}

// shortenLinks makes those of a complete search lead past covered vertices, which saves
// each search that builds on it the way.
func (s *Search) shortenLinks() {
	var targets []Vertex
	for v := range s.vertices {
		record := s.vertex(v).links()
		targets = s.appendTargets(targets[:0], record)
		for i := range targets {
			targets[i], _, _ = s.live(targets[i])
		}
		if len(targets) > 0 {
			writeLinks(s.heap.At(record.targets(), len(targets)/2+1), targets)
		}
	}
}

// A Staying says, by marks, which maximal paths [Search.Stay] looks for.
type Staying struct {
	From   Marks // on the first vertex; 0 for the initial one
	Within Marks // on all vertices
	End    Marks // on one where a path may end
}

// Stay yields paths that get to a cycle or an end while they stay within some marked
// vertices, each with the position from which it does so. Every run follows the links. So
// if the search is complete and there is no such path, there is no such run.
// The search must not be running, and its base must have no such path.
func (s *Search) Stay(goal Staying) iter.Seq2[*Path, int] {
	return func(yield func(*Path, int) bool) {
		d := descent{Search: s, goal: goal, colours: make([]colour, s.numbered.Load())}
		defer func() { s.work.Add(int64(d.work)) }()
		if s.Base != nil && !d.staysBeyondBase() {
			return
		}
		clear(d.colours)
		d.goal, d.yield, d.stack = goal, yield, nil
		if goal.From == 0 {
			d.from(s.root)
			return
		}
		for search := range s.layers {
			for v := range search.vertices {
				if !d.from(v) {
					return
				}
			}
		}
	}
}

// staysBeyondBase reports whether a path stays from some vertex that has marks or links
// which the base lacks. Any other path is one of the base too.
func (d *descent) staysBeyondBase() bool {
	d.goal.From = d.goal.Within
	d.yield = func(*Path, int) bool { return false }
	for v := range d.vertices {
		if !d.from(v) {
			return true
		}
	}
	return slices.ContainsFunc(d.gained, func(v Vertex) bool { return !d.from(v) })
}

// vertices yields the search's own that are not covered.
func (s *Search) vertices(yield func(Vertex) bool) {
	for _, ref := range s.list {
		entries := s.state(ref).entries(s.heap)
		for i := 0; i < len(entries); i += entryWords {
			if !yield(Vertex(entries[i+1])) {
				return
			}
		}
	}
}

// layers yields the search and then its base, if it has one.
func (s *Search) layers(yield func(*Search) bool) {
	if yield(s) && s.Base != nil {
		yield(s.Base)
	}
}

type colour uint8

const (
	unseen colour = iota
	onStack
	finished
)

// A descent is a depth-first search along the links.
type descent struct {
	*Search
	goal    Staying
	yield   func(*Path, int) bool
	colours []colour // by number
	work    int
	stack   []frame
	pending []Vertex // the links of the frames that are yet to be followed
}

type frame struct {
	vertex  Vertex
	number  int
	pending int // where its own begin
}

// from descends from a vertex, and reports whether more paths are wanted.
func (d *descent) from(start Vertex) bool {
	if _, _, links := d.live(start); links.marks()&d.goal.From != d.goal.From {
		return true
	}
	d.pending = append(d.pending[:0], start)
	for len(d.pending) > 0 || len(d.stack) > 0 {
		if top := len(d.stack) - 1; top >= 0 && d.stack[top].pending == len(d.pending) {
			d.colours[d.stack[top].number], d.stack = finished, d.stack[:top]
			continue
		}
		v, number, links := d.live(d.pending[len(d.pending)-1])
		const perLink = 60
		d.pending, d.work = d.pending[:len(d.pending)-1], d.work+perLink
		if links.marks()&d.goal.Within == 0 || d.colours[number] != unseen {
			continue
		}
		own := len(d.pending)
		d.colours[number], d.stack = onStack, append(d.stack, frame{v, number, own})
		if links.marks()&d.goal.End != 0 && !d.yield(d.path(0)) {
			return false
		}
		// A look at all the links first closes a cycle as early as can be.
		d.pending = d.appendTargets(d.pending, links)
		for _, to := range d.pending[own:] {
			if to, number, _ := d.live(to); d.colours[number] == onStack && !d.yield(d.path(to)) {
				return false
			}
		}
	}
	return true
}

// path returns the way to the stack and along it, and then back to a vertex unless that is 0.
func (d *descent) path(back Vertex) (*Path, int) {
	first := d.stack[0].vertex
	if d.goal.From == 0 {
		first = d.root
	}
	path, reader := d.PathTo(first), d.reader()
	start := len(path.States) - 1
	for _, f := range d.stack[1:] {
		path.States, path.Movers = append(path.States, d.cellsOf(reader, f.vertex)), append(path.Movers, ta.AnyProcess)
	}
	if back != 0 {
		path.Loop = start + slices.IndexFunc(d.stack, func(f frame) bool { return f.vertex == back })
	}
	return path, start
}
