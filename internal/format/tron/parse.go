package tron

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"muppa/dbm"
	"muppa/internal/format/text"
)

// maxActions bounds a trace, whose every step is a layer of a zone graph.
const maxActions = 100_000

// maxToken bounds names and numbers, and with them the messages that quote one.
const maxToken = 1000

// A parser reads one file. After the first error it sees only the end of the text.
type parser struct {
	path, text string
	token      string // "" at the end
	start, end int    // of the token
	err        error
}

func newParser(path, text string) *parser {
	p := &parser{path: path, text: text}
	p.next()
	return p
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		line, column, _ := text.Position(p.text, p.start)
		p.err = fmt.Errorf("%s:%d:%d: %s", p.path, line, column, fmt.Sprintf(format, args...))
	}
	p.token, p.end = "", len(p.text)
}

func (p *parser) expected(what string) {
	if p.token == "" {
		p.fail("expected %s, found the end of the file", what)
	} else {
		p.fail("expected %s, found %q", what, p.token)
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

const blanks = " \t\r\n\f\v"

func (p *parser) next() {
	rest := strings.TrimLeft(p.text[p.end:], blanks)
	for strings.HasPrefix(rest, "//") {
		length := strings.IndexAny(rest, "\r\n")
		if length < 0 {
			length = len(rest)
		}
		rest = strings.TrimLeft(rest[length:], blanks)
	}
	n := 0
	for n < len(rest) && (isWordByte(rest[n]) || rest[n] == '.' && isDigit(rest[0])) {
		n++
	}
	if n == 0 {
		_, n = utf8.DecodeRuneInString(rest)
	}
	p.start = len(p.text) - len(rest)
	if p.token, p.end = rest[:n], p.start+n; n > maxToken {
		p.fail("a name or number is longer than the limit of %d characters", maxToken)
	}
}

func (p *parser) accept(token string) bool {
	found := p.token == token
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.expected(strconv.Quote(token))
	}
}

// mark returns the mark that the file starts with.
func (p *parser) mark() Mark {
	comment, ok := strings.CutPrefix(strings.TrimLeft(p.text, blanks), "//")
	for _, m := range [...]Mark{MustAllow, MustForbid} {
		if ok && strings.HasPrefix(strings.TrimLeft(comment, " \t"), string(m)) {
			return m
		}
	}
	return Unmarked
}

// preamble reads the preamble that the file starts with and returns its precision,
// or 0 if there is none.
func (p *parser) preamble() (precision int64) {
	// A trace may start with "input" and "output" too.
	ahead := *p
	for ahead.token == "input" || ahead.token == "output" {
		for ahead.token != "" && !ahead.accept(";") {
			ahead.next()
		}
	}
	if ahead.token != "precision" && ahead.token != "timeout" {
		return 0
	}
	for _, direction := range [...]string{"input", "output"} {
		p.expect(direction)
		for more := p.token != ";"; more; more = p.accept(",") {
			p.action()
		}
		p.expect(";")
	}
	precision = p.setting("precision")
	p.setting("timeout")
	return precision
}

func (p *parser) setting(name string) int64 {
	p.expect(name)
	n, err := strconv.ParseInt(p.token, 10, 64)
	if err != nil || n == 0 {
		p.expected("a positive whole number below 2^63")
	}
	p.next()
	p.expect(";")
	return n
}

func (p *parser) action() string {
	name := p.token
	if name == "" || !isWordByte(name[0]) || isDigit(name[0]) {
		p.expected("the name of an action")
	}
	p.next()
	if p.expect("("); p.token != "" && (isWordByte(p.token[0]) || p.token == "-") {
		p.fail("the arguments of an action are not supported")
	}
	p.expect(")")
	return name
}

// trace reads the rest of the file. The precision is 0 if none is known.
func (p *parser) trace(precision int64) Trace {
	var t Trace
	var duration dbm.Time
	for p.token != "" {
		switch {
		case p.accept("delay"):
			p.refuseWindow()
			d := p.delay(precision)
			if duration = duration.Plus(d); duration.Compare(dbm.Units(dbm.MaxConstant)) >= 0 {
				p.fail("the trace lasts longer than the limit of 2^45 time units")
			}
			t = t.Then(d, "")
			p.next()
		case p.accept("output"), p.accept("input"):
			if p.refuseWindow(); len(t) >= maxActions && t[maxActions-1].Action != "" {
				p.fail("the trace has more than the limit of %d actions", maxActions)
			}
			t = t.Then(dbm.Time{}, p.action())
		default:
			p.expected(`"delay", "output" or "input"`)
		}
		if p.refuseWindow(); p.token == "," {
			p.fail("a choice among actions is not supported")
		}
		p.expect(";")
	}
	return t
}

func (p *parser) refuseWindow() {
	switch p.token {
	case "[":
		p.fail("time windows are not supported")
	case "@":
		p.fail("absolute times are not supported")
	}
}

// delay returns the current token in model time units.
func (p *parser) delay(precision int64) dbm.Time {
	number := p.token
	whole, fraction, inUnits := strings.Cut(number, ".")
	if whole == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		p.expected("a delay such as 2.5")
		return dbm.Time{}
	}
	if micro, _ := new(big.Int).SetString(whole, 10); !inUnits && micro.Sign() != 0 {
		if precision == 0 {
			p.fail("%s is in microseconds, and no preamble gives the precision; %[1]s.0 is in model time units", number)
			return dbm.Time{}
		}
		units := new(big.Rat).SetFrac(micro, big.NewInt(precision))
		places, exact := units.FloatPrec()
		if !exact {
			p.fail("%s microseconds at precision %d is no decimal number of time units", number, precision)
		}
		number = units.FloatString(places)
	}
	d, err := dbm.ParseTime(number)
	if err != nil {
		p.fail("%v", err)
	}
	return d
}
