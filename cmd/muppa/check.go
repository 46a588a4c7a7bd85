package main

import (
	"muppa/pool"
	"muppa/stbe"
)

type checkCommand struct {
	A      string     `arg:"" help:"A UPPAAL model."`
	B      string     `arg:"" help:"Another."`
	Scope  scopeFlags `embed:""`
	Work   workFlags  `embed:""`
	Format jsonFlag   `embed:""`
}

func (*checkCommand) Help() string {
	return `Examples:

	muppa check model.xml mutant.xml
	muppa check old.xml new.xml --process Controller --actions-only`
}

func (c *checkCommand) run(s *session) (status, error) {
	d, comparison, err := pool.Check(s.ctx, c.A, c.B, c.Scope.scope(), c.Work.work(s, "checking"))
	if err != nil {
		return badInput, err
	}
	s.saySkipped(comparison)
	result := [...]status{stbe.Bisimilar: done, stbe.Different: answerIsNo, stbe.Undecided: undecided}[d.Verdict]
	if c.Format.JSON {
		return result, s.write(d.JSON(comparison))
	}
	if d.Reason != nil {
		s.print("%s: %s", d.Verdict, pool.Reason{Err: d.Reason})
	} else {
		s.print("%s", d.Verdict)
	}
	s.printComparison(comparison)
	if d.Witness != nil {
		s.print("")
		if comparison.Open != "" && !d.Witness.Open {
			s.print("In the whole system,")
		}
		s.printWitness("", d.Witness, [2]string{c.A, c.B})
	}
	return result, nil
}
