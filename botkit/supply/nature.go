package supply

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Source is the blocks of nature that drop some items.
type Source struct {
	Blocks []*gamedata.Block
	// Yield is how many items to expect of one block.
	Yield float32
	// Sheared says that the blocks drop the items only to shears.
	Sheared bool
}

// Sources says, for each item that nature offers, which blocks drop it.
type Sources map[gamedata.ItemID]Source

// NaturalSources lists what can be had by digging nature. Fields, saplings and bees' nests are left alone.
func NaturalSources(data *gamedata.Release) Sources {
	sources := Sources{}
	for id := range data.Blocks.Len() {
		block := data.Blocks.ByID(id)
		if block.Origin < gamedata.Ground || block.Is(gamedata.Sapling) {
			continue
		}
		state := block.Default
		if ripe, ok := data.With(state, "berries", "true"); ok {
			state = ripe
		} else if block.Is(gamedata.RipensLast) {
			state = block.Last
		}
		for _, drop := range data.Drops(state) {
			source := sources[drop.Item.ID]
			sources[drop.Item.ID] = Source{Blocks: append(source.Blocks, block), Yield: max(source.Yield, drop.Mean())}
		}
		if item := data.Sheared(state); item != nil {
			sources[item.ID] = Source{Blocks: []*gamedata.Block{block}, Yield: 1, Sheared: true}
		}
	}
	return sources
}

// Of joins the sources of several items. Those that take shears count only if all do.
func (s Sources) Of(items ...gamedata.ItemID) (joined Source) {
	joined.Sheared = !slices.ContainsFunc(items, func(item gamedata.ItemID) bool { return !s[item].Sheared })
	for _, item := range items {
		if s[item].Sheared == joined.Sheared {
			joined.Blocks, joined.Yield = append(joined.Blocks, s[item].Blocks...), max(joined.Yield, s[item].Yield)
		}
	}
	return joined
}

// Habitat is where to look for something that is not in view.
type Habitat struct {
	// Underground says that it takes a mine at height Y; otherwise it is on the surface.
	Underground bool
	Y           int
}

// Habitat returns where the source is common enough that a search will find it, if anywhere.
func (s Source) Habitat(dimension string) (Habitat, bool) {
	if dimension != "overworld" {
		return Habitat{}, false
	}
	for _, block := range s.Blocks {
		if y, ok := block.MiningHeight(); ok {
			return Habitat{true, y}, true
		}
		if block.CommonOnSurface() {
			return Habitat{}, true
		}
	}
	return Habitat{}, false
}

// IsWood reports whether the source is trees.
func (s Source) IsWood() bool { return len(s.Blocks) > 0 && s.Blocks[0].Origin == gamedata.Trunk }

// inNether reports whether the source generates in the nether, outside its structures.
func (s Source) inNether() bool {
	native := strings.Fields(`netherrack nether_quartz_ore nether_gold_ore ancient_debris glowstone magma_block soul_sand soul_soil basalt blackstone
		crimson_stem warped_stem nether_wart_block warped_wart_block shroomlight crimson_fungus warped_fungus crimson_roots warped_roots
		nether_sprouts weeping_vines twisting_vines`)
	return slices.ContainsFunc(s.Blocks, func(block *gamedata.Block) bool { return slices.Contains(native, block.Name) })
}

// IsRock reports whether the source is the ground itself.
func (s Source) IsRock() bool { return len(s.Blocks) > 0 && s.Blocks[0].Origin == gamedata.Ground }

// Fuels lists what may be burnt without being asked for by name, the first choice first.
func Fuels(rules *gamedata.Rules) []gamedata.ItemID {
	data := rules.Release()
	fuels := slices.Concat(rules.ItemTag("coals"), rules.ItemTag("planks"), rules.ItemTag("logs_that_burn"))
	fuels = append(fuels, data.Items.Named("stick").ID)
	return slices.DeleteFunc(fuels, func(fuel gamedata.ItemID) bool { return data.Item(fuel).BurnTicks == 0 })
}
