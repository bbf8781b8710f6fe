package render

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// rgb is a colour whose channels run from 0 to 255.
type rgb struct{ r, g, b float32 }

func hex(code uint32) rgb {
	return rgb{float32(code >> 16), float32(code >> 8 & 255), float32(code & 255)}
}

func (c rgb) times(factor float32) rgb { return rgb{c.r * factor, c.g * factor, c.b * factor} }

func (c rgb) plus(d rgb) rgb { return rgb{c.r + d.r, c.g + d.g, c.b + d.b} }

// towards returns the mix that has this share of d.
func (c rgb) towards(d rgb, share float32) rgb { return c.times(1 - share).plus(d.times(share)) }

func (c rgb) put(pixel []uint8) { c.pack().put(pixel) }

// packed is an opaque colour as an image holds it, with red in the lowest byte.
type packed uint32

func (c rgb) pack() packed {
	return packed(channel(c.r)) | packed(channel(c.g))<<8 | packed(channel(c.b))<<16 | 255<<24
}

func (c packed) put(pixel []uint8) { binary.LittleEndian.PutUint32(pixel, uint32(c)) }

// mean averages all channels at once.
func (c packed) mean(d packed) packed { return c&d + (c^d)&0xfefefefe>>1 }

// gap sums the differences of the channels.
func (c packed) gap(d packed) int32 {
	r, g, b := int32(c&255)-int32(d&255), int32(c>>8&255)-int32(d>>8&255), int32(c>>16&255)-int32(d>>16&255)
	return max(r, -r) + max(g, -g) + max(b, -b)
}

func channel(value float32) uint8 {
	level := int32(value)
	if uint32(level) > 255 { // This is so seldom true that a branch is quicker than min and max.
		return ^uint8(level >> 31)
	}
	return uint8(level)
}

// hue gives a colour to every name that has word in it. The first match wins.
type hue struct {
	word string
	code uint32
}

// hasWord reports whether word, or its plural, stands between the underscores of name.
func hasWord(name, word string) bool {
	name = "_" + name + "_"
	return strings.Contains(name, "_"+word+"_") || strings.Contains(name, "_"+word+"s_")
}

func findHue(hues []hue, name string) (uint32, bool) {
	for _, h := range hues {
		if strings.Contains(name, h.word) && hasWord(name, h.word) {
			return h.code, true
		}
	}
	return 0, false
}

// The colours are our own choices; none comes from the game's textures.
var (
	dyes = []hue{
		{"light_blue", 0x48b0dc}, {"light_gray", 0x98988f}, {"white", 0xebeeee}, {"orange", 0xee7a18}, {"magenta", 0xbd48b4},
		{"yellow", 0xf5c82c}, {"lime", 0x74bc20}, {"pink", 0xee92b0}, {"gray", 0x464c50}, {"cyan", 0x188c94},
		{"purple", 0x7c30ac}, {"blue", 0x3840a0}, {"brown", 0x764c2c}, {"green", 0x587020}, {"red", 0xa82c26}, {"black", 0x1c1c22},
	}
	planks = []hue{
		{"dark_oak", 0x48301a}, {"pale_oak", 0xe2d8d2}, {"oak", 0xb08c54}, {"spruce", 0x765632}, {"birch", 0xcdbb80},
		{"jungle", 0xa87854}, {"acacia", 0xb05e34}, {"cherry", 0xe4b4ae}, {"mangrove", 0x7a3832}, {"bamboo", 0xc4b052},
		{"crimson", 0x6a3248}, {"warped", 0x2c6c66},
	}
	barks = []hue{
		{"dark_oak", 0x3c2e1c}, {"pale_oak", 0x5a504c}, {"oak", 0x6c5230}, {"spruce", 0x402a16}, {"birch", 0xdcdcd2},
		{"jungle", 0x58461c}, {"acacia", 0x686058}, {"cherry", 0x3a222e}, {"mangrove", 0x54422a}, {"crimson", 0x5e1c22},
		{"warped", 0x3a3c50},
	}
	foliage = []hue{
		{"dark_oak", 0x2a6418}, {"pale_oak", 0x78846e}, {"oak", 0x357f22}, {"spruce", 0x2e5a3a}, {"birch", 0x5c8838},
		{"jungle", 0x28901a}, {"acacia", 0x628020}, {"cherry", 0xeeaed0}, {"mangrove", 0x4a7c1e}, {"flowering", 0x788a50},
	}
	minerals = []hue{
		{"coal", 0x202024}, {"iron", 0xdcb498}, {"copper", 0xd07448}, {"gold", 0xf8d838}, {"redstone", 0xd81810},
		{"lapis", 0x2048b4}, {"diamond", 0x58e4dc}, {"emerald", 0x20cc58}, {"quartz", 0xece6de},
	}
	// exact overrides the dye or the wood that a name seems to hold.
	exact = []hue{
		{"red_sand", 0xbe6824}, {"red_sandstone", 0xb4601e}, {"red_nether", 0x4c0c10}, {"blue_ice", 0x74a4fa},
		{"mangrove_root", 0x4c3c26}, {"wart_block", 0x7c1412}, {"propagule", 0x60ac50},
	}
	materials = []hue{
		{"water", 0x2c64d8}, {"bubble_column", 0x3874e0}, {"lava", 0xf06c10}, {"grass_block", 0x69ad42}, {"dirt_path", 0x9c8046},
		{"farmland", 0x5c3a1e}, {"podzol", 0x5e421c}, {"mycelium", 0x726468}, {"coarse", 0x76563c}, {"dirt", 0x886042},
		{"soul_sand", 0x524034}, {"soil", 0x483a2e}, {"soul", 0x48c8d0}, {"sandstone", 0xd6c896}, {"sand", 0xe0d4a4},
		{"gravel", 0x8a807c}, {"clay", 0xa0a6b4}, {"mud_brick", 0x8a6850}, {"packed_mud", 0x906c52}, {"mud", 0x3e3a3e},
		{"snow", 0xf6fafc}, {"packed_ice", 0x8eb4f6}, {"ice", 0xa4c4fc}, {"mossy", 0x6c7c5c}, {"pale_moss", 0x6c746a},
		{"moss", 0x5a7430}, {"cobblestone", 0x747474}, {"granite", 0x986a58}, {"diorite", 0xc0c0c2}, {"andesite", 0x8c8e90},
		{"deepslate", 0x4c4c52}, {"tuff", 0x6a6c64}, {"calcite", 0xe0e2de}, {"dripstone", 0x886c5c}, {"bedrock", 0x38383a},
		{"blackstone", 0x302a32}, {"basalt", 0x52525a}, {"obsidian", 0x1a1228}, {"netherrack", 0x702c2a},
		{"nether_brick", 0x34181e}, {"portal", 0x7a20d0}, {"magma", 0x963e18}, {"glowstone", 0xe8b868}, {"end_stone", 0xdce0a2},
		{"purpur", 0xa87ca8}, {"chorus", 0x684068}, {"dark_prismarine", 0x345e4e}, {"prismarine", 0x62a498},
		{"sea_lantern", 0xc4e0d8}, {"smooth_stone", 0xa2a2a2}, {"stone_brick", 0x7a7c80}, {"stone", 0x828282},
		{"resin", 0xd86418}, {"brick", 0x9c5846}, {"terracotta", 0x986046}, {"tinted", 0x342a38}, {"glass", 0xd0ecf2},
		{"oxidized", 0x54a486}, {"weathered", 0x6c9a70}, {"exposed", 0xa27e68}, {"raw_iron", 0xa8886c}, {"iron", 0xd2d2d4},
		{"netherite", 0x443e42}, {"debris", 0x62443c}, {"amethyst", 0x8c64c4}, {"sculk", 0x10303c}, {"ender_chest", 0x24403c},
		{"chest", 0xac782c}, {"crafting_table", 0x96683a}, {"bookshelf", 0x7c5c3a}, {"barrel", 0x806038}, {"ladder", 0xa07c46},
		{"scaffolding", 0xc8a860}, {"furnace", 0x6a6a6c}, {"smoker", 0x5a5048}, {"anvil", 0x48484a}, {"hopper", 0x44444a},
		{"piston", 0x74706a}, {"repeater", 0xa09c9c}, {"comparator", 0xa8a0a0}, {"observer", 0x58585c}, {"dispenser", 0x727274}, {"dropper", 0x767678},
		{"cauldron", 0x3c3c40}, {"spawner", 0x243444}, {"tnt", 0xcc3824}, {"redstone", 0xc81810}, {"torch", 0xffd048},
		{"lantern", 0xf0b048}, {"fire", 0xf8901c}, {"campfire", 0xb06a2c}, {"shroomlight", 0xf09848}, {"froglight", 0xf2ecc8},
		{"pumpkin", 0xd07c18}, {"melon", 0x70941e}, {"hay", 0xc0a020}, {"wheat", 0xc4b048}, {"cactus", 0x4c8428},
		{"sponge", 0xc4c04c}, {"slime", 0x74c45c}, {"honey", 0xf8b434}, {"honeycomb", 0xe4941e}, {"cobweb", 0xe4e8ea},
		{"bone", 0xdcd8c0}, {"mushroom", 0xccc4b8}, {"dead", 0x847458}, {"dry", 0xbca468}, {"litter", 0x94683c},
		{"dandelion", 0xfce428}, {"sunflower", 0xf4c424}, {"poppy", 0xe02820}, {"rose", 0xc82030}, {"cornflower", 0x4c6ce8},
		{"allium", 0xb878e8}, {"lilac", 0xcc94cc}, {"peony", 0xe8b0f0}, {"daisy", 0xf0f0e0}, {"bluet", 0xd8e4f0},
		{"valley", 0xfafafa}, {"berry", 0x486c38}, {"tube", 0x3458d0}, {"brain", 0xd05ca0}, {"horn", 0xd8c844},
		{"coral", 0xa828a4}, {"rail", 0x8c8070}, {"grass", 0x579a36}, {"fern", 0x488438}, {"bush", 0x4c8034}, {"vine", 0x387020},
		{"cane", 0x8cbc60}, {"kelp", 0x48782c}, {"seagrass", 0x308020}, {"lily", 0x287c30}, {"azalea", 0x648030},
		{"dripleaf", 0x6c9034}, {"stem", 0x78a030}, {"carrot", 0x58a428}, {"potatoe", 0x48982c}, {"beetroot", 0x588430},
	}
)

func isLog(name string) bool {
	wooden := strings.HasSuffix(name, "_log") || strings.HasSuffix(name, "_wood") || strings.HasSuffix(name, "_hyphae")
	return wooden || strings.HasSuffix(name, "crimson_stem") || strings.HasSuffix(name, "warped_stem")
}

// baseColour goes by the words in a block's name, so that blocks of later
// releases get a fitting colour too. Failing that, it makes one up.
func baseColour(name string) rgb {
	tables := [][]hue{exact, dyes, planks, materials, minerals}
	switch {
	case strings.HasSuffix(name, "_leaves"), strings.HasSuffix(name, "_sapling"):
		code, _ := findHue(foliage, name)
		return hex(cmp.Or(code, 0x5a7c2c))
	case strings.HasSuffix(name, "_ore") && strings.HasPrefix(name, "nether_"):
		return baseColour("netherrack")
	case strings.HasSuffix(name, "_ore") && strings.HasPrefix(name, "deepslate_"):
		return baseColour("deepslate")
	case strings.HasSuffix(name, "_ore"):
		return baseColour("stone")
	case name == "bamboo":
		return hex(0x649420)
	case isLog(name) && !strings.HasPrefix(name, "stripped_"):
		tables[1] = barks
	}
	for _, table := range tables {
		if code, ok := findHue(table, name); ok {
			if strings.HasSuffix(name, "_terracotta") && !strings.Contains(name, "glazed") {
				return hex(code).towards(baseColour("terracotta"), 0.55)
			}
			return hex(code)
		}
	}
	return hex(madeUpCode(name))
}

func madeUpCode(name string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return hash.Sum32()&0x7f7f7f + 0x404040
}

// blockColour shifts the base colour a little by the block's id, so that even
// a slab and its planks differ.
func blockColour(block *gamedata.Block) rgb {
	const levels = 11
	id := int(block.ID) * 400 % (levels * levels * levels) // a stride that parts neighbours
	shift := func(digit int) float32 { return float32(digit%levels - levels/2) }
	return baseColour(block.Name).plus(rgb{shift(id), shift(id / levels), shift(id / levels / levels)})
}
