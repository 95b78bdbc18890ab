//go:build !unix

package main

import "os"

// peakResident is 0, since the system does not report it for a process that has ended.
func peakResident(*os.ProcessState) int64 { return 0 }
