package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"muppa/internal/engine/parallel"
)

// checksum tells an edited file from the one that was written. It guards against
// accidents only, so it is chosen for speed.
func checksum(content []byte) uint32 { return crc32.ChecksumIEEE(content) }

// A survey is what a run finds in its folder.
type survey struct {
	manifest *Manifest // nil if muppa has not written there
	own      []string  // the files that the manifest lists
	scraps   []string  // what a killed run was writing
	others   []string
}

// Check says early whether [Target.Write] would refuse the folder. mayWrite tells the
// names, in lower case, that the run's files may have.
func (t Target) Check(ctx context.Context, mayWrite func(name string) bool) error {
	_, _, err := t.admit(ctx, mayWrite)
	return err
}

// admit surveys the folder, and fails if writing to it would lose something. It also
// returns the checksums of the earlier run's files, where they are known.
func (t Target) admit(ctx context.Context, mayWrite func(name string) bool) (*survey, map[string]uint32, error) {
	s, err := surveyOf(t.Dir)
	switch {
	case err != nil:
		return nil, nil, err
	case s.manifest != nil && s.manifest.Kind != t.Kind:
		return nil, nil, fmt.Errorf("%s holds %s, not %s: choose another folder", t.Dir, s.manifest.Kind, t.Kind)
	case s.manifest == nil && len(s.others) > 0 && !t.Force:
		return nil, nil, fmt.Errorf("%s is not empty, and muppa did not write it (it holds %s): choose another folder, or give --force", t.Dir, s.others[0])
	}
	var inTheWay []string
	for _, name := range s.others {
		if lower := strings.ToLower(name); lower == manifestName || mayWrite(lower) {
			inTheWay = append(inTheWay, name)
		}
	}
	if err := t.spareInputs(s.own, inTheWay); err != nil {
		return nil, nil, err
	}
	if len(inTheWay) > 0 && !t.Force {
		return nil, nil, refusal(t.Dir, inTheWay, "is in the way, and muppa did not write it")
	}
	if len(s.own) == 0 {
		return s, nil, nil
	} else if t.Force {
		return s, s.manifest.Checksums, nil
	}
	sums, err := t.refuseEdited(ctx, s)
	return s, sums, err
}

func surveyOf(dir string) (*survey, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, errNoFolder(dir)
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return &survey{}, nil
	} else if err != nil {
		return nil, err
	}
	m, err := Read(dir)
	if err != nil {
		return nil, err
	}
	s, listed := &survey{manifest: m}, map[string]bool{}
	if m != nil {
		for _, name := range m.Files {
			listed[name] = true
		}
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == lockName, name == manifestName && m != nil, name == ".DS_Store":
		case strings.HasPrefix(name, ownPrefix):
			s.scraps = append(s.scraps, name)
		case listed[name] && entry.Type().IsRegular(): // muppa writes no link, pipe or folder
			s.own = append(s.own, name)
		default:
			s.others = append(s.others, name)
		}
	}
	return s, nil
}

func (t Target) spareInputs(lists ...[]string) error {
	replaced := map[string]bool{}
	for _, names := range lists {
		for _, name := range names {
			replaced[name] = true
		}
	}
	if len(replaced) == 0 {
		return nil
	}
	for _, input := range t.Inputs {
		target, _ := filepath.EvalSymlinks(input) // "" for what is no file, which nothing replaces
		for _, path := range []string{input, target} {
			if name := filepath.Base(path); replaced[name] && SameFile(path, filepath.Join(t.Dir, name)) {
				return fmt.Errorf("writing to %s would replace the input %s: choose another folder", t.Dir, name)
			}
		}
	}
	return nil
}

// refuseEdited fails unless the files of the earlier run are as it wrote them.
func (t Target) refuseEdited(ctx context.Context, s *survey) (map[string]uint32, error) {
	unedited := func(name string, content []byte) bool {
		sum, known := s.manifest.Checksums[name]
		return known && sum == checksum(content)
	}
	what := "has been edited since muppa wrote it"
	if s.manifest.Checksums == nil {
		unedited, what = func(string, []byte) bool { return true }, "may have been edited since muppa wrote it"
		if t.Unedited != nil && !s.manifest.Incomplete { // what an unfinished run left was never a result
			unedited = t.Unedited(ctx, t.Dir, s.manifest)
		}
	}
	sums, changed := make([]uint32, len(s.own)), make([]bool, len(s.own))
	err := parallel.Each(ctx, t.Jobs, len(s.own), nil, func(_ *struct{}, i int) error {
		content, err := os.ReadFile(filepath.Join(t.Dir, s.own[i]))
		sums[i], changed[i] = checksum(content), !unedited(s.own[i], content)
		return err
	})
	err = cmp.Or(err, context.Cause(ctx))
	if err != nil {
		return nil, err
	}
	var edited []string
	for i, name := range s.own {
		if changed[i] {
			edited = append(edited, name)
		}
	}
	if edited != nil {
		return nil, refusal(t.Dir, edited, what)
	}
	return byName(s.own, sums), nil
}

func byName(names []string, sums []uint32) map[string]uint32 {
	m := make(map[string]uint32, len(names))
	for i, name := range names {
		m[name] = sums[i]
	}
	return m
}

// maxNamed is how many files a refusal names.
const maxNamed = 10

func refusal(dir string, names []string, what string) error {
	var lines []string
	for _, name := range names[:min(len(names), maxNamed)] {
		lines = append(lines, filepath.Join(dir, name)+" "+what)
	}
	if more := len(names) - maxNamed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("%s: move what you want to keep, choose another folder, or give --force", strings.Join(lines, "\n"))
}
