package fight_test

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAttackStrikesAtFullStrengthOnEveryRelease(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		bottest.Run(t, bottest.Config{Flat: true, Version: gamedata.VersionOf(protocol)}, func(t *testing.T, r *bottest.Rig) {
			r.Command("give Steward dirt")
			r.Command("give Steward wooden_sword")
			r.Command("summon cow %v", r.At(9, 0, 3))
			r.Call("find_entity", `{"type":"Cows"}`, "cow #")
			// A cow has 10 health, and a full blow of a wooden sword takes 4.
			r.Call("attack", `{"entity":"cow","hits":1}`, "still alive", "landed: 1")
			r.Call("attack", `{"entity":"cow"}`, "Killed cow", "landed: 2")
			if bottest.CountAlive(r, "cow") != 0 {
				t.Errorf("%d: the cow lives", protocol)
			}
		})
	}
}

func TestAttackSparesPlayersAndWhatGetsAClientKicked(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Command("tp Alex %v", r.At(2, 0, 0))
		r.Command("summon item %v {Item:{id:dirt,count:1}}", r.At(-5, 0, 0))
		r.Step(80)
		r.Fails("attack", `{"entity":"alex"}`, "may not attack players")
		r.Fails("attack", `{"entity":"player"}`, "may not attack players")
		r.Fails("attack", `{"entity":"item"}`, "cannot be attacked")
		r.Fails("attack", `{"entity":"Steward"}`, "no ")
		r.Fails("attack", `{"entity":""}`, "name an entity")
		r.Fails("attack", `{"entity":"zombi"}`, "zombie")

		// A sword would sweep the player who stands by.
		r.Command("give Steward iron_sword")
		r.Command("summon pig %v {NoAI:1b}", r.At(2, 0, 1))
		r.Call("attack", `{"entity":"pig","hits":1}`)
		if p := r.Player(); !p.Inventory[p.Held].Empty() || r.Server.Player("Alex").Health != 20 {
			t.Errorf("the bot struck with %+v beside a player", p.Inventory[p.Held])
		}

		r.Profile.Bots.AttackPlayers = true
		testkit.Contains(t, r.Call("attack", `{"entity":"Alex","hits":1}`), `player "Alex"`)
		if r.Server.Player("Alex").Health == 20 {
			t.Error("the blow did not land")
		}
		r.Call("observe", `{"bot":"Alex"}`, `hurt by player "Steward"`)
	})
}

func TestAttackClaimsNoDeathThatItDidNotCause(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon cow %v {NoAI:1b}", r.At(30, 0, 0))
		ticks := 0
		r.EachTick(func() {
			if ticks++; ticks == 20 {
				r.Server.Command("kill @e[type=cow]")
			}
		})
		r.Fails("attack", `{"entity":"cow"}`, "not by the bot's blow")
	})
}

func TestAttackClaimsNoDeathOfWhatItOnlyWounded(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon cow %v {NoAI:1b}", r.At(2, 0, 0))
		r.EachTick(func() {
			if all := r.Server.Entities(); len(all) == 1 && all[0].Health > 0 && all[0].Health < 9 {
				r.Server.Command("kill @e[type=cow]")
			}
		})
		r.Fails("attack", `{"entity":"cow"}`, "not by the bot's blow", "hits landed: 2")
	})
}

func TestOnlyANumberPicksWhatIsSomeones(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("time set midnight")
		r.Command("give Steward diamond_axe")
		r.Command(`summon cow %v {NoAI:1b,CustomName:"Daisy"}`, r.At(2, 0, 0))
		r.Command("summon villager %v {NoAI:1b}", r.At(0, 0, 3))
		r.Command(`summon wolf %v {NoAI:1b,Owner:"Alex"}`, r.At(0, 0, -3))
		r.Command("summon iron_golem %v {NoAI:1b}", r.At(4, 0, 4))
		r.Command("summon pig %v {NoAI:1b}", r.At(-5, 0, 5))
		r.Command("summon zombie %v {NoAI:1b}", r.At(-9, 0, 0))
		r.Call("attack", `{"entity":"mob"}`, "Killed zombie")
		r.Call("attack", `{"entity":"mob"}`, "Killed pig")
		for _, word := range []string{"mob", "animals", "cow", "wolf"} {
			r.Fails("attack", `{"entity":"`+word+`"}`, "is spared", "give its number")
		}
		r.Call("attack", fmt.Sprintf(`{"entity":"#%d","hits":1}`, r.Server.Entities()[0].ID), "cow")
		r.Call("attack", `{"entity":"villager","hits":1}`, "villager")
	})
}

func TestASpearIsNotTakenForAWeapon(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "iron_spear", "wooden_shovel")
		r.Command("summon chicken %v {NoAI:1b}", r.At(2, 0, 0))
		r.Call("attack", `{"entity":"chicken"}`, "Killed chicken")
	})
}

func TestShootsFromAfarUnlessSomeoneIsInTheLineOfFire(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "iron_sword", "bow", "arrow 8")
		r.Command("summon creeper %v {NoAI:1b}", r.At(28, 0, 5))
		r.Call("attack", `{"entity":"creeper","hits":1}`, "landed: 1", "-1 arrow")
		r.Command("kill @e[type=creeper]")
		r.Command("summon husk %v {NoAI:1b}", r.At(-15, 0, 0))
		r.Command("summon villager %v {NoAI:1b}", r.At(-19, 0, 0))
		testkit.Lacks(t, r.Call("attack", `{"entity":"husk"}`, "Killed husk"), "arrow")
	})
}
