package verify_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unique"

	"muppa/internal/format/cdl"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
	"muppa/ta/expr"
	"muppa/verify"
)

// observe checks patterns on a model. Each event is "name" for the channel of that
// name, or "name=channel".
func observe(t *testing.T, xml string, events []string, o verify.Options, patterns ...string) verify.Outcome {
	t.Helper()
	var text strings.Builder
	var reading ta.Reading
	for _, e := range events {
		name, channel, _ := strings.Cut(e, "=")
		channel = cmp.Or(channel, name)
		fmt.Fprintf(&text, "event %s is { sync %s }\n", name, channel)
		reading.Events = append(reading.Events, ta.Event{Name: name, Channels: []expr.Name{unique.Make(channel)}, From: ta.AnyProcess, To: ta.AnyProcess})
	}
	for i, pattern := range patterns {
		fmt.Fprintf(&text, "property P%d is { %s }\n", i, pattern)
	}
	file, err := cdl.Parse("test.cdl", text.String())
	if err != nil {
		t.Fatal(err)
	}
	var requirements []verify.Requirement
	for _, p := range file.Properties {
		r := verify.Requirement{Kind: verify.Observed, Observer: p.Observer()}
		for _, event := range r.Observer.Alphabet() {
			r.Triggers = append(r.Triggers, verify.Trigger{Event: event, Bit: event})
		}
		requirements = append(requirements, r)
	}
	return verify.Check(t.Context(), rig.Load(t, xml, reading).System().Semantics(), requirements, o)
}

// replaying returns a model whose only trace is a given one, such as "a@1 b@2.5 @9",
// after which time stops. A time with a half is anywhere inside its unit.
func replaying(t *testing.T, events []string, trace string) string {
	t.Helper()
	automaton := "P"
	for i, occurrence := range strings.Fields(trace) {
		event, time, _ := strings.Cut(occurrence, "@")
		whole, _, half := strings.Cut(time, ".")
		n, err := strconv.Atoi(whole)
		if err != nil {
			t.Fatal(err)
		}
		invariant, guard := fmt.Sprint("now <= ", n), fmt.Sprint("now == ", n)
		if half {
			invariant, guard = fmt.Sprint("now < ", n+1), fmt.Sprint("now > ", n)
		}
		if automaton += fmt.Sprintf("\nL%d: %s", i, invariant); event != "" {
			automaton += fmt.Sprintf("\nL%d -> L%d; ; %s; %s!", i, i+1, guard, event)
		}
	}
	return rig.Sketch("clock now; broadcast chan "+strings.Join(events, ", ")+";", "P", automaton)
}

func TestObserversJudgeSingleTraces(t *testing.T) {
	const (
		accepted, rejected = verify.Holds, verify.Violated

		p1 = "all ordered [exactly one occ e1, e2] eventually leads-to [0..5[ all ordered [r1, r2]; e1 must occur; " +
			"one of r2 cannot occur before the first one of e2; repeatability : true"
	)
	events := strings.Fields("e1 e2 r1 r2 e r s a b x")
	for _, c := range []struct {
		pattern, trace string
		want           verify.Verdict
	}{
		{p1, "e1@1 e2@20 r1@21 r2@24.5 @25", accepted},
		{p1, "e1@1 e2@2 r1@3 r2@7 @7", rejected},
		{p1, "@5", rejected},
		{p1, "e1@0 e2@1 r1@2 r2@3 @8", rejected},
		{p1, "e1@1 e1@2 @2", rejected},
		{p1, "r1@0 e1@1 r2@2 @2", rejected},
		{p1, "e2@0 e1@1 e2@2 r2@3 r1@4 @7", rejected},
		{"e leads-to [2..5] r", "e@1 r@3 e@4 r@9 @99", accepted},
		{"e leads-to [2..5] r", "e@1 @6", accepted},
		{"e leads-to [2..5] r", "e@1 e@4 @6.5", rejected},
		{"e leads-to ]2..5] r", "e@1 r@3 r@4 @4", rejected},
		{"e leads-to [0..5] r; repeatability : false", "e@0 r@0 e@1 @99", accepted},
		{"e immediately (x) leads-to r", "x@0 e@1 r@2 x@2 @3", accepted},
		{"e immediately (x) leads-to r", "e@1 x@1 r@1 @1", rejected},
		{"all combined [a, b] leads-to [0..3] an [r, s]", "b@0 a@9 s@12 @99", accepted},
		{"an [a, exactly one occ b] leads-to r", "a@0 b@1 r@2 @2", rejected},
		{"e leads-to all [exactly one occ r, s]", "e@0 r@1 r@2 s@3 @3", rejected},
		{"e precedes [1..5] r", "e@0 e@10 r@12 e@13 @99", accepted},
		{"e precedes [1..5] r", "e@0 r@5.5 @6", rejected},
		{"e precedes r", "e@0 r@1 r@2 @2", rejected},
		{"absence ]2..5[ x", "x@2 x@5 @9", accepted},
		{"absence all [a, b]", "b@0 a@1 b@2 @2", rejected},
		{"existence [2..5] x", "x@1 @5.5", rejected},
		{"existence [2..5] all combined [a, b]", "b@2 a@5 @99", accepted},
		{"existence [0..5] exactly one occ x", "x@1 x@5 @5", rejected},
	} {
		out := observe(t, replaying(t, events, c.trace), events, verify.Options{TimeLock: true}, c.pattern)
		if r := out.Results[0]; r.Verdict != c.want || out.TimeLock.Verdict != verify.Violated {
			t.Errorf("%s on %s: %s (%v), want %s; freedom from time-locks: %s", c.pattern, c.trace, r.Verdict, r.Reason, c.want, out.TimeLock.Verdict)
		}
	}
}

func TestObserversSideBySide(t *testing.T) {
	server := rig.Sketch("clock x; broadcast chan ask, reply;", "P",
		"P\nIdle -> Busy; ; x >= 1; ask!; x = 0\nBusy -> Idle; ; x > 2; reply!; x = 0\nBusy: x <= 4\nIdle: x <= 1")
	// Two events on one channel are read in turn, which makes a period of a response.
	events := []string{"ask", "reply", "again=ask", "start=ask"}
	want := map[string]verify.Verdict{
		"ask leads-to ]2..4] reply":      verify.Holds,
		"ask leads-to ]2..4[ reply":      verify.Violated,
		"ask leads-to [3..4] reply":      verify.Violated,
		"start leads-to ]3..5] again":    verify.Holds,
		"start leads-to [4..5] again":    verify.Violated,
		"again leads-to [0..0] start":    verify.Holds,
		"ask precedes ]2..4] reply":      verify.Holds,
		"reply precedes ask":             verify.Violated,
		"absence [0..3] reply":           verify.Holds,
		"existence [0..5] reply":         verify.Holds,
		"existence [0..5[ reply":         verify.Violated,
		"absence [0..4] all [reply,ask]": verify.Holds,
	}
	patterns := slices.Sorted(maps.Keys(want))
	together, apart := observe(t, server, events, verify.Options{}, patterns...), 0
	for i, r := range together.Results {
		if r.Verdict != want[patterns[i]] {
			t.Errorf("%s: %s (%v), want %s", patterns[i], r.Verdict, r.Reason, want[patterns[i]])
		}
		apart += observe(t, server, events, verify.Options{}, patterns[i]).States
	}
	if together.States > apart {
		t.Errorf("the observers take %d states together, and %d one by one", together.States, apart)
	}
}

func TestPredicatesRaiseEventsWhenTheyChange(t *testing.T) {
	// The lamp is on for 2, though a step in between sets the variable again.
	lamp := rig.Load(t, rig.Sketch("clock x; bool lit;", "P",
		"P\nOff -> On; ; ; ; lit = true, x = 0\nOn -> Dim; ; x == 1; ; lit = true\nDim -> Off; ; x == 2; ; lit = false\nOn: x <= 1\nDim: x <= 2"), ta.Reading{})
	sem, queries := prepare(t, lamp, "E<> lit")
	for interval, want := range map[string]verify.Verdict{"[2..2]": verify.Holds, "[0..2[": verify.Violated} {
		file, err := cdl.Parse("test.cdl", "predicate p is { lit } event on is { p becomes true } event off is { p becomes false }"+
			"property P is { exactly one occ on leads-to "+interval+" off }")
		if err != nil {
			t.Fatal(err)
		}
		triggers := []verify.Trigger{{Event: 0, Predicate: queries[0].P, Value: true}, {Event: 1, Predicate: queries[0].P}}
		requirement := verify.Requirement{Kind: verify.Observed, Observer: file.Properties[0].Observer(), Triggers: triggers}
		if r := verify.Check(t.Context(), sem, []verify.Requirement{requirement}, verify.Options{}).Results[0]; r.Verdict != want {
			t.Errorf("%s: %s (%v), want %s", interval, r.Verdict, r.Reason, want)
		}
	}
}
