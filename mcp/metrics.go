package mcp

import (
	"net/http"
	"runtime"
	runtimemetrics "runtime/metrics"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const metricPrefix = "mcsteward_"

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
func metricsHandler(service *Service, probes Probes) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector{service, probes}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	// A gzip writer takes far more memory than these few kilobytes.
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
}

// collector reads the figures at each scrape, so that a call pays nothing for them.
type collector struct {
	service *Service
	probes  Probes
}

// Describe declares nothing, since the set of gauges depends on the server's state.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	calls := prometheus.NewDesc(metricPrefix+"tool_call_seconds", "Tool calls and the time that they took.", []string{"tool", "result"}, nil)
	for kind, total := range c.service.dispatcher.Totals() {
		summary, err := prometheus.NewConstSummary(calls, uint64(total.Count), total.Took.Seconds(), nil, kind.Tool, string(kind.Outcome))
		if err != nil {
			summary = prometheus.NewInvalidMetric(calls, err)
		}
		out <- summary
	}
	events := prometheus.NewDesc(metricPrefix+"events_total", "What has happened since mcsteward started, such as crashes, joins and backups.", []string{"kind"}, nil)
	for kind, count := range c.probes.Events.Counts() {
		out <- prometheus.MustNewConstMetric(events, prometheus.CounterValue, float64(count), string(kind))
	}
	send := func(kind prometheus.ValueType, name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+name, help, nil, nil), kind, value)
	}
	send(prometheus.CounterValue, "failed_logins_total", "Requests without a valid token.", float64(c.service.metrics.failedLogins.Load()))
	for _, gauge := range append(c.probes.Gauges(), c.service.ownGauges()...) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(metricPrefix+gauge.Name, gauge.Help, nil, gauge.Labels), prometheus.GaugeValue, gauge.Value)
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
		{Name: "sessions", Help: "Open MCP sessions.", Value: float64(sessions)},
		{Name: "goroutines", Help: "Goroutines in mcsteward.", Value: float64(runtime.NumGoroutine())},
		{Name: "heap_bytes", Help: "Live heap of mcsteward at the last collection.", Value: float64(heap[0].Value.Uint64())},
	}
}
