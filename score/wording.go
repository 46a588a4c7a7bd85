package score

import (
	"fmt"
	"strconv"

	"muppa/pool"
)

// Summary returns the score in words, with no percentage if nothing is decided.
func (r *Result) Summary() (score, counts string) {
	tallies := pool.Tallies(r.Mutants)
	total, loose := tallies[len(tallies)-1], 0
	for i := range r.Mutants {
		if m := &r.Mutants[i]; m.MergeUndecided && m.Status != pool.Undecided {
			loose++
		}
	}
	kept := strconv.Itoa(total.Kept()) + " kept mutants"
	switch total.Kept() {
	case 0:
		return "none", "no mutant is kept"
	case 1:
		kept = "1 kept mutant"
	}
	if !r.Range.Known {
		return "undecided", "0 of " + kept + " decided"
	}
	counts = fmt.Sprintf("%d of %s killed", total.Count[pool.Killed], kept)
	if n := total.Count[pool.Undecided]; n > 0 {
		counts += fmt.Sprintf(", %d undecided", n)
	}
	if loose > 0 {
		counts += fmt.Sprintf("; pruning may yet drop %d of those decided", loose)
	}
	return r.Range.String(), counts
}

// Count returns the number of kills in words, such as "at least 3".
func (k Killer) Count() string {
	if k.AtLeast {
		return "at least " + strconv.Itoa(len(k.Kills))
	}
	return strconv.Itoa(len(k.Kills))
}
