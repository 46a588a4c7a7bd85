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

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, headroom)
		runtime.KeepAlive(ballast)
	}
}

// limitMemory makes the collector keep garbage from doubling a full budget.
func limitMemory(budget int) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(budget + budget/2 + 4*headroom))
	}
}
