package compile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// outcomes says for each value from 0 to 4 of the first clock whether P can move (+),
// cannot (-) or aborts (!). It is "undecided" if a limit is reached.
func (m model) outcomes(tb testing.TB) string {
	tb.Helper()
	system := ta.NewSystem(m.program(tb).Network, &ta.Reading{Open: true})
	point, _ := system.Start()
	var all strings.Builder
	for x := range int64(5) {
		point.Clocks[1] = dbm.Units(x)
		moves, aborts := false, false
		for _, move := range point.State.Moves() {
			if point.Enables(&move) {
				moves, aborts = moves || move.Action.Kind != ta.Error, aborts || move.Action.Kind == ta.Error
			}
		}
		all.WriteString(map[[2]bool]string{{}: "-", {true, false}: "+", {false, true}: "!", {true, true}: "?"}[[2]bool{moves, aborts}])
	}
	if errors.Is(system.Err(), ta.ErrLimit) {
		return "undecided"
	}
	return all.String()
}

const mixed = "clock x, z[2]; int zero, one = 1, two = 2; int32_t least = INT32_MIN; bool f(int i) { return 6 / zero > i; }"

func TestMixedConditionsAreReadFromLeftToRight(t *testing.T) {
	for _, c := range []struct{ condition, guard, invariant string }{
		{"x <= 2 || 6 / zero > 1", "+++!!", "undecided"},
		{"x <= 2 || 6 / one > 1", "+++++", "+++++"},
		{"x <= 2 || 6 / one < 1", "+++--", "+++--"},
		{"x <= 1 && (x <= 2 || 6 / zero > 1)", "++---", "++---"},
		{"zero == 0 || x <= 2 || 6 / zero > 1", "+++++", "+++++"},
		{"zero != 0 && x < 6 / zero || one", "+++++", "+++++"},
		{"zero != 0 && x < 2 || 6 / zero", "!!!!!", "!!!!!"},
		{"x > 2 imply 6 / zero > 1", "+++!!", "undecided"},
		{"x < 6 / zero || true", "!!!!!", "!!!!!"},
		{"z[two] < 1 || one", "!!!!!", "!!!!!"},
		{"6 / zero || (true || x < 1)", "!!!!!", "!!!!!"},
		{"x >= 3 && 6 / zero", "---!!", "---!!"},
		{"x >= least && least < x", "+++++", "+++++"},
		{"forall (i : int[0,20]) x <= i || f(i)", "undecided", "undecided"},
		{"forall (i : int[2,4]) x <= i || f(i)", "+++!!", "undecided"},
	} {
		if got := (model{global: mixed, guard: c.condition}).outcomes(t); got != c.guard {
			t.Errorf("the guard %s gives %s, want %s", c.condition, got, c.guard)
		}
		if got := (model{global: mixed, invariant: c.condition}).outcomes(t); got != c.invariant {
			t.Errorf("the invariant %s gives %s, want %s", c.condition, got, c.invariant)
		}
	}
}

// randomCondition returns a condition with its value, '+', '-' or '!', for each value of x.
func randomCondition(g *oracle.Generator, depth int) (string, func(x int) byte) {
	always := func(v byte) func(int) byte { return func(int) byte { return v } }
	truth := map[bool]byte{true: '+', false: '-'}
	k := g.IntN(4)
	if depth == 0 {
		leaves := []struct {
			text  string
			value func(int) byte
		}{
			{fmt.Sprint("x <= ", k), func(x int) byte { return truth[x <= k] }},
			{fmt.Sprint("x > one * ", k), func(x int) byte { return truth[x > k] }},
			{fmt.Sprint("x == ", k, " / one"), func(x int) byte { return truth[x == k] }},
			{"exists (i : int[0,1]) x < 2 / (one - i)", func(x int) byte { return "!+"[min(1, max(0, 2-x))] }},
			{"x < 6 / zero", always('!')}, {"z[two] >= 0", always('!')}, {"f(0)", always('!')},
			{"true", always('+')}, {"false", always('-')}, {"one", always('+')}, {"zero / one", always('-')},
		}
		leaf := leaves[g.IntN(len(leaves))]
		return "(" + leaf.text + ")", leaf.value
	}
	left, first := randomCondition(g, g.IntN(depth))
	right, second := randomCondition(g, g.IntN(depth))
	negated := map[byte]byte{'+': '-', '-': '+', '!': '!'}
	if k == 3 {
		return "!" + left, func(x int) byte { return negated[first(x)] }
	}
	return "(" + left + [...]string{" && ", " || ", " imply "}[k] + right + ")", func(x int) byte {
		switch v := first(x); {
		case v == "+-+"[k]:
			return second(x)
		case k == 2:
			return negated[v]
		default:
			return v
		}
	}
}

func TestRandomMixedConditions(t *testing.T) {
	tally := rig.Tally{}
	for g := range rig.Generators(t, 1500) {
		condition, value := randomCondition(g, 4)
		want := string([]byte{value(0), value(1), value(2), value(3), value(4)})
		if got := (model{global: mixed, guard: condition}).outcomes(t); got != want {
			t.Errorf("the guard %s gives %s, want %s", condition, got, want)
		}
		m := model{global: mixed, invariant: condition}
		if p, _ := m.compile(); p.Unsupported(&ta.Reading{}) != nil {
			continue
		}
		switch got := m.outcomes(t); got {
		case want:
			tally["exact"]++
		case "undecided":
			tally[got]++
		default:
			t.Errorf("the invariant %s gives %s, want %s", condition, got, want)
		}
	}
	tally.Require(t, 10, "exact", "undecided")
}
