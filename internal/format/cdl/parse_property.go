package cdl

// propertyParser reads a pattern and its options.
type propertyParser struct {
	*parser
	prop *Property
	used eventSet // by the clauses and the watched list
	// incomplete is set once an event is unknown. The clause that it was meant for then lacks a
	// member, and errors about that would only follow from the first.
	incomplete bool
	answers    map[question]bool
}

// question is what an option decides: Nullity has only pre, Precedency both, repeatability neither.
type question struct{ pre, post eventSet }

func (p *parser) property(prop *Property) {
	if p.peek(1).text == "-" && p.peek(2).text == "-" || p.at("clock") && p.names["clock"] == nil {
		p.fail(p.pos(), "hand-written observers are not supported: write a leads-to, precedes, absence or existence pattern")
	}
	pp := propertyParser{parser: p, prop: prop, answers: map[question]bool{}}
	prop.repeatable = true
	pp.pattern()
	for n := 1; p.accept(";") && !p.at("}"); n++ {
		if n > maxOptions {
			p.fail(p.pos(), "a property has at most %d options", maxOptions)
		}
		pp.option()
	}
}

func (p *propertyParser) pattern() {
	prop := p.prop
	p.accept("globally")
	if p.at("absence", "existence") {
		prop.pattern = existence
		if p.choose("absence", "existence") == "absence" {
			prop.pattern = absence
		}
		prop.interval, prop.pre = p.interval(), p.clause()
		return
	}

	prop.pre = p.clause()
	watchRest := false
	switch p.choose("leads-to", "eventually", "immediately", "precedes") {
	case "precedes":
		prop.pattern = precedence
	case "eventually":
		p.expect("leads-to")
	case "immediately":
		if watchRest = !p.accept("("); !watchRest {
			p.list(func() {
				if e, ok := p.freshEvent(); ok {
					prop.watched = prop.watched.with(e)
				}
			})
			p.expect(")")
		}
		p.expect("leads-to")
	}
	prop.interval, prop.post = p.interval(), p.clause()
	if watchRest {
		prop.watched = (1<<len(p.file.Events) - 1) &^ p.used
	}
}

func (p *propertyParser) interval() Interval {
	var in Interval
	if !p.at("[", "]") {
		return in
	}
	pos := p.pos()
	in.Lower.Strict = p.choose("[", "]") == "]"
	in.Lower.Value = p.number()
	p.expect("..")
	if p.accept("inf") {
		p.expect("[")
		return in
	}
	in.Bounded, in.Upper.Value = true, p.number()
	in.Upper.Strict = p.choose("]", "[") == "["
	if in.from() >= in.to() {
		p.report(pos, "this interval is empty")
	}
	return in
}

func (p *propertyParser) clause() clause {
	var c clause
	pos := p.pos()
	switch {
	case p.accept("an"):
		c.kind = anyOne
	case !p.accept("all"):
		p.item(&c)
		return c
	case p.accept("combined"):
		c.kind = allCombined
	default:
		p.accept("ordered")
	}
	p.expect("[")
	p.list(func() { p.item(&c) })
	p.expect("]")
	if c.kind == allCombined && len(c.events) > maxCombined {
		p.report(pos, `an "all combined" clause has at most %d events`, maxCombined)
	}
	return c
}

func (p *propertyParser) item(c *clause) {
	pos := p.pos()
	once := p.accept("exactly")
	if once {
		p.expect("one", "occ")
	} else if p.accept("one") {
		p.expect("or", "more", "occ")
	}
	if once && p.prop.pattern == absence {
		p.report(pos, `"exactly one" has no meaning in an absence`)
	}
	if e, ok := p.freshEvent(); ok {
		c.events, c.all = append(c.events, e), c.all.with(e)
		if once {
			c.once = c.once.with(e)
		}
	}
}

// freshEvent reads an event that the pattern has not used yet.
func (p *propertyParser) freshEvent() (int, bool) {
	t := p.peek(0)
	e, ok := p.reference(eventKeyword)
	if ok && p.used.has(e) {
		p.report(t.pos, "event %s is used twice in this pattern; declare a second event with the same source", t.text)
		ok = false
	}
	if ok {
		p.used = p.used.with(e)
	} else {
		p.incomplete = true
	}
	return e, ok
}

func (p *propertyParser) option() {
	prop, pos := p.prop, p.pos()
	switch {
	case prop.pattern == absence || prop.pattern == existence:
		p.fail(pos, "absence and existence take no options")
	case p.accept("repeatability"):
		p.expect(":")
		prop.repeatable = p.answer(pos, question{}, p.boolean())
	case prop.pattern == precedence:
		p.fail(pos, `the only option of "precedes" is "repeatability"`)
	case p.accept("one"):
		p.precedency(pos)
	default:
		p.nullity(pos)
	}
}

func (p *propertyParser) nullity(pos Pos) {
	if next := p.peek(1).text; next != "must" && next != "may" {
		p.fail(pos, `an option is "EVENT must occur", "EVENT may never occur", "one of ..." or "repeatability : ..."`)
	}
	event := p.member(&p.prop.pre, "left")
	must := p.choose("must", "may") == "must"
	if !must {
		p.expect("never")
	}
	p.expect("occur")
	if event != 0 && p.answer(pos, question{pre: event}, must) {
		p.prop.mustOccur |= event
	}
}

func (p *propertyParser) precedency(pos Pos) {
	p.expect("of")
	early := p.members(&p.prop.post, "right")
	cannot := p.choose("may", "cannot") == "cannot"
	p.expect("occur", "before", "the", "first", "one", "of")
	first := p.members(&p.prop.pre, "left")
	if early != 0 && first != 0 && p.answer(pos, question{pre: first, post: early}, cannot) {
		p.prop.precedency = append(p.prop.precedency, precedency{early, first})
	}
}

// answer records and returns the answer that the option at pos gives.
func (p *propertyParser) answer(pos Pos, q question, answer bool) bool {
	if earlier, ok := p.answers[q]; ok && earlier != answer {
		p.report(pos, "this option contradicts an earlier one")
	}
	p.answers[q] = answer
	return answer
}

// members reads one event of c, or several in brackets.
func (p *propertyParser) members(c *clause, side string) eventSet {
	if !p.accept("[") {
		return p.member(c, side)
	}
	var set eventSet
	p.list(func() { set |= p.member(c, side) })
	p.expect("]")
	return set
}

// member reads an event of c and returns the set of it alone, or the empty set after an error.
func (p *propertyParser) member(c *clause, side string) eventSet {
	t := p.peek(0)
	e, ok := p.reference(eventKeyword)
	if ok && c.all.has(e) {
		return 1 << e
	}
	if ok && !p.incomplete {
		p.report(t.pos, "event %s is not in the %s clause", t.text, side)
	}
	return 0
}
