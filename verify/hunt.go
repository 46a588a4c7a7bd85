package verify

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/engine/schedule"
	"muppa/ta"
)

// A hunt looks for runs that lie too deep for breadth first. In each turn it starts
// some short sweeps in other orders, with new seeds, and so holds no memory in between.
type hunt struct {
	*inquiry
	group *group
	goals []*goal
	turns uint64
	ended bool
}

func (h *hunt) serves() bool {
	h.goals = slices.DeleteFunc(h.goals, func(g *goal) bool { return g.status != open || g.group != h.group })
	return !h.ended && slices.ContainsFunc(h.goals, func(g *goal) bool { return h.needed[g] })
}

func (h *hunt) release() {}

func (h *hunt) advance(ctx context.Context, t schedule.Turn) {
	h.turns++
	random := rand.New(rand.NewPCG(h.turns, 0))
	aims := slices.DeleteFunc(slices.Clone(h.goals), func(g *goal) bool { return g.kind != reaching || !h.needed[g] })
	for _, g := range aims {
		if g.status == open {
			h.sweepBy(ctx, newApproach(h.sem, g.formula, random), t.Part(2*len(aims)))
		}
	}
	h.sweepBy(ctx, newApproach(h.sem, nil, random), t.Part(4))
	h.sweepBy(ctx, &explore.Dive{Random: random}, t.Part(4))
}

func (h *hunt) sweepBy(ctx context.Context, guide explore.Guide, t schedule.Turn) {
	if !h.serves() {
		return
	}
	s := h.newSweep(h.group, h.goals, nil)
	s.config.Guide, s.retries = guide, maxRetries
	s.advance(ctx, t)
	s.handOver()
	s.release()
	// A sweep that has ended has proved all that it can, or would only end again.
	h.ended = s.ended != nil && !errors.Is(s.ended, errComplete)
}

// An approach heads for the states that seem nearest to where a formula holds, which may
// be nil. Among those, it prefers the ones that show something new.
type approach struct {
	formula   *ta.Formula
	sem       *ta.Semantics
	stepper   *ta.Stepper
	distances map[int]ta.Distances // by observation
	novelty   explore.Novelty
	random    *rand.Rand
}

func newApproach(sem *ta.Semantics, f *ta.Formula, random *rand.Rand) *approach {
	a := &approach{formula: f, sem: sem, stepper: ta.NewStepper(sem), distances: map[int]ta.Distances{}, random: random}
	a.novelty.Reset()
	return a
}

// maxDistance keeps the priorities few.
const maxDistance = 1 << 10

func (a *approach) Priority(from *explore.Visit, cells []int32) int {
	from.Spend(a.novelty.Work(cells))
	width := a.novelty.Width(0, from.Stepper.Cells(), cells, dbm.Zone{}, false)
	if a.formula == nil {
		return width
	}
	work := a.stepper.Work
	a.stepper.Load(cells)
	distance := a.distance(a.formula, true, from)
	from.Spend(a.stepper.Work - work)
	return min(distance, maxDistance)*(explore.Familiar+1) + width
}

func (a *approach) Pick(states int) int { return a.random.IntN(states) }

// distance guesses how many steps it takes for a formula to get a value, by the sum of
// those of its parts (Edelkamp, Lluch Lafuente and Leue, 2001).
func (a *approach) distance(f *ta.Formula, value bool, v *explore.Visit) int {
	switch f.Connective {
	case ta.Deadlock:
		return 0
	case ta.Not:
		return a.distance(f.Operands[0], !value, v)
	case ta.Atom:
		v.Spend(10)
		return a.atomDistance(f.Observation, value)
	}
	all, total := (f.Connective == ta.All) == value, 0
	if !all {
		total = maxDistance
	}
	for _, operand := range f.Operands {
		if d := a.distance(operand, value, v); all {
			total += d
		} else {
			total = min(total, d)
		}
	}
	return total
}

func (a *approach) atomDistance(observation int, value bool) int {
	v, _, timed := a.stepper.Observe(observation)
	if timed || (v.Number != 0) == value {
		return 0
	} else if !value {
		return 1
	}
	distances, known := a.distances[observation]
	if !known {
		distances = a.sem.DistancesTo(observation)
		a.distances[observation] = distances
	}
	return max(1, min(distances.From(a.stepper.Cells()), maxDistance))
}
