// Package downtime warns the players, stops the server for a piece of work, and starts it again.
package downtime

import (
	"context"
	"errors"
	"time"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
)

// Server is a game server that mcsteward runs.
type Server struct {
	Supervisor *wrapper.Supervisor
	Jobs       *job.Registry
	Occupancy  players.Occupancy
}

// Downtime is a time in which the server is stopped and the maintenance lock held. The lock keeps a login from
// waking the server, but not a person from starting it: work on its files still belongs in Supervisor.WhileStopped.
type Downtime struct {
	// Held carries the maintenance lock, and ends with the context of Begin.
	Held context.Context
	// Before is how the server stood when it was stopped.
	Before wrapper.Status
	// Release gives up the lock. It may be called more than once.
	Release func()

	supervisor *wrapper.Supervisor
}

// Begin counts down for warn, or until nobody is online, takes the maintenance lock for purpose (such as
// "a restore") and stops the server. It returns once the server is down. A sleeping server stays asleep.
func (s Server) Begin(ctx context.Context, j *job.Job, purpose string, warn time.Duration) (*Downtime, error) {
	d := &Downtime{supervisor: s.Supervisor}
	for {
		var err error
		wasRunning := s.Supervisor.Status().State == wrapper.Running
		if wasRunning {
			d.Held, d.Release, err = s.Await(ctx, j, Notice{Action: wrapper.ActionRestart, Purpose: purpose, Warn: warn, WhenEmpty: warn > 0})
		} else {
			d.Held, d.Release, err = s.Jobs.Maintenance.Acquire(ctx, purpose)
		}
		if errors.Is(err, ErrRunEnded) {
			continue
		} else if err != nil {
			return nil, err
		}
		if d.Before = s.Supervisor.Status(); wasRunning || d.Before.State != wrapper.Running {
			break
		}
		d.Release() // It came up during the wait for the lock, so there may be players to warn.
	}
	if !d.Before.State.Down() {
		j.Note("Stopping the server.")
	}
	if !d.Before.Asleep {
		s.Supervisor.Stop()
	}
	// A stop has deadlines of its own, and the caller must know that it is over.
	s.Supervisor.AwaitDown(context.WithoutCancel(ctx))
	return d, nil
}

// WasUp reports whether the server was running, starting, or about to be started again.
func (d *Downtime) WasUp() bool {
	return d.Before.State == wrapper.Running || d.Before.State == wrapper.Starting || !d.Before.NextStart.IsZero()
}

// Resume releases the lock, since a start may make a backup first, and starts the server if it WasUp.
// It returns once the server has settled or ctx has ended. A start that fails gives a *wrapper.StartError.
func (d *Downtime) Resume(ctx context.Context) error {
	d.Release()
	if !d.WasUp() {
		return nil
	}
	_, err := d.supervisor.Control(ctx, wrapper.ActionStart, func(wrapper.Status) {})
	return err
}
