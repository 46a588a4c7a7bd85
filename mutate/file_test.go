package mutate_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"muppa/internal/format/text"
	"muppa/mutate"
	"muppa/ta"
	"muppa/uppaal"
)

func file(tb testing.TB, model *uppaal.Model, m mutate.Mutant) string {
	tb.Helper()
	xml, err := model.Append(nil, m.Edit)
	if err != nil {
		tb.Fatal(err)
	}
	return string(xml)
}

// checkFile checks that a mutant's file differs from the base, and compiles to
// the mutant's network.
func checkFile(t *testing.T, base *uppaal.Model, m mutate.Mutant) {
	t.Helper()
	xml := file(t, base, m)
	read, err := uppaal.Parse(m.ID, []byte(xml))
	if err != nil || xml == file(t, base, mutate.Mutant{}) {
		t.Fatalf("%s: %s is ill-typed or the base: %v", base.Document.Path, m.ID, err)
	}
	if err := read.Unsupported(&ta.Reading{}); err != nil && base.Unsupported(&ta.Reading{}) == nil {
		t.Errorf("%s: %v", base.Document.Path, err)
	}
	for _, reading := range []*ta.Reading{{}, {Open: true}} {
		if !slices.Equal(read.Network.Transient(reading), m.Network.Transient(reading)) {
			t.Errorf("%s: the file of %s resets other meta variables", base.Document.Path, m.ID)
		}
	}
	// Rebasing numbers the locations alike, and drops what Apply drops as no change.
	network := read.Network.Rebase(m.Network)
	for p := range ta.ProcessID(network.Processes()) {
		initial := ta.LocationID(base.Document.Templates[base.TemplateOf(p)].Initial)
		if network.Origin() != m.Network.Origin() || !sameFrom(m.Network, network, p, initial, map[ta.LocationID]bool{}) {
			t.Errorf("%s: the file of %s has another process %d", base.Document.Path, m.ID, p)
		}
	}
}

// sameFrom compares all that a process can reach from a location, in any order of edges.
func sameFrom(a, b *ta.Network, p ta.ProcessID, l ta.LocationID, seen map[ta.LocationID]bool) bool {
	if seen[l] {
		return true
	}
	seen[l] = true
	own, other := *a.Location(p, l), *b.Location(p, l)
	left := slices.Clone(other.Edges)
	for _, e := range own.Edges {
		k := slices.IndexFunc(left, func(f ta.Edge) bool { return e == f || e.Target == f.Target && reflect.DeepEqual(e, f) })
		if k < 0 || !sameFrom(a, b, p, e.Target, seen) {
			return false
		}
		left = slices.Delete(left, k, k+1)
	}
	own.Edges, other.Edges = nil, nil
	return len(left) == 0 && reflect.DeepEqual(own, other)
}

func TestFilesCompileToTheMutants(t *testing.T) {
	model := load(t, savedPath)
	mutants := generate(t, model, "all", mutate.Options{})
	for _, m := range mutants {
		checkFile(t, model, m)
	}
	if len(counts(mutants)) != len(mutate.Operators()) {
		t.Errorf("not every operator has a site: %v", counts(mutants))
	}
}

func TestFilesShowTheEditAlone(t *testing.T) {
	want, err := text.Read("testdata/diffs.txt")
	if err != nil {
		t.Fatal(err)
	}
	model, changed := load(t, savedPath), regexp.MustCompile(`(?m)^[-+]([^-+\r\n][^\r\n]*)?`)
	got := ""
	for _, m := range generate(t, model, "all", mutate.Options{}) {
		if strings.Contains(want, m.ID+"\n") {
			lines := diff.Diff("", []byte(file(t, model, mutate.Mutant{})), "", []byte(file(t, model, m)))
			got += m.ID + "\n" + strings.Join(changed.FindAllString(string(lines), -1)[2:], "\n") + "\n\n"
		}
	}
	if got != want {
		t.Errorf("%s", diff.Diff("want", []byte(want), "got", []byte(got)))
	}
}
