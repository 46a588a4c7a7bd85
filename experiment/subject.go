package experiment

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"muppa/internal/examples"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal"
)

// A Subject is a named pool of mutants to draw samples from.
type Subject struct {
	Name     string
	Tallies  []pool.Tally // its mutants by operator; the invalid ones are never drawn
	Faults   []error      // of the files that cannot be compared
	Chosen   string       // the process that [ReadSubject] chose to run alone, if any
	Warnings []string     // about its models

	models *pool.Pool
	scope  pool.Scope
	valid  []int
}

// NewSubject makes a subject of a pool.
func NewSubject(name string, models *pool.Pool) *Subject {
	s := &Subject{Name: name, Warnings: models.Comparison.Warnings, models: models, scope: models.Scope}
	records := make([]pool.Record, len(models.Members))
	var checker stbe.Checker
	for i, m := range models.Members {
		records[i] = pool.Record{Mutant: m.Mutant, Status: pool.Invalid}
		if m.Err != nil {
			s.Faults = append(s.Faults, m.Err)
		} else if checker.Valid(m.Model) {
			records[i].Status, s.valid = pool.Kept, append(s.valid, i)
		}
	}
	s.Tallies = pool.Tallies(records)
	return s
}

// Examples returns the subjects GC, CA and CGC, with the default mutants of the
// models that muppa embeds. Those have the sizes of the paper's, but are
// different designs.
func Examples(ctx context.Context, scope pool.Scope) ([]*Subject, error) {
	var subjects []*Subject
	for _, example := range examples.Subjects() {
		data, err := examples.FS.ReadFile(example.Model)
		if err != nil {
			return nil, err
		}
		model, err := uppaal.Parse(example.Model, data)
		if err != nil {
			return nil, err
		}
		models, err := (&pool.Model{Model: model}).Mutate(ctx, scope, mutate.Options{})
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, NewSubject(example.Name, models))
	}
	return subjects, nil
}

// ReadOptions steer [ReadSubject].
type ReadOptions struct {
	pool.Work
	WholeSystem bool // choose no process
}

// ReadSubject reads a folder of mutants. The paper's subjects are each one open
// automaton, so unless the scope or the folder names a process, the one that the mutants are
// about runs alone.
func ReadSubject(ctx context.Context, name, dir string, scope pool.Scope, o ReadOptions) (*Subject, error) {
	read := func() (*pool.Pool, error) {
		return pool.Read(ctx, []string{dir}, scope, pool.ReadOptions{WholeSystem: o.WholeSystem, Jobs: o.Jobs, Progress: o.Progress})
	}
	models, err := read()
	var chosen string
	if err == nil && scope.Process == "" && !o.WholeSystem && models.Comparison.Open == "" {
		chosen = mutatedProcess(ctx, models)
		if chosen != "" {
			scope.Process = chosen
			models, err = read()
		}
	}
	err = cmp.Or(err, context.Cause(ctx))
	if err != nil {
		return nil, err
	}
	s := NewSubject(name, models)
	s.Chosen = chosen
	return s, nil
}

// mutatedProcess returns the process that a pool of files is about, among several:
// the template with one instance that has at least four fifths of the changes.
// A file changes a template if it lacks the version that most files have.
// If there is no such process, or the context ends, the name is empty.
func mutatedProcess(ctx context.Context, models *pool.Pool) (name string) {
	var loader uppaal.Loader
	var last *uppaal.Model
	seed, files, versions := maphash.MakeSeed(), 0, map[string]map[uint64]int{}
	for _, member := range models.Members {
		model, err := loader.LoadContext(ctx, member.Path)
		if err != nil {
			continue
		}
		if ctx.Err() != nil || model.Network.Processes() == 1 {
			return ""
		}
		last, files = model, files+1
		for _, t := range model.Document.Templates {
			if versions[t.Name] == nil {
				versions[t.Name] = map[uint64]int{}
			}
			versions[t.Name][maphash.String(seed, fmt.Sprint(*t))]++
		}
	}
	changes, count := 0, 0
	for template, uses := range versions {
		n := files - slices.Max(slices.Collect(maps.Values(uses)))
		changes += n
		if n > count {
			name, count = template, n
		}
	}
	if count == 0 || 5*count < 4*changes {
		return ""
	}
	if _, err := last.Process(name); err != nil {
		return ""
	}
	return name
}
