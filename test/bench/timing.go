package main

import (
	"slices"
	"time"
)

// timings are the durations of repeats of one piece of work.
type timings []time.Duration

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// repeat times work at least least times, and then until budget is spent or it has a thousand.
func repeat(least int, budget time.Duration, work func()) (all timings) {
	for began := time.Now(); len(all) < least || time.Since(began) < budget && len(all) < 1000; {
		all = append(all, timed(work))
	}
	return all
}

func (all timings) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(all))[min(len(all)*p/100, len(all)-1)]
}

func (all timings) median() time.Duration { return all.percentile(50) }
