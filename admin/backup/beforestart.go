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
	"github.com/mcsteward/mcsteward/internal/brief"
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
// returns. Unless converts says that the start will do so, it does nothing at the first start or while the schedule
// is off. A failure, or a world that is partly excluded, is logged, and is returned only if the start converts and the schedule is on.
func (m *Manager) BeforeStart(ctx context.Context, converts bool) error {
	var former map[string]jarStamp
	if data, err := os.ReadFile(filepath.Join(m.stateDir(), jarsFile)); err == nil {
		_ = json.Unmarshal(data, &former) // A damaged record counts as none.
	}
	present, isScheduled := m.listJars(), m.settings().Every > 0
	changed := changedJars(former, present)
	if former != nil && len(changed) == 0 {
		return nil
	}
	if converts {
		notes, err := m.CheckConversion(ctx)
		if err != nil && isScheduled {
			return err
		} else if err != nil {
			notes = append(notes, err.Error())
		}
		for _, note := range notes {
			slog.Warn(note)
		}
	}
	if converts || former != nil && isScheduled {
		if err := m.backUpFor(ctx, changed); err != nil && (ctx.Err() != nil || converts && isScheduled) {
			return err // The next start tries again.
		}
	}
	m.recordJars(present)
	return nil
}

// NoteJars tells BeforeStart that the jars as they are need no backup, since the caller has made one.
func (m *Manager) NoteJars() { m.recordJars(m.listJars()) }

func (m *Manager) recordJars(jars map[string]jarStamp) {
	data, _ := json.Marshal(jars)                                            // It holds only strings and numbers.
	_ = atomicfile.Write(filepath.Join(m.stateDir(), jarsFile), data, 0o600) // Without it the next start makes one more backup.
}

func (m *Manager) backUpFor(ctx context.Context, changed []string) error {
	reason := "install"
	if slices.ContainsFunc(changed, func(name string) bool { return path.Dir(name) == "." }) {
		reason = "upgrade"
	}
	m.startWaits.Store(true)
	defer m.startWaits.Store(false)
	slog.Info("Making a backup before the start, since jars have changed", "jars", brief.List(changed, 1))
	made, err := m.BeforeChange(ctx, reason)
	if err != nil {
		slog.Error("The start is not covered by a new backup", "error", err)
		return err
	}
	slog.Info(made.String())
	return nil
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
