package pool

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"muppa/internal/format/folder"
	"muppa/internal/format/text"
	"muppa/internal/requirement"
)

// A Scope says how models are run and what is seen of them. The zero value is
// the safe default: the whole system, with its global variables and all that its
// queries mention.
type Scope struct {
	Process     string   // run this process alone and open
	Queries     []string // .q files with more requirements
	CDL         []string // .cdl files with more requirements
	Observe     []string // more expressions that bisimilar states must agree on
	ActionsOnly bool     // compare nothing but delays and actions

	texts map[string]string // the files that have been read, or that a folder holds
}

func (s Scope) internal() requirement.Scope {
	return requirement.Scope{Process: s.Process, Queries: s.Queries, CDL: s.CDL, Observe: s.Observe, ActionsOnly: s.ActionsOnly, Texts: s.texts}
}

// loaded returns the scope with the texts of its files, so that a folder remembers
// just what was compared. A file that cannot be read is reported when the
// requirements are resolved, along with their other faults.
func (s Scope) loaded() Scope {
	texts := map[string]string{}
	maps.Copy(texts, s.texts)
	for _, path := range slices.Concat(s.Queries, s.CDL) {
		if _, known := texts[path]; known {
			continue
		}
		if content, err := text.Read(path); err == nil {
			texts[path] = content
		}
	}
	s.texts = texts
	return s
}

// stored returns a loaded scope as a manifest holds it.
func (s Scope) stored() *folder.Scope {
	store := func(paths []string) (files []folder.Text) {
		for i, path := range paths {
			if !slices.ContainsFunc(paths[:i], func(earlier string) bool { return folder.SameFile(earlier, path) }) {
				files = append(files, folder.Text{Name: filepath.Base(path), Text: s.texts[path]})
			}
		}
		return files
	}
	return &folder.Scope{Process: s.Process, ActionsOnly: s.ActionsOnly, Observe: s.Observe, Queries: store(s.Queries), CDL: store(s.CDL)}
}

// recalling returns a loaded scope with what a folder remembers in each field that
// is not set.
func (s Scope) recalling(dir string, stored *folder.Scope, o ReadOptions) Scope {
	s.texts = maps.Clone(s.texts)
	recall := func(given []string, files []folder.Text) (paths []string) {
		if len(given) > 0 {
			return given
		}
		for _, f := range files {
			path := fmt.Sprintf("%s (%s)", folder.ManifestPath(dir), f.Name)
			if _, taken := s.texts[path]; taken {
				path = fmt.Sprintf("%s (%s, %d)", folder.ManifestPath(dir), f.Name, len(s.texts)+1)
			}
			s.texts[path], paths = f.Text, append(paths, path)
		}
		return paths
	}
	s.Queries, s.CDL = recall(s.Queries, stored.Queries), recall(s.CDL, stored.CDL)
	if !o.WholeSystem {
		s.Process = cmp.Or(s.Process, stored.Process)
	}
	if !o.Observing {
		s.ActionsOnly = s.ActionsOnly || stored.ActionsOnly
	}
	if len(s.Observe) == 0 {
		s.Observe = stored.Observe
	}
	return s
}

// conflict returns a flag on which two loaded scopes differ, or "".
func (s Scope) conflict(o Scope) string {
	sameText := func(a, b string) bool { return s.texts[a] == o.texts[b] }
	switch {
	case s.Process != o.Process:
		return "--process"
	case s.ActionsOnly != o.ActionsOnly:
		return "--actions-only"
	case !slices.Equal(s.Observe, o.Observe):
		return "--observe"
	case !slices.EqualFunc(s.Queries, o.Queries, sameText):
		return "--queries"
	case !slices.EqualFunc(s.CDL, o.CDL, sameText):
		return "--cdl"
	default:
		return ""
	}
}

// A memory is the scope in the manifest of a folder.
type memory struct {
	dir   string
	scope *folder.Scope
}

// recall completes a scope from the folders of a pool, which must then agree.
func recall(given Scope, memories []memory, o ReadOptions) (Scope, error) {
	given = given.loaded()
	if len(memories) == 0 {
		return given, nil
	}
	first := given.recalling(memories[0].dir, memories[0].scope, o)
	for _, m := range memories[1:] {
		if flag := first.conflict(given.recalling(m.dir, m.scope, o)); flag != "" {
			return Scope{}, fmt.Errorf("%s and %s were written with different %s: give that flag, to say which holds", memories[0].dir, m.dir, flag)
		}
	}
	return first, nil
}
