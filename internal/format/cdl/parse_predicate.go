package cdl

import "strconv"

func (p *parser) disjunction(depth int) *expr {
	return p.chain(orExpr, "or", func() *expr {
		return p.chain(andExpr, "and", func() *expr { return p.negation(depth) })
	})
}

func (p *parser) chain(kind exprKind, word string, operand func() *expr) *expr {
	operands := []*expr{operand()}
	for p.accept(word) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return &expr{kind: kind, operands: operands}
}

func (p *parser) negation(depth int) *expr {
	if depth > maxDepth {
		p.fail(p.pos(), "a predicate nests at most %d levels deep", maxDepth)
	}
	switch {
	case p.accept("not"):
		return &expr{kind: notExpr, operands: []*expr{p.negation(depth + 1)}}
	case p.accept("("):
		e := p.disjunction(depth + 1)
		p.expect(")")
		return e
	}
	return p.atom()
}

func (p *parser) atom() *expr {
	left := p.term(true)
	if p.at("==") {
		p.fail(p.pos(), `equality is written "="`)
	}
	if left.name.IsLocation || !p.at("=", "!=", "<", "<=", ">", ">=") {
		return left
	}
	operator := p.peek(0).text
	p.next++
	if operator == "=" {
		operator = "=="
	}
	return &expr{kind: comparisonExpr, pos: left.pos, text: operator, operands: []*expr{left, p.term(false)}}
}

// term reads a value or, if allowed, a location test, since the two start alike.
func (p *parser) term(allowLocation bool) *expr {
	e := &expr{kind: literalExpr, pos: p.pos()}
	switch {
	case p.at("true", "false"):
		e.text = strconv.FormatBool(p.boolean())
	case p.accept("-"):
		e.text = strconv.Itoa(-p.number())
	case p.peek(0).kind == numberToken:
		e.text = strconv.Itoa(p.number())
	case p.at("and", "or", "not"): // keywords of UPPAAL too, so no variable has these names
		p.expected("a value")
	default:
		e.kind, e.name = nameExpr, p.qualifiedName(allowLocation)
		bare := e.name.Proc == nil && e.name.Indices == nil
		if d := p.names[e.name.Name]; bare && d != nil && d.keyword == predicateKeyword {
			e.kind, e.target = referenceExpr, p.predicates[d.index]
		}
	}
	return e
}

func (p *parser) qualifiedName(allowLocation bool) Name {
	if !p.at("{") {
		return Name{Ident: p.modelName("a value"), Indices: p.indices()}
	}
	proc := p.proc()
	if !allowLocation {
		p.expect(":")
	} else if p.choose("@", ":") == "@" {
		return Name{Proc: proc, Ident: p.modelName("the name of a location"), IsLocation: true}
	}
	return Name{Proc: proc, Ident: p.modelName("the name of a variable"), Indices: p.indices()}
}

// extent is the size of a predicate once every reference in it is written out.
type extent struct {
	tokens, depth int
	refused       bool // an error is reported here or below, so the numbers mean nothing
}

// measure refuses cycles and predicates that are too large. It visits each predicate once.
func (s *scope) measure(p *Predicate) extent {
	if p.extent != nil {
		return *p.extent
	}
	x := extent{refused: true}
	if p.body != nil {
		p.measuring = true
		x = s.measureExpr(p.body)
		x.tokens += p.tokens
		p.measuring = false
	}
	if !x.refused && (x.tokens > maxExpansion || x.depth > maxDepth) {
		s.errorf(p.Pos, "predicate %s is too large: with its references written out, the limits are %d tokens and %d levels",
			p.Name, maxExpansion, maxDepth)
		x.refused = true
	}
	p.extent = &x
	return x
}

// measureExpr counts only the tokens that the references in e add.
func (s *scope) measureExpr(e *expr) extent {
	if e.kind == referenceExpr {
		if e.target.measuring {
			s.errorf(e.pos, "predicate %s is defined in terms of itself", e.target.Name)
			return extent{refused: true}
		}
		return s.measure(e.target)
	}
	var sum extent
	for _, operand := range e.operands {
		x := s.measureExpr(operand)
		if x.refused {
			return x
		}
		sum.tokens, sum.depth = sum.tokens+x.tokens, max(sum.depth, x.depth+1)
	}
	return sum
}
