package pool

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"muppa/internal/format/folder"
	"muppa/mutate"
	"muppa/uppaal"
	"muppa/uppaal/document"
)

// yieldedByBase judges the files of a folder whose manifest has no checksums: a mutant
// is unedited if the stored base yields it again. Nothing can be said of mutants.csv,
// which is taken to be muppa's.
func yieldedByBase(ctx context.Context, _ string, m *folder.Manifest) func(name string, content []byte) bool {
	var base *uppaal.Model
	var edits []map[string]document.Edit
	if m.Base != nil {
		base, _ = new(uppaal.Loader).ParseContext(ctx, m.Base.Name, []byte(m.Base.XML)) // one that does not load yields nothing
	}
	if base != nil {
		for _, o := range optionsBehind(m.Mutants) {
			edits = append(edits, editsByID(ctx, base, o))
		}
	}
	return func(name string, content []byte) bool {
		return name == csvName || slices.ContainsFunc(edits, func(byID map[string]document.Edit) bool {
			return yields(base, byID, strings.TrimSuffix(name, ".xml"), content)
		})
	}
}

var addedOutput = regexp.MustCompile(`add an edge [^;]* with ([^;]*)!`)

// optionsBehind returns the options that may have made some mutants. A manifest does
// not hold them.
func optionsBehind(mutants []mutate.Mutant) (list []mutate.Options) {
	var operators []string
	actions := []string{""}
	for _, op := range mutate.Operators() {
		if slices.ContainsFunc(mutants, func(m mutate.Mutant) bool { return slices.Contains(strings.Split(m.Operator, "+"), op.Name) }) {
			operators = append(operators, op.Name)
		}
	}
	for _, m := range mutants {
		if match := addedOutput.FindStringSubmatch(m.Description); match != nil && !slices.Contains(actions, match[1]) {
			actions = append(actions, match[1])
		}
	}
	for _, sites := range []mutate.Sites{mutate.AllSites, mutate.MuppaalSites} {
		for _, action := range actions {
			list = append(list, mutate.Options{Operators: operators, Sites: sites, TADAction: action})
		}
	}
	return list
}

// editsByID returns the edits of all mutants, and none if the options do not fit.
func editsByID(ctx context.Context, base *uppaal.Model, o mutate.Options) map[string]document.Edit {
	edits := map[string]document.Edit{}
	if made, err := mutate.Generate(ctx, base, o); err == nil {
		for _, m := range made.Mutants {
			edits[m.ID] = m.Edit
		}
	}
	return edits
}

// yields reports whether the mutant with an id, of the first or second order, has this content.
func yields(base *uppaal.Model, edits map[string]document.Edit, id string, content []byte) bool {
	first, second, paired := strings.Cut(id, "+")
	edit, ok := edits[first]
	if ok && paired {
		edit, ok = base.Document.Join(edit, edits[second])
	}
	if !ok {
		return false
	}
	xml, err := base.Append(nil, edit)
	return err == nil && bytes.Equal(xml, content)
}
