package worldgen

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Generator makes the columns of one dimension. It is immutable.
type Generator interface {
	// Generate overwrites column with the terrain at pos.
	Generate(pos cube.ColumnPos, column *Column)
	// Spawn returns a free block that has firm ground under it.
	Spawn() cube.Pos
}

// hills is the usual overworld.
type hills struct {
	land, swell, bumps, ruggedness, woods, mouths noise
	tunnelA, tunnelB, caverns, scatter            noise
	deserts, banks, thickets                      noise
	// gentle leaves out deserts, dense woods, steep shores and sandstone.
	gentle bool
}

// Hills returns an overworld of hills, lakes, woods, deserts, caves and ores.
func Hills(seed int64) Generator {
	n := noise(seed)
	return &hills{
		land: n.field(1), swell: n.field(2), bumps: n.field(3), ruggedness: n.field(4), woods: n.field(5),
		mouths: n.field(6), tunnelA: n.field(7), tunnelB: n.field(8), caverns: n.field(9), scatter: n.field(10),
		deserts: n.field(11), banks: n.field(12), thickets: n.field(13),
	}
}

// GentleHills returns the land of worlds that were made before Hills had deserts, dense woods
// and steep shores. A saved world holds only its changes, so its land must stay as it was.
func GentleHills(seed int64) Generator {
	h := Hills(seed).(*hills)
	h.gentle = true
	return h
}

// surface returns the height of the highest block of ground.
func (h *hills) surface(x, z int) int {
	relief := 10 + 9*h.ruggedness.flat(x, z, 170)
	top := int(69 + 13*h.land.flat(x, z, 120) + relief*h.swell.flat(x, z, 37) + 1.8*h.bumps.flat(x, z, 11))
	// Some shores are steep: the water is deep up to a bank that no swimmer can climb.
	if h.gentle || top < SeaLevel-4 || top > SeaLevel+1 || h.banks.flat(x, z, 90) < 0.2 {
		return top
	} else if top < SeaLevel {
		return SeaLevel - 5
	}
	return SeaLevel + 2
}

// sandy reports whether the ground is sand, given its height.
func (h *hills) sandy(x, z, surface int) bool {
	return surface <= SeaLevel || !h.gentle && h.deserts.flat(x, z, 140) > 0.55
}

// mayOpen reports whether caves may break through the surface here.
func (h *hills) mayOpen(x, z, surface int) bool {
	return surface > SeaLevel+5 && h.mouths.flat(x, z, 45) > 0.5
}

func (h *hills) Generate(pos cube.ColumnPos, c *Column) {
	*c = Column{minY: MinY}
	baseX, baseZ := int(pos.X)*16, int(pos.Z)*16
	var surfaces, caveRoofs [16][16]int
	lowest := Height
	for z := range 16 {
		for x := range 16 {
			top := h.surface(baseX+x, baseZ+z)
			surfaces[z][x], caveRoofs[z][x], lowest = top, top-7, min(lowest, top)
			if h.mayOpen(baseX+x, baseZ+z, top) {
				caveRoofs[z][x] = top + 1
			}
		}
	}
	c.fillLayers(MinY, MinY+1, bedrock)
	c.fillLayers(MinY+1, 0, deepslate)
	c.fillLayers(0, lowest-3, stone)
	for z := range 16 {
		for x := range 16 {
			top := surfaces[z][x]
			sandy := h.sandy(baseX+x, baseZ+z, top)
			c.cover(x, z, lowest-3, top, sandy, h.scatter.hash(baseX+x, 0, baseZ+z))
			for y := top - 5; sandy && !h.gentle && y <= top-3; y++ {
				*c.at(x, y, z) = sandstone
			}
		}
	}
	h.placeVeins(pos, c)
	h.carve(baseX, baseZ, &caveRoofs, c)
	h.plantTrees(baseX, baseZ, c)
	c.Biome = h.biome(baseX+8, baseZ+8)
}

// cover builds one block's footprint from the height from up: rock, soil, then water or a plant.
func (c *Column) cover(x, z, from, top int, sandy bool, chance uint64) {
	soil, turf := dirt, grass
	if sandy {
		soil, turf = sand, sand
	}
	for y := from; y < top-3; y++ {
		*c.at(x, y, z) = stone
	}
	for y := top - 3; y < top; y++ {
		*c.at(x, y, z) = soil
	}
	*c.at(x, top, z) = turf
	for y := top + 1; y < SeaLevel; y++ {
		*c.at(x, y, z) = water
	}
	if turf != grass {
		return
	}
	switch roll := chance % 256; {
	case roll < 14:
		*c.at(x, top+1, z) = shortGrass
	case roll < 16:
		*c.at(x, top+1, z) = dandelion + Material(roll&1)
	}
}

func (h *hills) biome(x, z int) string {
	switch top := h.surface(x, z); {
	case top < SeaLevel-1:
		return "ocean"
	case top <= SeaLevel:
		return "beach"
	case h.sandy(x, z, top):
		return "desert"
	case h.dense(x, z):
		return "taiga"
	case h.wooded(x, z):
		return "forest"
	}
	return "plains"
}

// Spawn looks in growing squares round the origin for open grass with trees near.
func (h *hills) Spawn() cube.Pos {
	for radius := 0; ; radius += 3 {
		for x := -radius; x <= radius; x += 3 {
			for z := -radius; z <= radius; z += 3 {
				if max(x, -x, z, -z) == radius && h.suitsSpawn(x, z) {
					return cube.Pos{X: x, Y: h.surface(x, z) + 1, Z: z}
				}
			}
		}
	}
}

func (h *hills) suitsSpawn(x, z int) bool {
	top := h.surface(x, z)
	for dx := -2; dx <= 2; dx++ {
		for dz := -2; dz <= 2; dz++ {
			near := h.surface(x+dx, z+dz)
			if h.sandy(x+dx, z+dz, near) || max(near-top, top-near) > 1 || h.mayOpen(x+dx, z+dz, near) {
				return false
			}
		}
	}
	return len(h.treesIn(x-3, z-3, x+3, z+3)) == 0 && len(h.treesIn(x-14, z-14, x+14, z+14)) >= 4
}
