package commands

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// emptyCheck is how often a waiting stop looks at the players that the log has shown.
	emptyCheck = 250 * time.Millisecond
	// recount is the least time between asking the server itself, which writes to its log.
	recount = time.Minute
)

// reminders are the times before the end at which players are told again.
var reminders = []time.Duration{
	time.Hour, 30 * time.Minute, 15 * time.Minute, 10 * time.Minute, 5 * time.Minute, 2 * time.Minute,
	time.Minute, 30 * time.Second, 10 * time.Second, 5 * time.Second,
}

var errRunEnded = fmt.Errorf("%w, since the server has stopped meanwhile", job.ErrCancelled)

// delayed is a stop or restart that waits for a countdown, an empty server or the end of maintenance.
type delayed struct {
	Control
	controlArgs
	// warned is set once players have been told.
	warned bool
}

func (d *delayed) run(ctx context.Context, j *job.Job) (fmt.Stringer, error) {
	waiting, cancel := d.Supervisor.WhileUp(ctx, errRunEnded)
	defer cancel()
	release, err := d.await(waiting, j)
	if err != nil {
		if d.warned && !errors.Is(err, errRunEnded) {
			_ = d.tell(context.WithoutCancel(ctx), fmt.Sprintf("The %s is called off.", d.Action)) // It is off, whether or not they hear.
		}
		return nil, fmt.Errorf("there was no %s: %w", d.Action, err)
	}
	defer release()
	j.Note(fmt.Sprintf("The %s has begun, and can no longer be called off.", d.Action))
	ctx, done := context.WithTimeout(ctx, longestRestart)
	defer done()
	return d.act(ctx, d.Action, j.SetProgress)
}

// await returns when it is time to act, and then holds the maintenance lock, so that no backup is cut short.
func (d *delayed) await(ctx context.Context, j *job.Job) (release func(), err error) {
	for {
		if d.Warn.Duration > 0 {
			err = d.countDown(ctx, j)
		} else if d.WhenEmpty {
			j.Note("Waiting until no player is online.")
			_, err = d.wait(ctx, nil)
		}
		if err != nil {
			return nil, err
		}
		busy := d.Jobs.Maintenance.Holder()
		if busy != "" {
			j.Note("Waiting for " + busy + " to end.")
		}
		if _, release, err = d.Jobs.Maintenance.Acquire(ctx, "a "+string(d.Action)); err != nil {
			return nil, err
		}
		if err := context.Cause(ctx); err != nil {
			release()
			return nil, err
		}
		if busy == "" || d.Warn.Duration > 0 || !d.WhenEmpty || d.Occupancy.ConfirmEmpty(ctx) {
			return release, nil
		}
		release() // Someone has joined during the maintenance.
	}
}

func (d *delayed) countDown(ctx context.Context, j *job.Job) error {
	end, left := time.Now().Add(d.Warn.Duration), d.Warn.Duration
	verb := map[wrapper.Action]string{wrapper.ActionStop: "stops", wrapper.ActionRestart: "restarts"}[d.Action]
	for left > 0 {
		text := fmt.Sprintf("The server %s in %s.", verb, inWords(left))
		j.Note(text)
		d.warned = true
		if err := d.tell(ctx, text); err != nil && ctx.Err() == nil {
			j.Note("The players may not have been told: " + err.Error())
		}
		left = nextReminder(left)
		if empty, err := d.wait(ctx, time.After(time.Until(end)-left)); empty || err != nil {
			return err
		}
	}
	return nil
}

func nextReminder(left time.Duration) time.Duration {
	for _, reminder := range reminders {
		if reminder < left {
			return reminder
		}
	}
	return 0
}

// wait returns at the deadline or, with WhenEmpty, once the server is empty.
func (d *delayed) wait(ctx context.Context, deadline <-chan time.Time) (empty bool, err error) {
	var asked time.Time
	for check := time.Tick(emptyCheck); ; {
		if d.WhenEmpty && d.Occupancy.People() > 0 {
			asked = time.Time{}
		} else if d.WhenEmpty && time.Since(asked) > recount {
			if asked = time.Now(); d.Occupancy.ConfirmEmpty(ctx) {
				return true, nil
			}
		}
		select {
		case <-check:
		case <-deadline:
			return false, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// tell shows our own words to everyone. It uses say, which every flavour of game server has.
func (d *delayed) tell(ctx context.Context, text string) error {
	_, err := d.Supervisor.Run(ctx, "say "+text, console.Options{Timeout: 3 * time.Second})
	return err
}

func inWords(left time.Duration) string {
	count, unit := left.Round(time.Second)/time.Second, "second"
	if left%time.Hour == 0 {
		count, unit = left/time.Hour, "hour"
	} else if left%time.Minute == 0 || left > 5*time.Minute {
		count, unit = left/time.Minute, "minute"
	}
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", count, unit)
}
