package backup

import (
	"context"
	"time"

	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	// settleTime is the longest wait after a start, and retryTime that after a failure.
	settleTime = 5 * time.Minute
	retryTime  = 15 * time.Minute
	watchEvery = time.Second
)

// watch makes the scheduled backups, and turns saving on if a failure or a kill left it off.
func (m *Manager) watch(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		if m.server.Status().State == wrapper.Running && m.turn.TryLock() {
			_ = m.resumeSaving() // It logs a failure, and the next round tries again.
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

func (m *Manager) backUpIfDue(ctx context.Context) {
	m.mu.Lock()
	config, from := m.config, m.scheduleFrom
	m.mu.Unlock()
	state := m.server.Status().State
	if config.Every == 0 || time.Now().Before(from) || state != wrapper.Running && !state.Down() {
		return
	}
	shelf := m.shelfOf(config)
	backups, _ := shelf.list() // The backup meets the same error, and reports it.
	next := nextDue(backups, config.Every, from)
	if !next.After(time.Now()) {
		next = time.Now().Add(min(config.Every, retryTime))
		if !state.Down() || m.changedSince(ctx, shelf, lastScheduled(backups)) {
			job, err := m.create("", Scheduled)
			if err != nil {
				return // Another job is under way.
			}
			<-job.Done()
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.config == config {
		m.scheduleFrom = next
	}
}

// changedSince keeps copies of a stopped server's world from displacing all older backups.
func (m *Manager) changedSince(ctx context.Context, shelf shelf, last time.Time) bool {
	found, err := m.survey(ctx, string(shelf))
	return err != nil || found.newest.After(last)
}

// lastScheduled passes over backups dated in the future, which would hold the schedule up.
func lastScheduled(newestFirst []Backup) time.Time {
	for _, backup := range newestFirst {
		if backup.Kind == Scheduled && !backup.Time.After(time.Now()) {
			return backup.Time
		}
	}
	return time.Time{}
}

func nextDue(newestFirst []Backup, every time.Duration, from time.Time) time.Time {
	if due := lastScheduled(newestFirst).Add(every); due.After(from) {
		return due
	}
	return from
}
