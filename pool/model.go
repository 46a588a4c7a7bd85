// Package pool holds a model and its mutants, made in memory or read from files, with
// the requirements that they are compared under.
//
// [Load] reads a model, [Model.Mutate] or [Read] gives a [Pool], and [Pool.Prune] sorts
// it into classes of strongly timed bisimilar models. Every verdict is proved, or else
// undecided.
package pool

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"muppa/internal/format/text"
	"muppa/internal/requirement"
	"muppa/uppaal"
)

// A Model is a UPPAAL model with the queries of its sibling file MODEL.q.
type Model struct {
	*uppaal.Model
	sibling requirement.File
}

func (m *Model) requirements(scope Scope) (*requirement.Set, error) {
	return requirement.Of(m.Model, m.sibling, scope.internal())
}

// Load reads a model.
func Load(path string) (*Model, error) { return LoadContext(context.Background(), path) }

// LoadContext is [Load], but gives up when the context ends.
func LoadContext(ctx context.Context, path string) (*Model, error) {
	return load(ctx, new(uppaal.Loader), path, true)
}

// SiblingPaths returns where [Load] looks for the queries beside a model.
func SiblingPaths(model string) []string {
	stem := strings.TrimSuffix(model, filepath.Ext(model))
	return []string{stem + ".q", stem + ".Q"}
}

func load(ctx context.Context, loader *uppaal.Loader, path string, mayHaveSibling bool) (*Model, error) {
	model, err := loader.LoadContext(ctx, path)
	if err != nil {
		return nil, err
	}
	m := &Model{Model: model}
	if mayHaveSibling {
		m.sibling, err = readSibling(path)
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// readSibling reads the queries beside a model, if there are any.
func readSibling(model string) (requirement.File, error) {
	for _, path := range SiblingPaths(model) {
		if content, err := text.Read(path); !errors.Is(err, fs.ErrNotExist) {
			return requirement.File{Path: path, Text: content}, err
		}
	}
	return requirement.File{}, nil
}
