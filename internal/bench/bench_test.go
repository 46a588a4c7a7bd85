package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"muppa/dedup"
	"muppa/internal/examples"
	"muppa/pool"
	"muppa/stbe"
	"muppa/ta"
	"muppa/uppaal"
)

// The extrapolation rests on the number of checks that parallel-ti really makes.
func TestInferringChecks(t *testing.T) {
	xml, _ := examples.FS.ReadFile("ca.xml")
	model, err := uppaal.Parse("ca.xml", xml)
	if err != nil {
		t.Fatal(err)
	}
	models, err := (&pool.Model{Model: model}).Pool(pool.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for n := 1; n < 40; n++ {
		names, class := make([]string, n), map[string]int{}
		for i := range names {
			names[i] = strconv.Itoa(i)
			class[names[i]] = random.IntN(1 + n/2)
		}
		oracle := func(_ context.Context, a, b int) stbe.Result {
			if class[names[a]] == class[names[b]] {
				return stbe.Result{Verdict: stbe.Bisimilar}
			}
			return stbe.Result{Verdict: stbe.Different}
		}
		members := slices.Repeat([]ta.Model{models.BaseModel}, n)
		r, err := dedup.Prune(t.Context(), dedup.Pool{Members: members}, dedup.Options{Strategy: dedup.ParallelTI, Jobs: 1, Checker: oracle})
		if got := inferringChecks(names, class); err != nil || got != r.Stats.Checks {
			t.Fatalf("%v: got %d, want %+v (%v)", class, got, r, err)
		}
	}
}

func TestCells(t *testing.T) {
	fast := measurement{Seconds: 0.002346, Bytes: 5 << 19, output: "A 1\nRELATIONSHIP_FULFILLED false\nB 2\n"}
	killed, missing := measurement{Seconds: 30, Killed: true}, measurement{}
	got := []string{fast.time(), fast.memory(), fast.bisimilarity(), killed.time(), killed.over(fast), fast.over(killed), missing.over(fast), missing.time()}
	if want := []string{"2.35 ms", "2.5 MB", "different", "> 30 s", "> 12788x", "-", "-", "-"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
