package text

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ data, encoding, want string }{
		{"é", "", "é"},
		{"\ufeffé", "", "é"},
		{"é", "ISO-8859-1", "é"},
		{"\xe9\x80", "", "é€"},
		{"\xe9", "utf-8", "é"},
		{"\xe9", "unheard-of", "é"},
		{"\xe9", "windows-1251", "й"},
		{"\xff\xfea\x00\xe9\x00", "", "aé"},
		{"\xfe\xff\x00a\x00\xe9", "", "aé"},
	} {
		if got := string(Decode([]byte(c.data), c.encoding)); got != c.want {
			t.Errorf("%q in %q is %q, want %q", c.data, c.encoding, got, c.want)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "é ü.q")
	if _, err := Read(path); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path+": ") {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := Read(dir); err == nil || !strings.HasPrefix(err.Error(), dir+": ") {
		t.Errorf("a folder gives %v", err)
	}
	if err := os.WriteFile(path, []byte("\ufeffa\r\nb\rc\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path); got != "a\nb\nc\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if err := os.Truncate(path, maxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); err == nil || !strings.Contains(err.Error(), "limit of 64 MB") {
		t.Errorf("a large file gives %v", err)
	}
}

func TestPosition(t *testing.T) {
	for _, c := range []struct {
		offset, line, column int
		content              string
	}{{0, 1, 1, "ab"}, {2, 1, 3, "ab"}, {6, 2, 2, "éc"}, {99, 3, 1, ""}} {
		if line, column, content := Position("ab\r\néc\n", c.offset); line != c.line || column != c.column || content != c.content {
			t.Errorf("offset %d is at %d:%d in %q", c.offset, line, column, content)
		}
	}
}

func TestCSVKeepsCellsAsText(t *testing.T) {
	got := string(CSV([][]string{{"=1+1", "-a", "@b", "", `a,"b"`}, {"x = 1"}}))
	if want := "'=1+1,'-a,'@b,,\"a,\"\"b\"\"\"\nx = 1\n"; got != want {
		t.Errorf("got %q", got)
	}
}
