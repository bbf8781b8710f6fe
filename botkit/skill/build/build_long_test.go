//go:build long

package build_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
)

var randomBuilds = flag.Int("builds", 9, "how many seeds TestRandomBuildsOnRoughGround tries")

// Each seed heaps a few boxes, some hollow and some afloat, on a hillside, on another release.
func TestRandomBuildsOnRoughGround(t *testing.T) {
	blocks := []string{"oak_planks", "stone_bricks", "glass", "oak_log[axis=x]", "oak_slab[type=top]", "oak_stairs[facing=west,half=bottom]", "oak_fence"}
	protocols := gamedata.Protocols()
	for seed := range int64(*randomBuilds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			config := bottest.Config{Seed: seed, Version: gamedata.VersionOf(protocols[int(seed)%len(protocols)])}
			bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
				random := rand.New(rand.NewPCG(uint64(seed), 2))
				var shapes []shape
				for i := range 4 {
					x, y, z := random.IntN(8), random.IntN(2+3*i), random.IntN(8)
					box := solid(blocks[random.IntN(len(blocks))], x, y, z, x+random.IntN(6), y+random.IntN(5), z+random.IntN(6))
					shapes = append(shapes, hollow(box))
				}
				p := newProject(r, r.At(-4, -1, -4), shapes)
				p.opensWays = true
				if seed%4 == 3 {
					r.Command("gamemode creative %s", bottest.Name)
				} else {
					p.supply("cobblestone 128", "diamond_pickaxe", "diamond_axe", "diamond_shovel", "bread 32")
				}
				p.build(t)
			})
		})
	}
}
