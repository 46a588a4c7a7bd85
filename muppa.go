// Package muppa is mutation testing for UPPAAL timed automata: it makes the
// mutants of a model, drops those that are equivalent to it or duplicate each
// other, and shows which of the rest the requirements catch.
package muppa

import "muppa/pool"

// The types that the stages take.
type (
	Scope        = pool.Scope
	Work         = pool.Work
	Trace        = pool.Trace
	ScoreOptions = pool.ScoreOptions
)

// Load reads a model.
func Load(path string) (*pool.Model, error) { return pool.Load(path) }
