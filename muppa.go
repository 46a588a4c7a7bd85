// Package muppa is mutation testing for UPPAAL timed automata: it makes the
// mutants of a model, drops those that are equivalent to it or duplicate each
// other, and shows which of the rest the requirements catch.
//
// It is a thin front that chains the stages. [Load] reads a model, [Model.Mutate] or
// [ReadPool] gives a [Pool], [Pool.Prune] sorts it into classes of strongly timed
// bisimilar models, and [Pruning.Score] checks what is kept. The packages [pool],
// [score] and [suite] do the work and define the results. Every verdict is proved, or
// else undecided.
package muppa

import (
	"context"

	"muppa/dedup"
	"muppa/mutate"
	"muppa/pool"
	"muppa/score"
	"muppa/suite"
)

// What the stages take.
type (
	// A Scope says how models are run and what is seen of them.
	Scope = pool.Scope
	// Work says how much of the machine a stage may use.
	Work = pool.Work
	// ReadOptions steer [ReadPool].
	ReadOptions = pool.ReadOptions
	// ScoreOptions steer [Pruning.Score].
	ScoreOptions = score.Options
	// A Trace is a named sequence of delays and visible actions.
	Trace = suite.Trace
)

// A Model is a UPPAAL model with the queries of its sibling file MODEL.q.
type Model struct{ *pool.Model }

// A Pool is a set of models to prune.
type Pool struct{ *pool.Pool }

// A Pruning is a pool sorted into classes.
type Pruning struct{ *pool.Pruning }

// Load reads a model.
func Load(path string) (*Model, error) { return LoadContext(context.Background(), path) }

// LoadContext is [Load], but gives up when the context ends.
func LoadContext(ctx context.Context, path string) (*Model, error) {
	m, err := pool.LoadContext(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Model{m}, nil
}

// Mutate returns the pool of a model's mutants, in memory.
func (m *Model) Mutate(ctx context.Context, scope Scope, o mutate.Options) (*Pool, error) {
	return poolOf(m.Model.Mutate(ctx, scope, o))
}

// ReadPool reads a pool from files and folders.
func ReadPool(ctx context.Context, paths []string, scope Scope, o ReadOptions) (*Pool, error) {
	return poolOf(pool.Read(ctx, paths, scope, o))
}

func poolOf(p *pool.Pool, err error) (*Pool, error) {
	if err != nil {
		return nil, err
	}
	return &Pool{p}, nil
}

// Prune sorts the pool. If the context ends first, what is left is undecided.
func (p *Pool) Prune(ctx context.Context, o dedup.Options) (*Pruning, error) {
	pruning, err := p.Pool.Prune(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Pruning{pruning}, nil
}

// Score checks the requirements and runs the traces on each kept mutant.
func (p *Pruning) Score(ctx context.Context, o ScoreOptions) (*score.Result, error) {
	return score.Of(ctx, p.Pruning, o)
}

// Suite finds a small set of traces that kills the kept mutants.
func (p *Pruning) Suite(ctx context.Context, w Work) (*suite.Suite, error) {
	return suite.Generate(ctx, p.Pruning, w)
}
