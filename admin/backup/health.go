package backup

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
)

// A history is what the store does not record. It is kept in memory too, since a full disk is one of the things to tell.
type history struct {
	// Checked is when the schedule last made a backup, or found that none was needed.
	Checked time.Time `json:"checked,omitzero"`
	// Failure is why the last attempt failed, and Failures counts those in a row.
	Failure  string `json:"failure,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// VerifyAfter is where the next slice of verification starts.
	VerifyAfter string           `json:"verifyAfter,omitempty"`
	Affected    []store.Affected `json:"affected,omitempty"`
}

func (m *Manager) historyPath() string { return filepath.Join(m.stateDir(), "backup-history.json") }

func (m *Manager) past() history {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.history
}

func (m *Manager) record(change func(*history)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.history)
	if err := writeJSON(m.historyPath(), m.history); err != nil {
		slog.Warn("the state of the backups could not be saved", "error", err)
	}
}

func (m *Manager) recordAttempt(kind Kind, err error) {
	m.record(func(h *history) {
		if err != nil {
			h.Failure, h.Failures = err.Error(), h.Failures+1
			return
		}
		if h.Failure, h.Failures = "", 0; kind == Scheduled {
			h.Checked = time.Now()
		}
	})
}

func (m *Manager) recordDamage(report store.Report) {
	for i, affected := range report.Affected {
		report.Affected[i].Files = affected.Files[:min(len(affected.Files), mostNamed)]
	}
	m.record(func(h *history) { h.Affected = report.Affected })
}

func (m *Manager) isDamageKnown(s *store.Store) bool {
	return len(m.past().Affected) > 0 || s.HasDamage()
}

func describeDamage(affected []store.Affected) string {
	var names, files []string
	for _, a := range slices.Backward(affected) {
		names, files = append(names, a.Snapshot), append(files, a.Files...)
	}
	return fmt.Sprintf("Damaged backups: %s. They cannot give back %s. Check the disk; mcsteward backup verify has the whole list.",
		brief.List(names, 3), brief.List(slices.Compact(slices.Sorted(slices.Values(files))), 3))
}

// Health says whether the server can rely on its backups.
type Health struct {
	// Latest is the last backup that is whole as far as is known, or nil.
	Latest *Backup
	// Recent is set if Latest is as new as the schedule wants, or nothing has changed since.
	Recent bool
	// Next is when a scheduled backup is due, or zero without a schedule.
	Next time.Time
	// Problems are sentences on what has gone wrong. Having no schedule, or no backup just yet, is not among them.
	Problems []string
	// Remote has no URL if there is none. Its trouble is among the Problems.
	Remote remote.Status
}

// WatchRemote makes the uploads part of the health.
func (m *Manager) WatchRemote(status func() remote.Status) { m.remoteStatus.Store(&status) }

// Summary says in a clause how the backups stand, without the problems.
func (h Health) Summary() string {
	text := "there is no good backup"
	switch {
	case h.Latest != nil && h.Recent:
		return "the latest backup was made " + duration.Ago(h.Latest.Time)
	case h.Latest != nil && h.Latest.Time.After(time.Now()):
		text = "there is no recent good backup; the latest is dated in the future"
	case h.Latest != nil:
		text = "there is no recent good backup; the latest was made " + duration.Ago(h.Latest.Time)
	}
	switch {
	case h.Next.IsZero():
		return text + "; scheduled backups are off, since backups.every is 0"
	case len(h.Problems) == 0:
		return text + "; one is due in " + duration.Text(max(time.Until(h.Next), time.Second))
	}
	return text
}

// WithoutProblems is String for a reader who is shown the problems elsewhere.
func (h Health) WithoutProblems() string {
	return strings.Join(append([]string{h.Summary() + "."}, h.Remote.Facts()...), " ")
}

func (h Health) String() string {
	return strings.Join(slices.Concat([]string{h.Summary() + "."}, h.Problems, h.Remote.Facts()), " ")
}

// Health reads the snapshots' records and none of their data, so it is quick. A nil manager has none.
func (m *Manager) Health() *Health {
	if m == nil {
		return nil
	}
	config, past := m.settings(), m.past()
	library := m.libraryOf(config)
	backups, err := library.List()
	health := &Health{Next: m.nextDue()}
	problem := func(format string, args ...any) {
		health.Problems = append(health.Problems, fmt.Sprintf(format, args...))
	}
	if err != nil {
		problem("The backups cannot be read: %v.", err)
	}
	if past.Failure != "" {
		problem("The last backup failed: %s.", strings.TrimRight(past.Failure, ".?"))
	}
	var snapshots []store.Snapshot
	var affected []store.Affected
	for i, backup := range slices.Backward(backups) {
		s := backup.Snapshot
		at := slices.IndexFunc(past.Affected, func(a store.Affected) bool { return a.Snapshot == backup.Name })
		switch {
		case s != nil && s.Err != nil:
			affected = append(affected, store.Affected{Snapshot: s.Name, Files: []string{"anything"}})
		case at >= 0:
			affected = append(affected, past.Affected[at])
		case s == nil || len(s.Warnings) == 0:
			health.Latest = &backups[i]
		}
		if s != nil {
			snapshots = append(snapshots, *s)
		}
	}
	if len(affected) > 0 {
		problem("%s", describeDamage(affected))
	} else if s, err := library.Store(); err == nil && s.HasDamage() {
		problem("The backups are damaged. The next one heals what it can; mcsteward backup verify says what is affected.")
	}
	if len(snapshots) > 0 && len(backups[0].Snapshot.Warnings) > 0 {
		problem("The latest backup, %s, is incomplete. %s", backups[0].Name, backups[0].Snapshot.Warnings[0])
	}
	if losses := library.openLosses(snapshots); len(losses) > 0 {
		problem("%s", describeLoss(losses[len(losses)-1]))
	}
	if status := m.remoteStatus.Load(); status != nil {
		if health.Remote = (*status)(); health.Remote.Trouble() != "" {
			problem("%s", health.Remote.Trouble())
		}
	}
	// A backup that has begun may take its time.
	allowed := max(2*config.Every, config.Every+retryTime)
	if config.Every == 0 {
		allowed = day
	}
	isRecent := func(at time.Time) bool { return -time.Minute < time.Since(at) && time.Since(at) < allowed }
	health.Recent = health.Latest != nil && (isRecent(health.Latest.Time) || health.Latest == &backups[0] && isRecent(past.Checked))
	if overdue := time.Since(health.Next); config.Every > 0 && !health.Recent && past.Failure == "" && overdue > retryTime {
		problem("A scheduled backup has been due for %s. %s", duration.Text(overdue), m.whyOverdue())
	}
	return health
}

func (m *Manager) whyOverdue() string {
	if holder := m.jobs.Maintenance.Holder(); holder != "" {
		return fmt.Sprintf("It waits for %s, which is under way.", holder)
	}
	return fmt.Sprintf("The server is %s.", m.server.Status().State)
}
