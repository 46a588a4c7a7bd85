package document_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"muppa/ta"
	"muppa/uppaal/document"
)

func saved(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("../../testdata/models/saved.xml")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func parse(tb testing.TB, xml string) *document.Document {
	tb.Helper()
	d, err := document.Parse("m.xml", []byte(xml))
	if err != nil {
		tb.Fatalf("%v\n%s", err, xml)
	}
	return d
}

func write(tb testing.TB, d *document.Document, edit ...document.Change) string {
	tb.Helper()
	xml, err := d.Append(nil, edit, func(name string, template int) bool { return name == d.Templates[template].Name })
	if err != nil {
		tb.Fatal(err)
	}
	return string(xml)
}

func content(d *document.Document) []any {
	for _, t := range d.Templates {
		t.Dropped = nil
	}
	return []any{d.Declaration, d.System, d.Templates, d.Queries}
}

func withGuard(d *document.Document, guard string) document.Change {
	e := d.Templates[0].Edges[0]
	e.Guard = guard
	return document.Change{Op: document.SetEdge, Edge: &e}
}

func TestRead(t *testing.T) {
	d := parse(t, saved(t))
	guest, bar := d.Templates[0], d.Templates[1]
	got := []any{guest.Parameters, guest.Locations[1], guest.Edges[2], guest.EdgeTitle(1), bar.EdgeTitle(1), bar.Locations[1].Urgency, d.Queries}
	want := []any{
		"const id_t id",
		document.Location{ID: "id1", Name: "Wait", Invariant: "x <= 2*K", Position: document.Point{X: 204, Known: true}},
		document.Edge{Source: 1, Target: 2, Guard: "x == 4", Nails: []document.Point{{X: 221, Y: 136, Known: true}}},
		"edge 2 (Wait -> _id2)", "edge 2 (Wait -> Open)", ta.Committed, []string{"E<> Guest(0).Wait && Bar.Wait", ""},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if write(t, d) != saved(t) {
		t.Error("without an edit the file changes")
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := saved(t)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + replace("utf-8", "UTF-16"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	const guard = "10-K &lt;= x &amp;&amp; orders &lt; 2"
	original := parse(t, clean)
	change := withGuard(original, "10-K + 1 <= x && /* é\n */ orders < 2")
	edited := parse(t, write(t, original, change))
	for name, xml := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"ISO-8859-1":      replace("utf-8", "ISO-8859-1", "é", "\xe9"),
		"mislabelled":     replace("é", "\xe9"),
		"UTF-16":          string(wide),
		"no prolog":       strings.SplitN(clean, "\n", 3)[2],
		"CDATA":           replace(guard, "<![CDATA[10-K <= x]]> &amp;&amp; <![CDATA[orders < 2]]>"),
		"XML comment":     replace(guard, "10-K <!-- y -->&lt;= x &amp;&amp; orders &lt; 2", "<init", "<!-- <location id='z'/> --><init"),
		"references":      replace(guard, "1&#48;-K &#x3c;= x &#38;&amp; orders &#60; 2", "é", "&#233;"),
		"padded names":    replace(">Wait<", "> Wait\n<", ">Bar<", "> Bar <"),
		"unknown parts":   replace("<source", `<extra><label kind="guard">0</label></extra><label kind="synchronization">c!</label><source`),
		"two guards":      replace(`<label kind="guard"`, `<label kind="guard">false</label><label kind="guard"`),
		"empty labels":    replace(guard, guard+`</label><label kind="guard"/><label kind="guard"> /* none */ `),
	} {
		d := parse(t, xml)
		if !reflect.DeepEqual(content(d), content(original)) {
			t.Errorf("%s: the file reads otherwise", name)
		}
		written := write(t, d, change)
		if !reflect.DeepEqual(content(parse(t, written)), content(edited)) || strings.HasPrefix(written, "<?xml") && !strings.Contains(written, `"utf-8"`) {
			t.Errorf("%s: an edit gives\n%s", name, written)
		}
		if name == "CRLF" && strings.Count(written, "\n") != strings.Count(written, "\r\n") {
			t.Error("an edit mixes line ends")
		}
	}
}

func TestBadFiles(t *testing.T) {
	clean := saved(t)
	for want, xml := range map[string]string{
		"the file is empty":                                  " \n",
		"open it in UPPAAL and save it as XML":               "clock x;\nprocess P() { state A; init A; }\nsystem P;",
		"the file is not XML":                                "E<> true",
		"line 8, column 12: the file is cut short":           strings.Split(clean, "id_t], serve")[0],
		"line 16, column 17: malformed XML":                  strings.Replace(clean, `<label kind="comments"`, `<label kind=comments"`, 1),
		"nested more than 64 deep":                           strings.Repeat("<nta>", 100),
		"the limit of 4194304 XML tags":                      strings.Repeat("<", 1<<22+1),
		"the model has no template":                          "<nta/>",
		`template Guest: two locations have the id "id0"`:    strings.Replace(clean, `id="id1"`, `id="id0"`, 1),
		`template Bar: edge 1: <target> refers to "id2"`:     strings.Replace(clean, "\"id1\"/>\n\t\t\t<label kind=\"select\"", `"id2"/><label kind="select"`, 1),
		"invalid character entity &secret;":                  `<!DOCTYPE nta [<!ENTITY secret SYSTEM "secret.txt">]><nta>&secret;</nta>`,
		"not a UPPAAL model: its root element is <project>,": "<project/>",
	} {
		_, err := document.Parse("m.xml", []byte(xml))
		if err == nil || !strings.HasPrefix(err.Error(), "m.xml: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEditsOfABareFile(t *testing.T) {
	d := parse(t, `<nta><template><name>P</name><declaration/><location id="a"/><location id="b"/><init ref="a"/></template></nta>`)
	got := write(t, d,
		document.Change{Op: document.SetDeclaration, Template: document.Global, Text: "chan c;"},
		document.Change{Op: document.SetDeclaration, Text: "clock x;"},
		document.Change{Op: document.SetLocation, Location: &document.Location{ID: "a", Urgency: ta.Urgent}},
		document.Change{Op: document.RemoveLocation, Index: 1},
		document.Change{Op: document.AddEdge, Index: document.None, Edge: &document.Edge{Guard: "x<1"}})
	const want = `<nta><declaration>chan c;</declaration><template><name>P</name><declaration>clock x;</declaration>` +
		`<location id="a"><urgent/></location><init ref="a"/>` +
		`<transition><source ref="a"/><target ref="a"/><label kind="guard">x&lt;1</label></transition></template></nta>`
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestJoin(t *testing.T) {
	d := parse(t, saved(t))
	guard, declare := withGuard(d, "true"), document.Change{Op: document.SetDeclaration, Template: document.Global, Text: "int a;"}
	for i, c := range []struct {
		a, b    document.Change
		changes int // 0 for a conflict
	}{
		{guard, document.Change{Op: document.RemoveEdge, Index: 1}, 2},
		{guard, document.Change{Op: document.RemoveEdge, Template: 1}, 2},
		{guard, document.Change{Op: document.RemoveLocation, Index: 2}, 2},
		{declare, declare, 1},
		{guard, document.Change{Op: document.RemoveEdge}, 0},
		{guard, document.Change{Op: document.RemoveLocation, Index: 1}, 0},
		{declare, document.Change{Op: document.SetDeclaration, Template: document.Global}, 0},
	} {
		one, ok := d.Join(document.Edit{c.a}, document.Edit{c.b})
		other, _ := d.Join(document.Edit{c.b}, document.Edit{c.a})
		if len(one) != c.changes || len(other) != c.changes || ok != (c.changes > 0) {
			t.Errorf("case %d gives %v and %v", i, one, other)
		}
	}
}

func ExampleDocument_Append() {
	d, _ := document.Parse("lamp.xml", []byte(`<nta><template><name>Lamp</name>
<location id="on"><label kind="invariant" x="8">t &lt;= 5 // seconds</label></location>
<init ref="on"/></template></nta>`))
	longer := d.Templates[0].Locations[0]
	longer.Invariant = strings.Replace(longer.Invariant, "5", "6", 1)
	xml, _ := d.Append(nil, document.Edit{{Op: document.SetLocation, Location: &longer}}, nil)
	fmt.Println(string(xml))
	// Output:
	// <nta><template><name>Lamp</name>
	// <location id="on"><label kind="invariant" x="8">t &lt;= 6 // seconds</label></location>
	// <init ref="on"/></template></nta>
}
