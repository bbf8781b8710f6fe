package farm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func field(crop string, from, to cube.Pos, more ...string) string {
	return fmt.Sprintf(`{"crop":%q,"from":[%d,%d,%d],"to":[%d,%d,%d]%s}`, crop, from.X, from.Y, from.Z, to.X, to.Y, to.Z, strings.Join(more, ""))
}

func expectBlocks(t *testing.T, r *bottest.Rig, low, high cube.Pos, prefix string, want int) {
	t.Helper()
	count := 0
	for _, block := range bottest.BlocksIn(r, low, high) {
		if strings.HasPrefix(block, prefix) {
			count++
		}
	}
	if count != want {
		t.Errorf("the server has %d %s, want %d", count, prefix, want)
	}
}

func TestFarmHarvestsOnlyWhatIsRipeAndSowsItAgain(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		// The field lies a block below the bot, so the shortest way in would trample it.
		r.Command("fill %v %v air", r.At(3, -1, -1), r.At(9, -1, 7))
		r.Command("fill %v %v farmland", r.At(3, -2, 0), r.At(8, -2, 6))
		for z, plant := range []string{"wheat[age=7]", "wheat[age=6]", "carrots[age=7]", "potatoes[age=7]", "beetroots[age=3]", "air", "wheat[age=7]"} {
			r.Command("fill %v %v %s", r.At(3, -1, z), r.At(8, -1, z), plant)
		}
		r.Protect(action.Area{From: r.At(3, -1, 6), To: r.At(8, -1, 6)})
		r.Step(2)
		r.Call("farm", `{}`, "harvested: 6 beetroot, 6 carrot, 6 potato, 6 wheat", "Sown: 6 beetroot, 6 carrot, 6 potato, 6 wheat", "left alone: 6")
		low, high := r.At(3, -2, 0), r.At(8, -1, 6)
		for plant, count := range map[string]int{
			"farmland": 42, "wheat[age=0]": 6, "wheat[age=6]": 6, "wheat[age=7]": 6, "carrots[age=0]": 6, "potatoes[age=0]": 6, "beetroots[age=0]": 6,
		} {
			expectBlocks(t, r, low, high, plant, count)
		}
		bottest.CheckCarries(t, r, map[string]int{"wheat": 6, "beetroot": 6})
		bottest.CheckNothingDropped(t, r)
		r.Fails("farm", field("wheat", r.At(3, -1, 6), r.At(8, -1, 6)), "protected area")
		r.Call("farm", field("carrots", r.At(3, -1, 2), r.At(8, -1, 2)), "Nothing was harvested", "growing: 6")
		r.Fails("farm", `{"crop":"rice"}`, "no crop", "sugar_cane")
	})
}

func TestFarmMakesAField(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		low, high := r.At(2, -1, 0), r.At(12, -1, 2)
		r.Command("fill %v %v water", r.At(-9, -1, 0), r.At(-8, -1, 1))
		r.Command("setblock %v short_grass", r.At(3, 0, 1))
		bottest.StockUp(r, "wheat_seeds 40")
		r.Fails("farm", field("wheat", low, high), "no hoe", "obtain")
		bottest.StockUp(r, "wooden_hoe", "bucket")
		r.Call("farm", field("wheat", low, high), "tilled: 31", "Poured water", "Sown: 31 wheat")
		expectBlocks(t, r, low, high, "farmland", 31)
		expectBlocks(t, r, low, high, "water[level=0]", 2)
		expectBlocks(t, r, r.At(-9, -1, 0), r.At(-8, -1, 1), "water[level=0]", 4)

		bottest.StockUp(r, "bone_meal 8")
		r.Call("farm", field("wheat", low, high, `,"boneMeal":true`), "harvested", "Bone meal spent: 8", "growing: 31")
		r.Fails("farm", field("potato", r.At(2, 0, -9), r.At(3, 0, -9)), "out of potato")
	})
}

func TestFarmKnowsEachHabit(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for _, block := range []struct {
			at    cube.Pos
			state string
		}{
			{r.At(4, -1, 0), "soul_sand"}, {r.At(4, 0, 0), "nether_wart[age=3]"},
			{r.At(4, -1, 3), "farmland"}, {r.At(5, 0, 3), "melon"}, {r.At(4, 0, 3), "attached_melon_stem[facing=east]"}, {r.At(8, 0, 3), "pumpkin"},
			{r.At(-4, -1, 0), "water"}, {r.At(-5, 0, 0), "sugar_cane"}, {r.At(-5, 1, 0), "sugar_cane"}, {r.At(-5, 2, 0), "sugar_cane"},
			{r.At(0, 1, 6), "jungle_log"}, {r.At(0, 1, 5), "cocoa[age=2,facing=south]"},
			{r.At(0, 0, -5), "sweet_berry_bush[age=3]"},
		} {
			r.Command("setblock %v %s", block.at, block.state)
		}
		r.Step(2)
		r.Call("farm", `{}`, "harvested: 1 cocoa_beans, 1 melon, 1 nether_wart, 1 sweet_berries", "ornaments: 1")
		r.Call("farm", field("cane", r.At(-5, 0, 0), r.At(-5, 0, 0)), "harvested: 1 sugar_cane")
		for at, state := range map[cube.Pos]string{
			r.At(4, 0, 0): "nether_wart[age=0]", r.At(4, 0, 3): "melon_stem[age=7]", r.At(8, 0, 3): "pumpkin", r.At(-5, 0, 0): "sugar_cane",
			r.At(-5, 1, 0): "air", r.At(0, 1, 5): "cocoa[age=0,facing=south]", r.At(0, 0, -5): "sweet_berry_bush[age=1]",
		} {
			bottest.ExpectBlock(t, r, at, state)
		}
		bottest.CheckCarries(t, r, map[string]int{"sugar_cane": 2, "cocoa_beans": 2})

		bottest.StockUp(r, "sugar_cane 8", "cocoa_beans 8", "sweet_berries 20", "pumpkin_seeds 8", "stone_hoe")
		r.Call("farm", field("cane", r.At(-6, -1, -2), r.At(-2, -1, 2)), "Sown: 3 sugar_cane")
		r.Call("farm", field("cocoa", r.At(0, 1, 6), r.At(0, 1, 6)), "Sown: 3 cocoa_beans")
		r.Call("farm", field("pumpkins", r.At(10, 0, 10), r.At(13, 0, 11)), "Sown: 4 pumpkin", "grow slowly")
		r.Call("farm", field("berries", r.At(10, 0, -10), r.At(14, 0, -7)), "Sown: 12 sweet_berries")
		if health := r.Player().Health; health < 20 {
			t.Errorf("the thorns left the bot %v health", health)
		}
	})
}

func TestFarmTakesNothingThatItMayNotSowAgain(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v farmland", r.At(3, -1, 0), r.At(6, -1, 0))
		r.Command("fill %v %v wheat[age=7]", r.At(3, 0, 0), r.At(6, 0, 0))
		r.Step(2)
		r.Profile.Tools = map[string]bool{"place_block": false}
		r.Fails("farm", `{}`, "place_block is turned off")
		expectBlocks(t, r, r.At(3, 0, 0), r.At(6, 0, 0), "wheat[age=7]", 4)

		// In the dark the game lets no crop be sown.
		r.Profile.Tools = nil
		r.Command("fill %v %v stone", r.At(-12, 2, -12), r.At(20, 2, 12))
		r.Step(2)
		r.Fails("farm", `{}`, "not sown again", "could not sow wheat again")
		expectBlocks(t, r, r.At(3, 0, 0), r.At(6, 0, 0), "wheat[age=7]", 3)
	})
}

func TestALandingTramplesFarmland(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v farmland", r.At(3, -1, 0))
		r.Command("tp %s %v", bottest.Name, r.At(3, 2, 0))
		r.Step(30)
		bottest.ExpectBlock(t, r, r.At(3, -1, 0), "dirt")
	})
}

func TestOrnamentalCaneIsCutOnlyInANamedField(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v bricks", r.At(0, 0, 4), r.At(4, 2, 4))
		r.Command("fill %v %v water", r.At(-4, -1, 0), r.At(-4, -1, 8))
		r.Command("setblock %v water", r.At(9, -1, 0))
		for y := range 2 {
			r.Command("setblock %v sugar_cane", r.At(8, y, 0))
			r.Command("fill %v %v sugar_cane", r.At(-3, y, 0), r.At(-3, y, 8))
		}
		r.Command("setblock %v tripwire", r.At(-3, 2, 4))
		r.Step(2)
		r.Call("farm", `{}`, "harvested: 8 sugar_cane", "ornaments: 2")
		r.Fails("obtain", `{"item":"sugar_cane","count":9}`, "sugar_cane")
		bottest.ExpectBlock(t, r, r.At(8, 1, 0), "sugar_cane")
		bottest.ExpectBlock(t, r, r.At(-3, 1, 4), "sugar_cane")
		r.Call("farm", field("cane", r.At(8, 0, 0), r.At(8, 0, 0)), "harvested: 1 sugar_cane")
	})
}

func TestBoneMealOnBeetrootsInCreativeMode(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative Steward")
		r.Command("fill %v %v farmland", r.At(2, -1, 0), r.At(2, -1, 5))
		r.Command("fill %v %v beetroots", r.At(2, 0, 0), r.At(2, 0, 5))
		r.Call("farm", `{"crop":"beetroot","boneMeal":true}`, "Plants harvested: 6 beetroot", "Bone meal spent: 18")
	})
}
