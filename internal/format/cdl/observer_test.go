package cdl

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const p1 = `all ordered [exactly one occ e1, e2] eventually leads-to [0..5[ all ordered [r1, r2];
	e1 must occur; one of r2 cannot occur before the first one of e2; repeatability : true`

var exampleEvents = []string{"e1", "e2", "r1", "r2", "e", "r", "s", "a", "b", "x"}

// branch returns the one branch that an event takes when the clock is at ck.
func branch(o *Observer, state, event int, ck instant) Branch {
	branches := o.Step(state, event)
	return branches[slices.IndexFunc(branches, func(b Branch) bool { return isInside(b.Guard, ck) })]
}

// rejects runs an observer as a model checker does: it skips events outside the alphabet, and
// scrambles the clock wherever the observer claims not to use it.
func rejects(o *Observer, tr trace) bool {
	state, reset := o.Initial, instant(0)
	for _, occ := range tr.word {
		if !o.UsesClock(state) {
			reset = occ.at - instant(occ.event)
		}
		if o.alphabet.has(occ.event) {
			b := branch(o, state, occ.event, occ.at-reset)
			if state = b.To; b.Reset {
				reset = occ.at
			}
		}
	}
	late, ok := o.Deadline(state)
	return state == o.Reject || ok && isInside(late, tr.end-reset)
}

func TestExamples(t *testing.T) {
	for _, c := range []struct {
		pattern, word string
		end           float64
		rule          string // empty if the trace is accepted
	}{
		{p1, "e1@1 e2@20 r1@21 r2@24.5", 25, ""},
		{p1, "e1@1 e2@2 r1@3 r2@7", 7, "R3"},
		{p1, "", 5, "R6"},
		{p1, "e1@0 e2@1 r1@2 r2@3", 8, "R6"},
		{p1, "e1@1 e1@2", 2, "R1"},
		{p1, "r1@0 e1@1 r2@2", 2, "R7"},
		{p1, "e2@0 e1@1 e2@2 r2@3 r1@4", 7, "R3"},
		{"e leads-to [2..5] r", "e@1 r@3 e@4 r@9", 99, ""},
		{"e leads-to [2..5] r", "e@1", 6, ""},
		{"e leads-to [2..5] r", "e@1 e@4", 6.5, "R3"},
		{"e leads-to ]2..5] r", "e@1 r@3 r@4", 4, "R4"},
		{"e leads-to [0..5] r; repeatability : false", "e@0 r@0 e@1", 99, ""},
		{"e immediately (x) leads-to r", "x@0 e@1 r@2 x@2", 3, ""},
		{"e immediately (x) leads-to r", "e@1 x@1 r@1", 1, "R5"},
		{"all combined [a, b] leads-to [0..3] an [r, s]", "b@0 a@9 s@12", 99, ""},
		{"an [a, exactly one occ b] leads-to r", "a@0 b@1 r@2", 2, "R1"},
		{"e leads-to all [exactly one occ r, s]", "e@0 r@1 r@2 s@3", 3, "R2"},
		{"e precedes [1..5] r", "e@0 e@10 r@12 e@13", 99, ""},
		{"e precedes [1..5] r", "e@0 r@5.5", 6, "Q2"},
		{"e precedes r", "e@0 r@1 r@2", 2, "Q1"},
		{"absence ]2..5[ x", "x@2 x@5", 9, ""},
		{"absence all [a, b]", "b@0 a@1 b@2", 2, "A1"},
		{"existence [2..5] x", "x@1", 5.5, "E1"},
		{"existence [2..5] all combined [a, b]", "b@2 a@5", 99, ""},
		{"existence [0..5] exactly one occ x", "x@1 x@5", 5, "E2"},
	} {
		p := MustProperty(t, exampleEvents, c.pattern)
		tr := trace{end: instant(2 * c.end)}
		for field := range strings.FieldsSeq(c.word) {
			var name string
			var at float64
			if _, err := fmt.Sscan(strings.Replace(field, "@", " ", 1), &name, &at); err != nil {
				t.Fatal(err)
			}
			tr.word = append(tr.word, occurrence{slices.Index(exampleEvents, name), instant(2 * at)})
		}
		if got := strings.Join(brokenRules(p, tr), " "); got != c.rule {
			t.Errorf("%s on %s: breaks %q, want %q", c.pattern, tr.format(p), got, c.rule)
		}
		if got := rejects(p.Observer(), tr); got != (c.rule != "") {
			t.Errorf("%s on %s: observer rejects = %v", c.pattern, tr.format(p), got)
		}
	}
}

func edgeTexts(o *Observer) []string {
	var texts []string
	for _, e := range o.Edges {
		parts := []string{o.States[e.From], "->", o.States[e.To]}
		if e.Event != NoEvent {
			parts = append(parts, o.events[e.Event].Name)
		}
		parts = append(parts, strings.Fields(e.Guard.guard("ck"))...)
		if e.Reset {
			parts = append(parts, "reset")
		}
		texts = append(texts, strings.Join(parts, " "))
	}
	slices.Sort(texts)
	return texts
}

func TestThePapersObserver(t *testing.T) {
	o := MustProperty(t, exampleEvents, p1).Observer()
	if want := []string{"init", "1", "inter", "2", "reject"}; !slices.Equal(o.States, want) {
		t.Errorf("states %v, want %v", o.States, want)
	}
	want := []string{
		"init -> 1 e1", "1 -> inter e2 reset", "inter -> 2 r1", "2 -> init r2 reset",
		"1 -> reject e1", "inter -> reject e1", "2 -> reject e1",
		"inter -> inter e2", "2 -> 2 e2", "2 -> 2 r1",
		"init -> reject ck >= 5",
		"inter -> reject ck >= 5", "2 -> reject ck >= 5",
		"init -> reject r2", "1 -> reject r2",
	}
	slices.Sort(want)
	if got := edgeTexts(o); !slices.Equal(got, want) {
		t.Errorf("edges:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	for state, want := range []bool{true, false, true, true, false} {
		if o.UsesClock(state) != want {
			t.Errorf("UsesClock(%s) = %v", o.States[state], !want)
		}
	}
	if o.MaxConstant() != 5 || !slices.Equal(o.Alphabet(), []int{0, 1, 2, 3}) {
		t.Errorf("largest constant %d, alphabet %v", o.MaxConstant(), o.Alphabet())
	}
}

// walk grows a trace at random, and compares judge with the meaning after each event and delay.
// It takes back a step that is rejected, so that it reaches later rounds too.
func walk(t *testing.T, rng *rand.Rand, c Combination, p *Property, steps int, judge func(trace) bool, fired map[string]int) {
	t.Helper()
	var tr trace
	for range steps {
		next := tr
		if rng.IntN(3) == 0 {
			next.end += instant(1 + rng.IntN(3))
		} else {
			next.word = append(next.word, occurrence{rng.IntN(len(c.Events)), tr.end})
		}
		broken := brokenRules(p, next)
		for _, rule := range broken {
			fired[rule]++
		}
		if got := judge(next); got != (broken != nil) {
			t.Fatalf("%s\non %s: rejected = %v, but the broken rules are %v", c.Pattern, next.format(p), got, broken)
		}
		switch {
		case broken == nil:
			tr = next
		case rng.IntN(4) == 0: // what follows a violation cannot undo it
			next.word = append(next.word, occurrence{rng.IntN(len(c.Events)), next.end})
			if !judge(next) {
				t.Fatalf("%s\non %s: accepted after a violation", c.Pattern, next.format(p))
			}
		}
	}
}

func requireEveryRule(t *testing.T, fired map[string]int) {
	t.Helper()
	const want = "A1 E1 E2 Q1 Q2 R1 R2 R3 R4 R5 R6 R7"
	if got := strings.Join(slices.Sorted(maps.Keys(fired)), " "); got != want {
		t.Errorf("the traces broke only %s", got)
	}
}

func TestEveryCombinationHasItsMeaning(t *testing.T) {
	t.Parallel()
	rng, fired := rand.New(rand.NewPCG(1, 1)), map[string]int{}
	for _, c := range Combinations("INTERVAL") {
		for _, interval := range []string{pick(rng, intervals[:4]), pick(rng, intervals[4:])} {
			timed := Combination{c.Events, strings.Replace(c.Pattern, "INTERVAL", interval, 1)}
			p := MustProperty(t, timed.Events, timed.Pattern)
			o := p.Observer()
			walk(t, rng, timed, p, 30, func(tr trace) bool { return rejects(o, tr) }, fired)
		}
	}
	requireEveryRule(t, fired)
}

func TestLongerClausesHaveTheirMeaning(t *testing.T) {
	t.Parallel()
	rng, fired := rand.New(rand.NewPCG(2, 2)), map[string]int{}
	for range 600 {
		c := randomCombination(rng)
		p := MustProperty(t, c.Events, c.Pattern)
		o := p.Observer()
		checkSteps(t, o)
		walk(t, rng, c, p, 80, func(tr trace) bool { return rejects(o, tr) }, fired)
	}
	requireEveryRule(t, fired)
}

// checkSteps checks what Step and Deadline promise.
func checkSteps(t *testing.T, o *Observer) {
	t.Helper()
	for state := range o.States {
		for event := range o.events {
			covered := cut(0)
			for _, b := range o.Step(state, event) {
				if b.Guard.from() != covered || b.Guard.to() <= covered {
					t.Fatalf("the guards of %v leave a gap or overlap", o.Step(state, event))
				}
				covered = b.Guard.to()
				if late, ok := o.Deadline(b.To); ok && (late.from() == 0 || !b.Reset && late.from() < covered) {
					t.Fatalf("branch %v ends past the deadline %v", b, late)
				}
			}
			if covered != never {
				t.Fatalf("the guards of %v stop short", o.Step(state, event))
			}
		}
	}
}

func TestRulesApplyInAnyOrder(t *testing.T) {
	t.Parallel()
	byFields := func(a, b Edge) int {
		key := func(e Edge) [5]cut { return [5]cut{cut(e.From), cut(e.To), cut(e.Event), e.Guard.from(), e.Guard.to()} }
		x, y := key(a), key(b)
		return slices.Compare(x[:], y[:])
	}
	pres, posts := append(sides("e", 1), sides("e", 2)...), append(sides("r", 1), sides("r", 2)...)
	for _, c := range responses(pres, posts, "]1..2]") {
		p := MustProperty(t, c.Events, c.Pattern)
		r := p.rules()
		want := slices.SortedFunc(slices.Values(p.Observer().Edges), byFields)
		for _, order := range [][]rule{{r[0], r[2], r[1]}, {r[1], r[0], r[2]}, {r[1], r[2], r[0]}, {r[2], r[0], r[1]}, {r[2], r[1], r[0]}} {
			if got := slices.SortedFunc(slices.Values(p.compose(order).Edges), byFields); !slices.Equal(got, want) {
				t.Fatalf("%s: edges %v in one order and %v in another", c.Pattern, got, want)
			}
		}
	}
}

// largest has the most states, events and time that the limits allow.
func largest(tb testing.TB) *Property {
	events := make([]string, maxEvents)
	for i := range events {
		events[i] = fmt.Sprint("e", i)
	}
	return MustProperty(tb, events, fmt.Sprintf("all combined [%s] immediately leads-to ]1..2147483647] all combined [%s]",
		strings.Join(events[:maxCombined], ", "), strings.Join(events[maxCombined:2*maxCombined], ", ")))
}

func TestLargestObserver(t *testing.T) {
	o := largest(t).Observer()
	if len(o.States) != 2*255+1 || len(o.Alphabet()) != maxEvents || o.MaxConstant() != 1<<31-1 {
		t.Errorf("%d states, %d events, largest constant %d", len(o.States), len(o.Alphabet()), o.MaxConstant())
	}
	checkSteps(t, o)
}

func BenchmarkLargestObserver(b *testing.B) {
	p := largest(b)
	for b.Loop() {
		p.Observer()
	}
}
