package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
)

// A run is the state of one job. That job's goroutine owns it.
type run struct {
	*Upgrader
	job     *job.Job
	record  record
	outcome Outcome
	// wasUp tells that the server is to run afterwards, and wasAsleep that it was to run at the next login.
	wasUp, wasAsleep bool
	// failure is the diagnosis of a server that did not start before the change, or nil.
	failure []diagnose.Finding
}

func (r *run) note(format string, args ...any) {
	r.outcome.Notes = append(r.outcome.Notes, fmt.Sprintf(format, args...))
}

func unchanged(err error) error { return fmt.Errorf("nothing was changed: %w", err) }

func (r *run) apply(ctx context.Context, change Change) error {
	files, err := r.stage(ctx, change)
	if err != nil {
		return unchanged(err)
	}
	r.record = record{Title: change.Title, NewRelease: change.NewRelease}
	ctx, release, err := r.stop(ctx, "an "+change.Reason, change.Warn)
	if err != nil {
		return unchanged(err)
	}
	defer release()
	if err := r.Server.WhileStopped(func() error { return r.place(ctx, change.Reason, files) }); err != nil {
		if r.checkNoneUnfinished() != nil {
			return err
		}
		// The jars are the old ones, so this start may need a backup of its own, and that the lock.
		release()
		return fmt.Errorf("%w. %s", unchanged(err), r.resumeServer(ctx, r.wasUp))
	}
	_ = os.RemoveAll(r.path(stagingName)) // Going back may need the room. What stays is swept at the end.
	return r.try(ctx)
}

func (r *run) stage(ctx context.Context, change Change) ([]File, error) {
	dir := r.path(stagingName)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	files, err := change.Stage(ctx, r.job, dir)
	if err != nil {
		return nil, err
	}
	return r.checkFiles(files)
}

// stop returns with the server down and the maintenance lock in held.
func (r *run) stop(ctx context.Context, purpose string, warn time.Duration) (held context.Context, release func(), err error) {
	if r.Downtime.Supervisor == nil {
		return r.Downtime.Jobs.Maintenance.Acquire(ctx, purpose)
	}
	down, err := r.Downtime.Begin(ctx, r.job, purpose, cmp.Or(warn, DefaultWarning))
	if err != nil {
		return nil, nil, err
	}
	r.wasUp, r.wasAsleep = down.WasUp(), down.Before.Asleep
	if isFailing(down) {
		r.failure = r.diagnose(ctx)
	}
	return down.Held, down.Release, nil
}

func isFailing(down *downtime.Downtime) bool {
	before := down.Before
	return before.State != wrapper.Running && before.State != wrapper.Stopping && before.LastExit != nil && !before.LastExit.Cause.Clean()
}

// place makes the backup and puts the files in place. If it fails it has put the old ones back, or left the journal.
func (r *run) place(ctx context.Context, reason string, files []File) error {
	r.job.Note("Making a backup.")
	made, err := r.Backups.BeforeChange(ctx, reason)
	if err == nil {
		err = r.checkBackup(ctx, made.Snapshot)
	}
	if err != nil {
		return err
	}
	r.record.Backup, r.record.Began = made.Snapshot.Name, made.Snapshot.Time
	before, err := r.Doctor.Plugins.List(ctx)
	if err == nil {
		r.record.Worked = r.workedBefore(ctx, before)
		err = r.keepOldFiles(files)
	}
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	r.job.Note("Putting the files in place.")
	if err := r.enter(placing); err != nil {
		return err
	}
	if err = r.placeFiles(files); err == nil {
		r.excuseRemoved(context.WithoutCancel(ctx))
		err = r.enter(watching)
	}
	if err != nil {
		if stuck := r.putBackFiles(); stuck != nil {
			return errors.Join(err, stuck, r.checkNoneUnfinished())
		}
		return errors.Join(err, r.dropJournal())
	}
	return nil
}

// checkBackup refuses to convert a world that the backup does not hold.
func (r *run) checkBackup(ctx context.Context, snapshot store.Snapshot) error {
	for _, warning := range snapshot.Warnings {
		r.note("The backup is incomplete: %s", warning)
	}
	present, err := worlds.Find(r.Folder)
	if err != nil || r.record.NewRelease == "" {
		return err
	}
	notes, err := r.Backups.CheckConversion(ctx)
	if err != nil {
		return err
	}
	r.outcome.Notes = append(r.outcome.Notes, notes...)
	// A world may also be missing since it could not be read.
	for _, world := range present {
		isMain := slices.Contains([]string{present[0].Path, present[0].Path + "_nether", present[0].Path + "_the_end"}, world.Path)
		if isMain && worlds.HasLevel(world.Path) && !slices.ContainsFunc(snapshot.Worlds, func(w store.World) bool { return w.Name == world.Name }) {
			return fmt.Errorf("the backup does not hold %s, which the new release would convert for good. %s", world.Name, strings.Join(snapshot.Warnings, " "))
		}
	}
	return nil
}

// resumeServer starts the server if wanted, and says in a sentence how it stands then.
func (r *run) resumeServer(ctx context.Context, wanted bool) string {
	supervisor := r.Downtime.Supervisor
	if supervisor == nil || !wanted || r.isClosed() {
		return "The server is not running."
	}
	r.job.Note("Starting the server again.")
	if err := supervisor.Start(); err != nil && !errors.Is(err, wrapper.ErrAlreadyUp) {
		return fmt.Sprintf("The server was not started: %v.", err)
	}
	// The job may have been cancelled long ago, and should still tell how this start went.
	waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.longestStart)
	defer cancel()
	defer context.AfterFunc(r.lifetime, cancel)()
	switch status := supervisor.AwaitSettled(waiting); {
	case status.State == wrapper.Running:
		return "The server is running again."
	case status.State.Down():
		return fmt.Sprintf("The server does not start as it was before, either: %s.", status.LastExit)
	}
	return "The server is still starting."
}
