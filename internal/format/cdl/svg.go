package cdl

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

const (
	stateRadius = 28
	ink         = "#1f2933"
	faint       = "#66717e"
	alarm       = "#b3261e"
)

// svgStyle colours the parts of a label as UPPAAL's editor does.
const svgStyle = `
text { font: 13px monospace; fill: ` + ink + ` }
circle, polyline { fill: none; stroke: ` + ink + `; stroke-width: 1.3; stroke-linejoin: round }
circle { fill: #f1f4f8 }
polyline { marker-end: url(#ink) }
circle.reject { fill: #fdecea; stroke: ` + alarm + ` }
polyline.reject { stroke: ` + alarm + `; marker-end: url(#alarm) }
.title { font-size: 16px; font-weight: bold }
.state { font-size: 11px; text-anchor: middle }
.note { fill: ` + faint + ` }
.guard { fill: #1b7a34 }
.assignment { fill: #1d4ed8 }
`

// WriteSVG draws the observer's edges as composed, with a legend of the conventions that they rely on.
// The picture refers to no other file.
func (o *Observer) WriteSVG(w io.Writer) error {
	legend := []string{
		"An event with no enabled edge changes nothing.",
		"An enabled edge into reject beats any other.",
		"An edge with no event fires as soon as its guard holds.",
	}
	arrows := o.svgArrows()
	d := o.layOut(arrows)
	size := point{
		max(d.size.x, 2*margin+len(legend[2])*charWidth, 2*margin+len(o.Name)*charWidth*4/3),
		d.size.y + len(legend)*textHeight + padding,
	}

	doc := etree.NewDocument()
	svg := doc.CreateElement("svg")
	setAttrs(svg, "xmlns", "http://www.w3.org/2000/svg", "viewBox", fmt.Sprintf("0 0 %d %d", size.x, size.y),
		"width", strconv.Itoa(size.x), "height", strconv.Itoa(size.y))
	svg.CreateElement("title").SetText("Observer of " + o.Name)
	svg.CreateElement("style").SetText(svgStyle)
	addArrowhead(svg, "ink", ink)
	addArrowhead(svg, "alarm", alarm)
	setAttrs(svg.CreateElement("rect"), "width", "100%", "height", "100%", "fill", "white")

	addText(svg, label{"title", o.Name, point{margin, padding}})
	initial := d.states[o.Initial]
	addLine(svg, "initial", []point{{initial.x - 2*stateRadius, initial.y - 3*stateRadius/2}, initial})
	for _, a := range arrows {
		points := append(append([]point{d.states[a.from]}, a.bends...), d.states[a.to])
		addLine(svg, o.svgClass(a.to), points)
		for _, l := range a.labels {
			addText(svg, l)
		}
	}
	for state, p := range d.states {
		setAttrs(svg.CreateElement("circle"), "class", o.svgClass(state),
			"cx", strconv.Itoa(p.x), "cy", strconv.Itoa(p.y), "r", strconv.Itoa(stateRadius))
		addText(svg, label{"state", o.States[state], point{p.x, p.y - textHeight/2}})
		if caption := o.caption(state); caption != "" {
			addText(svg, label{"note", caption, point{p.x + padding, p.y - stateRadius - textHeight}})
		}
	}
	for i, line := range legend {
		addText(svg, label{"note", line, point{margin, d.size.y + (i-1)*textHeight}})
	}
	return writeXML(w, doc)
}

// svgArrows makes one arrow of all the edges that differ only in their event.
func (o *Observer) svgArrows() []*arrow {
	var shapes []Edge
	events := map[Edge]eventSet{}
	for _, e := range o.Edges {
		shape := e
		shape.Event = min(e.Event, 0) // keeps NoEvent apart
		set, ok := events[shape]
		if !ok {
			shapes = append(shapes, shape)
		}
		if e.Event != NoEvent {
			set = set.with(e.Event)
		}
		events[shape] = set
	}
	arrows := make([]*arrow, len(shapes))
	for i, e := range shapes {
		a := &arrow{from: e.From, to: e.To}
		a.label("event", events[e].format(o.events))
		a.label("guard", e.Guard.guard(clockName))
		if e.Reset {
			a.label("assignment", clockName+" := 0")
		}
		arrows[i] = a
	}
	return arrows
}

func (o *Observer) svgClass(state int) string {
	if state == o.Reject {
		return "reject"
	}
	return "plain"
}

// addLine draws an arrow whose last point is the centre of a state. It stops at the state's rim.
func addLine(svg *etree.Element, class string, points []point) {
	last := len(points) - 1
	var b strings.Builder
	for _, p := range points[:last] {
		fmt.Fprintf(&b, "%d,%d ", p.x, p.y)
	}
	centre, before := points[last], points[last-1]
	sin, cos := math.Sincos(math.Atan2(float64(before.y-centre.y), float64(before.x-centre.x)))
	fmt.Fprintf(&b, "%.1f,%.1f", float64(centre.x)+stateRadius*cos, float64(centre.y)+stateRadius*sin)
	setAttrs(svg.CreateElement("polyline"), "class", class, "points", b.String())
}

func addText(svg *etree.Element, l label) {
	const ascent = 12
	text := place(svg.CreateElement("text"), point{l.at.x, l.at.y + ascent})
	text.CreateAttr("class", l.kind)
	text.SetText(l.text)
}

func addArrowhead(svg *etree.Element, id, colour string) {
	marker := svg.CreateElement("marker")
	setAttrs(marker, "id", id, "markerWidth", "8", "markerHeight", "6", "refX", "8", "refY", "3", "orient", "auto")
	setAttrs(marker.CreateElement("path"), "d", "M0,0 L8,3 L0,6 z", "fill", colour)
}

// setAttrs takes names and values in turn.
func setAttrs(e *etree.Element, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		e.CreateAttr(pairs[i], pairs[i+1])
	}
}
