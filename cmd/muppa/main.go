// Muppa is mutation testing for UPPAAL timed automata.
//
// Run "muppa --help" for its commands.
package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"muppa/internal/engine/parallel"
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

var (
	errInterrupted = errors.New("the run was interrupted")
	errTimeout     = errors.New("the time ran out; raise --timeout")
)

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// A closed output must only fail its writes, and not end the run before its files are
	// written. Ignoring the signal would pass on to the programs that muppa starts.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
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
	s := &session{ctx: ctx, finishing: parallel.WithGrace(ctx), out: bufio.NewWriter(stdout), messages: stderr, meter: meter{out: stderr}, warned: map[string]bool{}}
	chosen, flags, err := parse(args, stdout, stderr)
	if errors.Is(err, syscall.EPIPE) { // the reader of the help has seen enough
		return done
	}
	if err == nil {
		if flags.Timeout > 0 {
			var stop context.CancelFunc
			s.ctx, stop = context.WithTimeoutCause(ctx, flags.Timeout, errTimeout)
			defer stop()
		}
		result, err = chosen.run(s)
	}
	s.meter.clear()
	err = errors.Join(err, s.flush())
	if err != nil {
		s.say("%v", err)
		result = badInput
		if errors.Is(err, errTimeout) {
			result = undecided
		}
	}
	if errors.Is(context.Cause(ctx), errInterrupted) {
		return interrupted
	}
	return result
}
