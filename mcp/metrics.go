package mcp

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"

	standard "github.com/VictoriaMetrics/metrics"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

const metricPrefix = "mcsteward_"

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Gauge is a figure for /metrics. Name follows the prefix mcsteward_.
type Gauge struct {
	Name, Help string
	Value      float64
	// Labels tell apart gauges of one name.
	Labels map[string]string
}

type metrics struct {
	failedLogins atomic.Int64
}

// metricsHandler serves our figures, and the go_ and process_ ones that standard dashboards expect.
// They are read at each scrape, so that a call pays nothing for them.
func metricsHandler(service *Service, probes Probes) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		writeHeading(w, "tool_call_seconds", "summary", "Tool calls and the time that they took.")
		for kind, total := range service.dispatcher.Totals() {
			labels := map[string]string{"tool": kind.Tool, "result": string(kind.Outcome)}
			writeSample(w, "tool_call_seconds_sum", labels, total.Took.Seconds())
			writeSample(w, "tool_call_seconds_count", labels, float64(total.Count))
		}
		writeHeading(w, "events_total", "counter", "What has happened since mcsteward started, such as crashes, joins and backups.")
		for kind, count := range probes.Events.Counts() {
			writeSample(w, "events_total", map[string]string{"kind": string(kind)}, float64(count))
		}
		writeHeading(w, "failed_logins_total", "counter", "Requests without a valid token.")
		writeSample(w, "failed_logins_total", nil, float64(service.metrics.failedLogins.Load()))
		gauges := append(probes.Gauges(), service.ownGauges()...)
		sorting.Stable(gauges, func(a, b Gauge) int { return strings.Compare(a.Name, b.Name) })
		for i, gauge := range gauges {
			if i == 0 || gauges[i-1].Name != gauge.Name {
				writeHeading(w, gauge.Name, "gauge", gauge.Help)
			}
			writeSample(w, gauge.Name, gauge.Labels, gauge.Value)
		}
		standard.WriteProcessMetrics(w)
		standard.WriteFDMetrics(w)
	})
}

func writeHeading(w io.Writer, name, kind, help string) {
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", metricPrefix+name, help, kind)
}

// writeSample escapes labels, since a mounted server chooses the names of its tools.
func writeSample(w io.Writer, name string, labels map[string]string, value float64) {
	var pairs []string
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, label+`="`+labelEscaper.Replace(strings.ToValidUTF8(labels[label], "?"))+`"`)
	}
	if len(pairs) > 0 {
		name += "{" + strings.Join(pairs, ",") + "}"
	}
	fmt.Fprintln(w, metricPrefix+name, value)
}

func (s *Service) ownGauges() []Gauge {
	sessions := 0
	for _, state := range s.allTokens() {
		sessions += len(state.sessions())
	}
	heap := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(heap)
	return []Gauge{
		{Name: "sessions", Help: "Open MCP sessions.", Value: float64(sessions)},
		{Name: "goroutines", Help: "Goroutines in mcsteward.", Value: float64(runtime.NumGoroutine())},
		{Name: "heap_bytes", Help: "Live heap of mcsteward at the last collection.", Value: float64(heap[0].Value.Uint64())},
	}
}
