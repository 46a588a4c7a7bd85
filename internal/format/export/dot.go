// Package export writes models for other tools: as one process for TChecker,
// which then decides the same question as muppa, and as drawings for Graphviz.
package export

import (
	"fmt"
	"strings"
	"unicode"

	"muppa/ta"
	"muppa/uppaal/document"
)

// DOT returns a Graphviz graph with a box for each template. It reads only the
// templates' texts, so they may use any feature of UPPAAL.
func DOT(templates []*document.Template) []byte {
	out := []byte("digraph model {\n\tgraph [fontname=Helvetica]\n" +
		"\tnode [fontname=Helvetica, fontsize=11]\n\tedge [fontname=Helvetica, fontsize=10]\n")
	for t, template := range templates {
		title := template.Name
		if parameters := strings.TrimSpace(template.Parameters); parameters != "" {
			title += "(" + parameters + ")"
		}
		out = fmt.Appendf(out, "\tsubgraph cluster_%d {\n\t\tlabel=%s\n", t, label(title))
		for i, l := range template.Locations {
			attributes := "label=" + label(l.Name, l.Invariant, [...]string{ta.Urgent: "(urgent)", ta.Committed: "(committed)"}[l.Urgency])
			if l.Branchpoint {
				attributes += ", shape=point, width=0.12"
			} else if i == template.Initial {
				attributes += ", peripheries=2"
			}
			out = fmt.Appendf(out, "\t\tt%d_%d [%s]\n", t, i, attributes)
		}
		for _, e := range template.Edges {
			out = fmt.Appendf(out, "\t\tt%d_%d -> t%d_%d [label=%s]\n", t, e.Source, t, e.Target, label(e.Select, e.Guard, e.Sync, e.Update))
		}
		out = append(out, "\t}\n"...)
	}
	return append(out, "}\n"...)
}

// maxQuoted stays below the 16 KB that Graphviz reads as one quoted string.
const maxQuoted = 4096

// label quotes the lines of some texts so that Graphviz shows them as they are.
func label(texts ...string) string {
	var lines []string
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	var b strings.Builder
	b.WriteByte('"')
	opened := 0
	for _, r := range strings.Join(lines, "\n") {
		if b.Len()-opened > maxQuoted {
			b.WriteString(`" + "`)
			opened = b.Len()
		}
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '&': // Graphviz reads entities even in a plain label
			b.WriteString("&amp;")
		case unicode.IsControl(r):
			b.WriteByte(' ')
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}
