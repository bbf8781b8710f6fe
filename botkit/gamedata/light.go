package gamedata

import (
	"strings"
	"sync"
)

// FullLight is the level under the open sky. Light loses one level with each block that it travels.
const FullLight = 15

// lampLevels gives the level at which blocks shine, by name.
var lampLevels = sync.OnceValue(func() map[string]int {
	levels := map[string]int{}
	for level, names := range map[int]string{
		15: "lava fire lantern copper_lantern glowstone sea_lantern jack_o_lantern shroomlight beacon conduit campfire redstone_lamp " +
			"lava_cauldron ochre_froglight verdant_froglight pearlescent_froglight",
		14: "torch wall_torch copper_torch copper_wall_torch end_rod cave_vines cave_vines_plant",
		13: "furnace blast_furnace smoker",
		11: "nether_portal",
		10: "soul_torch soul_wall_torch soul_lantern soul_fire soul_campfire crying_obsidian",
		7:  "redstone_torch redstone_wall_torch glow_lichen ender_chest enchanting_table",
		5:  "amethyst_cluster",
		3:  "magma_block",
	} {
		for name := range strings.FieldsSeq(names) {
			levels[name] = level
		}
	}
	return levels
})

// Shine returns the level of light that a state gives off. A lamp that can be put out shines only while lit.
func (r *Release) Shine(s State) int {
	block := r.Block(s)
	level := lampLevels()[block.Name]
	if strings.HasSuffix(block.Name, "candle") {
		level = 3 * r.Count(s)
	}
	if level == 0 || r.Property(s, "lit") == "false" || r.Property(s, "berries") == "false" {
		return 0
	}
	return level
}

// StopsLight reports whether no light passes. Slabs and stairs, which in the game stop it on some sides, count.
func (r *Release) StopsLight(s State) bool {
	flags := r.Flags(s)
	return flags.Has(Opaque) || !flags.Has(Passable) && r.Block(s).Is(Slab|Stairs)
}
