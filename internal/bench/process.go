package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/beevik/etree"

	"muppa/internal/engine/parallel"
)

// The first arguments with which this program starts itself.
const (
	launchMode = "launch"
	parseMode  = "parse"
)

// A command is a process to time. One with no arguments is a tool that is missing.
type command struct {
	args      []string
	limit     time.Duration
	megabytes int    // the most memory that it gets; 0 for no limit
	remove    string // a folder, before each run
}

// A measurement is what a command took. It is zero if the command did not run.
type measurement struct {
	Seconds   float64
	Bytes     int64
	Killed    bool // at its limit
	Status    int
	Complaint string
	output    string
}

// grace is how long after its timeout muppa is killed.
const grace = 10 * time.Second

func (b *bench) muppa(args ...string) command {
	args = slices.Concat([]string{b.program()}, args, []string{"--timeout", b.minute.String()})
	return command{args: args, limit: b.minute + grace}
}

func (b *bench) tchecker(tool string, args ...string) command {
	path, err := exec.LookPath(tool)
	if err != nil {
		return command{}
	}
	return command{args: append([]string{path}, args...), limit: b.limit}
}

// measure runs a command through a fresh copy of this program. The peak memory of a
// process starts at that of its parent, which must therefore be small.
func (b *bench) measure(c command) (m measurement) {
	if c.args == nil || !b.ok(os.RemoveAll(c.remove)) {
		return m
	}
	var report bytes.Buffer
	launcher := exec.CommandContext(b.ctx, b.self, append([]string{launchMode, c.limit.String(), strconv.Itoa(c.megabytes)}, c.args...)...)
	launcher.Stderr, launcher.Cancel = &report, func() error { return launcher.Process.Signal(os.Interrupt) }
	output, err := launcher.Output()
	if err == nil {
		err = json.Unmarshal(report.Bytes(), &m)
	}
	if err != nil {
		b.ok(fmt.Errorf("%s: %w: %.300s", strings.Join(c.args, " "), err, report.String()))
		return measurement{}
	}
	m.output = string(output)
	return m
}

// once measures a command that must give an answer, unless it is killed.
func (b *bench) once(c command) measurement {
	m := b.measure(c)
	// For muppa, 1 is the answer no and 3 is undecided.
	if !m.Killed && m.Status != 0 && (m.output == "" || m.Status != 1 && m.Status != 3) {
		b.ok(fmt.Errorf("%s: exit status %d: %.300s", strings.Join(c.args, " "), m.Status, m.Complaint))
		return measurement{}
	}
	return m
}

// launch runs a command and reports its measurement on standard error.
func launch(ctx context.Context, limit, megabytes string, args []string) error {
	timeout, errTime := time.ParseDuration(limit)
	memory, errMemory := strconv.ParseUint(megabytes, 10, 32)
	if err := errors.Join(errTime, errMemory); err != nil {
		return err
	}
	if memory > 0 {
		if err := limitMemory(memory << 20); err != nil {
			return fmt.Errorf("limiting memory: %w", err)
		}
	}
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	// A pipe needs a goroutine, and a program's first child makes Go probe the system.
	// Both would be timed with the command, and a short one takes no longer than they do.
	complaints, err := os.CreateTemp("", "muppa-bench-")
	if err != nil {
		return err
	}
	defer func() { _, _ = complaints.Close(), os.Remove(complaints.Name()) }()
	if _, err := os.FindProcess(os.Getpid()); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, complaints
	start := time.Now()
	if err = cmd.Run(); cmd.ProcessState == nil {
		return err
	}
	m := measurement{
		Seconds: time.Since(start).Seconds(), Bytes: peakBytes(cmd.ProcessState),
		Killed: err != nil && ctx.Err() != nil, Status: cmd.ProcessState.ExitCode(),
	}
	complaint, err := os.ReadFile(complaints.Name())
	m.Complaint = string(complaint)
	return errors.Join(err, json.NewEncoder(os.Stderr).Encode(m))
}

// parseOnly is the floor for pruning a folder: it reads the files with etree.
func parseOnly(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	return parallel.Each(ctx, 0, len(entries), nil, func(_ *struct{}, i int) error {
		return etree.NewDocument().ReadFromFile(filepath.Join(dir, entries[i].Name()))
	})
}

const maxRuns = 101

// race runs the commands in turns, and returns the run of each with the median time.
func (b *bench) race(commands ...command) []measurement {
	runs, spent := make([][]measurement, len(commands)), make([]float64, len(commands))
	for round := range maxRuns {
		for i, c := range commands {
			if round == 0 || 0 < spent[i] && spent[i] < b.repeat.Seconds() {
				m := b.once(c)
				runs[i], spent[i] = append(runs[i], m), spent[i]+m.Seconds
			}
		}
	}
	medians := make([]measurement, len(commands))
	for i, list := range runs {
		slices.SortFunc(list, func(a, b measurement) int { return cmp.Compare(a.Seconds, b.Seconds) })
		medians[i] = list[len(list)/2]
	}
	return medians
}

// result is all that is read from muppa's JSON.
type result struct {
	Classes []struct {
		Members    []string
		Equivalent bool
	}
	Undecided, Invalid []struct{ Name string }
	Mutants            []struct{ ID, Status string }
	Verdict            string // of a check
	Score              float64
	ScoreMax           float64 `json:"score_max"`
	Stats              struct{ Models, Checks int }
	States             int
	Results            []answer
	Summary            []struct {
		Approach  string
		ACT       struct{ Median float64 }
		Undecided int
	}
}

type answer struct{ Requirement, Verdict string }

const undecided = "undecided"

func (b *bench) result(m measurement) (r result) {
	if m.output != "" && !m.Killed {
		b.ok(json.Unmarshal([]byte(m.output), &r))
	}
	return r
}

// statistic returns the value on one of the lines that TChecker prints.
func (m measurement) statistic(key string) string {
	_, rest, _ := strings.Cut(m.output, key+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return cmp.Or(strings.TrimSpace(value), absent)
}

// absent fills a cell for which nothing was measured.
const absent = "-"

func (m measurement) time() string { return m.atLeast() + duration(m.Seconds) }

func (m measurement) atLeast() string {
	if m.Killed {
		return "> "
	}
	return ""
}

func (m measurement) memory() string {
	if m.Bytes == 0 {
		return absent
	}
	return number(float64(m.Bytes)/(1<<20)) + " MB"
}

// over returns how many times as long as another m took.
func (m measurement) over(o measurement) string {
	if o.Killed {
		return absent
	}
	return m.atLeast() + ratio(m.Seconds, o.Seconds)
}

func ratio(a, b float64) string {
	if a == 0 || b == 0 {
		return absent
	}
	return number(a/b) + "x"
}

func duration(seconds float64) string {
	switch {
	case seconds == 0:
		return absent
	case seconds < 1e-3:
		return number(seconds*1e6) + " µs"
	case seconds < 1:
		return number(seconds*1e3) + " ms"
	default:
		return number(seconds) + " s"
	}
}

// number keeps three digits, or all those before the point.
func number(v float64) string {
	if v >= 100 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}
