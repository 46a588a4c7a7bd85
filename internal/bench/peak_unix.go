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
