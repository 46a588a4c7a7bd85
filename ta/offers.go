package ta

import (
	"cmp"
	"slices"

	"muppa/dbm"
	"muppa/ta/expr"
)

// An offer is an edge whose guard holds as far as the variables tell.
type offer struct {
	edge      *edgePlan
	channel   *Channel // nil on an internal edge
	guard     []dbm.Constraint
	process   ProcessID
	key       uint32 // of the channel
	committed bool
	fault     expr.Fault // if set, the guard is the constraints that come before the fault
}

func (o *offer) receives(from *offer) bool {
	return o.channel.Name == from.channel.Name && o.process != from.process
}

// offer evaluates the guard and the channel of an edge. It returns false unless they
// hold or fault.
func (s *Stepper) offer(o *offer, p ProcessID, e *edgePlan) bool {
	*o = offer{edge: e, channel: e.channel, guard: e.guard.constraints, process: p, key: e.key, committed: s.at[p].Urgency == Committed}
	for _, code := range e.guard.code {
		var v int64
		v, o.fault = s.run(code, &s.cells)
		if o.fault != expr.None {
			break
		} else if v == 0 {
			return false
		}
	}
	if !e.guard.plain || o.fault != expr.None {
		var holds bool
		start := len(s.guards)
		s.guards, holds, o.fault = s.evaluate(s.guards, e.Guard, &s.cells)
		o.guard = s.guards[start:len(s.guards):len(s.guards)]
		if !holds && o.fault == expr.None {
			return false
		}
	}
	if e.Sync != nil && e.channel == nil {
		cell, fault := s.run(e.Sync.Index, &s.cells)
		if fault == expr.None {
			o.channel = &e.Sync.Channels[cell]
			o.key = e.keyAt(cell)
		}
		o.fault = cmp.Or(o.fault, fault)
	}
	return true
}

// consider files an edge among the initiators, the receivers or the faults, if it is on offer.
func (s *Stepper) consider(p ProcessID, e *edgePlan) {
	var o offer
	switch {
	case s.filter.Edited && !e.edited && e.channels&s.channels == 0:
	case !s.offer(&o, p, e):
	case o.fault != expr.None:
		s.faults = append(s.faults, o)
	case e.Sync == nil || e.Sync.Send || s.sem.reading.Open:
		s.initiators = append(s.initiators, o)
	default:
		s.receivers = append(s.receivers, o)
	}
}

// findEdited finds the channels on which moves may differ, and reports whether any move may.
func (s *Stepper) findEdited() (some bool) {
	s.channels, s.broadcasts, s.guards = 0, 0, s.guards[:0]
	for i := range s.sem.edited {
		at := &s.sem.edited[i]
		if s.at[at.Process] != at.plan {
			continue
		}
		s.broadcasts |= at.editedBroadcasts
		for _, e := range at.edited {
			var o offer
			if s.offer(&o, at.Process, e) && (s.filter.Admits == nil || s.filter.Admits(o.guard)) {
				s.channels, some = s.channels|e.channels, true
			}
		}
	}
	s.channels |= s.broadcasts
	return some || s.broadcasts != 0
}

// collectOffers evaluates all edges but the passive ones, which wait for a sender.
func (s *Stepper) collectOffers() {
	s.initiators, s.receivers, s.faults, s.guards = s.initiators[:0], s.receivers[:0], s.faults[:0], s.guards[:0]
	switch {
	case s.sem.reading.Open:
		p := s.sem.reading.Process
		for _, e := range s.at[p].edges {
			s.consider(p, e)
		}
	case s.urgency == Committed:
		s.collectCommitted()
	default:
		for p := range s.outlines {
			for i := 0; s.outlines[p].active && i < len(s.at[p].active); i++ {
				s.consider(ProcessID(p), s.at[p].active[i])
			}
		}
	}
}

// collectCommitted evaluates the edges of the committed processes, and of the others
// only those that may synchronise with one of these.
func (s *Stepper) collectCommitted() {
	var heard, sent uint64
	for p, at := range s.at {
		if !s.outlines[p].plain && at.Urgency == Committed {
			for _, e := range at.active {
				s.consider(ProcessID(p), e)
			}
			heard |= at.hears
		}
	}
	for i := range s.receivers {
		heard |= bit(s.receivers[i].key)
	}
	own := len(s.initiators)
	s.considerUncommitted(true, heard)
	for i := range s.initiators {
		if o := &s.initiators[i]; o.channel != nil && (o.committed || o.channel.Broadcast) {
			sent |= bit(o.key)
		}
	}
	s.considerUncommitted(false, sent)
	byProcess := func(a, b offer) int { return int(a.process - b.process) }
	if len(s.initiators) > own {
		slices.SortStableFunc(s.initiators, byProcess)
	}
	slices.SortStableFunc(s.receivers, byProcess)
}

func (s *Stepper) considerUncommitted(send bool, channels uint64) {
	for p := 0; p < len(s.at) && channels != 0; p++ {
		if at := s.at[p]; s.outlines[p].active && at.Urgency != Committed {
			for _, e := range at.active {
				if e.channels&channels != 0 && e.Sync.Send == send {
					s.consider(ProcessID(p), e)
				}
			}
		}
	}
}

// partners returns the offers that receive from a sender, in the order of their
// processes. They last until the next call.
func (s *Stepper) partners(sender *offer) []offer {
	s.partnerList = s.partnerList[:0]
	receivers, channel := s.receivers, bit(sender.key)
	s.charge(len(receivers) + len(s.at))
	// join adds the receivers that are not passive, up to those of a process.
	join := func(last int) {
		for ; len(receivers) > 0 && int(receivers[0].process) <= last; receivers = receivers[1:] {
			if receivers[0].receives(sender) {
				s.partnerList = append(s.partnerList, receivers[0])
			}
		}
	}
	for p := range s.outlines {
		if s.outlines[p].hears&channel == 0 || p == int(sender.process) {
			continue
		}
		join(p)
		for _, e := range s.at[p].listening(sender.key) {
			if e.key != sender.key {
				break
			}
			var o offer
			if e.channel.Name == sender.channel.Name && s.offer(&o, ProcessID(p), e) {
				s.partnerList = append(s.partnerList, o)
			}
		}
	}
	join(len(s.at))
	return s.partnerList
}

// urgentSync reports whether a synchronisation on an urgent channel is enabled.
func (s *Stepper) urgentSync() bool {
	if s.sem.reading.Open {
		return false
	}
	var sender, receiver offer
	enabled := func(o *offer, p int, e *edgePlan) bool {
		return s.offer(o, ProcessID(p), e) && o.fault == expr.None
	}
	for p, at := range s.at {
		if !s.outlines[p].urgent {
			continue
		}
		for _, e := range at.urgent {
			if !e.Sync.Send || !enabled(&sender, p, e) {
				continue
			} else if sender.channel.Broadcast {
				return true
			}
			for q, other := range s.at {
				for _, f := range other.urgent {
					if !f.Sync.Send && f.channels&bit(sender.key) != 0 && enabled(&receiver, q, f) && receiver.receives(&sender) {
						return true
					}
				}
			}
		}
	}
	return false
}

// addFault adds the error moves of an edge whose guard or channel faults. Beside a
// committed process, an edge counts only where that process lets it be taken.
func (s *Stepper) addFault(o *offer) {
	add := func(guards ...[]dbm.Constraint) {
		s.guard = append(append(s.guard[:0], slices.Concat(guards...)...), o.guard...)
		s.add(Effect{Action: Action{Kind: Error}, Fault: o.fault, Guard: s.guard, Processes: []ProcessID{o.process}}, nil, level{exempt: true})
	}
	if s.urgency != Committed || o.committed {
		add()
		return
	}
	meets := func(other *offer) bool {
		if other.channel == nil || other.process == o.process {
			return false
		} else if o.channel != nil {
			return o.channel.Name == other.channel.Name
		}
		return slices.ContainsFunc(o.edge.Sync.Channels, func(c Channel) bool { return c.Name == other.channel.Name })
	}
	receivers := s.committedReceivers()
	for i := 0; i < len(receivers) && o.edge.Sync.Send; i++ {
		if meets(&receivers[i]) {
			add(receivers[i].guard)
		}
	}
	for i := 0; i < len(s.initiators) && !o.edge.Sync.Send; i++ {
		sender := &s.initiators[i]
		if meets(sender) && sender.committed {
			add(sender.guard)
		} else if meets(sender) && sender.channel.Broadcast {
			for k := range receivers {
				if receivers[k].receives(sender) {
					add(sender.guard, receivers[k].guard)
				}
			}
		}
	}
}

func (s *Stepper) committedReceivers() (receivers []offer) {
	for p, at := range s.at {
		for i := 0; i < len(at.edges) && at.Urgency == Committed; i++ {
			var o offer
			if e := at.edges[i]; e.Sync != nil && !e.Sync.Send && s.offer(&o, ProcessID(p), e) && o.fault == expr.None {
				receivers = append(receivers, o)
			}
		}
	}
	return receivers
}
