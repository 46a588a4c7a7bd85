package explore

import (
	"slices"
	"sync"

	"muppa/internal/engine/store"
	"muppa/ta"
)

// A waiting is a vertex that is yet to be expanded, with the hash of its state.
type waiting struct {
	vertex Vertex
	hash   store.Hash
}

// A Guide steers a search towards what is looked for. It changes how soon that is
// found, never whether.
type Guide interface {
	// Priority rates a new symbolic state with some cells, which a move from a visited
	// one leads to. Low numbers come first, and none is negative.
	Priority(from *Visit, cells []int32) int
	// Pick chooses one of some states with the same priority, which are in the order of their arrival.
	Pick(states int) int
}

// A rank says how soon a vertex is expanded. Within one, the order is breadth first.
type rank uint8

const (
	large rank = iota // its zone is likely to cover others
	small
	ranks
)

type byRank [ranks][]waiting

// A fifo is a queue, which begins at its head.
type fifo struct {
	items []waiting
	head  int
}

func (q *fifo) len() int { return len(q.items) - q.head }

func (q *fifo) push(added []waiting) {
	if len(q.items)+len(added) > cap(q.items) && q.head > len(q.items)/2 {
		q.items, q.head = q.items[:copy(q.items, q.items[q.head:])], 0
	}
	q.items = append(q.items, added...)
}

func (q *fifo) pop(out []waiting, n int) []waiting {
	q.head += n
	return append(out, q.items[q.head-n:q.head]...)
}

// unpop puts some back at the front.
func (q *fifo) unpop(items []waiting) {
	if len(items) > q.head {
		q.items = slices.Insert(q.items, q.head, items...)
		return
	}
	q.head -= len(items)
	copy(q.items[q.head:], items)
}

// A frontier holds the vertices that are waiting, for all workers.
type frontier struct {
	mu      sync.Mutex
	changed sync.Cond
	workers int
	idle    int
	ended   bool

	queues [ranks]fifo
	seeds  *seeds

	guide  Guide
	rated  [][]waiting // by priority
	lowest int
}

func (f *frontier) init(g Guide) { f.changed.L, f.guide = &f.mu, g }

func (f *frontier) begin(workers int) { f.workers, f.idle, f.ended = workers, 0, false }

func (f *frontier) empty() bool {
	return f.queues[large].len()+f.queues[small].len() == 0 && f.seeds.empty() && !slices.ContainsFunc(f.rated, func(w []waiting) bool { return len(w) > 0 })
}

// batchSize is how many vertices a worker takes at once, so that it seldom needs the lock.
const batchSize = 32

// exchange takes the vertices that a worker has added, and gives it some to expand.
// It waits while others may still add some, and gives none once the turn has ended.
func (f *frontier) exchange(added *byRank, batch []waiting) ([]waiting, rank) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.push(added)
	for !f.ended {
		r := large
		if f.queues[large].len() == 0 {
			r = small
		}
		q := &f.queues[r]
		batch = f.seeds.next(q.pop(batch, min(batchSize, (q.len()+f.workers-1)/f.workers)))
		if len(batch) == 0 && f.guide != nil {
			return f.best(batch), r
		} else if len(batch) > 0 {
			if f.idle > 0 {
				f.changed.Signal()
			}
			return batch, r
		}
		f.idle++
		if f.idle == f.workers {
			f.ended = true
			f.changed.Broadcast()
			break
		}
		f.changed.Wait()
		f.idle--
	}
	return nil, small
}

// push takes over what a worker has added.
func (f *frontier) push(added *byRank) {
	for r := range added {
		f.queues[r].push(added[r])
		added[r] = added[r][:0]
	}
}

// end takes back what a worker has not expanded, and ends the turn for all.
func (f *frontier) end(rest []waiting, r rank, added *byRank) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.queues[r].unpop(rest)
	f.push(added)
	f.ended = true
	f.changed.Broadcast()
}

// rate adds a vertex to a guided search, which has one worker.
func (f *frontier) rate(w waiting, priority int) {
	for priority >= len(f.rated) {
		f.rated = append(f.rated, nil)
	}
	f.rated[priority], f.lowest = append(f.rated[priority], w), min(f.lowest, priority)
}

func (f *frontier) best(batch []waiting) []waiting {
	for ; f.lowest < len(f.rated); f.lowest++ {
		if equals := f.rated[f.lowest]; len(equals) > 0 {
			i, last := f.guide.Pick(len(equals)), len(equals)-1
			batch = append(batch, equals[i])
			equals[i], f.rated[f.lowest] = equals[last], equals[:last]
			break
		}
	}
	return batch
}

// seeds walks through the vertices of a base that an edit touches.
type seeds struct {
	base  *Search
	sites []ta.Place
	rest  []store.Ref // of the base's states
}

func newSeeds(s *Search) *seeds {
	return &seeds{s.Base, slices.Concat(s.Semantics.Sites(), s.MoreSites), s.Base.list}
}

func (s *seeds) empty() bool { return s == nil || len(s.rest) == 0 }

// next appends about a batch of them.
func (s *seeds) next(batch []waiting) []waiting {
	for full := len(batch) + batchSize; !s.empty() && len(batch) < full; s.rest = s.rest[1:] {
		state := s.base.state(s.rest[0])
		if !s.touches(state.key()) {
			continue
		}
		entries := state.entries(s.base.heap)
		for i := 0; i < len(entries); i += entryWords {
			batch = append(batch, waiting{vertex: Vertex(entries[i+1])})
		}
	}
	return batch
}

func (s *seeds) touches(key []uint64) bool {
	variables := len(s.base.Semantics.Network().Variables)
	for _, site := range s.sites {
		if s.base.codec.Cell(key, variables+int(site.Process)) == int32(site.Location) {
			return true
		}
	}
	return false
}
