package examples

import (
	"os"
	"path/filepath"

	"muppa/internal/format/folder"
)

// Write writes the examples to a folder and returns their paths. People edit
// examples, so it writes nothing if one is there with other content, unless it is forced.
func Write(dir string, force bool) ([]string, error) {
	entries, err := FS.ReadDir(".")
	if err != nil {
		return nil, err
	}
	paths, contents := make([]string, len(entries)), make([][]byte, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(dir, entry.Name())
		contents[i], err = FS.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		if err := (folder.FileTarget{Path: paths[i], Force: force}).CheckFor(contents[i]); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for i, path := range paths {
		if err := folder.WriteFile(path, contents[i]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
