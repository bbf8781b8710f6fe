// Package region reads and writes region files (.mca), the container that holds
// 32 by 32 chunks of blocks, entities or points of interest. It knows where a
// chunk is stored and how it is compressed; package anvil knows what it means.
package region

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// Side is a region's width in chunks.
	Side = 32
	// Chunks is how many chunks a region has room for. An index is below it.
	Chunks = Side * Side

	// maxCoordinate keeps the positions of a region's chunks within 32 bits.
	maxCoordinate = 1<<26 - 1
)

// Pos is a region's position, counted in regions.
type Pos struct{ X, Z int32 }

// Of returns the region that holds a chunk.
func Of(chunk cube.ColumnPos) Pos { return Pos{chunk.X >> 5, chunk.Z >> 5} }

// Index returns a chunk's place in its region.
func Index(chunk cube.ColumnPos) int { return int(chunk.Z&31)*Side + int(chunk.X&31) }

// Chunk returns the position of the chunk at an index.
func (p Pos) Chunk(index int) cube.ColumnPos {
	return cube.ColumnPos{X: p.X*Side + int32(index%Side), Z: p.Z*Side + int32(index/Side)}
}

// Name returns the name of the region's file, such as r.-1.2.mca.
func (p Pos) Name() string { return fmt.Sprintf("r.%d.%d.mca", p.X, p.Z) }

// ParseName is the reverse of Name. It refuses names that the game would not
// open, such as "r.0.0 (copy).mca".
func ParseName(name string) (Pos, bool) {
	var p Pos
	_, err := fmt.Sscanf(name, "r.%d.%d.mca", &p.X, &p.Z)
	if err != nil || p.Name() != name || max(p.X, p.Z) > maxCoordinate || min(p.X, p.Z) < -maxCoordinate {
		return Pos{}, false
	}
	return p, true
}

// ExternalName returns the name of the file, beside the region's, that holds a
// chunk too large for the region.
func ExternalName(chunk cube.ColumnPos) string { return fmt.Sprintf("c.%d.%d.mcc", chunk.X, chunk.Z) }
