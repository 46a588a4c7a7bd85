package score

import (
	"testing"

	"muppa/pool"
	"muppa/stbe"
	"muppa/verify"
)

func TestTheGate(t *testing.T) {
	base := func(v verify.Verdict, f pool.Faults) *pool.Verification {
		return &pool.Verification{Answers: []pool.Answer{{Requirement: "A[] p", Verdict: v}}, Faults: f}
	}
	var (
		sound    = base(verify.Holds, pool.Faults{})
		dead     = record(killed, distinct)
		alive    = record(survives, distinct)
		unknown  = record(open, distinct)
		ranOut   = pool.Reason{Err: stbe.ErrStates}
		allDead  = []pool.Record{dead}
		halfOpen = []pool.Record{dead, dead, unknown, alive} // from 50% to 75%
	)
	for name, c := range map[string]struct {
		base         *pool.Verification
		expected     []string
		mutants      []pool.Record
		bar          float64
		gated, plain Verdict
	}{
		"at the bar":          {sound, nil, []pool.Record{dead, alive}, 0.5, Pass, Pass},
		"below the bar":       {sound, nil, []pool.Record{dead, alive}, 0.51, Fail, Pass},
		"range reaches":       {sound, nil, halfOpen, 0.5, Pass, Undecided},
		"range ends at":       {sound, nil, halfOpen, 0.75, Undecided, Undecided},
		"range below":         {sound, nil, halfOpen, 0.76, Fail, Undecided},
		"open merge":          {sound, nil, []pool.Record{dead, record(killed, unmerged), alive}, 0.6, Undecided, Undecided},
		"maybe no mutant":     {sound, nil, []pool.Record{record(open, unmerged)}, 0, Undecided, Undecided},
		"no mutant":           {sound, nil, []pool.Record{{Status: pool.Equivalent}}, 0, Empty, Empty},
		"violated":            {base(verify.Violated, pool.Faults{}), nil, allDead, 0, Fail, Pass},
		"violated and open":   {base(verify.Violated, pool.Faults{}), nil, halfOpen, 0.6, Fail, Undecided},
		"violated as meant":   {base(verify.Violated, pool.Faults{}), []string{"A[]p /* a monitor */"}, allDead, 1, Pass, Pass},
		"error is not meant":  {base(verify.Error, pool.Faults{}), []string{"A[] p"}, allDead, 0, Fail, Pass},
		"aborts":              {base(verify.Holds, pool.Faults{Abort: new(pool.Fault)}), nil, allDead, 0, Fail, Pass},
		"may abort":           {base(verify.Holds, pool.Faults{AbortUndecided: ranOut}), nil, allDead, 0, Undecided, Pass},
		"may lock time":       {base(verify.Holds, pool.Faults{TimeLockUndecided: ranOut}), nil, allDead, 1, Pass, Pass},
		"undecided base":      {base(verify.Undecided, pool.Faults{}), nil, allDead, 0, Undecided, Undecided},
		"undecided and below": {base(verify.Holds, pool.Faults{AbortUndecided: ranOut}), nil, halfOpen, 1, Fail, Undecided},
	} {
		expected, err := expect(nil, c.expected, []string{"A[] p"})
		if err != nil {
			t.Fatal(err)
		}
		faults, counted := expected.faults(c.base), censusOf(c.mutants, true)
		if gated, plain := decide(&c.bar, counted, c.base, faults), decide(nil, counted, c.base, faults); gated.Verdict != c.gated || plain.Verdict != c.plain {
			t.Errorf("%s: got %+v with a bar and %+v without, want %s and %s", name, gated, plain, c.gated, c.plain)
		}
	}
}
