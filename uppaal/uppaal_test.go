package uppaal_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muppa/ta"
	"muppa/uppaal"
	"muppa/uppaal/compile"
)

const saved = "../testdata/models/saved.xml"

func ExampleLoad() {
	model, err := uppaal.Load(saved)
	if err != nil {
		log.Fatal(err)
	}
	for p := range ta.ProcessID(model.Network.Processes()) {
		fmt.Println(model.Network.ProcessName(p), model.LocationNames(p))
	}
	fmt.Println("unsupported:", model.Unsupported(&ta.Reading{}))
	// Output:
	// Guest(0) [Idle Wait _id2]
	// Guest(1) [Idle Wait _id2]
	// Bar [Open Wait]
	// unsupported: <nil>
}

func TestLoaderSharesOnlyEqualDeclarations(t *testing.T) {
	data, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	var loader uppaal.Loader
	var family compile.Family
	declarations := func(old, with string) int {
		model, err := loader.Parse("m.xml", []byte(strings.Replace(string(data), old, with, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return family.Add(model)
	}
	if base := declarations("", ""); base != declarations("x == 4", "x == 5") || base == declarations("K = 3", "K = 4") || base == declarations("x, y", "y, x") {
		t.Error("labels must not count, and declarations must")
	}
}

func TestCorpus(t *testing.T) {
	const dir = "../../shared/data/corpus"
	index, err := os.ReadFile(filepath.Join(dir, "index.tsv"))
	if err != nil {
		t.Skip("the published data is absent")
	}
	// These use a variable with no initialiser whose range lacks 0.
	undefined := []string{"light.xml", "mutex-uppal.xml", "bsn-p03.xml"}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		file, class := fields[0], fields[1]
		model, err := uppaal.Load(filepath.Join(dir, file))
		if err != nil {
			t.Error(err)
			continue
		}
		u, refused := errors.AsType[*uppaal.Unsupported](model.Unsupported(&ta.Reading{}))
		if refused != (class != "ta" || slices.Contains(undefined, file)) || refused && class == "ta" && u.Reason != compile.Undefined {
			t.Errorf("%s is labelled %s, and gives %v", file, class, u)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := uppaal.Load("../internal/examples/cgc.xml"); err != nil {
			b.Fatal(err)
		}
	}
}
