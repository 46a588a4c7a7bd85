package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"muppa/stbe"
)

// tries is how often a program that crashes is started for one pair.
const tries = 5

// pipeDelay is how long the children of a program that has ended may keep its
// output open.
const pipeDelay = 500 * time.Millisecond

// compare gives two files to the program.
func (c *Checker) compare(ctx context.Context, a, b string) stbe.Result {
	for try := 1; ; try++ {
		result, crash := c.try(ctx, a, b)
		if crash == nil {
			return result
		}
		if try == tries {
			return stbe.Result{Reason: fmt.Errorf("%s failed %d times: %w", c.Name, tries, crash)}
		}
	}
}

// try runs the program once. Its error is a crash, which may not happen again.
func (c *Checker) try(ctx context.Context, a, b string) (stbe.Result, error) {
	ctx, stop := context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("%s gave no answer in %s; raise --checker-timeout", c.Name, c.Timeout))
	defer stop()
	cmd := exec.CommandContext(ctx, c.command[0], slices.Concat(c.command[1:], []string{a, b})...)
	heard, complaint := answer{tchecker: c.tchecker}, ""
	stdout := &lines{each: heard.read}
	stderr := &lines{each: func(line string) { complaint = cmp.Or(complaint, line) }}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, pipeDelay
	isolate(cmd)
	cmd.Cancel = func() error { return killTree(cmd.Process) }

	err := cmd.Run()
	if err != nil && cmd.Process != nil {
		killOrphans(cmd.Process)
	}
	if err != nil && ctx.Err() != nil {
		return stbe.Result{Reason: context.Cause(ctx)}, nil
	}
	stdout.flush()
	stderr.flush()
	if verdict, ok := heard.verdict(cmd.ProcessState.ExitCode()); ok {
		if verdict == stbe.Undecided {
			return stbe.Result{Reason: fmt.Errorf("%s says %q", c.Name, heard.first)}, nil
		}
		return stbe.Result{Verdict: verdict}, nil
	}
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		err = errors.New("its output holds no clear verdict")
	}
	if complaint != "" {
		err = fmt.Errorf("%w: %.200q", err, complaint)
	}
	return stbe.Result{}, err
}
