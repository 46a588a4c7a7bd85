package verify

import (
	"slices"

	"muppa/dbm"
	"muppa/ta"
)

// A splitter finds where in a zone a formula holds, fails or faults.
type splitter struct {
	*checker
	zone   *zone
	faults dbm.Union
}

func (c *checker) split(z *zone, f *ta.Formula) (yes, no, faults dbm.Union) {
	if z.Node.Data.State.Aborted() {
		return nil, nil, nil
	}
	s := splitter{checker: c, zone: z}
	yes, no = s.split(f, dbm.Union{z.Zone})
	return yes, no, s.faults
}

func unite(a, b dbm.Union) dbm.Union {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}

func (s *splitter) split(f *ta.Formula, part dbm.Union) (yes, no dbm.Union) {
	switch f.Connective {
	case ta.Not:
		no, yes = s.split(f.Operands[0], part)
	case ta.All:
		yes, no = s.every(f.Operands, part, true)
	case ta.Some:
		no, yes = s.every(f.Operands, part, false)
	case ta.Deadlock:
		yes, no = s.by(part, s.deadlocked(s.zone))
	case ta.Atom:
		situation := &s.zone.Node.Data
		if cases, timed := situation.State.Observed().Cases(f.Observation); timed {
			return s.by(part, situation.Dims.Where(&s.Scratch, s.zone.Zone, cases))
		}
		switch value := situation.State.Discrete(f.Observation); {
		case value.Fault:
			s.faults = unite(s.faults, part)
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
	for i := 0; i < len(operands) && len(part) > 0 && !s.Broken(); i++ {
		same, other := s.split(operands[i], part)
		if !value {
			same, other = other, same
		}
		part, some = same, unite(some, other)
	}
	if s.Broken() {
		return nil, nil
	}
	return part, some
}

func (s *splitter) by(part, set dbm.Union) (inside, outside dbm.Union) {
	if len(set) == 0 {
		return nil, part
	}
	return s.Scratch.Intersect(part, set), s.Scratch.Subtract(part, set)
}

// deadlocked returns the states of z with no move, now or after a delay.
func (c *checker) deadlocked(z *zone) dbm.Union {
	situation, stuck := &z.Node.Data, dbm.Union{z.Zone}
	moves := situation.State.Moves()
	if slices.ContainsFunc(moves, func(m ta.Move) bool { return len(m.Guard) == 0 }) {
		return nil
	}
	for i := 0; i < len(moves) && len(stuck) > 0; i++ {
		c.guard = situation.Dims.Map(c.guard[:0], moves[i].Guard)
		if enabled, ok := c.Scratch.Inside(z.Zone, c.guard); ok {
			stuck = c.Scratch.Subtract(stuck, dbm.Union{c.Past(z, enabled)})
		}
	}
	return stuck
}

// mayFault reports whether an observation faults in some state of the graph.
func (c *checker) mayFault() bool {
	return slices.ContainsFunc(c.Nodes, func(n *node) bool { return n.Data.State.Faults() })
}

func (c *checker) formulaGoal(f *ta.Formula, end string) goal {
	return goal{
		within: func(z *zone) dbm.Union {
			yes, _, _ := c.split(z, f)
			return yes
		},
		confirm: func(r *runner) bool {
			r.End = end
			return evaluate(f, r.point) == isTrue
		},
	}
}

func (c *checker) faultGoal(f *ta.Formula) goal {
	return goal{
		within: func(z *zone) dbm.Union {
			_, _, faults := c.split(z, f)
			return faults
		},
		confirm: func(r *runner) bool {
			r.End = "the requirement itself faults here"
			return evaluate(f, r.point) == isFault
		},
	}
}

type truth uint8

const (
	isFalse truth = iota
	isTrue
	isFault
)

func truthOf(b bool) truth {
	if b {
		return isTrue
	}
	return isFalse
}

// evaluate evaluates a formula in a concrete state. One without clocks and
// deadlock needs only the point's discrete state.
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
		return [...]truth{isFalse: isTrue, isTrue: isFalse, isFault: isFault}[evaluate(f.Operands[0], p)]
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
