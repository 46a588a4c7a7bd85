package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is how far the heap may grow past what is live before a collection,
// at the least. With Go's 4 MB, reading a pool spends a third of its time
// collecting.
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
	debug.SetGCPercent(max(100, 100*headroom/int(min(max(live, smallestHeap), headroom))))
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
