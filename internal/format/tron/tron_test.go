package tron

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const milliseconds = "input ;\noutput a();\nprecision 1000;\ntimeout 9;\n"

// parse reads a file as one beside a preamble with the precision 1000.
func parse(content string) ([]File, error) {
	var r reader
	r.add("t.trn", content)
	r.add(PreambleName, milliseconds)
	return r.finish()
}

func TestTraces(t *testing.T) {
	for content, want := range map[string]string{
		"delay 0.5;output a();delay 20.;":                                         "delay 0.5; output a(); delay 20.0;",
		"delay 0.7983; delay 98.1128;":                                            "delay 98.9111;",
		"delay 5; input a ( ) ; delay 0; output b();":                             "delay 0.005; output a(); output b();",
		"// x\routput delay(); // delay 1.0;":                                     "output delay();",
		"input precision(); output timeout();":                                    "output precision(); output timeout();",
		"input a(); output; precision 4; timeout 1;\n\n" + "delay 1; output a();": "delay 0.25; output a();",
		"// must-allow": "",
	} {
		files, err := parse(content)
		if err != nil || len(files) != 1 {
			t.Fatalf("%q: %v, %v", content, files, err)
		}
		if got := strings.Join(strings.Fields(files[0].Steps.String()), " "); got != want {
			t.Errorf("%q is read as %q, want %q", content, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"", "1:1: expected a trace or a preamble, found the end of the file"},
		{"<?xml", `1:1: expected "delay", "output" or "input", found "<"`},
		{"output a();\r\n  dela 1.0;", `2:3: expected "delay", "output" or "input", found "dela"`},
		{"delay 1.0", `1:10: expected ";", found the end of the file`},
		{"delay -1.0;", `1:7: expected a delay such as 2.5, found "-"`},
		{"delay 1e3;", `1:7: expected a delay such as 2.5, found "1e3"`},
		{"delay 1.2.3;", `1:7: expected a delay`},
		{"delay 0.0000000000000000001;", "1:7: 0.0000000000000000001 has more than 18 decimal places"},
		{"delay 99999999999999999999.0;", "1:7: "},
		{"delay 30000000000000.0; output a(); delay 30000000000000.0;", "1:43: the trace lasts longer"},
		{"output é();", `1:8: expected the name of an action, found "é"`},
		{"output a;", `1:9: expected "(", found ";"`},
		{"output a(3);", "1:10: the arguments of an action are not supported"},
		{"delay [1.0,2.0];", "1:7: time windows are not supported"},
		{"output a() [1.0,2.0];", "1:12: time windows are not supported"},
		{"delay @5.0;", "1:7: absolute times are not supported"},
		{"input a(), b();", "1:10: a choice among actions is not supported"},
		{"output a(); input ; precision 1; timeout 1;", `1:1: expected "input", found "output"`},
		{"input ; output ; precision 0; timeout 1;", "1:28: expected a positive whole number"},
		{"input ; output ; precision 1000;", `1:33: expected "timeout"`},
		{"input ; output ; precision 3; timeout 1; delay 1;", "1:48: 1 microseconds at precision 3 is no decimal"},
		{"output " + strings.Repeat("a", maxToken+1), "1:8: a name or number is longer"},
		{strings.Repeat("output a();\n", maxActions+1), "100001:8: the trace has more than"},
	} {
		if _, err := parse(c[0]); err == nil || !strings.HasPrefix(err.Error(), "t.trn:"+c[1]) {
			t.Errorf("%.60q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func folderWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFolderAsPeopleSaveIt(t *testing.T) {
	const clean = "// must-forbid: café\ndelay 1500;\noutput a();\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	files, err := ReadDir(folderWith(t, map[string]string{
		"a.trn": clean, "b.TRN": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "c.trn": wide,
		"d é.trn": strings.Replace(clean, "é", "\xe9", 1), "setup.trn": milliseconds, "notes.txt": "?", "._a.trn": "\x00",
	}))
	if err != nil || len(files) != 4 {
		t.Fatal(files, err)
	}
	for _, f := range files {
		if f.Mark != MustForbid || f.Steps.String() != "delay 1.5;\noutput a();\n" {
			t.Errorf("got %v", f)
		}
	}
}

func TestFolderErrors(t *testing.T) {
	for want, dir := range map[string]string{
		"a.trn:1:7: 5 is in microseconds, and no preamble": folderWith(t, map[string]string{"a.trn": "delay 5;"}),
		"b.trn: the precision is 10, but":                  folderWith(t, map[string]string{"a.trn": milliseconds, "b.trn": strings.Replace(milliseconds, "1000", "10", 1)}),
		"b.trn:1:1":                                        folderWith(t, map[string]string{"a.trn": "?", "b.trn": "?"}),
		"absent: ":                                         filepath.Join(t.TempDir(), "absent"),
	} {
		if _, err := ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPreambleFitsItsTraces(t *testing.T) {
	files, err := parse("delay 2.00005; output a(); delay 98.0;")
	if err != nil {
		t.Fatal(err)
	}
	const want = "input ;\noutput a(), b();\nprecision 100000;\ntimeout 101;\n"
	if got := Preamble([]string{"a", "b"}, []Trace{files[0].Steps}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestIdentifier(t *testing.T) {
	for channel, want := range map[string]string{"_go": "_go", "go[2]": "go_2", "go[1][-2]": "go_1_m2", "P(1, 2).c": "P_1_2_c"} {
		if got := Identifier(channel); got != want {
			t.Errorf("%s is spelt %s, want %s", channel, got, want)
		}
	}
}

// What is read can be written, with any remark, and then reads the same.
func FuzzRoundTrip(f *testing.F) {
	f.Add("delay 0.5; output a(); delay 7;", "kills a\noutput b();")
	f.Add(milliseconds+"input a(); // x\ndelay 1.;", "\rdelay 1.0;")
	f.Add("output a(1) [1.0,@2];", "")
	f.Fuzz(func(t *testing.T, content, remark string) {
		files, err := parse(content)
		if err != nil || len(files) == 0 {
			if err != nil && !strings.Contains(err.Error(), "t.trn") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		want := files[0]
		want.Mark = MustAllow
		if again, err := parse(want.Text(remark)); err != nil || !reflect.DeepEqual(again, []File{want}) {
			t.Fatalf("%v is read back as %v, %v", want, again, err)
		}
		if slices.ContainsFunc(want.Steps[:max(0, len(want.Steps)-1)], func(s Step) bool { return s.Action == "" }) {
			t.Fatalf("a step before the last has no action: %v", want.Steps)
		}
	})
}
