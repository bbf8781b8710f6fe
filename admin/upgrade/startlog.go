package upgrade

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// A startLog gathers what one run's log says of its start. The zero value is ready.
type startLog struct {
	release string
	// bukkit tells that the server logs each plugin that it enables.
	bukkit bool
	// enabled are the plugins that were enabled during the start, and not disabled before the shutdown.
	enabled         map[string]bool
	ready, stopping bool
	joined          bool
}

func (s *startLog) read(record logline.Record) {
	switch event := record.Event(); event.Kind {
	case logline.Version:
		if !s.ready {
			s.release = strings.Clone(event.Text)
		}
	case logline.Flavour:
		s.bukkit = s.bukkit || logline.IsBukkit(event.Name)
	case logline.Done:
		s.ready = true
	case logline.Stopping:
		s.stopping = true
	case logline.Login:
		s.joined = true
	case logline.Chat: // A plugin's line has the form of /say.
		s.readPluginLine(record.Message)
	case logline.None:
		s.joined = s.joined || s.ready && strings.HasSuffix(record.Message, " joined the game")
		s.readPluginLine(record.Message)
	}
}

// readPluginLine takes "[Prefix] Enabling Name v1.0", the same with "Disabling", and
// "Error occurred while enabling Name v1.0", after which Spigot, unlike Paper, disables nothing.
func (s *startLog) readPluginLine(message string) {
	if strings.HasPrefix(message, "[") {
		_, message, _ = strings.Cut(message, "] ")
	}
	named := func(prefix string) (string, bool) {
		rest, hasPrefix := strings.CutPrefix(message, prefix)
		name, _, hasVersion := strings.Cut(rest, " v")
		return pluginKey(name), hasPrefix && hasVersion
	}
	if !strings.Contains(message, "abling ") || s.stopping {
		return
	} else if name, ok := named("Enabling "); ok && !s.ready {
		if s.enabled == nil {
			s.enabled = map[string]bool{}
		}
		s.enabled[strings.Clone(name)] = true
	} else if name, ok := named("Disabling "); ok {
		delete(s.enabled, name)
	} else if name, ok := named("Error occurred while enabling "); ok {
		delete(s.enabled, name)
	}
}

// pluginKey spells a name as Bukkit logs it.
func pluginKey(name string) string { return strings.ReplaceAll(name, " ", "_") }

func (s *startLog) missing(wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return s.enabled[name] })
}

// workedBefore returns the plugins that enabled last time, and that nothing has broken since.
func (u *Upgrader) workedBefore(ctx context.Context, installed plugins.List) []string {
	return slices.DeleteFunc(u.lastEnabled(ctx), func(name string) bool {
		return !slices.ContainsFunc(installed, func(p plugins.Plugin) bool { return isNamed(p, name) && !lacksDependency(p) })
	})
}

// lastEnabled returns the plugins that the last start to finish enabled. A start with files that were then taken back does not count.
func (u *Upgrader) lastEnabled(ctx context.Context) []string {
	reverted, _ := u.readRecord(revertedName) // Without it, the logs decide.
	history := u.Doctor.Logs.History()
	defer history.Close()
	const mostLogs = 100 // Each midnight begins one.
	for _, log := range history.Logs[:min(len(history.Logs), mostLogs)] {
		if reverted != nil && log.Written().Before(reverted.Since) {
			return reverted.Worked
		}
		var start startLog
		_ = log.Each(ctx, func(entry string) bool { // What was read before any damage still counts.
			start.read(logs.ParseRaw(entry))
			return !start.stopping
		})
		if start.ready {
			return slices.Sorted(maps.Keys(start.enabled))
		}
	}
	return nil
}

func isNamed(p plugins.Plugin, name string) bool { return p.Enabled && pluginKey(p.Name) == name }

func lacksDependency(p plugins.Plugin) bool {
	return slices.ContainsFunc(p.Problems, func(problem plugins.Problem) bool { return problem.Kind == plugins.UnmetNeed })
}

// excuseRemoved stops expecting the plugins that the change takes away or renames.
func (r *run) excuseRemoved(ctx context.Context) {
	after, err := r.Doctor.Plugins.List(ctx)
	// A new jar that cannot be read may be the update of any of them.
	if err != nil || slices.ContainsFunc(after, func(p plugins.Plugin) bool { return p.Loader == "" && r.changes(p.File) }) {
		return
	}
	r.record.Worked = slices.DeleteFunc(r.record.Worked, func(name string) bool {
		return !slices.ContainsFunc(after, func(p plugins.Plugin) bool { return isNamed(p, name) })
	})
}

func (r *run) changes(path string) bool {
	return slices.ContainsFunc(r.record.Files, func(f fileRecord) bool { return f.Path == path })
}
