package botkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// Bot is one player. It joins, and joins again whenever it loses the server,
// until it is removed from its Fleet. Any goroutine may use it.
type Bot struct {
	// Chat holds what the bot has heard, and Events what has happened to it.
	Chat, Events client.Journal

	name       string
	fleet      *Fleet
	memory     action.Memory
	tickOffset time.Duration
	// unclaimed marks a bot that Rejoin brought back, and that nobody has spawned since.
	unclaimed atomic.Bool
	// ctx ends when the bot is removed; gone is closed once it has left.
	ctx     context.Context
	quit    context.CancelCauseFunc
	gone    chan struct{}
	joinNow chan struct{} // Asks for an attempt to join now.

	mu       sync.Mutex
	link     link
	job      *Job
	lastJob  *Job
	observed map[string]cursors // By caller.
}

// startBot makes a bot, under the fleet's lock. Until its first job, its reflexes keep to the permissions.
func startBot(fleet *Fleet, name string, permissions action.Permissions) *Bot {
	b := &Bot{
		name: name, fleet: fleet, tickOffset: client.TickOffset(len(fleet.bots)),
		gone: make(chan struct{}), joinNow: make(chan struct{}, 1),
		link: link{joining: true, changed: make(chan struct{})}, observed: map[string]cursors{},
	}
	b.memory.BindReflexes(permissions)
	b.memory.Saved = memory.Open(fleet.memoryFile(name))
	if hook := fleet.config.Hooks.SpawnProtection; hook != nil {
		b.memory.SpawnProtection = func() int { return hook(name) }
	}
	b.ctx, b.quit = context.WithCancelCause(context.Background())
	safe.Go("bot "+name, func() {
		defer close(b.gone)
		defer b.memory.Saved.Close()
		b.stayConnected()
		if removed := fleet.config.Hooks.Removed; removed != nil {
			removed(name)
		}
	})
	return b
}

// Name returns the bot's player name.
func (b *Bot) Name() string { return b.name }

// Senses returns the bot's latest snapshot, as the caller may see it. It waits
// only if the bot is not in the world.
func (b *Bot) Senses(ctx context.Context, caller Caller) (action.Senses, error) {
	pilot, err := b.ready(ctx)
	if err != nil {
		return action.Senses{}, err
	}
	return pilot.Senses(b.fleet.limit(caller.Permissions)), nil
}

// Survey is Senses for looking at the land: if the bot has just arrived
// somewhere, it waits the few ticks in which the land around it comes in.
func (b *Bot) Survey(ctx context.Context, caller Caller) (action.Senses, error) {
	pilot, err := b.ready(ctx)
	for err == nil {
		if senses := pilot.Senses(b.fleet.limit(caller.Permissions)); !senses.Loading {
			return senses, nil
		}
		select {
		case <-time.After(client.TickLength / 5):
		case <-ctx.Done():
			return action.Senses{}, context.Cause(ctx)
		}
		// Waiting for the next connection would never end on a server that drops each one.
		if now := b.currentLink(); now.pilot != pilot {
			err = fmt.Errorf("%s left the game before the land had loaded: %w", b.name, cmp.Or(now.failure, errRejoined))
		}
	}
	return action.Senses{}, err
}

var errRejoined = errors.New("it has rejoined, so try again")

// Do runs one action as a job and waits for it. If ctx ends first, the action
// is stopped. The report is nil if the bot never got to it.
func (b *Bot) Do(ctx context.Context, caller Caller, run func(*action.Actor) error) (*Report, error) {
	j, err := b.Start(caller, Work{Name: "action", Run: func(ctx context.Context, j *Job) (string, error) {
		_, err := j.Act(ctx, run)
		return "", err
	}})
	if err != nil {
		return nil, err
	}
	status := j.Wait(ctx)
	return status.Report, status.Err
}

// DoAside runs an action that needs neither legs nor hands, such as action.Say,
// beside whatever job the bot has.
func (b *Bot) DoAside(ctx context.Context, caller Caller, run func(*action.Actor) error) error {
	pilot, err := b.ready(ctx)
	if err == nil {
		_, err = pilot.Do(ctx, action.Task{Run: run, Owner: caller.Name, Permissions: b.fleet.limit(caller.Permissions), Aside: true})
	}
	return err
}

// Hush drops the lines of chat that still wait their turn, and returns how many:
// those of the caller of that name, or for "" everyone's.
func (b *Bot) Hush(caller string) int {
	if pilot := b.currentLink().pilot; pilot != nil {
		return pilot.Hush(caller)
	}
	return 0
}

// Start begins a job, which then runs until it is done or stopped.
func (b *Bot) Start(caller Caller, work Work) (*Job, error) {
	if err := caller.MayUseBot(b.name); err != nil {
		return nil, err
	}
	for {
		j, started, err := b.tryStart(caller, work)
		if started || err != nil {
			return j, err
		}
		if foreign := !caller.MayEnd(j); foreign || !work.Replace {
			return nil, &BusyError{Job: j, Foreign: foreign}
		}
		j.entry.Cancel(fmt.Errorf("%w: replaced by %s", ErrStopped, work.Name))
		<-j.Done()
	}
}

// tryStart returns the new job, or else the one that is in its way.
func (b *Bot) tryStart(caller Caller, work Work) (j *Job, started bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ctx.Err() != nil {
		return nil, false, context.Cause(b.ctx)
	}
	if b.job != nil {
		return b.job, false, nil
	}
	j = &Job{Name: work.Name, Bot: b.name, Caller: caller, bot: b}
	b.job, b.lastJob = j, j
	// Run must not see the job before it has its id.
	numbered := make(chan struct{})
	defer close(numbered)
	fleet := b.fleet // The registry keeps Forgotten, which must not keep a removed bot alive.
	j.entry = fleet.config.Jobs.Start(b.ctx, job.Spec{
		Name: work.Name, Owner: caller.Name,
		Run: func(ctx context.Context, _ *job.Job) (fmt.Stringer, error) {
			<-numbered
			defer b.release(j)
			result, err := work.Run(ctx, j)
			return job.Text(result), err
		},
		Forgotten: func(entry *job.Job) { fleet.jobs.Delete(entry.ID) },
	})
	j.ID = j.entry.ID
	fleet.jobs.Store(j.ID, j)
	return j, true, nil
}

// release frees the bot for its next job.
func (b *Bot) release(j *Job) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.job = nil
	j.mu.Lock()
	defer j.mu.Unlock()
	j.bot = nil
}

// Job returns the running job, or nil.
func (b *Bot) Job() *Job {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.job
}

// LastJob returns the job that was started last, or nil.
func (b *Bot) LastJob() *Job {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lastJob
}
