package rig

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// Sketch returns the XML of a model. A template is its name and then one part a line:
//
//	P
//	Busy: x <= 3
//	Done: urgent
//	Idle -> Busy; i : int[0,1]; x > 1; go!; x = 0
//
// An edge may end after any of its labels. The first location named is the initial one.
func Sketch(declarations, system string, templates ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "<nta><declaration>%s</declaration>\n", html.EscapeString(declarations))
	for _, t := range templates {
		sketchTemplate(&b, strings.Split(strings.TrimSpace(t), "\n"))
	}
	fmt.Fprintf(&b, "<system>system %s;</system></nta>", html.EscapeString(system))
	return b.String()
}

func sketchTemplate(b *strings.Builder, lines []string) {
	label := func(kind, text string) string {
		return `<label kind="` + kind + `">` + html.EscapeString(strings.TrimSpace(text)) + "</label>"
	}
	var names []string
	named := func(name string) string {
		if name = strings.TrimSpace(name); !slices.Contains(names, name) {
			names = append(names, name)
		}
		return name
	}
	var edges strings.Builder
	details := map[string]string{}
	for _, line := range lines[1:] {
		parts := strings.Split(line, ";")
		if source, target, isEdge := strings.Cut(parts[0], "->"); isEdge {
			fmt.Fprintf(&edges, `<transition><source ref="%s"/><target ref="%s"/>`, named(source), named(target))
			for i, text := range parts[1:] {
				edges.WriteString(label([...]string{"select", "guard", "synchronisation", "assignment"}[i], text))
			}
			edges.WriteString("</transition>\n")
		} else if name, detail, _ := strings.Cut(line, ": "); detail == "urgent" || detail == "committed" {
			details[named(name)] += "<" + detail + "/>"
		} else {
			details[named(name)] += label("invariant", detail)
		}
	}
	fmt.Fprintf(b, "<template><name>%s</name>\n", lines[0])
	for _, name := range names {
		fmt.Fprintf(b, "<location id=\"%s\"><name>%[1]s</name>%s</location>\n", name, details[name])
	}
	fmt.Fprintf(b, "<init ref=\"%s\"/>\n%s</template>\n", names[0], &edges)
}
