package cdl_test

import (
	"flag"
	"testing"

	"muppa/internal/format/cdl"
	"muppa/internal/testing/oracle/rig"
	"muppa/stbe"
	"muppa/ta"
)

// The default is prime, so that it keeps in step with no option of the patterns.
var stride = flag.Int("stride", 7, "check every nth combination for bisimilarity; 1 for all")

// compare checks the composed observer of one pattern against the reference
// automaton of another, with rejection as the only observation.
func compare(t *testing.T, checker *stbe.Checker, events []string, composed, reference string) stbe.Result {
	t.Helper()
	load := func(xml string) ta.Model { return rig.Load(t, xml, ta.Reading{Open: true}, "P.reject").Model }
	o := cdl.MustProperty(t, events, composed).Observer()
	return checker.Check(t.Context(), load(cdl.Render(t, o.WriteUPPAAL)),
		load(cdl.ReferenceUPPAAL(cdl.MustProperty(t, events, reference), o.Alphabet())), stbe.Budget{})
}

func TestObserversAreBisimilarToTheReference(t *testing.T) {
	t.Parallel()
	for first, interval := range []string{"[0..5[", "]1..2]", "[2..inf["} {
		t.Run(interval, func(t *testing.T) {
			t.Parallel()
			var checker stbe.Checker
			combinations := cdl.Combinations(interval)
			step := *stride
			if testing.Short() {
				step *= 11
			}
			for i := first % step; i < len(combinations); i += step {
				c := combinations[i]
				if r := compare(t, &checker, c.Events, c.Pattern, c.Pattern); r.Verdict != stbe.Bisimilar {
					t.Fatalf("%s: %s (%v)", c.Pattern, r.Verdict, r.Reason)
				}
			}
		})
	}
}

func TestObserversDifferFromOtherReferences(t *testing.T) {
	var checker stbe.Checker
	for composed, reference := range map[string]string{
		"a leads-to [0..5[ r":                  "a leads-to [0..5] r",
		"a leads-to [1..5] r":                  "a leads-to ]1..5] r",
		"a leads-to [0..5] r":                  "a leads-to [0..5] r; a must occur",
		"a leads-to [0..4] r":                  "a leads-to [0..4] r; repeatability : false",
		"a precedes r":                         "exactly one occ a precedes r",
		"all ordered [a, b] leads-to [0..5] r": "all combined [a, b] leads-to [0..5] r",
		"absence [1..2] a":                     "absence [1..2[ a",
	} {
		if r := compare(t, &checker, []string{"a", "b", "r"}, composed, reference); r.Verdict != stbe.Different {
			t.Errorf("%s against %s: %s (%v)", composed, reference, r.Verdict, r.Reason)
		}
	}
}
