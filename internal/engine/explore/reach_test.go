package explore

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// The backward pass is exact only if the zones hold every state that can be reached.
func TestZonesHoldEveryRun(t *testing.T) {
	t.Parallel()
	half, _ := dbm.ParseTime("0.5")
	tally := rig.Tally{}
	for g := range rig.Generators(t, 500) {
		n := g.Network()
		subject := rig.Compile(t, &oracle.System{Network: n, View: g.View(n)})
		r := NewReach(t.Context(), subject.System(), nil, Usual, Budget{})
		if err := r.Run(); err != nil {
			t.Fatalf("%v\n%s", err, subject)
		}
		p, legal := r.System.Start()
		for node, step := r.Root, 0; legal && step < 100; step++ {
			v := make(dbm.Valuation, len(node.Bounds))
			node.Data.Dims.Project(v, p.Clocks)
			if !slices.ContainsFunc(node.Zones, func(z *Zone[Situation]) bool { return z.Contains(v) }) {
				t.Fatalf("step %d reaches %v, which no zone holds\n%s", step, p.Clocks, subject)
			}
			moves := p.State.Moves()
			if k := g.IntN(len(moves) + 1); k < len(moves) && p.Enables(&moves[k]) {
				i := slices.IndexFunc(node.Out, func(e *Edge[Situation]) bool { return int(e.Label) == k })
				if i < 0 {
					t.Fatalf("step %d takes a move that has no edge\n%s", step, subject)
				}
				node, p = node.Out[i].To, r.System.Take(p, &moves[k])
				tally["actions"]++
			} else if later := p.Clone(); later.Delay(half) {
				p = later
			}
		}
	}
	tally.Require(t, 5000, "actions")
}

func fischer(t *testing.T, scale int) *ta.System {
	t.Helper()
	xml, err := families.Fischer(4, scale)
	if err != nil {
		t.Fatal(err)
	}
	return rig.Load(t, string(xml), ta.Reading{}).System()
}

func TestLargerConstantsCostNoMoreStates(t *testing.T) {
	small, large := NewReach(t.Context(), fischer(t, 1), nil, Usual, Budget{}), NewReach(t.Context(), fischer(t, 1000), nil, Usual, Budget{})
	if err := cmp.Or(small.Run(), large.Run()); err != nil || small.States() != large.States() {
		t.Errorf("%d and %d states (%v)", small.States(), large.States(), err)
	}
}

func TestBudgetsStopTheSearch(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, r := range map[error]*Reach{
		ErrStates:        NewReach(t.Context(), fischer(t, 1), nil, Usual, Budget{States: 20}),
		ErrMemory:        NewReach(t.Context(), fischer(t, 1), nil, Usual, Budget{Memory: 100}),
		context.Canceled: NewReach(cancelled, fischer(t, 1), nil, Usual, Budget{}),
	} {
		if err := r.Run(); !errors.Is(err, want) || r.States() > 40 {
			t.Errorf("%v after %d states, want %v", err, r.States(), want)
		}
	}
}

func TestAPausedSearchLosesNothing(t *testing.T) {
	whole, paused := NewReach(t.Context(), fischer(t, 1), nil, Usual, Budget{}), NewReach(t.Context(), fischer(t, 1), nil, Usual, Budget{})
	paused.Allow(t.Context(), 10_000)
	if err := paused.Run(); !errors.Is(err, ErrPaused) || paused.Broken() {
		t.Fatalf("the pause gives %v", err)
	}
	paused.Allow(t.Context(), 1<<40)
	if err := cmp.Or(whole.Run(), paused.Run()); err != nil || whole.States() != paused.States() {
		t.Errorf("%d states with a pause and %d without (%v)", paused.States(), whole.States(), err)
	}
}

func TestQueueIsAStableSort(t *testing.T) {
	type item struct{ priority, serial int }
	rng := rand.New(rand.NewPCG(1, 1))
	var q queue[item]
	var want []item
	for serial := range 5000 {
		switch n := rng.IntN(100); {
		case n == 0:
			q.reset()
			want = nil
		case n < 55:
			want = append(want, item{rng.IntN(8), serial})
			q.push(want[len(want)-1].priority, want[len(want)-1])
		default:
			slices.SortStableFunc(want, func(a, b item) int { return a.priority - b.priority })
			got, ok := q.pop()
			if ok != (len(want) > 0) || ok && got != want[0] {
				t.Fatalf("popped %v (%t) of %v", got, ok, want)
			}
			want = want[min(1, len(want)):]
		}
	}
}
