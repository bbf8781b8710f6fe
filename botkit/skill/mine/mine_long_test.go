//go:build long

package mine_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

var seeds = flag.Int("seeds", 2, "how many generated worlds to mine in")

// A mine may end early at a cave or a lake, but the bot has to come home unhurt, on foot.
func TestMinesInGeneratedLand(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			bottest.Run(t, bottest.Config{Seed: int64(seed + 1), Properties: map[string]string{"view-distance": "4", "difficulty": "peaceful"}}, func(t *testing.T, r *bottest.Rig) {
				r.Profile.Bots.SightOnly = seed%2 == 1
				bottest.StockUp(r, "diamond_pickaxe", "iron_shovel", "torch 64", "cobblestone 32")
				for _, order := range []string{
					area(r.At(-6, -3, 2), r.At(-2, 3, 6)), "",
					`{"pattern":"stairs","direction":"east","length":50}`, `{"pattern":"branch","direction":"north","length":12}`, "",
				} {
					if order == "" {
						r.Profile.Bots.SightOnly = false
						walksBack(t, r, r.Origin)
						r.Profile.Bots.SightOnly = seed%2 == 1
						continue
					}
					began := r.Senses().Now
					text, err := r.Try("mine", order)
					t.Logf("%s took %d s: %s %v", order, (r.Senses().Now-began)/20, text, err)
				}
			})
		})
	}
}
