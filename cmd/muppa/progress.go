package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"muppa/score"
)

// A terminal redraws one line often. Anywhere else each report is a line of its own.
const redrawEvery = 100 * time.Millisecond

var logEvery = 10 * time.Second

// A meter shows how far the current stage is. It goes by the clock, so that a stage in
// which nothing has finished for a while still shows that it runs.
type meter struct {
	out io.Writer

	mu    sync.Mutex
	state score.Progress
	timer *time.Timer // nil between stages
	drawn int         // the width of the line that is on the terminal
}

func (m *meter) onTerminal() bool {
	f, isFile := m.out.(*os.File)
	return isFile && term.IsTerminal(int(f.Fd()))
}

func (m *meter) pause() time.Duration {
	if m.onTerminal() {
		return redrawEvery
	}
	return logEvery
}

func (m *meter) update(p score.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state = p
	if m.timer == nil {
		m.timer = time.AfterFunc(m.pause(), m.show)
	}
}

func (m *meter) show() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return
	}
	p := m.state
	counts := fmt.Sprintf("%d/%d", p.Done, p.Total)
	if p.Score.Known {
		counts += ", score " + p.Score.String()
	}
	if m.onTerminal() {
		const width = 30
		line := fmt.Sprintf("%-9s [%-*s] %s", p.Stage, width, strings.Repeat("#", width*min(p.Done, p.Total)/max(1, p.Total)), counts)
		m.drawn = max(m.drawn, len(line))
		fmt.Fprintf(m.out, "\r%-*s", m.drawn, line)
	} else {
		fmt.Fprintf(m.out, "muppa: %s %s\n", p.Stage, counts)
	}
	m.timer.Reset(m.pause())
}

// clear makes room for other output, and stops the meter until its next update.
func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer != nil {
		m.timer.Stop()
	}
	if m.drawn > 0 {
		fmt.Fprintf(m.out, "\r%*s\r", m.drawn, "")
	}
	m.timer, m.drawn = nil, 0
}

// progress returns a function that tells the meter of a stage.
func (s *session) progress(stage string) func(done, total int) {
	return func(done, total int) { s.meter.update(score.Progress{Stage: stage, Done: done, Total: total}) }
}
