// Package anviltest writes small worlds in the game's format, for tests.
package anviltest

import (
	"bytes"
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Chunk describes a full chunk of the overworld.
type Chunk struct {
	Pos cube.ColumnPos
	// Block names the block at world coordinates, as in "oak_log[axis=x]"; "" is
	// air. It is asked only from y = -64 up to Top. If nil, the chunk has no sections.
	Block func(cube.Pos) string
	Top   int
	// Biome names the biome of the cell with this lowest corner. The default is plains.
	Biome func(cube.Pos) string
	// Extra is SNBT whose fields are added, or replace others, as in `{Status:"carvers"}`.
	Extra string
	// NewPalette writes blocks as 26.3 does.
	NewPalette bool
}

// NBT returns the chunk, uncompressed.
func (c Chunk) NBT(t testing.TB) []byte {
	t.Helper()
	var sections []nbt.Tag
	for y := -64; c.Block != nil && y <= c.Top; y += 16 {
		sections = append(sections, c.section(cube.Pos{X: int(c.Pos.X) * 16, Y: y, Z: int(c.Pos.Z) * 16}))
	}
	fields := map[string]nbt.Tag{
		"DataVersion": nbt.Int(4671), "Status": nbt.String("minecraft:full"), "sections": nbt.List(sections...),
		"xPos": nbt.Int(c.Pos.X), "yPos": nbt.Int(-4), "zPos": nbt.Int(c.Pos.Z),
	}
	extra, err := nbt.Parse(cmp.Or(c.Extra, "{}"))
	testkit.Check(t, err)
	maps.Insert(fields, extra.Fields())
	var sorted []nbt.Field
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		sorted = append(sorted, nbt.F(name, fields[name]))
	}
	data, err := nbt.AppendNamed(nil, nbt.Compound(sorted...))
	testkit.Check(t, err)
	return data
}

func (c Chunk) section(corner cube.Pos) nbt.Tag {
	blocks, biomes := slices.Repeat([]string{"air"}, 4096), slices.Repeat([]string{"plains"}, 64)
	for i := range blocks {
		if pos := corner.Offset(i&15, i>>8, i>>4&15); pos.Y <= c.Top {
			blocks[i] = cmp.Or(c.Block(pos), "air")
		}
	}
	for i := 0; c.Biome != nil && i < len(biomes); i++ {
		biomes[i] = c.Biome(corner.Offset(i&3*4, i>>4*4, i>>2&3*4))
	}
	return nbt.Compound(nbt.F("block_states", container(blocks, 4, c.blockTag)), nbt.F("biomes", container(biomes, 1, idTag)),
		nbt.F("Y", nbt.Byte(int8(corner.Y>>4))))
}

func idTag(name string) nbt.Tag {
	if strings.Contains(name, ":") {
		return nbt.String(name)
	}
	return nbt.String("minecraft:" + name)
}

func (c Chunk) blockTag(block string) nbt.Tag {
	name, list, hasProperties := strings.Cut(strings.TrimSuffix(block, "]"), "[")
	var properties nbt.Tag
	if hasProperties {
		var fields []nbt.Field
		for pair := range strings.SplitSeq(list, ",") {
			key, value, _ := strings.Cut(pair, "=")
			fields = append(fields, nbt.F(key, nbt.String(value)))
		}
		properties = nbt.Compound(fields...)
	}
	switch {
	case !c.NewPalette:
		return nbt.Compound(nbt.F("Name", idTag(name)), nbt.F("Properties", properties))
	case hasProperties:
		return nbt.Compound(nbt.F("id", idTag(name)), nbt.F("properties", properties))
	}
	return idTag(name)
}

func container(values []string, minWidth int, entry func(string) nbt.Tag) nbt.Tag {
	var palette []nbt.Tag
	places := map[string]int64{}
	for _, value := range values {
		if _, known := places[value]; !known {
			places[value], palette = int64(len(palette)), append(palette, entry(value))
		}
	}
	var data nbt.Tag
	if width := max(bits.Len(uint(len(palette)-1)), minWidth); len(palette) > 1 {
		var longs []int64
		for part := range slices.Chunk(values, 64/width) {
			var long int64
			for i, value := range part {
				long |= places[value] << (i * width)
			}
			longs = append(longs, long)
		}
		data = nbt.LongArray(longs...)
	}
	return nbt.Compound(nbt.F("data", data), nbt.F("palette", nbt.List(palette...)))
}

// Files returns the region files of these chunks by path, each under folder, as testkit.WriteFiles takes them.
func Files(t testing.TB, folder string, chunks ...Chunk) map[string]string {
	t.Helper()
	regions := map[region.Pos][]region.Chunk{}
	for _, chunk := range chunks {
		data, err := region.Compress(region.Zlib, chunk.NBT(t))
		testkit.Check(t, err)
		pos := region.Of(chunk.Pos)
		regions[pos] = append(regions[pos], region.Chunk{Index: region.Index(chunk.Pos), Timestamp: 1_700_000_000, Compression: region.Zlib, Data: data})
	}
	files := map[string]string{}
	for pos, stored := range regions {
		var file bytes.Buffer
		testkit.Check(t, region.Write(&file, stored))
		files[folder+"/"+pos.Name()] = file.String()
	}
	return files
}

// Level returns a level.dat whose Data is this SNBT.
func Level(t testing.TB, data string) string {
	t.Helper()
	tag, err := nbt.Parse("{Data:" + data + "}")
	testkit.Check(t, err)
	var file strings.Builder
	testkit.Check(t, nbt.WriteGzip(&file, tag))
	return file.String()
}
