package stbe

import (
	"cmp"
	"context"
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
	"muppa/ta/expr"
)

// An untimed is two systems that compare no clock, as one finite graph. Partition
// refinement decides them in time near their sum, where the game may need their
// product.
type untimed struct {
	systems [2]*ta.System
	lease   explore.Lease
	ended   bool // a system compares a clock, or is too large
	work    int

	states  []*ta.State
	sides   []side
	numbers [2]map[ta.StateID]int32
	first   []int32 // of the steps of each state that is expanded, and one past the last
	steps   []untimedStep
	actions []ta.Action
	known   map[ta.Action]int32

	sources [][]int32 // by state
	blockOf []int32   // by state
	blocks  []block
	round   int32
	moved   []int32 // the states that the last round has put in new blocks
	memo    map[[3]int32]*Formula
}

type untimedStep struct{ action, target int32 }

// A block holds states that agree on all formulas as deep as the rounds so far.
type block struct {
	parent, round int32 // from which, and when, it was split off
	size          int
}

// The initial states come first.
const leftRoot, rightRoot = 0, 1

func newUntimed(systems [2]*ta.System, budget Budget) *untimed {
	u := &untimed{systems: systems, first: []int32{0}, known: map[ta.Action]int32{}, memo: map[[3]int32]*Formula{}}
	u.lease.Open(budget)
	for s, system := range systems {
		initial, legal := system.Initial()
		u.numbers[s], u.ended = map[ta.StateID]int32{}, u.ended || !legal
		u.number(side(s), initial.ID)
	}
	return u
}

func (u *untimed) number(s side, id ta.StateID) int32 {
	n, known := u.numbers[s][id]
	if !known {
		n, u.numbers[s][id] = int32(len(u.states)), int32(len(u.states))
		u.states, u.sides = append(u.states, u.systems[s].State(id)), append(u.sides, s)
	}
	return n
}

// advance takes a turn. A difference comes with a formula that holds on the left.
func (u *untimed) advance(ctx context.Context, effort int, budget Budget) (Verdict, *Formula) {
	spent := func() int { return u.work + workOf(u.systems) }
	for until := spent() + effort; !u.ended && spent() < until && ctx.Err() == nil; {
		switch {
		case len(u.first) <= len(u.states):
			const perState, perStep = 150, 40 // bytes
			u.expand()
			held := perState*len(u.states) + perStep*len(u.steps) + u.systems[left].TotalBytes() + u.systems[right].Bytes()
			u.ended = u.ended || len(u.states) > budget.States || u.lease.Hold(held) != nil
		case u.blocks == nil:
			u.firstRound()
		case u.blockOf[leftRoot] != u.blockOf[rightRoot]:
			return Different, u.separate(leftRoot, rightRoot)
		case len(u.moved) == 0:
			return Bisimilar, nil
		default:
			u.nextRound()
		}
	}
	if u.ended {
		u.lease.Release()
		u.states, u.steps, u.numbers = nil, nil, [2]map[ta.StateID]int32{}
	}
	return Undecided, nil
}

// expand adds the steps of the next state.
func (u *untimed) expand() {
	st, s := u.states[len(u.first)-1], u.sides[len(u.first)-1]
	for _, m := range st.Moves() {
		action, known := u.known[m.Action]
		if !known {
			action, u.known[m.Action] = int32(len(u.actions)), int32(len(u.actions))
			u.actions = append(u.actions, m.Action)
		}
		u.steps = append(u.steps, untimedStep{action, u.number(s, m.Target)})
		u.ended, u.work = u.ended || len(m.Guard) > 0, u.work+perUntimedStep
	}
	u.first = append(u.first, int32(len(u.steps)))
	u.ended = u.ended || len(st.Invariant) > 0 || len(st.Observed().Timed) > 0 || u.systems[s].Err() != nil
}

const perUntimedStep = 60 // work

func (u *untimed) stepsOf(state int32) []untimedStep {
	return u.steps[u.first[state]:u.first[state+1]]
}

func (u *untimed) firstRound() {
	all := make([]int32, len(u.states))
	u.sources, u.blockOf, u.blocks = make([][]int32, len(all)), make([]int32, len(all)), []block{{size: len(all)}}
	for state := range int32(len(all)) {
		all[state] = state
		for _, step := range u.stepsOf(state) {
			u.sources[step.target] = append(u.sources[step.target], state)
		}
	}
	u.split(all, func(out []untimedStep, state int32) []untimedStep {
		st := u.states[state]
		for i := range u.systems[left].Reading().Observations {
			value := st.Discrete(i)
			out = append(out, untimedStep{value.Number, int32(expr.Truth(value.Fault))})
		}
		return append(out, untimedStep{action: int32(expr.Truth(st.Frozen()))})
	})
	u.moved = all
}

// nextRound looks only at the states with a step to one that has moved. No other has such
// a step, so after the first time they differ from all the others.
func (u *untimed) nextRound() {
	var affected []int32
	for _, state := range u.moved {
		affected = append(affected, u.sources[state]...)
	}
	slices.Sort(affected)
	u.round, u.work = u.round+1, u.work+perUntimedStep*len(affected)
	u.split(slices.Compact(affected), func(out []untimedStep, state int32) []untimedStep {
		for _, step := range u.stepsOf(state) {
			out = append(out, untimedStep{step.action, u.blockOf[step.target]})
		}
		slices.SortFunc(out, func(a, b untimedStep) int { return cmp.Or(int(a.action-b.action), int(a.target-b.target)) })
		return slices.Compact(out)
	})
}

// split puts some states in new blocks, by their blocks and signatures. Of a block that
// would be left empty, the largest part stays.
func (u *untimed) split(states []int32, signature func(out []untimedStep, state int32) []untimedStep) {
	var parts [][]int32
	var buffer []untimedStep
	positions, leaving, largest := map[string]int{}, map[int32]int{}, map[int32]int{}
	for _, state := range states {
		b := u.blockOf[state]
		buffer = append(signature(buffer[:0], state), untimedStep{target: b})
		i, known := positions[bytesOf(buffer)]
		if !known {
			i, parts = len(parts), append(parts, nil)
			positions[string([]byte(bytesOf(buffer)))] = i
		}
		parts[i] = append(parts[i], state)
		leaving[b]++
		if k, known := largest[b]; !known || len(parts[i]) > len(parts[k]) {
			largest[b] = i
		}
		u.work += perUntimedStep * (4 + len(buffer))
	}
	for b := range largest {
		if leaving[b] == u.blocks[b].size {
			parts[largest[b]] = nil
		}
	}
	u.moved = nil
	for _, part := range parts {
		if part == nil {
			continue
		}
		parent := u.blockOf[part[0]]
		for _, state := range part {
			u.blockOf[state] = int32(len(u.blocks))
		}
		u.blocks[parent].size -= len(part)
		u.blocks, u.moved = append(u.blocks, block{parent, u.round, len(part)}), append(u.moved, part...)
	}
}

// blockAt returns the block that a state was in after a round.
func (u *untimed) blockAt(round, state int32) int32 {
	b := u.blockOf[state]
	for u.blocks[b].round > round {
		b = u.blocks[b].parent
	}
	return b
}

// parting returns the first round that tells two states apart, or one past the last.
func (u *untimed) parting(a, b int32) int32 {
	round := u.round + 1
	for a, b = u.blockOf[a], u.blockOf[b]; a != b; {
		// A block has a higher number than its parent.
		a, b = max(a, b), min(a, b)
		round, a = u.blocks[a].round, u.blocks[a].parent
	}
	return round
}

// separate returns a formula that holds in state a and not in b.
func (u *untimed) separate(a, b int32) *Formula {
	k := u.parting(a, b)
	key := [3]int32{k, u.blockAt(k, a), u.blockAt(k, b)}
	if f := u.memo[key]; f != nil {
		return f
	}
	var f *Formula
	if k == 0 {
		f = u.observation(u.states[a], u.states[b])
	} else {
		f = u.attack(a, b, k-1)
	}
	u.memo[key] = f
	return f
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
func (u *untimed) attack(a, b int32, round int32) *Formula {
	var best untimedStep
	least, defender := -1, b
	for _, sides := range [2][2]int32{{a, b}, {b, a}} {
		for _, step := range u.stepsOf(sides[0]) {
			cost := 0
			matched := slices.ContainsFunc(u.stepsOf(sides[1]), func(answer untimedStep) bool {
				if answer.action == step.action {
					cost += 1 + int(u.parting(step.target, answer.target))
				}
				return answer.action == step.action && u.parting(step.target, answer.target) > round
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
