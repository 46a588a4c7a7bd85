package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muppa/internal/format/folder"
	"muppa/internal/requirement"
	"muppa/mutate"
	"muppa/uppaal"
)

// A listing is the files that some paths stand for.
type listing struct {
	members   []Member
	noSibling map[string]bool // files known to have no .q file beside them
	base      *folder.Base    // from a manifest
	baseDir   string
	manifests []string
	memories  []memory
}

func listFiles(paths []string, needBase bool) (*listing, error) {
	l := &listing{noSibling: map[string]bool{}}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			l.members = append(l.members, Member{Path: path})
		} else if err := l.addFolder(path, needBase); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func isXML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".xml") }

func (l *listing) addFolder(dir string, needBase bool) error {
	m, err := folder.Read(dir)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	before, listed, present := len(l.members), map[string]bool{}, map[string]bool{}
	if m != nil {
		if m.Incomplete {
			return fmt.Errorf("%s is incomplete: the run that writes it has not finished. Run that command again", dir)
		}
		if needBase && l.base != nil && m.Base != nil && m.Base.XML != l.base.XML {
			return fmt.Errorf("%s and %s hold mutants of different models: name the base with --base", l.baseDir, dir)
		}
		if m.Base != nil {
			l.base, l.baseDir = m.Base, dir
		}
		l.manifests = append(l.manifests, folder.ManifestPath(dir))
		if m.Scope != nil {
			l.memories = append(l.memories, memory{dir, m.Scope})
		}
		for _, mutant := range m.Mutants {
			name := filepath.Base(mutant.ID) + ".xml"
			listed[name] = true
			l.members = append(l.members, Member{Mutant: mutant, Path: filepath.Join(dir, name)})
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		present[strings.ToLower(name)] = true
		if isXML(name) && !listed[name] && folder.IsDocument(dir, entry) {
			l.members = append(l.members, Member{Path: filepath.Join(dir, name)})
		}
	}
	for _, member := range l.members[before:] {
		l.noSibling[member.Path] = !present[strings.ToLower(SiblingPaths(filepath.Base(member.Path))[0])]
	}
	if len(l.members) == before && (m == nil || m.Kind != mutantsKind) {
		return fmt.Errorf("%s holds no .xml file", dir)
	}
	return nil
}

// leaveOut drops the base, which may lie among the files.
func (l *listing) leaveOut(base string) {
	l.members = slices.DeleteFunc(l.members, func(m Member) bool {
		return filepath.Base(m.Path) == filepath.Base(base) && folder.SameFile(m.Path, base)
	})
}

// dropRepeats keeps a file that is named twice only once.
func (l *listing) dropRepeats() {
	seen := map[string]bool{}
	l.members = slices.DeleteFunc(l.members, func(m Member) bool {
		path := filepath.Clean(m.Path)
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

// name gives each file its name, or its path where two would clash.
func (l *listing) name() {
	uses, operators := map[string]int{}, mutate.Operators()
	for i := range l.members {
		m := &l.members[i]
		m.ID = filepath.Base(m.Path)
		if isXML(m.ID) {
			m.ID = m.ID[:len(m.ID)-len(".xml")]
		}
		uses[m.ID]++
		m.Operator = cmp.Or(m.Operator, operatorOf(m.ID, operators))
	}
	for i := range l.members {
		if m := &l.members[i]; uses[m.ID] > 1 {
			m.ID = m.Path
		}
	}
}

// operatorOf reads the operator off a file's name, as muppa or MUPPAAL gives it.
func operatorOf(name string, operators []mutate.Operator) string {
	if strings.HasPrefix(name, "smiNoRedundant") || strings.HasPrefix(name, "smi-nr-") {
		return "smi-nr"
	}
	for _, op := range operators {
		if rest, ok := strings.CutPrefix(name, op.Name); ok && rest != "" && (rest[0] < 'a' || rest[0] > 'z') {
			return op.Name
		}
	}
	return "other"
}

// loadBase loads the base that is named, or else the one in a manifest, if any.
func (l *listing) loadBase(ctx context.Context, loader *uppaal.Loader, path string) (*Model, error) {
	if path != "" {
		l.leaveOut(path)
		return load(ctx, loader, path, true)
	}
	if l.base == nil {
		return nil, nil
	}
	path = folder.ManifestPath(l.baseDir) + " (" + l.base.Name + ")"
	model, err := loader.ParseContext(ctx, path, []byte(l.base.XML))
	if err != nil {
		return nil, errors.Join(errors.New("the base that the folder holds does not load"), err)
	}
	return &Model{model, requirement.File{Path: path, Text: l.base.Queries}}, nil
}
