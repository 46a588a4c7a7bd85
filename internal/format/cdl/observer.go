package cdl

import "slices"

// NoEvent marks an edge that time alone fires.
const NoEvent = -1

const clockName = "ck"

// Observer is an automaton with one clock, ck, that reads events and reaches Reject when its
// property is violated. It is immutable, and so safe for concurrent use.
//
// Edges is the automaton as composed, which relies on three conventions: an event with no enabled
// edge changes nothing, an enabled edge into Reject beats any other, and an edge with no event fires
// as soon as its guard holds. Step and Deadline give the same behaviour with the conventions applied.
type Observer struct {
	Name            string   // of the property
	States          []string // their names; a state is an index here
	Initial, Reject int
	Edges           []Edge

	events      []Event
	seen        []eventSet // by state, for the reader of an export
	rows        []row      // by state
	alphabet    eventSet
	maxConstant int
}

// Edge is a transition of an observer.
type Edge struct {
	From, To int
	Event    int // an index into File.Events, or NoEvent
	Guard    Interval
	Reset    bool
}

// Branch is what an event does while ck lies in Guard.
type Branch struct {
	Guard Interval
	To    int
	Reset bool
}

// row is the deterministic behaviour of one state.
type row struct {
	steps     [][]Branch // by event
	deadline  cut
	usesClock bool
}

// Step returns what an event of the file does in a state. The guards ascend, are disjoint and cover
// [0, inf). Past the state's deadline, every event leads to Reject. The caller must not change the result.
func (o *Observer) Step(state, event int) []Branch { return o.rows[state].steps[event] }

// Deadline returns the values of ck at which a state rejects with no event, if there are any.
// They have no upper bound, and only a delay reaches them: no branch of Step ends among them.
func (o *Observer) Deadline(state int) (Interval, bool) {
	return between(o.rows[state].deadline, never)
}

// UsesClock reports whether ck can be read from a state before it is next reset.
// Where it cannot, its value does not matter.
func (o *Observer) UsesClock(state int) bool { return o.rows[state].usesClock }

// MaxConstant returns the largest number that ck is compared with, or 0.
func (o *Observer) MaxConstant() int { return o.maxConstant }

// Alphabet returns the events that label an edge, in declaration order. Leaving any other event
// out of a trace does not change its verdict.
func (o *Observer) Alphabet() []int { return slices.Collect(o.alphabet.members()) }

// tabulate derives the deterministic form from the edges.
func (o *Observer) tabulate() {
	outgoing := make([][]Edge, len(o.States))
	for _, e := range o.Edges {
		outgoing[e.From] = append(outgoing[e.From], e)
		o.maxConstant = max(o.maxConstant, e.Guard.Lower.Value, e.Guard.Upper.Value)
		if e.Event != NoEvent {
			o.alphabet = o.alphabet.with(e.Event)
		}
	}
	o.rows = make([]row, len(o.States))
	for state, edges := range outgoing {
		o.rows[state] = o.row(state, edges)
	}
	for changed := true; changed; {
		changed = false
		for _, e := range slices.Backward(o.Edges) {
			if !e.Reset && o.rows[e.To].usesClock && !o.rows[e.From].usesClock {
				o.rows[e.From].usesClock, changed = true, true
			}
		}
	}
}

func (o *Observer) row(state int, edges []Edge) row {
	r := row{steps: make([][]Branch, len(o.events)), deadline: never}
	cuts := []cut{0, never}
	for _, e := range edges {
		cuts = append(cuts, e.Guard.from(), e.Guard.to())
		if e.Event == NoEvent {
			r.deadline = min(r.deadline, e.Guard.from())
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	for event := range r.steps {
		var branches []Branch
		for i, from := range cuts[:len(cuts)-1] {
			b := o.outcome(state, edges, event, from)
			if n := len(branches) - 1; n >= 0 && branches[n].To == b.To && branches[n].Reset == b.Reset {
				from, branches = branches[n].Guard.from(), branches[:n]
			}
			b.Guard, _ = between(from, cuts[i+1])
			branches = append(branches, b)
		}
		r.steps[event] = branches
		r.usesClock = r.usesClock || len(branches) > 1
	}
	r.usesClock = r.usesClock || r.deadline != never
	return r
}

// outcome applies the conventions to an event that comes when ck is just above a cut.
func (o *Observer) outcome(state int, edges []Edge, event int, at cut) Branch {
	b := Branch{To: state}
	for _, e := range edges {
		if e.Event != event && e.Event != NoEvent || at < e.Guard.from() || at >= e.Guard.to() {
			continue
		}
		if e.To == o.Reject {
			return Branch{To: o.Reject}
		}
		b = Branch{To: e.To, Reset: e.Reset}
	}
	return b
}
