package explore

import (
	"cmp"
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/store"
	"muppa/ta"
)

// A worker expands the vertices of a search.
type worker struct {
	*Search
	allocator store.Allocator
	packer    *store.Packer
	stepper   *ta.Stepper // has the visited state
	probe     *ta.Stepper // looks at new states
	monitor   Monitor
	visitor   Visitor
	admits    func([]dbm.Constraint) bool
	orbits    *orbits
	err       error

	batch  []waiting // to expand, from next on
	next   int
	rank   rank   // of the batch
	added  byRank // for the frontier
	gained []Vertex
	list   []store.Ref
	work   int // not yet charged, like the next
	zones  int
	steps  int // the work of the steppers that has been charged

	visit      Visit
	editedOnly bool // seeds need only the moves that an edit changes
	source     shape
	shapes     shapeCache
	arena      dbm.Arena // for one visit
	passing    dbm.Arena // for one successor
	links      []Vertex

	// Buffers.
	cells     []int32
	alive     []int32 // cells with the dead ones reset
	bounds    []dbm.LUBounds
	guard     []dbm.Constraint
	resets    []ta.Reset
	step      []dbm.Source
	words     []uint64
	zoneWords []uint64
}

var errOutOfRange = errors.New("internal error: a variable has left its range")

func newWorker(s *Search, monitor Monitor) *worker {
	w := &worker{Search: s, monitor: monitor, stepper: ta.NewStepper(s.Semantics), probe: ta.NewStepper(s.Semantics)}
	w.allocator.Heap = s.heap
	w.packer = store.NewPacker(s.codec, &w.allocator, &s.runs)
	clocks := s.Semantics.Clocks() + monitor.Clocks()
	w.bounds = make([]dbm.LUBounds, clocks)
	w.visit = Visit{Dims: make(Dims, clocks), Stepper: w.stepper, Arena: &w.arena, worker: w}
	w.editedOnly = s.Base != nil && s.Semantics.OnlyEditedEdgesDiffer()
	w.admits = func(guard []dbm.Constraint) bool { return w.visit.Dims.Admits(w.visit.Zone, guard) }
	w.arena.Allow = w.allow
	if s.NewVisitor != nil {
		w.visitor = s.NewVisitor()
	}
	if s.Symmetry != nil {
		w.orbits = newOrbits(s.Symmetry, clocks)
	}
	return w
}

func (w *worker) failure() error { return cmp.Or(w.err, w.stepper.Err(), w.probe.Err()) }

// maxVisitBytes bounds the zones of one visit, since unions can grow exponentially.
const maxVisitBytes = 64 << 20

func (w *worker) allow(dim int) bool {
	w.work += dim * dim
	if w.arena.Bytes() > maxVisitBytes || w.work > maxVisitBytes*8 {
		w.err = ErrStates
	}
	return w.err == nil
}

// start adds the initial state, if it is legal.
func (w *worker) start() {
	cells := w.Semantics.Initial()
	w.probe.Load(cells)
	if w.probe.LegalAtStart() {
		w.visit.Zone = w.arena.Origin(1)
		w.root = w.arrive(arrival{cells: cells, monitor: w.monitor.Initial(), zone: w.visit.Zone, mover: ta.AnyProcess})
	}
	w.frontier.push(&w.added)
	w.Search.list, w.Search.err = w.list, w.failure()
	w.list = nil
	w.charge()
}

func (w *worker) charge() {
	steps := w.stepper.Work + w.probe.Work
	w.Search.work.Add(int64(w.work + steps - w.steps))
	w.Search.zones.Add(int64(w.zones))
	w.work, w.zones, w.steps = 0, 0, steps
}

// run expands vertices until none is left, or the turn ends.
func (w *worker) run(t *turn) (reason error) {
	// A small budget or turn is checked after each vertex, so that it is not overrun by much.
	every := min(pollEvery, w.Budget.States, t.until-w.Work())
	for reason = w.check(t); reason == nil; {
		next, ok := w.take()
		if !ok {
			break
		}
		w.expand(next)
		if w.work+w.stepper.Work-w.steps+w.probe.Work > every {
			w.charge()
			reason = w.check(t)
		}
		if reason == nil && (w.stopping.Load() || w.failure() != nil) {
			reason = ErrPaused
		}
	}
	w.charge()
	w.Pause()
	w.frontier.end(w.batch[w.next:], w.rank, &w.added)
	w.batch, w.next = w.batch[:0], 0
	return reason
}

func (w *worker) take() (next waiting, ok bool) {
	if own := w.added[large]; w.rank == small && len(own) > 0 && len(own) <= batchSize {
		next = own[0]
		w.added[large] = slices.Delete(own, 0, 1)
		return next, true
	}
	if w.next == len(w.batch) {
		w.batch, w.rank = w.frontier.exchange(&w.added, w.batch[:0])
		w.next = 0
		if len(w.batch) == 0 {
			return next, false
		}
	}
	w.next++
	return w.batch[w.next-1], true
}

// expand shows a vertex to the visitor and adds its successors, unless it is covered by now.
func (w *worker) expand(next waiting) {
	v := &w.visit
	v.Vertex, v.Seed, v.Marks, v.known = next.vertex, w.heap.Borrowed(store.Ref(next.vertex)), 0, false
	w.arena.Reset()
	w.links = w.links[:0]
	var loaded, partly bool
	if v.Seed {
		loaded, partly = w.loadSeed()
		if w.Links && loaded {
			v.Marks = w.vertex(v.Vertex).links().marks()
		}
		partly = partly && w.editedOnly && w.vertex(v.Vertex).is(expanded)
	} else {
		loaded = w.load(next)
	}
	if loaded && (w.visitor == nil || w.visitor.Enter(v)) {
		// The base has no links where it has no marks.
		partly = partly && (v.Marks == 0 || w.vertex(v.Vertex).links().marks() != 0)
		w.addSuccessors(partly)
	} else if loaded && !v.Seed {
		shard := w.states.Lock(next.hash)
		record := w.vertex(v.Vertex)
		record.set(record[1] &^ expanded)
		w.states.Unlock(shard)
	}
	if w.Links && (loaded || v.Seed) {
		w.keepLinks(partly)
	}
}

// load makes a vertex of this search the visited one, unless it is covered or may soon be.
func (w *worker) load(next waiting) bool {
	shard := w.states.Lock(next.hash)
	record := w.vertex(w.visit.Vertex)
	if record.is(covered) {
		w.states.Unlock(shard)
		return false
	}
	// What covers its parent will lead to a zone that covers this one.
	if parent := record.parent(); parent != 0 && w.Guide == nil && !record.is(postponed) && w.vertex(parent).is(covered) {
		record.set(record[1] | postponed)
		w.states.Unlock(shard)
		w.added[small] = append(w.added[small], next)
		return false
	}
	record.set(record[1] | expanded)
	state := w.state(record.state())
	shape := state.shape()
	w.zoneWords = append(w.zoneWords[:0], w.heap.Run(record.zone())...)
	w.states.Unlock(shard)

	w.loadCells(state)
	if w.source.ref != shape {
		w.source.read(w.heap, shape)
	}
	return w.loadZone(w.arena.Unpack(&w.source.packing, w.zoneWords))
}

// loadSeed makes a vertex of the base the visited one. The edit may keep more clocks
// alive, which can have any value, and may let more time pass.
func (w *worker) loadSeed() (legal, noLater bool) {
	record := w.vertex(w.visit.Vertex)
	state := w.state(record.state())
	w.loadCells(state)
	stored := w.shapes.get(w.heap, state.shape())
	z := w.arena.Unpack(&stored.packing, w.heap.Run(record.zone()))
	if shape := w.shapeOf(w.stepper, w.visit.Monitor); w.source.ref != shape {
		w.source.read(w.heap, shape)
	}
	if len(w.source.clocks) > len(stored.clocks) {
		dims := make([]dbm.Clock, len(stored.clocks))
		for dim, x := range stored.clocks {
			dims[dim] = dbm.Clock(slices.Index(w.source.clocks, x))
		}
		z = w.arena.Embed(z, dims, len(w.source.clocks))
	}
	if w.source.delays {
		z.Up()
	}
	return w.stepper.Legal() && w.loadZone(z), stored.delays || !w.source.delays
}

func (w *worker) loadCells(state stateRecord) {
	w.packer.Unpack(state.key())
	cells := w.packer.Cells
	w.stepper.Load(cells[:len(cells)-1])
	w.visit.Monitor = int(cells[len(cells)-1])
	w.work += len(cells)
}

// loadZone completes the visit with a zone of the shape w.source.
func (w *worker) loadZone(z dbm.Zone) bool {
	v := &w.visit
	clear(v.Dims)
	for dim, x := range w.source.clocks {
		v.Dims[x] = dbm.Clock(dim)
	}
	v.Zone, v.Bounds, v.Delays = z, w.source.bounds, w.source.delays
	v.Invariant = v.Dims.Map(v.Invariant[:0], w.stepper.Invariant())
	const perVisit = 150
	w.work += perVisit + z.Dim()*z.Dim()*(8+z.Dim()/4)/2
	if w.orbits != nil {
		w.orbits.aged = false
	}
	return z.Constrain(v.Invariant...)
}

// shapeOf returns the shape of the state that a stepper has loaded.
func (w *worker) shapeOf(stepper *ta.Stepper, monitor int) store.Ref {
	clocks := w.Semantics.Clocks()
	stepper.Bounds(w.Bounds, w.bounds[:clocks])
	w.monitor.Bounds(monitor, w.bounds[clocks:])
	w.words = appendShape(append(w.words[:0], 0), w.bounds, !stepper.Frozen())
	return w.runs.Share(&w.allocator, w.words)
}

// addSuccessors follows the moves of the visited state; if partly, only those that the
// origin may lack.
func (w *worker) addSuccessors(partly bool) {
	v := &w.visit
	moves := v.moves
	if !v.known {
		moves = w.stepper.Successors(ta.Filter{Admits: w.admits, Edited: partly})
	}
	aborts := false
	for i := 0; i < len(moves) && w.err == nil; i++ {
		m := &moves[i]
		w.guard = v.Dims.Map(w.guard[:0], m.Guard)
		if m.Cells == nil {
			_, enabled := w.arena.Inside(v.Zone, w.guard)
			aborts = aborts || enabled
			continue
		}
		own := len(w.guard)
		for _, reaction := range w.monitor.Step(v.Monitor, w.stepper.Cells(), &m.Effect, m.Cells) {
			w.guard = v.Dims.Map(w.guard[:own], reaction.Guard)
			w.passing.Reset()
			z, enabled := w.passing.Inside(v.Zone, w.guard)
			if !enabled {
				continue
			}
			a := arrival{cells: m.Cells, monitor: reaction.State, zone: z, resets: m.Resets, parent: v.Vertex, mover: m.Processes[0]}
			a.exact = w.Cycles && v.Marks != 0
			if len(reaction.Resets) > 0 {
				w.resets = append(append(w.resets[:0], m.Resets...), reaction.Resets...)
				a.resets = w.resets
			}
			if to := w.arrive(a); v.Marks != 0 && !slices.Contains(w.links, to) {
				w.links = append(w.links, to)
			}
		}
	}
	if aborts && w.visitor != nil {
		w.visitor.Abort(v)
	}
}
