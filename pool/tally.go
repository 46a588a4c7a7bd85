package pool

import (
	"cmp"
	"slices"
	"strings"

	"muppa/mutate"
)

// A Tally counts the mutants of one operator by status.
type Tally struct {
	Operator string
	Members  []int // positions among the records
	Count    map[Status]int
}

// Kept is the number of mutants that pruning has kept, undecided ones included.
func (t Tally) Kept() (n int) {
	for status, count := range t.Count {
		if status.IsKept() {
			n += count
		}
	}
	return n
}

func (t *Tally) add(member int, status Status) {
	t.Members = append(t.Members, member)
	t.Count[status]++
}

// Tallies counts records by operator. The last tally is that of all records, and its
// operator is "total".
func Tallies(records []Record) []Tally {
	var rows []Tally
	total := Tally{Operator: "total", Count: map[Status]int{}}
	for i := range records {
		operator, status := records[i].Operator, records[i].Status
		if strings.Contains(operator, "+") {
			operator = "second order"
		}
		k := slices.IndexFunc(rows, func(t Tally) bool { return t.Operator == operator })
		if k < 0 {
			k, rows = len(rows), append(rows, Tally{Operator: operator, Count: map[Status]int{}})
		}
		rows[k].add(i, status)
		total.add(i, status)
	}
	operators := mutate.Operators()
	rank := func(t Tally) uint { // unknown operators come last
		return uint(slices.IndexFunc(operators, func(op mutate.Operator) bool { return op.Name == t.Operator }))
	}
	slices.SortStableFunc(rows, func(a, b Tally) int { return cmp.Compare(rank(a), rank(b)) })
	return append(rows, total)
}
