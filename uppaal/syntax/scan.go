// Package syntax parses UPPAAL's language: declarations, the labels of
// locations and edges, the system definition and queries.
//
// It takes the spellings of all releases at once (3.x's "const N 5", "=<" and
// commas in guards), with the operator precedence of current ones. It also
// takes what lies outside plain timed automata, so that such models can be
// mutated. Trees are immutable, and every node knows its span of the text.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// An Error is a fault at a byte offset of the text.
type Error struct {
	Offset int
	Cause  string
}

func (e *Error) Error() string { return e.Cause }

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// In returns the span's part of a text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Replace returns the text with something else in the span.
func (s Span) Replace(text, with string) string { return text[:s.Start] + with + text[s.End:] }

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	integerToken
	floatToken
	stringToken
	signToken
	badToken // its text is the cause
)

type token struct {
	kind tokenKind
	text string // the current spelling of a sign
	Span
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func wordEnd(text string, i int) int {
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i]) || text[i] == '$' || text[i] == '#') {
		i++
	}
	return i
}

// scan returns the token at or after offset i.
func scan(text string, i int) token {
	i, closed := skipBlank(text, i)
	switch {
	case !closed:
		return token{badToken, "this comment is never closed", Span{i, len(text)}}
	case i == len(text):
		return token{kind: endToken, Span: Span{i, i}}
	case isLetter(text[i]):
		return scanWord(text, i)
	case isDigit(text[i]):
		return scanNumber(text, i)
	case text[i] == '"':
		if length := strings.IndexByte(text[i+1:], '"'); length >= 0 {
			return token{stringToken, text[i : i+length+2], Span{i, i + length + 2}}
		}
		return token{badToken, "this string is never closed", Span{i, len(text)}}
	}
	for end := min(i+3, len(text)); end > i; end-- {
		if sign, ok := spelling(text[i:end]); ok {
			return token{signToken, sign, Span{i, end}}
		}
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return token{badToken, fmt.Sprintf("the character %q has no meaning here", r), Span{i, i + size}}
}

// skipBlank passes white space and comments. It stops at an unclosed comment.
func skipBlank(text string, i int) (next int, closed bool) {
	const noBreakSpace = "\u00a0"
	for i < len(text) {
		switch rest := text[i:]; {
		case rest[0] <= ' ' && rest[0] != 0, rest[0] == '\\' && strings.HasPrefix(strings.TrimLeft(rest[1:], " \t\r"), "\n"):
			i++
		case strings.HasPrefix(rest, noBreakSpace):
			i += len(noBreakSpace)
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			i += len(line)
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return i, false
			}
			i += length + 4
		default:
			return i, true
		}
	}
	return i, true
}

// IsBlank reports whether text holds only white space and comments.
func IsBlank(text string) bool { return scan(text, 0).kind == endToken }

// Fold returns a text on one line and without its comments.
func Fold(text string) string {
	var out strings.Builder
	end := 0
	for t := scan(text, 0); t.kind != endToken; t = scan(text, end) {
		if end > 0 && t.Start > end {
			out.WriteByte(' ')
		}
		out.WriteString(t.In(text))
		end = t.End
	}
	return out.String()
}

// NextToken returns where the first token at or after an offset stands.
func NextToken(text string, offset int) Span { return scan(text, offset).Span }

// CodeEnd returns where the last token of text ends, before any comment.
func CodeEnd(text string) int {
	end := 0
	for t := scan(text, 0); t.kind != endToken; t = scan(text, end) {
		end = t.End
	}
	return end
}

func scanWord(text string, i int) token {
	span := Span{i, wordEnd(text, i)}
	switch word := span.In(text); word {
	case "and":
		return token{signToken, "&&", span}
	case "or":
		return token{signToken, "||", span}
	case "not":
		return token{signToken, "!", span}
	case "imply", "xor":
		return token{signToken, word, span}
	default:
		return token{wordToken, word, span}
	}
}

func scanNumber(text string, start int) token {
	digits := func(i int) int {
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		return i
	}
	kind, end := integerToken, digits(start)
	if end < len(text) && text[end] == '.' && digits(end+1) > end+1 {
		kind, end = floatToken, digits(end+1)
	}
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		first := end + 1
		if text[first] == '-' || text[first] == '+' {
			first++
		}
		if digits(first) > first {
			kind, end = floatToken, digits(first)
		}
	}
	return token{kind, text[start:end], Span{start, end}}
}

// spelling returns today's spelling of a sign.
func spelling(sign string) (string, bool) {
	switch sign {
	case ":=":
		return "=", true
	case "=<":
		return "<=", true
	case "=>":
		return ">=", true
	case "<<=", ">>=", "++", "--", "**", "<<", ">>", "<?", ">?", "<=", ">=", "==", "!=", "&&", "||",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
		"+", "-", "*", "/", "%", "<", ">", "=", "!", "&", "|", "^", "?", ":", ";", ",", ".", "'",
		"(", ")", "[", "]", "{", "}":
		return sign, true
	}
	return "", false
}

func reserved(word string) bool {
	switch word {
	case "and", "or", "not", "imply", "xor", "true", "false", "forall", "exists", "typedef", "system",
		"if", "else", "while", "do", "for", "return", "default", "deadlock":
		return true
	}
	return startsType(word)
}

func startsType(word string) bool {
	switch word {
	case "const", "meta", "urgent", "broadcast", "hybrid", "int", "bool", "clock", "chan", "void", "double", "scalar", "struct":
		return true
	}
	return false
}

// ReplaceMembers replaces each "P.member" and "P(...).member" in any text for
// which owner(P) holds. It works on tokens, so that it serves the queries of
// other engines too.
func ReplaceMembers(text, member, with string, owner func(process string) bool) string {
	var out strings.Builder
	copied := 0
	for t := scan(text, 0); t.kind != endToken; t = scan(text, t.End) {
		if t.kind != wordToken || !owner(t.text) {
			continue
		}
		next := scan(text, t.End)
		for depth := 0; (depth > 0 || next.text == "(") && next.kind != endToken; next = scan(text, next.End) {
			depth += bracketStep(next)
		}
		if name := scan(text, next.End); next.text == "." && name.text == member {
			out.WriteString(text[copied:t.Start] + with)
			copied, t = name.End, name
		}
	}
	return out.String() + text[copied:]
}

// bracketStep is 1 for an opening bracket, -1 for a closing one and else 0.
func bracketStep(t token) int {
	switch t.text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}
