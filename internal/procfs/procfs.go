// Package procfs reads Linux's /proc. Elsewhere it finds no process.
package procfs

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"
)

// ClockTick is the unit of times in /proc on every architecture that runs the game.
const ClockTick = 10 * time.Millisecond

// PIDs lists the processes.
func PIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc") // Without it there are none.
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// Read returns a file of a process, or nothing if the process has gone or is not ours.
func Read(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}

// Process is part of what /proc/PID/stat says.
type Process struct {
	// Ended tells that no thread is left, and the process only waits to be reaped.
	Ended          bool
	Group, Session int
	// Memory is resident, in bytes.
	Memory int64
	// Began is the time from the machine's start to the process's.
	CPU, Began time.Duration
}

// Stat reports false for a process that has gone.
func Stat(pid int) (Process, bool) {
	stat := Read(pid, "stat")
	// The name, in brackets, may hold anything. Fields are numbered as in proc(5).
	const state, group, session, userTime, systemTime, threads, startTime, residentPages = 3, 5, 6, 14, 15, 20, 22, 24
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= residentPages-state {
		return Process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-state], 10, 64) // The kernel writes only numbers there.
		return value
	}
	return Process{
		Ended: fields[0] == "Z" && field(threads) == 1,
		Group: int(field(group)), Session: int(field(session)),
		Memory: field(residentPages) * int64(os.Getpagesize()),
		CPU:    time.Duration(field(userTime)+field(systemTime)) * ClockTick,
		Began:  time.Duration(field(startTime)) * ClockTick,
	}, true
}
