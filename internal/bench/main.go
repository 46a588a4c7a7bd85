// Bench builds muppa, times it as whole processes beside TChecker's tck-compare
// and tck-reach where they are on PATH, and prints Markdown tables. It fails if
// a verdict is not the known one, or not that of the tool beside it.
//
// Run it from the repository's root:
//
//	go run ./internal/bench [-only pairs,reach] [-data DIR]
//	go run ./internal/bench -only census [-models DIR] [-beside MUPPA]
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
		{"reach", "Networks, beside tck-reach", false, (*bench).reach},
		{"large", "Large networks", false, (*bench).large},
		{"score", "Scoring a network", true, (*bench).score},
		{"census", "A census of a folder", false, (*bench).census},
		{"memory", "Peak memory against the budget", false, (*bench).memory},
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

	binary, beside   string
	models, networks string
	commands         []string
	timeout, retry   time.Duration
	megabytes        int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 3 && args[0] == launchMode:
		err = launch(ctx, args[1], args[2], args[3:])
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

// readFlags returns the names of the sections to run.
func (b *bench) readFlags() (chosen []string, err error) {
	var names []string
	for _, s := range sections() {
		names = append(names, s.name)
	}
	allCommands := []string{"verify", "prune", "score"}
	only := flag.String("only", strings.Join(names, ","), "the `sections` to run")
	flag.StringVar(&b.data, "data", filepath.Join("..", "shared", "data"), "the `folder` with paper, peer, corpus, networks and more; without it their sections are skipped")
	flag.StringVar(&b.binary, "muppa", "", "a muppa `binary` to measure in place of a fresh build")
	flag.DurationVar(&b.repeat, "repeat", 2*time.Second, "repeat a command until it has taken this long in all")
	flag.DurationVar(&b.limit, "limit", 30*time.Second, "kill a TChecker tool after this long")
	flag.DurationVar(&b.minute, "minute", time.Minute, "the time that muppa gets for one pool or large network")
	flag.IntVar(&b.sample, "sample", 100, "the pairs of a pool that tck-compare is timed on")
	flag.IntVar(&b.reps, "reps", 5, "the repetitions in the paper's experiment")
	flag.StringVar(&b.networks, "networks", "", "for reach: `folders or files` of models, each with a .tck twin (default: networks of the data)")
	flag.StringVar(&b.models, "models", "", "for census: `folders or files` of models (default: corpus of the data)")
	commands := flag.String("commands", strings.Join(allCommands, ","), "for census: the `commands` to run")
	flag.StringVar(&b.beside, "beside", "", "for census: another muppa `binary`, whose answers must agree")
	flag.DurationVar(&b.timeout, "timeout", 20*time.Second, "for census, memory and workers: muppa's --timeout")
	flag.DurationVar(&b.retry, "retry", time.Minute, "for census: a longer timeout for what verify leaves undecided; 0 for none")
	flag.IntVar(&b.megabytes, "megabytes", 8192, "for census, reach, large and memory: the memory at which a process is refused more")
	flag.Parse()
	if flag.NArg() > 0 || min(b.sample, b.reps, b.megabytes) < 1 || min(b.limit, b.minute, b.timeout) <= 0 {
		return nil, errors.New("it takes only flags, with values above 0 (see -help)")
	}
	if b.beside != "" {
		if b.beside, err = exec.LookPath(b.beside); err != nil {
			return nil, fmt.Errorf("-beside: %w", err)
		}
	}
	if b.commands, err = choose("command", *commands, allCommands); err != nil {
		return nil, err
	}
	return choose("section", *only, names)
}

// choose returns the names that a list with commas picks, in their own order.
func choose(kind, list string, names []string) ([]string, error) {
	chosen := strings.Split(list, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no %s %q, only %s", kind, name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(chosen, name) }), nil
}

func run(ctx context.Context) error {
	b := &bench{ctx: ctx, out: os.Stdout}
	chosen, err := b.readFlags()
	if err != nil {
		return err
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "muppa-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := b.install(); err != nil {
		return fmt.Errorf("installing muppa: %w", err)
	}

	b.note("%s, %s/%s, %d processors. A time is the median of up to %d interleaved runs of a whole process, and memory is its peak resident size.",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), maxRuns)
	for _, s := range sections() {
		if !slices.Contains(chosen, s.name) || ctx.Err() != nil {
			continue
		}
		fmt.Fprintf(b.out, "\n## %s\n", s.title)
		start := time.Now()
		if s.needsData && !b.hasData() {
			b.note("Skipped: there is no folder %s.", b.data)
		} else {
			s.print(b)
		}
		fmt.Fprintf(os.Stderr, "bench: %s took %s\n", s.name, time.Since(start).Round(time.Second))
	}
	return errors.Join(append(b.failures, context.Cause(ctx))...)
}

// install builds muppa and copies it into place, as the other tools have been. A file
// straight from the linker lies in smaller pages, and starts 0.3 ms slower.
func (b *bench) install() error {
	linked := b.binary
	if linked == "" {
		linked = filepath.Join(b.dir, "linked")
		build := exec.CommandContext(b.ctx, "go", "build", "-o", linked, "muppa/cmd/muppa")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return err
		}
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
	if b.ctx.Err() != nil {
		return
	}
	for _, cell := range cells {
		fmt.Fprintf(b.out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
	}
	fmt.Fprintln(b.out, "|")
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
