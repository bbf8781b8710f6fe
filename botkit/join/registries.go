package join

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// maxRegistryBytes bounds the names that a server can make a client keep.
// Vanilla's take about 20 KiB.
const maxRegistryBytes = 8 << 20

// Registries are the lists that data packs can change, as a server sent them:
// "worldgen/biome", "enchantment", "chat_type", "damage_type" and others. They
// are immutable.
type Registries struct {
	names      map[string][]string
	dimensions []dimensionType
	dialogs    [][]byte
	size       int
}

// Dimension is what a bot needs to know of a dimension type.
type Dimension struct {
	// MinY and Height are multiples of 16.
	MinY, Height int
	// Skylit is false in the Nether and, in most releases, the End.
	Skylit bool
	// FastLava makes lava push harder, as in the Nether.
	FastLava bool
	// Clock is the ID of the proto.Clock that gives its time of day, or -1 if none does.
	Clock int
}

type dimensionType struct {
	Dimension
	clockName string
}

// Names returns a registry's entries, by id. The slice must not be changed.
func (r *Registries) Names(registry string) []string { return r.names[registry] }

// Name returns the entry with that id, or "".
func (r *Registries) Name(registry string, id int) string {
	if names := r.names[registry]; id >= 0 && id < len(names) {
		return names[id]
	}
	return ""
}

// Dimension returns the dimension type that Login or Respawn names.
func (r *Registries) Dimension(id int) (Dimension, error) {
	if id < 0 || id >= len(r.dimensions) {
		return Dimension{}, fmt.Errorf("the server uses dimension type %d, but described only %d", id, len(r.dimensions))
	}
	d := r.dimensions[id]
	const lowest, highest = -2032, 2032
	if d.Height <= 0 || d.Height%16 != 0 || d.MinY%16 != 0 || d.MinY < lowest || d.MinY+d.Height > highest {
		return Dimension{}, fmt.Errorf("the server gives dimension type %d the impossible height of %d blocks from %d", id, d.Height, d.MinY)
	}
	if clocks, exist := r.names["world_clock"]; exist {
		d.Clock = slices.Index(clocks, d.clockName)
	}
	return d.Dimension, nil
}

// Dialog returns the definition of the dialog with that id, or the absent tag.
func (r *Registries) Dialog(id int) nbt.Tag {
	if id < 0 || id >= len(r.dialogs) {
		return nbt.Tag{}
	}
	tag, _, _ := nbt.Read(r.dialogs[id]) // What cannot be read is absent.
	return tag
}

func (r *Registries) add(data *proto.RegistryData) error {
	const overhead = 64
	if r.names == nil {
		r.names = map[string][]string{}
	}
	r.size += overhead + len(data.Registry)
	names := slices.Grow(r.names[data.Registry], len(data.Entries))
	for _, entry := range data.Entries {
		r.size += overhead + len(entry.Name)
		names = append(names, entry.Name)
		if data.Registry == "dialog" {
			r.size += len(entry.NBT)
			r.dialogs = append(r.dialogs, slices.Clone(entry.NBT))
		}
		if data.Registry == "dimension_type" {
			dimension := readDimensionType(entry.NBT)
			r.size += len(dimension.clockName)
			r.dimensions = append(r.dimensions, dimension)
		}
	}
	if r.names[data.Registry] = names; r.size > maxRegistryBytes {
		return errors.New("the server's registries are too large")
	}
	return nil
}

func readDimensionType(data []byte) dimensionType {
	tag, _, _ := nbt.Read(data) // An entry without data has no height, which Dimension reports.
	return dimensionType{
		Dimension: Dimension{
			MinY:     int(int32(tag.Get("min_y").Int())),
			Height:   int(int32(tag.Get("height").Int())),
			Skylit:   tag.Get("has_skylight").Bool(),
			FastLava: tag.Get("ultrawarm").Bool() || tag.Get("attributes", "minecraft:gameplay/fast_lava").Bool(),
		},
		clockName: gamedata.Bare(tag.Get("default_clock").Text()),
	}
}
