package world

import (
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// chunkComparer is what one goroutine of a comparison reuses. The worker's decoder and indices are for the later side.
type chunkComparer struct {
	*comparison
	*worker
	sides          [2]regionSide
	earlier        anvil.Decoder
	earlierIndices anvil.Indices
	stored         []byte
	traits         map[*anvil.Block]blockTraits
}

// compareChunks takes nil for a chunk that a side lacks.
func (c *chunkComparer) compareChunks(dimension string, pos cube.ColumnPos, was, is *anvil.Chunk) {
	var counts Diff
	var gravest [16 * 16]changeKind
	switch had, has := was != nil && was.Full, is != nil && is.Full; {
	case had && has:
		var err error
		if counts.Natural, err = c.compareBlocks(dimension, was, is, &gravest); err != nil {
			c.worker.fail(c.sides[1].Path, &anvil.ChunkError{Pos: pos, Err: err})
		}
		c.compareBlockEntities(dimension, was, is)
	case has:
		counts.NewChunks = 1
	case had:
		// Land that nobody stayed in is generated again as it was.
		if counts.ChunksGone = 1; was.InhabitedTime >= ticksPerMinute && len(was.Sections) > 0 {
			box := chunkArea(pos)
			box.Min.Y, box.Max.Y = was.Sections[0].Y*16, was.Sections[len(was.Sections)-1].Y*16+15
			c.note(dimension, Change{Box: box, ChunksGone: 1})
			for i := range gravest {
				gravest[i] = builtLost
			}
		}
	}
	c.worker.mu.Lock()
	defer c.worker.mu.Unlock()
	c.diff.Compared++
	c.diff.Natural += counts.Natural
	c.diff.NewChunks += counts.NewChunks
	c.diff.ChunksGone += counts.ChunksGone
	for i, kind := range &gravest {
		if kind > naturalChange && c.onColumn != nil {
			c.onColumn(int(pos.X)*16+i&15, int(pos.Z)*16+i>>4, kind)
		}
	}
}

// compareBlocks notes the changes of each section, and the gravest of each column. It returns the count of natural ones.
func (c *chunkComparer) compareBlocks(dimension string, was, is *anvil.Chunk, gravest *[16 * 16]changeKind) (natural int, err error) {
	lowest, highest := 0, -1
	for _, chunk := range []*anvil.Chunk{was, is} {
		if count := len(chunk.Sections); count > 0 {
			lowest, highest = min(lowest, chunk.Sections[0].Y), max(highest, chunk.Sections[count-1].Y)
		}
	}
	for y := lowest; y <= highest; y++ {
		before, now := sectionOrAir(was, y), sectionOrAir(is, y)
		if before.SameBlocks(now) {
			continue
		}
		if err := before.Unpack(&c.earlierIndices); err != nil {
			return natural, err
		}
		if err := now.Unpack(&c.indices); err != nil {
			return natural, err
		}
		// A tree that was felled, or has grown, has its leaves on one side only.
		nearTrees := hasTrees(was) || hasTrees(is)
		wasTraits, isTraits := c.paletteTraits(before, nearTrees), c.paletteTraits(now, nearTrees)
		change := Change{Box: nowhere}
		var kind changeKind
		for index, last := 0, [2]int{-1, -1}; index < len(c.indices); index++ {
			pair := [2]int{int(c.earlierIndices[index]), int(c.indices[index])}
			if pair != last {
				last, kind = pair, judgeChange(wasTraits[pair[0]], isTraits[pair[1]])
			}
			pos := blockPos(was.Pos, y, index)
			if kind == noChange || !c.request.Area.holds(pos) {
				continue
			}
			if kind == naturalChange {
				natural++
				continue
			}
			here := kind
			if wasTraits[pair[0]].material == groundMaterial && isWallOrRoof(was, pos) {
				here = builtLost
			}
			change.addBlock(pos, here, wasTraits[pair[0]], isTraits[pair[1]])
			gravest[index&255] = max(gravest[index&255], here)
		}
		if change.Box != nowhere {
			c.note(dimension, change)
		}
	}
	return natural, nil
}

func sectionOrAir(chunk *anvil.Chunk, y int) *anvil.Section {
	if section := chunk.Section(y * 16); section != nil {
		return section
	}
	return &anvil.Section{Y: y, Palette: []*anvil.Block{anvil.Air}}
}

func (c *chunkComparer) paletteTraits(section *anvil.Section, nearTrees bool) []blockTraits {
	all := make([]blockTraits, len(section.Palette))
	for i, block := range section.Palette {
		traits, known := c.traits[block]
		if !known {
			traits = traitsOf(block)
			c.traits[block] = traits
		}
		all[i] = traits.inPlace(nearTrees, section.Biomes)
	}
	return all
}
