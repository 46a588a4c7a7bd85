package stbe

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/engine/slab"
	"muppa/ta"
)

// A game is the state of one check. Its memory serves the next check again.
type game struct {
	systems    [2]*ta.System
	difference *ta.Difference // nil if the systems have no common origin
	twins      []dbm.Clock

	graph   explore.Graph[pair]
	lost    explore.Set[pair, reason]
	guide   guide
	pairs   map[uint64]*node // by the ids of their states
	root    *node
	outcome outcome // of the initial pair

	answers     slab.Slab[answer]
	answerLists slab.Slab[*answer]

	// Buffers.
	limits [2][]dbm.LUBounds
	byDim  []dbm.LUBounds
	dims   [2]explore.Dims
	step   []dbm.Source
	guard  [2][]dbm.Constraint
	own    []dbm.Constraint
	reply  []dbm.Constraint
	unions [2]dbm.Union
}

// A reason says why a valuation is lost.
type reason struct {
	kind reasonKind
	side side  // that has the delay or move
	move int32 // its number
}

type reasonKind uint8

const (
	observedApart reasonKind = iota
	delayUnmatched
	moveUnmatched
)

// maxReusedPairs keeps clearing the table of a large game from slowing small ones.
const maxReusedPairs = 1024

func (g *game) start(ctx context.Context, systems [2]*ta.System, budget Budget) {
	g.systems, g.difference = systems, ta.Diff(systems[left], systems[right])
	g.graph.Reset(ctx, budget, g.bytes)
	g.lost.Reset(&g.graph)
	g.guide.active = false
	g.answers.Reset()
	g.answerLists.Reset()
	if g.pairs == nil || len(g.pairs) > maxReusedPairs {
		g.pairs = map[uint64]*node{}
	}
	clear(g.pairs)
	g.matchClocks()

	var initial [2]*ta.State
	var legal [2]bool
	var zero [2]explore.Dims // before the start, every clock is the reference clock
	for s, system := range g.systems {
		initial[s], legal[s] = system.Initial()
		zero[s] = make(explore.Dims, system.Clocks())
	}
	switch {
	case legal[left] != legal[right]:
		g.root, g.outcome = nil, lost
	case !legal[left]:
		g.root, g.outcome = nil, safe
	default:
		if g.root, g.outcome = g.enter(initial, &zero, [2][]ta.Reset{}); g.outcome == open {
			g.graph.Start(g.root)
		}
	}
}

func (g *game) bytes() int {
	const perPair = 40 // in the table
	n := g.answers.Bytes() + g.answerLists.Bytes() + perPair*len(g.pairs) + g.systems[left].TotalBytes()
	if g.difference != nil {
		return n + g.systems[right].Bytes()
	}
	return n + g.systems[right].TotalBytes()
}

// workOf returns what two systems have spent on their discrete states.
func workOf(systems [2]*ta.System) int {
	if systems[left].SharesStates(systems[right]) {
		return systems[left].Work()
	}
	return systems[left].Work() + systems[right].Work()
}

func (g *game) err() error {
	return cmp.Or(g.systems[left].Err(), g.systems[right].Err(), g.graph.Err())
}

// playFor plays until there is a verdict, or for some more effort.
func (g *game) playFor(ctx context.Context, effort int) Verdict {
	g.graph.Allow(ctx, effort)
	return g.play()
}

// play goes on until there is a verdict or the budget runs out.
func (g *game) play() Verdict {
	if g.outcome != open {
		return [...]Verdict{lost: Different, safe: Bisimilar}[g.outcome]
	}
	for charged := workOf(g.systems); !g.lost.HasStart(); {
		g.graph.Charge(workOf(g.systems) - charged)
		charged = workOf(g.systems)
		if g.err() != nil {
			return Undecided
		}
		if z, since := g.lost.Stale(); z != nil {
			g.judge(z, since)
			g.noteLoss(z)
		} else if z := g.graph.Next(); z != nil {
			g.expand(z)
			g.noteLoss(z)
		} else {
			return Bisimilar
		}
	}
	return Different
}

func (g *game) expand(z *zone) {
	p := &z.Node.Data
	if p.answers[left] == nil {
		for s, st := range p.states {
			p.answers[s] = g.answerLists.Make(len(st.Moves()))
		}
		g.graph.Expect(z.Node, len(p.answers[left]))
	}
	g.graph.Scratch.Reset()
	g.compareDelays(z)
	g.compareObservations(z)
	g.judge(z, never)
}

// compareDelays loses the valuations from which only one side can make some delay.
func (g *game) compareDelays(z *zone) {
	p, scratch := &z.Node.Data, &g.graph.Scratch
	for s, st := range p.states {
		g.guard[s] = p.dims[s].Map(g.guard[s][:0], st.Invariant)
	}
	if p.states[left].Frozen() == p.states[right].Frozen() && (!z.Node.Delays || slices.Equal(g.guard[left], g.guard[right])) {
		return
	}
	for s := range side(2) {
		if p.states[s].Frozen() {
			continue
		}
		later := scratch.Clone(z.Zone)
		later.Up()
		later.Constrain(g.guard[s]...)
		why := reason{kind: delayUnmatched, side: s}
		if z.Node.Delays {
			for _, beyond := range scratch.Outside(nil, later, g.guard[s.other()]) {
				g.lost.AddPiece(z, explore.Piece[reason]{Zone: g.graph.Past(z, beyond), Core: beyond, Reason: why})
			}
			continue
		}
		var room []dbm.Constraint
		for _, c := range g.guard[s] {
			if c.Upper() {
				room = append(room, dbm.Constraint{I: c.I, Bound: dbm.Less(c.Bound.Constant())})
			}
		}
		if early, ok := scratch.Inside(z.Zone, room); ok {
			g.lost.AddPiece(z, explore.Piece[reason]{Zone: early, Core: later, Reason: why})
		}
	}
}

// compareObservations loses the valuations at which an observation of clocks is
// true on one side only.
func (g *game) compareObservations(z *zone) {
	p, scratch := &z.Node.Data, &g.graph.Scratch
	if len(p.states[left].Observed().Timed) == 0 && len(p.states[right].Observed().Timed) == 0 {
		return
	}
	for s := range side(2) {
		for _, own := range p.states[s].Observed().Timed {
			other, _ := p.states[s.other()].Observed().Cases(own.Observation)
			if slices.EqualFunc(own.Cases, other, func(a, b []dbm.Constraint) bool {
				g.own, g.reply = p.dims[s].Map(g.own[:0], a), p.dims[s.other()].Map(g.reply[:0], b)
				return slices.Equal(g.own, g.reply)
			}) {
				continue
			}
			only := scratch.Subtract(p.dims[s].Where(scratch, z.Zone, own.Cases), p.dims[s.other()].Where(scratch, z.Zone, other))
			for _, core := range only {
				g.lost.Add(z, core, reason{kind: observedApart})
			}
		}
	}
}

// never is the time at which a new zone was last judged.
const never = -1

// judge loses the valuations of z at which a move has no good answer.
func (g *game) judge(z *zone, since int32) {
	p := &z.Node.Data
	for s := range side(2) {
		for move := range int32(len(p.answers[s])) {
			if !g.needsJudging(z, p.answers[s][move], s, since) {
				continue
			}
			if g.graph.Broken() || g.lost.Has(z) {
				return
			}
			g.graph.Scratch.Reset()
			for _, core := range g.unanswered(z, s, move) {
				g.lost.Add(z, core, reason{moveUnmatched, s, move})
			}
		}
	}
}

// needsJudging reports whether a move may have lost valuations that are not yet known.
func (g *game) needsJudging(z *zone, first *answer, s side, since int32) bool {
	changed := since == never
	for a := first; a != nil; a = a.next[s] {
		if g.settles(z, a) {
			return false
		}
		changed = changed || a.edge != nil && g.lost.GrownSince(z.After(a.edge), since)
	}
	return changed
}

// settles reports whether an answer is, so far, good wherever in z its move is enabled.
func (g *game) settles(z *zone, a *answer) bool {
	if !a.total || a.outcome != open {
		return a.total && a.outcome == safe
	}
	to := z.After(a.edge)
	return to != nil && len(g.lost.Of(to)) == 0
}
