package app

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/wrapper"
)

// openHealth makes the watcher and its history. Start it once the other admin parts are there.
func (in *Instance) openHealth(root *folder.Folder) {
	state := config.StateDir(in.dir)
	in.parts.History = &history.Store{Dir: filepath.Join(state, "history")}
	in.parts.Health = health.New(health.Config{
		Dir: in.dir, DumpDir: filepath.Join(state, "dumps"), Server: in.server, Feed: in.feed, Events: &in.events, History: in.parts.History,
		HangTimeout: func() time.Duration { return in.settings.Load().Server.Policy().RestartFrozenAfter() },
		Explain: func(ctx context.Context) profile.Explain {
			installed, _ := in.parts.Plugins.List(ctx) // Without a jar, its package is named.
			return diagnose.Explainer(installed)
		},
		Disk: func() (health.Disk, error) { return health.FullestDisk(root, folder.FreeSpace) },
		Load: func() (int, float64) { return in.parts.Players.Tracked().Count, in.parts.Monitor.RecentCores() },
		Checks: map[health.Condition]health.Check{
			health.Backups:     func() string { return strings.Join(in.parts.Backups.Health().Problems, " ") },
			health.Certificate: in.checkCertificate,
		},
	})
}

func (in *Instance) checkCertificate() string {
	settings := in.settings.Load()
	end, due := certs.Ending(settings.Certificates())
	switch {
	case !due || !settings.SSL.Enabled:
		return ""
	case time.Now().After(end):
		return "The endpoint's certificate ran out " + duration.Ago(end) + ", so clients refuse it."
	}
	return "The endpoint's certificate runs out in " + duration.Text(time.Until(end)) + ", and has not been renewed."
}

// readiness fails only a server that takes no players. To take a degraded one out of service would make matters worse.
func (in *Instance) readiness() (ready bool, level string) {
	verdict, status := in.parts.Health.Verdict(), in.server.Status()
	// A load balancer must go on passing logins to a sleeping server, or none could wake it.
	return status.Asleep || status.State == wrapper.Running && !verdict.Has(health.Frozen), string(verdict.Level())
}

// problems is the verdict for the service manager, or "" if nothing is wrong.
func (in *Instance) problems() string {
	if verdict := in.parts.Health.Verdict(); verdict.Level() != health.Healthy {
		return verdict.Brief()
	}
	return ""
}

func (in *Instance) healthGauges() []mcp.Gauge {
	verdict, readings := in.parts.Health.Verdict(), in.parts.Health.Readings()
	gauges := []mcp.Gauge{{
		Name: "health_level", Help: "The health verdict: 0 healthy, 1 degraded, 2 unhealthy.",
		Value: map[health.Level]float64{health.Degraded: 1, health.Unhealthy: 2}[verdict.Level()],
	}}
	for _, condition := range health.Conditions {
		gauge := mcp.Gauge{Name: "health_problem", Help: "1 while the verdict holds this condition.", Labels: map[string]string{"condition": string(condition)}}
		if verdict.Has(condition) {
			gauge.Value = 1
		}
		gauges = append(gauges, gauge)
	}
	if readings.TickCPU > 0 {
		gauges = append(gauges, mcp.Gauge{Name: "server_tick_cpu_seconds", Help: "The main thread's processor time for a tick.", Value: readings.TickCPU.Seconds()})
	}
	if heap := readings.Heap; heap != nil {
		gauges = append(gauges,
			mcp.Gauge{Name: "server_heap_used_bytes", Help: "The game server's heap in use, with garbage.", Value: float64(heap.Used)},
			mcp.Gauge{Name: "server_heap_max_bytes", Help: "The limit of that heap.", Value: float64(heap.Max)})
	}
	return gauges
}
