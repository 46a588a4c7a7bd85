package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// inCounterFolder enters a folder with a model that no run can finish: the last edge
// waits for a billion steps.
func inCounterFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string][]byte{
		"counter.xml": sketch("int a, b;\n\nP\nA -> A; ; a < 32000; ; a++\nA -> A; ; a == 32000 && b < 32000; ; a = 0, b++\nA -> B; ; b == 32000"),
		"counter.q":   []byte("A[] not P.B\nE<> P.Stale"),
	} {
		if err := os.WriteFile(name, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEveryCommandSaysWhatItKnowsWhenInterrupted(t *testing.T) {
	inCounterFolder(t)
	if got := run(t.Context(), strings.Fields("mutate counter.xml -o pool"), new(bytes.Buffer), new(bytes.Buffer)); got != done {
		t.Fatalf("mutate has status %d", got)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errInterrupted)
	for line, want := range map[string]string{
		"mutate counter.xml":                    "interrupted",
		"prune counter.xml -o kept":             "undecided: tmi-P-e3: the run was interrupted",
		"prune pool":                            "undecided: tmi-P-e3: the run was interrupted",
		"check counter.xml pool/tmi-P-e3.xml":   "undecided: the run was interrupted",
		"verify counter.xml":                    "undecided A[] not P.B",
		"score counter.xml --min-score 1":       "Score: undecided",
		"testgen counter.xml -o tests":          "killing 0 of",
		"export counter.xml --to tchecker":      "interrupted",
		"experiment --pool P=pool --size 2 -j1": "interrupted",
	} {
		var out strings.Builder
		if got := run(ctx, strings.Fields(line), &out, &out); got != interrupted || !strings.Contains(out.String(), want) {
			t.Errorf("muppa %s: want status 130 and %q, got %d and\n%s", line, want, got, &out)
		}
	}
}

func TestAClosedOutputStopsNoFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGPIPE")
	}
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		line, file string
		want       status
	}{
		{"example .", "gc.xml", done},
		{"prune --help", "gc.xml", done},
		{"score crossing.xml --sample 9 --report score.html --min-score 1", "score.html", answerIsNo},
		{"prune crossing.xml --sample 9 --json -o kept --report prune.html", "prune.html", done},
		{"prune kept -o again", "again/mutants.csv", done},
		{"experiment --samples 1 --reps 1 --size 2", "results/act.svg", done},
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "muppa", strings.Fields(c.line)...)
		cmd.Stdout, cmd.Stderr = writer, writer
		err = errors.Join(reader.Close(), cmd.Run(), writer.Close())
		if _, missing := os.Stat(c.file); missing != nil || cmd.ProcessState.ExitCode() != int(c.want) {
			t.Errorf("muppa %s: %v, %v", c.line, err, missing)
		}
	}
}

func TestCtrlC(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send the signal")
	}
	inCounterFolder(t)
	var out bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "muppa", "prune", "counter.xml", "--operators", "tmi", "--max-states", "1000000000", "--json")
	cmd.Stdout = &out
	messages, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(messages).ReadString('\n') // the stale query is named just before pruning
	}
	if err == nil {
		err = cmd.Process.Signal(os.Interrupt)
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != int(interrupted) {
		t.Fatalf("it ended with %v", err)
	}
	var result struct{ Undecided []struct{ Name string } }
	if err := json.Unmarshal(out.Bytes(), &result); err != nil || len(result.Undecided) == 0 {
		t.Errorf("%v: %s", err, &out)
	}
}
