// Package upgrade changes the server's jar, plugins or mods as one job with a way back: it makes a backup, puts the
// files in place, watches the start, and puts everything back if that fails. A journal carries it over a kill.
package upgrade

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/install"
)

// DefaultWarning is the countdown in chat before the restart. It ends early once nobody is online.
const DefaultWarning = time.Minute

var (
	// ErrNotSupervised means that the server is up, and that only whatever started it can stop it.
	ErrNotSupervised = errors.New("mcsteward is only attached to this server and cannot restart it; stop the server wherever it was started, and ask again")

	errClosed = errors.New("mcsteward is shutting down")
)

// Config is what an Upgrader works with.
type Config struct {
	Folder *folder.Folder
	Server backup.Server
	// Downtime has no Supervisor beside a server that something else runs.
	Downtime downtime.Server
	Backups  *backup.Manager
	Feed     *console.Feed
	// Doctor also gives the logs and the installed plugins.
	Doctor diagnose.Doctor
	// Setup says how the server is launched now. It is nil unless that is from a jar or script in the folder.
	Setup func() install.Setup
	// SetMemory writes the heap's size into the configuration, and puts that in force.
	SetMemory func(size string) error
}

// File is one file that a change adds, replaces or removes.
type File struct {
	// Path is from the server folder.
	Path string
	// From is where its content is staged. Empty removes the file.
	From string
}

// Change is a set of files to put in place together.
type Change struct {
	// Reason is one word for the backup's name, such as "install".
	Reason string
	// Title is a noun phrase, such as "the install of WorldEdit 7.3".
	Title string
	// Warn replaces DefaultWarning, unless it is zero.
	Warn time.Duration
	// NewRelease is set if the change moves the game to that release, which converts the world for good.
	NewRelease string
	// Stage gets the files into the empty folder dir, while the server still runs. Its error changes nothing.
	Stage func(ctx context.Context, j *job.Job, dir string) ([]File, error)
}

// Wording turns the outcome into the job's result.
type Wording func(Outcome) (fmt.Stringer, error)

func plainly(o Outcome) (fmt.Stringer, error) { return o, nil }

// Upgrader runs one change at a time. It is safe for concurrent use.
type Upgrader struct {
	Config
	// settle is how long a server that is ready must stay up, and longestStart how long it may take to be ready.
	settle, longestStart time.Duration

	// lifetime ends at Close.
	lifetime context.Context
	end      context.CancelFunc

	// jarsCovered is set while the job holds the maintenance lock and has a backup. A start must not wait for another
	// then, though the server may have changed its jars itself, as Paper does with plugins/update.
	jarsCovered atomic.Bool

	mu      sync.Mutex
	current *job.Job
}

// New returns an Upgrader. Call Resume before the server's first start, and Close before the backups close.
func New(config Config) *Upgrader {
	u := &Upgrader{Config: config, settle: 5 * time.Second, longestStart: 30 * time.Minute}
	u.lifetime, u.end = context.WithCancel(context.Background())
	return u
}

// Start begins a change as a job, which outlives ctx. It fails at once if another is under way.
func (u *Upgrader) Start(ctx context.Context, owner string, change Change, word Wording) (*job.Job, error) {
	if err := u.CheckReady(); err != nil {
		return nil, err
	}
	return u.begin(ctx, change.Reason, owner, word, func(ctx context.Context, r *run) error { return r.apply(ctx, change) })
}

// CheckReady says why a change could not begin now, so that the owner is not asked in vain.
func (u *Upgrader) CheckReady() error {
	if err := u.checkFree(); err != nil {
		return err
	}
	return u.checkNoneUnfinished()
}

func (u *Upgrader) checkFree() error {
	if u.Downtime.Supervisor == nil && (!u.Server.Status().State.Down() || wrapper.WorldInUse(u.Folder.Dir())) {
		return ErrNotSupervised
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.checkIdle()
}

// checkIdle needs the lock.
func (u *Upgrader) checkIdle() error {
	if u.isClosed() {
		return errClosed
	} else if u.current != nil && !u.current.Status().Done {
		return fmt.Errorf("job %d (%s) is still under way; ask again when it has ended", u.current.ID, u.current.Name)
	}
	return nil
}

func (u *Upgrader) begin(ctx context.Context, name, owner string, word Wording, work func(context.Context, *run) error) (*job.Job, error) {
	return u.startJob(ctx, job.Spec{Name: name, Owner: owner, Run: func(ctx context.Context, j *job.Job) (fmt.Stringer, error) {
		defer u.sweep()
		defer u.jarsCovered.Store(false)
		r := &run{Upgrader: u, job: j}
		if err := work(ctx, r); err != nil {
			slog.Warn("The " + name + " failed: " + err.Error())
			return nil, err
		}
		if !r.outcome.Failed() {
			slog.Info(r.outcome.String())
		} else {
			slog.Warn(r.outcome.String())
		}
		return word(r.outcome)
	}})
}

func (u *Upgrader) startJob(ctx context.Context, spec job.Spec) (*job.Job, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if err := u.checkIdle(); err != nil {
		return nil, err
	}
	u.current = u.Downtime.Jobs.Start(context.WithoutCancel(ctx), spec)
	return u.current, nil
}

// Close ends the job under way. A start that was being watched is watched again by the next Resume.
func (u *Upgrader) Close() {
	u.mu.Lock()
	u.end()
	current := u.current
	u.mu.Unlock()
	if current != nil {
		current.Cancel(errClosed)
		<-current.Done()
	}
}

func (u *Upgrader) isClosed() bool { return u.lifetime.Err() != nil }

// path returns the path of name in the folder that holds the journal and the kept files.
func (u *Upgrader) path(name ...string) string {
	return filepath.Join(u.Folder.Dir(), folder.StateDir, "upgrade", filepath.Join(name...))
}
