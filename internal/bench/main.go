// Bench builds muppa, times it as whole processes beside TChecker's tck-compare
// and tck-reach where they are on PATH, and prints Markdown tables. It fails if
// a verdict is not the known one.
//
// Run it from the repository's root:
//
//	go run ./internal/bench [-only pairs,verify] [-data DIR]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A section is one table.
type section struct {
	name, title string
	needsData   bool
	print       func(*bench)
}

func sections() []section {
	return []section{
		{"pairs", "One pair, beside tck-compare", true, (*bench).pairs},
		{"pipeline", "Mutating and pruning the paper's largest models", true, (*bench).pipeline},
		{"pools", "Whole pools, beside tck-compare", true, (*bench).pools},
		{"act", "The paper's experiment, beside tck-compare", true, (*bench).act},
		{"verify", "A full exploration, beside tck-reach", false, (*bench).verify},
		{"score", "Scoring a network", true, (*bench).score},
		{"workers", "Two workers and one", false, (*bench).workers},
		{"mutant", "The cost of a mutant of a network", false, (*bench).perMutant},
		{"constants", "Constants 1,000 times larger", false, (*bench).constants},
		{"size", "More mutants, and larger automata", false, (*bench).size},
		{"largest", "The largest networks that are pruned in time", false, (*bench).largest},
	}
}

// A bench is one run of the benchmarks. What goes wrong is noted and the rest go on.
type bench struct {
	ctx      context.Context
	out      io.Writer
	dir      string // temporary
	self     string
	failures []error

	data          string
	repeat, limit time.Duration
	minute        time.Duration
	sample, reps  int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 2 && args[0] == launchMode:
		err = launch(ctx, args[1], args[2:])
	case len(args) == 2 && args[0] == parseMode:
		err = parseOnly(ctx, args[1])
	default:
		err = run(ctx)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	b := &bench{ctx: ctx, out: os.Stdout}
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `sections` to run")
	flag.StringVar(&b.data, "data", filepath.Join("..", "shared", "data"), "the `folder` with paper, peer and corpus; without it their sections are skipped")
	flag.DurationVar(&b.repeat, "repeat", 2*time.Second, "repeat a command until it has taken this long in all")
	flag.DurationVar(&b.limit, "limit", 30*time.Second, "kill a TChecker tool after this long")
	flag.DurationVar(&b.minute, "minute", time.Minute, "the time that muppa gets for one pool")
	flag.IntVar(&b.sample, "sample", 100, "the pairs of a pool that tck-compare is timed on")
	flag.IntVar(&b.reps, "reps", 5, "the repetitions in the paper's experiment")
	if flag.Parse(); flag.NArg() > 0 || min(b.sample, b.reps) < 1 || min(b.limit, b.minute) <= 0 {
		return errors.New("it takes only flags, with values above 0 (see -help)")
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no section %q, only %s", name, strings.Join(names, ", "))
		}
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "muppa-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := b.install(); err != nil {
		return fmt.Errorf("building muppa: %w", err)
	}

	b.note("%s, %s/%s, %d processors. A time is the median of up to %d interleaved runs of a whole process, and memory is its peak resident size.",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), maxRuns)
	for _, s := range sections() {
		if !slices.Contains(chosen, s.name) || ctx.Err() != nil {
			continue
		}
		if fmt.Fprintf(b.out, "\n## %s\n", s.title); s.needsData && !b.hasData() {
			b.note("Skipped: there is no folder %s.", b.data)
		} else {
			s.print(b)
		}
	}
	return errors.Join(append(b.failures, context.Cause(ctx))...)
}

// install builds muppa and copies it into place, as the other tools have been. A file
// straight from the linker lies in smaller pages, and starts 0.3 ms slower.
func (b *bench) install() error {
	linked := filepath.Join(b.dir, "linked")
	build := exec.CommandContext(b.ctx, "go", "build", "-o", linked, "muppa/cmd/muppa")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	program, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	return os.WriteFile(b.program(), program, 0o700)
}

// program has an extension for the sake of Windows.
func (b *bench) program() string { return filepath.Join(b.dir, "muppa.exe") }

func (b *bench) hasData() bool {
	_, err := os.Stat(b.data)
	return err == nil
}

// ok notes an error, if there is one.
func (b *bench) ok(err error) bool {
	if err != nil && b.ctx.Err() == nil {
		b.failures = append(b.failures, err)
	}
	return err == nil
}

// expect notes a failure unless a program has given the known answer.
func (b *bench) expect(what, got, want string) {
	if got != want {
		b.ok(fmt.Errorf("%s: got %q, want %q", what, got, want))
	}
}

func (b *bench) note(format string, args ...any) { fmt.Fprintf(b.out, "\n"+format+"\n", args...) }

// head starts a table whose columns, but for the first, hold numbers.
func (b *bench) head(columns ...string) {
	fmt.Fprintln(b.out)
	b.row(columns...)
	fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(columns)-1))
}

func (b *bench) row(cells ...string) {
	if b.ctx.Err() == nil {
		fmt.Fprintf(b.out, "| %s |\n", strings.Join(cells, " | "))
	}
}

// file writes a temporary file and returns its path.
func (b *bench) file(name string, content []byte) string {
	path := filepath.Join(b.dir, name)
	b.ok(os.WriteFile(path, content, 0o600))
	return path
}

// lines returns the words on each line of a file in the data folder.
func (b *bench) lines(path string) (lines [][]string) {
	data, err := os.ReadFile(filepath.Join(b.data, path))
	b.ok(err)
	for line := range strings.Lines(string(data)) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, words)
		}
	}
	return lines
}
