package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is how much further than usual the heap may grow before a collection. Without
// it, reading a pool spends a third of its time collecting.
const headroom = 32 << 20

// tuneCollector puts off the first collection, which a short run then never has,
// and keeps the later ones apart.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		allowHeadroom(0)
	}
}

// allowHeadroom sets the collector's percentage for a live heap, and again after the next collection.
func allowHeadroom(live uint64) {
	const smallestHeap = 4 << 20 // that Go takes the percentage of
	debug.SetGCPercent(100 + int(100*headroom/max(live, smallestHeap)))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		allowHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}

// limitMemory makes the collector keep garbage from doubling a full budget.
func limitMemory(budget int) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(budget + headroom))
	}
}
