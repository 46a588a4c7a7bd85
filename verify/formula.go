package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/ta"
)

// A discrete state is what a formula needs of one, whichever search has found it.
type discrete interface {
	// Observe is as [ta.Stepper.Observe].
	Observe(i int) (value ta.Value, cases [][]dbm.Constraint, timed bool)
	// deadlocked returns the part of the state's zone with no move, now or after a delay.
	deadlocked() dbm.Union
}

// A splitter finds where in a symbolic state a formula holds, fails or faults. If its
// arena runs out of work, the results mean nothing.
type splitter struct {
	*explore.Symbolic
	state  discrete
	arena  *dbm.Arena
	whole  [1]dbm.Zone
	faults dbm.Union
}

// split's results may share memory with the splitter.
func (s *splitter) split(f *ta.Formula) (yes, no, faults dbm.Union) {
	s.whole[0], s.faults = s.Zone, nil
	switch s.plain(f) {
	case isTrue:
		return s.whole[:], nil, nil
	case isFalse:
		return nil, s.whole[:], nil
	case isFault:
		return nil, nil, s.whole[:]
	default:
		yes, no = s.within(f, dbm.Union{s.Zone})
		return yes, no, s.faults
	}
}

// plain evaluates a formula until it needs the clocks, which it mostly does not.
func (s *splitter) plain(f *ta.Formula) truth {
	switch f.Connective {
	case ta.Atom:
		switch value, _, timed := s.state.Observe(f.Observation); {
		case value.Fault:
			return isFault
		case timed:
			return dependsOnClocks
		default:
			return truthOf(value.Number != 0)
		}
	case ta.Deadlock:
		if len(s.state.deadlocked()) == 0 {
			return isFalse
		}
		return dependsOnClocks
	case ta.Not:
		return s.plain(f.Operands[0]).negated()
	default:
		neutral := truthOf(f.Connective == ta.All)
		for _, operand := range f.Operands {
			if t := s.plain(operand); t != neutral {
				return t
			}
		}
		return neutral
	}
}

func unite(a, b dbm.Union) dbm.Union {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}

func (s *splitter) within(f *ta.Formula, part dbm.Union) (yes, no dbm.Union) {
	switch f.Connective {
	case ta.Not:
		no, yes = s.within(f.Operands[0], part)
	case ta.All:
		yes, no = s.every(f.Operands, part, true)
	case ta.Some:
		no, yes = s.every(f.Operands, part, false)
	case ta.Deadlock:
		yes, no = s.by(part, s.state.deadlocked())
	case ta.Atom:
		switch value, cases, timed := s.state.Observe(f.Observation); {
		case value.Fault:
			s.faults = unite(s.faults, part)
		case timed:
			yes, no = s.by(part, s.Dims.Where(s.arena, s.Zone, cases))
		case value.Number != 0:
			yes = part
		default:
			no = part
		}
	}
	return yes, no
}

// every returns where all operands have a value, and where one has the other.
func (s *splitter) every(operands []*ta.Formula, part dbm.Union, value bool) (all, some dbm.Union) {
	for i := 0; i < len(operands) && len(part) > 0; i++ {
		same, other := s.within(operands[i], part)
		if !value {
			same, other = other, same
		}
		part, some = same, unite(some, other)
	}
	return part, some
}

func (s *splitter) by(part, set dbm.Union) (inside, outside dbm.Union) {
	if len(set) == 0 {
		return nil, part
	}
	return s.arena.Intersect(part, set), s.arena.Subtract(part, set)
}

// faultsOf returns where a formula of a requirement faults.
func (s *splitter) faultsOf(r *Requirement) (faults dbm.Union) {
	for _, f := range r.formulas() {
		_, _, more := s.split(f)
		faults = append(faults, more...)
	}
	return faults
}

// locked returns the deadlocks that cannot wait one time unit.
func (s *splitter) locked() (locked dbm.Union) {
	if s.WaitsForEver() {
		return nil
	} else if !s.Delays {
		return s.state.deadlocked()
	}
	for _, part := range s.state.deadlocked() {
		locked = s.arena.Outside(locked, part, roomToWait(nil, s.Invariant))
	}
	return locked
}

func (r *Requirement) formulas() []*ta.Formula {
	return slices.DeleteFunc([]*ta.Formula{r.P, r.Q}, func(f *ta.Formula) bool { return f == nil })
}

// eachLeaf calls visit for the atoms and deadlock tests of f, and says whether each
// stands under an even number of negations.
func eachLeaf(f *ta.Formula, positive bool, visit func(leaf *ta.Formula, positive bool)) {
	switch {
	case f == nil:
	case f.Connective == ta.Atom || f.Connective == ta.Deadlock:
		visit(f, positive)
	default:
		for _, operand := range f.Operands {
			eachLeaf(operand, positive != (f.Connective == ta.Not), visit)
		}
	}
}

type truth uint8

const (
	isFalse truth = iota
	isTrue
	isFault
	dependsOnClocks
)

func (t truth) negated() truth {
	return [...]truth{isFalse: isTrue, isTrue: isFalse, isFault: isFault, dependsOnClocks: dependsOnClocks}[t]
}

func truthOf(b bool) truth {
	if b {
		return isTrue
	}
	return isFalse
}

// evaluate evaluates a formula in a concrete state.
func evaluate(f *ta.Formula, p ta.Point) truth {
	switch f.Connective {
	case ta.Atom:
		if v := p.Observe(f.Observation); !v.Fault {
			return truthOf(v.Number != 0)
		}
		return isFault
	case ta.Deadlock:
		return truthOf(isDeadlock(p))
	case ta.Not:
		return evaluate(f.Operands[0], p).negated()
	default:
		neutral := truthOf(f.Connective == ta.All)
		for _, operand := range f.Operands {
			if t := evaluate(operand, p); t != neutral {
				return t
			}
		}
		return neutral
	}
}

// isDeadlock tries each move at the first instant that its lower bounds allow,
// and just after it.
func isDeadlock(p ta.Point) bool {
	for _, m := range p.State.Moves() {
		var first dbm.Time
		for _, c := range m.Guard {
			if wait := dbm.Units(-c.Bound.Constant()).Minus(p.Clocks[c.J]); c.I == 0 && wait.Compare(first) > 0 {
				first = wait
			}
		}
		for _, d := range [...]dbm.Time{first, first.Next()} {
			if later := p.Clone(); later.Delay(d) && later.Enables(&m) {
				return false
			}
		}
	}
	return true
}

// maxFalsehoodLeaves keeps the truth table of a formula small.
const maxFalsehoodLeaves = 8

// isFalsehood recognises a small formula that is false whatever its leaves are, such as
// the one that A[] true asks to reach.
func isFalsehood(f *ta.Formula) bool {
	var leaves []int
	number := func(leaf *ta.Formula) int {
		if leaf.Connective == ta.Deadlock {
			return -1
		}
		return leaf.Observation
	}
	eachLeaf(f, true, func(leaf *ta.Formula, _ bool) {
		if len(leaves) <= maxFalsehoodLeaves && !slices.Contains(leaves, number(leaf)) {
			leaves = append(leaves, number(leaf))
		}
	})
	if len(leaves) > maxFalsehoodLeaves {
		return false
	}
	var holds func(f *ta.Formula, row int) bool
	holds = func(f *ta.Formula, row int) bool {
		switch f.Connective {
		case ta.Atom, ta.Deadlock:
			return row>>slices.Index(leaves, number(f))&1 != 0
		case ta.Not:
			return !holds(f.Operands[0], row)
		default:
			some := f.Connective == ta.Some
			return slices.ContainsFunc(f.Operands, func(operand *ta.Formula) bool { return holds(operand, row) == some }) == some
		}
	}
	for row := range 1 << len(leaves) {
		if holds(f, row) {
			return false
		}
	}
	return true
}
