package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// ErrTooOld marks a chunk in the format of 1.17 or earlier. It is not damaged:
// the game converts a chunk only when it loads it, so old worlds hold many.
var ErrTooOld = errors.New("saved before 1.18, and not loaded by the game since")

// ChunkError says which chunk could not be read.
type ChunkError struct {
	Pos cube.ColumnPos
	Err error
}

func (e *ChunkError) Error() string {
	return fmt.Sprintf("chunk %d, %d (blocks from %d, %d): %v", e.Pos.X, e.Pos.Z, int(e.Pos.X)*16, int(e.Pos.Z)*16, e.Err)
}

func (e *ChunkError) Unwrap() error { return e.Err }

// Chunk is a chunk from any Folder; what that folder lacks is empty. It refers
// to its Decoder's buffers, so it is valid only until that decodes another.
// Strings and Blocks may be kept.
type Chunk struct {
	Pos cube.ColumnPos
	// Stored is the chunk as its region holds it, if it was read from one.
	Stored region.Chunk
	// NBT is the whole chunk, uncompressed, as nbt.ReadNamed takes it.
	NBT         []byte
	DataVersion int
	// Status is how far generation has come, without "minecraft:".
	Status string
	// Full says that the land is finished. That includes land from before 1.18
	// to which the game has yet to add the layers below y = 0.
	Full bool
	// Misplaced says that the chunk states another position than Pos. The game loads it at Pos.
	Misplaced bool
	// InhabitedTime sums the ticks that players have spent nearby. LastUpdate is the world's age at the save.
	InhabitedTime, LastUpdate int64
	// Sections are lowest first. One that is absent is air.
	Sections []Section
	// BlockEntityList and EntityList are the lists that BlockEntities and Entities go through.
	BlockEntityList, EntityList nbt.Raw

	minY       int
	heightmaps nbt.Raw
}

// Section returns the section that holds a height, or nil.
func (c *Chunk) Section(y int) *Section {
	if len(c.Sections) == 0 {
		return nil
	}
	if i := y>>4 - c.Sections[0].Y; i >= 0 && i < len(c.Sections) && c.Sections[i].Y == y>>4 {
		return &c.Sections[i]
	}
	if i, found := slices.BinarySearchFunc(c.Sections, y>>4, func(s Section, y int) int { return cmp.Compare(s.Y, y) }); found {
		return &c.Sections[i]
	}
	return nil
}

// Block returns the block at world coordinates within the chunk.
func (c *Chunk) Block(pos cube.Pos) *Block {
	if section := c.Section(pos.Y); section != nil {
		return section.At(world.Index(pos.X, pos.Y, pos.Z))
	}
	return Air
}

// Heights fills in, by z*16 + x, the y just above the highest block that a
// height map counts, such as WORLD_SURFACE or OCEAN_FLOOR. It reports false if
// the chunk lacks that map, as it does after an edit by another program.
func (c *Chunk) Heights(name string, into *[16 * 16]int) bool {
	longs := c.heightmaps.Get(name)
	// The width follows from the dimension's height, of which the sections give the least.
	heights := packed{longs: longs.Bytes()}
	if longs.Kind() != nbt.KindLongArray || len(c.Sections) == 0 || heights.fit(c.Sections[len(c.Sections)-1].Y*16+16-c.minY+1, 1, len(into)) != nil {
		return false
	}
	for i := range into {
		into[i] = c.minY + heights.at(i)
	}
	return true
}

// BlockEntity is the data of a block such as a chest or a sign.
type BlockEntity struct {
	ID   string // without "minecraft:"
	Pos  cube.Pos
	Data nbt.Raw
}

// BlockEntities yields the chunk's block entities.
func (c *Chunk) BlockEntities() iter.Seq[BlockEntity] {
	return func(yield func(BlockEntity) bool) {
		for data := range c.BlockEntityList.Items() {
			e := BlockEntity{Data: data}
			for name, value := range data.Fields() {
				switch string(name) {
				case "id":
					e.ID = gamedata.Bare(value.Text())
				case "x":
					e.Pos.X = int(c.Pos.X)*16 + int(value.Int()&15)
				case "y":
					e.Pos.Y = int(value.Int())
				case "z":
					e.Pos.Z = int(c.Pos.Z)*16 + int(value.Int()&15)
				}
			}
			if !yield(e) {
				return
			}
		}
	}
}

// Entity is a mob, an item, a vehicle or the like.
type Entity struct {
	ID   string // without "minecraft:"
	Pos  cube.Vec
	Data nbt.Raw
}

// Entities yields the chunk's entities, each followed by its passengers. They
// are in the folder Entities, but for those of unfinished chunks.
func (c *Chunk) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) { yieldEntities(c.EntityList, yield) }
}

func yieldEntities(list nbt.Raw, yield func(Entity) bool) bool {
	for data := range list.Items() {
		e := Entity{Data: data}
		var passengers nbt.Raw
		for name, value := range data.Fields() {
			switch string(name) {
			case "id":
				e.ID = gamedata.Bare(value.Text())
			case "Pos":
				for number := range value.Items() {
					e.Pos = cube.Vec{X: e.Pos.Y, Y: e.Pos.Z, Z: number.Float()}
				}
			case "Passengers":
				passengers = value
			}
		}
		if !yield(e) || !yieldEntities(passengers, yield) {
			return false
		}
	}
	return true
}
