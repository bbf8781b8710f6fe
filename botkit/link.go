package botkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// The pause between attempts to join doubles from firstPause. It grows
	// further when the server said no than when it could not be reached.
	firstPause       = 500 * time.Millisecond
	longestPause     = 10 * time.Second
	longestAfterNo   = 2 * time.Minute
	steadyConnection = 30 * time.Second
	// restartPatience is how long a call waits for a server that the bot was on to come back.
	restartPatience = 20 * time.Second
	// joinPatience is how long a call waits in all.
	joinPatience = 40 * time.Second
)

// link is how a bot's connection stands.
type link struct {
	// pilot is nil unless the bot is in the world.
	pilot   *action.Pilot
	joining bool
	// failure ended the latest attempt or connection, and failures counts those.
	failure  error
	failures int
	// joined says whether the bot has ever been in the world.
	joined bool
	// changed is closed when this link is out of date.
	changed chan struct{}
}

func (b *Bot) currentLink() link {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.link
}

func (b *Bot) changeLink(change func(*link)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.link)
	close(b.link.changed)
	b.link.changed = make(chan struct{})
}

// Presence returns the bot's latest snapshot, or else why it is not in the world. It never waits.
func (b *Bot) Presence() (*client.State, error) {
	switch now := b.currentLink(); {
	case now.pilot != nil:
		return now.pilot.Senses(action.Permissions{}).State, nil
	case now.failure != nil:
		return nil, now.failure
	}
	return nil, errors.New("joining")
}

// ready waits until the bot is in the world. A call makes the bot try at once,
// and gives up when that fails for a reason that waiting will not mend.
func (b *Bot) ready(ctx context.Context) (*action.Pilot, error) {
	if needed := b.fleet.config.Hooks.Needed; needed != nil {
		if err := needed(b.name); err != nil {
			return nil, err
		}
	}
	first := b.currentLink()
	// An action hears of a lost connection before the link does, and its caller may be back already.
	for ; first.pilot != nil && first.pilot.Closed(); first = b.currentLink() {
		select {
		case <-first.changed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	if first.pilot != nil {
		return first.pilot, nil
	}
	began, deadline := time.Now(), time.After(joinPatience)
	retry := time.NewTimer(0)
	defer retry.Stop()
	now := first
	for ; now.pilot == nil; now = b.currentLink() {
		restarting := now.joined && unreachable(now.failure) && time.Since(began) < restartPatience
		if now.failures > first.failures && !restarting {
			return nil, fmt.Errorf("%s cannot join: %w", b.name, now.failure)
		}
		select {
		case <-now.changed:
		case <-retry.C:
			b.joinNowUnless(now.joining)
			retry.Reset(firstPause)
		case <-deadline:
			return nil, fmt.Errorf("%s is still joining after %v; try again shortly", b.name, joinPatience)
		case <-b.ctx.Done():
			return nil, context.Cause(b.ctx)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return now.pilot, nil
}

func (b *Bot) joinNowUnless(joining bool) {
	if joining {
		return
	}
	select {
	case b.joinNow <- struct{}{}:
	default:
	}
}

// unreachable reports whether err is the network's, as opposed to a refusal.
func unreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.ErrClosedPipe)
}

// stayConnected joins, again and again, until the bot is removed.
func (b *Bot) stayConnected() {
	for pause := firstPause; ; pause *= 2 {
		began := time.Now()
		err := safe.Call("bot "+b.name, b.connect)
		before := b.currentLink()
		wasIn := before.pilot != nil
		b.changeLink(func(l *link) { l.pilot, l.joining, l.failure, l.failures = nil, false, err, l.failures+1 })
		if b.ctx.Err() != nil {
			return
		}
		switch {
		case wasIn && time.Since(began) > steadyConnection:
			pause = firstPause
		case wasIn || unreachable(err):
			pause = min(pause, longestPause)
		default:
			pause = min(pause, longestAfterNo)
		}
		if wasIn {
			slog.Info("bot left the game", "bot", b.name, "cause", err)
			b.Events.Note(err.Error())
		} else if !unreachable(err) && (before.failure == nil || before.failure.Error() != err.Error()) {
			slog.Warn("bot cannot join", "bot", b.name, "cause", err)
		}
		// The jitter keeps a whole fleet from connecting at once.
		retry := time.After(pause + rand.N(pause/4))
		if errors.Is(err, errSteppedOut) {
			retry = time.After(stepOutTime)
		} else if client.Displaced(err) {
			retry = nil // Rejoining unasked would throw the other one out in turn.
		}
		select {
		case <-retry:
		case <-b.joinNow:
		case <-b.ctx.Done():
			return
		}
		b.changeLink(func(l *link) { l.joining = true })
	}
}

// connect joins and plays until the connection ends, and returns why.
func (b *Bot) connect() error {
	session, err := b.dial()
	if err != nil {
		return b.explain(err)
	}
	var pilot *action.Pilot
	connection := client.New(session, client.Config{
		Sections: b.fleet.sections, TickOffset: b.tickOffset, Chat: &b.Chat, Events: &b.Events, Whispered: b.whispered, Heard: b.heard,
		Spawned: func() {
			if b.currentLink().joined {
				b.Events.Note("rejoined the server")
			}
			b.changeLink(func(l *link) { l.pilot, l.joining, l.failure, l.joined = pilot, false, nil, true })
		},
	})
	ctx, leave := context.WithCancelCause(b.ctx)
	defer leave(nil)
	support := b.support()
	support.IdleAwake, support.StepOut = b.fleet.idleAwake, func() { leave(errSteppedOut) }
	pilot = action.NewPilot(connection, support)
	if err = connection.Run(ctx, pilot); errors.Is(err, errSteppedOut) {
		return err
	}
	return b.explain(err)
}

func (b *Bot) explain(err error) error {
	if explain := b.fleet.config.Hooks.Explain; explain != nil && b.ctx.Err() == nil {
		return explain(b.name, err)
	}
	return err
}

func (b *Bot) dial() (*join.Session, error) {
	if err := b.fleet.checkName(b.name); err != nil {
		return nil, err
	}
	options := b.fleet.config.Join
	options.Name = b.name
	if prepare := b.fleet.config.Hooks.Prepare; prepare != nil {
		if err := prepare(b.ctx, b.name, &options); err != nil {
			return nil, err
		}
	}
	return join.Dial(b.ctx, options)
}

func (b *Bot) whispered(sender uuid.UUID, text string) bool {
	hook := b.fleet.config.Hooks.Whispered
	return hook != nil && hook(b.name, sender, text)
}

func (b *Bot) support() action.Support {
	hooks := b.fleet.config.Hooks
	support := action.Support{Workers: b.fleet.workers, Claims: &b.fleet.claims, Memory: &b.memory, Limit: b.fleet.limit, Reflexes: b.fleet.config.Reflexes}
	if hooks.Say != nil {
		support.Say = func(ctx context.Context, text string) error { return hooks.Say(ctx, b.name, text) }
	}
	if hooks.ExplainRefusal != nil {
		support.ExplainRefusal = func(dimension string, pos, spawn cube.Pos) string {
			return hooks.ExplainRefusal(b.name, dimension, pos, spawn)
		}
	}
	return support
}
