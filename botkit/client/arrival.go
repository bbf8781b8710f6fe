package client

import (
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// arrivalTicks bounds the wait for a position and the land there.
	arrivalTicks = 30 * 20
	// Loading ends when the land within loadedRadius has come, when none has
	// come for quietTicks, or after loadingTicks.
	loadedRadius = 64
	quietTicks   = 10
	loadingTicks = 100
	// deathReportTicks delays the report of a death until the server has sent the emptied inventory.
	deathReportTicks = 2
	respawnTicks     = 40
)

// ErrDied is wrapped by the error of an action during which the bot died.
var ErrDied = errors.New("the bot died")

// Death is the error of an action during which the bot died. It wraps ErrDied.
type Death struct {
	Pos       cube.Pos
	Dimension string
	Cause     string
	// Drops are the items that appeared at the bot as it died.
	Drops []uuid.UUID
	// Inventory is as it was when the server told of the death.
	Inventory inventory.Inventory
}

func (d *Death) Error() string {
	return fmt.Sprintf("%v at %v in %s (%s); it respawns by itself, and what it dropped lies there for five minutes", ErrDied, d.Pos, d.Dimension, d.Cause)
}

func (d *Death) Unwrap() error { return ErrDied }

// Crossing is the error of an action during which the server took the bot to another dimension.
type Crossing struct{ From, To string }

func (c *Crossing) Error() string {
	return fmt.Sprintf("the bot has passed from %s into %s", c.From, c.To)
}

// arrival follows a bot into the world: at a join, a respawn or a change of dimension.
type arrival struct {
	// awaited holds from leaving one world until the next has come; placed once the bot has a position there.
	awaited, placed bool
	// spawned says whether the bot has ever arrived.
	spawned bool
	// since is the tick at which the wait or the loading began, and lastColumn that of the latest column.
	since, lastColumn int64

	dead       bool
	diedAt     int64
	deathCause string
	// diedWith is the inventory at diedAt.
	diedWith *inventory.Inventory
}

func (a *arrival) await(now int64) { *a = arrival{awaited: true, spawned: a.spawned, since: now} }

func (c *Client) login(packet *proto.Login) {
	if c.blocks != nil { // A proxy has switched servers.
		c.leaveWorld(errors.New("the server moved the bot to another world"))
		c.forgetRecipes()
	}
	c.probes.restart()
	c.EntityID, c.SignedChatOnly = packet.Entity, packet.EnforcesSecureChat
	c.forgetBody()
	c.enter(packet.SpawnInfo, true)
	c.write(c.session.Settings()) // Some servers read the view distance only in play.
	c.sent.firstMove = firstMoveAwaited
	c.sent.input, c.sent.sprinting = physics.Input{}, false
}

func (c *Client) respawn(packet *proto.Respawn) {
	died, moved := c.arrival.dead, packet.Dimension != c.Dimension
	switch {
	case died:
		c.reportDeath()
	case moved:
		c.leaveWorld(&Crossing{From: c.Dimension, To: packet.Dimension})
	}
	if !packet.KeepAttributes {
		c.forgetBody()
	}
	c.Inventory.Close()
	c.Screens.Dismiss()
	c.write(&proto.SetCarriedItem{Slot: c.Inventory.Selected()}) // A death resets the server's choice, unannounced.
	// A server does not tell a dead player which columns to forget.
	c.enter(packet.SpawnInfo, died || moved)
	if !packet.KeepEntityData {
		c.sent.input, c.sent.sprinting = physics.Input{}, false
	}
}

func (c *Client) forgetBody() {
	old := c.Body
	c.Body = physics.NewBody(old.Pos)
	if c.MayFly { // The abilities come before the respawn.
		c.Body.Flying, c.Body.Stats.FlySpeed = old.Flying, old.Stats.FlySpeed
	}
	c.Health, c.Food, c.Air = FullHealth, FullFood, FullAir
	c.OnFire, c.Sleeping, c.UsingItem, c.LastHurt = false, false, false, Hurt{By: proto.NoEntity}
	c.Attributes = defaultAttributes()
}

func (c *Client) enter(spawn proto.SpawnInfo, newWorld bool) {
	dimension, err := c.Registries.Dimension(spawn.DimensionType)
	if err != nil {
		c.fail(err)
		return
	}
	if newWorld {
		c.blocks = world.New(c.Data, dimension.MinY, dimension.Height, c.Sections)
		c.World, c.signs = c.blocks.View(), signIndex{}
		c.forgetEntities()
		c.Raining, c.Thundering, c.border = false, false, border{}
	}
	c.Dimension, c.Skylit, c.clock.id = spawn.Dimension, dimension.Skylit, dimension.Clock
	c.Body.Stats.FastLava, c.SeedHash = dimension.FastLava, spawn.HashedSeed
	c.GameMode, c.Vehicle, c.Effects, c.Playing = spawn.GameMode, proto.NoEntity, nil, false
	c.arrival.await(c.Now)
}

// leaveWorld ends whatever the bot was doing where it was.
func (c *Client) leaveWorld(why error) {
	if c.Playing {
		c.Events.Note(why.Error())
		c.pilot.Interrupt(why)
	}
	c.Playing = false
	c.arrival.await(c.Now)
}

// checkPlaced begins play once the bot has a position and the land there.
func (c *Client) checkPlaced() {
	a := &c.arrival
	if !a.awaited || !a.placed || a.dead || !c.World.Loaded(c.Body.Pos.Pos()) {
		return
	}
	c.write(&proto.PlayerLoaded{})
	a.awaited, c.Playing = false, true
	c.beginLoading()
	if c.probes.asked == 0 {
		c.Probe()
	}
	if !a.spawned {
		a.spawned = true
		c.publish()
		c.Spawned()
	}
}

func (c *Client) beginLoading() {
	c.Loading, c.arrival.since, c.arrival.lastColumn = true, c.Now, c.Now
}

// checkArrival does the part of arriving and dying that depends on time.
func (c *Client) checkArrival() {
	switch a := &c.arrival; {
	case a.dead:
		if (c.Now-a.diedAt)%respawnTicks == deathReportTicks {
			c.reportDeath()
			c.write(&proto.ClientCommand{Request: proto.RequestRespawn})
		}
		if c.Now-a.diedAt > arrivalTicks {
			c.fail(errors.New("the server does not let the bot respawn"))
		}
	case a.awaited && c.Now-a.since > arrivalTicks:
		missing := "the land around the bot"
		if !a.placed {
			missing = "the bot's position"
		}
		c.fail(fmt.Errorf("stalled while spawning: the server has not sent %s in %d s", missing, arrivalTicks/20))
	case c.Loading && !a.awaited:
		c.Loading = c.Now-a.lastColumn < quietTicks && c.Now-a.since < loadingTicks && !c.LoadedAround(loadedRadius)
	}
}

// die notes a death. A server reports each twice: once with its cause, and once as zero health.
func (c *Client) die(cause string) {
	a := &c.arrival
	if !a.dead {
		a.dead, a.diedAt, a.deathCause = true, c.Now, "cause unknown"
		a.diedWith = new(c.Inventory)
		c.Playing, c.Health = false, 0
	}
	if cause != "" && a.deathCause != "" {
		a.deathCause = fmt.Sprintf("%.200q", cause)
	}
}

// reportDeath reports the death, once.
func (c *Client) reportDeath() {
	if c.arrival.deathCause == "" {
		return
	}
	err := &Death{Pos: c.Body.Pos.Pos(), Dimension: c.Dimension, Cause: c.arrival.deathCause, Drops: c.deathDrops(), Inventory: *c.arrival.diedWith}
	c.arrival.deathCause = ""
	c.Events.Note(err.Error())
	c.pilot.Interrupt(err)
}

// deathDrops allows for servers that drop the items just before they tell of the death, and for a body that was moving fast.
func (c *Client) deathDrops() (drops []uuid.UUID) {
	const reach, most = 5, 128
	for _, e := range c.Entities {
		if e.Type.Is(gamedata.DroppedItem) && e.Since >= c.arrival.diedAt-1 && e.Pos.Distance(c.Body.Pos) < reach && len(drops) < most {
			drops = append(drops, e.UUID)
		}
	}
	return drops
}
