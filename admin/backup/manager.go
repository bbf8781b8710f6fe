package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

var errClosed = errors.New("mcsteward is shutting down")

// Server is the game server whose worlds are backed up.
type Server interface {
	console.Runner
	Status() wrapper.Status
	// WhileStopped runs work if the server is down, and keeps it from starting meanwhile.
	WhileStopped(work func() error) error
}

// Manager runs one backup or restore at a time. It is safe for concurrent use.
type Manager struct {
	folder *folder.Folder
	server Server
	jobs   *job.Registry
	events *event.Stream
	// These are the system's, except in tests of a full disk, a kill and a mount point.
	freeSpace func(dir string) (int64, error)
	rename    func(from, to string) error
	isPinned  func(place string) bool

	guard   atomic.Pointer[SaveOnGuard]
	stop    context.CancelFunc
	stopped chan struct{}

	// turn is held by whoever works on the worlds or on the server's saving.
	turn sync.Mutex

	mu     sync.Mutex
	config Config
	// latest is the job under way, or else the last one.
	latest *job.Job
	// scheduleFrom is the earliest time for a scheduled backup.
	scheduleFrom time.Time
	closed       bool
}

// Open clears up after a job that a kill cut short, and starts the schedule. Call it with the server
// folder locked and before the server starts: a half-done restore is completed here. Close ends it.
func Open(serverFolder *folder.Folder, server Server, config Config, jobs *job.Registry, events *event.Stream) (*Manager, error) {
	m := &Manager{folder: serverFolder, server: server, jobs: jobs, events: events, freeSpace: folder.FreeSpace, rename: os.Rename, isPinned: isPinned, stopped: make(chan struct{})}
	if err := m.recoverRestore(); err != nil {
		return nil, err
	}
	m.Configure(config)
	_ = os.Remove(m.shelfOf(config).partial()) // Usually there is none.
	ctx, stop := context.WithCancel(context.Background())
	m.stop = stop
	safe.Go("backup schedule", func() {
		defer close(m.stopped)
		m.watch(ctx)
	})
	return m, nil
}

// Close cancels any job and waits until saving is on again. Call it before the server is stopped.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	latest := m.latest
	m.mu.Unlock()
	m.stop()
	if latest != nil {
		latest.Cancel(errClosed)
		<-latest.Done()
	}
	<-m.stopped
}

// Configure applies a valid configuration to the jobs that begin from now on.
func (m *Manager) Configure(config Config) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if config != m.config {
		// A server that has just started has enough to do.
		m.config, m.scheduleFrom = config, time.Now().Add(min(config.Every, settleTime))
	}
}

func (m *Manager) stateDir() string { return filepath.Join(m.folder.Dir(), folder.StateDir) }

func (m *Manager) worldInUse() bool {
	return slices.ContainsFunc(slices.Compact([]string{m.folder.Dir(), worlds.Container(m.folder)}), wrapper.WorldInUse)
}

func (m *Manager) shelfOf(config Config) shelf {
	if config.Dir == "" {
		return shelf(filepath.Join(m.stateDir(), "backups"))
	}
	return shelf(absolute(m.folder.Dir(), config.Dir))
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// begin starts work as a job that holds the maintenance lock.
func (m *Manager) begin(what, owner string, work func(context.Context, *progress, Config) (string, error)) (*job.Job, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, errClosed
	}
	held, release, err := m.jobs.Maintenance.TryAcquire(context.Background(), "a "+what)
	if err != nil {
		return nil, err
	}
	config := m.config
	m.latest = m.jobs.Start(held, job.Spec{Name: what, Owner: owner, Run: func(ctx context.Context, running *job.Job) (fmt.Stringer, error) {
		defer release()
		m.turn.Lock()
		defer m.turn.Unlock()
		meter := &progress{job: running}
		meter.start(phase{name: "preparing"}, 0)
		summary, err := work(ctx, meter, config)
		if err != nil {
			slog.Error(what+" failed", "error", err)
		} else {
			slog.Info(summary)
		}
		return job.Text(summary), err
	}})
	return m.latest, nil
}

// Overview is what there is to know about the backups.
type Overview struct {
	// Backups are in Dir, newest first.
	Backups []Backup
	Dir     string
	Config  Config
	// Next is when the next scheduled backup is due, or zero without a schedule.
	Next time.Time
	// Latest is the job under way, or else the last one since mcsteward started, or nil.
	Latest *job.Job
	// SetAside are the worlds that restores replaced, oldest first.
	SetAside []SetAside
}

// Overview lists the backups.
func (m *Manager) Overview() (Overview, error) {
	m.mu.Lock()
	view, from := Overview{Config: m.config, Latest: m.latest}, m.scheduleFrom
	m.mu.Unlock()
	shelf := m.shelfOf(view.Config)
	backups, err := shelf.list()
	view.Backups, view.Dir, view.SetAside = backups, m.shortPath(string(shelf)), m.setAside()
	if view.Config.Every > 0 {
		view.Next = nextDue(backups, view.Config.Every, from)
	}
	return view, err
}

// shortPath returns path from the server folder if it lies inside, so that it stays true when the folder is moved.
func (m *Manager) shortPath(path string) string {
	for _, dir := range []string{m.folder.Dir(), resolveLinks(m.folder.Dir())} {
		if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}
