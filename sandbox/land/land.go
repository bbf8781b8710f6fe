// Package land holds the blocks of one dimension. It generates columns when
// they are asked for and remembers only what has changed, so a column can be
// dropped and made again at any time.
package land

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
)

// Land is a dimension's blocks. Its owner serialises access.
type Land struct {
	data      *gamedata.Release
	generator worldgen.Generator
	world     *world.World
	palette   []gamedata.State
	changed   map[cube.ColumnPos]map[cube.Pos]gamedata.State

	materials worldgen.Column
	states    world.Blocks

	// On flat ground each column is like the one before, so the last one that
	// was built and the last that was encoded are kept with what they came from.
	builtFrom          worldgen.Column
	built, encodedFrom world.Column
	encoded            []byte
}

// New returns a dimension in which nothing has changed.
func New(data *gamedata.Release, generator worldgen.Generator, minY, height int) (*Land, error) {
	l := &Land{
		data: data, generator: generator, world: world.New(data, minY, height, nil),
		changed: map[cube.ColumnPos]map[cube.Pos]gamedata.State{},
	}
	for _, name := range worldgen.Palette() {
		state, err := data.ParseState(name)
		if err != nil {
			return nil, fmt.Errorf("terrain for %s: %w", data.Version, err)
		}
		l.palette = append(l.palette, state)
	}
	return l, nil
}

// View returns the columns that are loaded now.
func (l *Land) View() *world.View { return l.world.View() }

// Around loads the columns that an area touches, and returns a view that has them.
func (l *Land) Around(area cube.Box) *world.View {
	low, high := area.Min.Pos().Column(), area.Max.Pos().Column()
	for x := low.X; x <= high.X; x++ {
		for z := low.Z; z <= high.Z; z++ {
			l.Load(cube.ColumnPos{X: x, Z: z})
		}
	}
	return l.View()
}

// Load generates a column unless it is loaded.
func (l *Land) Load(pos cube.ColumnPos) {
	if l.View().Column(pos) != nil {
		return
	}
	if l.generator.Generate(pos, &l.materials); l.materials != l.builtFrom {
		l.built, l.builtFrom = l.build(), l.materials
	}
	l.world.SetColumn(pos, l.built)
	var changes []world.Change
	for at, state := range l.changed[pos] {
		changes = append(changes, world.Change{Pos: at, State: state})
	}
	l.world.SetBlocks(changes)
}

// build turns the materials into the release's blocks.
func (l *Land) build() world.Column {
	id, _ := l.data.Biomes.ID(l.materials.Biome)
	view, empty := l.View(), world.Uniform(gamedata.Air, world.Biome(id))
	column := slices.Repeat(world.Column{empty}, (view.MaxY()+1-view.MinY())/16)
	for i := range l.materials.Sections {
		if materials := &l.materials.Sections[i]; *materials != [world.SectionVolume]worldgen.Material{} {
			for j, material := range materials {
				l.states[j] = l.palette[material]
			}
			column[i] = world.NewSection(&l.states, world.Biome(id))
		}
	}
	return column
}

// Encode loads a column and returns the Data of its proto.LevelChunk, which the
// caller must not change. The codec is that of the land's release.
func (l *Land) Encode(codec *proto.Codec, pos cube.ColumnPos) []byte {
	l.Load(pos)
	view := l.View()
	if column := view.Column(pos); !slices.Equal(column, l.encodedFrom) {
		l.encoded, l.encodedFrom = view.EncodeColumn(codec, pos, l.data.Biomes.Len()), column
	}
	return l.encoded
}

// Drop unloads a column.
func (l *Land) Drop(pos cube.ColumnPos) { l.world.DropColumn(pos) }

// Set changes blocks, in columns that need not be loaded.
func (l *Land) Set(changes ...world.Change) {
	for _, change := range changes {
		column := change.Pos.Column()
		if l.changed[column] == nil {
			l.changed[column] = map[cube.Pos]gamedata.State{}
		}
		l.changed[column][change.Pos] = change.State
	}
	l.world.SetBlocks(changes)
}

// Save returns the changes: for each state by name, the x, y and z of its blocks in one array.
func (l *Land) Save() nbt.Tag {
	places := map[gamedata.State][]int32{}
	for _, column := range l.changed {
		for pos, state := range column {
			places[state] = append(places[state], int32(pos.X), int32(pos.Y), int32(pos.Z))
		}
	}
	var fields []nbt.Field
	for _, state := range slices.Sorted(maps.Keys(places)) {
		fields = append(fields, nbt.F(l.data.Describe(state), nbt.IntArray(places[state]...)))
	}
	return nbt.Compound(fields...)
}

// Restore applies what Save returned.
func (l *Land) Restore(saved nbt.Tag) error {
	var changes []world.Change
	for name, places := range saved.Fields() {
		state, err := l.data.ParseState(name)
		if err != nil {
			return fmt.Errorf("the world holds a block that %s lacks: %w", l.data.Version, err)
		}
		for i := 0; i+2 < places.Len(); i += 3 {
			pos := cube.Pos{X: int(places.Index(i).Int()), Y: int(places.Index(i + 1).Int()), Z: int(places.Index(i + 2).Int())}
			changes = append(changes, world.Change{Pos: pos, State: state})
		}
	}
	l.Set(changes...)
	return nil
}
