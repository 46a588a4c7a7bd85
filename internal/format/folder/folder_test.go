package folder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(ctx context.Context, dir string, files ...File) error {
	return Target{Dir: dir, Kind: "mutants", Jobs: 1}.Write(ctx, Manifest{}, files)
}

// whenWritten returns an empty file that calls act as it is written, and not when its
// checksum is taken.
func whenWritten(name string, act func() error) File {
	calls := 0
	return File{name, func(buffer []byte) ([]byte, error) {
		calls++
		if calls%2 == 0 {
			return buffer, act()
		}
		return buffer, nil
	}}
}

func requireFolder(t *testing.T, dir, want string, incomplete bool) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); err != nil || got != want {
		t.Errorf("the folder holds %q (%v), want %q", got, err, want)
	}
	if m, err := Read(dir); err != nil || m.Incomplete != incomplete {
		t.Errorf("the manifest is %+v (%v)", m, err)
	}
}

func TestAFailedRunIsMarkedAndTheNextRecovers(t *testing.T) {
	dir, errFull := t.TempDir(), errors.New("the disk is full")
	if err := write(t.Context(), dir, Bytes("old", nil)); err != nil {
		t.Fatal(err)
	}
	failing := whenWritten("b", func() error { return errFull })
	if err := write(t.Context(), dir, Bytes("a", nil), failing); !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
	requireFolder(t, dir, "a manifest.json", true)

	// A killed run also leaves its lock and the file that it was writing.
	for _, name := range []string{lockName, ownPrefix + "1"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := write(t.Context(), dir, Bytes("c", nil)); err != nil {
		t.Fatal(err)
	}
	requireFolder(t, dir, "c manifest.json", false)
}

func TestLeftoversGoBeforeTheNextManifest(t *testing.T) {
	dir := t.TempDir()
	failing := whenWritten("b", func() error { return errors.New("the disk is full") })
	if write(t.Context(), dir, Bytes("a", nil), failing) == nil || write(t.Context(), dir, failing) == nil {
		t.Fatal("a failed run has no error")
	}
	if m, err := Read(dir); err != nil || len(m.Files) != 1 {
		t.Errorf("the manifest was written beside the leftovers: %+v (%v)", m, err)
	}
}

func TestAnEditAfterAFailedRunIsKept(t *testing.T) {
	dir := t.TempDir()
	if write(t.Context(), dir, Bytes("a", []byte("made")), whenWritten("b", func() error { return errors.New("the disk is full") })) == nil {
		t.Fatal("a failed run has no error")
	}
	if err := os.WriteFile(filepath.Join(dir, "a"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := write(t.Context(), dir, Bytes("c", nil)); err == nil || !strings.Contains(err.Error(), filepath.Join(dir, "a")+" has been edited") {
		t.Errorf("got %v", err)
	}
	requireFolder(t, dir, "a manifest.json", true)
}

func TestASecondWriterIsRefused(t *testing.T) {
	dir := t.TempDir()
	var second error
	if err := write(t.Context(), dir, whenWritten("first", func() error {
		second = write(t.Context(), dir, Bytes("second", nil))
		return nil
	})); err != nil {
		t.Fatal(err)
	}
	if second == nil || !strings.Contains(second.Error(), "another run") {
		t.Errorf("the second writer got %v", second)
	}
	requireFolder(t, dir, "first manifest.json", false)
}

func TestManifestsThatCannotBeTrusted(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": 1, "tool": "muppa", "files": ["a"`:        "damaged",
		`{"format": 2, "tool": "muppa"}`:                      "later version",
		`{"format": 1, "tool": "muppa", "files": ["a/../b"]}`: "not a file of the folder",
		`{"format": 1, "tool": "muppa", "kind": "traces"}`:    "holds traces",
		`{"format": 1, "tool": "other"}`:                      "muppa did not write it",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, manifestName), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := write(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestAFailedFileLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "taken")
	if err := os.Mkdir(path, 0o777); err != nil {
		t.Fatal(err)
	}
	err := WriteFile(path, []byte("text"))
	if entries, _ := os.ReadDir(dir); err == nil || strings.Contains(err.Error(), ownPrefix) || len(entries) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
}
