package syntax

import (
	"math"
	"strconv"
	"strings"
)

// Levels of precedence, from loosest to tightest.
const (
	noLevel = iota
	assignLevel
	ternaryLevel
	orLevel
	andLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	equalityLevel
	orderLevel
	extremeLevel
	shiftLevel
	sumLevel
	productLevel
	powerLevel
	unaryLevel
	postfixLevel
)

func binaryLevel(sign string) int {
	switch sign {
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return assignLevel
	case "?":
		return ternaryLevel
	case "||", "imply", "xor":
		return orLevel
	case "&&":
		return andLevel
	case "|":
		return bitOrLevel
	case "^":
		return bitXorLevel
	case "&":
		return bitAndLevel
	case "==", "!=":
		return equalityLevel
	case "<", "<=", ">=", ">":
		return orderLevel
	case "<?", ">?":
		return extremeLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	case "**":
		return powerLevel
	}
	return noLevel
}

func (e *Expr) level() int {
	switch e.Kind {
	case Binary, Assign:
		return binaryLevel(e.Text)
	case Ternary:
		return ternaryLevel
	case Quantifier:
		return noLevel
	case Unary, Spawn:
		return unaryLevel
	default:
		return postfixLevel
	}
}

// node completes an expression that began at start and has just ended.
func (p *parser) node(start int, e Expr) *Expr {
	e.Span = Span{start, p.last}
	if e.X != nil {
		if e.height = e.X.height + 1; e.height > maxChain {
			p.fail(start, "more than the limit of %d operators in a row", maxChain)
		}
	}
	if e.Y != nil {
		e.height = max(e.height, e.Y.height+1)
	}
	return &e
}

func (p *parser) expr() *Expr {
	if p.old {
		return p.oldExpr(orLevel)
	}
	return p.binary(assignLevel)
}

func (p *parser) atLeadsTo() bool { return p.query && strings.HasPrefix(p.text[p.tok.Start:], "-->") }

// binary climbs through the operators of at least the given level.
func (p *parser) binary(lowest int) *Expr {
	p.nest()
	defer p.unnest()
	x := p.unary()
	for {
		level := binaryLevel(p.tok.text)
		if level < lowest || p.atOldWord() {
			return x
		}
		sign := p.next()
		e := Expr{Kind: Binary, Text: sign.text, Sign: sign.Span, X: x}
		switch level {
		case assignLevel:
			e.Kind, e.Y = Assign, p.binary(assignLevel)
		case ternaryLevel:
			e.Kind, e.Y = Ternary, p.expr()
			p.expect(":")
			e.Z = p.binary(assignLevel) // so that b ? x = 1 : y = 2 holds two assignments
		default:
			e.Y = p.binary(level + 1)
		}
		x = p.node(x.Start, e)
	}
}

func (p *parser) unary() *Expr {
	start, e := p.tok.Start, Expr{Kind: Unary, Text: p.tok.text}
	switch e.Text {
	case "!", "-", "+", "++", "--":
	case "spawn":
		if !isName(p.peek(1)) {
			return p.postfix()
		}
		e.Kind = Spawn
	case "forall", "exists", "sum":
		if e.Text == "sum" && (p.peek(1).text != "(" || p.peek(3).text != ":") {
			return p.postfix()
		}
		p.next()
		p.expect("(")
		e.Kind, e.Binding = Quantifier, p.binding()
		p.expect(")")
		e.X = p.expr()
		return p.node(start, e)
	default:
		return p.postfix()
	}
	p.nest()
	defer p.unnest()
	loose := p.atOldWord()
	p.next()
	if loose {
		e.X = grouped(p.binary(assignLevel), unaryLevel)
	} else {
		e.X = p.unary()
	}
	return p.node(start, e)
}

func (p *parser) postfix() *Expr {
	x := p.primary()
	for {
		e := Expr{X: x}
		switch {
		case p.accept("["):
			e.Kind, e.Y = Index, p.expr()
			p.expect("]")
		case p.accept("("):
			if e.Kind = Call; !p.at(")") {
				e.List = separated(p, p.expr)
			}
			p.expect(")")
		case p.accept("."):
			e.Kind, e.Text = Field, p.name().text
		case p.at("++"), p.at("--") && !p.atLeadsTo(), p.at("'"):
			e.Kind, e.Text = Postfix, p.next().text
		default:
			return x
		}
		x = p.node(x.Start, e)
	}
}

func (p *parser) primary() *Expr {
	t := p.tok
	e := Expr{Text: t.text}
	switch {
	case t.kind == integerToken:
		var err error
		// The smallest integer is written as minus one more than the largest.
		if e.Value, err = strconv.ParseInt(t.text, 10, 64); err != nil || e.Value > math.MaxInt32+1 {
			p.fail(t.Start, "%s does not fit in 32 bits", t.text)
		}
		e.Kind = Number
	case t.kind == floatToken:
		e.Kind = Float
	case t.kind == stringToken:
		e.Kind = String
	case t.text == "true":
		e.Kind, e.Value = Number, 1
	case t.text == "false":
		e.Kind = Number
	case isName(t) || t.text == "deadlock":
		e.Kind = Name
	case p.accept("("):
		e.Kind, e.X = Paren, p.expr()
		p.expect(")")
		return p.node(t.Start, e)
	default:
		p.unexpected("an expression")
	}
	p.next()
	return p.node(t.Start, e)
}

// String writes e on one line in today's spelling. It parses back to the same
// tree, since the parentheses of the source are part of it.
func (e *Expr) String() string {
	var b strings.Builder
	e.write(&b)
	return b.String()
}

func (e *Expr) write(b *strings.Builder) {
	put := func(before string, x *Expr, after string) {
		b.WriteString(before)
		x.write(b)
		b.WriteString(after)
	}
	switch e.Kind {
	case Paren:
		put("(", e.X, ")")
	case Unary, Spawn:
		b.WriteString(e.Text)
		if e.Kind == Spawn || e.X.Kind == Unary {
			b.WriteByte(' ')
		}
		e.X.write(b)
	case Postfix:
		put("", e.X, e.Text)
	case Binary, Assign:
		put("", e.X, " "+e.Text+" ")
		e.Y.write(b)
	case Ternary:
		e.X.write(b)
		put(" ? ", e.Y, " : ")
		e.Z.write(b)
	case Index:
		e.X.write(b)
		put("[", e.Y, "]")
	case Field, InLocation:
		put("", e.X, "."+e.Text)
	case Quantifier:
		put(e.Text+" ("+e.Binding.Name+" : "+e.Binding.Type.String()+") ", e.X, "")
	case Call:
		put("", e.X, "(")
		for i, arg := range e.List {
			if i > 0 {
				b.WriteString(", ")
			}
			arg.write(b)
		}
		b.WriteByte(')')
	default:
		b.WriteString(e.Text)
	}
}

// String writes a type that a quantifier can range over.
func (t *Type) String() string {
	switch {
	case t.Low != nil:
		return t.Name + "[" + t.Low.String() + ", " + t.High.String() + "]"
	case t.High != nil:
		return t.Name + "[" + t.High.String() + "]"
	}
	return t.Name
}
