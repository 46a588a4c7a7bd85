package stbe

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A walker looks for a difference on concrete states. It makes random runs of one side,
// through the edits, and keeps all the states in which the other side can be after the
// same delays and actions, with the same offers on the way. Once none is left, the run is
// a witness. Exact delays tell most of them apart at once, where the game's zones hold on
// to all. It finds only differences that one run shows.
type walker struct {
	systems [2]*ta.System
	archive *archive
	places  []ta.Place    // of the edits
	lead    *explore.Path // to where the sides seem to part, if that is known
	dice

	runner  side
	point   ta.Point
	rivals  []ta.Point // of the other side
	trace   []traceStep
	probes  []outcomeOf // of all the steps
	work    int
	walks   int
	spare   []ta.Point
	clocks  [2][]dbm.Time // of the rivals, and spare
	theirs  offers
	bounds  []dbm.LUBounds
	earlier []*run
}

// A traceStep is a delay and an action, and then the probes from some position on.
type traceStep struct {
	delay  dbm.Time
	action ta.Action
	probes int
}

// An outcomeOf is how the runner does in a probe that a rival has failed.
type outcomeOf struct {
	probe
	passes bool
	value  *Formula // in place of a probe, the value of a discrete observation
}

// maxRivals is where a walk has got lost among processes that look alike.
const maxRivals = 1 << 9

func newWalker(systems [2]*ta.System, a *archive) *walker {
	w := &walker{systems: systems, archive: a}
	if d := ta.Diff(systems[left], systems[right]); d != nil {
		w.places = d.Places()
	}
	return w
}

// advance makes walks for one turn. It returns a formula that holds on the left alone, or nil.
func (w *walker) advance(ctx context.Context, effort int) *Formula {
	if w.Rand == nil {
		// Checks of one pool should not all make the same walks.
		w.dice = dice{Rand: w.archive.Rand}
	}
	spent := func() int { return w.work + workOf(w.systems) }
	for until := spent() + effort; spent() < until && ctx.Err() == nil && cmp.Or(w.systems[left].Err(), w.systems[right].Err()) == nil; {
		var finds []*find
		for _, place := range w.places {
			finds = append(finds, w.archive.byPlace[place]...)
		}
		if w.places == nil {
			finds = w.archive.all
		}
		if w.walks%2 == 0 || len(finds) == 0 {
			w.work += w.archive.extend()
		}
		w.walks++
		w.work += 200 + len(w.places)
		if w.walk(finds, until-spent()+effort) {
			return w.formula()
		}
	}
	return nil
}

// walk makes one run, which begins like the lead or like one of some finds. It reports
// whether the other side cannot follow.
func (w *walker) walk(finds []*find, effort int) bool {
	led := w.lead != nil && (len(finds) == 0 || w.IntN(4) == 0)
	if !led && len(finds) == 0 && w.walks%8 != 1 {
		return false
	}
	w.start()
	if led {
		w.followLead()
	} else if len(finds) > 0 {
		f := finds[w.IntN(len(finds))]
		w.repeat(f.runs[w.IntN(len(f.runs))])
	}
	// As many short walks as long ones, by their work.
	steps := 8
	for steps < maxRun && w.IntN(2) == 0 {
		steps *= 2
	}
	steps += len(w.trace)
	for until := w.work + effort; w.open() && len(w.trace) < steps && w.work < until; {
		m, delay := w.chooseOwn()
		if m == nil {
			break
		}
		w.step(m, delay)
		if w.parted() {
			steps = max(steps, min(len(w.trace)+8, maxRun/8))
		}
	}
	return len(w.rivals) == 0
}

func (w *walker) open() bool { return len(w.rivals) > 0 && len(w.rivals) <= maxRivals }

// parted reports whether no rival is in the runner's own discrete state.
func (w *walker) parted() bool {
	return w.places != nil && !slices.ContainsFunc(w.rivals, func(q ta.Point) bool { return q.State.ID == w.point.State.ID })
}

func (w *walker) start() {
	w.shake()
	// The archive is that of the left side, unless the two share their states.
	w.runner = left
	if w.places != nil {
		w.runner = side(w.IntN(2))
	}
	w.point, _ = w.systems[w.runner].Start()
	rival, _ := w.systems[w.runner.other()].Start()
	w.trace, w.probes, w.rivals = append(w.trace[:0], traceStep{}), w.probes[:0], append(w.rivals[:0], rival)
	w.sift()
}

// repeat follows a run of the origin for as long as the runner can.
func (w *walker) repeat(r *run) {
	for w.earlier = w.earlier[:0]; r != nil; r = r.before {
		w.earlier = append(w.earlier, r)
	}
	for i := len(w.earlier) - 1; i >= 0 && w.open(); i-- {
		r, moves := w.earlier[i], w.point.State.Moves()
		k := slices.IndexFunc(w.offers, func(o offer) bool {
			return o.operator == Can && moves[o.number].Target == r.target && o.window.Contains(r.delay)
		})
		if k < 0 {
			return
		}
		w.step(&moves[w.offers[k].number], r.delay)
	}
}

// followLead follows the discrete states of the lead for as long as random delays allow.
func (w *walker) followLead() {
	for i := 1; i < len(w.lead.States) && w.open(); i++ {
		m, delay := w.choose(w.point, func(m *ta.Move) bool { return w.lead.Has(i, w.systems[w.runner].Cells(m.Target)) })
		if m == nil {
			return
		}
		w.step(m, delay)
	}
}

// chooseOwn mostly prefers a move that the other side lacks in the runner's state, as
// long as the two have not parted.
func (w *walker) chooseOwn() (*ta.Move, dbm.Time) {
	own := w.point.State
	i := slices.IndexFunc(w.rivals, func(q ta.Point) bool { return q.State.ID == own.ID && q.State != own })
	if w.places != nil && i >= 0 && w.IntN(4) > 0 {
		replies := w.rivals[i].State.Moves()
		w.work += len(replies) * len(replies)
		m, delay := w.choose(w.point, func(m *ta.Move) bool { return !slices.Contains(replies, *m) })
		if m != nil {
			return m, delay
		}
	}
	return w.choose(w.point, func(*ta.Move) bool { return true })
}

// step takes a move of the runner, and all the replies of the rivals.
func (w *walker) step(m *ta.Move, delay dbm.Time) {
	w.point.Clocks.Delay(delay)
	w.point = w.systems[w.runner].Take(w.point, m)
	w.trace = append(w.trace, traceStep{delay, m.Action, len(w.probes)})
	next, clocks := w.spare[:0], w.clocks[1][:0]
	for _, q := range w.rivals {
		if !q.Delay(delay) {
			continue
		}
		replies := q.State.Moves()
		w.work += 50 + 10*len(replies) + 4*len(q.Clocks)
		for i := range replies {
			if reply := &replies[i]; reply.Action == m.Action && q.Enables(reply) {
				clocks = append(clocks, q.Clocks...)
				own := ta.Point{State: q.State, Clocks: slices.Clip(clocks[len(clocks)-len(q.Clocks):])}
				next = append(next, w.systems[w.runner.other()].Take(own, reply))
			}
		}
	}
	w.rivals, w.spare, w.clocks = next, w.rivals, [2][]dbm.Time{clocks, w.clocks[0]}
	if len(w.rivals) <= 4*maxRivals {
		w.sift()
	}
}

// sift keeps the rivals that look like the runner, each once.
func (w *walker) sift() {
	w.offers = w.offers.of(w.point)
	w.work += w.offers.work()
	w.rivals = slices.DeleteFunc(w.rivals, w.tellsApart)
	if len(w.rivals) < 2 {
		return
	}
	system := w.systems[w.runner.other()]
	w.bounds = slices.Grow(w.bounds[:0], system.Clocks())[:system.Clocks()]
	for _, q := range w.rivals {
		system.Bounds(q.State, w.bounds, false)
		for x, b := range w.bounds {
			if b == ta.Dead() {
				q.Clocks[x] = dbm.Time{}
			}
		}
	}
	order := func(p, q ta.Point) int {
		if p.State.ID != q.State.ID {
			return int(p.State.ID - q.State.ID)
		}
		return slices.CompareFunc(p.Clocks, q.Clocks, dbm.Time.Compare)
	}
	slices.SortFunc(w.rivals, order)
	w.rivals = slices.CompactFunc(w.rivals, func(p, q ta.Point) bool { return order(p, q) == 0 })
}

// tellsApart reports whether a rival shows something else than the runner, and notes what.
func (w *walker) tellsApart(q ta.Point) bool {
	p, known := w.point, w.probes[w.trace[len(w.trace)-1].probes:]
	if p.State == q.State && (p.State.Aborted() || slices.Equal(p.Clocks, q.Clocks)) {
		return false
	} else if !p.State.Observed().SameDiscrete(q.State.Observed()) {
		w.noteValue(q, known)
		return true
	}
	w.theirs = w.theirs.of(q)
	w.work += 2 * w.theirs.work()
	if slices.ContainsFunc(known, func(o outcomeOf) bool { return o.value == nil && w.theirs.pass(&o.probe) != o.passes }) {
		return true
	}
	found, passes := w.offers.beyond(w.theirs)
	apart := passes
	if !passes {
		found, apart = w.theirs.beyond(w.offers)
	}
	if apart {
		w.probes = append(w.probes, outcomeOf{probe: found, passes: passes})
	}
	return apart
}

func (w *walker) noteValue(q ta.Point, known []outcomeOf) {
	w.work += 100
	if slices.ContainsFunc(known, func(o outcomeOf) bool { return o.value != nil && q.Observe(o.value.Observation) != o.value.Value }) {
		return
	}
	for i := range w.systems[left].Reading().Observations {
		if value := w.point.Observe(i); value != q.Observe(i) {
			w.probes = append(w.probes, outcomeOf{value: &Formula{Operator: Observed, Observation: i, Value: value}})
			return
		}
	}
}

// formula returns the trace as a formula that holds on the left.
func (w *walker) formula() *Formula {
	var rest []*Formula
	for i, step := range slices.Backward(w.trace) {
		var parts []*Formula
		for _, o := range w.probes[step.probes:] {
			switch {
			case o.value != nil:
				parts = append(parts, o.value)
			case o.passes:
				parts = append(parts, o.formula())
			default:
				parts = append(parts, not(o.formula()))
			}
		}
		f := and(append(parts, rest...))
		if i > 0 {
			f = after(step.delay, &Formula{Operator: Can, Action: step.action, Operands: []*Formula{f}})
		}
		w.probes, rest = w.probes[:step.probes], []*Formula{f}
	}
	if w.runner == right {
		return not(rest[0])
	}
	return rest[0]
}
