package world

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// material is what a block is, as far as that tells who changed it.
type material uint8

const (
	// passingMaterial comes and goes by itself, or is harvested: air, fluids, plants, crops, snow.
	passingMaterial material = iota
	// harmfulMaterial is fire, or a source of lava.
	harmfulMaterial
	groundMaterial
	logMaterial
	builtMaterial
)

// blockTraits is what a comparison needs to know of a block.
type blockTraits struct {
	name string
	// family is the same for blocks that turn into each other by age or by use, such as copper as it weathers.
	family   string
	material material
}

func traitsOf(block *anvil.Block) blockTraits {
	name := block.Name[strings.IndexByte(block.Name, ':')+1:]
	return blockTraits{block.Name, familyOf(block.Name), materialOf(name, block)}
}

func materialOf(name string, block *anvil.Block) material {
	switch name {
	case "fire", "soul_fire":
		return harmfulMaterial
	case "lava":
		if level := block.Property("level"); level == "0" || level == "" {
			return harmfulMaterial
		}
	case "farmland":
		// Dry farmland turns to dirt by itself, and moist only when it is trampled.
		if cmp.Or(block.Property("moisture"), "0") != "0" {
			return builtMaterial
		}
		return groundMaterial
	case "bedrock", "dirt_path", "suspicious_sand", "suspicious_gravel":
		return groundMaterial
	case "wheat", "carrots", "potatoes", "beetroots", "nether_wart", "torchflower", "torchflower_crop", "pitcher_crop", "pitcher_plant",
		"melon_stem", "pumpkin_stem", "attached_melon_stem", "attached_pumpkin_stem", "ice", "frosted_ice", "powder_snow",
		"turtle_egg", "sniffer_egg", "piston_head", "moving_piston", "sculk_sensor", "sculk_shrieker":
		return passingMaterial
	}
	switch gamedata.OriginOf(name) {
	case gamedata.Crafted, gamedata.Makeshift:
		return builtMaterial
	case gamedata.Ground, gamedata.Ore, gamedata.Deposit:
		return groundMaterial
	case gamedata.Trunk:
		return logMaterial
	case gamedata.Foliage:
		if block.Property("persistent") == "true" {
			return builtMaterial
		}
	case gamedata.AirOrFluid, gamedata.Plant:
	}
	return passingMaterial
}

func familyOf(name string) string {
	for _, stage := range []string{"waxed_", "exposed_", "weathered_", "oxidized_", "chipped_", "damaged_", "wet_"} {
		name = strings.TrimPrefix(name, stage)
	}
	switch {
	case name == "copper":
		return "copper_block"
	case strings.HasSuffix(name, "_cauldron"):
		return "cauldron"
	case strings.HasPrefix(name, "potted_"):
		return "flower_pot"
	case strings.HasSuffix(name, "candle_cake"):
		return "cake"
	}
	return strings.TrimSuffix(name, "_powder")
}

// inPlace judges the blocks that are nature's in some places and a builder's in others.
func (t blockTraits) inPlace(nearTrees bool, biomes []string) blockTraits {
	badlands := func(biome string) bool { return strings.Contains(biome, "badlands") }
	if t.material == logMaterial && !nearTrees || strings.HasSuffix(t.family, "terracotta") && !slices.ContainsFunc(biomes, badlands) {
		t.material = builtMaterial
	}
	return t
}

// hasTrees reports whether a chunk has leaves that grew.
func hasTrees(chunk *anvil.Chunk) bool {
	return slices.ContainsFunc(chunk.Sections, func(s anvil.Section) bool {
		return slices.ContainsFunc(s.Palette, func(block *anvil.Block) bool {
			return strings.HasSuffix(block.Name, "_leaves") && block.Property("persistent") != "true" || strings.HasSuffix(block.Name, "wart_block")
		})
	})
}

// isWallOrRoof reports whether a block of ground stands as a builder would put it: one thick, with air on both sides, and
// not deep under the ground, where tunnels leave such walls. It sees no further than the chunk.
func isWallOrRoof(chunk *anvil.Chunk, pos cube.Pos) bool {
	const mostCover = 8
	isOpen := func(at cube.Pos) bool { return at.Column() == chunk.Pos && chunk.Block(at).Name == "air" }
	isThin := func(x, y, z int) bool { return isOpen(pos.Offset(x, y, z)) && isOpen(pos.Offset(-x, -y, -z)) }
	if !isThin(1, 0, 0) && !isThin(0, 1, 0) && !isThin(0, 0, 1) {
		return false
	}
	for y := mostCover; y < 3*mostCover; y++ {
		if gamedata.OriginOf(chunk.Block(pos.Offset(0, y, 0)).Name) == gamedata.Ground {
			return false
		}
	}
	return true
}

// changeKind is what happened to one block. The later kinds matter more.
type changeKind uint8

const (
	noChange changeKind = iota
	naturalChange
	groundDug
	blockPlaced
	builtLost
)

// judgeChange ignores properties, such as whether a door is open.
func judgeChange(was, is blockTraits) changeKind {
	switch {
	case was.name == is.name && (is.material != harmfulMaterial || was == is):
		return noChange
	case was.family == is.family && is.material != harmfulMaterial:
		return naturalChange
	case was.material == builtMaterial:
		return builtLost
	case was.family == "lava" && is.material != harmfulMaterial && (is.material == groundMaterial || is.family == "cobblestone"):
		return naturalChange // It met water.
	case is.material == builtMaterial, is.material == harmfulMaterial:
		return blockPlaced
	case was.material >= groundMaterial && is.material == passingMaterial:
		return groundDug
	case was.material < groundMaterial && is.material == groundMaterial:
		return blockPlaced
	}
	return naturalChange
}
