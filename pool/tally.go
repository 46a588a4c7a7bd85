package pool

import (
	"cmp"
	"slices"
	"strings"

	"muppa/mutate"
)

// A Tally counts the members of one operator by status. A list of tallies ends
// with that of all members, whose operator is "total".
type Tally struct {
	Operator string
	Members  int
	Count    map[Status]int
}

// Kept is the number of members that pruning has kept, undecided ones included.
func (t Tally) Kept() int {
	return t.Count[Kept] + t.Count[Undecided] + t.Count[Killed] + t.Count[Survived]
}

// Score is killed over kept, and 1 if nothing is kept.
func (t Tally) Score() float64 {
	if t.Kept() == 0 {
		return 1
	}
	return float64(t.Count[Killed]) / float64(t.Kept())
}

// CountMutants counts mutants by operator, before any is dropped.
func CountMutants(mutants []mutate.Mutant) []Tally {
	return tally(len(mutants), func(i int) (string, Status) { return mutants[i].Operator, Kept })
}

// Tallies counts the fates by operator.
func (p *Pruning) Tallies() []Tally {
	return tally(len(p.Members), func(i int) (string, Status) { return p.Members[i].Operator, p.Fates[i].Status })
}

// Tallies counts the outcomes by operator.
func (s *Score) Tallies() []Tally {
	return tally(len(s.Members), func(i int) (string, Status) { return s.Members[i].Operator, s.Outcomes[i].Status })
}

func tally(n int, member func(i int) (operator string, status Status)) []Tally {
	var rows []Tally
	total := Tally{"total", n, map[Status]int{}}
	for i := range n {
		operator, status := member(i)
		if strings.Contains(operator, "+") {
			operator = "second order"
		}
		k := slices.IndexFunc(rows, func(t Tally) bool { return t.Operator == operator })
		if k < 0 {
			k, rows = len(rows), append(rows, Tally{operator, 0, map[Status]int{}})
		}
		rows[k].Members++
		rows[k].Count[status]++
		total.Count[status]++
	}
	operators := mutate.Operators()
	rank := func(t Tally) uint { // unknown operators come last
		return uint(slices.IndexFunc(operators, func(op mutate.Operator) bool { return op.Name == t.Operator }))
	}
	slices.SortStableFunc(rows, func(a, b Tally) int { return cmp.Compare(rank(a), rank(b)) })
	return append(rows, total)
}
