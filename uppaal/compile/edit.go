package compile

import (
	"errors"
	"slices"

	"muppa/ta"
	"muppa/uppaal/document"
)

type variant struct {
	program *Program
	err     error
}

// Apply returns the network of the document with an edit, which shares all that
// the edit does not touch. It fails if the result is ill-typed, or has a
// construct that UPPAAL leaves undefined where the program has none.
func (p *Program) Apply(edit document.Edit) (*ta.Network, error) {
	start, err := p.redeclared(edit)
	if err != nil {
		return nil, err
	}
	b := builder{Program: start, edit: edit}
	var changes []ta.Change
	for _, c := range edit {
		if c.Op == document.SetDeclaration {
			continue
		}
		touched := p.touched(c)
		for _, process := range start.header.processes {
			for i := 0; process.template == c.Template && i < len(touched); i++ {
				place := ta.Place{Process: process.id, Location: ta.LocationID(touched[i])}
				if !slices.ContainsFunc(changes, func(o ta.Change) bool { return o.Place == place }) {
					changes = append(changes, ta.Change{Place: place, Location: b.location(process, touched[i])})
				}
			}
		}
	}
	if len(b.errors) > 0 {
		return nil, b.errors.err(p.Document.Path)
	}
	if b.found != nil && b.found.Undefined && !p.undefined() {
		return nil, b.found
	}
	return start.Network.Edit(changes), nil
}

func (p *Program) undefined() bool {
	var u *Unsupported
	return errors.As(p.Unsupported(&ta.Reading{}), &u) && u.Undefined
}

// touched returns the locations that a change alters, or whose edges it does.
func (p *Program) touched(c document.Change) []int {
	edges := p.Document.Templates[c.Template].Edges
	switch c.Op {
	case document.SetEdge:
		return []int{edges[c.Index].Source, c.Edge.Source}
	case document.AddEdge:
		return []int{c.Edge.Source}
	case document.RemoveEdge:
		return []int{edges[c.Index].Source}
	case document.RemoveLocation:
		var sources []int
		for _, e := range edges {
			if e.Target == c.Index && e.Source != c.Index {
				sources = append(sources, e.Source)
			}
		}
		return sources
	default:
		return []int{c.Index}
	}
}

// redeclared returns the program with the declarations that an edit sets.
func (p *Program) redeclared(edit document.Edit) (start *Program, err error) {
	start = p
	for _, c := range edit {
		if c.Op == document.SetDeclaration && err == nil {
			start, err = start.variant(c)
		}
	}
	return start, err
}

// variant returns the program compiled again with one other declaration.
func (p *Program) variant(c document.Change) (*Program, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if v, ok := p.variants[c]; ok {
		return v.program, v.err
	}
	v := variant{}
	if v.program, v.err = p.cache.Compile(p.Document.WithDeclarations(document.Edit{c})); v.err == nil {
		if v.program.undefined() && !p.undefined() {
			v.err = v.program.Unsupported(&ta.Reading{})
		}
		v.program.Network = v.program.Network.Rebase(p.Network)
	}
	if p.variants == nil {
		p.variants = map[document.Change]variant{}
	}
	p.variants[c] = v
	return v.program, v.err
}
