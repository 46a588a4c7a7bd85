package compile

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"muppa/ta"
	"muppa/ta/expr"
	"muppa/uppaal/document"
)

// maxVariants bounds the programs kept for edits to declarations, which are as
// large as the model. Only TAD's is used more than once or twice.
const maxVariants = 8

type variant struct {
	program *Program
	err     error
}

// Apply returns the network of the document with an edit, which shares all that
// the edit does not touch. It fails if the result is ill-typed, or if the edit
// brings in something unsupported.
func (p *Program) Apply(edit document.Edit) (*ta.Network, error) {
	return p.ApplyContext(context.Background(), edit)
}

// ApplyContext is [Program.Apply], but gives up with the cause of the context when
// that ends.
func (p *Program) ApplyContext(ctx context.Context, edit document.Edit) (_ *ta.Network, err error) {
	defer recoverInterruption(&err)
	start, err := p.redeclared(ctx, edit)
	if err != nil {
		return nil, err
	}
	b := builder{ctx: ctx, Program: start, edit: edit}
	var changes []ta.Change
	for _, at := range p.touchedBy(edit) {
		for _, process := range start.header.instances[at.template] {
			b.found = nil
			location := b.location(process, at.location)
			changes = append(changes, ta.Change{Place: ta.Place{Process: process.id, Location: ta.LocationID(at.location)}, Location: location})
			if err := p.worsened(p.unsupported[process.id], b.found); err != nil {
				return nil, err
			}
		}
	}
	if err := b.errors.err(p.Document.Path); err != nil {
		return nil, err
	}
	network := start.Network.Edit(changes)
	if sets := start.sets &^ b.broken; sets != 0 && network != start.Network.Origin() {
		network.SetSymmetry(p.symmetryOfEdit(start.header, start.header.prove(ctx, sets, network), network))
	}
	return network, nil
}

// symmetryOfEdit returns the symmetry of an edit with some declarations and some of p's
// sets. It is p's own wherever it can be.
func (p *Program) symmetryOfEdit(h *header, sets expr.Sets, edit *ta.Network) *ta.Symmetry {
	if sets == p.sets && edit.Origin() == p.Network.Origin() {
		return p.Network.Symmetry()
	}
	return h.symmetryOf(sets, edit)
}

// worsened returns what an edit has made unsupported, if it is graver than what was.
func (p *Program) worsened(before, after *Unsupported) error {
	if graver(before, after) == before {
		return nil
	}
	return after.in(p.Document.Path)
}

// A node is a location of a template.
type node struct{ template, location int }

// touchedBy returns the locations that an edit alters, or whose edges it does.
func (p *Program) touchedBy(edit document.Edit) []node {
	nodes := make([]node, 0, 2*len(edit))
	for _, c := range edit {
		if c.Op != document.SetDeclaration {
			for _, location := range p.touched(c) {
				nodes = append(nodes, node{c.Template, location})
			}
		}
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(a.template-b.template, a.location-b.location) })
	return slices.Compact(nodes)
}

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
func (p *Program) redeclared(ctx context.Context, edit document.Edit) (start *Program, err error) {
	start = p
	for _, c := range edit {
		if c.Op == document.SetDeclaration && err == nil {
			start, err = start.variant(ctx, c)
		}
	}
	return start, err
}

// variant returns the program compiled again with one other declaration.
func (p *Program) variant(ctx context.Context, c document.Change) (*Program, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if v, ok := p.variants[c]; ok {
		return v.program, v.err
	}
	v := variant{}
	v.program, v.err = new(Cache).compile(ctx, p.Document.WithDeclarations(document.Edit{c}))
	if v.err == nil {
		for i, after := range v.program.unsupported {
			v.err = cmp.Or(v.err, p.worsened(p.unsupported[i], after))
		}
		v.program.keepSetsOf(p)
		v.program.Network = v.program.Network.Rebase(p.Network)
	}
	if p.variants == nil || len(p.variants) == maxVariants {
		p.variants = map[document.Change]variant{}
	}
	p.variants[c] = v
	return v.program, v.err
}

// keepSetsOf narrows the symmetry of a new variant to that of its base, for which the
// requirements were found symmetric.
func (p *Program) keepSetsOf(base *Program) {
	p.sets &= base.sets
	if p.sets != 0 && !reflect.DeepEqual(p.header.symmetry(p.sets, nil), base.header.symmetry(p.sets, nil)) {
		p.sets = 0 // the numbers stand for other sets
	}
	p.Network.SetSymmetry(p.header.symmetryOf(p.sets, p.Network))
}
