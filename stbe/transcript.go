package stbe

import (
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// A Transcript is what the evaluation of a witness on an origin has looked at. It tells
// which of the origin's edits have the same answer, for less than evaluating it on them.
type Transcript struct {
	footprint ta.Footprint
	origin    *ta.System
	looks     []look
	clocks    []dbm.Time           // of the looks, one after another
	byPlace   map[ta.Place][]int32 // nil until it is needed
}

// A look is the step of an evaluation at one concrete state.
type look struct {
	state   ta.StateID
	formula *Formula
}

// Below minLooks, evaluating is as cheap as comparing. Above maxLookClocks, none are kept.
const (
	minLooks      = 64
	maxLookClocks = 1 << 18
)

func (t *Transcript) reset(origin *ta.System) {
	t.footprint.Reset(origin)
	t.origin, t.looks, t.clocks, t.byPlace = origin, t.looks[:0], t.clocks[:0], nil
}

func (t *Transcript) note(f *Formula, p ta.Point) {
	if len(t.clocks) <= maxLookClocks && !p.State.Aborted() && f.Operator != Not && f.Operator != And {
		t.looks, t.clocks = append(t.looks, look{p.State.ID, f}), append(t.clocks, p.Clocks...)
	}
}

func (t *Transcript) index() {
	t.byPlace = map[ta.Place][]int32{}
	for i, l := range t.looks {
		st := t.origin.State(l.state)
		for p := range ta.ProcessID(t.origin.Network().Processes()) {
			place := ta.Place{Process: p, Location: st.Location(p)}
			t.byPlace[place] = append(t.byPlace[place], int32(i))
		}
	}
}

// Answers reports whether a model is sure to give the answer that its origin has given.
func (c *Checker) Answers(t *Transcript, w *Witness, m ta.Model) bool {
	if !t.footprint.Touches(m.Network, m.Readings[w.Reading]) {
		return true
	} else if len(t.looks) < minLooks || len(t.clocks) > maxLookClocks {
		return false
	}
	system := c.system(m, w.Reading)
	if _, legal := system.Initial(); !legal || !system.SharesStates(t.origin) {
		return false
	} else if t.byPlace == nil {
		t.index()
	}
	sites, touched := system.Semantics().Sites(), 0
	for _, place := range sites {
		touched += len(t.byPlace[place])
	}
	differs := func(i int32) bool { return !t.alike(int(i), system) }
	return 4*touched < len(t.looks) && !slices.ContainsFunc(sites, func(place ta.Place) bool { return slices.ContainsFunc(t.byPlace[place], differs) }) &&
		system.Err() == nil
}

// alike reports whether a look finds the same in an edit as in the origin.
func (t *Transcript) alike(i int, edit *ta.System) bool {
	l, n := t.looks[i], t.origin.Clocks()
	p, q := ta.Point{State: t.origin.State(l.state), Clocks: t.clocks[i*n:][:n]}, ta.Point{State: edit.State(l.state), Clocks: t.clocks[i*n:][:n]}
	if l.formula.Operator == After {
		return p.Clone().Delay(l.formula.Delay) == q.Clone().Delay(l.formula.Delay)
	}
	// The end of an evaluation may look at all moves and observations.
	includes := func(p, q ta.Point) bool {
		return !slices.ContainsFunc(q.State.Moves(), func(m ta.Move) bool {
			return q.Enables(&m) && (l.formula.Operator != Can || m.Action == l.formula.Action) && !slices.ContainsFunc(p.State.Moves(), func(o ta.Move) bool {
				return o.Action == m.Action && o.Target == m.Target && slices.Equal(o.Resets, m.Resets) && p.Enables(&o)
			})
		})
	}
	return includes(p, q) && includes(q, p) && edit.Semantics().SameNames(t.origin.Semantics(), p.State.Cells())
}
