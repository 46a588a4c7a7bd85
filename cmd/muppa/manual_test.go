package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	checkCount   = regexp.MustCompile(`\d+ checks`) // depends on how the workers interleave
)

// TestManual runs the console blocks of each page, in order and in an empty folder.
// In what they show, a line "..." stands for any lines. A command must exit with
// status 0 unless "echo $?" follows, and "cat" makes the file if it is missing.
func TestManual(t *testing.T) {
	setLogEvery(t, time.Hour) // a slow machine must not add lines of progress
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/tests.md", "docs/other-tools.md"} {
		text, err := os.ReadFile(filepath.Join("..", "..", page))
		if err != nil {
			t.Fatal(err)
		}
		t.Run(page, func(t *testing.T) {
			t.Chdir(t.TempDir())
			var transcript string
			for _, block := range consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
				transcript += block[1]
			}
			if !strings.HasPrefix(transcript, "$ muppa ") {
				t.Fatal("the page shows no command")
			}
			replay(t, regexp.MustCompile(`(?m)^\$ `).Split(transcript, -1)[1:])
		})
	}
}

func replay(t *testing.T, steps []string) {
	last := done
	for _, step := range steps {
		line, shown, _ := strings.Cut(step, "\n")
		var out strings.Builder
		switch words := strings.Fields(line); {
		case line == "echo $?":
			out.WriteString(strconv.Itoa(int(last)) + "\n")
			last = done
		case last != done:
			t.Fatalf("the command before %q has status %d", line, last)
		case words[0] == "muppa":
			last = run(t.Context(), words[1:], &out, &out)
		case words[0] == "cat":
			content, err := os.ReadFile(words[1])
			if errors.Is(err, fs.ErrNotExist) && !strings.Contains(words[1], "/") {
				content, err = []byte(shown), os.WriteFile(words[1], []byte(shown), 0o666)
			}
			out.Write(content)
			if err != nil {
				t.Fatal(err)
			}
		default:
			t.Fatalf("cannot run %q", line)
		}
		if !shows(shown, out.String()) {
			t.Errorf("$ %s\nprints\n%sand the manual shows\n%s", line, &out, shown)
		}
	}
	if last != done {
		t.Errorf("the last command has status %d", last)
	}
}

func shows(shown, printed string) bool {
	var pattern string
	for line := range strings.Lines(shown) {
		if strings.TrimSpace(line) == "..." {
			pattern += `(.*\n)*`
		} else {
			pattern += checkCount.ReplaceAllLiteralString(regexp.QuoteMeta(line), checkCount.String())
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(printed)
}
