package tron

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"muppa/internal/format/folder"
	"muppa/internal/format/text"
)

// maxErrors is how many bad files of a folder are named.
const maxErrors = 20

// ReadDir reads the traces of a folder, in the order of their names. A file that
// holds just a preamble gives the precision to those that do not start with their
// own. Hidden files, and those that do not end in .trn, are passed over.
func ReadDir(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
		return nil, fmt.Errorf("%s: %w", dir, cause.Err)
	}
	var r reader
	for _, entry := range entries {
		name := entry.Name()
		if !strings.EqualFold(filepath.Ext(name), ".trn") || !folder.IsDocument(dir, entry) {
			continue
		}
		path := filepath.Join(dir, name)
		if content, err := text.Read(path); err != nil {
			r.errs = append(r.errs, err)
		} else {
			r.add(path, content)
		}
	}
	return r.finish()
}

// A reader reads all preambles before any trace, since delays may depend on them.
type reader struct {
	pending   []pendingTrace
	precision int64  // of the folder
	preamble  string // the file that gives it
	errs      []error
}

type pendingTrace struct {
	*parser
	precision int64 // of its own preamble
}

func (r *reader) add(path, content string) {
	p := newParser(path, content)
	if p.token == "" && p.mark() == Unmarked {
		p.expected("a trace or a preamble")
	}
	switch precision := p.preamble(); {
	case p.err != nil:
		r.errs = append(r.errs, p.err)
	case precision == 0 || p.token != "":
		r.pending = append(r.pending, pendingTrace{p, precision})
	case r.precision != 0 && r.precision != precision:
		r.errs = append(r.errs, fmt.Errorf("%s: the precision is %d, but %s has %d", path, precision, r.preamble, r.precision))
	default:
		r.precision, r.preamble = precision, path
	}
}

func (r *reader) finish() ([]File, error) {
	var files []File
	for _, p := range r.pending {
		if p.precision == 0 {
			p.precision = r.precision
		}
		files = append(files, File{filepath.Base(p.path), p.mark(), p.trace(p.precision)})
		if p.err != nil {
			r.errs = append(r.errs, p.err)
		}
	}
	if more := len(r.errs) - maxErrors; more > 0 {
		r.errs = append(r.errs[:maxErrors], fmt.Errorf("and %d more files", more))
	}
	if r.errs != nil {
		return nil, errors.Join(r.errs...)
	}
	return files, nil
}
