//go:build long

package build_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var randomBuilds = flag.Int("builds", 9, "how many seeds TestRandomBuildsOnRoughGround tries")

// unfinished gives, by seed, the most places that a bot leaves which clicks only what it sees.
// Those of seed 5 are buried in a hill. A better order of work would reach the others: a pocket
// in a tree's crown, stairs that must be set from inside a closed box, and scaffolding that gets walled in.
var unfinished = map[int64]int{1: 3, 2: 4, 5: 12, 6: 2}

// buildAllBut lets a build leave so many places wrong, if it says how many.
func (p *project) buildAllBut(t *testing.T, most int) {
	bottest.CheckClicks(t, p.r)
	_, err := p.r.Try("build", p.args)
	wrong := 0
	for _, pos := range p.wrongPlaces() {
		if _, planned := p.want[pos]; planned {
			wrong++
		} else if before := p.before.Block(pos); !p.before.Release().Flags(before).Has(gamedata.Leaves) { // Leaves decay once their logs are dug.
			t.Errorf("%v, outside the plan, was %s and is %s", pos, p.before.Release().Describe(before), p.r.Server.Block(pos))
		}
	}
	if wrong > most || (wrong > 0) != (err != nil) {
		t.Errorf("%d places are wrong: %v", wrong, err)
	} else if err != nil {
		testkit.Contains(t, err.Error(), fmt.Sprintf(" %d places differ", wrong))
	}
}

// Each seed heaps a few boxes, some hollow and some afloat, on a hillside, on another release.
func TestRandomBuildsOnRoughGround(t *testing.T) {
	blocks := []string{"oak_planks", "stone_bricks", "glass", "oak_log[axis=x]", "oak_slab[type=top]", "oak_stairs[facing=west,half=bottom]", "oak_fence"}
	protocols := gamedata.Protocols()
	for seed := range int64(*randomBuilds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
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
				if seed%4 == 3 {
					r.Command("gamemode creative %s", bottest.Name)
				} else {
					p.supply("cobblestone 128", "diamond_pickaxe", "diamond_axe", "diamond_shovel", "bread 32")
				}
				if _, known := unfinished[seed]; known {
					p.buildAllBut(t, unfinished[seed])
				} else {
					p.build(t)
				}
			})
		})
	}
}
