package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"muppa/internal/format/folder"
	"muppa/internal/format/tron"
	"muppa/testgen"
)

// A Suite is a small set of traces that kills kept mutants.
type Suite struct {
	*Pruning
	Tests  []Test // those that added the most kills come first
	Misses []Miss

	actions []string
}

// A Test is a marked trace with the members that it was seen to kill.
type Test struct {
	Trace
	Kills []int
}

// A MissCause says why a mutant has no trace. It prints as observed-state, abort,
// internal-steps, branching or budget.
type MissCause = testgen.Cause

// The causes. MissObservedState proves that no trace exists. The next three say
// what the difference that was found rests on.
const (
	MissObservedState = testgen.ObservedState
	MissAbort         = testgen.Abort
	MissInternalSteps = testgen.InternalSteps
	MissBranching     = testgen.Branching
	MissBudget        = testgen.Budget
)

// A Miss is a kept member for which no trace was found.
type Miss struct {
	Member int
	Cause  MissCause
	Reason error // the cause in a sentence; for MissBudget, the budget's own error
}

// Suite finds traces that kill the kept mutants, and chooses a few that kill as
// many as all do. If the context ends first, the mutants that are left are misses.
func (p *Pruning) Suite(ctx context.Context, w Work) (*Suite, error) {
	bench, kept, err := p.bench(w)
	if err != nil {
		return nil, err
	}
	tests, misses := bench.Generate(ctx)
	s := &Suite{Pruning: p, actions: bench.Actions()}
	digits := max(3, len(strconv.Itoa(len(tests))))
	for i, t := range tests {
		name := fmt.Sprintf("%0*d-%s.trn", digits, i+1, t.Mark)
		s.Tests = append(s.Tests, Test{Trace{Name: name, Mark: t.Mark, Steps: t.Trace}, kept.members(t.Kills)})
	}
	for _, m := range misses {
		s.Misses = append(s.Misses, Miss{kept[m.Mutant], m.Cause, missReason(m)})
	}
	return s, nil
}

func missReason(m testgen.Miss) error {
	var difference string
	switch m.Cause {
	case MissBudget:
		return m.Err
	case MissObservedState:
		return errors.New("no trace exists: it is bisimilar to the base when only delays and actions are seen")
	case MissAbort:
		difference = "a step that aborts"
	case MissInternalSteps:
		difference = "internal steps"
	case MissBranching:
		difference = "branching"
	}
	return fmt.Errorf("the difference found involves %s, and no trace showed it (%d tried)", difference, m.Tried)
}

// Tallies counts by operator. A kept member is Killed by the suite, Undecided if a
// budget ran out, and else Survived.
func (s *Suite) Tallies() []Tally {
	missed := map[int]Status{}
	for _, m := range s.Misses {
		if missed[m.Member] = Survived; m.Cause == MissBudget {
			missed[m.Member] = Undecided
		}
	}
	return tally(len(s.Members), func(i int) (string, Status) {
		if !s.Fates[i].IsKept() {
			return s.Members[i].Operator, s.Fates[i].Status
		}
		return s.Members[i].Operator, cmp.Or(missed[i], Killed)
	})
}

type (
	suiteJSON struct {
		Format   int        `json:"format"`
		Compared Comparison `json:"compared"`
		Kept     int        `json:"kept"`
		Killed   int        `json:"killed"`
		Traces   []testJSON `json:"traces"`
		Missed   []missJSON `json:"missed"`
	}
	testJSON struct {
		Name  string     `json:"name"`
		Mark  Mark       `json:"mark"`
		Steps tron.Trace `json:"steps"`
		Kills []string   `json:"kills"`
	}
	missJSON struct {
		ID          string    `json:"id"`
		Description string    `json:"description"`
		Cause       MissCause `json:"cause"`
		Reason      string    `json:"reason"`
	}
)

// JSON returns the suite as it stands in suite.json.
func (s *Suite) JSON() ([]byte, error) {
	kept := len(s.Kept())
	out := suiteJSON{folder.Format, s.Comparison, kept, kept - len(s.Misses), []testJSON{}, []missJSON{}}
	for _, t := range s.Tests {
		kills := make([]string, len(t.Kills))
		for k, i := range t.Kills {
			kills[k] = s.Members[i].Name
		}
		out.Traces = append(out.Traces, testJSON{t.Name, t.Mark, t.Steps, kills})
	}
	for _, m := range s.Misses {
		member := &s.Members[m.Member]
		out.Missed = append(out.Missed, missJSON{member.Name, member.Description, m.Cause, Summary(m.Reason)})
	}
	return folder.JSON(out)
}

// CheckSuiteOutput says, before any work is done, whether a folder can take a suite.
func CheckSuiteOutput(dir string) error { return folder.Check(dir, tracesKind, nil) }

// Write writes a .trn file for each test, TRON's preamble and suite.json. It
// replaces what an earlier run wrote there, and refuses any other folder that is
// not empty.
func (s *Suite) Write(ctx context.Context, dir string, w Work) error {
	summary, err := s.JSON()
	if err != nil {
		return err
	}
	var files []folder.File
	var traces []tron.Trace
	for _, t := range s.Tests {
		remark := "kills " + s.Members[t.Kills[0]].Name
		if more := len(t.Kills) - 1; more > 0 {
			remark += fmt.Sprintf(" and %d more", more)
		}
		files, traces = append(files, folder.Bytes(t.Name, []byte(t.Text(remark)))), append(traces, t.Steps)
	}
	files = append(files, folder.Bytes(tron.PreambleName, []byte(tron.Preamble(s.actions, traces))), folder.Bytes("suite.json", summary))
	return folder.Write(ctx, dir, folder.Manifest{Kind: tracesKind}, files, folder.Options{Jobs: w.Jobs, Progress: w.Progress})
}
