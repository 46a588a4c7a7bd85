package folder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A FileTarget is a single file to write.
type FileTarget struct {
	Path   string
	Force  bool     // replace whatever is there, but never an input
	Inputs []string // files that must not be replaced
}

// Check fails if writing would lose something. A file that is there and not empty is
// replaced only if expendable accepts its first bytes, of which it gets at most limit.
func (t FileTarget) Check(limit int, expendable func(start []byte) bool) error {
	info, err := os.Stat(t.Path)
	switch {
	case err != nil: // there is nothing to lose, and writing will report any fault
		return nil
	case info.IsDir():
		return fmt.Errorf("%s is a folder, not a file", t.Path)
	case !info.Mode().IsRegular():
		return nil
	}
	for _, input := range t.Inputs {
		if other, err := os.Stat(input); err == nil && os.SameFile(info, other) {
			return fmt.Errorf("writing to %s would replace the input %s: choose another file", t.Path, input)
		}
	}
	if t.Force || info.Size() == 0 {
		return nil
	}
	f, err := os.Open(t.Path)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // it was only read
	start, err := io.ReadAll(io.LimitReader(f, int64(limit)))
	if err == nil && !expendable(start) {
		return fmt.Errorf("%s is there already, with other content: choose another name, or give --force", t.Path)
	}
	return err
}

// CheckFor fails if writing this content would lose something.
func (t FileTarget) CheckFor(content []byte) error {
	return t.Check(len(content)+1, func(old []byte) bool { return string(old) == string(content) })
}

// WriteFile writes one file, whole or not at all. A pipe, device or link stays one.
func WriteFile(path string, content []byte) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o666)
	}
	return replace(path, filepath.Join(filepath.Dir(path), ownPrefix+"file"+strconv.Itoa(os.Getpid())), content)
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
