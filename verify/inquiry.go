package verify

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// An inquiry decides the goals of one network under one reading, by several means in turn.
type inquiry struct {
	sem       *ta.Semantics
	budget    explore.Budget
	parts     func() *ta.Parts
	dead      func() *ta.DeadVariables
	systems   *ta.Cache // of the worker that has the turn
	goals     []*goal
	questions []question
	asked     []bool // by question
	wanted    []*goal
	needed    map[*goal]bool // the open ones among those, and what the questions need
	means     []share
	configs   map[*group]explore.Config
	lends     bool // its complete sweeps are kept for the mutants

	work, states int
}

// A means is a way to decide goals that can be resumed.
type means interface {
	// serves reports whether it can still decide a goal that is needed.
	serves() bool
	advance(ctx context.Context, t schedule.Turn)
	// release gives back its memory. Its next turn, if any, starts afresh.
	release()
}

// A share is a means that gets one of so many parts of the effort of each turn.
type share struct {
	means
	parts int
}

// huntParts makes a proof pay little for the runs that are looked for beside it.
const huntParts = 8

// newInquiry settles the goals that need no search.
func newInquiry(sem *ta.Semantics, goals []*goal, questions []question, budget explore.Budget) *inquiry {
	q := &inquiry{sem: sem, budget: budget, goals: goals, questions: questions, configs: map[*group]explore.Config{}, needed: map[*goal]bool{}}
	q.dead = sync.OnceValue(func() *ta.DeadVariables { return sem.DeadVariables() })
	q.parts = sync.OnceValue(sem.Parts)
	q.asked = slices.Repeat([]bool{true}, len(questions))
	stepper := ta.NewStepper(sem)
	stepper.Load(sem.Initial())
	legal, mayAbort := stepper.LegalAtStart() || stepper.Err() != nil, sem.MayAbort()
	for _, g := range goals {
		switch {
		case !legal && g.kind == aborting:
			g.evidence = evidence{status: reached, run: &Run{End: "the initial state breaks an invariant"}}
		case !legal, g.kind == aborting && !mayAbort, g.kind == reaching && isFalsehood(g.formula),
			g.trigger != nil && isFalsehood(&ta.Formula{Connective: ta.All, Operands: []*ta.Formula{g.trigger, g.formula}}):
			g.status = unreachable
		}
	}
	return q
}

// byGroup calls visit for each group with its open goals.
func (q *inquiry) byGroup(visit func(*group, []*goal)) {
	var order []*group
	members := map[*group][]*goal{}
	for _, g := range q.goals {
		if g.status != open || g.group == nil {
			continue
		} else if members[g.group] == nil {
			order = append(order, g.group)
		}
		members[g.group] = append(members[g.group], g)
	}
	for _, g := range order {
		visit(g, members[g])
	}
}

// explore adds a sweep for some goals, with one of so many parts of each turn, and a hunt.
func (q *inquiry) explore(g *group, goals []*goal, parts int) {
	q.means = append(q.means, share{q.newSweep(g, goals, nil), parts}, share{&hunt{inquiry: q, group: g, goals: slices.Clone(goals)}, huntParts * parts})
}

func (q *inquiry) configOf(g *group) explore.Config {
	if _, known := q.configs[g]; !known {
		q.configs[g] = g.config(q.sem, q.budget)
	}
	return q.configs[g]
}

// settle records what has been found of a goal.
func (q *inquiry) settle(g *goal, e evidence) {
	if g.status != open {
		return
	}
	g.evidence = e
	if whole := q.goals[abortGoal]; g.kind == aborting && e.status == reached && whole.status == open {
		whole.evidence = e
	}
	q.findNeeds()
}

func (q *inquiry) findNeeds() {
	clear(q.needed)
	for _, g := range q.wanted {
		q.needed[g] = g.status == open
	}
	for i := range q.questions {
		if q.asked[i] {
			q.questions[i].needs(q.goals, func(g *goal) { q.needed[g] = true })
		}
	}
}

// advance gives each means a turn, until enough says so, and reports whether any can go on.
func (q *inquiry) advance(ctx context.Context, t schedule.Turn, enough func() bool) bool {
	q.findNeeds()
	// The means with the largest share gets the whole effort.
	least := math.MaxInt
	for _, m := range q.means {
		if m.serves() {
			least = min(least, m.parts)
		}
	}
	for i := 0; i < len(q.means) && ctx.Err() == nil && !enough(); i++ {
		if m := q.means[i]; m.serves() {
			m.advance(ctx, t.Part(max(1, m.parts/least)))
		}
		q.dropEnded()
	}
	return ctx.Err() == nil && slices.ContainsFunc(q.means, share.serves)
}

// dropEnded gives back the memory of the means that have ended.
func (q *inquiry) dropEnded() {
	for _, m := range q.means {
		switch m := m.means.(type) {
		case *sweep:
			if m.ended != nil && (!q.lends || !errors.Is(m.ended, errComplete)) {
				m.release()
			}
		case *exact, *slicing:
			if !m.serves() {
				m.release()
			}
		}
	}
}

// release gives back all memory but, if it is asked to lend them, that of the complete sweeps.
func (q *inquiry) release() {
	for _, m := range q.means {
		if s, ok := m.means.(*sweep); !ok || !q.lends || !errors.Is(s.ended, errComplete) {
			m.release()
		}
	}
}

// results returns the verdicts. Those that are open because the context has ended say so.
func (q *inquiry) results(ctx context.Context) []Result {
	results := make([]Result, len(q.questions))
	for i := range q.questions {
		results[i] = q.questions[i].result(q.goals)
		results[i].Reason = explain(ctx, results[i].Reason)
	}
	return results
}

// explain returns the reason to give for one that may only be a pause.
func explain(ctx context.Context, reason error) error {
	if reason == nil || errors.Is(reason, ta.ErrLimit) || errors.Is(reason, explore.ErrMemory) {
		return reason
	} else if errors.Is(reason, explore.ErrPaused) {
		reason = explore.ErrStates
	}
	return cmp.Or(context.Cause(ctx), reason)
}
