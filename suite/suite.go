// Package suite joins package testgen to a pruned pool and to files: it generates a
// suite of timed traces, writes and reads it in the format of UPPAAL TRON, and runs
// any traces on the kept mutants.
package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"muppa/internal/format/tron"
	"muppa/pool"
	"muppa/testgen"
)

// A Suite is a small set of traces that kills kept mutants.
type Suite struct {
	*pool.Pruning
	Tests  []Test // those that added the most kills come first
	Misses []Miss

	actions []string
}

// A Test is a marked trace with the members that it was seen to kill.
type Test struct {
	Trace
	Kills []int
}

// A Miss is a kept member for which no trace was found.
type Miss struct {
	Member int
	Cause  testgen.Cause
	Reason pool.Reason // the cause in a sentence; for a budget, its own error
}

// Generate finds traces that kill the kept mutants, and chooses a few that kill as
// many as all do. If the context ends first, the mutants that are left are misses.
func Generate(ctx context.Context, p *pool.Pruning, w pool.Work) (*Suite, error) {
	bench, kept, err := newBench(p, w)
	if err != nil {
		return nil, err
	}
	tests, misses := bench.Generate(ctx)
	s := &Suite{Pruning: p, actions: bench.Actions()}
	digits := max(3, len(strconv.Itoa(len(tests))))
	for i, t := range tests {
		name := fmt.Sprintf("%0*d-%s.trn", digits, i+1, t.Mark)
		s.Tests = append(s.Tests, Test{traceOf(tron.File{Name: name, Mark: t.Mark, Steps: t.Trace}), kept.members(t.Kills)})
	}
	for _, m := range misses {
		s.Misses = append(s.Misses, Miss{kept[m.Mutant], m.Cause, pool.Reason{Err: missReason(m)}})
	}
	return s, nil
}

func missReason(m testgen.Miss) error {
	var difference string
	switch m.Cause {
	case testgen.Budget:
		return m.Err
	case testgen.ObservedState:
		return errors.New("no trace exists: it is bisimilar to the base when only delays and actions are seen")
	case testgen.Abort:
		difference = "a step that aborts"
	case testgen.InternalSteps:
		difference = "internal steps"
	case testgen.Branching:
		difference = "branching"
	}
	return fmt.Errorf("the difference found involves %s, and no trace showed it (%d tried)", difference, m.Tried)
}

// Outcomes returns the records of the members, in which a kept one is killed by the
// suite, undecided if a budget ran out, and else a survivor.
func (s *Suite) Outcomes() []pool.Record {
	records := slices.Clone(s.Records)
	for _, i := range s.Kept() {
		records[i].Status, records[i].Reason = pool.Killed, pool.Reason{}
	}
	for _, m := range s.Misses {
		r := &records[m.Member]
		r.Status, r.Reason = pool.Survived, m.Reason
		if m.Cause == testgen.Budget {
			r.Status = pool.Undecided
		}
	}
	return records
}
