package reflex_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// withAndWithoutAJob runs a scene twice. wait lets ticks pass, the second time inside a job that presses no key.
func withAndWithoutAJob(t *testing.T, scene func(t *testing.T, r *bottest.Rig, wait func(ticks int))) {
	t.Run("idle", func(t *testing.T) {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) { scene(t, r, r.Step) })
	})
	t.Run("busy", func(t *testing.T) {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
			scene(t, r, func(ticks int) { testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(ticks) })) })
		})
	})
}

func expectAlive(t *testing.T, r *bottest.Rig, leastHealth float32) {
	t.Helper()
	if text := r.Call("observe", ""); strings.Contains(text, "died") || r.Player().Health < leastHealth {
		t.Errorf("health %v:\n%s", r.Player().Health, text)
	}
}

func TestStaysAliveInWater(t *testing.T) {
	withAndWithoutAJob(t, func(t *testing.T, r *bottest.Rig, wait func(int)) {
		r.Command("fill %v %v glass", r.At(-3, 0, -3), r.At(3, 9, 3))
		r.Command("fill %v %v water", r.At(-2, 0, -2), r.At(2, 7, 2))
		r.Command("fill %v %v air", r.At(2, 8, 2), r.At(2, 9, 2)) // The only air is in a corner of the lid.
		wait(900)
		expectAlive(t, r, 20)
	})
}

func TestGetsOutOfFireAndLava(t *testing.T) {
	for _, block := range []string{"fire", "lava", "magma_block", "sweet_berry_bush"} {
		t.Run(block, func(t *testing.T) {
			withAndWithoutAJob(t, func(t *testing.T, r *bottest.Rig, wait func(int)) {
				r.Command("fill %v %v water", r.At(5, -1, -3), r.At(6, -1, 3))
				if block == "lava" || block == "magma_block" {
					r.Command("setblock %v %s", r.At(0, -1, 0), block)
				} else {
					r.Command("setblock %v %s", r.Origin, block)
				}
				wait(400)
				expectAlive(t, r, 8)
			})
		})
	}
}

func TestDigsItselfOutOfGravel(t *testing.T) {
	withAndWithoutAJob(t, func(t *testing.T, r *bottest.Rig, wait func(int)) {
		r.Command("fill %v %v stone", r.At(-1, 0, -1), r.At(1, 1, 1))
		r.Command("fill %v %v gravel", r.Origin, r.At(0, 1, 0))
		wait(300)
		expectAlive(t, r, 12)
	})
}

func TestEatsWhenHungryAndTakesItsToolBack(t *testing.T) {
	withAndWithoutAJob(t, func(t *testing.T, r *bottest.Rig, wait func(int)) {
		for _, item := range []string{"iron_pickaxe", "golden_apple", "spider_eye", "rotten_flesh", "bread 5"} {
			r.Command("give Steward %s", item)
		}
		r.Command("sandbox food Steward 6")
		wait(200)
		if p := r.Player(); p.Food != 16 || p.Count("bread") != 3 || len(p.Items) != 5 || p.Held != 0 {
			t.Errorf("food %d, holding slot %d of %v", p.Food, p.Held, p.Items)
		}
	})
}

func TestIdleBotReturnsOnceItIsSafe(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		astray := func() float64 { return r.Player().Pos.Distance(r.Origin.Floor()) }
		r.Command(`summon creeper %v {NoAI:1b,CustomName:"Kept"}`, r.At(3, 0, 0))
		if r.Step(300); astray() < 7 {
			t.Errorf("the bot is %.1f blocks from the creeper's place", astray())
		}
		r.Command("kill @e[type=creeper]")
		r.Until(200, "the bot to return", func() bool { return astray() < 3 })
	})
}

func TestFleesWhenItMayNotFight(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Permissions.Forbidden = []action.Ability{action.Attacking}
		r.Command("time set midnight")
		r.Command("summon husk %v", r.At(6, 0, 0))
		testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(300) }))
		if zombie := r.Server.Entities()[0]; zombie.Health != 20 {
			t.Errorf("the bot hit the zombie: %+v", zombie)
		}
		if stays := countEvents(r, "waiting in its shelter"); stays > 2 {
			t.Errorf("the task waited for %d stays in a shelter", stays)
		}
		expectAlive(t, r, 15)
	})
}

func TestDigGoesOnAfterAFight(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("time set midnight")
		r.Command("give Steward diamond_pickaxe")
		r.Command("give Steward iron_sword")
		r.Command("setblock %v obsidian", r.At(-1, 0, 0))
		r.Command("summon zombie %v", r.At(9, 0, 0))
		r.Call("dig_block", bottest.XYZ(r.At(-1, 0, 0)), "with diamond_pickaxe", "+1 obsidian")
		if bottest.CountAlive(r, "zombie") > 0 {
			t.Error("the zombie lives")
		}
	})
}

func TestDeathIsReportedAndTheBotCarriesOn(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward diamond 3")
		r.Command("give Steward stick")
		r.Call("equip_item", `{"itemName":"stick"}`)
		r.Command("tp Steward %v", r.At(200, 0, 0))
		r.Command("setblock %v obsidian", r.At(201, 0, 0))
		end := r.Server.Ticks() + 60
		r.EachTick(func() {
			if r.Server.Ticks() == end {
				r.Server.Command("kill Steward")
			}
		})
		r.Fails("dig_block", bottest.XYZ(r.At(201, 0, 0), `"force":true`), "died at (200, -60, 0)", "Steward was killed", "-3 diamond")
		r.Call("dig_block", bottest.XYZ(r.At(1, -1, 0)), "+1 dirt")
		r.Call("observe", "", "died at (200, -60, 0)", "Health 20")
		r.Command("give Steward stone")
		r.Call("place_block", bottest.XYZ(r.At(4, 0, 0), `"item":"stone"`), "-1 stone")
	})
}

func TestChangeOfDimension(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward stone 2")
		for _, dimension := range []string{"the_nether", "overworld"} {
			r.Command("execute in %s run fill 0 99 0 4 103 4 glass hollow", dimension)
			r.Command("execute in %s run tp Steward 1 100 1", dimension)
			r.Call("observe", "", dimension)
			r.Call("place_block", `{"x":3,"y":100,"z":3,"item":"stone"}`, "-1 stone")
			testkit.Contains(t, r.Command("execute in %s if block 3 100 3 stone", dimension), "passed")
			r.Command("give Steward stone")
		}
	})
}

func TestLeavesAloneMonstersThatAreKept(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("time set midnight")
		r.Command("fill %v %v glass", r.At(1, 0, -1), r.At(1, 2, 1))
		r.Command("summon zombie %v {NoAI:1b}", r.At(2, 0, 0))
		r.Step(200)
		testkit.Lacks(t, r.Call("observe", "", "zombie"), "reflex")
	})
}

func TestReflexesKeepToProtectedAreas(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Protect(action.Area{From: r.At(-1, 0, -1), To: r.At(1, 1, 1)})
		r.Command("fill %v %v dirt", r.At(-1, 0, -1), r.At(1, 1, 1))
		r.Step(100)
		bottest.ExpectBlock(t, r, r.At(0, 1, 0), "dirt")
	})
}

func TestAnEmptyListMeansNoReflexes(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Reflexes: []action.Reflex{}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward bread")
		r.Command("sandbox food Steward 6")
		r.Step(100)
		bottest.CheckCarries(t, r, map[string]int{"bread": 1})
	})
}

func TestAnEarlierReflexInterruptsALaterOneAndTheTask(t *testing.T) {
	var ran []string
	// holding takes over when the bot has the item, and keeps the body until the item is gone.
	holding := func(item string) action.Reflex {
		has := func(s action.Senses) bool { return s.Inventory.Counts()[item] > 0 }
		return action.Reflex{Forbidden: []action.Ability{action.Digging}, Notice: func(s action.Situation) (func(*action.Actor) error, string) {
			if !has(s.Senses) {
				return nil, ""
			}
			return func(a *action.Actor) error {
				_, err := a.Until(1000, func() bool { return !has(a.Senses) })
				ran = append(ran, fmt.Sprintf("%s: interrupted %v, may dig %v", item, action.Fatal(err), a.May(action.Digging) == nil))
				return err
			}, "holding " + item
		}}
	}
	config := bottest.Config{Flat: true, Reflexes: []action.Reflex{holding("stick"), holding("dirt")}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		commands, began := map[int64]string{5: "give Steward dirt", 10: "give Steward stick", 15: "clear Steward"}, r.Server.Ticks()
		r.EachTick(func() {
			if command, due := commands[r.Server.Ticks()-began]; due {
				r.Server.Command(command)
			}
		})
		var interruptions int
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			defer func() { interruptions = a.Interruptions() }()
			return a.Wait(30)
		}))
		want := []string{"dirt: interrupted true, may dig false", "stick: interrupted false, may dig false"}
		if !slices.Equal(ran, want) || interruptions != 2 {
			t.Errorf("%d interruptions by %q", interruptions, ran)
		}
	})
}
