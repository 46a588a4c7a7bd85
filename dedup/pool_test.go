package dedup_test

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"testing"

	"muppa/dedup"
	"muppa/internal/testing/families"
	"muppa/internal/testing/oracle/rig"
	"muppa/mutate"
	"muppa/stbe"
	"muppa/ta"
)

// controllerPool returns the default mutants of an automaton like those of the papers.
func controllerPool(t *testing.T, locations int) dedup.Pool {
	t.Helper()
	xml, err := families.Controller(locations, 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	base := rig.Load(t, string(xml), ta.Reading{Open: true})
	generated, err := mutate.Generate(t.Context(), base.Program, mutate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	pool := dedup.Pool{Base: &base.Model}
	for _, m := range generated.Mutants {
		pool.Members = append(pool.Members, ta.Model{Network: m.Network, Readings: base.Readings})
	}
	return pool
}

func mustPrune(t *testing.T, pool dedup.Pool, o dedup.Options) *dedup.Result {
	t.Helper()
	r, err := dedup.Prune(t.Context(), pool, o)
	if err != nil || len(r.Undecided) > 0 {
		t.Fatalf("%+v (%v)", r, err)
	}
	return r
}

func TestSplitNeedsAboutOneCheckAModel(t *testing.T) {
	t.Parallel()
	pool := controllerPool(t, 20)
	alone := mustPrune(t, pool, dedup.Options{Jobs: 1})
	for _, jobs := range []int{1, 2, 4} {
		r := mustPrune(t, pool, dedup.Options{Jobs: jobs})
		if 5*r.Stats.Checks > 6*r.Stats.Models || !reflect.DeepEqual(r.Classes, alone.Classes) {
			t.Errorf("%d jobs: %d classes and %+v; one job finds %d classes", jobs, len(r.Classes), r.Stats, len(alone.Classes))
		}
	}
}

func TestAnotherCheckerDecidesThePairs(t *testing.T) {
	t.Parallel()
	pool := controllerPool(t, 8)
	pool.Members = pool.Members[:30]
	for _, strategy := range []dedup.Strategy{dedup.Sequential, dedup.Parallel, dedup.ParallelTI} {
		var calls atomic.Int64
		// By this checker a member is bisimilar to every third, and the base is member -1.
		r := mustPrune(t, pool, dedup.Options{Strategy: strategy, Jobs: 2, Checker: func(_ context.Context, a, b int) stbe.Result {
			if calls.Add(1); (b-a)%3 == 0 {
				return stbe.Result{Verdict: stbe.Bisimilar}
			}
			return stbe.Result{Verdict: stbe.Different}
		}})
		want := []dedup.Class{{}, {}, {Equivalent: true}}
		for m := range pool.Members {
			want[m%3].Members = append(want[m%3].Members, m)
		}
		if !reflect.DeepEqual(r.Classes, want) || r.Stats.Checks != int(calls.Load()) || (r.Stats.Checks < r.Stats.Pairs) != (strategy == dedup.ParallelTI) {
			t.Errorf("%s: %+v after %d calls", strategy, r, calls.Load())
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	illegal := rig.Load(t, rig.Sketch("clock x;", "P", "P\nA: x < 0"), ta.Reading{}).Model
	if _, err := dedup.Prune(t.Context(), dedup.Pool{Base: &illegal}, dedup.Options{}); !errors.Is(err, dedup.ErrNoInitialState) {
		t.Errorf("a base with no initial state gives %v", err)
	}
	if r := mustPrune(t, dedup.Pool{Members: []ta.Model{illegal}}, dedup.Options{}); len(r.Invalid) != 1 || len(r.Classes) > 0 {
		t.Errorf("a member with no initial state gives %+v", r)
	}
	other := func(context.Context, int, int) stbe.Result { return stbe.Result{} }
	for _, o := range []dedup.Options{{Strategy: "fastest"}, {Strategy: dedup.Split, Checker: other}} {
		if _, err := dedup.Prune(t.Context(), dedup.Pool{}, o); err == nil {
			t.Errorf("the strategy %q is accepted", o.Strategy)
		}
	}
}
