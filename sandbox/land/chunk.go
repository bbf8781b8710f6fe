package land

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// chunkTag returns a column as the game saves it, but without light and height maps, which the game makes again.
func (l *Land) chunkTag(pos cube.ColumnPos, blockEntities []nbt.Tag) nbt.Tag {
	l.Load(pos)
	view := l.View()
	var sections []nbt.Tag
	for level, section := range view.Column(pos) {
		corner := cube.Pos{X: int(pos.X) * 16, Y: l.minY + 16*level, Z: int(pos.Z) * 16}
		sections = append(sections, nbt.Compound(
			nbt.F("Y", nbt.Byte(int8(corner.Y>>4))), nbt.F("block_states", l.blocksTag(section)), nbt.F("biomes", l.biomesTag(view, corner))))
	}
	return nbt.Compound(
		nbt.F("DataVersion", nbt.Int(int32(l.data.DataVersion))), nbt.F("Status", nbt.String("minecraft:full")),
		nbt.F("xPos", nbt.Int(pos.X)), nbt.F("yPos", nbt.Int(int32(l.minY>>4))), nbt.F("zPos", nbt.Int(pos.Z)),
		nbt.F("sections", nbt.List(sections...)), nbt.F("block_entities", nbt.List(blockEntities...)))
}

func (l *Land) blocksTag(section *world.Section) nbt.Tag {
	var palette []nbt.Tag
	for _, state := range section.Palette() {
		palette = append(palette, l.stateTag(state))
	}
	var indices [world.SectionVolume]uint16
	for i := 0; len(palette) > 1 && i < len(indices); i++ {
		indices[i] = uint16(section.PaletteIndex(i))
	}
	return paletted(palette, indices[:], anvil.BlockBits)
}

func (l *Land) stateTag(state gamedata.State) nbt.Tag {
	block := l.data.Block(state)
	name := nbt.F("Name", nbt.String("minecraft:"+block.Name))
	var properties []nbt.Field
	for _, property := range block.Properties {
		properties = append(properties, nbt.F(property.Name, nbt.String(l.data.Property(state, property.Name))))
	}
	if properties == nil {
		return nbt.Compound(name)
	}
	return nbt.Compound(name, nbt.F("Properties", nbt.Compound(properties...)))
}

func (l *Land) biomesTag(view *world.View, corner cube.Pos) nbt.Tag {
	var (
		biomes  []world.Biome
		palette []nbt.Tag
		indices [world.BiomeVolume]uint16
	)
	for cell := range indices {
		biome, _ := view.Biome(corner.Offset(cell&3*4, cell>>4*4, cell>>2&3*4)) // The column is loaded.
		if !slices.Contains(biomes, biome) {
			biomes, palette = append(biomes, biome), append(palette, nbt.String("minecraft:"+l.data.Biomes.Name(int(biome))))
		}
		indices[cell] = uint16(slices.Index(biomes, biome))
	}
	return paletted(palette, indices[:], anvil.BiomeBits)
}

func paletted(palette []nbt.Tag, indices []uint16, leastBits int) nbt.Tag {
	fields := []nbt.Field{nbt.F("palette", nbt.List(palette...))}
	if longs := anvil.Pack(indices, len(palette), leastBits); longs != nil {
		fields = append(fields, nbt.F("data", nbt.LongArray(longs...)))
	}
	return nbt.Compound(fields...)
}
