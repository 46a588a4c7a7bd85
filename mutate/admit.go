package mutate

import (
	"fmt"
	"slices"

	"muppa/uppaal/document"
	"muppa/uppaal/syntax"
)

// UPPAAL checks every text of a file, also those that no process runs and muppa does
// not compile. So the rules here, which span the file, are read from its syntax.

// admits returns an error if UPPAAL would refuse an edit that muppa compiles.
func (s *subject) admits(edit document.Edit) error {
	for _, c := range edit {
		if c.Op == document.AddEdge && c.Index == document.None && s.undirected() {
			return fmt.Errorf("%s: synchronisations with and without ! or ? cannot be mixed", s.model.Document.Path)
		}
	}
	return s.model.Admits(s.ctx, edit)
}

func hasUndirectedSync(doc *document.Document) bool {
	return slices.ContainsFunc(doc.Templates, func(t *document.Template) bool {
		return slices.ContainsFunc(t.Edges, func(e document.Edge) bool {
			sync, _ := syntax.ParseSync(e.Sync)
			return sync != nil && sync.Direction == ""
		})
	})
}

// capability orders the kinds of channel: one can be passed for a parameter that has
// at most its own.
func capability(urgent, broadcast bool) int {
	switch {
	case urgent:
		return 0
	case broadcast:
		return 1
	default:
		return 2
	}
}

// passings finds the parameters for which names are passed. It ignores scopes, and so
// may find too many.
type passings struct {
	parameters map[string][][]*syntax.Variable // of the functions, templates and instances with a name
	typedefs   map[string][]*syntax.Variable
	arguments  map[string][]passing // by the name that an argument starts with
}

type passing struct {
	callee   string
	position int
}

func (s *subject) findPassings() *passings {
	doc := s.model.Document
	p := &passings{map[string][][]*syntax.Variable{}, map[string][]*syntax.Variable{}, map[string][]passing{}}
	texts, labels := []string{doc.Declaration, doc.Instantiation, doc.System}, []string(nil)
	for _, t := range doc.Templates {
		parameters, _ := syntax.ParseParams(t.Parameters)
		p.parameters[t.Name], texts = append(p.parameters[t.Name], parameters), append(texts, t.Declaration)
		for _, l := range t.Locations {
			labels = append(labels, l.Invariant)
		}
		for _, e := range t.Edges {
			labels = append(labels, e.Guard, e.Update)
			if sync, _ := syntax.ParseSync(e.Sync); sync != nil {
				p.addCalls(sync.Channel)
			}
		}
	}
	for _, label := range labels {
		p.addCalls(s.parseList(label)...)
	}
	for _, text := range texts {
		decls, _, _ := syntax.ParseDeclsContext(s.ctx, text)
		for _, d := range decls {
			p.addDecl(d)
		}
	}
	return p
}

func (p *passings) addDecl(d *syntax.Decl) {
	p.addCalls(d.Expressions()...)
	for _, v := range d.Variables {
		switch d.Kind {
		case syntax.Function, syntax.Instance:
			p.parameters[v.Name] = append(p.parameters[v.Name], d.Params)
		case syntax.Typedef:
			p.typedefs[v.Name] = append(p.typedefs[v.Name], v)
		default:
		}
	}
}

func (p *passings) addCalls(list ...*syntax.Expr) {
	for _, e := range list {
		for i, argument := range e.List {
			if root := argument.Root(); e.Kind == syntax.Call && root.Kind == syntax.Name {
				p.arguments[root.Text] = append(p.arguments[root.Text], passing{e.X.Text, i})
			}
		}
		p.addCalls(e.Operands()...)
	}
}

// allow reports whether a channel that is passed with one capability can be passed
// with another. A callee that is not known, such as a chart, allows no change.
func (p *passings) allow(channel string, before, after int) bool {
	for _, use := range p.arguments[channel] {
		known := p.parameters[use.callee]
		if known == nil && before != after {
			return false
		}
		for _, parameters := range known {
			if use.position < len(parameters) && p.takes(parameters[use.position], before) && !p.takes(parameters[use.position], after) {
				return false
			}
		}
	}
	return true
}

// takes reports whether a parameter is for channels with a capability. That of an
// array must be the same.
func (p *passings) takes(parameter *syntax.Variable, given int) bool {
	var urgent, broadcast, array bool
	for seen := 0; seen <= len(p.typedefs); seen++ {
		t := parameter.Type
		urgent, broadcast, array = urgent || t.Urgent, broadcast || t.Broadcast, array || len(parameter.Sizes) > 0
		if wanted := capability(urgent, broadcast); t.Name == "chan" {
			return given == wanted || given > wanted && !array
		}
		if p.typedefs[t.Name] == nil {
			break
		}
		parameter = p.typedefs[t.Name][0]
	}
	return false
}
