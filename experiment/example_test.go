package experiment_test

import (
	"context"
	"fmt"
	"log"

	"muppa"
	"muppa/experiment"
)

func Example() {
	ctx := context.Background()
	subjects, err := experiment.Examples(ctx, muppa.Scope{})
	if err != nil {
		log.Fatal(err)
	}
	protocol := experiment.Paper()
	protocol.Samples, protocol.Repetitions = 2, 3
	result, err := protocol.Run(ctx, subjects[:1])
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range result.Summaries() {
		fmt.Println(s.Subject, s.Approach, s.Runs, s.ACT.Median > 0)
	}
	// Output:
	// GC sequential 6 true
	// GC parallel 6 true
	// GC parallel-ti 6 true
	// GC split 6 true
}
