package cdl

import (
	"fmt"
	"slices"
	"strings"
)

// This file states what a property means, rule by rule, on whole traces. It has no automaton, and
// reads nothing from a Property but what the parser stored.

// instant is a time or a duration in half units, which is enough to fall on, below and above a bound.
type instant int

type occurrence struct {
	event int
	at    instant
}

type word []occurrence

type trace struct {
	word word
	end  instant
}

func (tr trace) format(p *Property) string {
	var b strings.Builder
	for _, o := range tr.word {
		fmt.Fprintf(&b, "%s@%g ", p.file.Events[o.event].Name, float64(o.at)/2)
	}
	return fmt.Sprintf("%suntil %g", &b, float64(tr.end)/2)
}

func isEarly(in Interval, d instant) bool {
	a := instant(2 * in.Lower.Value)
	return d < a || in.Lower.Strict && d == a
}

func isLate(in Interval, d instant) bool {
	b := instant(2 * in.Upper.Value)
	return in.Bounded && (d > b || in.Upper.Strict && d == b)
}

func isInside(in Interval, d instant) bool { return !isEarly(in, d) && !isLate(in, d) }

func (w word) holds(set eventSet) bool {
	return slices.ContainsFunc(w, func(o occurrence) bool { return set.has(o.event) })
}

func seen(c clause, w word) eventSet {
	var set eventSet
	switch c.kind {
	case allOrdered:
		rest := c.events
		for _, o := range w {
			if len(rest) > 0 && o.event == rest[0] {
				set, rest = set.with(o.event), rest[1:]
			}
		}
	case allCombined:
		for _, o := range w {
			set = set.with(o.event) & c.all
		}
	case anyOne:
		if w.holds(c.all) {
			set = c.all
		}
	}
	return set
}

func completes(c clause, w word) bool { return seen(c, w) == c.all }

func repeats(c clause, w word) bool {
	for i, o := range w {
		if c.once.has(o.event) && seen(c, w[:i]).has(o.event) {
			return true
		}
	}
	return false
}

// cutAfter splits w after its shortest prefix that completes c. With none, all of w comes first.
func cutAfter(c clause, w word) (prefix, rest word) {
	for n := range w {
		if completes(c, w[:n]) {
			return w[:n], w[n:]
		}
	}
	return w, nil
}

// round is a part u that waits for Pre, then a part v that waits for Post.
type round struct {
	u, v       word
	start, end instant // the end is that of the trace if the round never closes
}

func rounds(p *Property, tr trace) []round {
	var all []round
	rest, start := tr.word, instant(0)
	for {
		r := round{start: start, end: tr.end}
		r.u, rest = cutAfter(p.pre, rest)
		r.v, rest = cutAfter(p.post, rest)
		closed := completes(p.post, r.v)
		if closed {
			r.end = r.v[len(r.v)-1].at
		}
		all, start = append(all, r), r.end
		if !closed || !p.repeatable {
			return all
		}
	}
}

// findings collects the names of the rules that a trace breaks.
type findings []string

func (f *findings) note(rule string, broken bool) {
	if broken && !slices.Contains(*f, rule) {
		*f = append(*f, rule)
	}
}

// brokenRules is the meaning of a property: the trace is rejected if it breaks any rule.
func brokenRules(p *Property, tr trace) findings {
	var f findings
	if p.pattern == absence || p.pattern == existence {
		w := slices.DeleteFunc(slices.Clone(tr.word), func(o occurrence) bool { return !isInside(p.interval, o.at) })
		f.note("A1", p.pattern == absence && completes(p.pre, w))
		f.note("E1", p.pattern == existence && isLate(p.interval, tr.end) && !completes(p.pre, w))
		f.note("E2", p.pattern == existence && repeats(p.pre, w))
		return f
	}
	for _, r := range rounds(p, tr) {
		f.orderRules(p, r.u, r.v)
		if p.pattern == response {
			f.responseTiming(p, r)
		} else {
			f.precedenceTiming(p, r)
		}
	}
	return f
}

// orderRules applies the rules of a round that ignore time.
func (f *findings) orderRules(p *Property, u, v word) {
	f.note("R1", repeats(p.pre, slices.Concat(u, v)))
	f.note("R2", repeats(p.post, v))
	f.note("R5", v.holds(p.watched))
	for _, order := range p.precedency {
		for i, o := range u {
			f.note("R7", order.early.has(o.event) && seen(p.pre, u[:i])&order.first == 0)
		}
	}
	f.note("Q1", p.pattern == precedence && u.holds(p.post.all))
}

func (f *findings) responseTiming(p *Property, r round) {
	if completes(p.pre, r.u) {
		triggered := r.u[len(r.u)-1].at
		f.note("R3", isLate(p.interval, r.end-triggered))
		for _, o := range r.v {
			f.note("R4", p.post.all.has(o.event) && isEarly(p.interval, o.at-triggered))
		}
	}
	for event := range p.mustOccur.members() {
		joined := r.end
		for i := len(r.u); seen(p.pre, r.u[:i]).has(event); i-- {
			joined = r.u[i-1].at
		}
		f.note("R6", isLate(p.interval, joined-r.start))
	}
}

func (f *findings) precedenceTiming(p *Property, r round) {
	var latestPre instant
	for i, o := range slices.Concat(r.u, r.v) {
		if p.pre.all.has(o.event) {
			latestPre = o.at
		}
		f.note("Q2", i >= len(r.u) && p.post.all.has(o.event) && !isInside(p.interval, o.at-latestPre))
	}
}
