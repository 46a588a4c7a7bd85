package document

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A splicer collects replacements in an XML source.
type splicer struct {
	source  []byte
	newline string
	splices []splice
}

type splice struct {
	start, end int
	with       string
}

func (s *splicer) replace(start, end int, with string) {
	s.splices = append(s.splices, splice{start, end, with})
}

// apply appends the source from start to end, with the splices, to out.
func (s *splicer) apply(out []byte, start, end int) []byte {
	slices.SortStableFunc(s.splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for _, sp := range s.splices {
		if sp.start < start { // two removed locations share an edge
			continue
		}
		out = append(append(out, s.source[start:sp.start]...), sp.with...)
		start = sp.end
	}
	return append(out, s.source[start:end]...)
}

// lead returns the line break and indentation before an element.
func (s *splicer) lead(e *element) string {
	start := len(bytes.TrimRight(s.source[:e.start], " \t"))
	if !bytes.HasSuffix(s.source[:start], []byte(s.newline)) {
		return ""
	}
	return string(s.source[start-len(s.newline) : e.start])
}

// innerLead returns the lead for a child of e.
func (s *splicer) innerLead(e *element) string {
	if len(e.children) > 0 {
		return s.lead(e.children[0])
	}
	if lead := s.lead(e); strings.HasSuffix(lead, "\t") {
		return lead + "\t"
	}
	return s.lead(e)
}

func (s *splicer) remove(elements ...*element) {
	for _, e := range elements {
		s.replace(e.start-len(s.lead(e)), e.end, "")
	}
}

// insert adds a child to parent, behind another or else as the first.
func (s *splicer) insert(parent, after *element, xml string) {
	switch {
	case after != nil:
		s.replace(after.end, after.end, s.lead(after)+xml)
	case parent.contentStart == parent.end:
		s.setContent(parent, xml)
	default:
		s.replace(parent.contentStart, parent.contentStart, s.innerLead(parent)+xml)
	}
}

func (s *splicer) setContent(e *element, xml string) {
	if e.contentStart == e.end {
		s.replace(e.end-len("/>"), e.end, ">"+xml+"</"+e.Name.Local+">")
	} else {
		s.replace(e.contentStart, e.contentEnd, xml)
	}
}

// setText changes the text of an element, touching only the part that differs.
func (s *splicer) setText(e *element, old, text string) {
	if old == text {
		return
	}
	raw := s.source[e.contentStart:e.contentEnd]
	if old == "" || bytes.IndexByte(raw, '<') >= 0 { // CDATA or a comment
		s.setContent(e, s.escape(text))
		return
	}
	head, tail := 0, 0
	for head < min(len(old), len(text)) && old[head] == text[head] {
		head++
	}
	for head > 0 && head < len(old) && !utf8.RuneStart(old[head]) {
		head--
	}
	for head+tail < min(len(old), len(text)) && old[len(old)-1-tail] == text[len(text)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(old[len(old)-tail]) {
		tail--
	}
	s.replace(e.contentStart+rawLength(raw, old[:head]), e.contentStart+rawLength(raw, old[:len(old)-tail]),
		s.escape(text[head:len(text)-tail]))
}

// rawLength returns how many bytes of raw XML text spell its first characters.
func rawLength(raw []byte, prefix string) (n int) {
	for len(prefix) > 0 {
		// Only a reference and a line end take other bytes than their character does.
		plain := raw[n : n+len(prefix)]
		for _, special := range [...]byte{'&', '\r'} {
			if i := bytes.IndexByte(plain, special); i >= 0 {
				plain = plain[:i]
			}
		}
		n, prefix = n+len(plain), prefix[len(plain):]
		_, size := utf8.DecodeRuneInString(prefix)
		switch {
		case size == 0:
		case raw[n] == '&':
			n += bytes.IndexByte(raw[n:], ';') + 1
		case bytes.HasPrefix(raw[n:], []byte("\r\n")):
			n += 2
		default:
			n++
		}
		prefix = prefix[size:]
	}
	return n
}

// escape writes text as UPPAAL does: unlike encoding/xml, it keeps line breaks.
func (s *splicer) escape(text string) string {
	for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\r", "&#13;"}, {"\n", s.newline}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}
