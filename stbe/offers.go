package stbe

import (
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// An offer is something that a concrete state can show after the delays of a window.
type offer struct {
	operator Operator // True for the delay alone, Can or Observed
	number   int32    // of the move or the observation
	action   ta.Action
	window   dbm.Window
}

// The offers of a state are all that it can show without an action. Bisimilar states have
// the same, however their windows are cut up.
type offers []offer

// of returns the offers of a point, in the memory of some others.
func (list offers) of(p ta.Point) offers {
	waits, _ := dbm.Always().Where(p.Clocks, p.State.Invariant)
	if p.State.Frozen() {
		waits = dbm.Only(dbm.Time{})
	}
	list = append(list[:0], offer{window: waits})
	moves := p.State.Moves()
	for i := range moves {
		if window, ok := waits.Where(p.Clocks, moves[i].Guard); ok {
			list = append(list, offer{Can, int32(i), moves[i].Action, window})
		}
	}
	for _, timed := range p.State.Observed().Timed {
		for _, c := range timed.Cases {
			if window, ok := waits.Where(p.Clocks, c); ok {
				list = append(list, offer{operator: Observed, number: int32(timed.Observation), window: window})
			}
		}
	}
	return list
}

// work is about what it has taken to find the offers.
func (list offers) work() int { return 200 + 60*len(list) }

func (o *offer) like(other *offer) bool {
	return o.operator == other.operator && o.action == other.action && (o.operator != Observed || o.number == other.number)
}

// A probe asks for an offer at one delay.
type probe struct {
	offer
	delay dbm.Time
}

func (list offers) pass(p *probe) bool {
	return slices.ContainsFunc(list, func(o offer) bool { return o.like(&p.offer) && o.window.Contains(p.delay) })
}

// beyond returns a probe that the list passes and another does not, if there is one.
func (list offers) beyond(others offers) (probe, bool) {
	var buffers [2][8]dbm.Window
	for i := range list {
		o := &list[i]
		if i < len(others) && o.like(&others[i]) && o.window == others[i].window {
			continue
		}
		rest, next := append(buffers[0][:0], o.window), buffers[1][:0]
		for k := 0; k < len(others) && len(rest) > 0; k++ {
			if !o.like(&others[k]) {
				continue
			}
			for _, part := range rest {
				next = part.Minus(next, others[k].window)
			}
			rest, next = next, rest[:0]
		}
		for _, part := range rest {
			if delay, ok := part.Pick(dbm.Grains()[0]); ok {
				return probe{*o, delay}, true
			}
		}
	}
	return probe{}, false
}

func (p *probe) formula() *Formula {
	f := &Formula{Operator: p.operator}
	switch p.operator {
	case Can:
		f.Action, f.Operands = p.action, []*Formula{{}}
	case Observed:
		f.Observation, f.Value = int(p.number), ta.Value{Number: 1}
	default:
	}
	return after(p.delay, f)
}
