package dedup_test

import (
	"context"
	"slices"
	"testing"

	"muppa/dedup"
	"muppa/internal/testing/oracle"
	"muppa/internal/testing/oracle/rig"
	"muppa/stbe"
	"muppa/ta"
)

// invalid stands for the class of a model with no legal initial state.
const invalid = -1

// A sorted is a pool with its right answer. Model 0 is the base.
type sorted struct {
	models   []ta.Model
	subjects []*rig.Subject
	class    []int // for each model, the first that it is bisimilar to
}

// sort finds the classes pair by pair. It fails if a pair is too large.
func (s *sorted) sort(valid func(int) bool, bisimilar func(i, j int) (bisimilar, known bool)) bool {
	for j := range s.models {
		class := j
		if !valid(j) {
			class = invalid
		}
		for i := 0; i < j && class == j; i++ {
			if s.class[i] != i {
				continue
			}
			if same, known := bisimilar(i, j); !known {
				return false
			} else if same {
				class = i
			}
		}
		s.class = append(s.class, class)
	}
	return s.class[0] != invalid
}

// relatives returns a pool of separate files, which the oracle sorts.
func relatives(t *testing.T, g *oracle.Generator) (s sorted, ok bool) {
	n := g.Network()
	systems := []*oracle.System{{Network: n, View: g.View(n)}}
	for range 9 {
		systems = append(systems, &oracle.System{Network: g.Relative(systems[g.IntN(len(systems))/2].Network), View: systems[0].View})
	}
	for _, system := range systems {
		subject := rig.Compile(t, system)
		s.subjects, s.models = append(s.subjects, subject), append(s.models, subject.Model)
		if m := &s.models[len(s.models)-1]; g.IntN(5) > 0 {
			m.Network = m.Network.Rebase(s.models[0].Network)
		}
	}
	valid := func(i int) bool {
		_, legal := systems[i].Start()
		return legal
	}
	ok = s.sort(valid, func(i, j int) (bool, bool) { return oracle.Bisimilar(systems[i], systems[j]) })
	return s, ok
}

// mutants returns a pool of edits, which the plain game sorts in their separate form.
func mutants(t *testing.T, g *oracle.Generator) (s sorted, ok bool) {
	n := g.Network()
	for _, m := range rig.Compile(t, &oracle.System{Network: n, View: g.View(n)}).Mutants(t, g, 24) {
		s.subjects, s.models = append(s.subjects, m.Apart), append(s.models, m.Shared)
	}
	var checker stbe.Checker
	ok = s.sort(func(i int) bool { return checker.Valid(s.subjects[i].Model) }, func(i, j int) (bool, bool) {
		verdict := checker.Check(t.Context(), s.subjects[i].Model, s.subjects[j].Model, stbe.Budget{States: 2000}).Verdict
		return verdict == stbe.Bisimilar, verdict != stbe.Undecided
	})
	return s, ok
}

// prune prunes the pool, with or without its base, and checks all that the result
// claims. It says nothing about how much is undecided.
func (s sorted) prune(ctx context.Context, t *testing.T, withBase bool, o dedup.Options) *dedup.Result {
	t.Helper()
	pool, class, subjects := dedup.Pool{Members: s.models[1:]}, s.class[1:], s.subjects[1:]
	if withBase {
		pool.Base = &s.models[0]
	}
	r, err := dedup.Prune(ctx, pool, o)
	if err != nil {
		t.Fatal(err)
	}
	fail := func(member int, fault string) {
		t.Helper()
		t.Fatalf("%s with %d jobs and %+v: member %d %s\ngot %+v, want the classes %v\nbase %s\n%s",
			o.Strategy, o.Jobs, o.Budget, member, fault, r, class, s.subjects[0], subjects[member])
	}
	listed := slices.Clone(r.Invalid)
	for _, u := range r.Undecided {
		if listed = append(listed, u.Member); u.Reason == nil {
			fail(u.Member, "is undecided for no reason")
		}
	}
	for k, c := range r.Classes {
		first := c.Members[0]
		listed = append(listed, c.Members...)
		switch {
		case slices.ContainsFunc(c.Members, func(m int) bool { return class[m] != class[first] }):
			fail(first, "is merged with one that differs")
		case slices.ContainsFunc(r.Classes[:k], func(o dedup.Class) bool { return class[o.Members[0]] == class[first] }):
			fail(first, "is kept apart from its duplicate")
		case c.Equivalent != (withBase && class[first] == 0):
			fail(first, "is wrongly related to the base")
		case !slices.IsSorted(c.Members) || k > 0 && r.Classes[k-1].Members[0] > first:
			fail(first, "is out of order")
		}
	}
	slices.Sort(listed)
	for m := range class {
		if len(listed) != len(class) || listed[m] != m {
			fail(m, "or another is not in exactly one list")
		} else if slices.Contains(r.Invalid, m) != (class[m] == invalid) {
			fail(m, "is wrongly valid or invalid")
		}
	}
	return r
}

func testStrategies(t *testing.T, seeds int, draw func(*testing.T, *oracle.Generator) (sorted, bool)) {
	t.Parallel()
	tally := rig.Tally{}
	for g := range rig.Generators(t, seeds) {
		s, ok := draw(t, g)
		if !ok {
			tally["too large"]++
			continue
		}
		tally["pools"]++
		for i, class := range s.class[1:] {
			tally[map[bool]string{true: "kept", false: "dropped"}[class == i+1]]++
		}
		for _, strategy := range append(dedup.Strategies(), dedup.Split, dedup.Split) {
			o := dedup.Options{Strategy: strategy, Jobs: 1 + g.IntN(4)}
			r := s.prune(t.Context(), t, g.IntN(4) > 0, o)
			if len(r.Undecided) > 0 || strategy == dedup.Split && o.Jobs == 1 && r.Stats.Checks >= r.Stats.Models {
				t.Fatalf("%s with %d jobs: %+v\n%s", strategy, o.Jobs, r, s.subjects[0])
			}
			if o.Budget.States = 1 + g.IntN(20); g.IntN(4) == 0 {
				o.Budget = stbe.Budget{Memory: 1 + g.IntN(40_000)}
			}
			tally["undecided"] += len(s.prune(t.Context(), t, g.IntN(4) > 0, o).Undecided)

			ctx, cancel := context.WithCancel(t.Context())
			last := g.IntN(len(s.models))
			o.Budget, o.Progress = stbe.Budget{}, func(done, _ int) {
				if done >= last {
					cancel()
				}
			}
			tally["interrupted"] += len(s.prune(ctx, t, true, o).Undecided)
			cancel()
		}
	}
	tally.Require(t, 20, "kept", "dropped", "undecided", "interrupted")
}

func TestStrategiesFindTheOraclesClasses(t *testing.T) { testStrategies(t, 10, relatives) }

func TestStrategiesFindTheClassesOfMutants(t *testing.T) { testStrategies(t, 6, mutants) }
