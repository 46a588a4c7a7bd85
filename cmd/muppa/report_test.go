package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muppa/internal/examples"
)

func TestReportFlag(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := examples.Write("."); err != nil {
		t.Fatal(err)
	}
	if err := os.Link("crossing.xml", "model.html"); err != nil {
		t.Fatal(err)
	}
	stopped, cancel := context.WithCancelCause(t.Context())
	cancel(errInterrupted)
	for _, c := range []struct {
		ctx          context.Context
		args, report string
		want         status
		text         string // in the page, or in the refusal
	}{
		{t.Context(), "prune crossing.xml --sample 5", filepath.Join("new", "r.html"), done, `"witness":{`},
		{t.Context(), "score crossing.xml --sample 5", filepath.Join("new", "r.html"), done, `"scored":true`},
		{stopped, "prune crossing.xml gc.xml", "stopped.html", interrupted, `"stopped":"the run was interrupted"`},
		{t.Context(), "prune model.html --sample 5", "model.html", badInput, "which is an input"},
		{t.Context(), "prune crossing.xml", "crossing.xml", badInput, "not an .html file"},
		{t.Context(), "score crossing.xml --cdl crossing.cdl", "crossing.cdl", badInput, "not an .html file"},
		{t.Context(), "prune crossing.xml", "new", badInput, "not an .html file"},
	} {
		var messages strings.Builder
		before, _ := os.ReadFile(c.report)
		got := run(c.ctx, append(strings.Fields(c.args), "--report", c.report), io.Discard, &messages)
		after, _ := os.ReadFile(c.report)
		ok := bytes.Contains(after, []byte(c.text))
		if c.want == badInput {
			ok = bytes.Equal(before, after) && strings.Contains(messages.String(), c.text)
		}
		if got != c.want || !ok {
			t.Errorf("%s --report %s: status %d, want %d with %s\n%s", c.args, c.report, got, c.want, c.text, &messages)
		}
	}
}
