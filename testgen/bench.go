// Package testgen runs timed traces on a base and its mutants, and finds a small
// suite of traces that kills the mutants.
//
// A system performs a trace if some run has exactly its delays and visible
// actions. Internal steps may fall anywhere, also inside a delay, and a step that
// aborts is part of no run. A trace kills a mutant when exactly one of base and
// mutant performs it. Bisimilar systems perform the same traces, so one mutant
// stands for its class.
//
// Whether one trace is performed is decided exactly, within a budget. Whether any
// trace tells two timed automata apart is undecidable (Alur and Dill, 1994), so the
// search for one may fail; it starts from the witness that they are not bisimilar.
package testgen

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/parallel"
	"muppa/internal/engine/schedule"
	"muppa/internal/format/tron"
	"muppa/stbe"
	"muppa/ta"
)

// Options say how much of the machine a [Bench] may use.
type Options struct {
	Jobs     int
	Budget   explore.Budget // States for one trace on one system, Memory for all jobs together
	Progress func(done, total int)
}

// A Bench is a base and its mutants, ready to be given traces.
type Bench struct {
	base     *ta.Network
	mutants  []*ta.Network
	observed *ta.Reading
	plain    *ta.Reading // the same with no observations or events, which no trace sees
	alphabet *alphabet
	options  Options
	budget   explore.Budget
	workers  []worker
}

type worker struct {
	systems   ta.Cache
	checker   stbe.Checker
	performer performer
}

// NewBench puts mutants beside their base, under its first reading. The base is
// no edit itself. It fails if two channels would have one name in a trace.
func NewBench(base ta.Model, mutants []*ta.Network, o Options) (*Bench, error) {
	first, workers := base.Readings[0], schedule.Workers(o.Jobs)
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	b := &Bench{
		base: base.Network, mutants: mutants, observed: first, plain: &ta.Reading{Open: first.Open, Process: first.Process},
		options: o, budget: o.Budget.OrDefault().Shared(), workers: make([]worker, workers),
	}
	var err error
	b.alphabet, err = newAlphabet(slices.Concat([]*ta.Network{b.base}, mutants), b.plain)
	return b, err
}

// Actions returns the names that generated traces can hold.
func (b *Bench) Actions() []string { return b.alphabet.names() }

// Knows reports whether a name stands for an action of the base or of a mutant.
func (b *Bench) Knows(name string) bool { return b.alphabet.labels[name].kinds != 0 }

// each runs jobs on workers that keep their states from one call to the next.
func (b *Bench) each(ctx context.Context, n int, do func(w *worker, i int)) error {
	var hired atomic.Int32
	return parallel.Each(ctx, len(b.workers), n, nil, func(own **worker, i int) error {
		if *own == nil {
			*own = &b.workers[hired.Add(1)-1]
		}
		w := *own
		if w.systems.Bytes()+w.performer.zones.Bytes() > b.budget.Memory/4/len(b.workers) {
			w.performer.zones.Release()
			w.systems, w.performer = ta.Cache{}, performer{}
		}
		do(w, i)
		return nil
	})
}

// A Result is what one trace does.
type Result struct {
	Base  tron.Mark // what the base does with it; Unmarked if that is undecided
	Err   error     // why it is
	Kills []int     // mutants, in order
}

// batchSize is how many traces are in hand at once, each with a bit of a uint32.
// It does not depend on the number of workers, so neither does a suite.
const batchSize = 32

// Run gives every trace to the base and to every mutant. The errors say, for each
// mutant, why some trace is undecided on it.
func (b *Bench) Run(ctx context.Context, traces []tron.Trace) ([]Result, []error) {
	var results []Result
	undecided := make([]error, len(b.mutants))
	for batch := range slices.Chunk(traces, batchSize) {
		results = append(results, b.runBatch(ctx, batch, undecided, func(int) explore.Budget { return b.budget })...)
		b.options.Progress(len(results), len(traces))
	}
	return results, undecided
}

// runBatch runs a few traces on the base, and then on each mutant whose edit touches
// what the base looked at. The others do as the base does.
func (b *Bench) runBatch(ctx context.Context, traces []tron.Trace, undecided []error, budgetOf func(mutant int) explore.Budget) []Result {
	results, scripts, footprints := make([]Result, len(traces)), make([]*script, len(traces)), make([]ta.Footprint, len(traces))
	stopped := b.each(ctx, len(traces), func(w *worker, t int) {
		base := w.systems.System(b.base, b.plain)
		scripts[t] = b.alphabet.script(traces[t])
		footprints[t].Reset(base)
		a := w.performer.perform(ctx, base, scripts[t], b.budget, &footprints[t])
		if results[t].Err = a.err; a.err == nil {
			results[t].Base = markOf(a)
		}
	})
	for t := range results {
		if r := &results[t]; r.Base == tron.Unmarked {
			r.Err = cmp.Or(r.Err, stopped)
		}
	}
	killers, done := make([]uint32, len(b.mutants)), make([]bool, len(b.mutants))
	stopped = b.each(ctx, len(b.mutants), func(w *worker, m int) {
		var system *ta.System
		for t, r := range results {
			if r.Err != nil {
				undecided[m] = r.Err
				continue
			}
			if !footprints[t].Touches(b.mutants[m], b.plain) {
				continue
			}
			if system == nil {
				system = w.systems.System(b.mutants[m], b.plain)
			}
			if a := w.performer.perform(ctx, system, scripts[t], budgetOf(m), nil); a.err != nil {
				undecided[m] = a.err
			} else if markOf(a) != r.Base {
				killers[m] |= 1 << t
			}
		}
		done[m] = true
	})
	for m, bits := range killers {
		if !done[m] {
			undecided[m] = stopped
		}
		for t := 0; bits != 0; t, bits = t+1, bits>>1 {
			if bits&1 != 0 {
				results[t].Kills = append(results[t].Kills, m)
			}
		}
	}
	return results
}

func markOf(a attempt) tron.Mark {
	if a.performs {
		return tron.MustAllow
	}
	return tron.MustForbid
}
