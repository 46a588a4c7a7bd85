// Package score says which of a model's mutants its requirements and traces catch.
//
// A mutant is killed when some requirement's verdict is decided on both it and the base
// and differs, or when exactly one of the two performs a trace. The score is killed over
// kept. Whatever is undecided makes it a [Range], and the [Gate] passes only if all of
// that range reaches the bar.
package score

import (
	"context"

	"muppa/pool"
	"muppa/stbe"
	"muppa/suite"
)

// Options steer [Run] and [Of]. The zero value scores the requirements, with no bar.
type Options struct {
	Traces     []suite.Trace
	TracesOnly bool // check no requirement; pruning has still observed them
	Matrix     bool // give every requirement the whole budget, also on a mutant that is killed

	MinScore       *float64 // the bar of the gate, from 0 to 1
	ExpectViolated []string // requirements that the base is meant to violate

	Jobs     int         // 0 for one on each processor
	Budget   stbe.Budget // States for each check, Memory for all jobs together
	Progress func(Progress)
}

// Progress says how far a score is. It is reported often, one call at a time.
type Progress struct {
	Stage       string
	Done, Total int   // in the stage "scoring", the kept mutants that are decided
	Score       Range // so far
}

// A Result is a score with its evidence.
type Result struct {
	Pruning *pool.Pruning
	Mutants []pool.Record      // by member; a kept one is Killed, Survived or Undecided
	Base    *pool.Verification // the verdicts that a mutant's are compared with

	Requirements []Killer // those that are not skipped
	Aborts       Killer   // kills through the verdict error
	Traces       []Killer

	Range    Range
	Gate     Gate
	Warnings []string // about the traces and the base
}

// A Killer is a requirement or a trace, with the members that it kills.
type Killer struct {
	Name    string
	OnBase  string      // a requirement's verdict; for a trace, allowed, forbidden or undecided
	Reason  pool.Reason // why that is undecided
	Kills   []int
	AtLeast bool // it is undecided on some kept mutant, so it may kill more
}

// Idle reports whether it is proved to kill no kept mutant.
func (k Killer) Idle() bool { return len(k.Kills) == 0 && !k.AtLeast }

// Run prunes a pool from [pool.Model.Mutate], and scores the mutants that are kept. If
// the context ends first, what is left is undecided.
func Run(ctx context.Context, p *pool.Pool, o Options) (*Result, error) {
	return runStages(ctx, p, nil, o)
}

// Of is [Run] for a pool that is pruned already.
func Of(ctx context.Context, p *pool.Pruning, o Options) (*Result, error) {
	return runStages(ctx, p.Pool, p, o)
}

// Value is the least that the score can be, which is the score if nothing is undecided.
func (r *Result) Value() float64 { return r.Range.Min }

// With returns the positions of the members that have a status.
func (r *Result) With(status pool.Status) []int {
	var members []int
	for i := range r.Mutants {
		if r.Mutants[i].Status == status {
			members = append(members, i)
		}
	}
	return members
}

// A Row is the tally of one operator, with its score.
type Row struct {
	pool.Tally
	Range Range
}

// Rows returns a row for each operator, and last that of all mutants. A class whose
// members are proved bisimilar counts for the operator of the one that is now kept.
func (r *Result) Rows() []Row {
	tallies := pool.Tallies(r.Mutants)
	rows := make([]Row, len(tallies))
	for i, t := range tallies {
		c := census{observed: !r.Pruning.Scope.ActionsOnly, partial: i < len(tallies)-1}
		for _, member := range t.Members {
			c.add(&r.Mutants[member], 1)
		}
		rows[i] = Row{t, c.bounds()}
	}
	return rows
}
