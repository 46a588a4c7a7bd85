package cdl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// intervals has every way to open and close the ends, a single point, and no upper bound.
var intervals = []string{"[1..2]", "]1..2[", "[0..2[", "]0..1]", "[1..1]", "[0..0]", "]1..inf[", "[0..inf["}

// MustProperty parses a pattern. Each of the events is declared, on a channel of its own.
func MustProperty(tb testing.TB, events []string, pattern string) *Property {
	tb.Helper()
	var b strings.Builder
	for _, e := range events {
		fmt.Fprintf(&b, "event %s is { sync %[1]s }\n", e)
	}
	f, err := Parse("test.cdl", b.String()+"property P is { "+pattern+" }")
	if err != nil {
		tb.Fatalf("%s: %v", pattern, err)
	}
	return f.Properties[0]
}

// Combination is a pattern and the events that its file declares.
type Combination struct {
	Events  []string
	Pattern string
}

// side is the text of a clause, and its events.
type side struct {
	text   string
	events []string
}

// sides returns each clause of k events: every kind with every choice of arities.
func sides(prefix string, k int) []side {
	kinds := []string{"all ordered", "all combined", "an"}
	if k == 1 {
		kinds = kinds[:1] // the three agree
	}
	var all []side
	for _, kind := range kinds {
		for arities := range 1 << k {
			events, items := make([]string, k), make([]string, k)
			for i := range k {
				events[i] = fmt.Sprint(prefix, i+1)
				items[i] = []string{"one or more occ ", "exactly one occ "}[arities>>i&1] + events[i]
			}
			all = append(all, side{kind + " [" + strings.Join(items, ", ") + "]", events})
		}
	}
	return all
}

func combination(pattern string, clauses ...side) Combination {
	c := Combination{Pattern: pattern}
	for _, s := range clauses {
		c.Events = append(c.Events, s.events...)
	}
	c.Events = append(c.Events, "x") // in neither clause
	return c
}

// responses returns the Response patterns over the clauses, with both values of Immediacy, Nullity
// and Precedency.
func responses(pres, posts []side, interval string) []Combination {
	var all []Combination
	for _, pre := range pres {
		for _, post := range posts {
			for options := range 8 {
				all = append(all, combination(fmt.Sprintf(
					"%s %s leads-to %s %s; %s %s occur; one of %s %s occur before the first one of %s",
					pre.text, []string{"eventually", "immediately"}[options&1], interval, post.text,
					pre.events[0], []string{"may never", "must"}[options>>1&1],
					post.events[len(post.events)-1], []string{"may", "cannot"}[options>>2], pre.events[len(pre.events)-1],
				), pre, post))
			}
		}
	}
	return all
}

// Combinations returns every pattern with up to two events a clause, with every combination of kinds,
// arities and options, under one interval such as "[1..2]".
func Combinations(interval string) []Combination {
	pres, posts := append(sides("e", 1), sides("e", 2)...), append(sides("r", 1), sides("r", 2)...)
	all := responses(pres, posts, interval)
	for _, pre := range pres {
		for _, post := range posts {
			all = append(all, combination(pre.text+" precedes "+interval+" "+post.text, pre, post))
		}
	}
	for _, c := range slices.Clone(all) {
		all = append(all, Combination{c.Events, c.Pattern + "; repeatability : false"})
	}
	for _, s := range pres {
		all = append(all, combination("existence "+interval+" "+s.text, s))
		if !strings.Contains(s.text, "exactly") {
			all = append(all, combination("absence "+interval+" "+s.text, s))
		}
	}
	return all
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// randomCombination draws any pattern with up to four events a clause and any number of options.
func randomCombination(rng *rand.Rand) Combination {
	pre, post := pick(rng, sides("e", 1+rng.IntN(4))), pick(rng, sides("r", 1+rng.IntN(4)))
	interval := pick(rng, intervals)
	some := func(s side) string { return "[" + pick(rng, s.events) + ", " + pick(rng, s.events) + "]" }
	var text string
	switch rng.IntN(6) {
	case 0:
		return combination("absence "+interval+" "+strings.ReplaceAll(pre.text, "exactly one occ ", ""), pre)
	case 1:
		return combination("existence "+interval+" "+pre.text, pre)
	case 2:
		text = pre.text + " precedes " + interval + " " + post.text
	default:
		immediacy := pick(rng, []string{"eventually", "immediately", "immediately (y)"})
		text = pre.text + " " + immediacy + " leads-to " + interval + " " + post.text
		for range rng.IntN(3) {
			text += "; " + pick(rng, pre.events) + " must occur"
		}
		for range rng.IntN(3) {
			text += "; one of " + some(post) + " cannot occur before the first one of " + some(pre)
		}
	}
	text += pick(rng, []string{"", "", "; repeatability : false"})
	return combination(text, side{events: []string{"y"}}, post, pre) // declared out of the pattern's order
}

// The paper counts 8, 96, 192 and 384 Response patterns, which is what varying one clause gives.
func TestCombinationCounts(t *testing.T) {
	for i, want := range []struct{ oneClause, both int }{{8, 32}, {96, 1152}, {192, 4608}, {384, 18432}} {
		k := i + 1
		pres, posts := sides("e", k), sides("r", k)
		varied := pres
		if k == 1 {
			varied = pres[:1] // the paper gives a lone event no arity
		}
		if got := len(responses(varied, posts[:1], "[1..2]")); got != want.oneClause {
			t.Errorf("%d events, one clause varied: %d patterns, want %d", k, got, want.oneClause)
		}
		distinct := map[string]bool{}
		for _, c := range responses(pres, posts, "[1..2]") {
			distinct[c.Pattern] = true
		}
		if len(distinct) != want.both {
			t.Errorf("%d events, both clauses varied: %d patterns, want %d", k, len(distinct), want.both)
		}
	}
}
