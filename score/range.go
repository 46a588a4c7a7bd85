package score

import (
	"fmt"

	"muppa/pool"
)

// A Range holds the score, however the open checks and merges fall. With no mutant
// kept, it is from 0 to 1.
type Range struct {
	Min, Max float64
	Known    bool // some kept mutant is decided; else there is no percentage worth showing
}

// String returns a percentage, two of them, or "-" if the range is not known.
func (r Range) String() string {
	switch {
	case !r.Known:
		return "-"
	case r.Min == r.Max:
		return fmt.Sprintf("%.1f%%", 100*r.Min)
	default:
		return fmt.Sprintf("%.1f%% to %.1f%%", 100*r.Min, 100*r.Max)
	}
}

// checks is what the requirements and traces say of a kept mutant.
type checks uint8

const (
	killed checks = iota
	survives
	open
)

func checksOf(r *pool.Record) checks {
	switch {
	case r.Status == pool.Killed:
		return killed
	case len(r.Unchecked) > 0 || r.TracesUnchecked:
		return open
	default:
		return survives
	}
}

// merge is what is proved about the class of a kept mutant.
type merge uint8

const (
	distinct  merge = iota // it differs from the base, and from all others that are distinct
	differing              // it differs from the base, but may duplicate another mutant
	unmerged               // it may also be equivalent
)

func mergeOf(r *pool.Record) merge {
	switch {
	case !r.MergeUndecided:
		return distinct
	case r.Witness != nil:
		return differing
	default:
		return unmerged
	}
}

// A census counts kept mutants by what is proved about them.
type census struct {
	count   [open + 1][unmerged + 1]int
	decided int

	observed bool // pruning observes the requirements, so bisimilar models get the same verdicts
	partial  bool // it counts only some mutants, which may merge with the others
}

// add counts a record n times, if it is of a kept mutant.
func (c *census) add(r *pool.Record, n int) {
	if r.Status.IsKept() {
		c.count[checksOf(r)][mergeOf(r)] += n
	}
	if r.Status == pool.Killed || r.Status == pool.Survived {
		c.decided += n
	}
}

// loose is the number of mutants that pruning may yet drop.
func (c census) loose(k checks) int { return c.count[k][differing] + c.count[k][unmerged] }

func (c census) all(k checks) int { return c.count[k][distinct] + c.loose(k) }

func (c census) kept() int { return c.all(killed) + c.all(survives) + c.all(open) }

// settled reports whether nothing is left open.
func (c census) settled() bool {
	return c.count[killed][distinct]+c.count[survives][distinct] == c.kept()
}

// mayVanish reports whether every mutant may yet turn out equivalent.
func (c census) mayVanish() bool {
	n := c.count[survives][unmerged] + c.count[open][unmerged]
	if !c.observed {
		n += c.count[killed][unmerged]
	}
	return n == c.kept()
}

// bounds returns the range. The score is least if every open check fails to kill, every
// loose survivor is distinct and every loose killed mutant is dropped, and it is greatest
// in the opposite case. The cases in which no mutant stays have no score.
func (c census) bounds() Range {
	if c.kept() == 0 {
		return Range{Min: 0, Max: 1}
	}
	fewestKilled, mostSurviving := c.count[killed][distinct], c.all(survives)+c.all(open)
	mostKilled, fewestSurviving := c.all(killed)+c.all(open), c.count[survives][distinct]
	switch {
	case !c.observed:
		// A class has the verdict of its first member, so a loose mutant can take the
		// place of a distinct one with the other verdict.
		fewestKilled = max(0, fewestKilled-c.loose(survives)-c.loose(open))
		fewestSurviving = max(0, fewestSurviving-c.loose(killed)-c.loose(open))
	case !c.partial:
		// A mutant that differs from the base, as a killed one does, leaves a class with
		// its verdict.
		fewestKilled = max(fewestKilled, min(1, c.loose(killed)))
		fewestSurviving = max(fewestSurviving, min(1, c.count[survives][differing]))
	}
	r := Range{Min: 1, Max: 0, Known: c.decided > 0}
	if mostSurviving > 0 {
		r.Min = float64(fewestKilled) / float64(fewestKilled+mostSurviving)
	}
	if mostKilled > 0 {
		r.Max = float64(mostKilled) / float64(mostKilled+fewestSurviving)
	}
	return r
}
