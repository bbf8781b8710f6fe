package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

// checkEveryBytes is how much is written between two looks at the free space.
const checkEveryBytes = 32 << 20

// Create begins a backup of all worlds. owner names the profile that asks. It fails at once if another job is under way.
func (m *Manager) Create(owner string) (*job.Job, error) { return m.create(owner, Manual) }

func (m *Manager) create(owner string, kind Kind) (*job.Job, error) {
	return m.begin("backup", owner, func(ctx context.Context, job *progress, config Config) (string, error) {
		c := creation{Manager: m, job: job, config: config, shelf: m.shelfOf(config)}
		c.backup = c.shelf.newBackup(kind)
		summary, err := c.run(ctx)
		if err != nil {
			m.events.Publish(event.BackupFailed{Reason: err.Error()})
			return "", fmt.Errorf("no backup was made: %w", err)
		}
		m.events.Publish(event.BackupMade{Name: c.backup.Name})
		return summary, nil
	})
}

// A creation is the state of one backup.
type creation struct {
	*Manager
	job    *progress
	config Config
	shelf  shelf
	backup Backup

	found    *survey
	packed   *packer
	warnings []string
	// flushing has the disk work while we compress, instead of all at the end.
	flushing errgroup.Group
}

func (c *creation) run(ctx context.Context) (string, error) {
	if err := c.shelf.claim(c.stateDir()); err != nil {
		return "", err
	}
	file, err := os.OpenFile(c.shelf.partial(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	defer func() { _ = c.flushing.Wait() }() // Where its error matters, seal has it.
	if err := c.capture(ctx, file); err != nil {
		return "", err
	}
	if err := c.seal(ctx, file); err != nil {
		return "", err
	}
	keep := c.config.KeepManual
	if c.backup.Kind == Scheduled {
		keep = c.config.Keep
	}
	return c.summary(c.shelf.prune(c.backup, keep)), nil
}

// capture writes the worlds to file, with saving off for no longer than that takes.
func (c *creation) capture(ctx context.Context, file *os.File) (err error) {
	before := c.server.Status()
	switch {
	case before.State != wrapper.Running && !before.State.Down():
		return fmt.Errorf("the server is %s; try again when it is running or stopped", before.State)
	case before.State.Down() && c.worldInUse():
		return errors.New("a server that mcsteward cannot reach has the world open")
	}
	if c.found, err = c.survey(ctx, string(c.shelf)); err != nil {
		return err
	}
	if err := c.checkRoom(); err != nil {
		return err
	}
	if before.State == wrapper.Running {
		dismiss, err := c.startGuard()
		if err != nil {
			return err
		}
		defer dismiss()
		defer func() {
			c.job.start(phase{"turning saving on", 75, 75}, 0)
			if c.resumeSaving() != nil && !c.server.Status().State.Down() {
				c.warnings = append(c.warnings, "The server has not confirmed save-on; mcsteward goes on trying.")
			}
		}()
		c.job.start(phase{"saving the world", 1, 1}, 0)
		if err := c.pauseSaving(ctx); err != nil {
			return err
		}
		if c.found, err = c.survey(ctx, string(c.shelf)); err != nil {
			return err
		}
	}
	if err := c.write(ctx, file); err != nil {
		return err
	}
	after := c.server.Status()
	if after.LastExit != before.LastExit || after.State != before.State || after.State.Down() && c.worldInUse() {
		return errors.New("the server started or stopped meanwhile, so the copy would not be consistent; try again")
	}
	return nil
}

// checkRoom refuses a backup that would probably not fit above the reserve.
// One made on request must also leave room for the next scheduled one.
func (c *creation) checkRoom() error {
	// Region files shrink by about a third. If these shrink less, write stops at the reserve.
	needed, purpose := c.found.bytes*2/3, "this backup"
	if c.backup.Kind == Manual && c.config.Every > 0 {
		needed, purpose = 2*needed, "this backup and the next scheduled one"
	}
	free, err := c.freeSpace(string(c.shelf))
	if err == nil && free-needed < c.config.Reserve() {
		err = fmt.Errorf("%s is free, too little for %s (about %s) above the reserve of %s; free some space, or lower backups.reserveMiB",
			size(free), purpose, size(needed), size(c.config.Reserve()))
	}
	return err
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(0, bytes))) }

func (c *creation) write(ctx context.Context, file *os.File) (err error) {
	c.job.start(phase{"writing", 2, 75}, c.found.bytes)
	c.flushing.SetLimit(1)
	var unchecked int64
	c.packed, err = pack(ctx, file, c.found, c.backup.Time, func(bytes int64) error {
		c.job.advance(bytes)
		if unchecked += bytes; unchecked < checkEveryBytes {
			return nil
		}
		unchecked = 0
		c.flushing.TryGo(file.Sync)
		free, err := c.freeSpace(string(c.shelf))
		if err == nil && free < c.config.Reserve() {
			err = fmt.Errorf("free space fell below the reserve of %s", size(c.config.Reserve()))
		}
		return err
	})
	return err
}

// seal gives the archive its name, once it is on the disk and has been read back whole.
func (c *creation) seal(ctx context.Context, file *os.File) error {
	c.job.start(phase{"verifying", 75, 100}, c.found.bytes)
	var checks errgroup.Group
	checks.Go(file.Sync)
	err := safe.Call("backup verification", func() error { return verify(ctx, file.Name(), c.job.advance) })
	if err := errors.Join(err, checks.Wait(), c.flushing.Wait()); err != nil {
		return err
	}
	info, err := file.Stat()
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	c.backup.Size = info.Size()
	if err := os.Rename(file.Name(), c.shelf.path(c.backup.Name)); err != nil {
		return err
	}
	atomicfile.SyncFolder(os.Open, string(c.shelf))
	return nil
}

func (c *creation) summary(removed []string) string {
	lines := []string{fmt.Sprintf("Made and verified backup %s in %s: %s, %d files, %s packed into %s.",
		c.backup.Name, time.Since(c.backup.Time).Round(10*time.Millisecond), strings.Join(c.found.worlds, ", "),
		c.packed.files, size(c.found.bytes), size(c.backup.Size))}
	if unsteady := c.packed.unsteady; len(unsteady) > 0 {
		lines = append(lines, fmt.Sprintf("Files that kept changing while they were read, and may be torn: %d, such as %q.", len(unsteady), unsteady[0]))
	}
	if len(removed) > 0 {
		lines = append(lines, fmt.Sprintf("Removed the oldest %s: %s.", c.backup.Kind, strings.Join(removed, ", ")))
	}
	return strings.Join(append(lines, c.warnings...), "\n")
}
