package world

import (
	"encoding/binary"
	"hash/maphash"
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

// A section is made of rows of blocks along X.
const (
	rowLength = 16
	rowCount  = SectionVolume / rowLength
)

type row = [rowLength]gamedata.State

// Section is an immutable cube of 16×16×16 blocks with its 4×4×4 biomes. Any
// number of worlds and goroutines may hold the same one.
//
// Most rows of real land repeat another, so each distinct row is stored once.
type Section struct {
	// palette lists each state that occurs, and no other, in order of first occurrence.
	palette []gamedata.State
	// packed holds a byte for each row, which is its number among the distinct
	// ones; then those rows, as palette indices of width bits; then padding.
	packed []byte
	// biomes holds one id for the whole section, or BiomeVolume of them.
	biomes              []Biome
	width, distinctRows int32
}

// padding lets the last index be read as a 32-bit word.
const padding = 4

// uniformRows is the packed form of every section with one kind of block.
var uniformRows [rowCount + padding]byte

// Biome is an index into the biome registry that the server sent.
type Biome = uint16

// BiomeVolume is the number of biome cells in a section.
const BiomeVolume = 4 * 4 * 4

// BiomeIndex returns the place in its section of the biome cell at these world coordinates.
func BiomeIndex(x, y, z int) int { return (y&12)<<2 | z&12 | (x&12)>>2 }

// Uniform returns a section of one block and one biome.
func Uniform(state gamedata.State, biome Biome) *Section {
	return &Section{palette: []gamedata.State{state}, packed: uniformRows[:], biomes: []Biome{biome}, distinctRows: 1}
}

// NewSection copies the blocks into a section. biomes is one id for the whole
// section, or BiomeVolume ids in the order y, z, x.
func NewSection(blocks *Blocks, biomes ...Biome) *Section {
	var (
		distinct Blocks
		numbers  [rowCount]byte
		indices  [SectionVolume]uint16
	)
	rows := numberRows(blocks, &distinct, &numbers)
	palette := indexBlocks(distinct[:rows*rowLength], &indices)
	width := bits.Len(uint(len(palette) - 1))
	s := &Section{palette, uniformRows[:], compactBiomes(biomes), int32(width), int32(rows)}
	if width == 0 {
		return s
	}
	s.packed = append(make([]byte, 0, rowCount+rows*rowLength*width/8+padding), numbers[:]...)
	word, filled := uint32(0), 0
	for _, index := range indices[:rows*rowLength] {
		word |= uint32(index) << filled
		if filled += width; filled >= 16 {
			s.packed = binary.LittleEndian.AppendUint16(s.packed, uint16(word))
			word, filled = word>>16, filled-16
		}
	}
	s.packed = s.packed[:cap(s.packed)]
	return s
}

var rowSeed = maphash.MakeSeed()

// numberRows copies the first of each kind of row to distinct, fills in each
// row's number among those, and returns how many there are.
func numberRows(blocks, distinct *Blocks, numbers *[rowCount]byte) (count int) {
	var table [2 * rowCount]uint16 // by hash, a row's number plus one
	for r := range numbers {
		this := rowAt(blocks, r)
		slot := maphash.Comparable(rowSeed, *this) % uint64(len(table))
		for table[slot] != 0 && *rowAt(distinct, int(table[slot]-1)) != *this {
			slot = (slot + 1) % uint64(len(table))
		}
		if table[slot] == 0 {
			*rowAt(distinct, count) = *this
			count++
			table[slot] = uint16(count)
		}
		numbers[r] = byte(table[slot] - 1)
	}
	return count
}

func rowAt(blocks *Blocks, r int) *row { return (*row)(blocks[r*rowLength:]) }

// indexBlocks returns the distinct states and fills in each block's place among them.
func indexBlocks(blocks []gamedata.State, indices *[SectionVolume]uint16) []gamedata.State {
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
func (s *Section) PaletteIndex(i int) int { return s.stored(int(s.packed[i>>4])<<4 | i&15) }

// stored returns the palette index of the nth block of the distinct rows.
func (s *Section) stored(n int) int {
	bit := n * int(s.width)
	return int(binary.LittleEndian.Uint32(s.packed[rowCount+bit>>3:])>>(bit&7)) & (1<<(s.width&15) - 1)
}

// Unpack writes out every block.
func (s *Section) Unpack(into *Blocks) {
	var distinct Blocks
	for n := range int(s.distinctRows) * rowLength {
		distinct[n] = s.palette[s.stored(n)]
	}
	for r, number := range s.packed[:rowCount] {
		*rowAt(into, r) = *rowAt(&distinct, int(number))
	}
}

// Marks has a bit for each block of a section: that of Index i is bit i&15 of entry i>>4.
type Marks = [rowCount]uint16

// Mark finds the blocks whose place in the Palette is set in wanted.
func (s *Section) Mark(wanted []bool) (marks Marks) {
	var distinct Marks
	all, width := !slices.Contains(wanted, false), int(s.width)
	for r := range int(s.distinctRows) {
		switch {
		case all:
			distinct[r] = 1<<rowLength - 1
		case width <= 4 && rowCount+2*width*r+8 <= len(s.packed):
			// The whole row is in one word.
			word, found := binary.LittleEndian.Uint64(s.packed[rowCount+2*width*r:]), uint16(0)
			for range rowLength {
				found = found>>1 | one(wanted[word&(1<<(width&7)-1)])<<15
				word >>= width & 7
			}
			distinct[r] = found
		default:
			for x := range rowLength {
				distinct[r] |= one(wanted[s.stored(r<<4|x)]) << x
			}
		}
	}
	for r, number := range s.packed[:rowCount] {
		marks[r] = distinct[number]
	}
	return marks
}

// one compiles to no branch.
func one(set bool) uint16 {
	if set {
		return 1
	}
	return 0
}

func (s *Section) biomeAt(x, y, z int) Biome {
	if len(s.biomes) == 1 {
		return s.biomes[0]
	}
	return s.biomes[BiomeIndex(x, y, z)]
}
