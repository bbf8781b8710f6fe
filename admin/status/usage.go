package status

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

const sampleInterval = 5 * time.Second

// Usage is what the server's process group takes of the machine.
type Usage struct {
	// Memory is resident, in bytes.
	Memory int64
	// MaxHeap is the JVM's -Xmx as written, or "".
	MaxHeap string
	// CPU is in cores, averaged over the last Period.
	CPU    float64
	Period time.Duration
}

// sample is a process group's totals at one moment.
type sample struct {
	pid    int
	memory int64
	cpu    time.Duration
	// at and began are times since the machine started.
	at, began time.Duration
}

// meter keeps the last two samples, so that a report need not wait to take a rate.
// It is safe for concurrent use.
type meter struct {
	mu     sync.Mutex
	recent [2]sample // oldest first
}

func (m *meter) record(pid int) {
	now, _ := takeSample(pid) // An empty sample matches no process.
	m.mu.Lock()
	defer m.mu.Unlock()
	m.recent = [2]sample{m.recent[1], now}
}

func (m *meter) usage(pid int) *Usage {
	now, ok := takeSample(pid)
	if !ok {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	before := sample{at: now.began}
	for _, earlier := range m.recent {
		if earlier.pid == pid && now.at-earlier.at >= time.Second {
			before = earlier
		}
	}
	period := max(now.at-before.at, clockTick)
	return &Usage{Memory: now.memory, MaxHeap: maxHeap(pid), CPU: float64(max(now.cpu-before.cpu, 0)) / float64(period), Period: period}
}

// clockTick is the unit of times in /proc on every architecture that runs the game.
const clockTick = 10 * time.Millisecond

// process is the part of /proc/PID/stat that is used here.
type process struct {
	group      int64
	memory     int64
	cpu, began time.Duration
}

// takeSample fails where there is no Linux /proc.
func takeSample(pid int) (sample, bool) {
	server, ok := readProcess(strconv.Itoa(pid))
	if !ok {
		return sample{}, false
	}
	seconds, _, _ := strings.Cut(string(readProc("uptime")), " ")
	uptime, err := time.ParseDuration(seconds + "s")
	total := sample{pid: pid, at: uptime, began: server.began}
	entries, _ := os.ReadDir("/proc") // It was just read from.
	for _, entry := range entries {
		if member, ok := readProcess(entry.Name()); ok && member.group == server.group {
			total.memory += member.memory
			total.cpu += member.cpu
		}
	}
	return total, err == nil
}

func readProcess(pid string) (process, bool) {
	if pid[0] < '1' || pid[0] > '9' {
		return process{}, false
	}
	stat := readProc(pid + "/stat")
	// The name, in brackets, may hold anything. Fields are numbered as in proc(5).
	const first, group, userTime, systemTime, startTime, residentPages = 3, 5, 14, 15, 22, 24
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= residentPages-first {
		return process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-first], 10, 64) // The kernel writes only numbers there.
		return value
	}
	return process{
		group:  field(group),
		memory: field(residentPages) * int64(os.Getpagesize()),
		cpu:    time.Duration(field(userTime)+field(systemTime)) * clockTick,
		began:  time.Duration(field(startTime)) * clockTick,
	}, true
}

func maxHeap(pid int) (size string) {
	for argument := range strings.SplitSeq(string(readProc(strconv.Itoa(pid)+"/cmdline")), "\x00") {
		if value, ok := strings.CutPrefix(argument, "-Xmx"); ok {
			size = value
		}
	}
	return size
}

// readProc returns nothing for a process that has gone.
func readProc(name string) []byte {
	data, _ := os.ReadFile("/proc/" + name)
	return data
}
