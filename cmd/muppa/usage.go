package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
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

func parse(args []string, stdout, stderr io.Writer) (command, *globalFlags, error) {
	args = withFlagsForWords(args)
	entries, flags, topic := commands(), &globalFlags{}, []string{"muppa"}
	for _, entry := range entries {
		if entry.name == args[0] {
			entries, topic = []commandEntry{entry}, append(topic, entry.name)
		}
	}
	options := []kong.Option{
		kong.Name("muppa"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.Exit(func(code int) { panic(exit(code)) }), kong.Vars{"version": version()},
		kong.NamedMapper("seconds", kong.MapperFunc(decodeDuration)),
		kong.NamedMapper("count", kong.MapperFunc(decodeCount)),
		kong.NamedMapper("choice", kong.MapperFunc(decodeChoice)),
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
	if err == nil {
		err = cmp.Or(refuseEmpty(parsed), refuseRepeats(parsed))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w (see %s --help)", err, strings.Join(topic, " "))
	}
	for _, entry := range entries {
		if entry.name == parsed.Selected().Name {
			return entry.command, flags, nil
		}
	}
	return nil, nil, errors.New("no command given")
}

// withFlagsForWords reads "muppa help prune" and "muppa version" as they are meant.
func withFlagsForWords(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help", args[0] == "version":
		return append(slices.Clone(args[1:]), "--"+args[0])
	default:
		return args
	}
}

// refuseEmpty refuses an empty value, which is mostly an unset shell variable and
// would pass for a flag that was not given.
func refuseEmpty(parsed *kong.Context) error {
	for _, part := range parsed.Path {
		value, prefix := part.Positional, ""
		if part.Flag != nil {
			value, prefix = part.Flag.Value, "--"
		}
		if value == nil || value.Target.Kind() != reflect.String && value.Target.Kind() != reflect.Slice {
			continue
		}
		if list, _ := value.Target.Interface().([]string); value.Target.Len() == 0 || slices.Contains(list, "") {
			return fmt.Errorf("%s%s is empty", prefix, value.Name)
		}
	}
	return nil
}

// refuseRepeats refuses a second value for a flag that takes one, which would silently
// replace the first.
func refuseRepeats(parsed *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, part := range parsed.Path {
		if part.Flag == nil || part.Flag.IsSlice() {
			continue
		}
		if seen[part.Flag] {
			return fmt.Errorf("--%s is given twice, and may be given only once", part.Flag.Name)
		}
		seen[part.Flag] = true
	}
	return nil
}

const release = "0.1.0"

// version names the release and, for a build from a clone, the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("muppa %s (%.12s)", release, setting.Value)
			}
		}
	}
	return "muppa " + release
}
