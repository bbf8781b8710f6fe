package client

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	dayTicks = 24_000
	// chunksPerTick is the most that a server grants.
	chunksPerTick = 64
	// keptColumns is how far from the bot a column is kept, a little over the longest view distance.
	keptColumns = 35
)

func (c *Client) handleLevel(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *sentColumn:
		c.loadColumn(packet)
	case *proto.ForgetLevelChunk:
		c.blocks.DropColumn(cube.ColumnPos{X: packet.X, Z: packet.Z})
		c.signs.setColumn(cube.ColumnPos{X: packet.X, Z: packet.Z}, nil)
	case *proto.BlockEntityData:
		if c.World.Loaded(packet.Pos) {
			c.signs.set(*packet)
		}
	case *proto.ChunkBatchFinished:
		c.write(&proto.ChunkBatchReceived{ChunksPerTick: chunksPerTick})
	case *proto.BlockUpdate:
		c.blocks.SetBlock(packet.Pos, packet.State)
		c.lastDig.mentioned = c.lastDig.mentioned || packet.Pos == c.lastDig.pos
	case *proto.SectionBlocksUpdate:
		changes := make([]world.Change, len(packet.Blocks))
		for i, update := range packet.Blocks {
			changes[i] = world.Change(update)
		}
		c.blocks.SetBlocks(changes)
	case *proto.BlockChangedAck:
		c.Acknowledged = max(c.Acknowledged, min(packet.Sequence, c.sequence))
	case *proto.SetDefaultSpawnPosition:
		c.Spawn = packet.Pos
	case *proto.GameEvent:
		c.gameEvent(packet)
	case *proto.UpdateTags:
		if packet.Tags["block"] != nil && packet.Tags["item"] != nil {
			c.recipes.base = c.Data.Rules(packet.Tags)
			c.applyRecipes()
		}
	default:
		return c.handleBorder(packet)
	}
	c.World = c.blocks.View()
	return true
}

func (c *Client) loadColumn(sent *sentColumn) {
	var signs []proto.BlockEntityData
	chunk := sent.known
	if chunk == nil {
		var err error
		if chunk, err = c.blocks.DecodeChunk(c.wire.conn.Codec(), sent.LevelChunk); err != nil {
			c.fail(fmt.Errorf("the server sent land that the bot cannot read: %w", err))
			return
		}
		// A Chunk holds no signs, so each bot has to read those for itself.
		if signs = sent.Signs; len(signs) == 0 && sent.frame != (world.Digest{}) {
			c.Sections.ShareChunk(sent.frame, chunk)
		}
	}
	c.blocks.SetChunk(chunk)
	c.signs.setColumn(chunk.Pos(), signs)
	c.arrival.lastColumn = c.Now
	const side = 2*keptColumns + 1
	if view := c.blocks.View(); view.ColumnCount() > side*(side+1) {
		centre := c.Body.Pos.Pos().Column()
		for pos := range view.Columns() {
			dx, dz := int64(pos.X)-int64(centre.X), int64(pos.Z)-int64(centre.Z)
			if max(dx, -dx, dz, -dz) > keptColumns {
				c.blocks.DropColumn(pos)
				c.signs.setColumn(pos, nil)
			}
		}
	}
}

func (c *Client) gameEvent(event *proto.GameEvent) {
	switch event.Event {
	case proto.ChangeGameMode:
		c.GameMode = GameMode(event.Value)
		c.Events.Note("game mode is now " + c.GameMode.String())
	case proto.WinGame:
		c.write(&proto.ClientCommand{Request: proto.RequestRespawn})
	case proto.StartRaining, proto.StopRaining:
		c.Raining = event.Event == proto.StartRaining
	case proto.RainLevel:
		c.Raining = event.Value > 0.2
	case proto.ThunderLevel:
		c.Thundering = event.Value > 0.9
	}
}

// clock is the time of day, which the server corrects now and then.
type clock struct {
	// id is that of the dimension's clock.
	id          int
	ticks, rate float64
	// age is the world's, as it was told at the bot's tick toldAt.
	age, toldAt int64
}

func (c *Client) followClock(packet proto.Packet) (handled bool) {
	update, ok := packet.(*proto.SetTime)
	if !ok {
		return false
	}
	// It comes every 20 ticks, even while the age is frozen, and out of turn when someone sets the time.
	passed := min(max(update.Age-c.clock.age, 0), 20)
	if passed == 0 && (c.ServerTicks == 0 || c.Now-c.clock.toldAt >= idleTicks) {
		passed = 20
	}
	if c.clock.age = update.Age; passed > 0 {
		c.ServerTicks, c.clock.toldAt = c.ServerTicks+passed, c.Now
	}
	for _, clock := range update.Clocks {
		if clock.ID == c.clock.id {
			c.clock.ticks, c.clock.rate = float64((clock.Ticks%dayTicks+dayTicks)%dayTicks), bounded(float64(clock.Rate), 0, dayTicks)
			c.DayTime = int64(c.clock.ticks)
		}
	}
	return true
}

func (c *Client) advanceTime() {
	c.Now++
	if c.clock.ticks += c.clock.rate; c.clock.ticks >= dayTicks {
		c.clock.ticks -= dayTicks
	}
	c.DayTime = int64(c.clock.ticks)
}
