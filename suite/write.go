package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"muppa/internal/format/folder"
	"muppa/internal/format/tron"
	"muppa/pool"
	"muppa/testgen"
)

const (
	tracesKind  = "traces"
	summaryName = "suite.json"
)

// A listedTest is a test as it stands in suite.json.
type listedTest struct {
	Trace
	Kills []string `json:"kills"`
}

// text returns the content of the test's file.
func (t listedTest) text() string {
	remark := "kills " + t.Kills[0]
	if more := len(t.Kills) - 1; more > 0 {
		remark += fmt.Sprintf(" and %d more", more)
	}
	return t.file().Text(remark)
}

func (s *Suite) listed() []listedTest {
	tests := make([]listedTest, len(s.Tests))
	for i, t := range s.Tests {
		tests[i] = listedTest{t.Trace, pool.IDs(s.Records, t.Kills)}
	}
	return tests
}

// JSON returns the suite as it stands in suite.json.
func (s *Suite) JSON() ([]byte, error) {
	type miss struct {
		ID          string        `json:"id"`
		Description string        `json:"description"`
		Cause       testgen.Cause `json:"cause"`
		Reason      pool.Reason   `json:"reason"`
	}
	kept, missed := len(s.Kept()), make([]miss, len(s.Misses))
	for i, m := range s.Misses {
		missed[i] = miss{s.Records[m.Member].ID, s.Records[m.Member].Description, m.Cause, m.Reason}
	}
	return folder.JSON(struct {
		Format   int             `json:"format"`
		Compared pool.Comparison `json:"compared"`
		Kept     int             `json:"kept"`
		Killed   int             `json:"killed"`
		Traces   []listedTest    `json:"traces"`
		Missed   []miss          `json:"missed"`
	}{folder.Format, s.Comparison, kept, kept - len(missed), s.listed(), missed})
}

func target(out pool.Output, inputs []string, w pool.Work) folder.Target {
	return folder.Target{Dir: out.Dir, Kind: tracesKind, Force: out.Force, Inputs: inputs, Unedited: asSummarised, Jobs: w.Jobs, Progress: w.Progress}
}

// CheckOutput says, before the suite of a pool is generated, whether [Suite.Write] may
// refuse a folder.
func CheckOutput(ctx context.Context, p *pool.Pool, out pool.Output, w pool.Work) error {
	testName := regexp.MustCompile(`^\d{3,}-must-(allow|forbid)\.trn$`)
	return target(out, p.Inputs(), w).Check(ctx, func(name string) bool {
		return name == summaryName || name == tron.PreambleName || testName.MatchString(name)
	})
}

// Write writes a .trn file for each test, TRON's preamble and suite.json.
func (s *Suite) Write(ctx context.Context, out pool.Output, w pool.Work) error {
	summary, err := s.JSON()
	if err != nil {
		return err
	}
	var files []folder.File
	var traces []tron.Trace
	for _, t := range s.listed() {
		files, traces = append(files, folder.Bytes(t.Name, []byte(t.text()))), append(traces, t.file().Steps)
	}
	files = append(files, folder.Bytes(tron.PreambleName, []byte(tron.Preamble(s.actions, traces))), folder.Bytes(summaryName, summary))
	return target(out, s.Inputs(), w).Write(ctx, folder.Manifest{}, files)
}

// asSummarised judges the files of a folder whose manifest has no checksums: a trace is
// unedited if suite.json yields it again. Nothing can be said of that file or of the
// preamble, which are taken to be muppa's.
func asSummarised(_ context.Context, dir string, _ *folder.Manifest) func(name string, content []byte) bool {
	var summary struct{ Traces []listedTest }
	texts := map[string]string{}
	if data, err := os.ReadFile(filepath.Join(dir, summaryName)); err == nil && json.Unmarshal(data, &summary) == nil {
		for _, t := range summary.Traces {
			if len(t.Kills) > 0 {
				texts[t.Name] = t.text()
			}
		}
	}
	return func(name string, content []byte) bool {
		return name == summaryName || name == tron.PreambleName || texts[name] == string(content)
	}
}
