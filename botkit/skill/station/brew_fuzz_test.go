package station_test

import (
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzParseBottle checks that what passes is a bottle of the game that reads back as itself, and that a refusal lists the potions.
func FuzzParseBottle(f *testing.F) {
	for _, typed := range []string{"healing", "Splash Potion of the Turtle Master", "minecraft:lingering-long_swiftness", "potion of", "splash lingering water"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		bottle, err := station.ParseBottle(typed)
		if err != nil {
			testkit.Fails(t, err, "is no potion", "strong_healing")
			return
		}
		if !slices.Contains([]string{"potion", "splash_potion", "lingering_potion"}, bottle.Item) || !slices.Contains(gamedata.Potions().All(), bottle.Potion) {
			t.Errorf("%q gave %v", typed, bottle)
		}
		if again, err := station.ParseBottle(bottle.String()); err != nil || again != bottle {
			t.Errorf("%v reads back as %v (%v)", bottle, again, err)
		}
	})
}
