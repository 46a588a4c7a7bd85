package ta

// A Connective is the form of a [Formula].
type Connective uint8

// The connectives. An empty All is true and an empty Some is false.
const (
	All Connective = iota
	Some
	Not
	Atom     // observation Observation is not 0
	Deadlock // no move is possible, now or after a delay
)

// A Formula is a condition on states, over the observations of a reading. Its
// operands are read from left to right, and only as far as needed.
type Formula struct {
	Connective  Connective
	Observation int
	Operands    []*Formula
}

// Negation returns the formula that holds where f does not.
func (f *Formula) Negation() *Formula {
	if f.Connective == Not {
		return f.Operands[0]
	}
	return &Formula{Connective: Not, Operands: []*Formula{f}}
}
