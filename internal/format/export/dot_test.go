package export

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"muppa/internal/examples"
	"muppa/ta"
	"muppa/uppaal/document"
)

// drawn returns the picture that Graphviz makes of some templates.
func drawn(t *testing.T, templates ...*document.Template) *etree.Document {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not on PATH")
	}
	cmd, doc := exec.CommandContext(t.Context(), "dot", "-Tsvg"), etree.NewDocument()
	var complaints bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(DOT(templates)), &complaints
	svg, err := cmd.Output()
	if err == nil {
		err = doc.ReadFromBytes(svg)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, &complaints)
	}
	return doc
}

func TestDOTDrawsEverything(t *testing.T) {
	templates := must(document.Parse("crossing.xml", must(examples.FS.ReadFile("crossing.xml")))).Templates
	want, picture := map[string]int{"cluster": len(templates)}, drawn(t, templates...)
	for _, template := range templates {
		want["node"] += len(template.Locations)
		want["edge"] += len(template.Edges)
	}
	for class, n := range want {
		if got := len(picture.FindElements("//g[@class='" + class + "']")); got != n {
			t.Errorf("%d of %s, want %d", got, class, n)
		}
	}
}

func TestDOTKeepsTextAsText(t *testing.T) {
	texts := []string{`<script>alert("x")</script>`, `a\N\l\`, `"]; b -> c [URL="x`, "=é&lt;&&{a|b}", "(committed)"}
	long := strings.TrimSpace(strings.Repeat("a[0] = 123456789, b[0] = 123456789, c = 1,\n", 500))
	picture := drawn(t, &document.Template{
		Name:      texts[0],
		Locations: []document.Location{{Name: texts[1], Urgency: ta.Committed}, {Branchpoint: true}},
		Edges:     []document.Edge{{Target: 1, Guard: texts[2] + "\r\n\x00\n" + texts[3], Update: long}},
	})
	var shown []string
	for _, e := range picture.FindElements("//text") {
		shown = append(shown, e.Text())
	}
	for _, text := range texts {
		if !slices.Contains(shown, text) {
			t.Errorf("%q is not among %.300q", text, strings.Join(shown, "\n"))
		}
	}
	if !strings.Contains(strings.Join(shown, "\n"), long) {
		t.Error("a long label is garbled")
	}
}
