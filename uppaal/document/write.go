package document

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"muppa/ta"
	"muppa/uppaal/syntax"
)

// A writer turns an edit into splices.
type writer struct {
	splicer
	doc  *Document
	root *element
	edit Edit
}

// Append appends the file with the edit to out, in UTF-8. Queries that name a
// removed location read it as false; instanceOf says which names in them stand
// for processes of a template.
func (d *Document) Append(out []byte, edit Edit, instanceOf func(name string, template int) bool) ([]byte, error) {
	root, err := d.outline()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Path, err)
	}
	w := writer{splicer{source: d.source, newline: "\n"}, d, root, edit}
	if first := bytes.IndexByte(d.source, '\n'); first > 0 && d.source[first-1] == '\r' {
		w.newline = "\r\n"
	}
	if start, end := declaredEncoding(d.source); start < end && !bytes.EqualFold(d.source[start:end], []byte("utf-8")) {
		w.replace(start, end, "utf-8")
	}
	templates := root.all("template")
	for _, c := range edit {
		switch c.Template {
		case SystemSection: // written with the queries
		case Global:
			w.declare(root, root.last("imports"), d.Declaration, c.Text)
		default:
			w.change(templates[c.Template], c)
		}
	}
	w.forgetRemoved(instanceOf)
	return w.apply(out, 0, len(d.source)), nil
}

func (w *writer) declare(parent, after *element, old, text string) {
	if e := parent.last("declaration"); e != nil {
		w.setText(e, old, text)
	} else {
		w.insert(parent, after, "<declaration>"+w.escape(text)+"</declaration>")
	}
}

func (w *writer) change(parent *element, c Change) {
	t := w.doc.Templates[c.Template]
	switch c.Op {
	case SetDeclaration:
		w.declare(parent, parent.last("name", "parameter"), t.Declaration, c.Text)
	case SetEdge:
		w.setEdge(parent.all("transition")[c.Index], c)
	case RemoveEdge:
		w.remove(parent.all("transition")[c.Index])
	case AddEdge:
		w.addEdge(parent, c)
	case SetLocation:
		w.setLocation(parent.all("location", "branchpoint")[c.Index], &t.Locations[c.Index], c.Location)
	case AddLocation:
		last, l := parent.last("location"), c.Location
		name := fmt.Sprintf("<name%s>%s</name>", l.Position.moved(-10, -34), w.escape(l.Name))
		w.insert(parent, last, fmt.Sprintf(`<location id="%s"%s>%s%s</location>`,
			html.EscapeString(l.ID), l.Position.moved(0, 0), w.innerLead(last)+name, w.lead(last)))
	case RemoveLocation:
		w.remove(parent.all("location", "branchpoint")[c.Index])
		for i, e := range parent.all("transition") {
			if t.Edges[i].joins(c.Index) {
				w.remove(e)
			}
		}
	}
}

// moved returns the attributes for a point near p, none if p is unknown.
func (p Point) moved(dx, dy int) string {
	if !p.Known {
		return ""
	}
	return fmt.Sprintf(` x="%d" y="%d"`, p.X+dx, p.Y+dy)
}

const lineHeight = 17 // of a label in UPPAAL's editor

func (w *writer) label(kind, position, text string) string {
	return `<label kind="` + kind + `"` + position + ">" + w.escape(text) + "</label>"
}

func (w *writer) setLabel(parent *element, kind, position, old, text string) {
	switch labels := parent.labels(kind); {
	case old == text:
	case text == "":
		w.remove(labels...)
	case len(labels) > 0:
		w.setLabels(labels, kind, text)
	default:
		w.insert(parent, parent.last("name", "source", "target", "label"), w.label(kind, position, text))
	}
}

// setLabels puts a text in the label that counts, and removes any other that would
// then count too.
func (w *writer) setLabels(labels []*element, kind, text string) {
	said := slices.DeleteFunc(slices.Clone(labels), func(l *element) bool { return syntax.IsBlank(l.text) })
	if len(said) == 0 {
		said = labels[len(labels)-1:]
	}
	last := said[len(said)-1]
	w.setText(last, last.text, text)
	if kind == "select" || syntax.IsBlank(text) {
		w.remove(said[:len(said)-1]...)
	}
}

func (w *writer) setLocation(e *element, old, l *Location) {
	w.setLabel(e, "invariant", l.Position.moved(-10, lineHeight), old.Invariant, l.Invariant)
	if l.Urgency == old.Urgency {
		return
	}
	w.remove(e.all("urgent", "committed")...)
	if l.Urgency != ta.Plain {
		w.insert(e, e.last("name", "label"), [...]string{ta.Urgent: "<urgent/>", ta.Committed: "<committed/>"}[l.Urgency])
	}
}

func (w *writer) reference(tag string, template, location int) string {
	return "<" + tag + ` ref="` + html.EscapeString(w.doc.LocationAfter(w.edit, template, location).ID) + `"/>`
}

// middle returns a point for the labels of an edge.
func (w *writer) middle(c Change) Point {
	if len(c.Edge.Nails) > 0 {
		return c.Edge.Nails[0]
	}
	from, to := w.doc.LocationAfter(w.edit, c.Template, c.Edge.Source), w.doc.LocationAfter(w.edit, c.Template, c.Edge.Target)
	return Point{(from.Position.X + to.Position.X) / 2, (from.Position.Y + to.Position.Y) / 2, from.Position.Known && to.Position.Known}
}

func (w *writer) setEdge(e *element, c Change) {
	old := &w.doc.Templates[c.Template].Edges[c.Index]
	if end := e.all("source")[0]; old.Source != c.Edge.Source {
		w.replace(end.start, end.end, w.reference("source", c.Template, c.Edge.Source))
	}
	if end := e.all("target")[0]; old.Target != c.Edge.Target {
		w.replace(end.start, end.end, w.reference("target", c.Template, c.Edge.Target))
	}
	for i, kind := range labelKinds() {
		w.setLabel(e, kind, w.middle(c).moved(0, (i-2)*lineHeight), old.Text(kind), c.Edge.Text(kind))
	}
}

func (w *writer) addEdge(parent *element, c Change) {
	last := parent.last("init", "transition")
	if c.Index != None {
		original := parent.all("transition")[c.Index]
		w.insert(parent, original, w.copyEdge(original, c))
		return
	}
	children := []string{"<transition>", w.reference("source", c.Template, c.Edge.Source), w.reference("target", c.Template, c.Edge.Target)}
	for i, kind := range labelKinds() {
		if text := c.Edge.Text(kind); text != "" {
			children = append(children, w.label(kind, w.middle(c).moved(0, (i-3)*lineHeight), text))
		}
	}
	for _, nail := range c.Edge.Nails {
		children = append(children, "<nail"+nail.moved(0, 0)+"/>")
	}
	w.insert(parent, last, strings.Join(children, w.innerLead(last))+w.lead(last)+"</transition>")
}

// copyEdge returns an edited copy of a transition without its id, which must stay unique.
func (w *writer) copyEdge(original *element, c Change) string {
	clone := *w
	clone.splices = nil
	clone.setEdge(original, c)
	tag := "<transition"
	for _, a := range original.Attr {
		if a.Name.Local != "id" {
			tag += " " + a.Name.Local + `="` + html.EscapeString(a.Value) + `"`
		}
	}
	return string(clone.apply([]byte(tag+">"), original.contentStart, original.end))
}

// forgetRemoved writes the system section and the queries, in which the name of
// a removed location would stop UPPAAL.
func (w *writer) forgetRemoved(instanceOf func(name string, template int) bool) {
	forget := func(text string) string {
		for _, c := range w.edit {
			if c.Op == RemoveLocation {
				name := w.doc.Templates[c.Template].Locations[c.Index].Title()
				text = syntax.ReplaceMembers(text, name, "false", func(p string) bool { return instanceOf(p, c.Template) })
			}
		}
		return text
	}
	if !slices.ContainsFunc(w.edit, func(c Change) bool { return c.Op == RemoveLocation || c.Template == SystemSection }) {
		return
	}
	w.setText(w.root.last("system"), w.doc.System, forget(w.doc.WithDeclarations(w.edit).System))
	queries := w.doc.Queries
	for _, list := range w.root.all("queries") {
		for _, query := range list.all("query") {
			if formulas := query.all("formula"); len(formulas) > 0 {
				w.setText(formulas[0], queries[0], forget(queries[0]))
			}
			queries = queries[1:]
		}
	}
}
