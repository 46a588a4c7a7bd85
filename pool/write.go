package pool

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"muppa/internal/format/folder"
	"muppa/internal/format/text"
	"muppa/mutate"
)

const mutantsKind = "mutants"

// CheckOutput says, before any work is done, whether a folder can take mutants.
func CheckOutput(dir string, inputs ...string) error { return folder.Check(dir, mutantsKind, inputs) }

func (m *Model) manifest() (folder.Manifest, error) {
	manifest := folder.Manifest{Kind: mutantsKind, Mutants: []folder.Mutant{}}
	if m == nil {
		return manifest, nil
	}
	xml, err := m.Append(nil, nil)
	manifest.Base = &folder.Base{Name: filepath.Base(m.Document.Path), XML: string(xml), Queries: m.sibling.Text}
	return manifest, err
}

// WriteMutants writes a file for each mutant, and a manifest that holds the base.
// It replaces what an earlier run wrote there, and refuses any other folder that
// is not empty.
func (m *Model) WriteMutants(ctx context.Context, dir string, made *mutate.Result, w Work) error {
	manifest, err := m.manifest()
	if err != nil {
		return err
	}
	manifest.Seed = made.Seed
	files := make([]folder.File, len(made.Mutants))
	for i, mutant := range made.Mutants {
		manifest.Mutants = append(manifest.Mutants, folder.Mutant{
			ID: mutant.ID, Operator: mutant.Operator, Template: mutant.Template, Description: mutant.Description,
		})
		files[i] = folder.File{Name: mutant.ID + ".xml", Append: func(out []byte) ([]byte, error) { return m.Append(out, mutant.Edit) }}
	}
	return folder.Write(ctx, dir, manifest, files, folder.Options{Inputs: []string{m.Document.Path}, Jobs: w.Jobs, Progress: w.Progress})
}

// Inputs returns the files that the pool was read from.
func (p *Pool) Inputs() []string {
	var inputs []string
	if p.Base != nil {
		inputs = append(inputs, p.Base.Document.Path)
	}
	for _, m := range p.Members {
		if m.Path != "" {
			inputs = append(inputs, m.Path)
		}
	}
	return inputs
}

// Write writes the kept members to a folder like that of [Model.WriteMutants], with
// mutants.csv, which has a row for every member.
func (p *Pruning) Write(ctx context.Context, dir string, w Work) error {
	manifest, err := p.Base.manifest()
	if err != nil {
		return err
	}
	var files []folder.File
	rows, taken := [][]string{{"mutant", "operator", "template", "description", "status", "duplicate_of", "reason", "file"}}, map[string]bool{}
	for i, m := range p.Members {
		fate, of, reason, file := p.Fates[i], "", "", ""
		if fate.Status == Duplicate {
			of = p.Members[p.Classes[fate.Class].Members[0]].Name
		} else if fate.Reason != nil {
			reason = Summary(fate.Reason)
		}
		if fate.IsKept() {
			id := fileID(m, taken)
			file = id + ".xml"
			manifest.Mutants = append(manifest.Mutants, folder.Mutant{ID: id, Operator: m.Operator, Template: m.Template, Description: m.Description})
			files = append(files, folder.File{Name: file, Append: func(out []byte) ([]byte, error) { return p.AppendXML(out, i) }})
		}
		rows = append(rows, []string{m.Name, m.Operator, m.Template, m.Description, string(fate.Status), of, reason, file})
	}
	files = append(files, folder.Bytes("mutants.csv", text.CSV(rows)))
	return folder.Write(ctx, dir, manifest, files, folder.Options{Inputs: p.Inputs(), Jobs: w.Jobs, Progress: w.Progress})
}

// fileID returns a name for a member's file that none of the others has.
func fileID(m Member, taken map[string]bool) string {
	stem := m.Name
	if m.Name == m.Path {
		stem = strings.TrimSuffix(filepath.Base(m.Path), filepath.Ext(m.Path))
	}
	id := stem
	for n := 2; taken[strings.ToLower(id)]; n++ {
		id = stem + "." + strconv.Itoa(n)
	}
	taken[strings.ToLower(id)] = true
	return id
}

// Summary returns the first line of an error, which names its place and cause.
func Summary(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
