package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// headroom is how far the heap may grow past what is live before a collection,
// at the least. With Go's 4 MB, reading a pool spends a third of its time
// collecting.
const headroom = 24 << 20

// ballast counts as live heap but is never touched, so it takes no real memory.
var ballast []byte

// tuneCollector puts off the first collection, which a short run then never has,
// and keeps the later ones apart with a ballast.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstHeap = 4 << 20 // Go's goal at the usual percentage
	usual := debug.SetGCPercent(100 * headroom / firstHeap)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		ballast = make([]byte, headroom)
		runtime.KeepAlive(ballast)
		debug.SetGCPercent(percent)
	}, usual)
}

// limitMemory makes the collector keep garbage from doubling a full budget.
func limitMemory(budget int) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(budget + budget/2 + 4*headroom))
	}
}
