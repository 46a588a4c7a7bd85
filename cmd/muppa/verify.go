package main

import (
	"muppa/internal/format/folder"
	"muppa/pool"
)

type verifyCommand struct {
	Model  string           `arg:"" help:"A UPPAAL model (.xml)."`
	Files  requirementFlags `embed:""`
	Which  processFlag      `embed:""`
	Limits budgetFlags      `embed:""`
	Format jsonFlag         `embed:""`
}

func (*verifyCommand) Help() string {
	return `Checks the queries in the model and in MODEL.q, and those of the files given.

Examples:

	muppa verify model.xml
	muppa verify model.xml --queries safety.q --cdl timing.cdl`
}

func (c *verifyCommand) run(s *session) (status, error) {
	model, err := pool.Load(c.Model)
	if err != nil {
		return badInput, err
	}
	v, err := model.Verify(s.ctx, scopeFlags{Which: c.Which, Files: c.Files}.scope(), c.Limits.budget())
	if err != nil {
		return badInput, err
	}
	if s.warn(v.Warnings); len(v.Answers) == 0 {
		s.say("%s has no queries: give requirements with --queries or --cdl", c.Model)
	}
	result := done
	for _, a := range v.Answers {
		if a.Verdict == pool.Violated || a.Verdict == pool.Aborts {
			result = answerIsNo
		} else if a.Verdict == pool.VerdictUndecided && result == done {
			result = undecided
		}
	}
	if c.Format.JSON {
		return result, s.printJSON(struct {
			Format    int             `json:"format"`
			Results   []answerResult  `json:"results"`
			TimeLocks []pool.TimeLock `json:"time_locks"`
			States    int             `json:"states"`
		}{folder.Format, answersJSON(v), append([]pool.TimeLock{}, v.TimeLocks...), v.States})
	}
	var shown *pool.Run
	for _, a := range v.Answers {
		if s.print("%-10s%s", a.Verdict, a.Requirement); a.Reason != nil {
			s.print("%10s%s", "", advice(a.Reason))
		} else if a.Verdict != pool.Holds && a.Run != nil && a.Run != shown {
			shown = a.Run
			s.printRun(a.Run)
		}
	}
	s.printTimeLocks(v.TimeLocks)
	return result, nil
}

func (s *session) printRun(run *pool.Run) {
	const indent = "            "
	s.printSteps(indent, run.Steps)
	s.print("%s(%s)", indent, run.End)
}

func (s *session) printTimeLocks(locks []pool.TimeLock) {
	for _, lock := range locks {
		who := "the whole system"
		if lock.Open {
			who = "the process, alone and open,"
		}
		s.print("\ntime-lock %s can stop time, and then meets every deadline for nothing:", who)
		s.printRun(lock.Run)
	}
}

type answerResult struct {
	Requirement string       `json:"requirement"`
	Verdict     pool.Verdict `json:"verdict"`
	Run         *pool.Run    `json:"run,omitempty"`
	Reason      string       `json:"reason,omitempty"`
}

func answersJSON(v *pool.Verification) []answerResult {
	results := make([]answerResult, len(v.Answers))
	for i, a := range v.Answers {
		results[i] = answerResult{a.Requirement, a.Verdict, a.Run, reasonText(a.Reason)}
	}
	return results
}
