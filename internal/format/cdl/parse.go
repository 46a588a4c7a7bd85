package cdl

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// parser reads one declaration by recursive descent. After a syntax error it sees only the end of
// its input and reports nothing more, so the grammar's methods need not pass errors up.
type parser struct {
	*scope
	tokens []token
	next   int
	failed bool
}

// peek returns the token n places ahead.
func (p *parser) peek(n int) token {
	last := len(p.tokens) - 1
	if p.failed || p.next+n >= last {
		t := p.tokens[last]
		t.kind = endToken
		return t
	}
	return p.tokens[p.next+n]
}

func (p *parser) pos() Pos { return p.peek(0).pos }

func (p *parser) at(texts ...string) bool {
	t := p.peek(0)
	return t.kind != endToken && slices.Contains(texts, t.text)
}

func (p *parser) accept(text string) bool {
	ok := p.at(text)
	if ok {
		p.next++
	}
	return ok
}

// choose consumes and returns whichever of the texts comes next.
func (p *parser) choose(texts ...string) string {
	for _, text := range texts {
		if p.accept(text) {
			return text
		}
	}
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	list := quoted[len(quoted)-1]
	if len(quoted) > 1 {
		list = strings.Join(quoted[:len(quoted)-1], ", ") + " or " + list
	}
	p.expected(list)
	return ""
}

// expect consumes the tokens of a phrase.
func (p *parser) expect(phrase ...string) {
	for _, text := range phrase {
		p.choose(text)
	}
}

func (p *parser) expected(what string) {
	p.fail(p.pos(), "expected %s, found %s", what, p.peek(0))
}

// fail reports an error after which the rest of the declaration cannot be read.
func (p *parser) fail(pos Pos, format string, args ...any) {
	p.report(pos, format, args...)
	p.failed = true
}

// report reports an error and reads on.
func (p *parser) report(pos Pos, format string, args ...any) {
	if !p.failed {
		p.errorf(pos, format, args...)
	}
}

// modelName reads a name that belongs to the model, and so may be a keyword of CDL.
func (p *parser) modelName(what string) Ident {
	t := p.peek(0)
	if t.kind != wordToken {
		p.expected(what)
		return Ident{}
	}
	p.next++
	return Ident{t.text, t.pos}
}

// name reads a name that the file declares.
func (p *parser) name() Ident {
	if t := p.peek(0); t.kind == wordToken && isKeyword(t.text) {
		p.fail(t.pos, "expected a name, found the keyword %s", t)
	}
	return p.modelName("a name")
}

// reference reads the name of a declaration and returns its index.
func (p *parser) reference(want keyword) (int, bool) {
	id := p.name()
	if p.failed {
		return 0, false
	}
	return p.lookup(id, want)
}

// list reads one item or more, with commas between them.
func (p *parser) list(item func()) {
	for item(); p.accept(","); {
		item()
	}
}

func (p *parser) number() int {
	t := p.peek(0)
	if t.kind != numberToken {
		p.expected("a whole number")
		return 0
	}
	p.next++
	n, err := strconv.ParseInt(t.text, 10, 32)
	if err != nil {
		p.fail(t.pos, "%s is too large: numbers go up to %d", t.text, math.MaxInt32)
	}
	return int(n)
}

func (p *parser) boolean() bool { return p.choose("true", "false") == "true" }

func (p *parser) indices() []int {
	var indices []int
	for p.accept("[") {
		indices = append(indices, p.number())
		p.expect("]")
	}
	return indices
}

func (p *parser) proc() *Proc {
	p.expect("{")
	proc := &Proc{Ident: p.modelName("the name of a process")}
	p.expect("}")
	if p.peek(0).kind == numberToken {
		proc.Index, proc.HasIndex = p.number(), true
	}
	return proc
}

func (p *parser) declaration(d *declaration) {
	if p.at("restriction", "activity") {
		p.fail(p.pos(), "%s blocks are not supported: the model runs with no context around it", p.peek(0))
	}
	p.keyword()
	p.name()
	p.expect("is", "{")
	if p.failed {
		return
	}
	switch d.keyword {
	case predicateKeyword:
		start, predicate := p.next, p.predicates[d.index]
		if body := p.disjunction(0); !p.failed {
			predicate.body, predicate.tokens = body, p.next-start
		}
	case eventKeyword:
		p.file.Events[d.index].Source = p.source()
	case propertyKeyword:
		p.property(p.properties[d.index])
	case unitKeyword:
		p.unit()
	}
	p.expect("}")
	if p.peek(0).kind != endToken {
		p.keyword()
		p.name() // split found no head here, so one of the two fails
	}
}

func (p *parser) keyword() {
	p.choose(string(predicateKeyword), string(eventKeyword), string(propertyKeyword), string(unitKeyword))
}

func (p *parser) source() Source {
	switch {
	case p.at("{"):
		proc := p.proc()
		p.expect("enters")
		return Enters{Proc: *proc, Location: p.modelName("the name of a location")}
	case p.accept("sync"):
		sync := Sync{Channel: p.modelName("the name of a channel"), Indices: p.indices()}
		if p.accept("from") {
			sync.From = p.proc()
		}
		if p.accept("to") {
			sync.To = p.proc()
		}
		return sync
	case p.peek(1).text == "becomes":
		var becomes Becomes
		if i, ok := p.reference(predicateKeyword); ok {
			becomes.Predicate = p.predicates[i]
		}
		p.expect("becomes")
		becomes.Value = p.boolean()
		return becomes
	}
	p.fail(p.pos(), `an event is "sync CHANNEL", "{PROCESS} enters LOCATION" or "PREDICATE becomes true" (or false)`)
	return nil
}

func (p *parser) unit() {
	for {
		switch p.choose("properties", "assert", "main") {
		case "properties":
			p.file.Properties = appendNamed(p, p.file.Properties, p.properties, propertyKeyword)
		case "assert":
			p.file.Asserts = appendNamed(p, p.file.Asserts, p.predicates, predicateKeyword)
		default:
			p.expect("is", "{")
			if !p.accept("skip") {
				p.fail(p.pos(), `contexts are not supported: "main" must be "skip"`)
			}
			p.expect("}")
			return
		}
	}
}

// appendNamed reads a list of names, and appends those of the declared values that chosen lacks.
func appendNamed[T comparable](p *parser, chosen, declared []T, want keyword) []T {
	p.list(func() {
		if i, ok := p.reference(want); ok && !slices.Contains(chosen, declared[i]) {
			chosen = append(chosen, declared[i])
		}
	})
	return chosen
}
