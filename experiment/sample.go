package experiment

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/exp/rand" //nolint:staticcheck // pinned, so that a seed always draws the same samples

	"muppa/pool"
)

// Drawn is a subject with its samples.
type Drawn struct {
	*Subject
	Samples    [][]string      // the names of each one's mutants
	Comparison pool.Comparison // of the drawn mutants, which are compared without their base

	files [][]string
}

// draw draws the samples of a subject, which do not depend on the other subjects.
// A drawn mutant that is only in memory gets a file below dir.
func (p Protocol) draw(ctx context.Context, s *Subject, dir string) (Drawn, error) {
	dir, err := os.MkdirTemp(dir, "")
	if err != nil {
		return Drawn{}, err
	}
	d, random := Drawn{Subject: s}, rand.New(rand.NewSource(p.Seed))
	for range p.Samples {
		picks := random.Perm(len(s.valid))[:p.Size]
		slices.Sort(picks)
		names, files := make([]string, p.Size), make([]string, p.Size)
		for k, pick := range picks {
			names[k] = s.models.Members[s.valid[pick]].ID
			files[k], err = s.file(s.valid[pick], dir)
			if err != nil || ctx.Err() != nil {
				return Drawn{}, cmp.Or(err, context.Cause(ctx))
			}
		}
		d.Samples, d.files = append(d.Samples, names), append(d.files, files)
	}
	all, err := pool.Read(ctx, slices.Concat(d.files...), s.scope, pool.ReadOptions{Jobs: p.Work.Jobs})
	if err != nil {
		return Drawn{}, err
	}
	d.Comparison = all.Comparison
	return d, context.Cause(ctx)
}

func (s *Subject) file(member int, dir string) (string, error) {
	m := s.models.Members[member]
	if m.Path != "" {
		return m.Path, nil
	}
	xml, err := s.models.AppendXML(nil, member)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, m.ID+".xml")
	return path, os.WriteFile(path, xml, 0o600)
}
