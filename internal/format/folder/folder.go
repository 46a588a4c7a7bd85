// Package folder writes output folders that are safe to write again.
//
// A folder's manifest lists the files that muppa put there, and only those are
// ever replaced or removed. While a run writes, it holds a lock and the manifest
// is marked incomplete, so what a killed run leaves is never taken for a result,
// and the next run cleans it up.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gofrs/flock"

	"muppa/internal/engine/parallel"
)

const (
	manifestName = "manifest.json"
	ownPrefix    = ".muppa-" // of the lock and of files being written
	lockName     = ownPrefix + "lock"
	tool         = "muppa"
)

// A File is one to write. Append adds its content to a buffer.
type File struct {
	Name   string
	Append func(buffer []byte) ([]byte, error)
}

// Bytes returns a file with a content that is already known.
func Bytes(name string, content []byte) File {
	return File{name, func(buffer []byte) ([]byte, error) { return append(buffer, content...), nil }}
}

// Options steer [Write].
type Options struct {
	Inputs   []string // files that must not be replaced
	Jobs     int
	Progress func(done, total int)
}

// Write replaces the files of an earlier run by these. The manifest needs its Kind.
func Write(ctx context.Context, dir string, m Manifest, files []File, o Options) error {
	if err := Check(dir, m.Kind, o.Inputs); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	unlock, err := lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	old, others, err := survey(dir, m.Kind, o.Inputs)
	if err != nil {
		return err
	}
	m.Format, m.Tool, m.Files = Format, tool, make([]string, len(files))
	for i, f := range files {
		if m.Files[i] = f.Name; others[strings.ToLower(f.Name)] {
			return fmt.Errorf("%s is in the way, and muppa did not write it", filepath.Join(dir, f.Name))
		}
	}
	// What a failed run has left may fill the disk, and so must go before anything is written.
	if previous, _ := Read(dir); previous != nil && previous.Incomplete {
		if err := removeAll(ctx, dir, old, o.Jobs); err != nil {
			return err
		}
		old = nil
	}
	during := Manifest{Format: Format, Tool: tool, Kind: m.Kind, Incomplete: true, Files: slices.Concat(old, m.Files)}
	if err := during.write(dir); err != nil {
		return err
	}
	err = removeAll(ctx, dir, old, o.Jobs)
	if err == nil {
		err = writeAll(ctx, dir, files, o)
	}
	if err == nil {
		err = m.write(dir)
	}
	if err != nil {
		return fmt.Errorf("%w; %s is incomplete until the command is run again", err, dir)
	}
	return nil
}

// Check says early whether [Write] would refuse a folder.
func Check(dir, kind string, inputs []string) error {
	_, _, err := survey(dir, kind, inputs)
	return err
}

// survey returns the files in dir that an earlier run wrote, and the others in
// lower case.
func survey(dir, kind string, inputs []string) (own []string, others map[string]bool, err error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a file, not a folder", dir)
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	m, err := Read(dir)
	if err != nil {
		return nil, nil, err
	}
	listed, others := map[string]bool{}, map[string]bool{}
	if m != nil {
		for _, name := range m.Files {
			listed[name] = true
		}
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == lockName, name == manifestName && m != nil, name == ".DS_Store":
		case listed[name] || strings.HasPrefix(name, ownPrefix):
			own = append(own, name)
		default:
			others[strings.ToLower(name)] = true
		}
	}
	switch {
	case m == nil && len(others) > 0:
		return nil, nil, fmt.Errorf("%s is not empty, and muppa did not write it: choose another folder", dir)
	case m != nil && m.Kind != kind:
		return nil, nil, fmt.Errorf("%s holds %s, not %s: choose another folder", dir, m.Kind, kind)
	}
	return own, others, checkInputs(dir, listed, inputs)
}

func checkInputs(dir string, listed map[string]bool, inputs []string) error {
	for _, input := range inputs {
		input, _ = filepath.EvalSymlinks(input)
		if name := filepath.Base(input); listed[name] && SameFile(input, filepath.Join(dir, name)) {
			return fmt.Errorf("writing to %s would replace the input %s: choose another folder", dir, name)
		}
	}
	return nil
}

// IsDocument reports whether an entry of a folder may be a user's file. What is
// hidden is not, nor is a folder or a pipe, which would block its reader. A broken
// link is, so that it gets reported.
func IsDocument(dir string, entry fs.DirEntry) bool {
	if hidden := strings.HasPrefix(entry.Name(), "."); hidden || entry.Type().IsRegular() {
		return !hidden
	}
	target, err := os.Stat(filepath.Join(dir, entry.Name()))
	return err != nil || target.Mode().IsRegular()
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func lock(dir string) (unlock func(), err error) {
	path := filepath.Join(dir, lockName)
	l := flock.New(path)
	locked, err := l.TryLock()
	if err != nil {
		return nil, err
	}
	// The run that held the lock may have removed its file in between.
	if locked {
		held, errHeld := l.Stat()
		if current, err := os.Stat(path); errHeld != nil || err != nil || !os.SameFile(held, current) {
			locked, _ = false, l.Unlock()
		}
	}
	if !locked {
		return nil, fmt.Errorf("another run of muppa is writing to %s", dir)
	}
	return func() {
		_ = os.Remove(path) // where that fails, as on Windows, the file is harmless
		_ = l.Unlock()
	}, nil
}

func removeAll(ctx context.Context, dir string, names []string, jobs int) error {
	return parallel.Each(ctx, jobs, len(names), nil, func(_ *struct{}, i int) error {
		if err := os.Remove(filepath.Join(dir, names[i])); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

func writeAll(ctx context.Context, dir string, files []File, o Options) error {
	type writer struct {
		buffer    []byte
		temporary string
	}
	var writers atomic.Int32
	return parallel.Each(ctx, o.Jobs, len(files), o.Progress, func(w *writer, i int) (err error) {
		if w.temporary == "" {
			w.temporary = filepath.Join(dir, ownPrefix+strconv.Itoa(int(writers.Add(1))))
		}
		if w.buffer, err = files[i].Append(w.buffer[:0]); err != nil {
			return err
		}
		return replace(filepath.Join(dir, files[i].Name), w.temporary, w.buffer)
	})
}

// replace makes a file appear whole or not at all.
func replace(path, temporary string, content []byte) error {
	err := os.WriteFile(temporary, content, 0o666)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return fmt.Errorf("writing %s: %w", path, cmp.Or(errors.Unwrap(err), err)) // not the temporary name
	}
	return nil
}

// WriteFile writes one file, whole or not at all.
func WriteFile(path string, content []byte) error {
	return replace(path, filepath.Join(filepath.Dir(path), ownPrefix+"file"+strconv.Itoa(os.Getpid())), content)
}
