package edit

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// aboveUnderground is the lowest section that no underground structure and hardly any dungeon reaches.
const aboveUnderground = 4

// origin says how a block may have come into a world. It goes by the name, so that mods' blocks have one too.
type origin uint8

const (
	natural origin = iota + 1
	// dungeon blocks also occur in the rooms of spawners, of which a chunk keeps no record.
	dungeon
	// mineshaft blocks are crafted ones that also occur in mineshafts.
	mineshaft
	// crafted blocks are placed by players, or as part of a generated structure.
	crafted
	// playersOnly blocks are in no generated structure.
	playersOnly
)

func originOf(name string) origin {
	name = name[strings.IndexByte(name, ':')+1:]
	is := func(list string) bool { return slices.Contains(strings.Fields(list), name) }
	has := func(test func(string, string) bool, list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(part string) bool { return test(name, part) })
	}
	switch {
	case is("smooth_basalt moss_carpet pale_moss_carpet"):
		return natural
	case is("cobblestone"):
		return dungeon
	case is("oak_planks oak_fence dark_oak_planks dark_oak_fence rail wall_torch iron_chain"):
		return mineshaft
	case is("nether_portal end_gateway beacon conduit enchanting_table respawn_anchor scaffolding observer piston slime_block honey_block " +
		"iron_block emerald_block netherite_block powered_rail barrier light beehive jukebox anvil crafter"),
		has(strings.HasSuffix, "shulker_box command_block _concrete_powder _hanging_sign"):
		return playersOnly
	case is("crafting_table furnace blast_furnace smoker farmland dirt_path ladder lever repeater comparator redstone_wire hopper dropper dispenser " +
		"barrel ender_chest trapped_chest bookshelf tnt hay_block iron_bars cauldron composter lectern lodestone gold_block diamond_block"),
		has(strings.HasPrefix, "stripped_ polished_ cut_ chiseled_ smooth_ waxed_ potted_"),
		has(strings.HasSuffix, "_planks _stairs _slab _wall _fence _fence_gate _door _trapdoor _sign _bed _wool _carpet glass glass_pane bricks "+
			"_tiles _button _pressure_plate _banner torch lantern rail _concrete _glazed_terracotta campfire quartz_block _lamp"):
		return crafted
	}
	return natural
}

// origins remembers each block's. One goroutine owns it.
type origins map[*anvil.Block]origin

// isBuilt reports whether a finished chunk has a block that the game is unlikely to have put there, or a chest that was used.
// structures is its tag of that name.
func (known origins) isBuilt(chunk *anvil.Chunk, structures nbt.Raw) bool {
	var hasMineshaft, hasUnderground, hasOther bool
	for id, starts := range structures.Get("References").Fields() {
		switch name := gamedata.Bare(string(id)); {
		case starts.Len() == 0, name == "buried_treasure":
		case strings.HasPrefix(name, "mineshaft"):
			hasMineshaft = true
		case name == "trial_chambers", name == "ancient_city", name == "stronghold":
			hasUnderground = true
		default:
			hasOther = true
		}
	}
	for _, section := range chunk.Sections {
		isDeep := section.Y < aboveUnderground
		isExplained := hasOther || hasUnderground && isDeep
		for _, block := range section.Palette {
			if known[block] == 0 {
				known[block] = originOf(block.Name)
			}
			switch o := known[block]; {
			case o == playersOnly, o == crafted && !isExplained, o == mineshaft && !isExplained && !hasMineshaft, o == dungeon && !isExplained && !isDeep:
				return true
			}
		}
	}
	// A generated chest has a loot table in place of items until someone opens it.
	for entity := range chunk.BlockEntities() {
		if (strings.HasSuffix(entity.ID, "chest") || entity.ID == "barrel") && entity.Data.Get("Items").Len() > 0 {
			return true
		}
	}
	return false
}

// hasOwnedEntity reports whether a chunk of entities has one that is named, tamed, leashed, traded with or loaded with goods.
func hasOwnedEntity(chunk *anvil.Chunk) bool {
	for entity := range chunk.Entities() {
		for name, value := range entity.Data.Fields() {
			switch string(name) {
			case "CustomName":
				return true
			case "Owner":
				// Projectiles and dropped items have owners too, but only mobs and items have health.
				if entity.ID != "item" && entity.Data.Get("Health").Exists() {
					return true
				}
			case "leash", "Leash":
				if entity.ID != "trader_llama" {
					return true
				}
			case "Items":
				if value.Len() > 0 {
					return true
				}
			case "Xp":
				if value.Int() > 0 && entity.ID == "villager" {
					return true
				}
			}
		}
	}
	return false
}
