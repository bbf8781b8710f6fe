// Package status says how a server is doing: what it is, who is on, how fast it
// ticks and what it takes of the machine.
package status

import (
	"context"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/health"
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
	Health  *health.Watcher
}

// Monitor reports on one server. It is safe for concurrent use.
type Monitor struct {
	config Config
	meter  meter

	mu sync.Mutex
	// software was found while the server was in the state that began at softwareSince.
	software      Software
	softwareSince time.Time
	// asked is when the server last said who is on, and maxPlayers the limit that it gave.
	asked      time.Time
	maxPlayers int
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
	Health   health.Verdict
	// Readings has no Ticks if the server is not running or does not say.
	health.Readings
	// WhitelistEmpty tells that the server is running with a whitelist that lets no person in.
	WhitelistEmpty bool
	// Usage is nil if the process is unknown, or on a system other than Linux.
	Usage *Usage
}

// askAgainAfter is how long a calm server is spared the commands of a report, which write nine lines to its log.
const askAgainAfter = time.Hour

// Report asks the system, and the server unless that is known to be well. It answers within seconds, whatever the server does.
func (m *Monitor) Report(ctx context.Context) Report {
	report := m.Glance(ctx)
	running, frozen := report.State == wrapper.Running, report.Health.Has(health.Frozen)
	isGame := running && !report.Software.foreign && !report.Software.Proxy
	m.mu.Lock()
	asked, maxPlayers := m.asked, m.maxPlayers
	m.mu.Unlock()
	if frozen || report.Calm && !report.TicksOutdated && asked.After(report.Since) && time.Since(asked) < askAgainAfter {
		report.Online.Max, report.Online.Unconfirmed = maxPlayers, frozen
	} else {
		report.Online = m.ask(ctx, isGame)
	}
	if report.Software.Release == "" && !report.Software.Proxy && running {
		report.Software.Release = m.pingRelease(ctx)
	}
	report.WhitelistEmpty = isGame && m.whitelistIsEmpty()
	report.Health, report.Readings = m.config.Health.Refresh(), m.config.Health.Readings()
	return report
}

// ask sends the commands for the players and the tick times side by side. The watcher keeps the times.
func (m *Monitor) ask(ctx context.Context, forTicks bool) players.Online {
	answer := make(chan players.Online, 1)
	safe.Go("the list of players", func() {
		defer close(answer)
		answer <- m.config.Players.Online(ctx)
	})
	if forTicks {
		m.config.Health.AskTicks(ctx)
	}
	online := <-answer
	m.mu.Lock()
	defer m.mu.Unlock()
	// The log will do from now on only if it knows of everyone.
	if m.asked, m.maxPlayers = (time.Time{}), online.Max; forTicks && !online.Unconfirmed && online.Count == len(online.Players) {
		m.asked = time.Now()
	}
	return online
}

// Watch is Glance with a fresh verdict, for a caller that asks every few seconds.
func (m *Monitor) Watch(ctx context.Context) Report {
	report := m.Glance(ctx)
	report.Health = m.config.Health.Refresh()
	report.WhitelistEmpty = report.State == wrapper.Running && !report.Software.foreign && !report.Software.Proxy && m.whitelistIsEmpty()
	return report
}

// Glance is Report without asking the server: the players are those of the log.
func (m *Monitor) Glance(ctx context.Context) Report {
	status := m.config.Server.Status()
	return Report{
		Status: status, Software: m.identify(ctx, status), Online: m.config.Players.Tracked(), Usage: m.meter.usage(status.PID),
		Health: m.config.Health.Verdict(), Readings: m.config.Health.Readings(),
	}
}
