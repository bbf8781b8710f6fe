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

// origin says how a block may have come into a world.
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

func isOneOf(name, list string) bool { return slices.Contains(strings.Fields(list), name) }

func endsInOneOf(name, list string) bool {
	return slices.ContainsFunc(strings.Fields(list), func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// originOf takes a block of the game that it does not know for crafted, since a wrong guess then costs only space.
func originOf(block *anvil.Block, dimension string) origin {
	name := block.Name
	if _, short, isOfMod := strings.Cut(name, ":"); isOfMod {
		return originInMod(short)
	}
	switch kind := gamedata.OriginOf(name); {
	case block.Property("persistent") == "true", isForeign(name, dimension), endsInOneOf(name, "shulker_box command_block _concrete_powder _sign"),
		isOneOf(name, "nether_portal end_gateway beacon conduit enchanting_table respawn_anchor scaffolding observer piston slime_block honey_block "+
			"iron_block emerald_block netherite_block powered_rail detector_rail activator_rail daylight_detector barrier light beehive jukebox anvil crafter"):
		return playersOnly
	case isOneOf(name, "cobblestone chest"):
		return dungeon
	case isOneOf(name, "oak_planks oak_fence dark_oak_planks dark_oak_fence rail wall_torch iron_chain cobweb"):
		return mineshaft
	case isOneOf(name, "spawner mossy_cobblestone suspicious_sand"):
		return natural
	case kind == gamedata.Crafted, kind == gamedata.Makeshift:
		return crafted
	case name == "obsidian" && dimension == anvil.Nether, dimension == anvil.Overworld && isOneOf(name, "glowstone soul_sand soul_soil basalt blackstone end_stone"):
		return crafted // Ruined portals and ancient cities have some of them. Netherrack spreads beyond a portal's recorded bounds.
	}
	return natural
}

// originInMod goes by the endings of crafted blocks, since mods also add the rock and the plants of whole biomes.
func originInMod(name string) origin {
	if slices.ContainsFunc(strings.Fields("stripped_ polished_ cut_ chiseled_ waxed_ potted_"), func(start string) bool { return strings.HasPrefix(name, start) }) ||
		endsInOneOf(name, "_planks _stairs _slab _wall _fence _fence_gate _door _trapdoor _sign _bed _wool _carpet glass glass_pane bricks "+
			"_tiles _button _pressure_plate _banner torch lantern rail _concrete _glazed_terracotta campfire _lamp") {
		return crafted
	}
	return natural
}

// isForeign reports whether a block is rock, soil, ice or wood that the dimension does not generate. Roads and bridges are made of them,
// and those who pass there do not stay long.
func isForeign(name, dimension string) bool {
	if kind := gamedata.OriginOf(name); kind != gamedata.Ground && kind != gamedata.Trunk && kind != gamedata.Makeshift && name != "water" {
		return false
	}
	switch dimension {
	case anvil.Nether:
		return !isOneOf(name, "netherrack crimson_nylium warped_nylium crimson_stem warped_stem soul_sand soul_soil basalt blackstone magma_block gravel obsidian")
	case anvil.End:
		return !isOneOf(name, "end_stone obsidian")
	}
	return false
}

// origins remembers each block's in one dimension. One goroutine owns it.
type origins struct {
	dimension string
	blocks    map[*anvil.Block]origin
}

func (known origins) of(block *anvil.Block) origin {
	if known.blocks[block] == 0 {
		known.blocks[block] = originOf(block, known.dimension)
	}
	return known.blocks[block]
}

// isBuilt reports whether a finished chunk has a block that the game is unlikely to have put there, or a chest that was used.
// structures is its tag of that name.
func (known origins) isBuilt(chunk *anvil.Chunk, structures nbt.Raw) bool {
	var hasMineshaft, hasUnderground, hasTreasure, hasOther, hasSpawner bool
	for id, starts := range structures.Get("References").Fields() {
		switch name := gamedata.Bare(string(id)); {
		case starts.Len() == 0, name == "nether_fossil":
		case name == "buried_treasure":
			hasTreasure = true
		case strings.HasPrefix(name, "mineshaft"):
			hasMineshaft = true
		case name == "trial_chambers", name == "ancient_city", name == "stronghold":
			hasUnderground = true
		default:
			hasOther = true
		}
	}
	for entity := range chunk.BlockEntities() {
		// A generated chest has a loot table in place of items until someone opens it.
		isUsed := endsInOneOf(entity.ID, "chest barrel furnace smoker") && entity.Data.Get("Items").Len() > 0
		// A mod's machines and chunk loaders have block entities, and its rock and plants seldom do.
		isMachine := strings.Contains(entity.ID, ":") && !hasOther && !entity.Data.Get("LootTable").Exists()
		if isUsed || isMachine {
			return true
		}
		hasSpawner = hasSpawner || entity.ID == "mob_spawner"
	}
	for _, section := range chunk.Sections {
		isDeep := section.Y < aboveUnderground
		isExplained := hasOther || hasUnderground && isDeep
		mayHaveDungeon := known.dimension != anvil.Nether && known.dimension != anvil.End && (isDeep || hasTreasure || hasSpawner)
		for _, block := range section.Palette {
			switch o := known.of(block); {
			case o == playersOnly, o == crafted && !isExplained, o == mineshaft && !isExplained && !hasMineshaft, o == dungeon && !isExplained && !mayHaveDungeon:
				return true
			}
		}
	}
	return false
}

// hasOwnedEntity reports whether a chunk of entities has one that is placed, named, tamed, leashed, traded with or loaded with goods.
func hasOwnedEntity(chunk *anvil.Chunk) bool {
	for entity := range chunk.Entities() {
		if isPlaced(entity) {
			return true
		}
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

func isPlaced(entity anvil.Entity) bool {
	if strings.HasSuffix(entity.ID, "item_frame") {
		// A ship in the End has a frame with elytra.
		item := entity.Data.Get("Item", "id")
		return item.Exists() && gamedata.Bare(item.Text()) != "elytra"
	}
	return isOneOf(entity.ID, "painting armor_stand snow_golem hopper_minecart text_display item_display block_display") || entity.Data.Get("PlayerCreated").Int() != 0
}
