// Package client is one bot's connection in play. A reader decodes packets, a
// writer drains them, and one loop, at twenty ticks a second, owns all state.
// Everyone else reads immutable snapshots.
package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// TickLength is the time of one tick.
const TickLength = 50 * time.Millisecond

// Config is what a Client shares with its surroundings.
type Config struct {
	// Sections lets bots share equal parts of the world. It may be nil.
	Sections *world.Pool
	// TickOffset delays each tick from the instants at which bots without one tick.
	TickOffset time.Duration
	// Chat receives what the bot hears, and Events what happens to it.
	Chat, Events *Journal
	// Spawned is called on the loop once the bot is first in the world.
	Spawned func()
	// Whispered is called on the loop with each whisper, and keeps it out of Chat by returning true.
	Whispered func(sender uuid.UUID, text string) (consumed bool)
	// Heard, if set, is called on the loop with each entry of Chat.
	Heard func(Entry)
}

// Pilot decides what the bot does. The loop calls its methods.
type Pilot interface {
	// Steer is called once a tick, and returns the keys to hold. While it is
	// not busy and nothing happens, the loop leaves most ticks out.
	Steer() (input physics.Input, busy bool)
	// Interrupt says that the bot has died or left its world.
	Interrupt(cause error)
	// Close says that the connection has ended.
	Close(cause error)
}

// Client is one connection. Snapshot and Wake may be called from any
// goroutine. All else belongs to the loop, which includes the Pilot.
type Client struct {
	State
	Config

	published published
	wake      chan struct{}

	session *join.Session
	pilot   Pilot
	// wire is nil while the connection is not in play.
	wire *wire
	// failure ends the connection at the next chance.
	failure error

	blocks      *world.World
	entities    entityIndex
	arrival     arrival
	sent        sentMotion
	clock       clock
	border      border
	sequence    int
	probes      probes
	lastDig     lastDig
	lastClicked cube.Pos
	recipes     recipeChanges
	unackedChat int
}

// New returns a client that takes over the session when it is run.
func New(session *join.Session, config Config) *Client {
	c := &Client{Config: config, session: session, wake: make(chan struct{}, 1)}
	c.adoptSession()
	return c
}

// adoptSession starts afresh, as the server does after configuration.
func (c *Client) adoptSession() {
	release := c.session.Release()
	if c.session.Tags != nil || c.Data != release {
		c.recipes.base = release.Rules(c.session.Tags)
		c.session.Tags = nil // Rules holds what matters of them, shared with other bots.
	}
	c.Profile, c.Data, c.Registries = c.session.Profile, release, c.session.Registries
	c.Inventory, c.Screens = inventory.New(release), Screens{}
	c.forgetRecipes()
	c.Players, c.blocks = nil, nil
	c.sequence, c.Acknowledged, c.unackedChat = 0, 0, 0
	c.arrival.await(c.Now)
}

// Run plays until ctx ends or the connection does, and returns why. It leaves no goroutine behind.
func (c *Client) Run(ctx context.Context, pilot Pilot) error {
	c.pilot = pilot
	err := safe.Call("bot "+c.Name, func() error { return c.playAcrossServers(ctx) })
	_ = c.session.Conn.Close() // It may be closed already.
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if c.arrival.spawned {
		err = fmt.Errorf("lost the connection: %w", err)
	}
	pilot.Close(err)
	return err
}

// playAcrossServers follows the server through reconfigurations and transfers.
func (c *Client) playAcrossServers(ctx context.Context) error {
	for {
		err := c.play(ctx)
		if errors.Is(err, errReconfigure) {
			err = c.outsidePlay(errors.New("the server moved the bot to another world"), func() error { return c.session.Reconfigure(ctx) })
		}
		if transfer, ok := errors.AsType[*join.TransferError](err); ok {
			_ = c.session.Conn.Close() // The next server is joined even if this fails.
			err = c.outsidePlay(transfer, func() error {
				session, err := transfer.Follow(ctx)
				if err == nil {
					c.session = session
				}
				return err
			})
		}
		if err != nil {
			return err
		}
		c.adoptSession()
	}
}

// outsidePlay runs a step such as configuration. Meanwhile tasks wait, and can be stopped.
func (c *Client) outsidePlay(why error, step func() error) error {
	c.leaveWorld(why)
	c.probes.restart()
	done := make(chan error, 1)
	safe.Go("joining", func() { done <- safe.Call("joining", step) })
	for ticks := time.Tick(TickLength); ; {
		select {
		case err := <-done:
			return err
		case <-ticks:
			c.pilot.Steer()
		}
	}
}

// Displaced reports whether err says that someone else logged in under the bot's name.
func Displaced(err error) bool {
	kick, ok := errors.AsType[*join.KickError](err)
	return ok && kick.Reason.String() == proto.Translate("multiplayer.disconnect.duplicate_login").String()
}

// Wake makes an idle loop run its next tick.
func (c *Client) Wake() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Send queues a packet for the end of this tick. Outside play it does nothing.
func (c *Client) Send(packet proto.Packet) {
	if c.wire != nil {
		c.write(packet)
	}
}

func (c *Client) write(packets ...proto.Packet) { c.fail(c.wire.conn.Write(packets...)) }
