// Package worldgen makes terrain from a seed. It names blocks without knowing
// their ids, so one seed gives the same world on every release. It is not
// Minecraft's generator: only the depths and amounts of ores follow the game.
package worldgen

// Material is a block that terrain is made of.
type Material uint8

const (
	air Material = iota
	stone
	deepslate
	bedrock
	dirt
	grass
	sand
	sandstone
	gravel
	granite
	andesite
	water
	lava
	netherrack
	quartzOre
	shortGrass
	dandelion
	poppy
	// Each ore is followed by its deepslate form.
	coalOre
	_
	ironOre
	_
	copperOre
	_
	goldOre
	_
	redstoneOre
	_
	lapisOre
	_
	diamondOre
	_
	// Each log is followed by its leaves, one to four blocks from it.
	oakLog
	birchLog  = oakLog + 1 + leafDistances
	spruceLog = birchLog + 1 + leafDistances
)

const leafDistances = 4

// Palette returns the block state of each Material, in order.
func Palette() []string {
	states := []string{
		"air", "stone", "deepslate", "bedrock", "dirt", "grass_block", "sand", "sandstone", "gravel", "granite", "andesite",
		"water", "lava", "netherrack", "nether_quartz_ore", "short_grass", "dandelion", "poppy",
	}
	for _, ore := range []string{"coal", "iron", "copper", "gold", "redstone", "lapis", "diamond"} {
		states = append(states, ore+"_ore", "deepslate_"+ore+"_ore")
	}
	for _, wood := range []string{"oak", "birch", "spruce"} {
		states = append(states, wood+"_log")
		for distance := range leafDistances {
			states = append(states, wood+"_leaves[distance="+string(rune('1'+distance))+"]")
		}
	}
	return states
}

// The overworld's limits.
const (
	MinY     = -64
	Height   = 384
	SeaLevel = 63
)

// Column is one chunk column of materials.
type Column struct {
	// Sections go upward from the dimension's floor; those beyond are air.
	// The index within one is y*256 + z*16 + x.
	Sections [13][4096]Material
	Biome    string
	minY     int
}

func (c *Column) at(x, y, z int) *Material {
	y -= c.minY
	return &c.Sections[y>>4][(y&15)<<8|z<<4|x]
}

// fillLayers sets every block from the height low up to, but not including, high.
func (c *Column) fillLayers(low, high int, m Material) {
	var layer [256]Material
	for i := range layer {
		layer[i] = m
	}
	for y := low - c.minY; y < high-c.minY; y++ {
		copy(c.Sections[y>>4][(y&15)<<8:], layer[:])
	}
}
