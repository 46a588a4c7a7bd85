package cdl

import (
	"slices"
	"strconv"
)

// Observer builds the automaton that rejects exactly the traces that violate p.
func (p *Property) Observer() *Observer { return p.compose(p.rules()) }

// rule adds the edges of one option. It reads only the clauses' states, never another rule's edges,
// so rules apply in any order.
type rule func(*composition)

func (p *Property) rules() []rule {
	switch p.pattern {
	case response:
		return []rule{(*composition).nullity, (*composition).immediacy, (*composition).precedency}
	case precedence:
		return []rule{(*composition).justification}
	case existence:
		return []rule{(*composition).obligation}
	default:
		return nil
	}
}

// composition is an observer under construction.
type composition struct {
	*Observer
	prop *Property
	// pre and post are the states in which each clause is still incomplete.
	pre, post []stage
	added     map[Edge]bool
}

// stage is a state together with what its clause has seen there.
type stage struct {
	state int
	seen  eventSet
}

func (p *Property) compose(rules []rule) *Observer {
	c := &composition{Observer: &Observer{Name: p.Name, events: p.file.Events}, prop: p, added: map[Edge]bool{}}
	if p.pattern == absence || p.pattern == existence {
		c.oneClause()
	} else {
		c.twoClauses()
	}
	for _, apply := range rules {
		apply(c)
	}
	c.tabulate()
	return c.Observer
}

// twoClauses joins the automata of Pre and Post into a round: from init to inter, and back.
func (c *composition) twoClauses() {
	p := c.prop
	c.pre = c.stages(&p.pre, "init")
	c.post = c.stages(&p.post, "inter")
	closed := c.Initial
	if !p.repeatable {
		closed = c.state("success", 0)
	}
	c.Reject = c.state("reject", 0)

	c.progress(&p.pre, c.pre, Edge{To: c.post[0].state, Reset: true})
	c.arity(&p.pre, c.pre, Edge{})
	c.progress(&p.post, c.post, Edge{To: closed, Reset: true})
	c.arity(&p.post, c.post, Edge{})
	for _, q := range c.post {
		// Precedence measures from the latest Pre event, Response from the one that completed Pre.
		c.arity(&p.pre, []stage{{q.state, p.pre.all}}, Edge{Reset: p.pattern == precedence})
	}
}

// oneClause builds the automaton of Absence or Existence, which sees only the events of its interval.
func (c *composition) oneClause() {
	p := c.prop
	c.pre = c.stages(&p.pre, "init")
	if p.pattern == absence {
		c.Reject = c.state("reject", 0)
		c.progress(&p.pre, c.pre, Edge{To: c.Reject, Guard: p.interval})
		return
	}
	complete := stage{c.state("done", 0), p.pre.all}
	c.Reject = c.state("reject", 0)
	c.progress(&p.pre, c.pre, Edge{To: complete.state, Guard: p.interval})
	c.arity(&p.pre, append(slices.Clone(c.pre), complete), Edge{Guard: p.interval})
}

// stages adds a state for each incomplete set that cl can have seen, the smaller sets first.
// The first state gets the name; the others are numbered, as in the paper.
func (c *composition) stages(cl *clause, name string) []stage {
	stages := []stage{{c.state(name, 0), 0}}
	for i := 0; i < len(stages); i++ {
		for _, event := range cl.events {
			seen := cl.after(stages[i].seen, event)
			if seen != cl.all && find(stages, seen) < 0 {
				number := max(len(c.pre)-1, 0) + len(stages)
				stages = append(stages, stage{c.state(strconv.Itoa(number), seen), seen})
			}
		}
	}
	return stages
}

func find(stages []stage, seen eventSet) int {
	return slices.IndexFunc(stages, func(q stage) bool { return q.seen == seen })
}

func (c *composition) state(name string, seen eventSet) int {
	c.States, c.seen = append(c.States, name), append(c.seen, seen)
	return len(c.States) - 1
}

// progress adds an edge for each event that enlarges what a stage has seen. Those that complete the
// clause are copies of last; the others take only its guard.
func (c *composition) progress(cl *clause, stages []stage, last Edge) {
	for _, q := range stages {
		for _, event := range cl.events {
			e := last
			e.From, e.Event = q.state, event
			seen := cl.after(q.seen, event)
			if seen != cl.all {
				e.To, e.Reset = stages[find(stages, seen)].state, false
			}
			if seen != q.seen {
				c.add(e)
			}
		}
	}
}

// arity adds an edge for each event that a stage has already seen: to reject for "exactly one",
// else a copy of loop.
func (c *composition) arity(cl *clause, stages []stage, loop Edge) {
	for _, q := range stages {
		c.reject(q, q.seen&cl.once, loop.Guard)
		for event := range (q.seen &^ cl.once).members() {
			loop.From, loop.To, loop.Event = q.state, q.state, event
			c.add(loop)
		}
	}
}

// nullity makes time run out while an event that must occur is still awaited.
func (c *composition) nullity() {
	for _, q := range c.pre {
		if c.prop.mustOccur&^q.seen != 0 {
			c.timeOut(q)
		}
	}
}

// immediacy demands that Post comes inside the interval, with no watched event before it.
func (c *composition) immediacy() {
	early, canBeEarly := c.prop.interval.early()
	for _, q := range c.post {
		c.timeOut(q)
		c.reject(q, c.prop.watched, Interval{})
		if canBeEarly {
			c.reject(q, c.prop.post.all, early)
		}
	}
}

// precedency forbids Post events until a Pre event that they must follow is seen.
func (c *composition) precedency() {
	for _, order := range c.prop.precedency {
		for _, q := range c.pre {
			if q.seen&order.first == 0 {
				c.reject(q, order.early, Interval{})
			}
		}
	}
}

// justification, the rule of Precedence, allows a Post event only at the right distance after Pre.
func (c *composition) justification() {
	p := c.prop
	for _, q := range c.pre {
		c.reject(q, p.post.all, Interval{})
	}
	for _, q := range c.post {
		if early, ok := p.interval.early(); ok {
			c.reject(q, p.post.all, early)
		}
		if late, ok := p.interval.late(); ok {
			c.reject(q, p.post.all, late)
		}
	}
}

// obligation, the rule of Existence, makes time run out while the clause is incomplete.
func (c *composition) obligation() {
	for _, q := range c.pre {
		c.timeOut(q)
	}
}

func (c *composition) timeOut(q stage) {
	if late, ok := c.prop.interval.late(); ok {
		c.add(Edge{From: q.state, To: c.Reject, Event: NoEvent, Guard: late})
	}
}

func (c *composition) reject(q stage, events eventSet, guard Interval) {
	for event := range events.members() {
		c.add(Edge{From: q.state, To: c.Reject, Event: event, Guard: guard})
	}
}

func (c *composition) add(e Edge) {
	if !c.added[e] {
		c.added[e] = true
		c.Edges = append(c.Edges, e)
	}
}
