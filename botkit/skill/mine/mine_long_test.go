//go:build long

package mine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

var seeds = flag.Int("seeds", 2, "how many generated worlds to mine in")
var starts = flag.Int("starts", 0, "how many places in each real world to mine at")

func TestMinesInGeneratedLand(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			bottest.Run(t, bottest.Config{Seed: int64(seed + 1), Properties: map[string]string{"view-distance": "4"}}, func(t *testing.T, r *bottest.Rig) {
				mineAndComeHome(t, r, seed%2 == 1)
			})
		})
	}
}

func TestMinesInRealLand(t *testing.T) {
	for _, name := range bottest.WildWorlds {
		for start := range *starts {
			t.Run(fmt.Sprint(name, "/", start), func(t *testing.T) {
				config := bottest.RealWorld(t, name, int64(start+1))
				config.Properties["spawn-protection"] = "0"
				bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
					r.StartAt(r.RandomStart(rand.New(rand.NewPCG(uint64(start), 0))))
					mineAndComeHome(t, r, start%2 == 1)
				})
			})
		}
	}
}

// mineAndComeHome lets a mine end early, as at a lake, but the bot has to come home unhurt and on foot.
func mineAndComeHome(t *testing.T, r *bottest.Rig, sightOnly bool) {
	r.Command("difficulty peaceful")
	bottest.StockUp(r, "diamond_pickaxe", "iron_shovel", "torch 64", "cobblestone 32")
	home := r.Senses().Body.Pos.Pos()
	for _, trip := range [][]string{
		{area(home.Offset(-6, -3, 2), home.Offset(-2, 3, 6))},
		{`{"pattern":"stairs","direction":"east","length":50}`, `{"pattern":"branch","direction":"north","length":12}`},
	} {
		r.Profile.Bots.SightOnly = sightOnly
		for _, order := range trip {
			began := r.Senses().Now
			text, err := r.Try("mine", order)
			t.Logf("%s took %d s: %s %v", order, (r.Senses().Now-began)/20, text, err)
		}
		r.Profile.Bots.SightOnly = false
		walksBack(t, r, home)
	}
}
