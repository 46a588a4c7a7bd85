package syntax

import "strings"

// A QueryKind is the form of a query.
type QueryKind uint8

// The kinds of query.
const (
	OtherEngine       QueryKind = iota // statistical, game and scenario queries
	Possibly                           // E<> P
	Invariantly                        // A[] P
	PotentiallyAlways                  // E[] P
	Eventually                         // A<> P
	LeadsTo                            // P --> Q
	Extremum                           // sup, inf or bounds {P}: Values, where P may be nil
)

// A Query is a question about a model.
type Query struct {
	Kind   QueryKind
	P, Q   *Expr
	Values []*Expr
}

// ParseQuery parses a query. Of one for another engine it gives only the kind.
func ParseQuery(text string) (*Query, error) {
	// The other engines' keywords are not reserved: control == 1 --> done is symbolic.
	q, err := parseSymbolic(text)
	if err != nil && forOtherEngine(text) {
		return &Query{Kind: OtherEngine}, nil
	}
	return q, err
}

func parseSymbolic(text string) (*Query, error) {
	return parse(text, func(p *parser) *Query {
		p.query = true
		q := &Query{Kind: pathQuantifier(p.tok.text + p.peek(1).text + p.peek(2).text)}
		switch {
		case q.Kind != OtherEngine:
			p.next()
			p.next()
			p.next()
			q.P = p.expr()
		case (p.at("sup") || p.at("inf") || p.at("bounds")) && (p.peek(1).text == ":" || p.peek(1).text == "{"):
			if p.next(); p.accept("{") {
				q.P = p.expr()
				p.expect("}")
			}
			p.expect(":")
			q.Kind, q.Values = Extremum, separated(p, p.expr)
		default:
			if q.Kind, q.P = LeadsTo, p.expr(); !p.atLeadsTo() {
				p.unexpected(`"-->", or a query that starts with E<>, A[], E[] or A<>`)
			}
			p.tok.End = p.tok.Start + len("-->")
			p.next()
			q.Q = p.expr()
		}
		return q
	})
}

func pathQuantifier(text string) QueryKind {
	switch text {
	case "E<>":
		return Possibly
	case "A[]":
		return Invariantly
	case "E[]":
		return PotentiallyAlways
	case "A<>":
		return Eventually
	}
	return OtherEngine
}

func forOtherEngine(text string) bool {
	first := scan(text, 0)
	second := scan(text, first.End)
	switch first.text {
	case "Pr", "simulate", "control", "control_t", "strategy", "minE", "maxE", "minPr", "maxPr",
		"saveStrategy", "loadStrategy":
		return second.text != "." // before 4.1 a process could have such a name
	case "sat", "refinement", "consistency", "specification", "implementation":
		return second.text == ":"
	case "{":
		return true // a game under partial observation
	}
	if (first.text == "E" || first.text == "A") && second.text == "[" && scan(text, second.End).text != "]" &&
		!strings.Contains(text, "-->") {
		return true
	}
	for before, t := first, second; t.kind != endToken; before, t = t, scan(text, t.End) {
		if before.text == "under" && t.kind == wordToken || before.text == "control" && t.text == ":" && !strings.Contains(text, "?") {
			return true
		}
	}
	return false
}

// SplitQueries returns where the queries of a .q file stand. Each takes one
// line, unless a backslash or a comment carries it on.
func SplitQueries(text string) []Span {
	var spans []Span
	end := 0
	for t := scan(text, 0); t.kind != endToken; t = scan(text, end) {
		if len(spans) == 0 || breaksLine(text[end:t.Start]) {
			spans = append(spans, t.Span)
		}
		end, spans[len(spans)-1].End = t.End, t.End
	}
	return spans
}

// breaksLine reports whether blank text ends a line outside a block comment.
func breaksLine(blank string) bool {
	for blank != "" {
		switch {
		case blank[0] == '\n' || strings.HasPrefix(blank, "//"):
			return true
		case blank[0] == '\\':
			_, blank, _ = strings.Cut(blank, "\n")
		case strings.HasPrefix(blank, "/*"):
			_, blank, _ = strings.Cut(blank[2:], "*/")
		default:
			blank = blank[1:]
		}
	}
	return false
}
