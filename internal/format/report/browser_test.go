package report

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"muppa/internal/testing/families"
	"muppa/mutate"
	"muppa/pool"
	"muppa/score"
)

// expectations are what a script in testdata is told of the results.
type expectations struct {
	Members    int      `json:"members"`
	Last       string   `json:"last"`
	Unreadable string   `json:"unreadable"`
	Gate       []point  `json:"gate"`
	Killers    []string `json:"killers"`
	Kills      []int    `json:"kills"`
	Survivors  []string `json:"survivors"`
}

// browse opens a page at a fragment in Chromium, and runs a script from testdata on it.
func browse(t *testing.T, page []byte, fragment, script string, want expectations) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	} else if testing.Short() {
		t.Skip("-short leaves out the browser")
	}
	dir := t.TempDir()
	page = fmt.Appendf(page, "<script>const want = %s;\n%s\n%s\nrun(test)</script>", must(json.Marshal(want)),
		must(os.ReadFile("testdata/driver.js")), must(os.ReadFile("testdata/"+script)))
	address := url.URL{Scheme: "file", Path: writeFile(t, filepath.Join(dir, "report.html"), page), Fragment: fragment}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1400,900", "--disable-ipc-flooding-protection",
		"--virtual-time-budget=5000", "--dump-dom", address.String(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, chromium, args...).CombinedOutput()
	_, encoded, finished := strings.Cut(string(out), "<body>RESULT ")
	if err != nil || !finished {
		t.Fatalf("the script did not finish (%v): %.2000s", err, out)
	}
	var result struct {
		Checks   int
		Failures []string
	}
	if err := json.Unmarshal([]byte(must(url.PathUnescape(strings.Fields(encoded)[0]))), &result); err != nil || result.Checks == 0 {
		t.Errorf("the script checked nothing (%v)", err)
	}
	for _, failure := range result.Failures {
		t.Error(failure)
	}
}

func TestBrowsingAScore(t *testing.T) {
	t.Parallel()
	const first = "cxs-Gate-e2-1"
	pruning := pruneModel(t, crossing, pool.Scope{CDL: []string{"../../examples/crossing.cdl"}}, mutate.Options{Template: "Gate"})
	scored := must(score.Of(t.Context(), pruning, score.Options{Matrix: true}))
	want := expectations{Members: len(scored.Mutants)}
	want.Killers = scored.Mutants[slices.IndexFunc(scored.Mutants, func(r pool.Record) bool { return r.ID == first })].KilledBy
	for _, l := range pruning.Base.Document.Templates[1].Locations {
		want.Gate = append(want.Gate, point{l.Position.X, l.Position.Y})
	}
	for _, k := range append(scored.Requirements, scored.Aborts) {
		want.Kills = append(want.Kills, len(k.Kills))
	}
	want.Survivors = pool.IDs(scored.Mutants, scored.With(pool.Survived))
	browse(t, must(HTML(t.Context(), pruning, scored, Options{})), first, "score.js", want)
}

func TestBrowsingAnOpenScore(t *testing.T) {
	t.Parallel()
	pruning := pruneModel(t, crossing, pool.Scope{}, mutate.Options{Template: "Gate", Operators: []string{"cxs"}})
	scored := must(score.Of(t.Context(), pruning, score.Options{Matrix: true}))
	both := []string{"first", "second"}
	scored.Requirements = []score.Killer{{Name: "first", Kills: []int{0, 1}, AtLeast: true}, {Name: "second", AtLeast: true}, {Name: "idle"}}
	scored.Aborts.Kills, scored.Aborts.AtLeast, scored.Range = []int{2}, true, score.Range{Min: 0.75, Max: 1, Known: true}
	for i, r := range []pool.Record{
		{Status: pool.Killed}, {Status: pool.Killed, Unchecked: both[1:]}, {Status: pool.Killed, Aborts: true}, {Status: pool.Undecided, Unchecked: both},
	} {
		r.Mutant, r.Class = scored.Mutants[i].Mutant, i
		scored.Mutants[i] = r
	}
	browse(t, must(HTML(t.Context(), pruning, scored, Options{})), "", "open.js", expectations{Killers: pool.IDs(scored.Mutants, []int{1, 2})})
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	const unreadable = `<img id="injected"> 100% #1 'cut'`
	dir, xml := writeMutants(t, markup, mutate.Options{Operators: []string{"all"}, Sample: 40}), must(os.ReadFile(markup))
	writeFile(t, filepath.Join(dir, unreadable+".xml"), xml[:len(xml)/2])
	writeFile(t, filepath.Join(dir, "ill-typed.xml"), bytes.Replace(xml, []byte("b?"), []byte("missing?"), 1))
	writeFile(t, filepath.Join(dir, "declared.xml"), bytes.Replace(xml, []byte("chan a, b; //"), []byte("chan a, b;\n//"), 1))
	browse(t, must(HTML(t.Context(), pruneFiles(t, dir), nil, Options{})), "", "markup.js", expectations{Unreadable: unreadable})
}

func TestThousandsOfMutants(t *testing.T) {
	t.Parallel()
	path := writeFile(t, filepath.Join(t.TempDir(), "large.xml"), must(families.Controller(44, 1, 1)))
	pruning := pruneModel(t, path, pool.Scope{ActionsOnly: true}, mutate.Options{})
	page, n := must(HTML(t.Context(), pruning, nil, Options{})), len(pruning.Members)
	t.Logf("%d mutants take %d bytes", n, len(page))
	if n < 2000 || len(page)/n*7000 > 10e6 {
		t.Error("want thousands of mutants, at a size at which 7,000 fit in 10 MB")
	}
	browse(t, page, "", "large.js", expectations{Members: n, Last: pruning.Members[n-1].ID})
}
