package cdl

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota // of the file, or of a declaration
	wordToken
	numberToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
	pos  Pos
}

func (t token) String() string {
	if t.text == "" {
		return "the end of the file"
	}
	return strconv.Quote(t.text)
}

// isKeyword reports whether the file may not declare word. The model's own names are free to use it.
func isKeyword(word string) bool {
	switch word {
	case "absence", "all", "an", "and", "assert", "becomes", "before", "cannot", "cdl", "combined",
		"enters", "event", "eventually", "exactly", "existence", "false", "first", "from", "globally",
		"immediately", "inf", "is", "main", "may", "more", "must", "never", "not", "occ", "occur", "of",
		"one", "or", "ordered", "precedes", "predicate", "properties", "property", "repeatability",
		"skip", "sync", "the", "to", "true":
		return true
	}
	return false
}

// scan splits text into tokens, the last being an endToken. Any stray character is a symbol, so
// that the parser can say what it expected in its place.
func (f *File) scan(text string) ([]token, *Error) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	var tokens []token
	pos := Pos{Line: 1, Column: 1}
	for text != "" {
		lexeme := blank(text)
		if lexeme == "" {
			t := firstToken(text)
			switch {
			case strings.HasPrefix(text, "/*"):
				return nil, f.Errorf(pos, "this comment is never closed")
			case len(t.text) > maxNameLength:
				return nil, f.Errorf(pos, "a name or number has at most %d characters", maxNameLength)
			}
			t.pos, lexeme = pos, t.text
			tokens = append(tokens, t)
		}
		for _, r := range lexeme {
			if pos.Column++; r == '\n' {
				pos = Pos{Line: pos.Line + 1, Column: 1}
			}
		}
		text = text[len(lexeme):]
	}
	return append(tokens, token{pos: pos}), nil
}

// blank returns the white space or the complete comment that text starts with.
func blank(text string) string {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return line
	}
	if body, ok := strings.CutPrefix(text, "/*"); ok {
		if n := strings.Index(body, "*/"); n >= 0 {
			return text[:n+len("/**/")]
		}
	}
	return leading(text, unicode.IsSpace)
}

func firstToken(text string) token {
	for _, symbol := range [...]string{"leads-to", "..", "!=", "<=", ">=", "=="} {
		if strings.HasPrefix(text, symbol) {
			return token{kind: symbolToken, text: symbol}
		}
	}
	if number := leading(text, isDigit); number != "" {
		return token{kind: numberToken, text: number}
	}
	if word := leading(text, isWordRune); word != "" {
		return token{kind: wordToken, text: word}
	}
	_, size := utf8.DecodeRuneInString(text)
	return token{kind: symbolToken, text: text[:size]}
}

func leading(text string, in func(rune) bool) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, in))]
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isWordRune(r rune) bool {
	return r == '_' || isDigit(r) || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
