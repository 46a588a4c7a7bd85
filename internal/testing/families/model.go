// Package families generates UPPAAL models of any size for scaling benchmarks:
// three well-known protocols as networks of n processes, and one open automaton
// with a given number of locations.
//
// Every generator takes a scale that multiplies each clock constant and changes
// nothing else, so a zone-based algorithm should cost the same at every scale.
package families

import (
	"fmt"
	"image"
	"strconv"

	"github.com/beevik/etree"
)

const (
	// maxScale keeps every scaled constant well inside UPPAAL's 32-bit clock bounds.
	maxScale = 100_000
	// maxProcesses keeps process ids inside UPPAAL's default integer range.
	maxProcesses = 30_000

	// Distances in the drawing, all multiples of the editor's grid.
	lineHeight = 17
	cellWidth  = 14 * lineHeight
	cellHeight = 10 * lineHeight

	doctype = `DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' ` +
		`'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'`
)

type model struct {
	declaration string
	templates   []template
	system      string
	queries     []query
}

// A template starts in its first location.
type template struct {
	name, parameter, declaration string
	locations                    []location
	edges                        []edge
}

type location struct {
	name, invariant string
	committed       bool
	at              image.Point
}

type edge struct {
	from, to                    int // indices into the template's locations
	choice, guard, sync, update string
	nails                       []image.Point
}

type query struct{ formula, comment string }

// cell gives the point at a column and row of the drawing.
func cell(column, row float64) image.Point {
	return image.Pt(int(column*cellWidth), int(row*cellHeight))
}

func via(nails ...image.Point) []image.Point { return nails }

// checkSize refuses a size outside [2, limit] or a scale outside [1, maxScale].
func checkSize(family string, size, limit, scale int) error {
	if size < 2 || size > limit {
		return fmt.Errorf("%s: size %d is not between 2 and %d", family, size, limit)
	}
	if scale < 1 || scale > maxScale {
		return fmt.Errorf("%s: scale %d is not between 1 and %d", family, scale, maxScale)
	}
	return nil
}

func (m model) xml() ([]byte, error) {
	doc := etree.NewDocument()
	doc.WriteSettings.CanonicalText = true
	doc.CreateProcInst("xml", `version="1.0" encoding="utf-8"`)
	doc.CreateDirective(doctype)
	nta := doc.CreateElement("nta")
	addText(nta, "declaration", m.declaration)
	firstID := 0
	for _, t := range m.templates {
		t.write(nta.CreateElement("template"), firstID)
		firstID += len(t.locations)
	}
	addText(nta, "system", m.system)
	queries := nta.CreateElement("queries")
	for _, q := range m.queries {
		el := queries.CreateElement("query")
		addText(el, "formula", q.formula)
		addText(el, "comment", q.comment)
	}
	doc.IndentTabs()
	return doc.WriteToBytes()
}

// write numbers the locations from firstID, since ids are unique in the whole file.
func (t template) write(parent *etree.Element, firstID int) {
	id := func(index int) string { return "id" + strconv.Itoa(firstID+index) }
	addText(parent, "name", t.name)
	addText(parent, "parameter", t.parameter)
	addText(parent, "declaration", t.declaration)
	for i, l := range t.locations {
		el := parent.CreateElement("location")
		el.CreateAttr("id", id(i))
		place(el, l.at)
		name := el.CreateElement("name")
		name.SetText(l.name)
		place(name, l.at.Add(image.Pt(lineHeight/2, -2*lineHeight)))
		addLabels(el, l.at.Add(image.Pt(lineHeight/2, lineHeight)), label{"invariant", l.invariant})
		if l.committed {
			el.CreateElement("committed")
		}
	}
	parent.CreateElement("init").CreateAttr("ref", id(0))
	for _, e := range t.edges {
		el := parent.CreateElement("transition")
		el.CreateElement("source").CreateAttr("ref", id(e.from))
		el.CreateElement("target").CreateAttr("ref", id(e.to))
		addLabels(el, t.middle(e).Sub(image.Pt(2*lineHeight, lineHeight)),
			label{"select", e.choice}, label{"guard", e.guard},
			label{"synchronisation", e.sync}, label{"assignment", e.update})
		for _, nail := range e.nails {
			place(el.CreateElement("nail"), nail)
		}
	}
}

// middle is the point half way between an edge's outermost nails, or else its ends.
func (t template) middle(e edge) image.Point {
	if n := len(e.nails); n > 0 {
		return e.nails[0].Add(e.nails[n-1]).Div(2)
	}
	return t.locations[e.from].at.Add(t.locations[e.to].at).Div(2)
}

type label struct{ kind, text string }

// addLabels stacks the labels that are not empty downwards from top.
func addLabels(parent *etree.Element, top image.Point, labels ...label) {
	for _, l := range labels {
		if l.text == "" {
			continue
		}
		el := parent.CreateElement("label")
		el.CreateAttr("kind", l.kind)
		el.SetText(l.text)
		place(el, top)
		top.Y += lineHeight
	}
}

func addText(parent *etree.Element, tag, text string) {
	if text != "" {
		parent.CreateElement(tag).SetText(text)
	}
}

func place(el *etree.Element, at image.Point) {
	el.CreateAttr("x", strconv.Itoa(at.X))
	el.CreateAttr("y", strconv.Itoa(at.Y))
}
