package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// OldMeaning reports whether an expression of a text meant something else before
// UTAP 0.92, when the words not, and, or and imply bound more loosely than all signs.
// If so, it returns that meaning in today's spelling.
func OldMeaning(text string, e *Expr) (string, bool) {
	source := e.In(text)
	if !HasWordOperator(source) {
		return "", false
	}
	old, err := parse(source, func(p *parser) *Expr {
		p.old = true
		return p.expr()
	})
	if err != nil || meaning(old) == meaning(e) {
		return "", false
	}
	return old.String(), true
}

// HasWordOperator is false for a text that plainly has no [OldMeaning].
func HasWordOperator(text string) bool {
	for i := 0; i < len(text); i++ {
		if isLetter(text[i]) {
			word := scanWord(text, i)
			if word.kind == signToken {
				return true
			}
			i = word.End
		}
	}
	return false
}

// atOldWord reports whether the next token is an operator that old releases took late.
func (p *parser) atOldWord() bool {
	return p.old && p.tok.kind == signToken && p.tok.text != "xor" && isLetter(p.text[p.tok.Start])
}

// oldExpr parses the two loosest levels of old releases.
func (p *parser) oldExpr(level int) *Expr {
	if level > andLevel {
		return p.binary(assignLevel)
	}
	x := p.oldExpr(level + 1)
	for p.atOldWord() && binaryLevel(p.tok.text) == level {
		sign := p.next()
		x = p.node(x.Start, Expr{Kind: Binary, Text: sign.text, X: grouped(x, level), Y: grouped(p.oldExpr(level+1), level+1)})
	}
	return x
}

// grouped puts e in parentheses if today it binds more loosely than a level.
func grouped(e *Expr, level int) *Expr {
	if e.level() >= level {
		return e
	}
	return &Expr{Kind: Paren, Span: e.Span, X: e, height: e.height}
}

// meaning writes e so that it does not show how a chain of && or of || is grouped,
// nor whether "a imply b" is written "!a || b".
func meaning(e *Expr) string {
	var b strings.Builder
	var write func(e *Expr, chain string)
	write = func(e *Expr, chain string) {
		e = e.Bare()
		sign, operands := e.Text, e.Operands()
		if e.Kind == Binary && sign == "imply" {
			sign, operands[0] = "||", &Expr{Kind: Unary, Text: "!", X: e.X}
		}
		inner := ""
		if e.Kind == Binary && (sign == "&&" || sign == "||") {
			inner = sign
		}
		if inner == "" || inner != chain {
			fmt.Fprintf(&b, "(%d%s", e.Kind, sign)
			defer b.WriteByte(')')
		}
		for _, operand := range operands {
			write(operand, inner)
		}
	}
	write(e, "")
	return b.String()
}

// Expressions returns those that a query is made of.
func (q *Query) Expressions() []*Expr {
	return slices.DeleteFunc(slices.Concat([]*Expr{q.P, q.Q}, q.Values), func(e *Expr) bool { return e == nil })
}

// Expressions returns the outermost expressions that a declaration runs or gives as values.
func (d *Decl) Expressions() (all []*Expr) {
	var add func(e *Expr)
	add = func(e *Expr) {
		switch {
		case e == nil:
		case e.Kind == Braces || e.Kind == Named:
			for _, item := range e.Operands() {
				add(item)
			}
		default:
			all = append(all, e)
		}
	}
	var walk func(s *Stmt)
	walk = func(s *Stmt) {
		if s == nil {
			return
		}
		if s.Decl != nil {
			all = append(all, s.Decl.Expressions()...)
		}
		for _, e := range slices.Concat(s.Exprs, []*Expr{s.Test}, s.Step) {
			add(e)
		}
		for _, inner := range slices.Concat(s.List, []*Stmt{s.Body, s.Else}) {
			walk(inner)
		}
	}
	for _, v := range d.Variables {
		add(v.Init)
	}
	add(d.Value)
	walk(d.Body)
	return all
}
