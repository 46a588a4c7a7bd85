package stbe

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// unanswered returns the valuations of z at which a move is enabled and every
// answer is disabled or lost. It opens and follows answers only while some are
// left, and one that leads to a new zone counts as good.
func (g *game) unanswered(z *zone, s side, move int32) dbm.Union {
	p := &z.Node.Data
	m, replies := &p.states[s].Moves()[move], p.states[s.other()].Moves()
	if g.own = p.dims[s].Map(g.own[:0], m.Guard); !z.Admits(g.own...) {
		return nil
	}
	// Nearly always the same edge on the other side answers, with no zone to split.
	if p.answers[s][move] == nil {
		if twin := g.twinReply(p, s, move); twin >= 0 {
			g.open(z.Node, s, move, twin)
		}
	}
	if first := p.answers[s][move]; first != nil && first.total {
		if first.outcome == open && g.follow(z, first) == nil || g.settles(z, first) {
			return nil
		}
	}
	enabled, ok := g.graph.Scratch.Inside(z.Zone, g.own)
	if !ok {
		return nil
	}
	rest := g.unions[0][:0]
	rest = append(rest, enabled)
	for _, followed := range [...]bool{true, false} {
		for a := p.answers[s][move]; a != nil && len(rest) > 0; a = a.next[s] {
			if followed == (a.edge == nil || z.After(a.edge) != nil) {
				g.reply = p.dims[s.other()].Map(g.reply[:0], replies[a.moves[s.other()]].Guard)
				rest = g.failing(z, rest, a)
			}
		}
	}
	for likeness := sameTarget; likeness <= sameAction; likeness++ {
		for reply := int32(0); int(reply) < len(replies) && len(rest) > 0; reply++ {
			if replies[reply].Action != m.Action || g.likeness(s, m, &replies[reply]) != likeness || p.isOpen(s, move, reply) {
				continue
			}
			g.reply = p.dims[s.other()].Map(g.reply[:0], replies[reply].Guard)
			if slices.ContainsFunc(rest, func(part dbm.Zone) bool { return part.Admits(g.reply...) }) {
				rest = g.failing(z, rest, g.open(z.Node, s, move, reply))
			}
		}
	}
	if g.graph.Broken() {
		return nil
	}
	return rest
}

// failing returns the part of rest, in z, where an answer is disabled or lost. Its
// guard is in g.reply.
func (g *game) failing(z *zone, rest dbm.Union, a *answer) dbm.Union {
	if a.outcome == lost {
		return rest
	}
	out, scratch := g.unions[1][:0], &g.graph.Scratch
	for _, part := range rest {
		if g.graph.Spend(part.Dim() + len(out)); g.graph.Broken() {
			break
		}
		out = scratch.Outside(out, part, g.reply)
		if enabled, ok := scratch.Inside(part, g.reply); ok && a.outcome == open {
			if to := g.follow(z, a); g.lost.Has(to) {
				out = out.Add(enabled)
			} else {
				out = g.graph.Before(out, enabled, a.edge, g.lost.Of(to))
			}
		}
	}
	g.unions[0], g.unions[1] = out, rest
	return out
}

func (p *pair) isOpen(s side, move, reply int32) bool {
	for a := p.answers[s][move]; a != nil; a = a.next[s] {
		if a.moves[s.other()] == reply {
			return true
		}
	}
	return false
}

// How much a reply resembles a move, and so how early it is tried.
const (
	sameTarget = iota
	sameProcesses
	sameAction
)

func (g *game) likeness(s side, m, reply *ta.Move) int {
	if !slices.Equal(m.Processes, reply.Processes) {
		return sameAction
	}
	if g.difference != nil && m.Target == reply.Target || m.Action.Kind == ta.Error {
		return sameTarget
	}
	own, other := g.systems[s].State(m.Target), g.systems[s.other()].State(reply.Target)
	for _, p := range m.Processes {
		if own.LocationName(p) != other.LocationName(p) {
			return sameProcesses
		}
	}
	if g.difference != nil && own.ID != other.ID && !slices.Equal(own.Variables(), other.Variables()) {
		return sameProcesses
	}
	return sameTarget
}

// twinReply returns a reply with the move's action, target and resets and with
// its guard, which is in g.own; or -1.
func (g *game) twinReply(p *pair, s side, move int32) int32 {
	m, replies := &p.states[s].Moves()[move], p.states[s.other()].Moves()
	for k := range replies {
		i := (k + int(move)) % len(replies) // it mostly has the same number
		reply := &replies[i]
		if m.Effect != reply.Effect && (reply.Action != m.Action || !slices.Equal(m.Resets, reply.Resets)) || g.likeness(s, m, reply) != sameTarget {
			continue
		}
		if g.reply = p.dims[s.other()].Map(g.reply[:0], reply.Guard); slices.Equal(g.own, g.reply) {
			return int32(i)
		}
	}
	return -1
}

// open pairs a move with a reply, whose guards are in g.own and g.reply.
func (g *game) open(n *node, s side, move, reply int32) *answer {
	p := &n.Data
	a := g.answers.New(answer{total: slices.Equal(g.own, g.reply), alternative: p.answers[s][move] != nil})
	a.moves[s], a.moves[s.other()] = move, reply
	var targets [2]*ta.State
	var resets [2][]ta.Reset
	for s, number := range a.moves {
		m := &p.states[s].Moves()[number]
		targets[s], resets[s] = g.systems[s].State(m.Target), m.Resets
		last := &p.answers[s][number]
		for *last != nil {
			last = &(*last).next[s]
		}
		*last = a
	}
	var to *node
	if to, a.outcome = g.enter(targets, &p.dims, resets); a.outcome != open {
		g.graph.Spend(0)
		return a
	}
	if g.guard[left] = append(g.guard[left][:0], g.own...); !a.total {
		g.guard[left] = append(g.guard[left], g.reply...)
	}
	a.edge = g.graph.Connect(n, explore.Edge[pair]{To: to, Guard: g.guard[left], Step: g.step})
	return a
}
