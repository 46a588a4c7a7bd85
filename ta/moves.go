package ta

import (
	"cmp"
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

// An offer is an edge whose guard holds as far as the variables tell.
type offer struct {
	process   ProcessID
	committed bool
	edge      *Edge
	channel   *Channel // nil on an internal edge
	guard     []dbm.Constraint
}

func (o *offer) receives(from *offer) bool {
	return o.channel != nil && o.channel.Name == from.channel.Name && !o.edge.Sync.Send && o.process != from.process
}

// scratch holds the buffers of one expansion.
type scratch struct {
	offers    []offer
	guards    []dbm.Constraint // of the offers
	parts     []*offer         // of the step being put together
	steps     int              // how many have been
	work      int              // on guards
	guard     []dbm.Constraint
	invariant []dbm.Constraint
	resets    []Reset
	movers    []ProcessID
	values    []int32
	moves     []Move
	levels    []level // of the moves
	zones     dbm.Arena
}

func (s *System) expand(st *State) []Move {
	s.moves, s.levels, s.steps, s.work = s.moves[:0], s.levels[:0], 0, 0
	s.load(st)
	s.collectOffers(st, false)
	for i := 0; i < len(s.offers) && s.err == nil; i++ {
		o := &s.offers[i]
		s.parts = append(s.parts[:0], o)
		switch {
		case o.channel == nil || s.reading.Open:
			s.fire(st, nil)
		case !o.edge.Sync.Send:
		case o.channel.Broadcast:
			s.broadcast(st, 0, nil)
		default:
			s.charge(len(s.offers))
			for j := 0; j < len(s.offers) && s.err == nil; j++ {
				if s.offers[j].receives(o) {
					s.parts = append(s.parts[:1], &s.offers[j])
					s.fire(st, nil)
				}
			}
		}
	}
	if s.prioritised {
		return s.store.moves.Clone(s.unblocked(st))
	}
	return s.store.moves.Clone(s.moves)
}

// collectOffers evaluates the guards and channels of the loaded state. Unless
// it only looks for urgent edges, it adds an error move for each that faults.
func (s *System) collectOffers(st *State, urgentOnly bool) {
	s.offers, s.guards = s.offers[:0], s.guards[:0]
	for k, p := range s.running {
		location := s.location(st, p)
		committed := location.Urgency == Committed
		for i := range location.Edges {
			e := &location.Edges[i]
			if urgentOnly && (e.Sync == nil || !e.Sync.Channels[0].Urgent) || e.Sync == nil && st.committed && !committed {
				continue
			}
			start := len(s.guards)
			var holds bool
			var fault expr.Fault
			s.guards, holds, fault = s.evaluate(s.guards, e.Guard)
			o := offer{process: p, committed: committed, edge: e, guard: s.guards[start:]}
			if holds && e.Sync != nil {
				var cell int64
				if cell, fault = s.run(e.Sync.Index); fault == expr.None {
					o.channel = &e.Sync.Channels[cell]
				}
			}
			if fault == expr.None && holds {
				s.offers = append(s.offers, o)
			} else if fault != expr.None && !urgentOnly {
				s.add(Effect{Action: Action{Kind: Error}, Fault: fault, Guard: o.guard, Processes: s.running[k : k+1]}, aborted, level{exempt: true})
			}
		}
	}
}

func (l *Location) hasUrgentChannel() bool {
	return slices.ContainsFunc(l.Edges, func(e Edge) bool { return e.Sync != nil && e.Sync.Channels[0].Urgent })
}

// urgentSync reports whether a synchronisation on an urgent channel is enabled
// in the loaded state.
func (s *System) urgentSync(st *State) bool {
	if s.reading.Open || !s.urgentChannels {
		return false
	}
	s.collectOffers(st, true)
	for i := range s.offers {
		sender := &s.offers[i]
		if sender.edge.Sync.Send && (sender.channel.Broadcast ||
			slices.ContainsFunc(s.offers, func(o offer) bool { return o.receives(sender) })) {
			return true
		}
	}
	return false
}

// broadcast fires every way in which the offers from next on can join the
// sender. A process stays out only at clock values where none of its receiving
// edges is enabled; absent holds those constraints so far.
func (s *System) broadcast(st *State, next int, absent []dbm.Constraint) {
	sender := s.parts[0]
	s.charge(len(s.offers) - next)
	for next < len(s.offers) && !s.offers[next].receives(sender) {
		next++
	}
	if next == len(s.offers) || s.err != nil {
		s.fire(st, absent)
		return
	}
	end := next
	for end < len(s.offers) && s.offers[end].process == s.offers[next].process {
		end++
	}
	joined := len(s.parts)
	stayOut := [][]dbm.Constraint{absent}
	for i := next; i < end && s.err == nil; i++ {
		o := &s.offers[i]
		if !o.receives(sender) {
			continue
		}
		s.parts = append(s.parts[:joined], o)
		if len(o.guard) == 0 || s.satisfiable(st, s.partsGuard(absent)) {
			s.broadcast(st, end, absent)
		}
		s.parts = s.parts[:joined]
		stayOut = s.without(st, s.partsGuard(nil), stayOut, o.guard)
	}
	for _, constraints := range stayOut {
		s.parts = s.parts[:joined]
		s.broadcast(st, end, constraints)
	}
}

// partsGuard joins the guards of the parts and some more constraints. The
// result lasts until the next call.
func (s *System) partsGuard(more []dbm.Constraint) []dbm.Constraint {
	s.guard = append(s.guard[:0], more...)
	for _, o := range s.parts {
		s.guard = append(s.guard, o.guard...)
	}
	return s.guard
}

// fire adds the move in which the parts take their edges together.
func (s *System) fire(st *State, absent []dbm.Constraint) {
	if s.steps++; s.steps > MaxMoves {
		s.tooManyMoves()
	} else if s.steps*len(st.Cells()) > maxSuccessorCells {
		s.reach(fmt.Sprintf("the successors of one state have more than %d variables and locations in all", maxSuccessorCells))
	}
	if s.err != nil || st.committed && !slices.ContainsFunc(s.parts, func(o *offer) bool { return o.committed }) {
		return
	}
	e, to := Effect{Action: Action{Kind: Error}, Guard: s.partsGuard(absent)}, aborted
	s.load(st)
	s.machine.ClockSets, s.movers = s.machine.ClockSets[:0], s.movers[:0]
	for _, o := range s.parts {
		if s.movers = append(s.movers, o.process); e.Fault == expr.None {
			_, e.Fault = s.run(o.edge.Update)
		}
		s.machine.Memory[len(s.net.Variables)+int(o.process)] = int32(o.edge.Target)
	}
	if e.Fault == expr.None {
		for _, cell := range s.transient {
			s.machine.Memory[cell] = s.net.Variables[cell].Initial
		}
		target, resets := s.State(s.intern(s.machine.Memory)), s.collectResets()
		var enabled bool
		if e.Guard, enabled = pullInvariant(e.Guard, target.Invariant, resets, st.Invariant); !enabled {
			return
		}
		if e.Fault = target.fault; e.Fault == expr.None {
			if !target.Legal {
				return
			}
			e.Action, e.Resets, to = s.action(), resets, target.ID
		}
	}
	s.guard, e.Processes = e.Guard, s.movers
	s.add(e, to, s.level())
}

func (s *System) tooManyMoves() {
	s.reach(fmt.Sprintf("one state has more than %d ways to synchronise", MaxMoves))
}

func (s *System) charge(work int) {
	if s.work += work; s.work > maxGuardWork && s.err == nil {
		s.reach("the guards of one state combine in too many ways")
	}
}

// reach records the first limit that is reached.
func (s *System) reach(limit string) {
	if s.err == nil {
		s.err = fmt.Errorf("%w: %s", ErrLimit, limit)
	}
}

func (s *System) add(e Effect, target StateID, l level) {
	s.moves, s.levels = append(s.moves, Move{s.effects.share(e), target}), append(s.levels, l)
}

// collectResets returns the last value that the updates gave each clock.
func (s *System) collectResets() []Reset {
	s.resets = s.resets[:0]
	for _, set := range s.machine.ClockSets {
		r := Reset{dbm.Clock(set.Clock), set.Value}
		i, found := slices.BinarySearchFunc(s.resets, r, func(a, b Reset) int { return cmp.Compare(a.Clock, b.Clock) })
		if found {
			s.resets[i] = r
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
func (s *System) action() Action {
	var a Action
	if first := s.parts[0]; first.channel != nil {
		a = Action{Kind: Handshake, Channel: first.channel.Name}
		if s.reading.Open && first.edge.Sync.Send {
			a.Kind = Output
		} else if s.reading.Open {
			a.Kind = Input
		}
	}
	for i := range s.reading.Events {
		if s.raises(&s.reading.Events[i], a.Channel) {
			a.Events |= 1 << i
		}
	}
	return a
}

func (s *System) raises(e *Event, channel expr.Name) bool {
	if e.Channels == nil {
		return slices.ContainsFunc(s.parts, func(o *offer) bool {
			return o.process == e.From && s.net.Location(o.process, o.edge.Target).Name == e.Location
		})
	}
	plays := func(p ProcessID, send bool) bool {
		return p == AnyProcess || slices.ContainsFunc(s.parts, func(o *offer) bool {
			return o.process == p && o.edge.Sync.Send == send
		})
	}
	return slices.Contains(e.Channels, channel) && plays(e.From, true) && plays(e.To, false)
}
