package main

import (
	"errors"

	"muppa/pool"
	"muppa/verify"
)

type verifyCommand struct {
	Model  string           `arg:"" help:"A UPPAAL model (.xml)."`
	Files  requirementFlags `embed:""`
	Which  processFlag      `embed:""`
	Work   workFlags        `embed:""`
	Format jsonFlag         `embed:""`
}

func (*verifyCommand) Help() string {
	return `Checks the queries in the model and in MODEL.q, and those of the files given.

Examples:

	muppa verify model.xml
	muppa verify model.xml --queries safety.q --cdl timing.cdl`
}

func (c *verifyCommand) run(s *session) (status, error) {
	model, err := s.load(c.Model)
	if err != nil {
		return badInput, err
	}
	v, err := model.Verify(s.ctx, scopeFlags{Which: c.Which, Files: c.Files}.scope(), c.Work.work(s, "verifying"))
	if err != nil {
		return badInput, err
	}
	s.warn(v.Warnings)
	if c.Format.JSON {
		err = s.write(v.JSON())
	} else {
		s.printVerification(v)
	}
	s.warn(v.Unfinished())
	switch {
	case !v.Checked():
		return badInput, errors.Join(err, errors.New(c.Model+" has no requirement to check: give some with --queries or --cdl"))
	case v.Abort != nil || v.Has(verify.Violated) || v.Has(verify.Error):
		return answerIsNo, err
	case v.Has(verify.Undecided):
		return undecided, err
	default:
		return done, err
	}
}

func (s *session) printVerification(v *pool.Verification) {
	var shown *verify.Run
	for _, a := range v.Answers {
		s.print("%-10s%s", a.Verdict, a.Requirement)
		switch {
		case a.Reason.Err != nil:
			s.print("%10s%s", "", a.Reason)
		case a.Verdict == verify.Error && v.Abort != nil: // the abort is shown once, below
		case a.Verdict != verify.Holds && a.Run != nil && a.Run != shown:
			shown = a.Run
			s.printRun(a.Run)
		}
	}
	if v.Abort != nil {
		s.print("\nabort     %s can reach a fault that stops UPPAAL:", subject(*v.Abort))
		s.printRun(v.Abort.Run)
	}
	s.printTimeLocks(v.TimeLocks)
}

func (s *session) printRun(run *verify.Run) {
	const indent = "            "
	s.printSteps(indent, run.Steps)
	s.print("%s(%s)", indent, run.End)
}

func subject(f pool.Fault) string {
	if f.Open {
		return "the process, alone and open,"
	}
	return "the whole system"
}

func (s *session) printTimeLocks(locks []pool.Fault) {
	for _, lock := range locks {
		s.print("\ntime-lock %s can stop time, and then meets every deadline for nothing:", subject(lock))
		s.printRun(lock.Run)
	}
}
