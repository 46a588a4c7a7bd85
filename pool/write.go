package pool

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muppa/internal/format/folder"
	"muppa/mutate"
)

const (
	mutantsKind = "mutants"
	csvName     = "mutants.csv"
)

// An Output is a folder to write to. What an earlier run wrote there is replaced,
// unless it has been edited since.
type Output struct {
	Dir   string
	Force bool // also replace edited files, and those that muppa did not write; never an input
}

func (o Output) target(inputs []string, w Work) folder.Target {
	return folder.Target{Dir: o.Dir, Kind: mutantsKind, Force: o.Force, Inputs: inputs, Unedited: yieldedByBase, Jobs: w.Jobs, Progress: w.Progress}
}

func manifestOf(base *Model, scope Scope) (folder.Manifest, error) {
	manifest := folder.Manifest{Mutants: []mutate.Mutant{}, Scope: scope.stored()}
	if base == nil {
		return manifest, nil
	}
	xml, err := base.Append(nil, nil)
	manifest.Base = &folder.Base{Name: filepath.Base(base.Document.Path), XML: string(xml), Queries: base.sibling.Text}
	return manifest, err
}

// inputs returns the files that a base, unless it is nil, and a scope were read from.
func inputs(base *Model, scope Scope) []string {
	paths := slices.Concat(scope.Queries, scope.CDL)
	if base != nil {
		paths = append(paths, base.Document.Path, base.sibling.Path)
	}
	return paths
}

// WriteMutants writes a file for each mutant, and a manifest that holds the base and
// the scope in which [Read] is to compare them.
func (m *Model) WriteMutants(ctx context.Context, out Output, made *mutate.Result, scope Scope, w Work) error {
	scope = scope.loaded()
	if len(scope.Queries)+len(scope.CDL)+len(scope.Observe) > 0 { // a slip must not be remembered
		if _, err := m.requirements(scope); err != nil {
			return err
		}
	}
	manifest, err := manifestOf(m, scope)
	if err != nil {
		return err
	}
	manifest.Seed, manifest.Mutants = made.Seed, append(manifest.Mutants, made.Mutants...)
	files := make([]folder.File, len(made.Mutants))
	for i, mutant := range made.Mutants {
		files[i] = folder.File{Name: mutant.ID + ".xml", Append: func(out []byte) ([]byte, error) { return m.Append(out, mutant.Edit) }}
	}
	return out.target(inputs(m, scope), w).Write(ctx, manifest, files)
}

// Inputs returns the files that the pool was read from.
func (p *Pool) Inputs() []string {
	paths := append(inputs(p.Base, p.Scope), p.manifests...)
	for _, m := range p.Members {
		if m.Path != "" {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

// CheckOutput says, before the pool is pruned, whether [Pruning.Write] may refuse a
// folder.
func (p *Pool) CheckOutput(ctx context.Context, out Output, w Work) error {
	taken := map[string]bool{}
	for _, m := range p.Members {
		fileID(m, taken)
	}
	return out.target(p.Inputs(), w).Check(ctx, func(name string) bool {
		id, isMutant := strings.CutSuffix(name, ".xml")
		return name == csvName || isMutant && taken[id]
	})
}

// Write writes the kept members to a folder like that of [Model.WriteMutants], with
// mutants.csv, which has a row for every member.
func (p *Pruning) Write(ctx context.Context, out Output, w Work) error {
	manifest, err := manifestOf(p.Base, p.Scope)
	if err != nil {
		return err
	}
	var files []folder.File
	names, taken := make([]string, len(p.Members)), map[string]bool{}
	for _, i := range p.Kept() {
		mutant := p.Records[i].Mutant
		mutant.ID = fileID(p.Members[i], taken)
		names[i] = mutant.ID + ".xml"
		manifest.Mutants = append(manifest.Mutants, mutant)
		files = append(files, folder.File{Name: names[i], Append: func(out []byte) ([]byte, error) { return p.AppendXML(out, i) }})
	}
	files = append(files, folder.Bytes(csvName, CSV(p.Records, names)))
	return out.target(p.Inputs(), w).Write(ctx, manifest, files)
}

// fileID returns a name for a member's file that none of the others has, and adds it
// to taken in lower case.
func fileID(m Member, taken map[string]bool) string {
	stem := m.ID
	if m.ID == m.Path {
		stem = strings.TrimSuffix(filepath.Base(m.Path), filepath.Ext(m.Path))
	}
	id := stem
	for n := 2; taken[strings.ToLower(id)]; n++ {
		id = stem + "." + strconv.Itoa(n)
	}
	taken[strings.ToLower(id)] = true
	return id
}
