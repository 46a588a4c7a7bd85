package syntax

// topDecl parses a declaration outside functions. It returns nil for one that
// has no bearing on behaviour.
func (p *parser) topDecl() *Decl {
	start := p.tok.Start
	var d *Decl
	switch word, next := p.tok.text, p.peek(1); {
	case p.accept(";"):
	case p.accept("system"):
		d = &Decl{Kind: System, Levels: p.levels(func() *Expr {
			t := p.name()
			return &Expr{Kind: Name, Text: t.text, Span: t.Span}
		})}
	case word == "chan" && next.text == "priority":
		p.next()
		p.next()
		d = &Decl{Kind: Priorities, Levels: p.levels(func() *Expr {
			if p.accept("default") {
				return nil
			}
			return p.postfix()
		})}
	case (word == "gantt" || word == "progress") && next.text == "{":
		p.skipBraces()
	case (word == "before_update" || word == "after_update") && next.text == "{":
		p.skipBraces()
		d = &Decl{Kind: Foreign, Feature: "code that runs implicitly (" + word + ")"}
	case word == "IO" && isName(next) && p.peek(2).text == "{":
		p.skipBraces()
		d = &Decl{Kind: Foreign, Feature: "an ECDAR input/output declaration (IO)"}
	case word == "dynamic" && isName(next):
		p.skipDecl()
	case word == "import" && next.kind == stringToken:
		d = p.imports()
	case isName(p.tok) && (next.text == "=" || next.text == "("):
		d = p.instance()
	default:
		d = p.decl()
	}
	if d != nil {
		d.Span = Span{start, p.last}
	}
	return d
}

// skipBraces passes everything up to the end of the next block.
func (p *parser) skipBraces() {
	for depth := 0; ; {
		if p.tok.kind == endToken {
			p.unexpected(`"}"`)
		}
		t := p.next()
		if depth += bracketStep(t); depth <= 0 && t.text == "}" {
			return
		}
	}
}

func (p *parser) levels(item func() *Expr) [][]*Expr {
	levels := [][]*Expr{separated(p, item)}
	for p.accept("<") {
		levels = append(levels, separated(p, item))
	}
	p.expect(";")
	return levels
}

func (p *parser) imports() *Decl {
	d := &Decl{Kind: Foreign, Feature: "an external function (import)"}
	p.next()
	p.next()
	if !p.accept("{") {
		d.Variables = []*Variable{p.imported()}
		return d
	}
	for !p.accept("}") {
		d.Variables = append(d.Variables, p.imported())
	}
	return d
}

// imported parses "int f(int a);" or, under another name, "g = int f(int a);".
func (p *parser) imported() *Variable {
	var alias token
	if p.peek(1).text == "=" {
		alias = p.name()
		p.next()
	}
	v := p.variable(p.typ())
	if alias.text != "" {
		v.Name, v.Span = alias.text, alias.Span
	}
	p.bracketedParams()
	p.expect(";")
	return v
}

func (p *parser) instance() *Decl {
	name := p.name()
	d := &Decl{Kind: Instance, Variables: []*Variable{{Span: name.Span, Name: name.text}}}
	if p.at("(") {
		d.Params = p.bracketedParams()
	}
	p.expect("=")
	if d.Value = p.postfix(); d.Value.Kind != Call || d.Value.X.Kind != Name {
		p.fail(d.Value.Start, "expected a template with its arguments, as in P = Template()")
	}
	p.expect(";")
	return d
}

// decl parses variables, a typedef or a function.
func (p *parser) decl() *Decl {
	d := &Decl{Kind: Variables}
	if p.accept("typedef") {
		d.Kind = Typedef
	}
	// In 3.x a constant has neither type nor equals sign: const N 5.
	after := p.peek(3).text
	old := d.Kind == Variables && p.at("const") && isName(p.peek(1)) &&
		(!isName(p.peek(2)) || after != "=" && after != "[" && after != "(")
	t := p.typeOrOldConst(old)
	for {
		v := p.variable(t)
		d.Variables = append(d.Variables, v)
		if p.at("(") && !old && d.Kind == Variables && len(d.Variables) == 1 {
			d.Kind, d.Params = Function, p.bracketedParams()
			if !p.at("{") {
				p.unexpected(`"{"`)
			}
			d.Body = p.stmt()
			return d
		}
		if p.accept("=") || old {
			v.Init = p.initialiser()
			v.Last = p.last
		}
		if !p.accept(",") {
			p.expect(";")
			return d
		}
	}
}

func (p *parser) typeOrOldConst(old bool) *Type {
	if old {
		return &Type{Span: p.next().Span, Const: true, Name: "int"}
	}
	return p.typ()
}

func (p *parser) typ() *Type {
	p.nest()
	defer p.unnest()
	t := &Type{Span: p.tok.Span}
	for prefix := true; prefix; {
		switch {
		case p.accept("const"):
			t.Const = true
		case p.accept("meta"):
			t.Meta = true
		case p.accept("urgent"):
			t.Urgent = true
		case p.accept("broadcast"):
			t.Broadcast = true
		case p.accept("hybrid"):
			t.Hybrid = true
		default:
			prefix = false
		}
	}
	if !startsType(p.tok.text) && !isName(p.tok) {
		p.unexpected("a type")
	}
	name := p.next()
	t.NameSpan, t.Name = name.Span, name.text
	switch {
	case t.Name == "int" && p.accept("["):
		t.Low = p.expr()
		p.expect(",")
		t.High = p.expr()
		p.expect("]")
	case t.Name == "scalar":
		p.expect("[")
		t.High = p.expr()
		p.expect("]")
	case t.Name == "struct":
		p.expect("{")
		for !p.accept("}") {
			field := p.typ()
			t.Fields = append(t.Fields, separated(p, func() *Variable { return p.variable(field) })...)
			p.expect(";")
		}
	}
	t.End = p.last
	return t
}

// variable parses a name and its array sizes.
func (p *parser) variable(t *Type) *Variable {
	name := p.name()
	v := &Variable{Span: name.Span, Name: name.text, Type: t}
	for p.accept("[") {
		if len(v.Sizes) == maxNesting {
			p.fail(p.last, "more than the limit of %d dimensions", maxNesting)
		}
		if start := p.tok.Start; startsType(p.tok.text) {
			v.Sizes = append(v.Sizes, p.node(start, Expr{Kind: TypeSize, Binding: &Variable{Type: p.typ()}}))
		} else {
			v.Sizes = append(v.Sizes, p.expr())
		}
		p.expect("]")
	}
	v.Last = p.last
	return v
}

func (p *parser) binding() *Variable {
	name := p.name()
	p.expect(":")
	return &Variable{Span: name.Span, Name: name.text, Type: p.typ()}
}

func (p *parser) initialiser() *Expr {
	p.nest()
	defer p.unnest()
	start := p.tok.Start
	if !p.accept("{") {
		return p.expr()
	}
	items := separated(p, func() *Expr {
		if !isName(p.tok) || p.peek(1).text != ":" {
			return p.initialiser()
		}
		name := p.next()
		p.next()
		return p.node(name.Start, Expr{Kind: Named, Text: name.text, X: p.initialiser()})
	})
	p.expect("}")
	return p.node(start, Expr{Kind: Braces, List: items})
}

func (p *parser) bracketedParams() []*Variable {
	p.expect("(")
	params := p.params()
	p.expect(")")
	return params
}

// params also takes the groups of 3.x: clock x, y; const d.
func (p *parser) params() []*Variable {
	var params []*Variable
	var t *Type
	bare := func(n int) bool { return isName(p.peek(n)) && !isName(p.peek(n+1)) && p.peek(n+1).text != "&" }
	for p.tok.kind != endToken && !p.at(")") {
		if t == nil || !bare(0) {
			t = p.typeOrOldConst(p.at("const") && bare(1))
		}
		reference := p.accept("&")
		v := p.variable(t)
		v.Reference = reference
		params = append(params, v)
		if !p.accept(",") && !p.accept(";") {
			break
		}
	}
	return params
}
