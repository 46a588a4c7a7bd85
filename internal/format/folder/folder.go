// Package folder writes output folders that are safe to write again.
//
// A folder's manifest lists the files that muppa put there, with their checksums.
// Unless a run is forced, only those are replaced or removed, and only if they have
// not been edited. While a run writes, it holds a lock and the manifest
// is marked incomplete, so what a killed run leaves is never taken for a result,
// and the next run cleans it up.
package folder

import (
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

// A Target is a folder to write to.
type Target struct {
	Dir    string
	Kind   string   // what it holds, such as "mutants"
	Force  bool     // replace edited files, and those that muppa did not write, but never an input
	Inputs []string // files that must not be replaced

	// Unedited judges the files of a manifest that has no checksums, and the function
	// that it returns is called from many goroutines. If it is nil, all are unedited.
	Unedited func(ctx context.Context, dir string, m *Manifest) func(name string, content []byte) bool

	Jobs     int
	Progress func(done, total int)
}

// Write replaces the files of an earlier run by these. It calls each Append twice: the
// manifest holds every checksum before the first file is there, so that even after a
// kill the next run can tell what has been edited.
func (t Target) Write(ctx context.Context, m Manifest, files []File) error {
	m.Format, m.Tool, m.Kind, m.Files = Format, tool, t.Kind, make([]string, len(files))
	written := make(map[string]bool, len(files))
	for i, f := range files {
		m.Files[i], written[strings.ToLower(f.Name)] = f.Name, true
	}
	sums := make([]uint32, len(files))
	err := parallel.Each(ctx, t.Jobs, len(files), nil, func(buffer *[]byte, i int) (err error) {
		*buffer, err = files[i].Append((*buffer)[:0])
		sums[i] = checksum(*buffer)
		return err
	})
	if err != nil {
		return err
	}
	m.Checksums = byName(m.Files, sums)
	if info, err := os.Stat(t.Dir); err == nil && !info.IsDir() {
		return errNoFolder(t.Dir)
	}
	if err := os.MkdirAll(t.Dir, 0o777); err != nil {
		return err
	}
	unlock, err := lock(t.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	old, oldSums, err := t.admit(ctx, func(name string) bool { return written[name] })
	if err != nil {
		return err
	}
	// What a failed run has left may fill the disk, and so must go before anything is written.
	if len(old.own) > 0 && !old.manifest.Incomplete {
		if err := t.markIncomplete(old.own, oldSums); err != nil {
			return err
		}
	}
	err = removeAll(ctx, t.Dir, slices.Concat(old.own, old.scraps), t.Jobs)
	if err == nil {
		err = t.markIncomplete(m.Files, m.Checksums)
	}
	if err == nil {
		err = t.writeAll(ctx, files)
	}
	if err == nil {
		err = m.write(t.Dir)
	}
	if err != nil {
		return fmt.Errorf("%w; %s is incomplete until the command is run again", err, t.Dir)
	}
	return nil
}

func (t Target) markIncomplete(files []string, checksums map[string]uint32) error {
	m := Manifest{Format: Format, Tool: tool, Kind: t.Kind, Incomplete: true, Files: files, Checksums: checksums}
	return m.write(t.Dir)
}

func errNoFolder(path string) error { return fmt.Errorf("%s is a file, not a folder", path) }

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

func (t Target) writeAll(ctx context.Context, files []File) error {
	type writer struct {
		buffer    []byte
		temporary string
	}
	var writers atomic.Int32
	return parallel.Each(ctx, t.Jobs, len(files), t.Progress, func(w *writer, i int) (err error) {
		if w.temporary == "" {
			w.temporary = filepath.Join(t.Dir, ownPrefix+strconv.Itoa(int(writers.Add(1))))
		}
		w.buffer, err = files[i].Append(w.buffer[:0])
		if err != nil {
			return err
		}
		return replace(filepath.Join(t.Dir, files[i].Name), w.temporary, w.buffer)
	})
}
