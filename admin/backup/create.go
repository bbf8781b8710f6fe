package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	maxLabelRunes = 100
	// The passes with saving on end once one is this short, since the pass with saving off then has as little to read.
	shortPass      = 5 * time.Second
	maxEarlyPasses = 3
)

var errNoWorld = errors.New("there is no world")

// Create begins a backup. A label keeps it until the owner removes it. It fails at once if other maintenance is under way.
func (m *Manager) Create(owner, label string) (*job.Job, error) {
	label = strings.TrimSpace(label)
	switch {
	case utf8.RuneCountInString(label) > maxLabelRunes || strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return nil, fmt.Errorf("a label is one line of at most %d characters", maxLabelRunes)
	case label != "":
		if taken, err := m.Library().Find(label); err == nil || label == Latest {
			return nil, fmt.Errorf("%q already stands for the backup %s; choose another label", label, cmp.Or(taken.Name, "made last"))
		}
	}
	return m.create(owner, store.About{Kind: string(Manual), Label: label})
}

func (m *Manager) create(owner string, about store.About) (*job.Job, error) {
	return m.begin("backup", owner, func(ctx context.Context, meter *progress, config Config) (fmt.Stringer, error) {
		return m.backUp(ctx, meter, config, about)
	})
}

// BeforeChange makes a backup before a risky change, which reason names in one word, such as "upgrade". It does
// so even without a schedule, and removes nothing. It waits for the maintenance lock, unless ctx carries the hold.
// A backup that lacks something is no error: see Made.Snapshot.Warnings.
func (m *Manager) BeforeChange(ctx context.Context, reason string) (Made, error) {
	ctx, release, err := m.takeTurn(ctx, "a backup")
	if err != nil {
		return Made{}, err
	}
	defer release()
	return m.backUp(ctx, &progress{}, m.settings(), store.About{Kind: string(Before), Reason: reason})
}

// takeTurn takes the maintenance lock and the turn, for work that is no job of ours. held also ends at Close.
func (m *Manager) takeTurn(ctx context.Context, purpose string) (held context.Context, release func(), err error) {
	ctx, unlock, err := m.jobs.Maintenance.Acquire(ctx, purpose)
	if err != nil {
		return nil, nil, err
	}
	held, cancel := context.WithCancelCause(ctx)
	detach := context.AfterFunc(m.lifetime, func() { cancel(errClosed) })
	m.turn.Lock()
	return held, func() { m.turn.Unlock(); detach(); cancel(nil); unlock() }, nil
}

// A creation is the state of one backup.
type creation struct {
	*Manager
	meter   *progress
	config  Config
	library Library
	store   *store.Store
	writer  *store.Writer
	about   store.About

	databases databases
	// found and captured are of the latest pass.
	found    *survey
	captured store.Captured
	made     Made
}

// backUp needs the maintenance lock and the turn.
func (m *Manager) backUp(ctx context.Context, meter *progress, config Config, about store.About) (Made, error) {
	c := &creation{Manager: m, meter: meter, config: config, library: m.libraryOf(config), about: about}
	began := time.Now()
	err := c.run(ctx)
	c.made.Took = time.Since(began)
	// A missing world is what many restores are for, and a cancelled backup says nothing about the next.
	if ctx.Err() == nil && (err == nil || Kind(about.Kind) != Before) {
		m.recordAttempt(Kind(about.Kind), err)
	}
	if err != nil {
		if Kind(about.Kind) != Before && !errors.Is(context.Cause(ctx), errClosed) {
			m.events.Publish(event.BackupFailed{Reason: err.Error()})
		}
		return Made{}, fmt.Errorf("no backup was made: %w", err)
	}
	if !c.made.Unchanged {
		m.events.Publish(event.BackupMade{Name: c.made.Snapshot.Name})
	}
	if loss := c.made.Snapshot.Loss; loss != "" && !c.made.Unchanged && about.Reason != afterShrinking {
		m.events.Publish(event.BackupAlert{Problem: describeLoss(c.made.Snapshot)})
	}
	m.announce(c.store, c.about.Server, c.made)
	return c.made, nil
}

func (c *creation) run(ctx context.Context) (err error) {
	if err := c.checkState(c.status()); err != nil {
		return err
	}
	c.noteCommand()
	if c.found, err = c.survey(ctx, c.config); err != nil {
		return err
	}
	if err := c.checkWorld(); err != nil {
		return err
	}
	if c.about.Server, err = c.library.claim(); err != nil {
		return err
	}
	if c.store, err = store.Create(ctx, c.library.dir); err != nil {
		return err
	}
	if err := c.checkRoom(ctx); err != nil {
		return err
	}
	if err := c.write(ctx); err != nil {
		return err
	}
	c.meter.start(phase{"tidying", 98, 98}, 0)
	c.tidy(ctx)
	c.meter.start(phase{"done", 100, 100}, 0)
	return nil
}

func (c *creation) checkState(status wrapper.Status) error {
	switch {
	case status.State != wrapper.Running && !status.State.Down():
		return fmt.Errorf("the server is %s; try again when it is running or stopped", status.State)
	case status.State.Down() && c.worldInUse():
		return errors.New("a server that mcsteward cannot reach has the world open")
	case status.State == wrapper.Running && c.cannotPauseSince != nil && c.cannotPauseSince.Equal(status.Since):
		return fmt.Errorf("save-off: %w", errNoSuchCommand)
	}
	return nil
}

// isProxy reports whether the folder is that of Velocity or BungeeCord, which have no worlds to save.
func (c *creation) isProxy() bool {
	return !exists(c.found.present[0].Path) && slices.ContainsFunc([]string{"velocity.toml", "modules.yml", "waterfall.yml"},
		func(name string) bool { return exists(filepath.Join(c.folder.Dir(), name)) })
}

// checkWorld refuses to back up a server without its main world. Before a change, the rest is still worth having.
func (c *creation) checkWorld() error {
	main := c.found.present[0]
	switch {
	case Kind(c.about.Kind) == Before || c.isProxy():
		return nil
	case exists(main.Path) && !isReachable(main.Path):
		return fmt.Errorf("%s is missing: it is a link to %s, which cannot be reached; is its disk mounted?", main.Name, resolveLinks(main.Path))
	case !exists(main.Path):
		return fmt.Errorf("%w at %s yet", errNoWorld, main.Path)
	case !slices.ContainsFunc(c.found.sources, func(s store.Source) bool { return s.Name == main.Name }):
		return fmt.Errorf("backups.exclude leaves out %s, the main world", main.Name)
	}
	return nil
}

// makeRoom fails unless so many more bytes fit above the reserve.
func (c *creation) makeRoom(bytes int64) error {
	free, err := c.freeSpace(c.library.dir)
	if err == nil && free-bytes < c.config.Reserve() {
		err = fmt.Errorf("%s is free, too little for a backup above the reserve of %s; free some space, or lower backups.reserveMiB",
			size(free), size(c.config.Reserve()))
	}
	return err
}

// checkRoom refuses a first backup that would not fit. How much a later one adds shows only as it is written.
func (c *creation) checkRoom(ctx context.Context) error {
	earlier, err := c.store.Snapshots()
	if err != nil {
		return err
	}
	if c.makeRoom(0) != nil {
		// A kill may have left data that no snapshot needs.
		_, _ = c.store.Sweep(ctx, func() error { return c.makeRoom(0) }) // The check below gives the cause.
	}
	if len(earlier) > 0 {
		return c.makeRoom(0)
	}
	var needed int64
	for _, source := range c.found.sources {
		if path.Ext(source.Name) == ".mca" {
			needed += source.Info.Size() * 2 / 3 // The rest is padding.
		} else if source.Info.Mode().IsRegular() {
			needed += source.Info.Size()
		}
	}
	free, err := c.freeSpace(c.library.dir)
	if err == nil && needed > free/2 && (c.config.Every > 0 || Kind(c.about.Kind) != Manual) {
		return fmt.Errorf("the first backup would take about %s, over half of the %s that is free; free some space, "+
			"set backups.dir to a larger disk, or leave something out with backups.exclude", size(needed), size(free))
	}
	return c.makeRoom(needed)
}

func (c *creation) write(ctx context.Context) (err error) {
	c.databases = databases{dir: c.library.dir, makeRoom: c.makeRoom, copied: map[string]bool{}, failed: map[string]error{}}
	c.writer, err = c.store.Begin(ctx, store.Options{
		Advance: c.meter.advance, CheckSpace: func() error { return c.makeRoom(0) }, Substitute: c.databases.substitute,
	})
	if err != nil {
		return err
	}
	defer c.writer.Close()
	removeTemporaries(c.library.dir)
	c.meter.start(phase{"writing", 1, 85}, c.found.bytes)
	for pass := 1; ; pass++ {
		began := time.Now()
		if err := c.capture(ctx); err != nil {
			return err
		}
		if err := c.writer.Flush(); err != nil {
			return err
		}
		if time.Since(began) < shortPass || pass == maxEarlyPasses {
			break
		}
		if c.found, err = c.survey(ctx, c.config); err != nil {
			return err
		}
	}
	if err := c.captureAtRest(ctx); err != nil {
		return err
	}
	c.meter.start(phase{"verifying", 95, 95}, 0)
	c.describe()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.made.Unchanged = c.isUnchanged(); c.made.Unchanged {
		c.made.Snapshot = c.writer.Earlier()[len(c.writer.Earlier())-1]
		return nil
	}
	c.made.Snapshot, err = c.writer.Commit(c.about)
	return err
}

// capture reads what has changed in c.found. If a database could not be copied whole, it goes again to take that one's log.
func (c *creation) capture(ctx context.Context) (err error) {
	for failed := -1; err == nil && failed < len(c.databases.failed); {
		failed = len(c.databases.failed)
		c.captured, err = c.writer.Capture(ctx, c.databases.fold(c.found.sources))
	}
	return err
}

// captureAtRest reads what has changed since the earlier passes, while the server leaves its worlds alone.
func (c *creation) captureAtRest(ctx context.Context) error {
	before := c.awaitSteadyState(ctx)
	if err := c.checkState(before); err != nil {
		return err
	}
	lastPass := func() (err error) {
		c.meter.start(phase{"writing the latest changes", 90, 90}, 0)
		if c.found, err = c.survey(ctx, c.config); err == nil {
			err = cmp.Or(c.checkWorld(), c.capture(ctx))
		}
		after := c.status()
		if err == nil && (after.LastExit != before.LastExit || after.State != before.State || after.State.Down() && c.worldInUse()) {
			return errors.New("the server started or stopped meanwhile, so the copy would not be consistent; try again")
		}
		return err
	}
	if before.State != wrapper.Running || c.isProxy() {
		return lastPass()
	}
	err := c.whileNotSaving(ctx, lastPass)
	if errors.Is(err, errSavingResumed) {
		err = c.whileNotSaving(ctx, lastPass)
	}
	if errors.Is(err, errNoSuchCommand) {
		c.cannotPauseSince = &before.Since
	}
	return err
}

// awaitSteadyState waits out a restart, which would otherwise waste a long first pass.
func (c *creation) awaitSteadyState(ctx context.Context) wrapper.Status {
	for deadline := time.Now().Add(settleTime); ; time.Sleep(100 * time.Millisecond) {
		status := c.status()
		if status.State == wrapper.Running || status.State.Down() || ctx.Err() != nil || time.Now().After(deadline) {
			return status
		}
	}
}

// isUnchanged reports whether a scheduled snapshot would only repeat the latest.
func (c *creation) isUnchanged() bool {
	earlier := c.writer.Earlier()
	if Kind(c.about.Kind) != Scheduled || len(earlier) == 0 || c.about.Loss != "" || c.isDamageKnown(c.store) {
		return false
	}
	latest := earlier[len(earlier)-1]
	// Every save moves the time in level.dat on. A real change in it waits a day at most.
	isOnlyTime := func(name string) bool {
		return c.made.SavingOff > 0 && time.Since(latest.Time).Abs() < day && slices.ContainsFunc(c.about.Worlds, func(w store.World) bool {
			return w.Level && (name == w.Name+"/level.dat" || name == w.Name+"/level.dat_old")
		})
	}
	return latest.Err == nil && latest.Server == c.about.Server && slices.Equal(latest.Warnings, c.about.Warnings) &&
		maps.Equal(latest.Linked, c.about.Linked) && len(slices.DeleteFunc(c.writer.Changed(), isOnlyTime)) == 0
}

// removeTemporaries removes what a kill has left of a database's copy, or of an earlier release's archive.
func removeTemporaries(dir string) {
	entries, _ := os.ReadDir(dir) // Then there is nothing to remove.
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // It only wastes space.
		}
	}
}
