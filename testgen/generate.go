package testgen

import (
	"cmp"
	"context"
	"slices"

	"muppa/internal/engine/explore"
	"muppa/internal/format/tron"
	"muppa/stbe"
)

// A Test is a trace that kills some mutants, as running it on them has confirmed.
type Test struct {
	Trace tron.Trace
	Mark  tron.Mark
	Kills []int
}

// A Cause says why a mutant has no trace.
type Cause string

// The causes. Only the first proves that no trace exists. The next three say what
// the difference that was found rests on.
const (
	ObservedState Cause = "observed-state" // bisimilar to the base when only delays and actions are seen
	Abort         Cause = "abort"
	InternalSteps Cause = "internal-steps"
	Branching     Cause = "branching"
	Budget        Cause = "budget"
)

// A Miss is a mutant that no test kills.
type Miss struct {
	Mutant int
	Cause  Cause
	Tried  int   // traces made for it, which were shown not to kill it
	Err    error // for the cause Budget
}

// The budgets, in states, of a search for which none is given, and of a trace on
// a mutant that is dead already. A further kill can only make the suite smaller.
const (
	searchStates   = 50_000
	overkillStates = 2_000
)

type generator struct {
	*Bench
	searchBudget explore.Budget
	searches     []search // by mutant
	dead         []bool
	tests        []Test
	known        map[string]bool // the traces that have been run
}

// Generate returns a small set of tests, and the mutants that none of them kills.
// If the context ends first, it returns what it has.
func (b *Bench) Generate(ctx context.Context) ([]Test, []Miss) {
	g := &generator{
		Bench: b, searchBudget: b.budget, searches: make([]search, len(b.mutants)), dead: make([]bool, len(b.mutants)), known: map[string]bool{},
	}
	if b.options.Budget.States <= 0 {
		g.searchBudget.States = searchStates
	}
	origins := stbe.NewOrigins(b.budget, len(b.workers))
	defer origins.Release()
	for i := range b.workers {
		b.workers[i].checker.Origins = origins
	}
	// Walks cost far more than witnesses, whose traces often make them needless.
	g.pass(ctx, (*searcher).fromWitness)
	g.pass(ctx, (*searcher).byWalking)
	var misses []Miss
	for m, s := range g.searches {
		if !g.dead[m] {
			misses = append(misses, s.miss(m, context.Cause(ctx)))
		}
	}
	return cover(g.tests, len(b.mutants)), misses
}

// pass looks for a trace for each living mutant, a batch at a time, and tries what
// it finds on all the others.
func (g *generator) pass(ctx context.Context, find func(*searcher) tron.Trace) {
	waiting := make([]int, len(g.mutants))
	for m := range waiting {
		waiting[m] = m
	}
	asked := make([]bool, len(g.mutants))
	for ctx.Err() == nil {
		waiting = slices.DeleteFunc(waiting, func(m int) bool { return asked[m] || g.dead[m] || g.searches[m].over })
		if len(waiting) == 0 {
			return
		}
		// Neighbours in a pool tend to fall to the same trace, so a batch is spread out.
		batch := make([]int, min(batchSize, len(waiting)))
		for i := range batch {
			batch[i] = waiting[i*len(waiting)/len(batch)]
			asked[batch[i]] = true
		}
		found := make([]tron.Trace, len(batch))
		_ = g.each(ctx, len(batch), func(w *worker, i int) { // a search that never ran is not over
			found[i] = find(g.searcher(ctx, w, batch[i]))
		})
		g.try(ctx, found)
		g.report()
	}
}

// try runs the traces that are new, and keeps those that kill.
func (g *generator) try(ctx context.Context, found []tron.Trace) {
	var traces []tron.Trace
	for _, t := range found {
		if key := t.String(); t != nil && !g.known[key] {
			g.known[key], traces = true, append(traces, t)
		}
	}
	if traces == nil {
		return
	}
	results := g.runBatch(ctx, traces, make([]error, len(g.mutants)), func(m int) explore.Budget {
		budget := g.searchBudget
		if g.dead[m] {
			budget.States = min(budget.States, overkillStates)
		}
		return budget
	})
	for t, r := range results {
		if r.Kills != nil {
			g.tests = append(g.tests, Test{traces[t], r.Base, r.Kills})
		}
		for _, m := range r.Kills {
			g.dead[m] = true
		}
	}
}

func (g *generator) report() {
	settled := 0
	for m, dead := range g.dead {
		if dead || g.searches[m].over {
			settled++
		}
	}
	g.options.Progress(settled, len(g.dead))
}

// cover chooses tests that kill all that the given ones do: greedily, and then
// without those that later choices have made needless.
func cover(tests []Test, mutants int) []Test {
	gain, killers := make([]int, len(tests)), make([][]int, mutants)
	slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(len(a.Trace), len(b.Trace)) })
	for t, test := range tests {
		gain[t] = len(test.Kills)
		for _, m := range test.Kills {
			killers[m] = append(killers[m], t)
		}
	}
	var chosen []Test
	kills := make([]int, mutants)
	for len(gain) > 0 && slices.Max(gain) > 0 {
		best := tests[slices.Index(gain, slices.Max(gain))]
		chosen = append(chosen, best)
		for _, m := range best.Kills {
			if kills[m]++; kills[m] == 1 {
				for _, t := range killers[m] {
					gain[t]--
				}
			}
		}
	}
	var needed []Test
	for _, test := range slices.Backward(chosen) {
		if slices.ContainsFunc(test.Kills, func(m int) bool { return kills[m] == 1 }) {
			needed = append(needed, test)
			continue
		}
		for _, m := range test.Kills {
			kills[m]--
		}
	}
	slices.Reverse(needed)
	return needed
}
