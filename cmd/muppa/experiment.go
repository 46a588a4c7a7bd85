package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"muppa/dedup"
	"muppa/experiment"
	"muppa/internal/format/folder"
	"muppa/pool"
)

type experimentCommand struct {
	Samples     int              `help:"Samples to draw from each subject." default:"5" type:"count"`
	Reps        int              `help:"Runs of each sample with each approach." default:"5" type:"count"`
	Size        int              `help:"Mutants in a sample." default:"10" type:"count"`
	Seed        uint64           `help:"The seed of the samples." default:"1"`
	Pool        []string         `help:"A folder of mutants as a subject, in place of the embedded GC, CA and CGC." placeholder:"NAME=DIR" sep:"none"`
	Output      string           `help:"The folder for the CSV files and the box plot (default: results)." short:"o" default:"results" placeholder:"DIR"`
	Replace     forceFlag        `embed:""`
	Cutoff      time.Duration    `help:"Cut off a run that takes longer than this." default:"15m" placeholder:"15m" type:"seconds"`
	Strategy    []string         `help:"Run only these of sequential, parallel, parallel-ti and split." type:"choice" choices:"sequential,parallel,parallel-ti,split" placeholder:"S"`
	Checker     []string         `help:"Add the pairwise approaches of another program: tchecker, jar:PATH or cmd:PROGRAM." placeholder:"CHECKER" sep:"none"`
	Limit       checkerLimitFlag `embed:""`
	Scope       scopeFlags       `embed:""`
	WholeSystem bool             `help:"Compare the whole system, even where a pool's mutants are those of one process."`
	Work        workFlags        `embed:""`
	Format      jsonFlag         `embed:""`
}

func (*experimentCommand) Help() string {
	return `ACT, the average comparison time, is the time to read and sort a sample, over its pairs.

Examples:

	muppa experiment
	muppa experiment --pool GC=pools/gc --pool CA=pools/ca --seed 7 -o results
	muppa experiment --checker tchecker --strategy sequential,parallel-ti`
}

func (c *experimentCommand) run(s *session) (status, error) {
	protocol := experiment.Protocol{Samples: c.Samples, Size: c.Size, Repetitions: c.Reps, Seed: c.Seed, Cutoff: c.Cutoff, Work: c.Work.work(s, "running")}
	var err error
	protocol.Approaches, err = c.approaches(s, protocol.Work)
	if err != nil {
		return badInput, err
	}
	if err := experiment.CheckOutput(s.finishing, c.Replace.output(c.Output)); err != nil {
		return badInput, err
	}
	subjects, err := c.subjects(s)
	if err != nil {
		return badInput, err
	}
	result, stopped := protocol.Run(s.ctx, subjects)
	if len(result.Runs) == 0 {
		return badInput, stopped
	}
	if c.Format.JSON {
		err = s.write(folder.JSON(experimentJSON(result)))
	} else {
		s.printExperiment(result)
	}
	err = errors.Join(err, result.Write(s.finishing, c.Replace.output(c.Output)))
	if err == nil && !c.Format.JSON {
		s.print("\nWrote %s to %s, and the box plot to %s", plural(len(result.Runs), "run"),
			filepath.Join(c.Output, "runs.csv"), filepath.Join(c.Output, "act.svg"))
	}
	outcome := s.experimentStatus(result)
	if errors.Is(stopped, experiment.ErrPartitions) {
		s.say("%v", stopped)
		return answerIsNo, err
	}
	return outcome, errors.Join(err, stopped)
}

// approaches returns the chosen strategies, first with muppa and then with each checker.
func (c *experimentCommand) approaches(s *session, w pool.Work) ([]experiment.Approach, error) {
	own := slices.DeleteFunc(experiment.Paper().Approaches, func(a experiment.Approach) bool {
		return c.Strategy != nil && !slices.Contains(c.Strategy, a.Name)
	})
	approaches, uses := slices.Clone(own), map[string]int{}
	for _, spec := range c.Checker {
		checker, err := c.Limit.find(spec)
		if err != nil {
			return nil, err
		}
		uses[checker.Name]++
		if uses[checker.Name] > 1 {
			checker.Name += "#" + strconv.Itoa(uses[checker.Name])
		}
		if !checker.KeepsScope() {
			s.say("%s", ownScope(checker))
		}
		attach := func(models *pool.Pool) (dedup.Checker, func(), error) { return checker.Attach(models, w.Budget) }
		for _, a := range own {
			if a.Strategy != dedup.Split {
				approaches = append(approaches, experiment.Approach{Name: checker.Name + "/" + a.Name, Strategy: a.Strategy, Attach: attach})
			}
		}
		if len(approaches) == len(own) {
			return nil, errors.New("--checker needs a strategy that compares pairs: sequential, parallel or parallel-ti")
		}
	}
	return approaches, nil
}

func (c *experimentCommand) subjects(s *session) ([]*experiment.Subject, error) {
	scope := c.Scope.scope()
	if c.WholeSystem && scope.Process != "" {
		return nil, errWholeAndProcess
	}
	if c.Pool == nil {
		return experiment.Examples(s.ctx, scope)
	}
	subjects := make([]*experiment.Subject, len(c.Pool))
	for i, models := range c.Pool {
		name, dir, _ := strings.Cut(models, "=")
		if name == "" || dir == "" {
			return nil, fmt.Errorf("--pool takes NAME=DIR, not %q", models)
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--pool %s: %s is not a folder", name, dir)
		}
		subject, err := experiment.ReadSubject(s.ctx, name, dir, scope, experiment.ReadOptions{WholeSystem: c.WholeSystem, Work: c.Work.work(s, "reading")})
		if err != nil {
			return nil, err
		}
		subjects[i] = subject
		s.warn(subject.Warnings)
		if subject.Chosen != "" {
			s.say("%s: most changes are in %s, so it runs alone and open; --whole-system runs all processes", name, subject.Chosen)
		}
	}
	return subjects, nil
}

// experimentStatus reports the files that were left out and why runs are undecided.
func (s *session) experimentStatus(r *experiment.Result) status {
	result := done
	if i := slices.IndexFunc(r.Runs, func(run experiment.Run) bool { return run.Undecided > 0 }); i >= 0 {
		run := r.Runs[i]
		s.say("some runs left mutants undecided, first %s on %s: %s", run.Approach, run.Subject, pool.Reason{Err: run.Reason})
		result = undecided
	}
	for _, subject := range r.Subjects {
		for _, fault := range subject.Faults[:min(len(subject.Faults), maxListed)] {
			s.say("left out of %s: %v", subject.Name, fault)
			result = badInput
		}
		if more := len(subject.Faults) - maxListed; more > 0 {
			s.say("left out of %s: %s more", subject.Name, plural(more, "file"))
		}
	}
	return result
}

func (s *session) printExperiment(r *experiment.Result) {
	for _, subject := range r.Subjects {
		counts, total := make([]string, len(subject.Tallies)-1), subject.Tallies[len(subject.Tallies)-1]
		for i := range counts {
			counts[i] = fmt.Sprintf("%s %d", subject.Tallies[i].Operator, len(subject.Tallies[i].Members))
		}
		invalid := ""
		if n := total.Count[pool.Invalid]; n > 0 {
			invalid = fmt.Sprintf(", of which %d invalid and not drawn", n)
		}
		s.print("%s: %s (%s)%s", subject.Name, plural(len(total.Members), "mutant"), strings.Join(counts, ", "), invalid)
		s.printComparison(subject.Comparison)
		s.print("")
	}
	microseconds := func(seconds float64) string { return strconv.FormatFloat(seconds*1e6, 'f', 1, 64) }
	rows := [][]string{{"ACT in microseconds", "runs", "median", "mean", "min", "max", "checks", "timed out"}}
	for _, m := range r.Summaries() {
		rows = append(rows, []string{
			m.Subject + " " + m.Approach, strconv.Itoa(m.Runs), microseconds(m.ACT.Median), microseconds(m.ACT.Mean),
			microseconds(m.ACT.Min), microseconds(m.ACT.Max), strconv.FormatFloat(m.Checked, 'f', 1, 64), strconv.Itoa(m.TimedOut),
		})
	}
	s.table(rows)
}

type (
	experimentResult struct {
		Format   int                  `json:"format"`
		Seed     uint64               `json:"seed"`
		Subjects []subjectResult      `json:"subjects"`
		Summary  []experiment.Summary `json:"summary"`
		Runs     []experiment.Run     `json:"runs"`
	}
	subjectResult struct {
		Name     string          `json:"name"`
		Compared pool.Comparison `json:"compared"`
		Mutants  map[string]int  `json:"mutants"`
		Samples  [][]string      `json:"samples"`
	}
)

func experimentJSON(r *experiment.Result) experimentResult {
	out := experimentResult{Format: folder.Format, Seed: r.Seed, Summary: r.Summaries(), Runs: r.Runs}
	for _, subject := range r.Subjects {
		mutants := map[string]int{}
		for _, t := range subject.Tallies {
			mutants[t.Operator] = len(t.Members)
		}
		out.Subjects = append(out.Subjects, subjectResult{subject.Name, subject.Comparison, mutants, subject.Samples})
	}
	return out
}
