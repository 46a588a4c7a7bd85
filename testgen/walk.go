package testgen

import (
	"math/rand/v2"
	"slices"

	"muppa/dbm"
	"muppa/internal/format/tron"
	"muppa/ta"
)

// The number of walks for one mutant, and the moves of the first and the last.
const (
	walks        = 128
	shortestWalk = 2
	longestWalk  = 48
)

// byWalking follows the witness on one side, walks on at random from there, and
// puts what was seen to the other side. A difference in internal steps or in
// branching often shows a few actions later.
func (s *searcher) byWalking() tron.Trace {
	w := walker{alphabet: s.alphabet, random: rand.New(rand.NewPCG(uint64(s.mutant), 0))}
	for k := 0; k < walks && !s.exhausted(); k++ {
		side := k % 2
		if !w.start(s.sides[side]) {
			continue
		}
		// Some walks ignore the witness, whose way may be one that hides the fault.
		if len(s.lines) > 0 && k/2%4 != 3 {
			w.follow(s.lines[w.random.IntN(len(s.lines))])
		}
		w.roam(shortestWalk + (longestWalk-shortestWalk)*k/(walks-1))
		if t := s.separate(w.trace, side); t != nil {
			return t
		}
	}
	s.over = s.ctx.Err() == nil
	return nil
}

// A walker makes concrete runs and keeps their traces.
type walker struct {
	alphabet *alphabet
	random   *rand.Rand
	system   *ta.System
	point    ta.Point
	trace    tron.Trace
	longest  dbm.Time // the longest delay that any state has suggested
	delays   []dbm.Time
	later    dbm.Valuation
}

func (w *walker) start(system *ta.System) (legal bool) {
	w.system, w.trace = system, nil
	w.point, legal = system.Start()
	return legal
}

// after returns the point behind a delay, if that is possible. It lasts until the
// next call.
func (w *walker) after(d dbm.Time) (ta.Point, bool) {
	w.later = append(w.later[:0], w.point.Clocks...)
	p := ta.Point{State: w.point.State, Clocks: w.later}
	return p, p.Delay(d)
}

func (w *walker) wait(d dbm.Time) {
	w.point.Delay(d)
	w.trace = w.trace.Then(d, "")
}

// take takes a random one of the wanted moves that are enabled after a delay.
func (w *walker) take(d dbm.Time, wanted func(ta.Action) bool) bool {
	later, ok := w.after(d)
	if !ok {
		return false
	}
	var chosen *ta.Move
	moves, choices := w.point.State.Moves(), 0
	for i := range moves {
		if m := &moves[i]; m.Action.Kind != ta.Error && wanted(m.Action) && later.Enables(m) {
			if choices++; w.random.IntN(choices) == 0 {
				chosen = m
			}
		}
	}
	if chosen != nil {
		w.wait(d)
		w.point, w.trace = w.system.Take(w.point, chosen), w.trace.Then(dbm.Time{}, w.alphabet.name(chosen.Action))
	}
	return chosen != nil
}

// follow goes along a line as far as it can.
func (w *walker) follow(l line) {
	for _, turn := range l {
		if _, ok := w.after(turn.delay); !ok {
			return
		}
		if w.wait(turn.delay); turn.acts && !w.take(dbm.Time{}, func(a ta.Action) bool { return a == turn.action }) {
			return
		}
	}
}

// roam takes some moves, and then waits for as long as it can.
func (w *walker) roam(moves int) {
	for range moves {
		delays := w.boundaries()
		w.random.Shuffle(len(delays), func(i, j int) { delays[i], delays[j] = delays[j], delays[i] })
		if !slices.ContainsFunc(delays, func(d dbm.Time) bool { return w.take(d, func(ta.Action) bool { return true }) }) {
			break
		}
	}
	for _, d := range slices.Backward(w.boundaries()) {
		if _, ok := w.after(d); ok {
			w.wait(d)
			return
		}
	}
}

// boundaries returns the delays at which faults show, in order: none, a long one,
// and the earliest or latest that each bound of the state allows.
func (w *walker) boundaries() []dbm.Time {
	margin, _ := dbm.ParseTime("0.1")
	w.delays = append(w.delays[:0], dbm.Time{})
	add := func(constraints []dbm.Constraint) {
		for _, c := range constraints {
			var d dbm.Time
			switch {
			case c.J == 0:
				d = dbm.Units(c.Bound.Constant()).Minus(w.point.Clocks[c.I])
			case c.I == 0:
				d = dbm.Units(-c.Bound.Constant()).Minus(w.point.Clocks[c.J])
			default:
				continue
			}
			if c.Bound.Strict() && c.Upper() {
				d = d.Minus(margin)
			} else if c.Bound.Strict() {
				d = d.Plus(margin)
			}
			if d.Compare(dbm.Time{}) > 0 {
				w.delays = append(w.delays, d)
			}
			if d.Compare(w.longest) > 0 {
				w.longest = d
			}
		}
	}
	add(w.point.State.Invariant)
	for _, m := range w.point.State.Moves() {
		add(m.Guard)
	}
	w.delays = append(w.delays, w.longest.Plus(dbm.Units(1)))
	slices.SortFunc(w.delays, dbm.Time.Compare)
	return slices.Compact(w.delays)
}
