package stbe

import (
	"muppa/dbm"
	"muppa/ta"
)

// An Operator is the form of a [Formula].
type Operator uint8

// The operators of timed Hennessy-Milner logic.
const (
	True     Operator = iota
	Not               // Operands[0] does not hold
	And               // all Operands hold
	After             // Delay is possible, and then Operands[0] holds
	Can               // some move with Action is possible after which Operands[0] holds
	Observed          // observation Observation has Value
)

// A Formula is true or false of a concrete state, and the same of bisimilar
// ones. Formulas are immutable and share their operands.
type Formula struct {
	Operator    Operator
	Operands    []*Formula
	Delay       dbm.Time
	Action      ta.Action
	Observation int
	Value       ta.Value
}

// A Witness tells two models apart. Its formula holds in the initial state of one
// and not in that of the other. No formula holds for a model without a legal
// initial state.
type Witness struct {
	Formula *Formula
	Holder  int // 0 if it holds for the first model, 1 for the second
	Reading int // under which of the models' readings
}

func not(f *Formula) *Formula {
	if f.Operator == Not {
		return f.Operands[0]
	}
	return &Formula{Operator: Not, Operands: []*Formula{f}}
}

func and(operands []*Formula) *Formula {
	switch len(operands) {
	case 0:
		return &Formula{}
	case 1:
		return operands[0]
	}
	return &Formula{Operator: And, Operands: operands}
}

func after(d dbm.Time, f *Formula) *Formula {
	if d.IsZero() {
		return f
	}
	return &Formula{Operator: After, Delay: d, Operands: []*Formula{f}}
}
