package ta_test

import (
	"slices"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// randomRun makes a random run that does not abort, and calls visit after each delay and action.
func randomRun(g *oracle.Generator, system *ta.System, visit func(p ta.Point, delay dbm.Time, action bool)) {
	half, _ := dbm.ParseTime("0.5")
	p, legal := system.Start()
	for step := 0; legal && step < 80; step++ {
		moves := p.State.Moves()
		if k := g.IntN(len(moves) + 1); k < len(moves) && p.Enables(&moves[k]) && moves[k].Action.Kind != ta.Error {
			p = system.Take(p, &moves[k])
			visit(p, dbm.Time{}, true)
		} else if later := p.Clone(); later.Delay(half) {
			p = later
			visit(p, half, false)
		}
	}
}

func TestASliceMatchesEveryRun(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 1500) {
		n := g.Network()
		view := g.View(n)
		view.Open = false
		subject := rig.Compile(t, &oracle.System{Network: n, View: view})
		whole := subject.System()
		parts, observations := whole.Semantics().Parts(), g.Perm(len(whole.Reading().Observations))
		if parts == nil {
			continue
		}
		cone := make(ta.Cone, len(n.Processes))
		for range 1 + g.IntN(2) {
			cone[g.IntN(len(cone))] = true
		}
		slice := parts.Slice(cone, observations)
		system := ta.NewSystem(slice.Network(), slice.Reading())
		start, legal := system.Start()
		matching := []ta.Point{start}
		randomRun(g, whole, func(p ta.Point, delay dbm.Time, action bool) {
			var next []ta.Point
			keep := func(q ta.Point) {
				alike := !q.State.Aborted() && !slices.ContainsFunc(observations, func(i int) bool { return slice.Known[i] && p.Observe(i) != q.Observe(i) })
				for process, kept := range cone {
					alike = alike && (!kept || p.State.Location(ta.ProcessID(process)) == q.State.Location(ta.ProcessID(process)))
				}
				if alike && !slices.ContainsFunc(next, func(o ta.Point) bool { return o.State == q.State && slices.Equal(o.Clocks, q.Clocks) }) {
					next = append(next, q)
				}
			}
			for _, q := range matching {
				// An action of the dropped processes alone is none of the slice.
				if later := q.Clone(); later.Delay(delay) {
					keep(later)
				}
				for _, m := range q.State.Moves() {
					if action && q.Enables(&m) {
						keep(system.Take(q.Clone(), &m))
					}
				}
			}
			if matching = next; !legal || len(next) == 0 {
				t.Fatalf("the slice %v cannot follow to %v at %v\n%s", cone, p.State.Cells(), p.Clocks, subject)
			}
			tally["steps"]++
		})
	}
	tally.Require(t, 10_000, "steps")
}

func TestDeadVariablesChangeNothing(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 400) {
		n := g.Network()
		subject := rig.Compile(t, &oracle.System{Network: n, View: g.View(n)})
		base := subject.System().Semantics()
		for _, m := range subject.Mutants(t, g, 3) {
			system := ta.NewSystem(m.Shared.Network, base.Reading())
			sem, dead := system.Semantics(), base.DeadVariables()
			if !dead.HoldFor(sem) {
				dead = base.DeadVariables(sem)
				tally["revived"]++
			}
			kept, reset := ta.NewStepper(sem), ta.NewStepper(sem)
			randomRun(g, system, func(p ta.Point, _ dbm.Time, _ bool) {
				cells := slices.Clone(p.State.Cells())
				dead.Reset(cells)
				if slices.Equal(cells, p.State.Cells()) {
					return
				}
				tally["reset"]++
				kept.Load(p.State.Cells())
				reset.Load(cells)
				same := slices.Equal(kept.Invariant(), reset.Invariant()) && kept.Frozen() == reset.Frozen() &&
					slices.EqualFunc(kept.Successors(ta.Filter{}), reset.Successors(ta.Filter{}), func(a, b ta.Successor) bool {
						return a.Action == b.Action && slices.Equal(a.Guard, b.Guard) && slices.Equal(a.Resets, b.Resets) && dead.Same(a.Cells, b.Cells)
					})
				if !same {
					t.Fatalf("%v and %v behave differently\n%s", p.State.Cells(), cells, m.Apart)
				}
			})
		}
	}
	tally.Require(t, 10, "reset", "revived")
}
