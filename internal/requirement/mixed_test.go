package requirement_test

import (
	"fmt"
	"slices"
	"testing"

	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/pool"
	"muppa/verify"
)

type truth int

const (
	no truth = iota
	yes
	fault
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A condition is a text over the clock P.x and the integer P.n, with its meaning.
type condition struct {
	text  string
	value func(x float64, n int) truth
}

func randomMixed(g *oracle.Generator, depth int) condition {
	if depth == 0 {
		k := g.IntN(3)
		dividing := func(text string, test func(x float64, quotient int) bool) condition {
			return condition{text, func(x float64, n int) truth {
				if n == k {
					return fault
				}
				return truthOf(test(x, 2/(n-k)))
			}}
		}
		return pick(g,
			condition{fmt.Sprint("P.x <= ", k), func(x float64, _ int) truth { return truthOf(x <= float64(k)) }},
			condition{fmt.Sprint("P.x > ", k), func(x float64, _ int) truth { return truthOf(x > float64(k)) }},
			condition{"P.x != P.n", func(x float64, n int) truth { return truthOf(x != float64(n)) }},
			condition{fmt.Sprint("P.n >= ", k), func(_ float64, n int) truth { return truthOf(n >= k) }},
			dividing(fmt.Sprintf("2 / (P.n - %d) > 0", k), func(_ float64, q int) bool { return q > 0 }),
			dividing(fmt.Sprintf("P.x < 2 / (P.n - %d)", k), func(x float64, q int) bool { return x < float64(q) }),
		)
	}
	a, b := randomMixed(g, g.IntN(depth)), randomMixed(g, g.IntN(depth))
	// joined reads b only where a has a value, and else yields the other result.
	joined := func(sign string, goesOn, otherwise truth) condition {
		return condition{"(" + a.text + ") " + sign + " (" + b.text + ")", func(x float64, n int) truth {
			switch a.value(x, n) {
			case fault:
				return fault
			case goesOn:
				return b.value(x, n)
			default:
				return otherwise
			}
		}}
	}
	c := pick(g, joined("&&", yes, no), joined("||", no, yes), joined("imply", yes, yes))
	negated := condition{"!(" + c.text + ")", func(x float64, n int) truth { return [...]truth{no: yes, yes: no, fault: fault}[c.value(x, n)] }}
	return pick(g, c, c, negated)
}

func TestAMixedConditionIsReadFromLeftToRight(t *testing.T) {
	dir, met := t.TempDir(), rig.Tally{}
	for g := range rig.Generators(t, 400) {
		c, limit := randomMixed(g, 1+g.IntN(4)), g.IntN(4)
		// model returns a file in which x runs up to the limit, and the values on the way.
		model := func(name string, n int) (path string, values []truth) {
			for halves := range 2*limit + 1 {
				values = append(values, c.value(float64(halves)/2, n))
			}
			xml := rig.Sketch("", "P", fmt.Sprint("P\nA: x <= ", limit))
			return write(t, dir, name, withLocals(xml, "", fmt.Sprintf("clock x; int n = %d;", n))), values
		}
		n := g.IntN(3)
		a, inA := model("a.xml", n)
		b, inB := model("b.xml", (n+1+g.IntN(2))%4)
		same := slices.Equal(inA, inB)
		if bisimilar(t, a, b, pool.Scope{Observe: []string{c.text}}) != same {
			t.Errorf("%s takes the values %v and %v", c.text, inA, inB)
		}
		met[fmt.Sprint("same: ", same)]++

		query, want := "E<> "+c.text, verify.Violated
		// The run ends at the first value that is not false.
		if i := slices.IndexFunc(inA, func(v truth) bool { return v != no }); i >= 0 {
			want = map[truth]verify.Verdict{yes: verify.Holds, fault: verify.Error}[inA[i]]
		}
		if slices.Contains(inA, fault) && slices.Contains(inA, yes) {
			met["faults at some clock values only"]++
		}
		if !slices.Contains(inA, fault) && c.value(float64(limit)+3, n) == fault {
			met["a fault is not read"]++
		}
		if got := must(verdicts(t, a, pool.Scope{Queries: []string{write(t, dir, "more.q", query)}}))[query]; got != want {
			t.Errorf("%s is %s, with the values %v", query, got, inA)
		}
	}
	met.Require(t, 3, "same: true", "same: false", "faults at some clock values only", "a fault is not read")
}
