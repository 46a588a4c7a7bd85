package muppa_test

import (
	"context"
	"fmt"
	"log"

	"muppa"
	"muppa/dedup"
	"muppa/mutate"
)

// Mutate a model in memory, and prune the mutants.
func Example() {
	ctx := context.Background()
	model, err := muppa.Load("internal/examples/crossing.xml")
	if err != nil {
		log.Fatal(err)
	}
	pool, err := model.Mutate(ctx, muppa.Scope{}, mutate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	pruning, err := pool.Prune(ctx, dedup.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(pruning.Kept()), "of", len(pool.Members), "mutants are kept")
	// Output: 88 of 100 mutants are kept
}

// Prune files. With no base, only duplicates are dropped.
func ExampleReadPool() {
	ctx := context.Background()
	pool, err := muppa.ReadPool(ctx, []string{"internal/examples/ca.xml", "internal/examples/gc.xml"}, muppa.Scope{}, muppa.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	pruning, err := pool.Prune(ctx, dedup.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, record := range pruning.Records {
		fmt.Println(record.ID, record.Status)
	}
	// Output:
	// ca kept
	// gc kept
}

func ExamplePruning_Suite() {
	ctx := context.Background()
	model, err := muppa.Load("internal/examples/crossing.xml")
	if err != nil {
		log.Fatal(err)
	}
	pool, err := model.Mutate(ctx, muppa.Scope{}, mutate.Options{Operators: []string{"tmi"}})
	if err != nil {
		log.Fatal(err)
	}
	pruning, err := pool.Prune(ctx, dedup.Options{})
	if err != nil {
		log.Fatal(err)
	}
	suite, err := pruning.Suite(ctx, muppa.Work{})
	if err != nil {
		log.Fatal(err)
	}
	var traces []muppa.Trace
	for _, test := range suite.Tests {
		traces = append(traces, test.Trace)
	}
	score, err := pruning.Score(ctx, muppa.ScoreOptions{Traces: traces, TracesOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(suite.Misses), "mutants have no trace; the score is", score.Value())
	// Output: 0 mutants have no trace; the score is 1
}
