package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Format is the version of the manifest, and of every JSON result.
const Format = 1

// A Manifest describes a folder.
type Manifest struct {
	Format     int      `json:"format"`
	Tool       string   `json:"tool"`
	Kind       string   `json:"kind"` // what the folder holds, such as "mutants"
	Incomplete bool     `json:"incomplete,omitempty"`
	Seed       *uint64  `json:"seed,omitempty"` // of a sample
	Mutants    []Mutant `json:"mutants,omitzero"`
	Files      []string `json:"files"`
	Base       *Base    `json:"base,omitempty"`
}

// A Mutant is the file ID.xml.
type Mutant struct {
	ID          string `json:"id"`
	Operator    string `json:"operator"`
	Template    string `json:"template"`
	Description string `json:"description"`
}

// Base is a copy of what the mutants were made from, so that the folder can be
// moved and the model edited.
type Base struct {
	Name    string `json:"name"`
	XML     string `json:"xml"`
	Queries string `json:"queries,omitempty"` // the sibling .q file
}

// Read returns the manifest of a folder, nil if muppa has not written one there.
func Read(dir string) (*Manifest, error) {
	path := filepath.Join(dir, manifestName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var m Manifest
	switch err := json.Unmarshal(data, &m); {
	case err != nil && strings.Contains(string(data), `"`+tool+`"`):
		return nil, fmt.Errorf("%s: the manifest is damaged: %w", path, err)
	case err != nil || m.Tool != tool:
		return nil, nil
	case m.Format > Format:
		return nil, fmt.Errorf("%s: format %d is from a later version of muppa", path, m.Format)
	}
	for _, name := range m.Files {
		if !filepath.IsLocal(name) || name != filepath.Base(name) {
			return nil, fmt.Errorf("%s: it lists %q, which is not a file of the folder", path, name)
		}
	}
	return &m, nil
}

func (m *Manifest) write(dir string) error {
	data, err := JSON(m)
	if err != nil {
		return err
	}
	return WriteFile(filepath.Join(dir, manifestName), data)
}

// JSON returns a value as muppa writes all results: indented, and with guards such as
// x < 3 left readable.
func JSON(value any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(value)
	return b.Bytes(), err
}
