package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"muppa/internal/examples"
)

func TestTraceCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := examples.Write("."); err != nil {
		t.Fatal(err)
	}
	for path, content := range map[string]string{
		"bad/a.trn":             "delay 1.0;\noutput go(3);",
		"own/typo.trn":          "output nosuch();",
		"own/stale.trn":         "// must-forbid\ndelay 0.0;",
		"halfway/a.trn":         "delay 1.0;",
		"halfway/manifest.json": `{"format": 1, "tool": "muppa", "kind": "traces", "incomplete": true}`,
	} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	muppa := func(args string, want status, text string) string {
		t.Helper()
		var out, messages strings.Builder
		if got := run(t.Context(), strings.Fields(args), &out, &messages); got != want || !strings.Contains(out.String()+messages.String(), text) {
			t.Errorf("muppa %s: status %d, want %d and %q\n%s%s", args, got, want, text, &out, &messages)
		}
		return out.String()
	}
	muppa("testgen crossing.xml", badInput, "--output")
	muppa("testgen crossing.xml -o own", badInput, "own is not empty")
	muppa("mutate crossing.xml -o pool --sample 2", done, "")
	muppa("testgen crossing.xml -o pool", badInput, "pool holds mutants, not traces")
	muppa("testgen crossing.xml -o tests --max-states 1", undecided, "raise --max-states")
	muppa("testgen crossing.xml -o tests", done, "must-forbid), killing")
	muppa("mutate crossing.xml -o tests", badInput, "tests holds traces, not mutants")
	muppa("score crossing.xml --traces tests --traces-only --min-score 1", done, "more; --json lists all")
	muppa("score crossing.xml --traces-only", badInput, "needs --traces")
	muppa("score crossing.xml --traces pool", badInput, "holds no trace")
	muppa("score crossing.xml --traces halfway", badInput, "did not finish")
	muppa("score crossing.xml --traces bad", badInput, "a.trn:2:11: the arguments")
	muppa("score crossing.xml --traces own --traces-only --min-score 1", answerIsNo, "has the action nosuch")
	muppa("score crossing.xml --traces own --sample 3", done, "stale.trn is marked must-forbid")

	// A smaller suite leaves no trace of the larger one.
	printed := muppa("testgen crossing.xml -o tests --operators tmi --json", done, `"mark": "must-allow"`)
	if written, err := os.ReadFile("tests/suite.json"); err != nil || string(written) != printed {
		t.Errorf("suite.json is not what --json prints: %v", err)
	}
	var suite, score struct {
		Traces  []struct{ Kills []string }
		Mutants []struct {
			KilledBy []string `json:"killed_by"`
		}
	}
	if err := json.Unmarshal([]byte(printed), &suite); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(muppa("score crossing.xml --traces tests --operators tmi --json", done, "")), &score); err != nil {
		t.Fatal(err)
	}
	var killers []string
	for _, m := range score.Mutants {
		killers = append(killers, m.KilledBy...)
	}
	isQuery := func(name string) bool { return !strings.HasSuffix(name, ".trn") }
	if len(score.Traces) != len(suite.Traces) || !slices.Contains(killers, "001-must-allow.trn") || !slices.ContainsFunc(killers, isQuery) {
		t.Errorf("%d of %d traces are scored, and the killers are %q", len(score.Traces), len(suite.Traces), killers)
	}
}
