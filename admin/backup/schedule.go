package backup

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	// settleTime is the longest wait after a start, and retryTime that after a first failure.
	settleTime = 5 * time.Minute
	retryTime  = 15 * time.Minute
	watchEvery = time.Second
	// The slices of verification cover the store in verifyPeriod, and a small store sooner.
	verifyPeriod   = week
	minVerifyBytes = 64 << 20
)

// watch makes the scheduled backups, and turns saving on if a failure or a kill left it off.
func (m *Manager) watch(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for notedPID := 0; ; {
		if status := m.server.Status(); status.State == wrapper.Running && m.turn.TryLock() {
			_, _ = m.resumeSaving() // It logs a failure, and the next round tries again.
			if status.PID != notedPID {
				notedPID = status.PID
				m.noteCommand()
			}
			m.turn.Unlock()
		}
		m.backUpIfDue(ctx)
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// noteCommand learns from the running server's command line where it keeps its worlds.
func (m *Manager) noteCommand() {
	if status := m.server.Status(); status.State == wrapper.Running && status.PID > 0 {
		if line := procfs.Read(status.PID, "cmdline"); len(line) > 0 {
			if err := worlds.NoteCommand(m.folder, strings.Split(string(line), "\x00")); err != nil {
				slog.Warn("could not note where the server keeps its worlds", "error", err)
			}
		}
	}
}

// nextDue returns zero without a schedule.
func (m *Manager) nextDue() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.config.Every == 0 {
		return time.Time{}
	}
	return m.due
}

// firstDue carries the schedule across a restart. From then on it runs by the monotonic clock.
func firstDue(checked time.Time, every time.Duration) time.Time {
	// A server that has just started has enough to do.
	wait := min(every, settleTime)
	if since := time.Since(checked); since >= 0 {
		wait = max(wait, every-since)
	}
	return time.Now().Add(wait)
}

func (m *Manager) backUpIfDue(ctx context.Context) {
	config, due, state := m.settings(), m.nextDue(), m.server.Status().State
	if due.IsZero() || time.Now().Before(due) || state != wrapper.Running && !state.Down() {
		return
	}
	began := time.Now()
	started, err := m.create("", store.About{Kind: string(Scheduled)})
	if err != nil {
		return // Another job is under way.
	}
	<-started.Done()
	// The next one leaves others a turn, however long this one took.
	wait := max(config.Every-time.Since(began), config.Every/2)
	if started.Status().Err != nil {
		wait = min(config.Every, retryTime<<min(max(m.past().Failures-1, 0), 8))
	}
	m.mu.Lock()
	if m.due.Equal(due) {
		m.due = time.Now().Add(wait)
	}
	m.mu.Unlock()
	if err := m.verifySlice(ctx, config); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNoStore) {
		slog.Warn("the backups could not be verified", "error", err)
	}
}

// verifySlice reads the next part of the store. What it finds, the next backup heals.
func (m *Manager) verifySlice(ctx context.Context, config Config) error {
	s, err := m.libraryOf(config).Store()
	if err != nil {
		return err
	}
	files, err := s.Files()
	if err != nil {
		return err
	}
	var total int64
	for _, file := range files {
		total += file.Size
	}
	past := m.past()
	share := int64(float64(total) * min(1, float64(config.Every)/float64(verifyPeriod)))
	report, err := s.Verify(ctx, store.VerifyOptions{After: past.VerifyAfter, MaxBytes: max(share, minVerifyBytes)})
	if err != nil {
		return err
	}
	m.record(func(h *history) { h.VerifyAfter = report.Next })
	if m.recordDamage(report); len(report.Affected) > 0 && !reflect.DeepEqual(report.Affected, past.Affected) {
		problem := describeDamage(report.Affected)
		slog.Error(problem)
		m.events.Publish(event.BackupAlert{Problem: problem})
	}
	return nil
}
