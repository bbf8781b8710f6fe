//go:build long

package gather_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/bottest"
)

// inSandboxLand reports whether the sandbox's own land has the source. Nothing is added for those.
func inSandboxLand(source supply.Source) bool {
	habitat, common := source.Habitat("overworld")
	return common && (habitat.Underground || source.Blocks[0].Name == "oak_log" || source.Yield == 1 && source.Blocks[0].Name == "dirt")
}

// allInReach is the situation of a bot to which every source is known, those of the sandbox's land being nearest.
func allInReach(data *gamedata.Release, stock inventory.Stock) supply.Situation {
	const near, far = 8, 300
	return supply.Situation{
		Rules: data.Rules(nil), Sources: supply.NaturalSources(data), Dimension: "overworld", Stock: stock,
		Locate: func(source supply.Source) (cube.Pos, bool) {
			if inSandboxLand(source) && source.Yield >= 1 {
				return cube.Pos{X: near}, true
			}
			return cube.Pos{X: far}, true
		},
		Find: func(way *supply.Way) (cube.Pos, error) {
			if way.Smoked || way.Fleece != nil && way.Fleece != data.Wool(0) {
				return cube.Pos{}, supply.ErrNoSource
			}
			return cube.Pos{X: far}, nil
		},
	}
}

// furnisher adds sources to generated land, at random places some way from the bot and from each other.
type furnisher struct {
	*bottest.Rig
	random *rand.Rand
	taken  []cube.Pos
}

// addSourcesFor adds what the steps take from the world, twice over, unless the land has it.
func addSourcesFor(r *bottest.Rig, random *rand.Rand, steps []supply.Step) {
	f := &furnisher{Rig: r, random: random}
	for _, step := range steps {
		if step.Way != nil {
			f.addForWay(step.Way, int(math.Ceil(2*float64(step.Count)/step.Way.Yield))+1)
		} else if step.Recipe == nil && (!inSandboxLand(step.Source) || step.Source.Yield < 1) {
			f.addBlocks(step.Source, step.Item, int(2*float32(step.Count)/step.Source.Yield)+2)
		}
	}
	r.Step(10)
}

// site levels a patch of 9 by 9 blocks of grass, and returns the air above its middle.
func (f *furnisher) site() cube.Pos {
	for tries := 0; ; tries++ {
		reach := 40 + tries/20
		x, z := f.Origin.X+f.random.IntN(2*reach)-reach, f.Origin.Z+f.random.IntN(2*reach)-reach
		at, dry := bottest.Surface(f.Server.View(cube.Pos{X: x, Z: z}.Box()), x, z)
		for _, other := range append(f.taken, f.Origin) {
			dry = dry && other.Vec().Sub(at.Vec()).Flat().Len() > 13
		}
		if dry {
			f.taken = append(f.taken, at)
			f.fill(at.Offset(-4, 0, -4), at.Offset(4, 12, 4), "air")
			f.fill(at.Offset(-4, -5, -4), at.Offset(4, -1, 4), "dirt")
			f.fill(at.Offset(-4, -1, -4), at.Offset(4, -1, 4), "grass_block")
			return at
		}
	}
}

func (f *furnisher) fill(from, to cube.Pos, block string) {
	f.Command("fill %v %v %s", from, to, block)
}

func (f *furnisher) tree(foot cube.Pos, log string) {
	wood := strings.TrimSuffix(log, "_log")
	crown := cmp.Or(map[string]string{"crimson_stem": "nether_wart_block", "warped_stem": "warped_wart_block"}[log], wood+"_leaves[distance=1]")
	f.fill(foot.Offset(-2, 3, -2), foot.Offset(2, 5, 2), crown)
	f.fill(foot, foot.Offset(0, 4, 0), log)
}

// pond is two deep, with a shallow rim.
func (f *furnisher) pond() cube.Pos {
	at := f.site()
	f.fill(at.Offset(-3, -1, -3), at.Offset(3, -1, 3), "water")
	f.fill(at.Offset(-2, -2, -2), at.Offset(2, -2, 2), "water")
	return at
}

func (f *furnisher) addBlocks(source supply.Source, item *gamedata.Item, count int) {
	data, block := f.Server.Release(), source.Blocks[0]
	for _, other := range source.Blocks {
		if other == item.Places {
			block = other
		}
	}
	for count > 0 {
		count -= f.addPatch(data, block)
	}
}

// addPatch sets a kind of block out much as the game generates it, and returns how many it set.
func (f *furnisher) addPatch(data *gamedata.Release, block *gamedata.Block) int {
	name, flags := block.Name, data.Flags(block.Default)
	if flags.Has(gamedata.Water) || name == "lily_pad" || strings.Contains(name, "coral") {
		at := f.pond().Offset(0, -2, 0)
		if name == "lily_pad" {
			at.Y += 2
		}
		f.fill(at.Offset(-1, 0, -1), at.Offset(1, 0, 1), name)
		return 9
	}
	at := f.site()
	low, high := at.Offset(-2, 0, -2), at.Offset(2, 0, 2)
	switch {
	case block.Origin == gamedata.Trunk:
		f.tree(at, name)
		return 5
	case block.Origin == gamedata.Foliage:
		f.tree(at, "oak_log")
		f.Command("fill %v %v %s replace oak_leaves", at.Offset(-2, 3, -2), at.Offset(2, 5, 2), name+map[bool]string{true: "[distance=1]"}[flags.Has(gamedata.Leaves)])
		return 70
	case block.Origin == gamedata.Ground:
		f.fill(at.Offset(-3, -3, -3), at.Offset(3, -1, 3), name)
		return 100
	case block.Origin == gamedata.Ore, block.Origin == gamedata.Deposit && !block.Bed().Hangs:
		bed := "stone"
		if block.Origin == gamedata.Deposit {
			bed, at.Y = block.Bed().Blocks[0], min(at.Y, block.Bed().MaxY)
		}
		f.fill(at.Offset(-3, -9, -3), at.Offset(3, -3, 3), bed)
		f.fill(at.Offset(-1, -7, -1), at.Offset(1, -6, 1), name)
		return 18
	case name == "sugar_cane":
		f.fill(at.Offset(-3, -1, 0), at.Offset(3, -1, 0), "water")
		f.fill(at.Offset(-3, 0, 1), at.Offset(3, 2, 1), name)
		return 14
	case name == "cocoa":
		f.tree(at, "jungle_log")
		f.fill(at.Offset(0, 0, -1), at.Offset(0, 2, -1), "cocoa[age=2,facing=south]")
		return 3
	case name == "cactus", name == "bamboo", name == "sweet_berry_bush", name == "chorus_plant":
		for i := range 9 {
			foot := at.Offset(i%3*3-3, 0, i/3*3-3)
			f.fill(foot, foot, name+map[string]string{"sweet_berry_bush": "[age=3]"}[name])
		}
		return 9
	case name == "glowstone", strings.HasPrefix(name, "cave_vines"), name == "hanging_roots", name == "spore_blossom", name == "mangrove_propagule":
		f.fill(low.Offset(0, 3, 0), high.Offset(0, 4, 0), "netherrack")
		state := map[string]string{"cave_vines": "[berries=true]", "cave_vines_plant": "[berries=true]", "mangrove_propagule": "[age=4]"}[name]
		f.fill(low.Offset(0, 2, 0), high.Offset(0, 2, 0), name+state)
	default:
		f.fill(low, high, name)
	}
	return 25
}

func (f *furnisher) addForWay(way *supply.Way, goes int) {
	source, _ := way.Item.FilledFrom()
	switch {
	case way.Creature != "":
		f.addCreatures(way, goes)
	case way.Method == supply.Harvesting:
		for ; goes > 0; goes -= f.addField(way.Crop) {
		}
	case way.Method == supply.Beekeeping:
		for range goes {
			at := f.site()
			f.tree(at, "birch_log")
			f.fill(at.Offset(1, 2, 0), at.Offset(1, 2, 0), "bee_nest[honey_level=5]")
		}
	case source != "" && source != "water":
		at := f.site()
		f.fill(at.Offset(-1, -1, -1), at.Offset(1, -1, 1), source)
	case way.Method != supply.Treating || way.Treated.By == gamedata.Soaking:
		f.pond()
	}
}

func (f *furnisher) addCreatures(way *supply.Way, count int) {
	kind := f.Server.Release().Entities.Named(way.Creature)
	swims := strings.HasSuffix(kind.Name, "squid") || f.Server.Release().Scooped(way.Item) != ""
	herd := 6
	if kind.Category == gamedata.Hostile {
		herd = 1
	}
	for ; count > 0; count -= herd {
		var at cube.Pos
		if swims {
			at = f.pond().Offset(0, -2, 0)
		} else {
			at = f.site()
		}
		for i := range herd {
			f.Command("summon %s %v", kind.Name, at.Offset(i%3-1, 0, i/3))
		}
	}
}

func (f *furnisher) addField(crop gamedata.FarmCrop) int {
	data := f.Server.Release()
	if crop.Plant.Origin == gamedata.Plant {
		return f.addPatch(data, crop.Plant)
	} else if crop.Fruit != nil {
		return f.addPatch(data, crop.Fruit)
	}
	at, soil := f.site(), "soul_sand"
	if crop.Tilled {
		soil = "farmland"
	}
	f.fill(at.Offset(-2, -1, -2), at.Offset(2, -1, 2), soil)
	f.fill(at.Offset(-2, 0, -2), at.Offset(2, 0, 2), data.Describe(crop.Plant.Last))
	return 25
}
