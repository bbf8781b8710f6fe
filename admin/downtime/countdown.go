package downtime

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

// ErrRunEnded means that the server stopped for another reason during the wait.
var ErrRunEnded = fmt.Errorf("%w, since the server has stopped meanwhile", job.ErrCancelled)

// Notice says what players are told, and how long a stop waits for them.
type Notice struct {
	// Action is ActionStop or ActionRestart.
	Action wrapper.Action
	// Purpose names the work to whoever finds the maintenance lock taken, such as "a restore".
	Purpose string
	// Warn is the length of the countdown in chat.
	Warn time.Duration
	// WhenEmpty waits until nobody is online; with Warn, at most until the countdown ends.
	WhenEmpty bool
}

// delayed is a stop or restart that waits for a countdown, an empty server or the end of maintenance.
type delayed struct {
	Server
	Notice
	// warned is set once players have been told.
	warned bool
}

// Await returns when it is time to stop a server that is up, or fails with ErrRunEnded if it goes down first.
// It returns with the maintenance lock, which held carries, so that no backup is cut short.
func (s Server) Await(ctx context.Context, j *job.Job, notice Notice) (held context.Context, release func(), err error) {
	waiting, cancel := s.Supervisor.WhileUp(ctx, ErrRunEnded)
	defer cancel()
	d := &delayed{Server: s, Notice: notice}
	locked, unlock, err := d.await(waiting, j)
	if err != nil {
		if d.warned && !errors.Is(err, ErrRunEnded) {
			_ = d.tell(context.WithoutCancel(ctx), fmt.Sprintf("The %s is called off.", d.Action)) // It is off, whether or not they hear.
		}
		return nil, nil, err
	}
	// The hold must outlast this run of the server, and still end with ctx.
	held, end := context.WithCancelCause(context.WithoutCancel(locked))
	detach := context.AfterFunc(ctx, func() { end(context.Cause(ctx)) })
	return held, func() { detach(); end(nil); unlock() }, nil
}

func (d *delayed) await(ctx context.Context, j *job.Job) (held context.Context, release func(), err error) {
	for {
		if d.Warn > 0 {
			err = d.countDown(ctx, j)
		} else if d.WhenEmpty {
			j.Note("Waiting until no player is online.")
			_, err = d.wait(ctx, nil)
		}
		if err != nil {
			return nil, nil, err
		}
		busy := d.Jobs.Maintenance.Holder()
		if busy != "" {
			j.Note("Waiting for " + busy + " to end.")
		}
		if held, release, err = d.Jobs.Maintenance.Acquire(ctx, d.Purpose); err != nil {
			return nil, nil, err
		}
		if err := context.Cause(ctx); err != nil {
			release()
			return nil, nil, err
		}
		if busy == "" || d.Warn > 0 || !d.WhenEmpty || d.Occupancy.ConfirmEmpty(ctx) {
			return held, release, nil
		}
		release() // Someone has joined during the maintenance.
	}
}

func (d *delayed) countDown(ctx context.Context, j *job.Job) error {
	end, left := time.Now().Add(d.Warn), d.Warn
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
