package testgen

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/engine/slab"
	"muppa/internal/format/tron"
	"muppa/ta"
)

// A script is a trace with its names resolved.
type script struct {
	steps []step
	scale int64 // the ticks in a time unit, a power of ten at which every delay is whole
}

type step struct {
	delay dbm.Time
	ticks int64 // above dbm.MaxConstant if the delay is too long to count
	acts  bool
	label label
}

func (a *alphabet) script(t tron.Trace) *script {
	s, places := &script{steps: make([]step, len(t)), scale: 1}, t.Places()
	for range places {
		s.scale *= 10
	}
	for i, st := range t {
		whole, fraction, _ := strings.Cut(st.Delay.String(), ".")
		ticks, _ := strconv.ParseInt(whole+fraction+strings.Repeat("0", places-len(fraction)), 10, 64) // saturates
		s.steps[i] = step{st.Delay, ticks, st.Action != "", a.labels[st.Action]}
	}
	return s
}

// An attempt is how a system fares with a trace.
type attempt struct {
	performs bool
	steps    int // unless it performs the trace, it cannot do one more than these
	cost     int // in states
	err      error
}

// A performer decides whether systems perform traces. It serves one goroutine, and
// the zero value is ready to use.
type performer struct {
	zones  zoneRun
	points [2][]ta.Point // before and after a step
	clocks [2]slab.Slab[dbm.Time]
}

// perform runs a script on a system, and notes what it looks at in the footprint,
// which may be nil.
func (p *performer) perform(ctx context.Context, system *ta.System, s *script, budget explore.Budget, footprint *ta.Footprint) attempt {
	a, decided := p.onPoints(system, s, watcher{footprint})
	if !decided {
		a = p.zones.run(ctx, system, s, budget, watcher{footprint})
	}
	if err := system.Err(); err != nil {
		return attempt{cost: a.cost, err: err}
	}
	return a
}

// A watcher fills a footprint, if there is one.
type watcher struct{ footprint *ta.Footprint }

func (w watcher) visit(st *ta.State) {
	if w.footprint != nil {
		w.footprint.Visit(st)
	}
}

// ask notes a look at the moves by which a state can go on in a step.
func (w watcher) ask(st *ta.State, s *step) {
	if w.footprint == nil {
		return
	}
	w.footprint.Ask(st, ta.Action{Kind: ta.Tau})
	for _, kind := range [...]ta.ActionKind{ta.Handshake, ta.Output, ta.Input} {
		if a := (ta.Action{Kind: kind, Channel: s.label.channel}); s.label.matches(a) {
			w.footprint.Ask(st, a)
		}
	}
}

// maxPoints is where choices become cheaper on zones, which forget dead clocks.
const maxPoints = 32

// onPoints follows all the concrete states that a trace leads to. They are
// finitely many as long as no internal step is possible; else it gives up.
func (p *performer) onPoints(system *ta.System, s *script, w watcher) (a attempt, decided bool) {
	start, legal := system.Start()
	if w.visit(start.State); !legal {
		return a, true
	}
	p.points[0] = append(p.points[0][:0], start)
	for ; a.steps < len(s.steps); a.steps++ {
		st, now, then := &s.steps[a.steps], a.steps%2, 1-a.steps%2
		next := p.points[then][:0]
		p.clocks[then].Reset()
		for _, point := range p.points[now] {
			a.cost++
			w.ask(point.State, st)
			waits, moves := point.Delay(st.delay), point.State.Moves()
			if waits && !st.acts {
				a.performs = true
				return a, true
			}
			for i := range moves {
				m := &moves[i]
				if m.Action.Kind == ta.Tau || len(next) > maxPoints {
					return a, false
				}
				if !waits || !st.label.matches(m.Action) || !point.Enables(m) {
					continue
				}
				target := system.Take(ta.Point{State: point.State, Clocks: p.clocks[then].Clone(point.Clocks)}, m)
				same := func(o ta.Point) bool { return o.State == target.State && slices.Equal(o.Clocks, target.Clocks) }
				if w.visit(target.State); !slices.ContainsFunc(next, same) {
					next = append(next, target)
				}
			}
		}
		if p.points[then] = next; len(next) == 0 {
			return a, true
		}
	}
	a.performs = true
	return a, true
}
