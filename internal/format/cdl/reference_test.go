package cdl

import (
	"fmt"
	"slices"
	"strings"
)

// reference is an automaton built from the meaning of a property, with no use of composition. It
// differs from the observer in shape too. A location is the history of the current round, so two
// ways to one state of the observer stay apart, and each duration that the rules speak of has its
// own clock.
type reference struct {
	p       *Property
	history []history
	edges   strings.Builder
}

// history is the two parts of a round, less the events that told its clauses nothing new.
// Absence and Existence use only u.
type history struct {
	u, v             word
	rejected, closed bool
}

// The clocks run since the start of time, of the round, of its part v, and since the latest Pre event.
const (
	sinceStart   = "t"
	sinceRound   = "s"
	sinceTrigger = "tau"
	sincePre     = "pre"
)

// ReferenceUPPAAL returns the reference automaton as a UPPAAL model with the conventions of
// WriteUPPAAL. Its template is P, and it receives the given events, which must include every event
// that can change the verdict.
func ReferenceUPPAAL(p *Property, events []int) string {
	r := &reference{p: p}
	r.location(history{})
	r.location(history{rejected: true})
	for i := 0; i < len(r.history); i++ {
		r.expand(r.history[i], events)
	}
	var b strings.Builder
	b.WriteString("<nta><declaration>")
	for _, event := range events {
		fmt.Fprintf(&b, "broadcast chan %s;", p.file.Events[event].Name)
	}
	fmt.Fprintf(&b, "</declaration><template><name>P</name><declaration>clock %s, %s, %s, %s;</declaration>",
		sinceStart, sinceRound, sinceTrigger, sincePre)
	for i, h := range r.history {
		name := fmt.Sprint("h", i)
		if h.rejected {
			name = "reject"
		}
		fmt.Fprintf(&b, `<location id="id%d"><name>%s</name></location>`, i, name)
	}
	fmt.Fprintf(&b, `<init ref="id0"/>%s</template><system>system P;</system>`, &r.edges)
	b.WriteString("<queries><query><formula>A[] not P.reject</formula></query></queries></nta>")
	return b.String()
}

func (r *reference) location(h history) int {
	i := slices.IndexFunc(r.history, func(g history) bool {
		return g.rejected == h.rejected && g.closed == h.closed && slices.Equal(g.u, h.u) && slices.Equal(g.v, h.v)
	})
	if i < 0 {
		i, r.history = len(r.history), append(r.history, h)
	}
	return i
}

// timing places a duration against the property's interval.
type timing int

const (
	tooEarly timing = iota
	inTime
	tooLate
)

// guards returns the guard for each timing. That of an impossible timing, such as x < 0, never holds.
func (r *reference) guards(clock string) []string {
	in := r.p.interval
	below, from := "&lt;", "&gt;="
	if in.Lower.Strict {
		below, from = "&lt;=", "&gt;"
	}
	upTo, above := "&lt;=", "&gt;"
	if in.Upper.Strict {
		upTo, above = "&lt;", "&gt;="
	}
	compare := func(operator string, b Bound) string { return fmt.Sprintf("%s %s %d", clock, operator, b.Value) }
	guards := []string{tooEarly: compare(below, in.Lower), inTime: compare(from, in.Lower)}
	if in.Bounded {
		guards[inTime] += " &amp;&amp; " + compare(upTo, in.Upper)
		guards = append(guards, compare(above, in.Upper))
	}
	return guards
}

// running returns the clock that the rules read after h, and whether silence rejects once it is late.
func (r *reference) running(h history) (clock string, expires bool) {
	p := r.p
	switch {
	case h.rejected || h.closed:
		return sinceStart, false
	case p.pattern == absence || p.pattern == existence:
		return sinceStart, p.pattern == existence && !completes(p.pre, h.u) // E1
	case p.pattern == precedence:
		return sincePre, false
	case completes(p.pre, h.u):
		return sinceTrigger, true // R3
	}
	return sinceRound, p.mustOccur&^seen(p.pre, h.u) != 0 // R6
}

func (r *reference) expand(h history, events []int) {
	clock, expires := r.running(h)
	for when, guard := range r.guards(clock) {
		expired := expires && timing(when) == tooLate
		if expired {
			r.edge(h, history{rejected: true}, guard, "", nil)
		}
		for _, event := range events {
			next, resets := h, []string(nil)
			switch {
			case expired:
				next = history{rejected: true}
			case h.rejected || h.closed:
			case r.p.pattern == absence || r.p.pattern == existence:
				next = r.afterWindowEvent(h, event, timing(when))
			default:
				next, resets = r.afterRoundEvent(h, event, timing(when))
			}
			r.edge(h, next, guard, r.p.file.Events[event].Name+"?", resets)
		}
	}
}

func extend(w word, event int) word { return append(slices.Clone(w), occurrence{event: event}) }

// shorten drops the last event of w if it tells c nothing new.
func shorten(c clause, w word) word {
	if n := len(w) - 1; n >= 0 && seen(c, w[:n]) == seen(c, w) {
		return w[:n]
	}
	return w
}

func (r *reference) afterWindowEvent(h history, event int, when timing) history {
	if when != inTime {
		return h
	}
	p, w := r.p, extend(h.u, event)
	if p.pattern == absence && completes(p.pre, w) || repeats(p.pre, w) { // A1, E2
		return history{rejected: true}
	}
	return history{u: shorten(p.pre, w)}
}

func (r *reference) afterRoundEvent(h history, event int, when timing) (next history, resets []string) {
	p, triggered := r.p, completes(r.p.pre, h.u)
	if triggered {
		h.v = extend(h.v, event)
	} else {
		h.u = extend(h.u, event)
	}
	// An event that the history has dropped broke no rule when it came, so it cannot break one now.
	var broken findings
	broken.orderRules(p, h.u, h.v)
	broken.note("R4 or Q2", triggered && p.post.all.has(event) && when != inTime)
	switch {
	case broken != nil:
		return history{rejected: true}, nil
	case completes(p.post, h.v):
		return history{closed: !p.repeatable}, []string{sinceRound}
	}
	if p.pre.all.has(event) {
		resets = append(resets, sincePre)
	}
	if !triggered && completes(p.pre, h.u) {
		resets = append(resets, sinceTrigger)
	}
	return history{u: shorten(p.pre, h.u), v: shorten(p.post, h.v)}, resets
}

func (r *reference) edge(from, to history, guard, sync string, resets []string) {
	fmt.Fprintf(&r.edges, `<transition><source ref="id%d"/><target ref="id%d"/><label kind="guard">%s</label>`,
		r.location(from), r.location(to), guard)
	if sync != "" {
		fmt.Fprintf(&r.edges, `<label kind="synchronisation">%s</label>`, sync)
	}
	if resets != nil {
		fmt.Fprintf(&r.edges, `<label kind="assignment">%s = 0</label>`, strings.Join(resets, " = 0, "))
	}
	r.edges.WriteString("</transition>")
}
