package stbe

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// An untimed is two systems that compare no clock, as one finite graph. Partition
// refinement decides them in time near their sum, where the game may need their
// product.
type untimed struct {
	systems [2]*ta.System
	states  []*ta.State
	roots   [2]int32
	first   []int32 // of each state's steps, and one past the last
	steps   []untimedStep
	actions []ta.Action
	rounds  [][]int32 // the block of each state; those of one agree on all formulas that deep
	memo    map[[3]int32]*Formula
}

type untimedStep struct{ action, target int32 }

// bytesPerStep is about what a step takes here and as a move of its system.
const bytesPerStep = 200

// refine decides two systems, unless they compare clocks or have more than some states.
func refine(ctx context.Context, systems [2]*ta.System, budget Budget) (Verdict, *Formula) {
	u := &untimed{systems: systems, first: []int32{0}, memo: map[[3]int32]*Formula{}}
	actions := map[ta.Action]int32{}
	for s, system := range systems {
		if u.roots[s] = int32(len(u.states)); !u.add(ctx, system, actions, budget) {
			return Undecided, nil
		}
	}
	const stepsPerState = 400 // that the rounds may look at, for each state of the budget
	blocks := u.firstRound()
	for ctx.Err() == nil && len(u.rounds)*len(u.steps) <= stepsPerState*budget.States && 8*len(u.rounds)*len(u.states) < budget.Memory {
		if last := u.rounds[len(u.rounds)-1]; last[u.roots[left]] != last[u.roots[right]] {
			return Different, u.separate(u.roots[left], u.roots[right])
		}
		before := blocks
		if blocks = u.nextRound(); blocks == before {
			return Bisimilar, nil
		}
	}
	return Undecided, nil
}

func (u *untimed) add(ctx context.Context, system *ta.System, actions map[ta.Action]int32, budget Budget) bool {
	start := len(u.states)
	initial, legal := system.Initial()
	numbers := map[ta.StateID]int32{initial.ID: int32(start)}
	u.states = append(u.states, initial)
	for i := start; i < len(u.states); i++ {
		st := u.states[i]
		if len(st.Invariant) > 0 || len(st.Observed().Timed) > 0 || ctx.Err() != nil ||
			len(numbers) > budget.States || len(u.steps)*bytesPerStep+system.TotalBytes() > budget.Memory {
			return false
		}
		for _, m := range st.Moves() {
			if len(m.Guard) > 0 {
				return false
			}
			target, known := numbers[m.Target]
			if !known {
				target, numbers[m.Target] = int32(len(u.states)), int32(len(u.states))
				u.states = append(u.states, system.State(m.Target))
			}
			action, known := actions[m.Action]
			if !known {
				action, actions[m.Action] = int32(len(u.actions)), int32(len(u.actions))
				u.actions = append(u.actions, m.Action)
			}
			u.steps = append(u.steps, untimedStep{action, target})
		}
		u.first = append(u.first, int32(len(u.steps)))
	}
	return legal && system.Err() == nil
}

func (u *untimed) stepsOf(state int32) []untimedStep {
	return u.steps[u.first[state]:u.first[state+1]]
}

// number adds a round in which states with equal signatures share a block, and
// returns how many blocks there are.
func (u *untimed) number(signature func(out []untimedStep, state int32) []untimedStep) int {
	round, blocks := make([]int32, len(u.states)), map[string]int32{}
	var buffer []untimedStep
	for state := range int32(len(round)) {
		buffer = signature(buffer[:0], state)
		block, known := blocks[bytesOf(buffer)]
		if !known {
			block = int32(len(blocks))
			blocks[string([]byte(bytesOf(buffer)))] = block
		}
		round[state] = block
	}
	u.rounds = append(u.rounds, round)
	return len(blocks)
}

func (u *untimed) firstRound() int {
	flag := func(b bool) int32 {
		if b {
			return 1
		}
		return 0
	}
	return u.number(func(out []untimedStep, state int32) []untimedStep {
		st := u.states[state]
		for i := range u.systems[left].Reading().Observations {
			value := st.Discrete(i)
			out = append(out, untimedStep{value.Number, flag(value.Fault)})
		}
		return append(out, untimedStep{action: flag(st.Frozen())})
	})
}

func (u *untimed) nextRound() int {
	last := u.rounds[len(u.rounds)-1]
	return u.number(func(out []untimedStep, state int32) []untimedStep {
		for _, step := range u.stepsOf(state) {
			out = append(out, untimedStep{step.action, last[step.target]})
		}
		slices.SortFunc(out, func(a, b untimedStep) int { return cmp.Or(int(a.action-b.action), int(a.target-b.target)) })
		return append(slices.Compact(out), untimedStep{target: last[state]})
	})
}

// separate returns a formula that holds in state a and not in b.
func (u *untimed) separate(a, b int32) *Formula {
	k := u.parting(a, b)
	key := [3]int32{int32(k), u.rounds[k][a], u.rounds[k][b]}
	if f := u.memo[key]; f != nil {
		return f
	}
	var f *Formula
	if k == 0 {
		f = u.observation(u.states[a], u.states[b])
	} else {
		f = u.attack(a, b, u.rounds[k-1])
	}
	u.memo[key] = f
	return f
}

// parting returns the first round that tells two states apart.
func (u *untimed) parting(a, b int32) int {
	k, _ := slices.BinarySearchFunc(u.rounds, 0, func(round []int32, _ int) int {
		if round[a] == round[b] {
			return -1
		}
		return 1
	})
	return k
}

func (u *untimed) observation(a, b *ta.State) *Formula {
	for i := range u.systems[left].Reading().Observations {
		if value := a.Discrete(i); value != b.Discrete(i) {
			return &Formula{Operator: Observed, Observation: i, Value: value}
		}
	}
	waits := after(dbm.Units(1), &Formula{})
	if a.Frozen() {
		return not(waits)
	}
	return waits
}

// attack separates two states by a step that the other cannot match within the
// blocks of a round. It takes the one whose answers are refuted soonest.
func (u *untimed) attack(a, b int32, round []int32) *Formula {
	var best untimedStep
	least, defender := -1, b
	for _, sides := range [2][2]int32{{a, b}, {b, a}} {
		for _, step := range u.stepsOf(sides[0]) {
			cost := 0
			matched := slices.ContainsFunc(u.stepsOf(sides[1]), func(answer untimedStep) bool {
				if answer.action == step.action {
					cost += 1 + u.parting(step.target, answer.target)
				}
				return answer.action == step.action && round[answer.target] == round[step.target]
			})
			if !matched && (least < 0 || cost < least) {
				best, least, defender = step, cost, sides[1]
			}
		}
	}
	var parts []*Formula
	for _, answer := range u.stepsOf(defender) {
		if answer.action != best.action {
			continue
		}
		if part := u.separate(best.target, answer.target); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	f := &Formula{Operator: Can, Action: u.actions[best.action], Operands: []*Formula{and(parts)}}
	if defender == a {
		return not(f)
	}
	return f
}
