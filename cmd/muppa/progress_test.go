package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"muppa/score"
)

func setLogEvery(t *testing.T, pause time.Duration) {
	usual := logEvery
	logEvery = pause
	t.Cleanup(func() { logEvery = usual })
}

func TestProgressOffATerminalGoesByTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		m := meter{out: &out}
		m.update(score.Progress{Stage: "pruning", Done: 1, Total: 9})
		time.Sleep(logEvery * 3 / 2)
		m.update(score.Progress{Stage: "scoring", Done: 1, Total: 4})
		m.update(score.Progress{Stage: "scoring", Done: 2, Total: 4, Score: score.Range{Min: 0.25, Max: 0.75, Known: true}})
		time.Sleep(2 * logEvery)
		m.clear()
		time.Sleep(2 * logEvery)
		if want := "muppa: pruning 1/9\n" + strings.Repeat("muppa: scoring 2/4, score 25.0% to 75.0%\n", 2); out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	})
}
