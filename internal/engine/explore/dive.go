package explore

import "math/rand/v2"

// A Dive is the guide for a seeded random walk on zones, after Kiviriga, Larsen and
// Nyman (2021), but with all the delays of a step at once. It goes on from a random
// successor of the last state. Where none is new, and now and then so that runs stay
// short, it jumps to a random state that is waiting.
type Dive struct {
	Random *rand.Rand

	successors int // of the last state
	depth      int // since the last jump
	steps      int
}

// Priority is the same for all states.
func (d *Dive) Priority(*Visit, []int32) int {
	d.successors++
	return 0
}

// Pick chooses among the successors, or jumps.
func (d *Dive) Pick(states int) int {
	among := d.successors
	d.successors, d.depth, d.steps = 0, d.depth+1, d.steps+1
	const leastDepth, dives = 50, 8
	if among == 0 || d.depth > leastDepth+d.steps/dives {
		among, d.depth = states, 0
	}
	return states - 1 - d.Random.IntN(among)
}
