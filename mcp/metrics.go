package mcp

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/mcp/audit"
)

// Gauge is a figure for /metrics. Name follows the prefix mcsteward_.
type Gauge struct {
	Name, Help string
	Value      float64
}

type callKind struct {
	tool    string
	outcome audit.Outcome
}

type callTotal struct {
	count int64
	took  time.Duration
}

type metrics struct {
	failedLogins atomic.Int64

	mu    sync.Mutex
	calls map[callKind]callTotal
}

func (m *metrics) countCall(toolName string, outcome audit.Outcome, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.calls == nil {
		m.calls = map[callKind]callTotal{}
	}
	kind := callKind{toolName, outcome}
	m.calls[kind] = callTotal{m.calls[kind].count + 1, m.calls[kind].took + took}
}

// writeMetrics writes Prometheus's text format.
func (s *Service) writeMetrics(w io.Writer, gauges []Gauge) {
	header := func(name, kind, help string) {
		fmt.Fprintf(w, "# HELP mcsteward_%s %s\n# TYPE mcsteward_%[1]s %[3]s\n", name, help, kind)
	}
	s.metrics.mu.Lock()
	calls := maps.Clone(s.metrics.calls)
	s.metrics.mu.Unlock()
	header("tool_call_seconds", "summary", "Tool calls and the time that they took.")
	for _, kind := range slices.SortedFunc(maps.Keys(calls), func(a, b callKind) int {
		return cmp.Or(cmp.Compare(a.tool, b.tool), cmp.Compare(a.outcome, b.outcome))
	}) {
		labels := fmt.Sprintf("{tool=%q,result=%q}", kind.tool, kind.outcome)
		fmt.Fprintf(w, "mcsteward_tool_call_seconds_count%s %d\n", labels, calls[kind].count)
		fmt.Fprintf(w, "mcsteward_tool_call_seconds_sum%s %g\n", labels, calls[kind].took.Seconds())
	}
	header("failed_logins_total", "counter", "Requests without a valid token.")
	fmt.Fprintf(w, "mcsteward_failed_logins_total %d\n", s.metrics.failedLogins.Load())
	for _, gauge := range append(gauges, s.ownGauges()...) {
		header(gauge.Name, "gauge", gauge.Help)
		fmt.Fprintf(w, "mcsteward_%s %g\n", gauge.Name, gauge.Value)
	}
}

func (s *Service) ownGauges() []Gauge {
	sessions := 0
	for _, seat := range s.allSeats() {
		sessions += len(seat.sessions())
	}
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	return []Gauge{
		{"sessions", "Open MCP sessions.", float64(sessions)},
		{"goroutines", "Goroutines in mcsteward.", float64(runtime.NumGoroutine())},
		{"heap_bytes", "Live heap of mcsteward at the last collection.", float64(heap[0].Value.Uint64())},
	}
}
