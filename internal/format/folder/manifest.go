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

	"muppa/mutate"
)

// Format is the version of the manifest, and of every JSON result.
const Format = 1

// A Manifest describes a folder.
type Manifest struct {
	Format     int               `json:"format"`
	Tool       string            `json:"tool"`
	Kind       string            `json:"kind"` // what the folder holds, such as "mutants"
	Incomplete bool              `json:"incomplete,omitempty"`
	Seed       *uint64           `json:"seed,omitempty"`   // of a sample
	Mutants    []mutate.Mutant   `json:"mutants,omitzero"` // each is the file ID.xml
	Files      []string          `json:"files"`
	Checksums  map[string]uint32 `json:"crc32,omitzero"`  // by file; release 0.1.0 wrote none
	Scope      *Scope            `json:"scope,omitempty"` // nor this
	Base       *Base             `json:"base,omitempty"`
}

// A Scope says how the mutants are to be compared.
type Scope struct {
	Process     string   `json:"process,omitempty"`
	ActionsOnly bool     `json:"actions_only,omitempty"`
	Observe     []string `json:"observe,omitempty"`
	Queries     []Text   `json:"queries,omitempty"`
	CDL         []Text   `json:"cdl,omitempty"`
}

// A Text is a copy of a file, so that the folder can be moved.
type Text struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Base is a copy of what the mutants were made from, so that the folder can be
// moved and the model edited.
type Base struct {
	Name    string `json:"name"`
	XML     string `json:"xml"`
	Queries string `json:"queries,omitempty"` // the sibling .q file
}

// ManifestPath returns where a folder's manifest is.
func ManifestPath(dir string) string { return filepath.Join(dir, manifestName) }

// Read returns the manifest of a folder, nil if muppa has not written one there.
func Read(dir string) (*Manifest, error) {
	path := ManifestPath(dir)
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
	return replace(ManifestPath(dir), filepath.Join(dir, ownPrefix+"manifest"), data)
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
