// Package muppa is mutation testing for UPPAAL timed automata: it makes the
// mutants of a model, drops those that are equivalent to it or duplicate each
// other, and shows which of the rest the requirements catch.
//
// It joins the stages that the other packages provide. [Load] reads a model,
// [Model.Mutate] or [ReadPool] gives a [Pool], [Pool.Prune] sorts it into classes
// of strongly timed bisimilar models, and [Pruning.Score] checks what is kept.
// Every verdict is proved, or else undecided.
package muppa

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"muppa/internal/text"
	"muppa/uppaal"
)

// A Model is a UPPAAL model with the queries of its sibling file MODEL.q.
type Model struct {
	*uppaal.Model
	sibling queryFile
}

type queryFile struct{ path, text string }

// Load reads a model.
func Load(path string) (*Model, error) { return load(new(uppaal.Loader), path, true) }

func siblingPath(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) + ".q" }

func load(loader *uppaal.Loader, path string, mayHaveSibling bool) (*Model, error) {
	model, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	m := &Model{Model: model, sibling: queryFile{path: siblingPath(path)}}
	if mayHaveSibling {
		if m.sibling.text, err = text.Read(m.sibling.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return m, nil
}

// A Scope says how models are run and what is seen of them. The zero value is
// the safe default: the whole system, with its global variables and all that its
// queries mention.
type Scope struct {
	Process     string   // run this process alone and open
	Queries     []string // .q files with more requirements
	CDL         []string // .cdl files with more requirements
	Observe     []string // more expressions that bisimilar states must agree on
	ActionsOnly bool     // compare nothing but delays and actions
}
