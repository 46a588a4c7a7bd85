package syntax

import (
	"context"
	"fmt"
)

// Limits on the shape of a text, far above what people write, that keep the
// recursion and memory of every later pass bounded.
const (
	maxNesting = 1000    // brackets, blocks and prefix operators inside each other
	maxChain   = 5000    // operators applied one after another
	maxParts   = 1 << 21 // names, operands and statements
)

// maxFaults is how often ParseDecls goes on after a fault.
const maxFaults = 20

type parser struct {
	text  string
	tok   token
	last  int // where the token before tok ended
	depth int
	parts int
	query bool // "-->" ends an expression
	old   bool // the precedence is that of old releases

	ctx    context.Context // if it ends, so does the text; may be nil
	tokens int
}

// pollTokens is how many tokens are read between two looks at the context.
const pollTokens = 1 << 12

// parse runs a rule on a whole text. Rules give up by panicking with an *Error.
func parse[T any](text string, rule func(*parser) T) (T, error) {
	return run(&parser{text: text}, rule)
}

func run[T any](p *parser, rule func(*parser) T) (result T, err error) {
	if fault := p.try(func() {
		p.next()
		result = rule(p)
		if p.tok.kind != endToken {
			p.unexpected("the end")
		}
	}); fault != nil {
		var none T
		return none, fault
	}
	return result, nil
}

func (p *parser) try(rule func()) (fault *Error) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if fault, ours = r.(*Error); !ours {
				panic(r)
			}
		}
	}()
	p.depth = 0
	rule()
	return nil
}

func (p *parser) fail(offset int, format string, args ...any) {
	panic(&Error{offset, fmt.Sprintf(format, args...)})
}

func (p *parser) unexpected(wanted string) {
	switch p.tok.kind {
	case badToken:
		p.fail(p.tok.Start, "%s", p.tok.text)
	case endToken:
		p.fail(p.last, "expected %s, but the text ends here", wanted)
	default:
		p.fail(p.tok.Start, "expected %s, found %q", wanted, p.tok.In(p.text))
	}
}

func (p *parser) next() token {
	t := p.tok
	p.last, p.tok = t.End, scan(p.text, t.End)
	p.tokens++
	if p.tokens%pollTokens == 0 && p.ctx != nil && p.ctx.Err() != nil {
		p.tok = scan(p.text, len(p.text))
	}
	return t
}

// peek returns the nth token after the current one.
func (p *parser) peek(n int) token {
	t := p.tok
	for range n {
		t = scan(p.text, t.End)
	}
	return t
}

func (p *parser) at(text string) bool { return p.tok.text == text }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(fmt.Sprintf("%q", text))
	}
}

func isName(t token) bool { return t.kind == wordToken && !reserved(t.text) }

func (p *parser) name() token {
	if !isName(p.tok) {
		p.unexpected("a name")
	}
	p.count()
	return p.next()
}

// nest counts one level; the caller undoes it with unnest.
func (p *parser) nest() {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.tok.Start, "nested more than the limit of %d levels deep", maxNesting)
	}
	p.count()
}

func (p *parser) count() {
	if p.parts++; p.parts > maxParts {
		p.fail(p.tok.Start, "the text has more than the limit of %d parts", maxParts)
	}
}

func (p *parser) unnest() { p.depth-- }

// separated parses one or more items with commas between them.
func separated[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// ParseExpr parses one expression.
func ParseExpr(text string) (*Expr, error) { return parse(text, (*parser).expr) }

// ParseList parses a guard, invariant or update: expressions with commas
// between them, or nothing.
func ParseList(text string) ([]*Expr, error) { return ParseListContext(context.Background(), text) }

// ParseListContext is [ParseList], but gives up when the context ends.
func ParseListContext(ctx context.Context, text string) ([]*Expr, error) {
	list, err := run(&parser{text: text, ctx: ctx}, func(p *parser) []*Expr {
		if p.tok.kind == endToken {
			return nil
		}
		return separated(p, p.expr)
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return list, err
}

// ParseSelect parses a select label.
func ParseSelect(text string) ([]*Variable, error) {
	return parse(text, func(p *parser) []*Variable {
		if p.tok.kind == endToken {
			return nil
		}
		return separated(p, p.binding)
	})
}

// ParseSync parses a synchronisation label. An empty one gives nil.
func ParseSync(text string) (*Sync, error) {
	return parse(text, func(p *parser) *Sync {
		if p.tok.kind == endToken {
			return nil
		}
		s := &Sync{Channel: p.postfix()}
		if p.at("!") || p.at("?") {
			s.Direction = p.next().text
		}
		return s
	})
}

// ParseParams parses the parameters of a template.
func ParseParams(text string) ([]*Variable, error) { return parse(text, (*parser).params) }

// ParseDecls parses declarations or a system definition. After a fault it goes
// on with the next declaration, so it returns the good ones and the first faults.
func ParseDecls(text string) (decls []*Decl, faults []*Error) {
	decls, faults, _ = ParseDeclsContext(context.Background(), text)
	return decls, faults
}

// ParseDeclsContext is [ParseDecls], but gives up with an error when the context ends.
func ParseDeclsContext(ctx context.Context, text string) (decls []*Decl, faults []*Error, err error) {
	p := &parser{text: text, ctx: ctx}
	for p.next(); p.tok.kind != endToken && len(faults) < maxFaults && p.parts <= maxParts; {
		first := p.tok
		fault := p.try(func() {
			if d := p.topDecl(); d != nil {
				decls = append(decls, d)
			}
		})
		if fault != nil && ctx.Err() == nil {
			faults = append(faults, fault)
			p.tok = first
			p.skipDecl()
		}
	}
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	return decls, faults, nil
}

// skipDecl passes everything up to a semicolon or closing brace at the top level.
func (p *parser) skipDecl() {
	for depth := 0; p.tok.kind != endToken; {
		t := p.next()
		if t.text == "{" || t.text == "}" {
			depth += bracketStep(t)
		}
		if depth <= 0 && (t.text == ";" || t.text == "}" && !p.at(";") && (!isName(p.tok) || p.peek(1).text != ";")) {
			return
		}
	}
}
