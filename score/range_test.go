package score

import (
	"math/rand/v2"
	"slices"
	"testing"

	"muppa/pool"
	"muppa/stbe"
)

func record(c checks, m merge) pool.Record {
	r := pool.Record{Status: [...]pool.Status{killed: pool.Killed, survives: pool.Survived, open: pool.Undecided}[c], MergeUndecided: m != distinct}
	if c == open {
		r.Unchecked = []string{"A[] p"}
	}
	if m == differing {
		r.Witness = new(stbe.Explanation)
	} else if m == unmerged && c == survives {
		r.Status = pool.Undecided
	}
	return r
}

func censusOf(records []pool.Record, observed bool) census {
	c := census{observed: observed}
	for i := range records {
		c.add(&records[i], 1)
	}
	return c
}

// everyScore tries each verdict and each class for each mutant, and returns the scores
// of the cases that agree with what is proved, and whether some case keeps no mutant.
func everyScore(records []pool.Record, observed bool) (scores []float64, empty bool) {
	type class struct{ killed, hasDistinct bool } // it has the verdict of its first member
	var place func(i int, classes []class)
	place = func(i int, classes []class) {
		if i == len(records) {
			kept := classes[1:]
			if len(kept) == 0 {
				empty = true
				return
			}
			dead := slices.DeleteFunc(slices.Clone(kept), func(c class) bool { return !c.killed })
			scores = append(scores, float64(len(dead))/float64(len(kept)))
			return
		}
		c, m := checksOf(&records[i]), mergeOf(&records[i])
		for _, dies := range [...][]bool{killed: {true}, survives: {false}, open: {true, false}}[c] {
			place(i+1, append(slices.Clone(classes), class{dies, m == distinct}))
			for k, other := range classes {
				if k == 0 && m != unmerged || m == distinct && other.hasDistinct || observed && other.killed != dies {
					continue
				}
				joined := slices.Clone(classes)
				joined[k].hasDistinct = other.hasDistinct || m == distinct
				place(i+1, joined)
			}
		}
	}
	place(0, []class{{}}) // that of the base
	return scores, empty
}

func TestTheRangeIsThatOfEveryCase(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		observed, records := seed%2 == 0, make([]pool.Record, 1+random.IntN(6))
		for i := range records {
			c := checks(random.IntN(3))
			m := [...]merge{distinct, distinct, unmerged, differing}[random.IntN(4)]
			if m == differing && c != survives { // only survivors are given a witness
				m = unmerged
			}
			records[i] = record(c, m)
		}
		// The range takes no account of the order of the mutants, which matters only where
		// requirements are not observed. It is tight there in the worst order.
		tight := observed
		if !observed && seed%4 == 1 {
			records = slices.DeleteFunc(records, func(r pool.Record) bool { return r.Witness != nil })
			slices.SortStableFunc(records, func(a, b pool.Record) int { return int(mergeOf(&b)) - int(mergeOf(&a)) })
			records, tight = append(records, record(checks(random.IntN(3)), distinct)), true
		}
		c := censusOf(records, observed)
		scores, empty := everyScore(records, observed)
		got, least, most := c.bounds(), slices.Min(scores), slices.Max(scores)
		if got.Min > least || got.Max < most || tight && (got.Min != least || got.Max != most) || c.mayVanish() != empty {
			t.Fatalf("seed %d: %+v has the range %+v, but its cases go from %v to %v (none kept: %v)", seed, c, got, least, most, empty)
		}
	}
}

func TestAnOperatorsLooseMutantsMayMergeWithThoseOfAnother(t *testing.T) {
	r := Result{Pruning: &pool.Pruning{Pool: &pool.Pool{}}, Mutants: []pool.Record{record(killed, distinct), record(killed, unmerged), record(survives, distinct)}}
	r.Mutants[0].Operator, r.Mutants[1].Operator, r.Mutants[2].Operator = "tmi", "cxl", "cxl"
	var got []string
	for _, row := range r.Rows() {
		got = append(got, row.Range.String())
	}
	if want := []string{"100.0%", "0.0% to 50.0%", "50.0% to 66.7%"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
