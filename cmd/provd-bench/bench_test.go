package main

import (
	"strings"
	"testing"
	"time"
)

func TestSpreadTakesPercentilesByRank(t *testing.T) {
	var times []time.Duration
	for n := 200; n > 0; n-- {
		times = append(times, time.Duration(n)*time.Millisecond+time.Microsecond)
	}
	if got, want := spread(times), "median 100ms, 99th percentile 198ms, slowest 200ms, of 200"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPeakHeapKeepsTheOtherMessages(t *testing.T) {
	const trace = "gc 2 @0.1s 3%: 0.01+1.2+0.02 ms clock, 0.03+0.1/0.5/0+0.04 ms cpu, SIZES MB, 8 MB goal, 0 MB stacks, 0 MB globals, 2 P\n"
	peak, messages := peakHeap(strings.Replace(trace, "SIZES", "7->9->4", 1) + "provd: failed\n" + strings.Replace(trace, "SIZES", "5->6->2", 1))
	if peak != 9<<20 || messages != "provd: failed\n" {
		t.Errorf("got %d and %q", peak, messages)
	}
}
