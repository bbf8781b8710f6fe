package status

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// Software is what a server runs. What is unknown is empty.
type Software struct {
	// Flavour is "vanilla", "Paper", "Fabric" and so on.
	Flavour string
	// Build is the flavour's own version.
	Build   string
	Release string
	// Bukkit tells that it runs Bukkit's plugins.
	Bukkit bool
	// Proxy tells that it only passes players on to other servers, and has no release of its own.
	Proxy bool
	// foreign tells that the server's output is not a Minecraft server's.
	foreign bool
}

// String is such as "Paper 1.21.1-115, release 1.21.1", or "" if nothing is known.
func (s Software) String() string {
	var parts []string
	if s.Flavour != "" {
		parts = append(parts, strings.TrimSpace(s.Flavour+" "+s.Build))
	}
	if s.Proxy {
		parts = append(parts, "a proxy")
	}
	if s.Release != "" {
		parts = append(parts, "release "+s.Release)
	}
	return fmt.Sprintf("%.160s", strings.Join(strings.Fields(strings.Join(parts, ", ")), " "))
}

// pingRelease is for a server whose log does not say. Plugins can put any text there.
func (m *Monitor) pingRelease(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	answer, _ := m.config.Ping(ctx) // It stays unknown.
	return answer.Version
}

// Software is what the log says that the server runs, or ran at its last start.
func (m *Monitor) Software(ctx context.Context) Software {
	return m.identify(ctx, m.config.Server.Status())
}

// identify reads the start of the log, once for each state of the server.
func (m *Monitor) identify(ctx context.Context, status wrapper.Status) Software {
	m.mu.Lock()
	software, known := m.software, m.softwareSince.Equal(status.Since)
	m.mu.Unlock()
	if known && (software.Release != "" || software.foreign || software.Proxy) {
		return software
	}
	software = m.readSoftware(ctx)
	if status.State != wrapper.Starting { // Until then the flavour may be yet to come.
		m.mu.Lock()
		defer m.mu.Unlock()
		m.software, m.softwareSince = software, status.Since
	}
	return software
}

// readSoftware goes back through the logs, since each midnight starts a new one.
func (m *Monitor) readSoftware(ctx context.Context) Software {
	history := m.config.Logs.History()
	defer history.Close()
	const mostLogs = 100
	for _, log := range history.Logs[:min(len(history.Logs), mostLogs)] {
		if software := softwareIn(ctx, log); software != (Software{}) || log.Source == logs.ConsoleSource {
			return software
		}
	}
	return Software{}
}

func softwareIn(ctx context.Context, log logs.Log) (software Software) {
	const mostEntries = 50_000 // A large mod pack logs thousands before its version.
	entries, headers := 0, false
	_ = log.Each(ctx, func(entry string) bool { // What was read before any damage still counts.
		record := logs.ParseRaw(entry)
		headers = headers || record.HasHeader
		event := record.Event()
		switch event.Kind {
		case logline.Version:
			software.Release = strings.Clone(event.Text)
		case logline.Flavour:
			software.Flavour, software.Build = strings.Clone(event.Name), strings.Clone(event.Text)
			software.Bukkit = logline.IsBukkit(event.Name)
			// Fabric and Quilt name the release here, and a start that their mods prevent names it nowhere else.
			if rest, ok := strings.CutPrefix(record.Message, "Loading Minecraft "); ok {
				release, _, _ := strings.Cut(rest, " with ")
				software.Release = strings.Clone(release)
			}
		case logline.Proxy:
			if software.Release == "" {
				software = Software{Flavour: strings.Clone(event.Name), Build: strings.Clone(event.Text), Proxy: true}
			}
		}
		if strings.HasPrefix(record.Message, "This is mcsteward's sandbox") {
			software.Flavour = "mcsteward's practice server (not Minecraft)"
		}
		entries++
		return !software.Proxy && event.Kind != logline.Done && event.Kind != logline.Login && entries < mostEntries
	})
	if software.Release != "" {
		software.Flavour = cmp.Or(software.Flavour, "vanilla")
	}
	software.foreign = !headers && log.Source == logs.ConsoleSource
	return software
}
