package main

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"muppa/dedup"
	"muppa/internal/format/folder"
	"muppa/pool"
	"muppa/stbe"
)

type pruneCommand struct {
	Inputs   []string      `arg:"" help:"One model to mutate in memory, or folders and files to prune." name:"input"`
	Base     string        `help:"The model that the files are mutants of. A folder from mutate knows it." placeholder:"MODEL"`
	Output   string        `help:"Write the kept mutants and a CSV with a row for each mutant to this folder." short:"o" placeholder:"DIR"`
	Strategy string        `help:"How to find the classes: split (default), parallel-ti (default with --checker), parallel or sequential." type:"choice" choices:"split,parallel-ti,parallel,sequential" placeholder:"S"`
	Checker  checkerFlag   `embed:""`
	Report   reportFlag    `embed:""`
	Scope    scopeFlags    `embed:""`
	Mutation mutationFlags `embed:""`
	Work     workFlags     `embed:""`
	Format   jsonFlag      `embed:""`
}

func (*pruneCommand) Help() string {
	return `Examples:

	muppa prune model.xml -o kept
	muppa prune mutants --process Controller
	muppa prune a.xml b.xml c.xml --base model.xml --json`
}

func (c *pruneCommand) run(s *session) (status, error) {
	models, err := c.models(s)
	if err == nil && c.Output != "" {
		err = pool.CheckOutput(c.Output, models.Inputs()...)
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
		err = s.printJSON(pruningJSON(pruning))
	} else {
		s.printPruning(pruning)
	}
	if err == nil && c.Output != "" {
		_ = s.out.Flush() // the results need not wait for the files
		if err = pruning.Write(s.finishing, c.Output, c.Work.work(s, "writing")); err == nil && !c.Format.JSON {
			s.print("\nWrote %s and mutants.csv to %s", plural(len(pruning.Kept()), "kept mutant"), c.Output)
		}
	}
	if err == nil {
		err = c.Report.write(s, pruning, nil, c.Work)
	}
	return s.pruningStatus(pruning), err
}

func (c *pruneCommand) models(s *session) (*pool.Pool, error) {
	if info, err := os.Stat(c.Inputs[0]); len(c.Inputs) == 1 && c.Base == "" && (err != nil || !info.IsDir()) {
		return mutatedPool(s, c.Inputs[0], c.Scope, c.Mutation)
	}
	if c.Mutation.given() {
		return nil, errors.New("the flags that choose mutants need one model, not a pool of files")
	}
	models, err := pool.Read(s.ctx, c.Inputs, c.Scope.scope(),
		pool.ReadOptions{Base: c.Base, Jobs: c.Work.Workers.Jobs, Progress: s.progress("reading")})
	if err == nil {
		s.saySkipped(models.Comparison)
	}
	return models, err
}

// mutatedPool loads a model and mutates it in memory. Even a run that ends at once
// should be able to list what is undecided.
func mutatedPool(s *session, path string, scope scopeFlags, mutation mutationFlags) (*pool.Pool, error) {
	model, err := pool.Load(path)
	if err != nil {
		return nil, err
	}
	models, err := model.Mutate(withGrace(s.ctx), scope.scope(), mutation.options())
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
	result, faults, tooHard := done, 0, false
	for i, fate := range p.Fates {
		if fate.Status == pool.Undecided && result == done {
			result = undecided
		}
		tooHard = tooHard || errors.Is(fate.Reason, stbe.ErrStates) || errors.Is(fate.Reason, stbe.ErrMemory)
		if fate.Status == pool.Invalid && p.Members[i].Err != nil {
			if result, faults = badInput, faults+1; faults <= maxListed {
				s.say("%v", fate.Reason)
			}
		}
	}
	if faults > maxListed {
		s.say("and %d more files; --json lists all", faults-maxListed)
	}
	if tooHard {
		s.say("undecided mutants are kept. A larger --max-states may decide them; --process P checks one process alone, which is far cheaper")
	}
	return result
}

func (s *session) printPruning(p *pool.Pruning) {
	s.printComparison(p.Comparison)
	for _, kind := range []pool.Status{pool.Invalid, pool.Undecided} {
		s.listMembers(p.Pool, string(kind), func(i int) error {
			if p.Fates[i].Status != kind {
				return nil
			}
			return p.Fates[i].Reason
		})
	}
	s.print("%s, %s: %s\n", plural(p.Stats.Models, "model"), plural(p.Stats.Pairs, "pair"), plural(p.Stats.Checks, "check"))
	rows := [][]string{{"operator", "generated", "equivalent", "duplicate", "invalid", "undecided", "kept"}}
	for _, t := range p.Tallies() {
		rows = append(rows, slices.Concat([]string{t.Operator, strconv.Itoa(t.Members)},
			counts(t, pool.Equivalent, pool.Duplicate, pool.Invalid, pool.Undecided), []string{strconv.Itoa(t.Kept())}))
	}
	s.table(rows)
}

// listMembers names the first members that have a reason.
func (s *session) listMembers(p *pool.Pool, title string, reason func(member int) error) {
	n := 0
	for i, m := range p.Members {
		if err := reason(i); err != nil {
			if n++; n <= maxListed {
				s.print("%s: %s: %s", title, m.Name, advice(err))
			}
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

type (
	pruneResult struct {
		Format    int             `json:"format"`
		Compared  pool.Comparison `json:"compared"`
		Classes   []classResult   `json:"classes"`
		Undecided []memberReason  `json:"undecided"`
		Invalid   []memberReason  `json:"invalid"`
		Stats     dedup.Stats     `json:"stats"`
	}
	classResult struct {
		Members    []string `json:"members"`
		Equivalent bool     `json:"equivalent"`
	}
	memberReason struct {
		Name   string `json:"name"`
		Reason string `json:"reason"`
	}
)

func pruningJSON(p *pool.Pruning) pruneResult {
	r := pruneResult{folder.Format, p.Comparison, make([]classResult, len(p.Classes)), []memberReason{}, []memberReason{}, p.Stats}
	for k, class := range p.Classes {
		r.Classes[k] = classResult{names(p.Pool, class.Members), class.Equivalent}
	}
	for i, fate := range p.Fates {
		switch fate.Status {
		case pool.Undecided:
			r.Undecided = append(r.Undecided, memberReason{p.Members[i].Name, advice(fate.Reason)})
		case pool.Invalid:
			r.Invalid = append(r.Invalid, memberReason{p.Members[i].Name, advice(fate.Reason)})
		}
	}
	return r
}

func names(p *pool.Pool, members []int) []string {
	list := make([]string, len(members))
	for k, i := range members {
		list[k] = p.Members[i].Name
	}
	return list
}
