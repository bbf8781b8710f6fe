// Package edit changes saved worlds: it restores a box from a backup, and prunes chunks that were hardly visited.
// Planning only reads, so the game may be running. Each change is planned again once the server has stopped, and
// package backup puts its files in place.
package edit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
)

// longestStart bounds how long a job follows the server's start.
const longestStart = 10 * time.Minute

// Editor changes one server's worlds. It is safe for concurrent use.
type Editor struct {
	// Lifetime ends at the shutdown, and cancels the jobs.
	Lifetime context.Context
	Folder   *folder.Folder
	Reader   *world.Reader
	Backups  *backup.Manager
	// Server has no Supervisor if something else starts and stops the game.
	Server downtime.Server
	// ProtectedAreas returns those of the configuration.
	ProtectedAreas func() []action.Area
}

// Outcome is what surrounds a change: its backup, and the server's start.
type Outcome struct {
	backup.Edited
	// WasUp says that the server was stopped for it.
	WasUp bool
	// StartFailure says why the server is not running again, if it WasUp.
	StartFailure string
}

// Start runs work as a job, which may plan and then call RestoreBox or Prune.
func (e *Editor) Start(name, owner string, work func(context.Context, *job.Job) (fmt.Stringer, error)) *job.Job {
	return e.Server.Jobs.Start(e.Lifetime, job.Spec{Name: name, Owner: owner, Run: work})
}

// WouldStop reports whether a change would have to stop the server, and could.
func (e *Editor) WouldStop() bool {
	return e.Server.Supervisor != nil && !e.Server.Supervisor.Status().State.Down()
}

// change warns the players, stops the server, carries out what prepare returns, and starts the server again.
func (e *Editor) change(ctx context.Context, running *job.Job, purpose string, warn time.Duration,
	prepare func(context.Context, world.Progress) (backup.Edit, error),
) (outcome Outcome, err error) {
	edit := func(ctx context.Context) (backup.Edited, error) {
		return e.Backups.Edit(ctx, running, func(ctx context.Context) (backup.Edit, error) { return prepare(ctx, Reading(running)) })
	}
	if e.Server.Supervisor == nil {
		outcome.Edited, err = edit(ctx)
		return outcome, err
	}
	down, err := e.Server.Begin(ctx, running, purpose, warn)
	if err != nil {
		return outcome, fmt.Errorf("nothing was changed: %w", err)
	}
	defer down.Release()
	outcome.Edited, err = edit(down.Held)
	if outcome.WasUp = down.WasUp(); !outcome.WasUp || errors.Is(err, backup.ErrHalfDone) {
		return outcome, err
	}
	// A cancelled change must not leave the server down, but a shutdown must.
	starting, cancel := context.WithTimeout(e.Lifetime, longestStart)
	defer cancel()
	startErr := context.Cause(starting)
	if startErr == nil {
		running.Note("Starting the server.")
		startErr = down.Resume(starting)
	}
	if state := e.Server.Supervisor.Status().State; startErr != nil {
		outcome.StartFailure = startErr.Error()
	} else if state != wrapper.Running {
		outcome.StartFailure = "it is still " + string(state)
	}
	if err != nil && outcome.StartFailure != "" {
		err = fmt.Errorf("%w; and the server is not running again: %s", err, outcome.StartFailure)
	}
	return outcome, err
}

// Reading reports planning as the first percent of a job that goes on to write.
func Reading(running *job.Job) world.Progress {
	return func(p job.Progress) {
		running.SetProgress(job.Progress{Message: p.Message, Done: max(p.Done/max(p.Total, 1), running.Status().Progress.Done), Total: 100})
	}
}

// open opens a dimension on disk with nothing hidden, since a plan must see all that bears on it.
func (e *Editor) open(label string) (*world.Save, *world.Dimension, error) {
	save, err := e.Reader.Open(nil, nil)
	if err != nil {
		return nil, nil, err
	}
	d, err := save.Dimension(label)
	return save, d, err
}

// checkPermitted fails unless permits, which may be nil, allows every file of an edit.
func checkPermitted(files []backup.EditedFile, permits func(string) bool) error {
	for _, file := range files {
		if permits != nil && !permits(file.Name) {
			return world.ErrHidden
		}
	}
	return nil
}
