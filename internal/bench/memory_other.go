//go:build !unix

package main

import "os"

// peakBytes is 0, for unknown: only Unix reports it of a process that has ended.
func peakBytes(*os.ProcessState) int64 { return 0 }

// limitMemory does nothing: only Unix lets a process bound its children so simply.
func limitMemory(uint64) error { return nil }
