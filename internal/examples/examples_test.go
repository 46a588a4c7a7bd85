package examples

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
)

func text(t *testing.T, name string) string {
	t.Helper()
	data, err := FS.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func document(t *testing.T, name string) *etree.Document {
	t.Helper()
	doc := etree.NewDocument()
	if err := doc.ReadFromString(text(t, name)); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return doc
}

func TestSubjectsHaveThePapersSizes(t *testing.T) {
	type size struct{ templates, locations, edges, clocks, resets int }
	want := map[string]size{
		"GC":  {1, 24, 32, 1, 12},
		"CA":  {1, 7, 15, 1, 2},
		"CGC": {1, 85, 120, 4, 31},
	}
	clock := regexp.MustCompile(`(?m)^clock \w+;`)
	got := map[string]size{}
	for _, subject := range Subjects() {
		doc := document(t, subject.Model)
		s := size{
			templates: len(doc.FindElements("//template")),
			locations: len(doc.FindElements("//location")),
			edges:     len(doc.FindElements("//transition")),
		}
		for _, declaration := range doc.FindElements("//declaration") {
			s.clocks += len(clock.FindAllString(declaration.Text(), -1))
		}
		// The subjects have no variables, so every assignment resets a clock.
		for _, update := range doc.FindElements("//label[@kind='assignment']") {
			s.resets += strings.Count(update.Text(), "=")
		}
		got[subject.Name] = s
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEveryModelHasRequirements(t *testing.T) {
	models, err := fs.Glob(FS, "*.xml")
	if want := []string{"ca.xml", "cgc.xml", "crossing.xml", "gc.xml"}; err != nil || !slices.Equal(models, want) {
		t.Fatalf("got models %v and error %v, want %v", models, err, want)
	}
	for _, model := range models {
		queries := document(t, model).FindElements("//query")
		if len(queries) == 0 {
			t.Errorf("%s has no queries", model)
		}
		for i, query := range queries {
			if strings.TrimSpace(query.SelectElement("comment").Text()) == "" {
				t.Errorf("%s: query %d has no comment", model, i+1)
			}
		}
		if cdl := strings.TrimSuffix(model, ".xml") + ".cdl"; !strings.Contains(text(t, cdl), "\nproperty ") {
			t.Errorf("%s has no properties", cdl)
		}
	}
}
