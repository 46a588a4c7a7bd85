package muppa_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
)

var full = flag.Bool("full", false, "check all the published data, which takes a quarter of an hour, and not a quick part")

// published returns a path under the published data, which may be absent.
func published(tb testing.TB, name string) string {
	tb.Helper()
	dir := filepath.Join("..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		tb.Skipf("the published data is not in %s", dir)
	} else if testing.Short() {
		tb.Skip("-short leaves out the published data")
	}
	return filepath.Join(dir, name)
}

// must is for steps that only prepare a test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// table returns the rows of a published .tsv file, without its head.
func table(t *testing.T, name string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(string(must(os.ReadFile(published(t, name))))) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return rows[1:]
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustPrune(tb testing.TB, path string, scope pool.Scope, o mutate.Options) *pool.Pruning {
	return must(must(must(pool.Load(path)).Mutate(tb.Context(), scope, o)).Prune(tb.Context(), dedup.Options{}))
}

func mustVerify(t *testing.T, path string, scope pool.Scope) *pool.Verification {
	return must(must(pool.Load(path)).Verify(t.Context(), scope, pool.Work{}))
}

// classes returns a line for each class, and fails if a member is undecided.
func classes(t *testing.T, p *pool.Pruning) (lines []string) {
	t.Helper()
	for i, fate := range p.Records {
		if fate.Status == pool.Undecided {
			t.Fatalf("%s is undecided: %v", p.Members[i].ID, fate.Reason)
		}
	}
	for _, class := range p.Classes {
		var names []string
		if class.Equivalent {
			names = append(names, "(base)")
		}
		for _, i := range class.Members {
			names = append(names, p.Members[i].ID)
		}
		lines = append(lines, strings.Join(names, " "))
	}
	return lines
}
