package ta_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// stateOf writes a point as the oracle would.
func stateOf(t *testing.T, s *ta.System, p ta.Point) (st oracle.State) {
	if st.Aborted = p.State.Aborted(); st.Aborted {
		return st
	}
	for i := range s.Network().Processes() {
		st.Locations[i] = int8(p.State.Location(ta.ProcessID(i)))
	}
	for i, v := range p.State.Variables() {
		st.Variables[i] = int8(v)
	}
	for x, v := range p.Clocks[1:] {
		st.Clocks[x] = rig.Delay(t, v)
	}
	return st
}

func mustParse(t *testing.T, text string) dbm.Time {
	t.Helper()
	d, err := dbm.ParseTime(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func enabled(p ta.Point) (moves []*ta.Move) {
	for _, m := range p.State.Moves() {
		if p.Enables(&m) {
			moves = append(moves, &m)
		}
	}
	return moves
}

// walk makes a random run, and calls visit at each point with the delay to try next.
func walk(t *testing.T, g *oracle.Generator, s *ta.System, visit func(ta.Point, dbm.Time)) {
	p, legal := s.Start()
	for step := 0; legal && step < 60; step++ {
		d := mustParse(t, [...]string{"0", "0.25", "0.5", "0.5", "1", "1", "2"}[g.IntN(7)])
		visit(p, d)
		if later, moves := p.Clone(), enabled(p); len(moves) > 0 && g.IntN(3) > 0 {
			p = s.Take(p, moves[g.IntN(len(moves))])
		} else if later.Delay(d) {
			p = later
		}
	}
}

func TestRunsAgreeWithTheOracle(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 600) {
		n := g.Network()
		want := &oracle.System{Network: n, View: g.View(n)}
		subject := rig.Compile(t, want)
		s := subject.System()
		_, legal := s.Start()
		if _, wantLegal := want.Start(); legal != wantLegal {
			t.Fatalf("the initial state is legal: %t\n%s", legal, subject)
		}
		walk(t, g, s, func(p ta.Point, d dbm.Time) {
			st := stateOf(t, s, p)
			moves, wantMoves := map[oracle.Move]bool{}, map[oracle.Move]bool{}
			for _, m := range enabled(p) {
				moves[oracle.Move{Action: m.Action.String(), Target: stateOf(t, s, s.Take(p.Clone(), m))}] = true
				tally[fmt.Sprint("moves of ", len(m.Processes))]++
				if m.Action.Kind == ta.Error {
					tally["errors"]++
				}
			}
			for _, m := range want.Moves(st) {
				wantMoves[m] = true
			}
			if !maps.Equal(moves, wantMoves) {
				t.Fatalf("in %+v the moves are\n%+v, want\n%+v\n%s", st, moves, wantMoves, subject)
			}
			if _, can := want.Delay(st, rig.Delay(t, d)); p.Clone().Delay(d) != can {
				t.Fatalf("in %+v a delay of %s is possible: %t\n%s", st, d, !can, subject)
			}
			for i := range want.Observed {
				v, wanted := p.Observe(subject.Observation(i)), want.Observe(st, i)
				if v.Fault != (wanted == oracle.Undefined) || !v.Fault && int(v.Number) != wanted {
					t.Fatalf("in %+v observation %d is %s, want %d\n%s", st, i, v, wanted, subject)
				}
			}
		})
	}
	tally.Require(t, 10, "moves of 1", "moves of 2", "moves of 3", "errors")
}

// sight writes all that can be seen at a point now and after a delay, with where the
// moves lead.
func sight(s *ta.System, p ta.Point, d dbm.Time) string {
	var parts []string
	for _, m := range enabled(p) {
		parts = append(parts, fmt.Sprint(m.Action, m.Target, m.Resets))
	}
	slices.Sort(parts)
	for i := range s.Reading().Observations {
		parts = append(parts, fmt.Sprint(i, p.Observe(i)))
	}
	return fmt.Sprint(slices.Compact(parts), p.Clone().Delay(d))
}

func TestDeadClocksAreNeverRead(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 80) {
		n := g.Network()
		base := rig.Compile(t, &oracle.System{Network: n, View: g.View(n)})
		var cache ta.Cache
		for _, m := range base.Mutants(t, g, 6) {
			s := cache.System(m.Shared.Network, m.Shared.Readings[0])
			limits := make([]dbm.LUBounds, s.Clocks())
			var previous ta.Point
			var wasDead []bool
			walk(t, g, s, func(p ta.Point, d dbm.Time) {
				s.Bounds(p.State, limits, true)
				other, dead := p.Clone(), make([]bool, len(limits))
				for x := 1; x < len(limits); x++ {
					if dead[x] = limits[x] == ta.Dead(); dead[x] {
						other.Clocks[x] = dbm.Units(g.Int64N(5))
						tally["dead"]++
					} else if wasDead != nil && wasDead[x] && !sets(previous, p, dbm.Clock(x)) {
						t.Fatalf("clock %d comes to life without being set\n%s", x, m.Apart)
					}
				}
				if got, want := sight(s, other, d), sight(s, p, d); got != want {
					t.Fatalf("%v gives %s and %v gives %s\n%s", other.Clocks, got, p.Clocks, want, m.Apart)
				}
				previous, wasDead = p.Clone(), dead
			})
		}
	}
	tally.Require(t, 1000, "dead")
}

// sets reports whether a move between the states of two points sets a clock.
func sets(from, to ta.Point, x dbm.Clock) bool {
	return slices.ContainsFunc(enabled(from), func(m *ta.Move) bool {
		return m.Target == to.State.ID && ta.SourceOf(m.Resets, x).Clock == 0
	})
}

// after plays a script of delays and actions, and returns what is possible then: the
// actions with their edges, and "wait" if a little time can pass.
func after(t *testing.T, s *ta.System, script string) string {
	t.Helper()
	p, _ := s.Start()
	for word := range strings.FieldsSeq(script) {
		moves := slices.DeleteFunc(enabled(p), func(m *ta.Move) bool { return m.Action.String() != word })
		if len(moves) == 1 {
			p = s.Take(p, moves[0])
		} else if !p.Delay(mustParse(t, word)) {
			t.Fatalf("%s: cannot wait %s", script, word)
		}
	}
	var possible []string
	for _, m := range enabled(p) {
		step := s.StepOf(dbm.Time{}, p.State, m)
		possible = append(possible, step.Action+" ("+step.Edges+")")
	}
	if slices.Sort(possible); p.Delay(dbm.Time{}.Next()) {
		possible = append(possible, "wait")
	}
	return strings.Join(possible, "; ")
}

func TestFeatures(t *testing.T) {
	for _, c := range []struct {
		name, xml string
		want      map[string]string // by script
	}{
		{
			"process priorities cut a hole in a guard",
			rig.Sketch("clock x;", "Low < High", "Low\nA -> B", "High\nA -> B; ; x >= 1 && x <= 2"),
			map[string]string{"0.5": "tau (Low: A -> B); wait", "1": "tau (High: A -> B); wait", "2 tau": "tau (Low: A -> B); wait", "2.5": "tau (Low: A -> B); wait"},
		},
		{
			"a synchronisation has the level of its highest process",
			rig.Sketch("chan c;", "Low < Middle < High", "Low\nA -> B; ; ; c!", "Middle\nA -> B", "High\nA -> B; ; ; c?"),
			map[string]string{"": "c (Low: A -> B, High: A -> B); wait"},
		},
		{
			"channel priorities come before process priorities",
			rig.Sketch("broadcast chan c, d; chan priority d < default < c;", "Low < High", "Low\nA -> B; ; ; c!", "High\nA -> B\nA -> B; ; ; d!"),
			map[string]string{"": "c (Low: A -> B); wait", "c": "tau (High: A -> B); wait"},
		},
		{
			"a move that cannot enter its target blocks no other",
			rig.Sketch("clock x;", "Low < High", "Low\nA -> B", "High\nA -> B\nB: x < 1"),
			map[string]string{"0.5": "tau (High: A -> B); wait", "1": "tau (Low: A -> B); wait"},
		},
		{
			"a clock array with a variable index",
			rig.Sketch("clock x[2]; int[0,2] k; broadcast chan next, late;", "P",
				"P\nA -> A; ; k < 2; next!; x[k] = 0, k++\nA -> A; ; x[k] >= 2; late!"),
			map[string]string{
				"1 next":      "next (P: A -> A); wait",
				"1 next 1":    "late (P: A -> A); next (P: A -> A); wait",
				"next 2 next": "error (P: A, an array index is out of range); wait",
			},
		},
		{
			"forall over clocks",
			rig.Sketch("clock x[3]; broadcast chan set[3], done;", "P",
				"P\nA: forall (i : int[0,2]) x[i] <= 2 + i\nA -> A; i : int[0,2]; x[i] >= 2 + i; set[i]!; x[i] = 0\nA -> B; ; forall (i : int[0,2]) x[i] >= 1; done!"),
			map[string]string{"0.5": "wait", "2": "done (P: A -> B); set[0] (P: A -> A)", "2 set[0] 1": "done (P: A -> B); set[1] (P: A -> A)", "2 set[0] 1 set[1]": "wait"},
		},
		{
			"an urgent broadcast needs no receiver",
			rig.Sketch("urgent broadcast chan u; broadcast chan arm; bool armed;", "P, Q", "P\nA -> B; ; armed; u!", "Q\nA -> B; ; ; arm!; armed = true"),
			map[string]string{"1": "arm (Q: A -> B); wait", "arm": "u (P: A -> B)", "arm u": "wait"},
		},
		{
			"an urgent handshake needs both halves",
			rig.Sketch("urgent chan u;", "P, Q", "P\nA -> B; ; ; u!", "Q\nA -> B\nB -> C; ; ; u?"),
			map[string]string{"": "tau (Q: A -> B); wait", "tau": "u (P: A -> B, Q: B -> C)"},
		},
		{
			"an invariant forbids entering its location",
			rig.Sketch("clock x; int v;", "P", "P\nA -> Early\nA -> Never; ; ; ; x = 2\nA -> Unset; ; ; ; v = 1\nEarly: x <= 1\nNever: x < 2\nUnset: v == 0"),
			map[string]string{"1": "tau (P: A -> Early); wait", "1.5": "wait"},
		},
		{
			"a receiver that cannot enter its target stops a broadcast",
			rig.Sketch("clock x; broadcast chan c;", "P, Q", "P\nA -> B; ; ; c!", "Q\nA -> B; ; x < 2; c?\nB: x < 1"),
			map[string]string{"0": "c (P: A -> B, Q: A -> B); wait", "1": "wait", "2": "c (P: A -> B); wait"},
		},
		{
			"a committed receiver lets any sender go",
			rig.Sketch("chan c;", "P, Q", "P\nA -> B; ; ; c!\nA -> C", "Q\nA: committed\nA -> B; ; ; c?"),
			map[string]string{"": "c (P: A -> B, Q: A -> B)"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := rig.Load(t, c.xml, ta.Reading{}).System()
			for script, want := range c.want {
				if got := after(t, s, script); got != want {
					t.Errorf("after %q: %s, want %s", script, got, want)
				}
			}
		})
	}
}

func TestTooManyMovesAreAnError(t *testing.T) {
	receiver := "\nA -> A; i : int[0,99]; ; c?"
	xml := rig.Sketch("broadcast chan c;", "S, P, Q, R", "S\nA -> A; ; ; c!", "P"+receiver, "Q"+receiver, "R"+receiver)
	s := rig.Load(t, xml, ta.Reading{}).System()
	st, _ := s.Initial()
	if moves := st.Moves(); !errors.Is(s.Err(), ta.ErrLimit) {
		t.Errorf("%d of a million moves, and the error %v", len(moves), s.Err())
	}
}

// Nothing can interrupt an expansion, so each of these once hung or ran out of memory.
func TestOneStateCannotTakeForEver(t *testing.T) {
	const many = "j : int[0,60000]"
	var receivers, names, clocks []string
	for p := range 40 {
		names, clocks = append(names, fmt.Sprint("R", p)), append(clocks, fmt.Sprint("x", p))
		receivers = append(receivers, fmt.Sprintf("R%d\nA -> A; ; x%[1]d > 1; c?", p))
	}
	for name, xml := range map[string]string{
		"pairs":      rig.Sketch("chan c; int v;", "P, Q", "P\nA -> A; "+many+"; j >= v; c!", "Q\nA -> A; "+many+"; j >= v; c?"),
		"endless":    rig.Sketch("bool f(int[0,60000] j) { while (true) {} return true; }", "P", "P\nA -> A; "+many+"; f(j)"),
		"successors": rig.Sketch("bool a[100000];", "P", "P\nA -> A; "+many+"; ; ; a[j] = true"),
		"receivers": rig.Sketch("broadcast chan c; clock "+strings.Join(clocks, ", ")+";", "P, "+strings.Join(names, ", "),
			append(receivers, "P\nA -> A; ; ; c!")...),
	} {
		s := rig.Load(t, xml, ta.Reading{}).System()
		st, _ := s.Initial()
		if st.Moves(); !errors.Is(s.Err(), ta.ErrLimit) {
			t.Errorf("%s: %v", name, s.Err())
		}
	}
}
