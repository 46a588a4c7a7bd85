package explore

import (
	"errors"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/store"
	"muppa/ta"
)

// An arrival is a move from the visited state, taken in a part of its zone.
type arrival struct {
	cells   []int32 // of the target
	monitor int
	zone    dbm.Zone // before the resets
	resets  []ta.Reset
	parent  Vertex
	mover   ta.ProcessID
	exact   bool // only an equal zone stands for it
}

// errAsymmetric says that the clocks that are live in one state are not so in another of its orbit.
var errAsymmetric = errors.New("the live clocks are not symmetric")

// arrive returns the vertex whose zone includes an arrival, and adds it if there is none.
func (w *worker) arrive(a arrival) Vertex {
	if w.Dead != nil {
		w.alive = append(w.alive[:0], a.cells...)
		w.Dead.Reset(w.alive)
		a.cells = w.alive
	}
	if w.orbits != nil {
		a.cells = w.orbits.canonical(a.cells, a.zone, w.visit.Dims, a.resets)
		w.work += 8 * len(a.cells)
	}
	w.cells = append(append(w.cells[:0], a.cells...), int32(a.monitor))
	key, ok := w.packer.Pack(w.cells)
	if !ok {
		w.err = errOutOfRange
		return 0
	}
	const perArrival = 120
	w.work += perArrival + len(w.cells)/2
	hash := store.HashOf(key)
	if base := w.Base; base != nil {
		if ref := base.states.Shard(hash).Find(w.heap, hash, key, keyOffset); ref != 0 {
			if v, _ := w.including(w.state(ref), &a); v != 0 {
				return v
			}
		}
	}
	shard := w.states.Lock(hash)
	defer w.states.Unlock(shard)
	ref := shard.Find(w.heap, hash, key, keyOffset)
	if ref == 0 {
		var state stateRecord
		w.probe.Load(a.cells)
		shape := w.shapeOf(w.probe, a.monitor)
		ref, state = w.allocator.New(keyOffset + len(key))
		state[0], state[1] = pair(shape, 0), 0
		copy(state.key(), key)
		shard.Add(w.heap, hash, ref)
		w.list = append(w.list, ref)
	}
	v, shape := w.including(w.state(ref), &a)
	if v == 0 {
		v = w.insert(ref, shape, &a, hash)
	}
	if a.exact {
		record := w.vertex(v)
		record.set(record[1] | pinned)
	}
	return v
}

// including returns a vertex of a state whose zone includes an arrival, or 0, and the
// state's shape. It leaves in w.step how that gets its clocks.
func (w *worker) including(state stateRecord, a *arrival) (Vertex, *shape) {
	shape := &w.source
	if shape.ref != state.shape() {
		shape = w.shapes.get(w.heap, state.shape())
	}
	w.step = w.step[:0]
	for _, x := range shape.clocks {
		if w.orbits != nil {
			x = w.orbits.original[x]
			if source := ta.SourceOf(a.resets, x); source.Clock != 0 && w.visit.Dims[x] == 0 && a.parent != 0 {
				w.err = errAsymmetric
			}
		}
		w.step = append(w.step, w.visit.Dims.Source(a.resets, x))
	}
	p, entries := &shape.packing, state.entries(w.heap)
	w.work += 2 * len(w.step) * len(w.step)
	if len(entries) == 0 {
		return 0, shape
	}
	w.words = slices.Grow(w.words[:0], p.Words())[:p.Words()]
	if a.exact {
		return w.equal(entries, p.Extrapolate(w.words, a.zone, w.step)), shape
	}
	digest, mask := p.Pack(w.words, a.zone, w.step), p.DigestMask()
	// The newest zones are the likeliest.
	for i := len(entries) - entryWords; i >= 0; i -= entryWords {
		if !dbm.Digest(entries[i]).MayInclude(digest, mask) {
			continue
		}
		w.work += perComparison
		if p.Words() <= 1 || p.Includes(w.heap.Run(store.Ref(entries[i+1]>>32)), w.words) {
			w.work += (len(entries) - i) / entryWords
			return Vertex(entries[i+1]), shape
		}
	}
	w.work += len(entries) / entryWords
	return 0, shape
}

// equal returns the vertex of an entry whose zone is the one in w.words, or 0.
func (w *worker) equal(entries []uint64, digest dbm.Digest) Vertex {
	w.work += len(entries) / entryWords
	for i := 0; i < len(entries); i += entryWords {
		if entries[i] == uint64(digest) && slices.Equal(w.heap.Run(store.Ref(entries[i+1]>>32)), w.words) {
			return Vertex(entries[i+1])
		}
	}
	return 0
}

const perComparison = 15 // work

// insert adds the zone of an arrival to a state, and drops those that it includes.
func (w *worker) insert(ref store.Ref, shape *shape, a *arrival, hash store.Hash) Vertex {
	p, state := &shape.packing, w.state(ref)
	w.words = slices.Grow(w.words[:0], store.Header+p.Words())[:store.Header+p.Words()]
	packed := w.words[store.Header:]
	digest, mask := p.Extrapolate(packed, a.zone, w.step), p.DigestMask()
	entries, kept, overtakes := state.entries(w.heap), 0, false
	if w.Hull && len(entries) > 0 {
		digest = p.Join(packed, w.heap.Run(store.Ref(entries[1]>>32)))
	}
	zone := w.runs.Share(&w.allocator, w.words)
	v := w.newVertex(ref, zone, a)

	const perInsertion = 200
	w.work += perInsertion + 2*len(w.step)*len(w.step) + len(entries)
	for i := 0; i < len(entries); i += entryWords {
		oldZone := store.Ref(entries[i+1] >> 32)
		if digest.MayInclude(dbm.Digest(entries[i]), mask) && (p.Words() <= 1 || p.Includes(packed, w.heap.Run(oldZone))) {
			if old := w.vertex(Vertex(entries[i+1])); !old.is(pinned) {
				overtakes = overtakes || old.is(expanded) && !w.Hull
				old.set(old[1]>>32<<32 | covered | uint64(v))
				w.runs.Drop(&w.allocator, oldZone)
				continue
			}
		}
		if kept < i {
			entries[kept], entries[kept+1] = entries[i], entries[i+1]
		}
		kept += entryWords
	}
	count := kept/entryWords + 1
	if room := state.room(); count > room {
		larger := count + count/2
		moved, words := w.allocator.New(entryWords * larger)
		copy(words, entries[:kept])
		if room > 0 {
			w.allocator.Free(store.Ref(state[1]), entryWords*room)
		}
		state[1] = pair(moved, store.Ref(larger))
	}
	state[0] = pair(state.shape(), store.Ref(count))
	entries = state.entries(w.heap)
	entries[kept], entries[kept+1] = uint64(digest), pair(store.Ref(v), zone)

	switch next := (waiting{v, hash}); {
	case w.Guide != nil && a.parent != 0:
		w.frontier.rate(next, w.Guide.Priority(&w.visit, a.cells))
	case overtakes || p.Unconstrained(packed):
		// The descendants of a covered zone are in vain, so this one must catch up with them
		// before they multiply. And none is larger than the whole (Herbreteau and Tran, 2015).
		w.added[large] = append(w.added[large], next)
	default:
		w.added[small] = append(w.added[small], next)
	}
	return v
}

func (w *worker) newVertex(state, zone store.Ref, a *arrival) Vertex {
	w.zones++
	var extra [2]uint64
	if w.Links {
		extra[0] = pair(0, store.Ref(w.numbered.Add(1)-1))
	} else if w.orbits != nil {
		extra[0] = uint64(w.runs.Share(&w.allocator, w.orbits.packed()))
	}
	ref, record := w.allocator.New(int(w.layout))
	record[0], record[1] = pair(state, store.Ref(a.parent)), uint64(zone)|uint64(uint16(a.mover))<<32
	copy(record[2:], extra[:])
	return Vertex(ref)
}
