package compile

import (
	"fmt"
	"slices"

	"muppa/internal/format/text"
	"muppa/ta"
	"muppa/uppaal/syntax"
)

// Warnings returns, one line each, what may not mean to muppa what it meant to the
// model's author.
func (p *Program) Warnings() []string { return p.warnings() }

func (p *Program) findWarnings() (warnings []string) {
	doc := p.Document
	check := func(place, label string, list ...*syntax.Expr) {
		warnings = append(warnings, Source{File: doc.Path, Place: place, Text: label}.OldPrecedence(list...)...)
	}
	checkLabel := func(place func() string, label string) {
		if syntax.HasWordOperator(label) {
			list, _ := syntax.ParseList(label) // the model has compiled
			check(place(), label, list...)
		}
	}
	for _, d := range p.header.worded {
		check(d.source.Place, d.source.Text, d.list...)
	}
	for i, t := range doc.Templates {
		if p.Instances(i) == 0 {
			continue
		}
		place := func(edge bool, index int, kind string) string {
			if edge {
				return fmt.Sprintf("template %s, %s, %s", t.Name, t.EdgeTitle(index), kind)
			}
			return fmt.Sprintf("template %s, location %s, %s", t.Name, t.Locations[index].Title(), kind)
		}
		for _, d := range t.Dropped {
			warnings = append(warnings, fmt.Sprintf("%s: %s: the label %q is ignored, as in UPPAAL, since a second one of its kind follows",
				doc.Path, place(d.Edge, d.Index, d.Kind), text.OneLine(d.Text)))
		}
		for l := range t.Locations {
			checkLabel(func() string { return place(false, l, "invariant") }, t.Locations[l].Invariant)
		}
		for k := range t.Edges {
			e := &t.Edges[k]
			checkLabel(func() string { return place(true, k, "guard") }, e.Guard)
			if syntax.HasWordOperator(e.Sync) && !syntax.IsBlank(e.Sync) {
				sync, _ := syntax.ParseSync(e.Sync)
				check(place(true, k, "synchronisation"), e.Sync, sync.Channel)
			}
			checkLabel(func() string { return place(true, k, "assignment") }, e.Update)
		}
	}
	return append(warnings, p.MetaWarnings(&ta.Reading{})...)
}

// worded is the expressions of a text of declarations that has an operator such as "and".
type worded struct {
	source Source
	list   []*syntax.Expr
}

// maxPrecedenceWarnings is how many expressions of one text are named.
const maxPrecedenceWarnings = 20

// OldPrecedence returns a warning for each of some expressions of the source that meant
// something else in old releases of UPPAAL.
func (s Source) OldPrecedence(list ...*syntax.Expr) (warnings []string) {
	for _, e := range list {
		if old, differs := syntax.OldMeaning(s.Text, e); differs && len(warnings) < maxPrecedenceWarnings {
			cause := fmt.Sprintf("%q is read with today's precedence; in old releases of UPPAAL it meant %q", syntax.Fold(e.In(s.Text)), old)
			warnings = append(warnings, s.errorAt(e.Start, cause).summary())
		}
	}
	return warnings
}

// A metaVariable is the cells of one declared name, of which some are meta.
type metaVariable struct {
	name        string
	first, size int
}

// MetaWarnings names the meta variables that stay in the state under a reading.
func (p *Program) MetaWarnings(r *ta.Reading) (warnings []string) {
	transient := p.Network.Transient(r)
	for _, v := range p.header.meta {
		for cell := v.first; cell < v.first+v.size; cell++ {
			if _, reset := slices.BinarySearch(transient, int32(cell)); reset || !p.Network.Variables[cell].Meta {
				continue
			}
			warning := fmt.Sprintf("%s: the meta variable %s stays in the state, since its value from an earlier action may be used; UPPAAL gives that no meaning",
				p.Document.Path, v.name)
			if !slices.Contains(warnings, warning) { // each process of a template has it
				warnings = append(warnings, warning)
			}
			break
		}
	}
	return warnings
}
