package upgrade

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/job"
)

// revert puts the old files back and, unless the record says OnlyFiles, all else that differs from the backup.
// The server is down, and ctx carries the maintenance lock. If it fails, the journal keeps the server from starting.
func (r *run) revert(ctx context.Context) error {
	r.job.Note("Putting everything back.")
	if err := r.enter(reverting); err != nil {
		return err
	}
	// From here on no start gets through, but one may have begun just before.
	if supervisor := r.Downtime.Supervisor; supervisor != nil && !supervisor.Status().State.Down() {
		r.halt(ctx)
	}
	err := r.Server.WhileStopped(func() error {
		if err := r.putBackFiles(); err != nil || r.record.OnlyFiles {
			return err
		}
		restored, err := r.Backups.RollBack(ctx, r.record.Backup)
		if err == nil && restored.What != "" {
			r.note("The old jars are back, and so is what has changed since the backup %s in: %s.", r.record.Backup, restored.What)
			if restored.Before != "" {
				r.note("What that replaced is in the backup %s.", restored.Before)
			}
			r.outcome.Notes = append(r.outcome.Notes, restored.Notes...)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("%w. The server stays down: %w", err, r.checkNoneUnfinished())
	}
	r.Backups.NoteJars()
	r.jarsCovered.Store(true)
	return r.dropJournal()
}

// Resume takes up a change that a kill or a shutdown cut short, as a job that
// also starts a supervised server. It reports whether there was one.
func (u *Upgrader) Resume(ctx context.Context) bool {
	open, err := u.readRecord(journalName)
	if err != nil {
		slog.Error(err.Error())
	}
	if open == nil {
		u.sweep()
		return false
	}
	slog.Warn("Taking up " + open.Title + ", which was cut short")
	_, err = u.begin(ctx, "resumed change", "", plainly, func(ctx context.Context, r *run) error {
		r.record, r.wasUp = *open, true
		return r.resume(ctx)
	})
	return err == nil
}

func (r *run) resume(ctx context.Context) error {
	ctx, release, err := r.Downtime.Jobs.Maintenance.Acquire(ctx, "an unfinished change")
	if err != nil {
		return err
	}
	defer release()
	r.removeHalfWritten()
	// The owner may have run the server without mcsteward since.
	played := r.playedSince(r.record.Since)
	switch r.record.Phase {
	case watching:
		r.record.Played = r.record.Played || played
		return r.try(ctx)
	case placing:
		r.record.OnlyFiles = true
	}
	r.outcome = Outcome{End: RolledBack, Title: r.record.Title, Backup: r.record.Backup, Converts: r.record.NewRelease != "", Fault: "mcsteward ended part-way"}
	if played && (r.outcome.Converts || !r.record.OnlyFiles) {
		r.note("The files may be a mix of old and new.")
		err = r.keep(KeptAfterPlay)
		release()
	} else {
		err = r.revert(context.WithoutCancel(ctx))
	}
	if err == nil {
		r.note("%s", r.resumeServer(ctx, true))
	}
	return err
}

// playedSince reports whether the game has saved a player since then.
func (u *Upgrader) playedSince(then time.Time) bool {
	present, err := worlds.Find(u.Folder)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{"playerdata", "players/data"}, func(name string) bool {
		entries, _ := os.ReadDir(filepath.Join(present[0].Path, name)) // A world has at most one of the two.
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			info, err := entry.Info()
			return err == nil && info.ModTime().After(then)
		})
	})
}

// Undo is the taking back of the last change that was kept.
type Undo struct {
	Title string
	// Backup was made at Began, just before the change.
	Backup string
	Began  time.Time
	// Converts tells that the whole server goes back to Backup. Otherwise only the files do.
	Converts bool
	// HasMods is as in Outcome.
	HasMods bool
	// Played tells that someone is known to have played since.
	Played bool
	// Returning are the files that come back, and Leaving those that go.
	Returning, Leaving []string

	record record
}

// PlanUndo works out how to take the last change back. It changes nothing.
func (u *Upgrader) PlanUndo() (Undo, error) {
	if err := u.CheckReady(); err != nil {
		return Undo{}, err
	}
	last, err := u.readRecord(lastName)
	if err != nil {
		return Undo{}, err
	} else if last == nil {
		return Undo{}, errors.New("there is no install or upgrade to take back; only the last one can be, and only once")
	}
	undo := Undo{Title: last.Title, Backup: last.Backup, Began: last.Began, Converts: last.NewRelease != "", HasMods: last.hasMods(), record: *last}
	undo.Played = last.Played || u.playedSince(last.Since) || u.Downtime.Supervisor != nil && u.Downtime.Occupancy.People() > 0
	for _, file := range last.Files {
		if file.Existed {
			undo.Returning = append(undo.Returning, file.Path)
		} else {
			undo.Leaving = append(undo.Leaving, file.Path)
		}
	}
	if undo.Converts {
		if _, err := u.Backups.Library().Find(last.Backup); err != nil {
			return Undo{}, fmt.Errorf("%s converted the world, and cannot be taken back without its backup: %w", last.Title, err)
		}
	} else if changed := u.changedSince(last); len(changed) > 0 {
		return Undo{}, fmt.Errorf("%s changed after %s, so that cannot be taken back as a whole; the old files are in the backup %s", brief.List(changed, 5), last.Title, last.Backup)
	}
	return undo, nil
}

// StartUndo begins to carry out a plan that has just been made, as Start does a change.
func (u *Upgrader) StartUndo(ctx context.Context, owner string, undo Undo, warn time.Duration, word Wording) (*job.Job, error) {
	return u.begin(ctx, "rollback", owner, word, func(ctx context.Context, r *run) error {
		r.record = undo.record
		r.record.OnlyFiles = !undo.Converts
		r.outcome = Outcome{End: Undone, Title: undo.Title, Backup: undo.Backup, Converts: undo.Converts}
		ctx, release, err := r.stop(ctx, "a rollback", warn)
		if err != nil {
			return unchanged(err)
		}
		defer release()
		if undo.HasMods && r.record.OnlyFiles {
			made, err := r.Backups.BeforeChange(ctx, "rollback")
			if err != nil {
				release()
				return fmt.Errorf("%w. %s", unchanged(err), r.resumeServer(ctx, r.wasUp))
			}
			r.note("A world loses the blocks and items that only the new mods had. With them, it is in the backup %s.", made.Snapshot.Name)
		}
		if err := r.revert(context.WithoutCancel(ctx)); err != nil {
			return err
		}
		if r.record.OnlyFiles {
			r.note("The old jars are back. Worlds, settings and plugins' data are left as they are; as they were before, they are in the backup %s.", undo.Backup)
		}
		r.note("%s", r.resumeServer(ctx, r.wasUp || r.failure != nil))
		return nil
	})
}
