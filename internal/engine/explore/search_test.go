package explore

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"muppa/dbm"
	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/ta"
)

// A collector keeps the symbolic states that the workers of some searches have seen.
type collector struct {
	mu    sync.Mutex
	arena dbm.Arena
	seen  map[string][]Symbolic
}

func (c *collector) Abort(*Visit) {}

func (c *collector) Enter(v *Visit) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := fmt.Sprint(v.Stepper.Cells())
	c.seen[key] = append(c.seen[key], Symbolic{Zone: c.arena.Clone(v.Zone), Dims: slices.Clone(v.Dims)})
	if v.worker.Links {
		v.Marks = Marks(len(c.seen) % 2)
	}
	return true
}

func (c *collector) holds(p ta.Point) bool {
	return slices.ContainsFunc(c.seen[fmt.Sprint(p.State.Cells())], func(s Symbolic) bool {
		v := make(dbm.Valuation, s.Zone.Dim())
		s.Dims.Project(v, p.Clocks)
		return s.Zone.Contains(v)
	})
}

// finish runs a search to its end in short turns, with all its workers from the start.
func finish(t *testing.T, c Config, jobs int) *Search {
	t.Helper()
	s := NewSearch(c)
	for effort := 1 << 9; !s.Complete(); effort += effort / 2 {
		if err := s.runWorkers(&turn{ctx: t.Context(), until: s.Work() + effort}, jobs); err != nil && !errors.Is(err, ErrPaused) {
			t.Fatal(err)
		}
	}
	return s
}

func plainly(sem *ta.Semantics) Config {
	return Config{Semantics: sem, Bounds: sem.ClockBounds(nil, nil)}
}

// A search proves a state unreachable only if its zones hold every state that can be reached.
func TestASearchSeesEveryRun(t *testing.T) {
	t.Parallel()
	half, _ := dbm.ParseTime("0.5")
	tally := rig.Tally{}
	for g := range rig.Generators(t, 300) {
		n := g.Network()
		subject := rig.Compile(t, &oracle.System{Network: n, View: g.View(n)})
		seen, sem := &collector{seen: map[string][]Symbolic{}}, subject.System().Semantics()
		c, jobs := plainly(sem), 1+g.IntN(3)
		c.NewVisitor = func() Visitor { return seen }
		switch g.IntN(4) {
		case 0:
			c.Hull = true
		case 1:
			c.Links, c.Cycles = true, true
		case 2:
			c.Guide, jobs = &Dive{Random: rand.New(rand.NewPCG(g.Uint64(), 0))}, 1
		}
		base := finish(t, c, jobs)
		for i, m := range subject.Mutants(t, g, 6) {
			edit := plainly(sem.Of(m.Shared.Network))
			edit.Base, edit.NewVisitor = base, c.NewVisitor
			if i > 0 && !base.Fits(edit.Semantics) {
				continue
			} else if i > 0 {
				finish(t, edit, jobs).Release()
				tally["mutants"]++
			}
			system := ta.NewSystem(m.Shared.Network, sem.Reading())
			p, legal := system.Start()
			for step := 0; legal && step < 60 && !p.State.Aborted(); step++ {
				if !seen.holds(p) {
					t.Fatalf("step %d reaches %v at %v, which no zone holds\n%s\n%s", step, p.State.Cells(), p.Clocks, subject, m.Apart)
				}
				moves := p.State.Moves()
				if k := g.IntN(len(moves) + 1); k < len(moves) && p.Enables(&moves[k]) {
					p = system.Take(p, &moves[k])
					tally["actions"]++
				} else if later := p.Clone(); later.Delay(half) {
					p = later
				}
			}
		}
		base.Release()
	}
	tally.Require(t, 1000, "actions", "mutants")
}

func TestWorkersFindTheSameStates(t *testing.T) {
	t.Parallel()
	xml, err := families.CSMACD(8, 1)
	if err != nil {
		t.Fatal(err)
	}
	c := plainly(rig.Load(t, string(xml), ta.Reading{}).System().Semantics())
	if one, four := finish(t, c, 1), finish(t, c, 4); one.DiscreteStates() != four.DiscreteStates() || one.DiscreteStates() < 1000 {
		t.Errorf("one worker finds %d discrete states, and four find %d", one.DiscreteStates(), four.DiscreteStates())
	}
}

func TestLargerZonesComeFirst(t *testing.T) {
	if s := finish(t, plainly(fischer(t, 1).Semantics()), 1); s.States() != s.DiscreteStates() {
		t.Errorf("%d zones for %d discrete states", s.States(), s.DiscreteStates())
	}
}

func TestBudgetsStopASearch(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, budget := range map[error]Budget{ErrStates: {States: 20}, ErrMemory: {Memory: 100}, context.Canceled: {}} {
		c, ctx := plainly(fischer(t, 1).Semantics()), t.Context()
		if c.Budget = budget; budget == (Budget{}) {
			ctx = cancelled
		}
		s := NewSearch(c)
		if err := s.Run(ctx, 1<<40, 2); !errors.Is(err, want) || s.States() > 40 || s.Complete() {
			t.Errorf("%v after %d states, want %v", err, s.States(), want)
		}
	}
}

func TestSearchesDrawOnOneAccount(t *testing.T) {
	c := plainly(fischer(t, 1).Semantics())
	c.Budget = Budget{Memory: finish(t, c, 1).Bytes() * 3 / 2}.Shared()
	first, second := finish(t, c, 1), NewSearch(c)
	if err := second.Run(t.Context(), 1<<40, 1); !errors.Is(err, ErrMemory) {
		t.Errorf("beside the first search, the second gives %v", err)
	}
	first.Release()
	if err := second.Run(t.Context(), 1<<40, 1); err != nil {
		t.Errorf("alone, the second search gives %v", err)
	}
}

func TestDeadlocksAgreeWithPlainSubtraction(t *testing.T) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, 300) {
		n := g.Network()
		subject := rig.Compile(t, &oracle.System{Network: n, View: g.View(n)})
		r := NewReach(t.Context(), subject.System(), nil, Unobserved, Budget{})
		if err := r.Run(); err != nil {
			t.Fatal(err)
		}
		var a dbm.Arena
		for z := range r.Zones {
			s, moves, want := SymbolicOf(z), z.Node.Data.State.Moves(), dbm.Union{z.Zone}
			for _, m := range moves {
				if enabled, ok := a.Inside(z.Zone, s.Dims.Map(nil, m.Guard)); ok {
					want = a.Subtract(want, dbm.Union{r.Past(z, enabled)})
				}
			}
			got := s.Deadlocked(&a, len(moves), func(i int) []dbm.Constraint { return moves[i].Guard })
			if len(a.Subtract(got, want))+len(a.Subtract(want, got)) > 0 {
				t.Fatalf("the deadlocks of %v are %v, want %v\n%s", z.Zone, got, want, subject)
			}
			tally[fmt.Sprint(len(got) > 0)]++
		}
	}
	tally.Require(t, 100, "true", "false")
}
