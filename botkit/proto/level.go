package proto

import (
	"bytes"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// LevelChunk is a column of blocks. Its heightmaps and light are not kept.
type LevelChunk struct {
	X, Z int32
	// Data holds the sections from the bottom up; see Codec.ReadSection. Some
	// releases pad it, so the dimension's height says how many there are.
	Data []byte
	// LitSections is for writing: so many sections from the bottom get full
	// sky light. A person's client shows the others dark; bots need none.
	LitSections int
	// Signs are those of its block entities that have a sign's text.
	Signs []BlockEntityData
}

func (p *LevelChunk) layout(w *wire) {
	w.int32(&p.X)
	w.int32(&p.Z)
	w.heightmaps()
	w.bytes(&p.Data)
	w.signsOfColumn(p)
	if !w.writing {
		w.ignoreRest()
		return
	}
	w.fullSkyLight(p.LitSections)
}

func (w *wire) heightmaps() {
	switch {
	case w.protocol >= v1_21_5:
		for range w.count(0) {
			w.number(0)
			w.take(8 * w.count(0))
		}
	case w.writing:
		w.nbt(new(nbt.Compound()))
	default:
		w.skipNBT()
	}
}

func (w *wire) fullSkyLight(sections int) {
	const nibbleArraySize = 2048
	mask := make([]byte, (sections+1+63)/64*8)
	for i := 1; i <= sections; i++ { // Bit 0 is the section below the world.
		mask[i/8] |= 1 << (i % 8)
	}
	w.writeBitSet(mask)
	w.padding(3) // three empty masks: block light, dark sky, dark blocks
	w.number(sections)
	lit := bytes.Repeat([]byte{0xFF}, min(sections, 1)*nibbleArraySize)
	for range sections {
		w.bytes(&lit)
	}
	w.number(0) // block light
}

// writeBitSet takes whole little-endian longs.
func (w *wire) writeBitSet(mask []byte) {
	used := bytes.TrimRight(mask, "\x00")
	if w.protocol >= v26_3 {
		w.bytes(&used)
		return
	}
	for long := range w.number((len(used) + 7) / 8) {
		for i := 7; i >= 0; i-- {
			w.byte(&mask[8*long+i])
		}
	}
}

func (w *wire) skipBitSet() {
	if w.protocol >= v26_3 {
		skipBytes(w)
	} else {
		w.take(8 * w.count(0))
	}
}

// ForgetLevelChunk unloads a column.
type ForgetLevelChunk struct{ X, Z int32 }

func (p *ForgetLevelChunk) layout(w *wire) {
	w.int32(&p.Z)
	w.int32(&p.X)
}

// SetChunkCacheCenter names the column that the player is in.
type SetChunkCacheCenter struct{ X, Z int32 }

func (p *SetChunkCacheCenter) layout(w *wire) {
	varInt(w, &p.X)
	varInt(w, &p.Z)
}

// SetChunkCacheRadius changes the server's view distance, in chunks.
type SetChunkCacheRadius struct{ Radius int }

func (p *SetChunkCacheRadius) layout(w *wire) { w.varInt(&p.Radius) }

// ChunkBatchStart precedes a batch of columns.
type ChunkBatchStart struct{ empty }

// ChunkBatchFinished ends a batch; more come only after ChunkBatchReceived.
type ChunkBatchFinished struct{ Size int }

func (p *ChunkBatchFinished) layout(w *wire) { w.varInt(&p.Size) }

// ChunkBatchReceived asks for a rate, of which the server grants at most 64.
type ChunkBatchReceived struct{ ChunksPerTick float32 }

func (p *ChunkBatchReceived) layout(w *wire) { w.float32(&p.ChunksPerTick) }

// BlockUpdate sets one block.
type BlockUpdate struct {
	Pos   cube.Pos
	State gamedata.State
}

func (p *BlockUpdate) layout(w *wire) {
	w.pos(&p.Pos)
	varInt(w, &p.State)
}

// SectionBlocksUpdate sets blocks that all lie in one section. Positions are absolute.
type SectionBlocksUpdate struct{ Blocks []BlockUpdate }

func (p *SectionBlocksUpdate) layout(w *wire) {
	var section int64
	if len(p.Blocks) > 0 {
		section = packSection(p.Blocks[0].Pos)
	}
	w.int64(&section)
	origin := cube.Pos{X: int(section>>42) << 4, Y: int(section<<44>>44) << 4, Z: int(section<<22>>42) << 4}
	list(w, &p.Blocks, func(w *wire, b *BlockUpdate) {
		packed := int64(b.State)<<12 | int64(b.Pos.X&15<<8|b.Pos.Z&15<<4|b.Pos.Y&15)
		w.varLong(&packed)
		store(w, b, BlockUpdate{origin.Offset(int(packed>>8&15), int(packed&15), int(packed>>4&15)), gamedata.State(packed >> 12)})
		if int64(b.State) != packed>>12 || packSection(b.Pos) != section {
			w.failf("the block at %v is outside the section, or its state out of range", b.Pos)
		}
	})
}

func packSection(p cube.Pos) int64 {
	return int64(p.X>>4)<<42 | int64(p.Z>>4)&0x3FFFFF<<20 | int64(p.Y>>4)&0xFFFFF
}

// BlockChangedAck gives the highest sequence handled, even if it was refused.
type BlockChangedAck struct{ Sequence int }

func (p *BlockChangedAck) layout(w *wire) { w.varInt(&p.Sequence) }

// Event is the kind of a GameEvent.
type Event byte

// The events that concern a bot.
const (
	NoRespawnBlock Event = 0
	StartRaining   Event = 1
	StopRaining    Event = 2
	// ChangeGameMode has the mode as its value.
	ChangeGameMode Event = 3
	// WinGame shows the credits, which end with RequestRespawn.
	WinGame Event = 4
	// RainLevel and ThunderLevel have values from 0 to 1.
	RainLevel    Event = 7
	ThunderLevel Event = 8
	// ChunksLoadStart precedes the columns after Login and Respawn.
	ChunksLoadStart Event = 13
)

// GameEvent is a change of weather, game mode or the like.
type GameEvent struct {
	Event Event
	Value float32
}

func (p *GameEvent) layout(w *wire) {
	w.byte((*byte)(&p.Event))
	w.float32(&p.Value)
}

// Clock is a count of ticks of which every 24,000 make a day.
type Clock struct {
	// ID is one in the registry world_clock. Before 26.1 there is only clock 0.
	ID    int
	Ticks int64
	// Rate is how far it goes in a game tick: usually 1, or 0 when stopped.
	Rate float32
}

// SetTime gives the world's age in ticks, and the clocks that need correcting.
// To write it for any release, list the dimension's clock first.
type SetTime struct {
	Age    int64
	Clocks []Clock
}

func (p *SetTime) layout(w *wire) {
	w.int64(&p.Age)
	if w.protocol >= v26_1 {
		list(w, &p.Clocks, func(w *wire, c *Clock) {
			w.varInt(&c.ID)
			w.varLong(&c.Ticks)
			w.padding(4) // part of a tick
			w.float32(&c.Rate)
		})
		return
	}
	clock := Clock{Ticks: p.Age, Rate: 1}
	if len(p.Clocks) > 0 {
		clock = p.Clocks[0]
	}
	w.dayTime(&clock)
	store(w, &p.Clocks, []Clock{clock})
}

func (w *wire) dayTime(c *Clock) {
	running := c.Rate != 0
	if w.protocol >= v1_21_2 {
		w.int64(&c.Ticks)
		w.bool(&running)
	} else {
		if !running { // A stopped clock is negative.
			c.Ticks = -max(c.Ticks, 1)
		}
		w.int64(&c.Ticks)
		c.Ticks, running = max(c.Ticks, -c.Ticks), c.Ticks >= 0
	}
	if c.Rate = 0; running {
		c.Rate = 1
	}
}

// SetDefaultSpawnPosition gives the world's spawn, the centre of spawn protection.
type SetDefaultSpawnPosition struct{ GlobalPos }

func (p *SetDefaultSpawnPosition) layout(w *wire) {
	if w.protocol >= v1_21_9 {
		w.globalPos(&p.GlobalPos)
		w.padding(4 + 4) // yaw and pitch
		return
	}
	store(w, &p.Dimension, "overworld")
	w.pos(&p.Pos)
	w.padding(4) // yaw
}

// ChangeDifficulty gives the difficulty, from 0 (peaceful) to 3 (hard).
type ChangeDifficulty struct {
	Difficulty int
	Locked     bool
}

func (p *ChangeDifficulty) layout(w *wire) {
	w.varInt(&p.Difficulty) // A byte before 1.21.6, which is the same for these values.
	w.bool(&p.Locked)
}

// Explode is an explosion. Its particles and sound are not kept.
type Explode struct {
	Centre cube.Vec
	// Knockback adds to the player's velocity.
	Knockback cube.Vec
	// Destroyed is filled only on 1.21 and 1.21.1. Block updates follow on every release.
	Destroyed []cube.Pos
}

func (p *Explode) layout(w *wire) {
	w.vec(&p.Centre)
	if w.protocol < v1_21_2 || w.protocol >= v1_21_9 {
		w.float32(new(float32(3))) // radius
	}
	if w.protocol >= v1_21_9 {
		w.padding(4) // number of blocks
	}
	if w.protocol < v1_21_2 {
		list(w, &p.Destroyed, p.offset)
		w.vec32(&p.Knockback)
	} else if w.flag(p.Knockback != cube.Vec{}) {
		w.vec(&p.Knockback)
	}
	if w.writing {
		w.explosionEffects()
	} else {
		w.ignoreRest()
	}
}

func (p *Explode) offset(w *wire, block *cube.Pos) {
	centre := p.Centre.Pos()
	offset := block.Offset(-centre.X, -centre.Y, -centre.Z)
	w.int8(&offset.X)
	w.int8(&offset.Y)
	w.int8(&offset.Z)
	store(w, block, centre.Offset(offset.X, offset.Y, offset.Z))
}

func (w *wire) explosionEffects() {
	particle, _ := w.release.Particles.ID("explosion")
	if w.protocol < v1_21_2 {
		w.number(1) // destroys blocks
		w.number(particle)
	}
	w.number(particle)
	w.number(0) // a sound by name, with no fixed range
	w.identifier(new("entity.generic.explode"))
	w.flag(false)
	if w.protocol >= v1_21_9 {
		w.number(0) // debris particles
	}
	if w.protocol >= v26_3 {
		w.flag(true) // audible
	}
}
