package world

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// SectionVolume is the number of blocks in a section.
const SectionVolume = 16 * 16 * 16

// Blocks holds every block of a section, in the order of Index.
type Blocks = [SectionVolume]gamedata.State

// Index returns the place in its section of the block at these world coordinates.
func Index(x, y, z int) int { return (y&15)<<8 | (z&15)<<4 | x&15 }

// Section is an immutable cube of 16×16×16 blocks with its 4×4×4 biomes. Any
// number of worlds and goroutines may hold the same one.
type Section struct {
	// palette lists each state that occurs, and no other, in order of first occurrence.
	palette []gamedata.State
	// cells holds palette indices of 0, 4, 8 or 16 bits; its length tells which.
	cells []byte
	// biomes holds one id for the whole section, or BiomeVolume of them.
	biomes []Biome
}

const (
	nibbleCells = SectionVolume / 2
	byteCells   = SectionVolume
	wideCells   = SectionVolume * 2
)

// Biome is an index into the biome registry that the server sent.
type Biome = uint16

// BiomeVolume is the number of biome cells in a section.
const BiomeVolume = 4 * 4 * 4

// Uniform returns a section of one block and one biome.
func Uniform(state gamedata.State, biome Biome) *Section {
	return &Section{palette: []gamedata.State{state}, biomes: []Biome{biome}}
}

// NewSection copies the blocks into a section. biomes is one id for the whole
// section, or BiomeVolume ids in the order y, z, x.
func NewSection(blocks *Blocks, biomes ...Biome) *Section {
	var indices [SectionVolume]uint16
	s := &Section{palette: indexBlocks(blocks, &indices), biomes: compactBiomes(biomes)}
	switch kinds := len(s.palette); {
	case kinds == 1:
	case kinds <= 16:
		s.cells = make([]byte, nibbleCells)
		for i := range nibbleCells {
			s.cells[i] = byte(indices[2*i] | indices[2*i+1]<<4)
		}
	case kinds <= 256:
		s.cells = make([]byte, byteCells)
		for i, index := range &indices {
			s.cells[i] = byte(index)
		}
	default:
		s.cells = make([]byte, wideCells)
		for i, index := range &indices {
			binary.LittleEndian.PutUint16(s.cells[2*i:], index)
		}
	}
	return s
}

// indexBlocks returns the distinct states and fills in each block's place among them.
func indexBlocks(blocks *Blocks, indices *[SectionVolume]uint16) []gamedata.State {
	palette := make([]gamedata.State, 1, 64)
	palette[0] = blocks[0]
	var recent [256]uint16 // a guess at the index, by the state's low byte
	for i, state := range blocks {
		index := int(recent[byte(state)])
		if palette[index] != state {
			if index = slices.Index(palette, state); index < 0 {
				index, palette = len(palette), append(palette, state)
			}
			recent[byte(state)] = uint16(index)
		}
		indices[i] = uint16(index)
	}
	return slices.Clone(palette)
}

func compactBiomes(biomes []Biome) []Biome {
	if len(biomes) == 0 {
		return []Biome{0}
	}
	if len(biomes) != BiomeVolume || slices.Min(biomes) == slices.Max(biomes) {
		biomes = biomes[:1]
	}
	return slices.Clone(biomes)
}

// Palette lists the states that occur in the section. The caller must not change it.
func (s *Section) Palette() []gamedata.State { return s.palette }

// At returns the block at an Index.
func (s *Section) At(i int) gamedata.State { return s.palette[s.PaletteIndex(i)] }

// PaletteIndex returns the place in Palette of the block at an Index.
func (s *Section) PaletteIndex(i int) int {
	switch len(s.cells) {
	case nibbleCells:
		return int(s.cells[i>>1] >> (i & 1 << 2) & 15)
	case 0:
		return 0
	case byteCells:
		return int(s.cells[i])
	}
	return int(s.cells[2*i]) | int(s.cells[2*i+1])<<8
}

// Unpack writes out every block.
func (s *Section) Unpack(into *Blocks) { Translate(s, s.palette, into) }

// Translate writes out, for every block, the entry of table that stands at the
// block's place in the section's Palette. It lets a caller work out what it
// needs to know once for each kind of block.
func Translate[T any](s *Section, table []T, into *[SectionVolume]T) {
	if len(s.cells) == nibbleCells {
		var small [16]T
		copy(small[:], table)
		for i, pair := range (*[nibbleCells]byte)(s.cells) {
			into[2*i], into[2*i+1] = small[pair&15], small[pair>>4]
		}
		return
	}
	for i := range into {
		into[i] = table[s.PaletteIndex(i)]
	}
}

// indicesOf yields the Index of each block whose place in the Palette is marked in wanted.
func (s *Section) indicesOf(wanted []bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		only := slices.Index(wanted, true)
		if len(s.cells) != nibbleCells || only < 0 || slices.Contains(wanted[only+1:], true) {
			for i := range SectionVolume {
				if wanted[s.PaletteIndex(i)] && !yield(i) {
					return
				}
			}
			return
		}
		// The usual search, for one kind among a few, compares sixteen cells at once.
		const ones = 0x1111111111111111
		for at := 0; at < nibbleCells; at += 8 {
			differ := binary.LittleEndian.Uint64(s.cells[at:]) ^ ones*uint64(only)
			for same := ones &^ (differ | differ>>1 | differ>>2 | differ>>3); same != 0; same &= same - 1 {
				if !yield(2*at + bits.TrailingZeros64(same)/4) {
					return
				}
			}
		}
	}
}

func (s *Section) biomeAt(x, y, z int) Biome {
	if len(s.biomes) == 1 {
		return s.biomes[0]
	}
	return s.biomes[(y&12)<<2|z&12|(x&12)>>2]
}
