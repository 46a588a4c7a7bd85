package syntax

func (p *parser) stmt() *Stmt {
	p.nest()
	defer p.unnest()
	s := &Stmt{Start: p.tok.Start}
	switch {
	case p.accept(";"):
	case p.accept("{"):
		for !p.accept("}") {
			s.List = append(s.List, p.stmt())
		}
	case p.accept("if"):
		s.Kind, s.Test, s.Body = If, p.test(), p.stmt()
		if p.accept("else") {
			s.Else = p.stmt()
		}
	case p.accept("while"):
		s.Kind, s.Test, s.Body = Loop, p.test(), p.stmt()
	case p.accept("do"):
		s.Kind, s.Body = DoWhile, p.stmt()
		p.expect("while")
		s.Test = p.test()
		p.expect(";")
	case p.accept("for"):
		p.forHead(s)
		s.Body = p.stmt()
	case p.accept("return"):
		if s.Kind = Return; !p.at(";") {
			s.Test = p.expr()
		}
		p.expect(";")
	case p.accept("assert"):
		s.Kind, s.Test = Assert, p.expr()
		p.expect(";")
	case startsType(p.tok.text) || p.at("typedef") || isName(p.tok) && isName(p.peek(1)) && !p.at("spawn"):
		if s.Kind, s.Decl = Declare, p.decl(); s.Decl.Kind == Function {
			p.fail(s.Start, "a function cannot be declared inside another")
		}
	default:
		s.Kind, s.Exprs = Do, separated(p, p.expr)
		p.expect(";")
	}
	return s
}

func (p *parser) test() *Expr {
	p.expect("(")
	e := p.expr()
	p.expect(")")
	return e
}

func (p *parser) forHead(s *Stmt) {
	p.expect("(")
	if p.peek(1).text == ":" {
		s.Kind, s.Binding = Each, p.binding()
		p.expect(")")
		return
	}
	until := func(end string) (list []*Expr) {
		if !p.at(end) {
			list = separated(p, p.expr)
		}
		p.expect(end)
		return list
	}
	s.Kind, s.Exprs, s.Test = Loop, until(";"), p.expr()
	p.expect(";")
	s.Step = until(")")
}
