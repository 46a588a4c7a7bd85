package main

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"muppa/dedup"
	"muppa/internal/engine/parallel"
	"muppa/pool"
	"muppa/stbe"
)

type pruneCommand struct {
	Inputs      []string      `arg:"" help:"One model to mutate in memory, or folders and files to prune." name:"input"`
	Base        string        `help:"The model that the files are mutants of. A folder from mutate knows it." placeholder:"MODEL"`
	Output      string        `help:"Write the kept mutants and a CSV with a row for each mutant to this folder." short:"o" placeholder:"DIR"`
	Strategy    string        `help:"How to find the classes: split (default), parallel-ti (default with --checker), parallel or sequential." type:"choice" choices:"split,parallel-ti,parallel,sequential" placeholder:"S"`
	Checker     checkerFlag   `embed:""`
	Report      reportFlag    `embed:""`
	Replace     forceFlag     `embed:""`
	Scope       scopeFlags    `embed:""`
	WholeSystem bool          `help:"Compare the whole system, even if the folder remembers a --process."`
	Mutation    mutationFlags `embed:""`
	Work        workFlags     `embed:""`
	Format      jsonFlag      `embed:""`
}

func (*pruneCommand) Help() string {
	return `A folder from mutate or prune -o remembers how its mutants are compared. A flag replaces what it remembers for that flag.

Examples:

	muppa prune model.xml -o kept
	muppa prune mutants --process Controller
	muppa prune a.xml b.xml c.xml --base model.xml --json`
}

func (c *pruneCommand) run(s *session) (status, error) {
	models, err := c.models(s)
	if err == nil && c.Output != "" {
		err = models.CheckOutput(s.finishing, c.Replace.output(c.Output), c.Work.work(s, "reading"))
	}
	if err == nil {
		err = c.Report.check(models.Inputs(), c.Replace.Force)
	}
	if err != nil {
		return badInput, err
	}
	o := dedup.Options{Strategy: dedup.Strategy(c.Strategy)}
	release, err := c.Checker.attach(models, &o)
	if err != nil {
		return badInput, err
	}
	defer release()
	s.warn(models.Comparison.Warnings)
	pruning, err := prune(s, models, c.Work, o)
	if err != nil {
		return badInput, err
	}
	if c.Format.JSON {
		err = s.write(pruning.JSON())
	} else {
		s.printPruning(pruning)
	}
	if err == nil && c.Output != "" {
		_ = s.out.Flush() // the results need not wait for the files
		err = pruning.Write(s.finishing, c.Replace.output(c.Output), c.Work.work(s, "writing"))
		if err == nil && !c.Format.JSON {
			s.print("\nWrote %s and mutants.csv to %s", plural(len(pruning.Kept()), "kept mutant"), c.Output)
		}
	}
	err = errors.Join(err, c.Report.write(s, pruning, nil, c.Work, c.Replace.Force))
	return s.pruningStatus(pruning), err
}

var errWholeAndProcess = errors.New("--whole-system and --process exclude each other")

func (c *pruneCommand) models(s *session) (*pool.Pool, error) {
	if c.WholeSystem && c.Scope.Which.Process != "" {
		return nil, errWholeAndProcess
	}
	if info, err := os.Stat(c.Inputs[0]); len(c.Inputs) == 1 && c.Base == "" && (err != nil || !info.IsDir()) {
		return mutatedPool(s, c.Inputs[0], c.Scope, c.Mutation)
	}
	if c.Mutation.given() {
		return nil, errors.New("the flags that choose mutants need one model, not a pool of files")
	}
	models, err := pool.Read(s.ctx, c.Inputs, c.Scope.scope(), pool.ReadOptions{
		Base: c.Base, WholeSystem: c.WholeSystem, Observing: c.Scope.ActionsOnly != nil && !*c.Scope.ActionsOnly,
		Jobs: c.Work.Workers.Jobs, Progress: s.progress("reading"),
	})
	if err == nil {
		s.saySkipped(models.Comparison)
	}
	return models, err
}

// mutatedPool loads a model and mutates it in memory. Even a run that ends at once
// should be able to list what is undecided.
func mutatedPool(s *session, path string, scope scopeFlags, mutation mutationFlags) (*pool.Pool, error) {
	model, err := s.load(path)
	if err != nil {
		return nil, err
	}
	models, err := model.Mutate(parallel.WithGrace(s.ctx), scope.scope(), mutation.options())
	if err != nil {
		return nil, err
	}
	s.saySkipped(models.Comparison)
	s.sayBarren(models.Barren)
	return models, nil
}

func prune(s *session, models *pool.Pool, flags workFlags, o dedup.Options) (*pool.Pruning, error) {
	w := flags.work(s, "pruning")
	o.Jobs, o.Budget, o.Progress = w.Jobs, w.Budget, w.Progress
	return models.Prune(s.ctx, o)
}

// pruningStatus reports the files that could not be compared and the flags that
// would decide more.
func (s *session) pruningStatus(p *pool.Pruning) status {
	result, faults := done, 0
	for i, r := range p.Records {
		if r.Status == pool.Undecided && result == done {
			result = undecided
		}
		if r.Status == pool.Invalid && p.Members[i].Err != nil {
			result, faults = badInput, faults+1
			if faults <= maxListed {
				s.say("%v", r.Reason.Err)
			}
		}
	}
	if faults > maxListed {
		s.say("and %d more files; --json lists all", faults-maxListed)
	}
	s.adviseOnMerges(p)
	return result
}

func (s *session) adviseOnMerges(p *pool.Pruning) {
	tooHard := func(r pool.Record) bool {
		return errors.Is(r.Reason.Err, stbe.ErrStates) || errors.Is(r.Reason.Err, stbe.ErrMemory)
	}
	if slices.ContainsFunc(p.Records, tooHard) {
		s.say("undecided mutants are kept. A larger --max-states may decide them; --process P checks one process alone, which is far cheaper")
	}
}

func (s *session) printPruning(p *pool.Pruning) {
	s.printComparison(p.Comparison)
	s.listReasons("invalid", p.Records, pool.Invalid)
	s.listReasons("undecided", p.Records, pool.Undecided)
	s.print("%s, %s: %s\n", plural(p.Stats.Models, "model"), plural(p.Stats.Pairs, "pair"), plural(p.Stats.Checks, "check"))
	rows := [][]string{{"operator", "generated", "equivalent", "duplicate", "invalid", "undecided", "kept"}}
	for _, t := range pool.Tallies(p.Records) {
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(len(t.Members))},
			counts(t, pool.Equivalent, pool.Duplicate, pool.Invalid, pool.Undecided), []string{strconv.Itoa(t.Kept())}))
	}
	s.table(rows)
}

// listReasons names the first mutants that have one of some statuses.
func (s *session) listReasons(title string, records []pool.Record, statuses ...pool.Status) {
	n := 0
	for _, r := range records {
		if !slices.Contains(statuses, r.Status) {
			continue
		}
		n++
		if n <= maxListed {
			s.print("%s: %s: %s", title, r.ID, r.Reason)
		}
	}
	if n > maxListed {
		s.print("%s: %d more; --json lists all", title, n-maxListed)
	}
}

func counts(t pool.Tally, statuses ...pool.Status) []string {
	cells := make([]string, len(statuses))
	for i, status := range statuses {
		cells[i] = strconv.Itoa(t.Count[status])
	}
	return cells
}
