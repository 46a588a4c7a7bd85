package document

import (
	"slices"
)

// An Edit is a set of changes to a document, none of which conflicts
// with another. All its positions are those of the unedited document.
type Edit []Change

// An Op is a kind of change.
type Op uint8

// The kinds of change, with the fields that they use besides Template.
const (
	SetEdge        Op = iota // Index, Edge
	AddEdge                  // Edge; Index is an edge to copy the rest from, or None
	RemoveEdge               // Index
	SetLocation              // Index, Location
	AddLocation              // Location; Index is the number of locations before it
	RemoveLocation           // Index; its edges go with it
	SetDeclaration           // Text; Template may be Global or SystemSection
)

// Positions that are none of a template or edge.
const (
	None          = -1
	Global        = -2
	SystemSection = -3
)

// A Change is one step of an edit.
type Change struct {
	Op       Op
	Template int
	Index    int
	Edge     *Edge
	Location *Location
	Text     string
}

// DeclarationOf returns the declarations of a template, [Global] or [SystemSection].
func (d *Document) DeclarationOf(template int) string {
	switch template {
	case Global:
		return d.Declaration
	case SystemSection:
		return d.System
	default:
		return d.Templates[template].Declaration
	}
}

// WithDeclarations returns the texts of d with the declarations that the edit
// sets. The result cannot be written.
func (d *Document) WithDeclarations(edit Edit) *Document {
	edited := *d
	edited.Templates = slices.Clone(d.Templates)
	for _, c := range edit {
		switch {
		case c.Op != SetDeclaration:
		case c.Template == Global:
			edited.Declaration = c.Text
		case c.Template == SystemSection:
			edited.System = c.Text
		default:
			t := *d.Templates[c.Template]
			t.Declaration, edited.Templates[c.Template] = c.Text, &t
		}
	}
	return &edited
}

// Join returns both edits as one. It fails if they change the same thing, or if
// one needs what the other removes.
func (d *Document) Join(a, b Edit) (Edit, bool) {
	joined := slices.Clone(a)
	for _, c := range b {
		if slices.Contains(a, c) && c.Op == SetDeclaration {
			continue
		}
		if slices.ContainsFunc(a, func(o Change) bool { return d.conflict(c, o) || d.conflict(o, c) }) {
			return nil, false
		}
		joined = append(joined, c)
	}
	return joined, true
}

func (d *Document) conflict(c, o Change) bool {
	if c.Template != o.Template {
		return false
	}
	switch c.Op {
	case SetDeclaration, AddLocation:
		return o.Op == c.Op
	case SetEdge, RemoveEdge:
		return o.Op <= RemoveEdge && o.Index == c.Index
	case SetLocation:
		return (o.Op == SetLocation || o.Op == RemoveLocation) && o.Index == c.Index
	case RemoveLocation:
		return o.Op == RemoveLocation && o.Index == c.Index || o.Edge != nil && o.Edge.joins(c.Index) ||
			o.Op <= RemoveEdge && o.Index != None && d.Templates[c.Template].Edges[o.Index].joins(c.Index)
	default:
		return false
	}
}

// joins reports whether e starts or ends at a location.
func (e *Edge) joins(location int) bool { return e.Source == location || e.Target == location }

// LocationAfter returns a location of a template as the edit leaves it.
func (d *Document) LocationAfter(edit Edit, template, index int) *Location {
	for _, c := range edit {
		if c.Template == template && c.Location != nil && c.Index == index {
			return c.Location
		}
	}
	return &d.Templates[template].Locations[index]
}

// EdgeAfter returns an edge of a template as the edit leaves it, nil if it is gone.
func (d *Document) EdgeAfter(edit Edit, template, index int) *Edge {
	e := &d.Templates[template].Edges[index]
	for _, c := range edit {
		switch {
		case c.Template != template:
		case c.Op == RemoveEdge && c.Index == index, c.Op == RemoveLocation && e.joins(c.Index):
			return nil
		case c.Op == SetEdge && c.Index == index:
			e = c.Edge
		}
	}
	return e
}
