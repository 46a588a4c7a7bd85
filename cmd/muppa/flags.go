package main

import (
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
)

type processFlag struct {
	Process string `help:"Run this process alone and open, as the papers do: a process, or a template with one instance." placeholder:"P"`
}

type requirementFlags struct {
	Queries []string `help:"A .q file with more queries." placeholder:"F.q" sep:"none"`
	CDL     []string `help:"A .cdl file with property patterns." placeholder:"F.cdl" sep:"none" name:"cdl"`
}

type scopeFlags struct {
	Which       processFlag      `embed:""`
	Files       requirementFlags `embed:""`
	Observe     []string         `help:"An expression that equivalent states must also agree on." placeholder:"EXPR" sep:"none"`
	ActionsOnly *bool            `help:"Compare delays and actions only: no variables, nothing from requirements."`
}

func (f scopeFlags) scope() pool.Scope {
	return pool.Scope{Process: f.Which.Process, Queries: f.Files.Queries, CDL: f.Files.CDL, Observe: f.Observe, ActionsOnly: f.ActionsOnly != nil && *f.ActionsOnly}
}

type mutationFlags struct {
	Operators []string `help:"Operators or groups to apply (default: tmi,tad,smi,cxl,cxs,ccn). 'muppa mutate --help' lists all." placeholder:"OP"`
	Template  []string `help:"Mutate only these templates." placeholder:"T"`
	Sites     string   `help:"Where the paper's operators apply: all (default), or muppaal for MUPPAAL's sites." type:"choice" choices:"all,muppaal" placeholder:"all"`
	TADAction string   `help:"The channel that TAD's edges send on (default: a new broadcast channel)." placeholder:"CHAN" name:"tad-action"`
	Sample    int      `help:"Draw this many mutants, spread over the operators." placeholder:"N" type:"count"`
	Seed      uint64   `help:"The seed of --sample." default:"1"`
	Order     int      `help:"Edits in each mutant: 1, or 2 with --sample." default:"1" type:"count" most:"2"`
}

func (f mutationFlags) options() mutate.Options {
	return mutate.Options{
		Operators: f.Operators, Templates: f.Template, Sites: mutate.Sites(f.Sites), TADAction: f.TADAction,
		Sample: f.Sample, Seed: f.Seed, Order: f.Order,
	}
}

// given reports whether a flag asks for particular mutants.
func (f mutationFlags) given() bool {
	return f.Operators != nil || f.Template != nil || f.Sites != "" || f.TADAction != "" || f.Sample != 0 || f.Order != 1
}

type budgetFlags struct {
	MaxStates int `help:"The budget of one check, in symbolic states (default: 10000000)." placeholder:"N" type:"count" most:"1000000000000"`
	MaxMemory int `help:"The memory of all checks together, in MB (default: 2048)." default:"2048" placeholder:"MB" type:"count" most:"10000000"`
}

func (f budgetFlags) budget() stbe.Budget {
	limitMemory(f.MaxMemory << 20)
	return stbe.Budget{States: f.MaxStates, Memory: f.MaxMemory << 20}
}

type jobsFlag struct {
	Jobs int `help:"Workers (default: one for each processor)." short:"j" placeholder:"N" type:"count" most:"4096"`
}

type workFlags struct {
	Limits  budgetFlags `embed:""`
	Workers jobsFlag    `embed:""`
}

func (f workFlags) work(s *session, stage string) pool.Work {
	return pool.Work{Jobs: f.Workers.Jobs, Budget: f.Limits.budget(), Progress: s.progress(stage)}
}

type forceFlag struct {
	Force bool `help:"Also replace files that muppa did not write, or that were edited since; never an input."`
}

func (f forceFlag) output(dir string) pool.Output { return pool.Output{Dir: dir, Force: f.Force} }

type jsonFlag struct {
	JSON bool `help:"Print the result as JSON." name:"json"`
}
