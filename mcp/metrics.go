package mcp

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/mcp/dispatch"
)

// Gauge is a figure for /metrics. Name follows the prefix mcsteward_.
type Gauge struct {
	Name, Help string
	Value      float64
}

type metrics struct {
	failedLogins atomic.Int64
}

// writeMetrics writes Prometheus's text format.
func (s *Service) writeMetrics(w io.Writer, gauges []Gauge) {
	header := func(name, kind, help string) {
		fmt.Fprintf(w, "# HELP mcsteward_%s %s\n# TYPE mcsteward_%[1]s %[3]s\n", name, help, kind)
	}
	calls := s.dispatcher.Totals()
	header("tool_call_seconds", "summary", "Tool calls and the time that they took.")
	for _, kind := range slices.SortedFunc(maps.Keys(calls), func(a, b dispatch.CallKind) int {
		return cmp.Or(cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Outcome, b.Outcome))
	}) {
		labels := fmt.Sprintf("{tool=%q,result=%q}", kind.Tool, kind.Outcome)
		fmt.Fprintf(w, "mcsteward_tool_call_seconds_count%s %d\n", labels, calls[kind].Count)
		fmt.Fprintf(w, "mcsteward_tool_call_seconds_sum%s %g\n", labels, calls[kind].Took.Seconds())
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
	for _, state := range s.allTokens() {
		sessions += len(state.sessions())
	}
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	return []Gauge{
		{"sessions", "Open MCP sessions.", float64(sessions)},
		{"goroutines", "Goroutines in mcsteward.", float64(runtime.NumGoroutine())},
		{"heap_bytes", "Live heap of mcsteward at the last collection.", float64(heap[0].Value.Uint64())},
	}
}
