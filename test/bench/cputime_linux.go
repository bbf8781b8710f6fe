package main

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpuTimeOf reads a process's CPU clock, which counts in nanoseconds and includes threads that have ended.
func cpuTimeOf(pid int) (time.Duration, error) {
	// This is the id that clock_getcpuclockid(3) gives.
	const scheduledTime = 2
	var used unix.Timespec
	err := unix.ClockGettime(^int32(pid)<<3|scheduledTime, &used)
	return time.Duration(used.Nano()), err
}
