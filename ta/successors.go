package ta

import (
	"fmt"
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// MaxMoves bounds the moves of one state, which the receivers of a broadcast
// multiply.
const MaxMoves = 1 << 16

// Nothing can interrupt the work on one state, so it is bounded to about a second:
// the cells of its successors together, and the steps that sort out their guards.
const (
	maxSuccessorCells = 1 << 24
	maxGuardWork      = 1 << 29
)

// A Successor is a move with the state that it leads to.
type Successor struct {
	Effect
	Cells []int32 // nil after an error action
}

// A Filter lets a stepper pass over moves before it runs their updates. It may give
// those moves all the same. The zero value asks for all.
type Filter struct {
	// Admits, if set, returns false for a guard that is of no interest.
	Admits func(guard []dbm.Constraint) bool
	// Edited leaves out the moves that take no edited edge, but for the broadcasts that one
	// receives or did receive.
	Edited bool
}

// expansion holds the buffers for the successors of one state.
type expansion struct {
	filter               Filter
	channels, broadcasts uint64  // those that the filter lets through, on an edited edge and on any
	initiators           []offer // the internal edges and the senders
	receivers            []offer // those that are not passive
	faults               []offer
	partnerList          []offer
	guards               []dbm.Constraint // of the offers

	parts  []*offer // of the step that is being put together
	steps  int      // how many have been
	work   int      // on guards
	guard  []dbm.Constraint
	target []int32
	after  []dbm.Constraint // the target's invariant
	resets []Reset
	movers []ProcessID

	zones   dbm.Arena // these three serve satisfiable
	named   []dbm.Clock
	renamed []dbm.Constraint

	successors []Successor
	levels     []level // of the successors
	kept       struct {
		cells       []int32
		constraints []dbm.Constraint
		resets      []Reset
		processes   []ProcessID
	}
}

// Successors returns the moves of the loaded state, in an order that is the same on
// every run. They last until the next call.
func (s *Stepper) Successors(filter Filter) []Successor {
	if s.sem.prioritised {
		filter.Edited = false // any move may block another
	}
	s.filter, s.successors, s.levels, s.steps, s.work = filter, s.successors[:0], s.levels[:0], 0, 0
	k := &s.kept
	k.cells, k.constraints, k.resets, k.processes = k.cells[:0], k.constraints[:0], k.resets[:0], k.processes[:0]
	if filter.Edited && !s.findEdited() {
		return nil
	}
	s.collectOffers()
	for i := range s.faults {
		s.addFault(&s.faults[i])
	}
	for i := 0; i < len(s.initiators) && s.err == nil; i++ {
		o := &s.initiators[i]
		s.parts = append(s.parts[:0], o)
		switch {
		case len(o.guard) > 0 && filter.Admits != nil && !filter.Admits(o.guard):
		case o.channel == nil || s.sem.reading.Open:
			s.fire(nil)
		case o.channel.Broadcast:
			s.broadcast(s.partners(o), nil)
		default:
			partners := s.partners(o)
			for j := 0; j < len(partners) && s.err == nil; j++ {
				s.parts = append(s.parts[:1], &partners[j])
				s.fire(nil)
			}
		}
	}
	s.Work += s.work
	if s.sem.prioritised {
		return s.unblocked()
	}
	return s.successors
}

// broadcast fires every way in which some more partners can join the parts. A process
// stays out only at clock values where none of its receiving edges is enabled; absent
// holds those constraints so far.
func (s *Stepper) broadcast(partners []offer, absent []dbm.Constraint) {
	s.charge(1)
	if len(partners) == 0 || s.err != nil {
		s.fire(absent)
		return
	}
	end := 1
	for end < len(partners) && partners[end].process == partners[0].process {
		end++
	}
	joined, bound := len(s.parts), false
	for i := 0; i < end && s.err == nil; i++ {
		o := &partners[i]
		s.parts, bound = append(s.parts[:joined], o), bound || len(o.guard) == 0
		if len(o.guard) == 0 || s.satisfiable(s.partsGuard(absent)) {
			s.broadcast(partners[end:], absent)
		}
	}
	if bound {
		return
	}
	s.parts = s.parts[:joined]
	stayOut := [][]dbm.Constraint{absent}
	for i := range end {
		stayOut = s.without(s.partsGuard(nil), stayOut, partners[i].guard)
	}
	for _, constraints := range stayOut {
		s.parts = s.parts[:joined]
		s.broadcast(partners[end:], constraints)
	}
}

// partsGuard joins the guards of the parts and some more constraints. The
// result lasts until the next call.
func (s *Stepper) partsGuard(more []dbm.Constraint) []dbm.Constraint {
	s.guard = append(s.guard[:0], more...)
	for _, o := range s.parts {
		s.guard = append(s.guard, o.guard...)
	}
	return s.guard
}

// fire adds the move in which the parts take their edges together.
func (s *Stepper) fire(absent []dbm.Constraint) {
	s.steps++
	if s.steps > MaxMoves {
		s.tooManyMoves()
	} else if s.steps*len(s.cells) > maxSuccessorCells {
		s.reach(fmt.Sprintf("the successors of one state have more than %d variables and locations in all", maxSuccessorCells))
	}
	committed, edited := false, s.parts[0].channel != nil && s.broadcasts&bit(s.parts[0].key) != 0
	for _, o := range s.parts {
		committed, edited = committed || o.committed, edited || o.edge.edited
	}
	if s.err != nil || s.urgency == Committed && !committed || s.filter.Edited && !edited {
		return
	}
	e := Effect{Action: Action{Kind: Error}, Guard: s.partsGuard(absent)}
	if len(e.Guard) > 0 && s.filter.Admits != nil && !s.filter.Admits(e.Guard) {
		return
	}
	e.Fault = s.update()
	e.Processes = s.movers
	if e.Fault == expr.None {
		var legal, enabled bool
		resets := s.collectResets()
		legal, e.Fault = s.targetInvariant(resets)
		e.Guard, enabled = pullInvariant(e.Guard, s.after, resets, s.invariant)
		s.guard = e.Guard
		if !enabled || !legal && e.Fault == expr.None {
			return
		} else if e.Fault == expr.None {
			e.Action, e.Resets = s.action(), resets
			s.add(e, s.target, s.level())
			return
		}
	}
	s.add(e, nil, s.level())
}

// update makes the target of the step that the parts take.
func (s *Stepper) update() (fault expr.Fault) {
	const perStep = 60
	s.Work += perStep + len(s.cells)/4
	s.target = append(s.target[:0], s.cells...)
	s.machine.ClockSets, s.movers = s.machine.ClockSets[:0], s.movers[:0]
	for _, o := range s.parts {
		s.movers = append(s.movers, o.process)
		if fault == expr.None && o.edge.Update != nil {
			_, fault = s.run(o.edge.Update, &s.target)
		}
		s.target[len(s.sem.net.Variables)+int(o.process)] = int32(o.edge.Target)
	}
	for _, cell := range s.sem.transient {
		s.target[cell] = s.sem.net.Variables[cell].Initial
	}
	return fault
}

// targetInvariant leaves in s.after what the invariants demand of the target. It
// may leave out the constraints that held before and that the step does not affect.
func (s *Stepper) targetInvariant(resets []Reset) (legal bool, fault expr.Fault) {
	s.after = s.after[:0]
	others, simple := s.clocks, !s.variable
	for _, o := range s.parts {
		to := s.sem.plan(o.process, o.edge.Target)
		s.after = append(s.after, to.invariant.constraints...)
		others, simple = others&^s.at[o.process].clocks, simple && to.invariant.fixed()
	}
	for _, r := range resets {
		simple = simple && (others|s.shared)&bit(r.Clock) == 0
	}
	if simple {
		return true, expr.None
	}
	s.after, legal = s.after[:0], true
	s.Work += 8 * len(s.sem.running)
	for i := 0; i < len(s.sem.running) && legal; i++ {
		p := s.sem.running[i]
		to := s.at[p]
		if l := s.target[len(s.sem.net.Variables)+int(p)]; l != s.cells[len(s.sem.net.Variables)+int(p)] {
			to = s.sem.plan(p, LocationID(l))
		}
		if to.invariant.fixed() {
			s.after = append(s.after, to.invariant.constraints...)
		} else {
			s.after, legal, fault = s.evaluate(s.after, to.Invariant, &s.target)
		}
	}
	return legal, fault
}

func (s *Stepper) tooManyMoves() {
	s.reach(fmt.Sprintf("one state has more than %d ways to synchronise", MaxMoves))
}

func (s *Stepper) charge(work int) {
	s.work += work
	if s.work > maxGuardWork {
		s.reach("the guards of one state combine in too many ways")
	}
}

// add adds a successor, with copies of its slices.
func (s *Stepper) add(e Effect, cells []int32, l level) {
	k := &s.kept
	e.Guard, e.Resets, e.Processes = keep(&k.constraints, e.Guard), keep(&k.resets, e.Resets), keep(&k.processes, e.Processes)
	s.successors = append(s.successors, Successor{e, keep(&k.cells, cells)})
	if s.sem.prioritised {
		s.levels = append(s.levels, l)
	}
}

// keep returns a copy of some values at the end of a buffer, nil if there are none.
func keep[T any](buffer *[]T, values []T) []T {
	if len(values) == 0 {
		return nil
	}
	*buffer = append(*buffer, values...)
	return slices.Clip((*buffer)[len(*buffer)-len(values):])
}

// collectResets returns the last value that the updates gave each clock.
func (s *Stepper) collectResets() []Reset {
	s.resets = s.resets[:0]
	for _, set := range s.machine.ClockSets {
		r, i := Reset{dbm.Clock(set.Clock), set.Value}, len(s.resets)
		for i > 0 && s.resets[i-1].Clock > r.Clock {
			i--
		}
		if i > 0 && s.resets[i-1].Clock == r.Clock {
			s.resets[i-1] = r
		} else {
			s.resets = slices.Insert(s.resets, i, r)
		}
	}
	return s.resets
}

// SourceOf returns where a clock gets its value in a step with these resets.
func SourceOf(resets []Reset, x dbm.Clock) dbm.Source {
	for _, r := range resets {
		if r.Clock == x {
			return dbm.Source{Offset: int64(r.Value)}
		}
	}
	return dbm.Source{Clock: x}
}

// pullInvariant adds to guard what must hold before the resets for the
// invariant to hold after them, leaving out what is known to.
func pullInvariant(guard, invariant []dbm.Constraint, resets []Reset, known []dbm.Constraint) ([]dbm.Constraint, bool) {
	for _, c := range invariant {
		c = c.Between(SourceOf(resets, c.I), SourceOf(resets, c.J))
		if c.I == c.J {
			if c.Bound < dbm.Zero {
				return guard, false
			}
		} else if !slices.ContainsFunc(known, func(k dbm.Constraint) bool { return k.Implies(c) }) {
			guard = append(guard, c)
		}
	}
	return guard, true
}

// action returns what is seen of the step that the parts take.
func (s *Stepper) action() Action {
	var a Action
	if first := s.parts[0]; first.channel != nil {
		a = Action{Kind: Handshake, Channel: first.channel.Name}
		if s.sem.reading.Open && first.edge.Sync.Send {
			a.Kind = Output
		} else if s.sem.reading.Open {
			a.Kind = Input
		}
	}
	for i := range s.sem.reading.Events {
		if s.raises(&s.sem.reading.Events[i], a.Channel) {
			a.Events |= 1 << i
		}
	}
	return a
}

func (s *Stepper) raises(e *Event, channel expr.Name) bool {
	if e.Channels == nil {
		return slices.ContainsFunc(s.parts, func(o *offer) bool {
			return o.process == e.From && s.sem.net.Location(o.process, o.edge.Target).Name == e.Location
		})
	}
	plays := func(p ProcessID, send bool) bool {
		return p == AnyProcess || slices.ContainsFunc(s.parts, func(o *offer) bool {
			return o.process == p && o.edge.Sync.Send == send
		})
	}
	return slices.Contains(e.Channels, channel) && plays(e.From, true) && plays(e.To, false)
}
