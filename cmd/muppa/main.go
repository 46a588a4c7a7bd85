// Muppa is mutation testing for UPPAAL timed automata.
//
// Run "muppa --help" for its commands.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"muppa/mutate"
)

// A status is the exit status. Of two, the greater is not always the graver.
type status int

const (
	done        status = 0
	answerIsNo  status = 1
	badInput    status = 2
	undecided   status = 3
	interrupted status = 130
)

// A command is one of muppa's commands, with its flags.
type command interface {
	run(s *session) (status, error)
}

// A commandEntry describes a command. Only the chosen one is handed to kong, whose
// start-up grows with every flag.
type commandEntry struct {
	name, help string
	command    command
}

func commands() []commandEntry {
	return []commandEntry{
		{"mutate", "Write the mutants of a model.", &mutateCommand{}},
		{"prune", "Drop equivalent and duplicate mutants.", &pruneCommand{}},
		{"check", "Decide whether two models are strongly timed bisimilar.", &checkCommand{}},
		{"verify", "Check queries and CDL properties.", &verifyCommand{}},
		{"score", "Show which mutants the requirements and traces kill.", &scoreCommand{}},
		{"testgen", "Write a small suite of timed traces that kills the kept mutants.", &testgenCommand{}},
		{"export", "Write a model, or a CDL observer, for another tool.", &exportCommand{}},
		{"experiment", "Time the pruning strategies, as the paper does.", &experimentCommand{}},
		{"example", "Write the example models and their requirements to a folder.", &exampleCommand{}},
	}
}

const description = `Mutation testing for UPPAAL timed automata.

Examples:

	muppa example demo
	muppa prune demo/crossing.xml
	muppa score demo/crossing.xml --cdl demo/crossing.cdl
	muppa mutate demo/gc.xml -o mutants
	muppa check demo/gc.xml mutants/tmi-Gear-e1.xml

Exit status: 0 done, 1 the answer is no, 2 bad usage or input, 3 something is undecided, 130 interrupted.`

type globalFlags struct {
	Version kong.VersionFlag `help:"Print the version."`
	Timeout time.Duration    `help:"Stop after this long, such as 90s or 5m; what is left is undecided." placeholder:"TIME" type:"seconds"`
}

var (
	errInterrupted = errors.New("the run was interrupted")
	errTimeout     = errors.New("the time ran out")
)

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		<-signals
		signal.Stop(signals) // a second Ctrl-C kills at once
		cancel(errInterrupted)
	}()
	os.Exit(int(run(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}

// exit carries the status out of kong, which has printed the help or version.
type exit status

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (result status) {
	defer func() {
		if r := recover(); r != nil {
			code, ours := r.(exit)
			if !ours {
				panic(r)
			}
			result = status(code)
		}
	}()
	s := &session{ctx: ctx, out: bufio.NewWriter(stdout), messages: stderr}
	chosen, flags, err := parse(args, stdout, stderr)
	if err == nil {
		if flags.Timeout > 0 {
			var stop context.CancelFunc
			s.ctx, stop = context.WithTimeoutCause(ctx, flags.Timeout, errTimeout)
			defer stop()
		}
		result, err = chosen.run(s)
	}
	s.clearProgress()
	if err = errors.Join(err, s.out.Flush()); err != nil {
		s.say("%v", err)
		if result = badInput; errors.Is(err, errTimeout) {
			result = undecided
		}
	}
	if errors.Is(context.Cause(ctx), errInterrupted) {
		return interrupted
	}
	return result
}

func parse(args []string, stdout, stderr io.Writer) (command, *globalFlags, error) {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	entries, flags := commands(), &globalFlags{}
	for _, entry := range entries {
		if entry.name == args[0] {
			entries = []commandEntry{entry}
		}
	}
	options := []kong.Option{
		kong.Name("muppa"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.Exit(func(code int) { panic(exit(code)) }), kong.Vars{"version": version()},
		kong.NamedMapper("seconds", kong.MapperFunc(decodeDuration)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}
	for _, entry := range entries {
		options = append(options, kong.DynamicCommand(entry.name, entry.help, "", entry.command))
	}
	parser, err := kong.New(flags, options...)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (see muppa --help)", err)
	}
	for _, entry := range entries {
		if entry.name == parsed.Selected().Name {
			return entry.command, flags, nil
		}
	}
	return nil, nil, errors.New("no command given")
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "muppa " + strings.Trim(info.Main.Version, "()")
	}
	return "muppa devel"
}

// operatorHelp lists the operators for --help.
func operatorHelp() string {
	var b strings.Builder
	b.WriteString("Operators, with their groups (besides \"all\"):\n\n")
	for _, op := range mutate.Operators() {
		fmt.Fprintf(&b, "\t%-7s %-46s %s\n", op.Name, op.Summary, strings.Join(op.Groups, ", "))
	}
	return b.String()
}
