package backup

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/wrapper"
)

// jarsFile, in the state folder, lists the jars with which the server was last started.
const jarsFile = "started-jars.json"

// jarStamp tells whether a jar has been replaced. Modified is in Unix seconds.
type jarStamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

// BeforeStart makes a backup if the server's jar, a plugin or a mod has been added, replaced or removed since the
// last start, because the next may convert the world for good. The server's process must not be launched until it
// returns. It does nothing while the schedule is off, and a failure is logged and lets the start go on.
func (m *Manager) BeforeStart(ctx context.Context) {
	record, present := filepath.Join(m.stateDir(), jarsFile), m.listJars()
	var former map[string]jarStamp
	if data, err := os.ReadFile(record); err == nil {
		_ = json.Unmarshal(data, &former) // A damaged record counts as none.
	}
	changed := changedJars(former, present)
	if former != nil && len(changed) == 0 {
		return
	}
	if former != nil && m.settings().Every > 0 {
		if m.backUpFor(ctx, changed); ctx.Err() != nil {
			return // The start was called off, so the next one tries again.
		}
	}
	data, _ := json.Marshal(present)          // It holds only strings and numbers.
	_ = atomicfile.Write(record, data, 0o600) // Without it the next start makes one more backup.
}

func (m *Manager) backUpFor(ctx context.Context, changed []string) {
	reason := "install"
	if slices.ContainsFunc(changed, func(name string) bool { return path.Dir(name) == "." }) {
		reason = "upgrade"
	}
	m.startWaits.Store(true)
	defer m.startWaits.Store(false)
	slog.Info("Making a backup before the start, since jars have changed", "first", changed[0], "count", len(changed))
	if made, err := m.BeforeChange(ctx, reason); err != nil {
		slog.Error("The start is not covered by a new backup", "error", err)
	} else {
		slog.Info(made.String())
	}
}

// status is the server's, except that one whose launch waits for a backup counts as stopped.
func (m *Manager) status() wrapper.Status {
	status := m.server.Status()
	if status.State == wrapper.Starting && m.startWaits.Load() {
		status.State = wrapper.Stopped
	}
	return status
}

func (m *Manager) listJars() map[string]jarStamp {
	jars := map[string]jarStamp{}
	for _, dir := range []string{".", "plugins", "plugins/update", "mods"} {
		entries, _ := os.ReadDir(filepath.Join(m.folder.Dir(), dir)) // Most servers lack some of these.
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !strings.EqualFold(path.Ext(name), ".jar") {
				continue
			}
			if info, err := os.Stat(filepath.Join(m.folder.Dir(), name)); err == nil {
				jars[name] = jarStamp{info.Size(), info.ModTime().Unix()}
			}
		}
	}
	return jars
}

func changedJars(former, present map[string]jarStamp) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(former)), maps.Keys(present))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return former[name] == present[name] })
}
