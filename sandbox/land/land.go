// Package land holds the blocks of one dimension. It loads columns when
// they are asked for and remembers only what has changed, so a column can be
// dropped and loaded again at any time.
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
)

// Source supplies a dimension as it was before any change.
type Source interface {
	// Column returns nil where there is no land.
	Column(cube.ColumnPos) world.Column
	// BlockEntities returns the data of a column's blocks, such as a chest's items.
	BlockEntities(cube.ColumnPos) map[cube.Pos]nbt.Tag
}

// Land is a dimension's blocks. Its owner serialises access.
type Land struct {
	data    *gamedata.Release
	source  Source
	minY    int
	world   *world.World
	changed map[cube.ColumnPos]map[cube.Pos]gamedata.State
	// missing is the columns that the source lacked. They stay so, although a running server may add them.
	missing map[cube.ColumnPos]bool
	// edge fills the missing columns. Being blocks, it stops every client's own physics and path-finding.
	edge world.Column
	// regions is nil unless the land is kept in region files.
	regions *regions

	// Neighbouring columns are often equal, so the last encoding is kept with its column.
	encoded     []byte
	encodedFrom world.Column
}

// From returns a dimension in which nothing has changed.
func From(data *gamedata.Release, source Source, minY, height int) *Land {
	void, _ := data.Biomes.ID("the_void")
	return &Land{
		data: data, source: source, minY: minY, world: world.New(data, minY, height, nil),
		changed: map[cube.ColumnPos]map[cube.Pos]gamedata.State{}, missing: map[cube.ColumnPos]bool{},
		edge: slices.Repeat(world.Column{world.Uniform(data.Blocks.Named("barrier").Default, world.Biome(void))}, height/16),
	}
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

// Load takes a column from the source, unless it is loaded.
func (l *Land) Load(pos cube.ColumnPos) {
	if l.View().Column(pos) != nil {
		return
	}
	var column world.Column
	if l.regions != nil {
		column = l.regions.saved.Column(pos)
		l.regions.holds[pos] = column != nil
	}
	if column == nil && !l.missing[pos] {
		column = l.source.Column(pos)
		l.MarkUnsaved(pos)
	}
	if column == nil {
		l.missing[pos] = true
		l.world.SetColumn(pos, l.edge)
		return
	}
	l.world.SetColumn(pos, column)
	var changes []world.Change
	for at, state := range l.changed[pos] {
		changes = append(changes, world.Change{Pos: at, State: state})
	}
	l.world.SetBlocks(changes)
}

// Missing loads a column, and reports whether the source lacks it.
func (l *Land) Missing(pos cube.ColumnPos) bool {
	l.Load(pos)
	return l.missing[pos]
}

// BlockEntity returns the source's data for a block that has never changed, or else the zero Tag.
func (l *Land) BlockEntity(pos cube.Pos) nbt.Tag {
	if _, changed := l.changed[pos.Column()][pos]; changed {
		return nbt.Tag{}
	}
	return l.sourceOf(pos.Column()).BlockEntities(pos.Column())[pos]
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
		l.MarkUnsaved(column)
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
