package cdl

import (
	"iter"
	"math/bits"
	"strings"
)

// Property is a pattern with its options, all defaults filled in.
type Property struct {
	Ident
	file *File

	pattern    pattern
	pre, post  clause // Absence and Existence have only pre
	interval   Interval
	watched    eventSet // Immediacy
	mustOccur  eventSet // Nullity
	precedency []precedency
	repeatable bool
}

type pattern uint8

const (
	response pattern = iota
	precedence
	absence
	existence
)

// precedency forbids the Post events in early until one of the Pre events in first is seen.
type precedency struct{ early, first eventSet }

type clauseKind uint8

const (
	allOrdered clauseKind = iota
	allCombined
	anyOne
)

// clause is the events that one side of a pattern waits for.
type clause struct {
	kind   clauseKind
	events []int
	all    eventSet
	once   eventSet // those marked "exactly one"
}

// after returns what the clause has seen once event follows seen.
func (c *clause) after(seen eventSet, event int) eventSet {
	switch {
	case c.kind == anyOne:
		return c.all
	case c.kind == allOrdered && (seen == c.all || c.events[seen.size()] != event):
		return seen
	}
	return seen.with(event)
}

// eventSet has one bit for each event of a file.
type eventSet uint64

func (s eventSet) has(event int) bool      { return s>>event&1 != 0 }
func (s eventSet) with(event int) eventSet { return s | 1<<event }
func (s eventSet) size() int               { return bits.OnesCount64(uint64(s)) }

func (s eventSet) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(bits.TrailingZeros64(uint64(rest))); {
			rest &= rest - 1
		}
	}
}

// format lists the members' names with commas.
func (s eventSet) format(events []Event) string {
	var names []string
	for e := range s.members() {
		names = append(names, events[e].Name)
	}
	return strings.Join(names, ", ")
}
