//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakBytes(p *os.ProcessState) int64 {
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return unit * int64(p.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it has 32 bits on some systems
}

// limitMemory bounds the memory of this process and of those that it starts. Unlike a
// limit on addresses, this one does not count what Go only reserves.
func limitMemory(bytes uint64) error {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	lower(&limit.Cur, bytes)
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
}

// lower takes either type, since the BSDs sign a limit.
func lower[T int64 | uint64](limit *T, to uint64) { *limit = min(*limit, T(to)) }
