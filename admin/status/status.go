// Package status says how a server is doing: what it is, who is on, how fast it
// ticks and what it takes of the machine.
package status

import (
	"context"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

// Config is what a Monitor draws on. Every field is required.
type Config struct {
	// Dir is the server's folder.
	Dir     string
	Server  players.Server
	Logs    *logs.Reader
	Players *players.Directory
	Ping    players.Ping
}

// Monitor reports on one server. It is safe for concurrent use.
type Monitor struct {
	config Config
	meter  meter

	mu sync.Mutex
	// software was found while the server was in the state that began at softwareSince.
	software      Software
	softwareSince time.Time
}

// NewMonitor returns a monitor that samples the server's CPU time, and warns of an empty whitelist, until ctx ends.
func NewMonitor(ctx context.Context, config Config) *Monitor {
	m := &Monitor{config: config}
	safe.Go("the CPU meter", func() {
		ticker := time.NewTicker(sampleInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				m.meter.record(config.Server.Status().PID)
			case <-ctx.Done():
				return
			}
		}
	})
	safe.Go("the whitelist's warning", func() { m.warnOfEmptyWhitelist(ctx) })
	return m
}

// Report is a server's condition at one moment.
type Report struct {
	wrapper.Status
	Software Software
	Online   players.Online
	// Ticks is nil if the server is not running or does not say.
	Ticks *Ticks
	// Frozen tells that the server is running but did not answer a command.
	Frozen bool
	// WhitelistEmpty tells that the server is running with a whitelist that lets no person in.
	WhitelistEmpty bool
	// Usage is nil if the process is unknown, or on a system other than Linux.
	Usage *Usage
}

// Report asks the server and the system. It answers within seconds, whatever the server does.
func (m *Monitor) Report(ctx context.Context) Report {
	report := Report{Status: m.config.Server.Status()}
	online := make(chan players.Online, 1)
	safe.Go("the list of players", func() {
		defer close(online)
		online <- m.config.Players.Online(ctx)
	})
	report.Software = m.identify(ctx, report.Status)
	if report.State == wrapper.Running && !report.Software.foreign && !report.Software.Proxy {
		report.WhitelistEmpty = m.whitelistIsEmpty()
		report.Ticks, report.Frozen = askTicks(ctx, m.config.Server)
	}
	if report.Software.Release == "" && !report.Software.Proxy && report.State == wrapper.Running {
		report.Software.Release = m.pingRelease(ctx)
	}
	report.Usage = m.meter.usage(report.PID)
	report.Online = <-online
	return report
}

// Glance is Report without asking the server: it has no Ticks, and the players are those of the log.
func (m *Monitor) Glance(ctx context.Context) Report {
	status := m.config.Server.Status()
	return Report{Status: status, Software: m.identify(ctx, status), Online: m.config.Players.Tracked(), Usage: m.meter.usage(status.PID)}
}
