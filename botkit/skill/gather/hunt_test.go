package gather_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestObtainHuntsForFoodAndABed(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 3, Properties: map[string]string{"spawn-animals": "false"}}, func(t *testing.T, r *bottest.Rig) {
		for i := range 5 {
			r.Command("summon sheep %v", r.At(4+i, 3, 4))
			r.Command("summon cow %v", r.At(-4-i, 3, 4))
		}
		r.Step(20)
		r.Call("obtain", `{"item":"bed","plan":true}`, "hunt for 3 white_wool from wild sheep")
		r.Call("obtain", `{"item":"bed"}`, "has 1 bed", "+1 white_bed")
		r.Call("obtain", `{"item":"food","count":3}`, "has 3 food", "cooked_mutton")
		r.Call("obtain", `{"item":"steak"}`, "hunted for", "+1 cooked_beef")
	})
}

func TestObtainSparesAnimalsThatAreSomeones(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		const kept = 6
		r.Command(`summon cow %v {NoAI:1b,CustomName:"Daisy"}`, r.At(3, 0, 0))
		// A pen so wide that the cow is far from its fence.
		r.Command("fill %v %v oak_fence", r.At(8, 0, -20), r.At(48, 0, 20))
		r.Command("fill %v %v air", r.At(9, 0, -19), r.At(47, 0, 19))
		r.Command("summon cow %v {NoAI:1b}", r.At(28, 0, 0))
		r.Command("summon cow %v {NoAI:1b}", r.At(6, 0, 6)) // in the yard
		r.Command("fill %v %v air", r.At(-14, -2, -1), r.At(-12, -1, 1))
		r.Command("summon cow %v {NoAI:1b}", r.At(-13, -2, 0)) // in a pit
		r.Command("summon cow %v {NoAI:1b}", r.At(-20, 0, 20))
		r.Call("spawn_bot", `{"name":"Farmer"}`)
		r.Command("tp Farmer %v", r.At(-24, 0, 20)) // whom it may be following
		r.Command("summon cow %v {NoAI:1b}", r.At(-20, 0, -14))
		r.Protect(action.Area{From: r.At(-22, -2, -16), To: r.At(-18, 4, -12)})
		r.Command("summon cow %v {NoAI:1b}", r.At(-30, 0, -30))
		r.Step(20)

		r.Profile.Tools = map[string]bool{"attack": false}
		r.Fails("obtain", `{"item":"beef"}`, "cow", "attack is turned off")
		r.Profile.Tools = nil
		r.Call("obtain", `{"item":"beef"}`, "hunted for")
		r.Fails("obtain", `{"item":"beef","count":9}`, "found no wild cow", "are spared")
		r.Step(40)
		if left := bottest.CountAlive(r, "cow"); left != kept {
			t.Errorf("%d cows are left, not %d", left, kept)
		}
	})
}

// The sandbox has no leads and no saddles for pigs, so the bot is sent the packets directly.
func TestObtainSparesAnimalsOnALeadWithASaddleOrYoung(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for i := range 4 {
			r.Command("summon pig %v {NoAI:1b}", r.At(4+6*i, 0, 0))
		}
		r.Step(5)
		pigs := slices.SortedFunc(slices.Values(r.Server.Entities()), func(a, b sandbox.Entity) int { return cmp.Compare(a.Pos.X, b.Pos.X) })
		saddle := proto.Equipment{Slot: gamedata.Saddle, Stack: proto.Stack{Item: r.Senses().Data.Items.Named("saddle").ID, Count: 1}}
		r.Inject(
			&proto.SetEntityLink{Entity: pigs[0].ID, Holder: r.Senses().EntityID},
			&proto.SetEquipment{Entity: pigs[1].ID, Equipment: []proto.Equipment{saddle}},
			&proto.SetEntityData{Entity: pigs[2].ID, Baby: new(true)},
		)
		r.Call("obtain", `{"item":"porkchop"}`, "hunted for")
		r.Step(40)
		if left := bottest.CountAlive(r, "pig"); left != 3 || r.Senses().Body.Pos.Pos().X < r.At(18, 0, 0).X {
			t.Errorf("%d pigs are left, and the bot is at %v and not at the farthest", left, r.Senses().Body.Pos)
		}
	})
}

func TestAttackPicksUpTheLoot(t *testing.T) {
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Command("summon sheep %v", r.At(5, 0, 0))
		r.Step(2)
		r.Call("attack", `{"entity":"sheep"}`, "Killed sheep", "mutton", "+1 white_wool")
	})
}
