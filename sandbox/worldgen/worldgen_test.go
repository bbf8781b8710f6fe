package worldgen

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func TestSpawnIsOnOpenGrassNearTrees(t *testing.T) {
	var c Column
	for seed := range int64(40) {
		g := Hills(seed)
		spawn := g.Spawn()
		g.Generate(spawn.Column(), &c)
		x, z := spawn.X&15, spawn.Z&15
		if ground := *c.at(x, spawn.Y-1, z); ground != grass {
			t.Errorf("seed %d spawns on %s", seed, Palette()[ground])
		}
		for y := spawn.Y + 1; y < spawn.Y+12; y++ {
			if over := *c.at(x, y, z); over != air {
				t.Errorf("seed %d spawns under %s", seed, Palette()[over])
			}
		}
	}
}

func TestOresAndFluidsLieAsInTheGame(t *testing.T) {
	const columns = 144
	counts, highest := map[string]int{}, map[string]int{}
	var c Column
	var names []string
	for _, state := range Palette() {
		names = append(names, strings.TrimPrefix(state, "deepslate_"))
	}
	g := Hills(3)
	for i := range int32(columns) {
		g.Generate(cube.ColumnPos{X: i % 12 * 3, Z: i / 12 * 3}, &c)
		for s := range c.Sections {
			for j, m := range &c.Sections[s] {
				if y := MinY + s*16 + j>>8; m > deepslate {
					counts[names[m]]++
					highest[names[m]] = max(highest[names[m]], y-MinY)
				} else if m == air && y < 30 {
					counts["cave"]++
				}
			}
		}
	}
	for name, want := range map[string]struct{ low, high, ceiling int }{
		"coal_ore": {50, 160, 111}, "iron_ore": {50, 110, 76}, "diamond_ore": {12, 30, 20},
		"lava": {5, 200, lavaLevel}, "water": {50, 2000, SeaLevel - 1}, "cave": {400, 3000, 30}, "oak_log": {3, 20, 120},
	} {
		each, top := counts[name]/columns, highest[name]+MinY
		if each < want.low || each > want.high || top > want.ceiling {
			t.Errorf("%s: %d a column, up to y=%d; want %+v", name, each, top, want)
		}
	}
}

func TestTheLandHasDenseWoodsTallTreesSandAndSteepWater(t *testing.T) {
	h, found := Hills(3).(*hills), map[string]int{}
	for x := 0; x < 1600; x += 16 {
		for z := 0; z < 1600; z += 16 {
			trees := h.treesIn(x, z, x+15, z+15)
			if found[h.biome(x, z)]++; len(trees) >= 10 {
				found["dense wood"]++
			}
			if slices.ContainsFunc(trees, func(t tree) bool { return t.height >= 16 }) {
				found["tall tree"]++
			}
			if h.surface(x, z) < SeaLevel-2 && h.surface(x+1, z) > SeaLevel {
				found["steep water"]++
			}
		}
	}
	for name, least := range map[string]int{"desert": 500, "dense wood": 300, "tall tree": 500, "steep water": 10} {
		if found[name] < least {
			t.Errorf("%s: in %d of 10,000 places", name, found[name])
		}
	}
}

func TestAColumnDependsOnlyOnSeedAndPosition(t *testing.T) {
	var first, again, other Column
	pos := cube.ColumnPos{X: -3, Z: 5}
	Hills(1).Generate(pos, &first)
	Nether(1).Generate(pos, &again)
	Hills(1).Generate(pos, &again)
	Hills(2).Generate(pos, &other)
	if first != again || first == other {
		t.Errorf("same seed equal: %v; other seed equal: %v", first == again, first == other)
	}
}

func BenchmarkHills(b *testing.B) {
	var c Column
	g := Hills(1)
	for i := int32(0); b.Loop(); i++ {
		g.Generate(cube.ColumnPos{X: i & 31, Z: i >> 5}, &c)
	}
}
