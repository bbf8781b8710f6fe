package anvil

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/world"
)

// Section is 16×16×16 blocks of a Chunk, still packed. Blocks are numbered as by world.Index.
type Section struct {
	// Y is the height of the lowest block, divided by 16.
	Y int
	// Palette has at least one block. The game lists only blocks that occur;
	// other programs may list more.
	Palette []*Block
	// Biomes is the palette of biomes, without "minecraft:". It has at least one.
	Biomes []string

	blocks, biomes packed
}

// Indices holds, for each block of a section, its place in the Palette.
type Indices = [world.SectionVolume]uint16

// At returns the block at a world.Index. Damage that Unpack would report reads as Air.
func (s *Section) At(i int) *Block {
	if index := s.blocks.at(i); index < len(s.Palette) {
		return s.Palette[index]
	}
	return Air
}

// Unpack writes out the place in Palette of every block.
func (s *Section) Unpack(into *Indices) error {
	if highest := s.blocks.unpack(into[:]); highest >= len(s.Palette) {
		return fmt.Errorf("section %d uses entry %d of a palette of %d blocks", s.Y, highest, len(s.Palette))
	}
	return nil
}

// SameBlocks reports, without unpacking, that two sections are sure to hold the same blocks.
func (s *Section) SameBlocks(other *Section) bool {
	return bytes.Equal(s.blocks.longs, other.blocks.longs) && slices.EqualFunc(s.Palette, other.Palette, (*Block).Equal)
}

// Biome returns the biome of the block at these world coordinates.
func (s *Section) Biome(x, y, z int) string { return s.Biomes[s.biomeIndex(world.BiomeIndex(x, y, z))] }

// biomeIndex gives a damaged cell the first biome, which is no reason to lose its blocks.
func (s *Section) biomeIndex(cell int) int {
	if index := s.biomes.at(cell); index < len(s.Biomes) {
		return index
	}
	return 0
}

// packed is numbers of equal width in big-endian longs, lowest bits first. No
// number spans two longs. With a width of zero, every number is zero.
type packed struct {
	longs []byte
	width int
}

// fit sets the width that the game uses for a palette's size, and checks that there are count numbers.
func (p *packed) fit(paletteSize, minWidth, count int) error {
	if p.width = bits.Len(uint(paletteSize - 1)); p.width == 0 {
		return nil
	}
	p.width = max(p.width, minWidth)
	perLong := 64 / p.width
	if want := (count + perLong - 1) / perLong; len(p.longs) != 8*want {
		return fmt.Errorf("a palette of %d needs %d longs of data, and there are %d", paletteSize, want, len(p.longs)/8)
	}
	return nil
}

func (p packed) at(i int) int {
	if p.width == 0 {
		return 0
	}
	perLong := uint32(64 / uint8(p.width))
	long, place := uint32(i)/perLong, uint32(i)%perLong
	return int(binary.BigEndian.Uint64(p.longs[8*long:]) >> (place * uint32(p.width)) & (1<<p.width - 1))
}

func (p packed) unpack(into []uint16) (highest int) {
	if p.width == 0 {
		clear(into)
		return 0
	}
	width, perLong, mask := uint(p.width)&63, 64/p.width, uint64(1)<<p.width-1
	var most uint64
	for longs := p.longs; len(into) > 0; longs = longs[8:] {
		long, part := binary.BigEndian.Uint64(longs), into[:min(perLong, len(into))]
		for i := range part {
			part[i], most = uint16(long&mask), max(most, long&mask)
			long >>= width
		}
		into = into[len(part):]
	}
	return int(most)
}
