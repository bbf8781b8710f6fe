package anvil

import (
	"math/bits"
	"slices"
)

// The fewest bits that the game gives an index into a palette.
const (
	BlockBits = 4
	BiomeBits = 1
)

// Pack returns indices into a palette as a chunk stores them, or nil for a palette of one. No index spans two longs.
func Pack(indices []uint16, paletteSize, leastBits int) (longs []int64) {
	if paletteSize < 2 {
		return nil
	}
	width := max(bits.Len(uint(paletteSize-1)), leastBits)
	for part := range slices.Chunk(indices, 64/width) {
		var long int64
		for i, index := range part {
			long |= int64(index) << (i * width)
		}
		longs = append(longs, long)
	}
	return longs
}
