package gamedata

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/affix"
)

// Flags are the traits of a block state.
type Flags uint32

// The traits.
const (
	IsAir       Flags = 1 << iota // air, cave_air or void_air
	Passable                      // has no collision box
	Solid                         // collides as a full cube
	Opaque                        // a full cube that cannot be seen through
	Tall                          // collides above its own cell, as a fence does
	Water                         // holds water: the liquid, a waterlogged block, kelp
	Lava                          // is lava
	Liquid                        // is nothing but water or lava
	Climbable                     // ladders, vines, scaffolding
	Replaceable                   // a placed block takes its place
	Falls                         // drops when nothing holds it up
	Hurts                         // harms what touches it, stands on it or sinks into it
	Snares                        // slows what is inside it
	Openable                      // a door, gate or trapdoor that a hand opens
	Open                          // a door, gate or trapdoor that stands open
	Interactive                   // reacts to a click, so placing against it takes sneaking
	Unbreakable                   // cannot be dug in survival; liquids too
	Leaves                        // the leaves of any tree
)

// Has reports whether f has any of traits.
func (f Flags) Has(traits Flags) bool { return f&traits != 0 }

func when(condition bool, traits Flags) Flags {
	if condition {
		return traits
	}
	return 0
}

func (r *Release) deriveStates(count int) {
	shapes := make([]Flags, len(r.facts.Shapes))
	for i, boxes := range r.facts.Shapes {
		shapes[i] = shapeFlags(boxes)
	}
	r.states = make([]stateInfo, count)
	for id := range r.Blocks.entries {
		block := &r.Blocks.entries[id]
		common := nameFlags(block.Name) | when(block.Hardness < 0, Unbreakable)
		states := r.states[block.First : int(block.Last)+1]
		for offset := range states {
			shape := block.Shapes[min(offset, len(block.Shapes)-1)]
			flags := common | shapes[shape] | when(shapes[shape].Has(Solid) && !block.Transparent, Opaque)
			states[offset] = stateInfo{flags, uint16(id), shape}
		}
		markByProperties(block, states)
	}
	r.markByTags()
}

// markByTags covers blocks that are too new for the lists of names below.
func (r *Release) markByTags() {
	for _, tag := range r.facts.Tags {
		traits := when(tag.Name == "replaceable", Replaceable) | when(tag.Name == "climbable", Climbable)
		if tag.Registry != "block" || traits == 0 {
			continue
		}
		for _, id := range tag.IDs {
			if block := r.Blocks.ByID(int(id)); block != nil && block.Name != "snow" { // snow goes by its depth
				for state := block.First; state <= block.Last; state++ {
					r.states[state].flags |= traits
				}
			}
		}
	}
}

func shapeFlags(boxes []cube.Box) Flags {
	return when(len(boxes) == 0, Passable) |
		when(slices.Equal(boxes, fullCube), Solid) |
		when(slices.ContainsFunc(boxes, func(box cube.Box) bool { return box.Max.Y > 1 }), Tall)
}

func markByProperties(block *Block, states []stateInfo) {
	mark := func(property, value string, traits Flags) {
		axis := block.axis(property)
		wanted := slices.Index(axis.values, value)
		if wanted < 0 {
			return
		}
		for run := wanted * axis.stride; run < len(states); run += axis.stride * len(axis.values) {
			for offset := range axis.stride {
				states[run+offset].flags |= traits
			}
		}
	}
	mark("waterlogged", "true", Water)
	switch {
	case isHinged(block.Name):
		mark("open", "true", Open)
	case strings.HasSuffix(block.Name, "campfire"):
		mark("lit", "true", Hurts)
	case block.Name == "snow":
		mark("layers", "1", Replaceable)
	}
}

func isHinged(name string) bool { return affix.HasSuffix(name, "_door", "_trapdoor", "_fence_gate") }

func nameFlags(name string) Flags {
	switch name {
	case "air", "cave_air", "void_air":
		return IsAir | Replaceable
	case "water", "bubble_column":
		return Water | Liquid | Replaceable | Unbreakable
	case "lava":
		return Lava | Liquid | Replaceable | Unbreakable | Hurts
	case "seagrass", "tall_seagrass":
		return Water | Replaceable
	case "kelp", "kelp_plant":
		return Water
	case "fire", "soul_fire":
		return Hurts | Replaceable
	case "cactus", "magma_block", "wither_rose", "lava_cauldron":
		return Hurts
	case "sweet_berry_bush", "powder_snow":
		return Hurts | Snares
	case "cobweb":
		return Snares
	case "vine":
		return Climbable | Replaceable
	case "ladder", "scaffolding", "weeping_vines", "weeping_vines_plant", "twisting_vines", "twisting_vines_plant",
		"cave_vines", "cave_vines_plant":
		return Climbable
	case "short_grass", "tall_grass", "fern", "large_fern", "dead_bush", "bush", "short_dry_grass", "tall_dry_grass",
		"glow_lichen", "resin_clump", "light", "structure_void", "warped_roots", "crimson_roots", "nether_sprouts",
		"hanging_roots", "leaf_litter":
		return Replaceable
	case "sand", "red_sand", "gravel", "suspicious_sand", "suspicious_gravel":
		return Falls
	case "anvil", "chipped_anvil", "damaged_anvil", "dragon_egg":
		return Falls | Interactive
	case "iron_door", "iron_trapdoor":
		return 0
	case "crafting_table", "furnace", "blast_furnace", "smoker", "barrel", "hopper", "dispenser", "dropper", "crafter",
		"brewing_stand", "enchanting_table", "beacon", "loom", "cartography_table", "grindstone", "smithing_table",
		"stonecutter", "lectern", "lever", "repeater", "comparator", "daylight_detector", "note_block", "jukebox", "bell",
		"composter", "flower_pot", "decorated_pot", "chiseled_bookshelf", "respawn_anchor", "redstone_wire", "vault",
		"structure_block", "jigsaw":
		return Interactive
	}
	return when(isHinged(name), Openable|Interactive) |
		when(strings.HasSuffix(name, "_leaves"), Leaves) |
		when(strings.HasSuffix(name, "_concrete_powder"), Falls) |
		when(strings.HasPrefix(name, "potted_") || affix.HasSuffix(name, "chest", "shulker_box", "_bed", "_button", "_sign",
			"_shelf", "cake", "cauldron", "command_block", "golem_statue"), Interactive)
}
