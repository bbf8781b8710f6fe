package status

import (
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/procfs"
)

// A process group is sampled every sampleInterval. The search for its members reads every process, so it is rarer.
const sampleInterval, searchInterval = 5 * time.Second, time.Minute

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
	// members are the group's processes, as found at searched.
	members  []int
	searched time.Duration
}

// meter keeps the last two samples, so that a report need not wait to take a rate.
// It is safe for concurrent use.
type meter struct {
	mu     sync.Mutex
	recent [2]sample // oldest first
}

func (m *meter) record(pid int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now, _ := takeSample(pid, m.recent[1]) // An empty sample matches no process.
	m.recent = [2]sample{m.recent[1], now}
}

// RecentCores returns the cores in use between the last two samples, or -1 if that is unknown.
func (m *Monitor) RecentCores() float64 {
	m.meter.mu.Lock()
	defer m.meter.mu.Unlock()
	before, now := m.meter.recent[0], m.meter.recent[1]
	if now.pid == 0 || now.pid != before.pid || now.at <= before.at {
		return -1
	}
	return float64(max(now.cpu-before.cpu, 0)) / float64(now.at-before.at)
}

func (m *meter) usage(pid int) *Usage {
	now, ok := takeSample(pid, sample{})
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
	period := max(now.at-before.at, procfs.ClockTick)
	return &Usage{Memory: now.memory, MaxHeap: maxHeap(pid), CPU: float64(max(now.cpu-before.cpu, 0)) / float64(period), Period: period}
}

// takeSample fails where there is no Linux /proc. It goes by the members of the sample before, if that is recent.
func takeSample(pid int, before sample) (sample, bool) {
	server, ok := procfs.Stat(pid)
	if !ok {
		return sample{}, false
	}
	times, _ := os.ReadFile("/proc/uptime") // Parsing fails without it.
	seconds, _, _ := strings.Cut(string(times), " ")
	uptime, err := time.ParseDuration(seconds + "s")
	total := sample{pid: pid, at: uptime, began: server.Began, searched: before.searched}
	candidates := before.members
	if before.pid != pid || uptime-before.searched >= searchInterval {
		candidates, total.searched = procfs.PIDs(), uptime
	}
	for _, other := range candidates {
		if member, ok := procfs.Stat(other); ok && member.Group == server.Group {
			total.members = append(total.members, other)
			total.memory += member.Memory
			total.cpu += member.CPU
		}
	}
	return total, err == nil
}

func maxHeap(pid int) (size string) {
	for argument := range strings.SplitSeq(string(procfs.Read(pid, "cmdline")), "\x00") {
		if value, ok := strings.CutPrefix(argument, "-Xmx"); ok {
			size = value
		}
	}
	return size
}
