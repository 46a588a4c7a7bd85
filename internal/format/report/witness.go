package report

import (
	"context"

	"muppa/dbm"
	"muppa/pool"
	"muppa/score"
	"muppa/stbe"
	"muppa/ta"
)

// A witness is a [stbe.Explanation] of the base against a member.
type witness struct {
	Holder int    `json:"holder"`
	Open   bool   `json:"open,omitempty"`
	Steps  []int  `json:"steps"` // positions in page.Steps
	Then   string `json:"then,omitempty"`
}

// A step is a delay and then an action, or a gap in a long run.
type step struct {
	Delay   string `json:"delay"`
	Action  string `json:"action,omitempty"`
	Edges   string `json:"edges,omitempty"`
	Omitted int    `json:"omitted,omitempty"` // it stands for this many steps, and all their delays
}

// How much is shown of a long run. The difference lies at its end.
const (
	firstSteps = 20
	lastSteps  = 60
)

// addWitnesses says how each kept member differs from the base. Its duplicates differ
// in the same way, and an undecided one has used up its budget already.
func (p *page) addWitnesses(ctx context.Context, pruning *pool.Pruning, scored *score.Result, o Options) {
	var wanted []int
	for i := range pruning.Records {
		if scored != nil && scored.Mutants[i].Status == pool.Survived {
			p.addWitness(i, scored.Mutants[i].Witness, scored.Mutants[i].NoWitness.Err)
		} else if pruning.Records[i].Status == pool.Kept && pruning.Base != nil {
			wanted = append(wanted, i)
		}
	}
	for k, d := range pruning.Differences(ctx, wanted, o.Work) {
		p.addWitness(wanted[k], d.Witness, d.Reason)
	}
}

func (p *page) addWitness(member int, e *stbe.Explanation, whyNone error) {
	if m := &p.Members[member]; e != nil {
		m.Witness = p.witnessOf(e)
	} else {
		m.NoWitness = reasonText(whyNone)
	}
}

func (p *page) witnessOf(e *stbe.Explanation) *witness {
	return &witness{e.Holder, e.Open, p.addRun(e.Steps), clip(e.Then)}
}

func (p *page) addRun(steps []ta.Step) []int {
	run := []int{}
	add := func(steps []ta.Step) {
		for _, s := range steps {
			run = append(run, p.Steps.add(step{Delay: s.Delay.String(), Action: clip(s.Action), Edges: clip(s.Edges)}))
		}
	}
	if end := len(steps) - lastSteps; end > firstSteps+1 {
		var elapsed dbm.Time
		for _, s := range steps[firstSteps:end] {
			elapsed = elapsed.Plus(s.Delay)
		}
		add(steps[:firstSteps])
		run, steps = append(run, p.Steps.add(step{Delay: elapsed.String(), Omitted: end - firstSteps})), steps[end:]
	}
	add(steps)
	return run
}
