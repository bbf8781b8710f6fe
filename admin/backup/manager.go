package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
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
	// startWaits is set while BeforeStart holds up the launch of the server.
	startWaits atomic.Bool
	folder     *folder.Folder
	server     Server
	jobs       *job.Registry
	events     *event.Stream
	// These are the system's, except in tests of a full disk, a kill and a mount point.
	freeSpace func(dir string) (int64, error)
	rename    func(from, to string) error
	isPinned  func(place string) bool

	guard        atomic.Pointer[SaveOnGuard]
	remoteStatus atomic.Pointer[func() remote.Status]
	// savingCommands keeps others' save-on and save-all out of the time in which a backup has saving off.
	savingCommands *semaphore.Weighted
	// lifetime ends at Close, and stopped is closed once the schedule has ended too.
	lifetime context.Context
	stop     context.CancelFunc
	stopped  chan struct{}

	// turn is held by whoever works on the worlds or on the server's saving. It guards the next two.
	turn sync.Mutex
	// swept is set once this process has cleared what an earlier one may have left in the store.
	swept bool
	// cannotPauseSince is the start of a run of the server that turned out to have no save-off.
	cannotPauseSince *time.Time

	mu      sync.Mutex
	config  Config
	history history
	// latest is the job under way, or else the last one.
	latest *job.Job
	// due is the time of the next scheduled backup.
	due       time.Time
	listeners []func(Change)
	closed    bool
}

// NoServer stands for the server when no instance is running.
type NoServer struct{}

// Run implements Server.
func (NoServer) Run(context.Context, string, console.Options) (console.Reply, error) {
	return console.Reply{}, errors.New("the server is not running")
}

// Status implements Server.
func (NoServer) Status() wrapper.Status { return wrapper.Status{State: wrapper.Stopped} }

// WhileStopped implements Server.
func (NoServer) WhileStopped(work func() error) error { return work() }

// Open clears up after a job that a kill cut short, and starts the schedule. Call it with the server
// folder locked and before the server starts: a half-done restore is completed here. Close ends it.
func Open(serverFolder *folder.Folder, server Server, config Config, jobs *job.Registry, events *event.Stream) (*Manager, error) {
	m := &Manager{
		folder: serverFolder, server: server, jobs: jobs, events: events, freeSpace: folder.FreeSpace, rename: os.Rename, isPinned: isPinned,
		savingCommands: semaphore.NewWeighted(maxSavingCommands), stopped: make(chan struct{}),
	}
	if err := m.recoverRestore(); err != nil {
		return nil, err
	}
	_ = readJSON(m.historyPath(), &m.history) // Without it, a backup is soon due.
	m.Configure(config)
	_ = os.Remove(filepath.Join(m.Library().dir, partialArchiveName)) // Usually there is none.
	m.lifetime, m.stop = context.WithCancel(context.Background())
	safe.Go("backup schedule", func() {
		defer close(m.stopped)
		m.watch(m.lifetime)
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
	// A backup before a change is no job of ours, but holds the turn until it has ended.
	m.turn.Lock()
	defer m.turn.Unlock()
}

// Configure applies a valid configuration to the jobs that begin from now on.
func (m *Manager) Configure(config Config) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if config.Every != m.config.Every || m.history.Failure != "" && !reflect.DeepEqual(config, m.config) {
		m.due = firstDue(m.history.Checked, config.Every)
	}
	m.config = config
}

func (m *Manager) settings() Config {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.config
}

// Library returns the backups, for reading.
func (m *Manager) Library() Library { return m.libraryOf(m.settings()) }

func (m *Manager) libraryOf(config Config) Library { return OpenLibrary(m.folder.Dir(), config) }

// Store opens the store, or returns store.ErrNoStore.
func (m *Manager) Store() (*store.Store, error) { return m.Library().Store() }

// ServerID returns what this server's snapshots carry as About.Server.
func (m *Manager) ServerID() (string, error) { return m.Library().ServerID() }

// Change says that a snapshot was made, or that some were pruned.
type Change struct {
	Store *store.Store
	// Server is the ServerID.
	Server string
	// Made is nil if there is no new snapshot.
	Made    *store.Snapshot
	Removed []string
}

// OnChange has listen called after each Change, once saving is on again. It must not block.
func (m *Manager) OnChange(listen func(Change)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.listeners = append(m.listeners, listen)
}

func (m *Manager) announce(s *store.Store, server string, made Made) {
	change := Change{Store: s, Server: server, Removed: made.Removed}
	if !made.Unchanged {
		change.Made = &made.Snapshot
	} else if len(made.Removed) == 0 {
		return
	}
	m.mu.Lock()
	listeners := m.listeners
	m.mu.Unlock()
	for _, listen := range listeners {
		listen(change)
	}
}

func (m *Manager) stateDir() string { return filepath.Join(m.folder.Dir(), folder.StateDir) }

func (m *Manager) worldInUse() bool {
	return slices.ContainsFunc(slices.Compact([]string{m.folder.Dir(), worlds.Container(m.folder)}), wrapper.WorldInUse)
}

// begin starts work as a job that holds the maintenance lock.
func (m *Manager) begin(what, owner string, work func(context.Context, *progress, Config) (fmt.Stringer, error)) (*job.Job, error) {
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
		result, err := work(ctx, meter, config)
		if err != nil {
			slog.Error(what+" failed", "error", err)
			return nil, err
		}
		level := slog.LevelInfo
		if made, ok := result.(Made); ok && made.Unchanged {
			level = slog.LevelDebug
		} else if ok && (made.Snapshot.Loss != "" || len(made.Snapshot.Warnings) > 0) {
			level = slog.LevelWarn
		}
		slog.Log(ctx, level, result.String())
		return result, nil
	}})
	return m.latest, nil
}

// Overview is what there is to know about the backups.
type Overview struct {
	// Backups are in Dir, in the order of Library.List.
	Backups []Backup
	Dir     string
	Config  Config
	Health  *Health
	// Latest is the job under way, or else the last one since mcsteward started, or nil.
	Latest *job.Job
	// SetAside is what restores replaced, oldest first.
	SetAside []SetAside
}

// Overview lists the backups.
func (m *Manager) Overview() (Overview, error) {
	m.mu.Lock()
	view := Overview{Config: m.config, Latest: m.latest}
	m.mu.Unlock()
	library := m.libraryOf(view.Config)
	backups, err := library.List()
	view.Backups, view.Dir, view.SetAside, view.Health = backups, m.shortPath(library.dir), m.setAside(), m.Health()
	return view, err
}
