// Package text reads the files that users write and finds places in them.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is the size of the largest input. The largest real models have a
// few megabytes.
const maxFileSize = 64 << 20

// ReadFile returns the bytes of a file. Its errors start with the path.
func ReadFile(path string) (data []byte, err error) {
	defer func() {
		if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
			err = fmt.Errorf("%s: %w", path, cause.Err)
		}
	}()
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if info.Size() <= maxFileSize {
		content.Grow(int(info.Size()) + bytes.MinRead)
		_, err = content.ReadFrom(io.LimitReader(f, maxFileSize+1))
	}
	if max(info.Size(), int64(content.Len())) > maxFileSize {
		return nil, fmt.Errorf("%s: larger than the limit of %d MB", path, maxFileSize>>20)
	}
	return content.Bytes(), err
}

// Decode returns data as UTF-8 without a byte-order mark. Bytes that are not
// Unicode are read in the named encoding, by default Western European.
func Decode(data []byte, encoding string) []byte {
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	legacy, err := htmlindex.Get(encoding)
	if err != nil || legacy == unicode.UTF8 {
		legacy = charmap.Windows1252
	}
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(legacy.NewDecoder()), data) // decoders replace what they cannot read
	return decoded
}

// Read returns the decoded text of a file, with "\n" for every kind of line end.
func Read(path string) (string, error) {
	data, err := ReadFile(path)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(Decode(data, ""))), err
}

// Position returns the line and column of a byte offset, counted from 1, and
// the text of that line.
func Position(text string, offset int) (line, column int, content string) {
	before := text[:min(offset, len(text))]
	start := strings.LastIndexByte(before, '\n') + 1
	content, _, _ = strings.Cut(text[start:], "\n")
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[start:]), strings.TrimRight(content, "\r")
}

// OneLine folds all white space into single blanks.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
