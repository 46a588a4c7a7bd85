package explore

import (
	"errors"
)

// The defaults of a [Budget].
const (
	DefaultStates = 10_000_000
	DefaultMemory = 2 << 30
)

// A Budget bounds one exploration. A zero field stands for its default.
type Budget struct {
	States int // symbolic states; work other than adding one is bounded in proportion
	Memory int // bytes

	account *account
}

// OrDefault returns b with the defaults filled in.
func (b Budget) OrDefault() Budget {
	if b.States <= 0 {
		b.States = DefaultStates
	}
	if b.Memory <= 0 {
		b.Memory = DefaultMemory
	}
	return b
}

// The ways in which a budget runs out.
var (
	ErrStates = errors.New("the budget of states ran out")
	ErrMemory = errors.New("the budget of memory ran out")
)

// workPerState is the work that a budget allows for each of its states: about fifteen
// operations on a zone with ten clocks.
const workPerState = 10_000

// pollEvery is the work between two looks at the context and the memory.
const pollEvery = 1 << 16
