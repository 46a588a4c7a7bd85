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
	errTimeout     = errors.New("the time ran out")
)

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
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
	s := &session{ctx: ctx, finishing: withGrace(ctx), out: bufio.NewWriter(stdout), messages: stderr, warned: map[string]bool{}}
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
