package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"muppa/ta"
	"muppa/uppaal/document"
)

// A model is what the page can show of a document.
type model struct {
	declaration, system string
	automata            []*automaton
}

// An automaton is a template. Its edges name their ends by id, so that removing a
// location moves nothing else.
type automaton struct {
	Name      string     `json:"name"`
	Initial   string     `json:"initial"`
	Locations []location `json:"locations"`
	Edges     []edge     `json:"edges"`

	parameters, declaration string
}

type location struct {
	ID string `json:"id"`
	locationText
	At      *point           `json:"at,omitempty"`
	LabelAt map[string]point `json:"labelAt,omitempty"` // by the label's key in JSON
}

// locationText is what is compared of a location.
type locationText struct {
	Name      string `json:"name,omitempty"`
	Invariant string `json:"invariant,omitempty"`
	Kind      string `json:"kind,omitempty"` // urgent, committed or branchpoint
}

type edge struct {
	edgeText
	Nails   []point          `json:"nails,omitempty"`
	LabelAt map[string]point `json:"labelAt,omitempty"`
}

// edgeText is what is compared of an edge.
type edgeText struct {
	Source string `json:"source"`
	Target string `json:"target"`
	labels
}

type labels struct {
	Select string `json:"select,omitempty"`
	Guard  string `json:"guard,omitempty"`
	Sync   string `json:"synchronisation,omitempty"`
	Update string `json:"assignment,omitempty"`
}

type point [2]int

func modelOf(d *document.Document) *model {
	m := &model{declaration: d.Declaration, system: systemOf(d)}
	for t := range d.Templates {
		m.automata = append(m.automata, automatonOf(d, t, nil))
	}
	return m
}

// edited returns m, the model of d, with an edit. It shares what the edit leaves alone.
func (m *model) edited(d *document.Document, edit document.Edit) *model {
	d = d.WithDeclarations(edit)
	edited := &model{d.Declaration, systemOf(d), slices.Clone(m.automata)}
	for _, c := range edit {
		if t := c.Template; t >= 0 && edited.automata[t] == m.automata[t] {
			edited.automata[t] = automatonOf(d, t, edit)
		}
	}
	return edited
}

func systemOf(d *document.Document) string {
	if strings.TrimSpace(d.Instantiation) == "" {
		return d.System
	}
	return d.Instantiation + "\n" + d.System
}

func automatonOf(d *document.Document, template int, edit document.Edit) *automaton {
	t := d.Templates[template]
	a := &automaton{
		Name: t.Name, parameters: t.Parameters, declaration: t.Declaration,
		Locations: make([]location, 0, len(t.Locations)+1), Edges: make([]edge, 0, len(t.Edges)+1),
	}
	id := func(i int) string { return d.LocationAfter(edit, template, i).ID }
	addEdge := func(e *document.Edge) {
		trim := strings.TrimSpace
		added := edge{edgeText: edgeText{id(e.Source), id(e.Target), labels{trim(e.Select), trim(e.Guard), trim(e.Sync), trim(e.Update)}}}
		for _, nail := range e.Nails {
			if nail.Known {
				added.Nails = append(added.Nails, point{nail.X, nail.Y})
			}
		}
		a.Edges = append(a.Edges, added)
	}
	if t.Initial >= 0 {
		a.Initial = id(t.Initial)
	}
	for i := range t.Locations {
		if !slices.ContainsFunc(edit, func(c document.Change) bool {
			return c.Op == document.RemoveLocation && c.Template == template && c.Index == i
		}) {
			a.Locations = append(a.Locations, locationOf(d.LocationAfter(edit, template, i)))
		}
	}
	for i := range t.Edges {
		if e := d.EdgeAfter(edit, template, i); e != nil {
			addEdge(e)
		}
	}
	for _, c := range edit {
		if c.Template == template && c.Op == document.AddLocation {
			a.Locations = append(a.Locations, locationOf(c.Location))
		} else if c.Template == template && c.Op == document.AddEdge {
			addEdge(c.Edge)
		}
	}
	return a
}

func locationOf(l *document.Location) location {
	made := location{ID: l.ID, Name: l.Name, Invariant: strings.TrimSpace(l.Invariant)}
	made.Kind = [...]string{ta.Urgent: "urgent", ta.Committed: "committed"}[l.Urgency]
	if l.Branchpoint {
		made.Kind = "branchpoint"
	}
	if l.Position.Known {
		made.At = &point{l.Position.X, l.Position.Y}
	}
	return made
}

// placeLabels reads where the labels lie from the XML of d, whose model m is. A
// document does not keep that, since only a drawing needs it.
func (m *model) placeLabels(d *document.Document) {
	tree := etree.NewDocument()
	if xml, err := d.Append(nil, nil, nil); err != nil || tree.ReadFromBytes(xml) != nil {
		return // the page then places the labels itself
	}
	for t, template := range tree.Root().SelectElements("template") {
		locations, edges := m.automata[t].Locations, m.automata[t].Edges
		for e := range template.ChildElementsSeq() {
			switch e.Tag {
			case "location", "branchpoint":
				locations[0].LabelAt, locations = labelPositions(e), locations[1:]
			case "transition":
				edges[0].LabelAt, edges = labelPositions(e), edges[1:]
			}
		}
	}
}

func labelPositions(parent *etree.Element) map[string]point {
	positions := map[string]point{}
	for e := range parent.ChildElementsSeq() {
		x, errX := strconv.Atoi(e.SelectAttrValue("x", ""))
		y, errY := strconv.Atoi(e.SelectAttrValue("y", ""))
		if errX == nil && errY == nil && e.Tag != "nail" {
			positions[e.SelectAttrValue("kind", e.Tag)] = point{x, y}
		}
	}
	return positions
}
