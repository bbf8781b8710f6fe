package reflex_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// atNight runs a scene on a small flat world at normal difficulty, with a bot that has the items and does not heal.
func atNight(t *testing.T, items string, scene func(t *testing.T, r *bottest.Rig)) {
	t.Helper()
	config := bottest.Config{Flat: true, Properties: map[string]string{"difficulty": "normal", "view-distance": "3"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.Command("time set midnight")
		r.Command("gamerule natural_health_regeneration false")
		for item := range strings.FieldsSeq(items) {
			bottest.StockUp(r, strings.Replace(item, "*", " ", 1))
		}
		scene(t, r)
	})
}

func TestFightsBack(t *testing.T) {
	for _, test := range []struct {
		items, monster string
		count, away    int
		leastHealth    float32
	}{
		{"stone_sword", "zombie", 4, 9, 20},
		{"", "zombie", 1, 9, 20},
		{"iron_spear", "zombie", 1, 9, 20},
		{"stone_sword", "spider", 1, 9, 16},
		{"stone_sword", "skeleton", 1, 15, 12},
		{"stone_sword shield", "skeleton", 2, 15, 15},
		{"bow arrow*16", "skeleton", 1, 15, 12},
		{"diamond_sword", "creeper", 1, 15, 20},
		{"wooden_pickaxe", "creeper", 1, 9, 20},
		{"stone_sword", "creeper", 2, 12, 20},
	} {
		t.Run(test.monster+" with "+test.items, func(t *testing.T) {
			atNight(t, test.items, func(t *testing.T, r *bottest.Rig) {
				before := bottest.BlocksIn(r, r.At(-20, -1, -20), r.At(20, -1, 20))
				for i := range test.count {
					r.Command("summon %s %v", test.monster, r.At(test.away, 0, 2*i))
				}
				testkit.Check(t, r.Do(func(a *action.Actor) error {
					_, err := a.Until(1200, func() bool { return bottest.CountAlive(r, test.monster) == 0 })
					return err
				}))
				if left, astray := bottest.CountAlive(r, test.monster), r.Player().Pos.Distance(r.Origin.Floor()); left > 0 || astray > 32 {
					t.Errorf("%d live, and the bot is %.0f blocks away", left, astray)
				}
				if !maps.Equal(before, bottest.BlocksIn(r, r.At(-20, -1, -20), r.At(20, -1, 20))) {
					t.Error("the ground has changed")
				}
				expectAlive(t, r, test.leastHealth)
			})
		})
	}
}

func TestLeadsACreeperAwayFromABuilding(t *testing.T) {
	for name, items := range map[string]string{"armed": "stone_sword", "forbidden to fight": ""} {
		t.Run(name, func(t *testing.T) {
			atNight(t, items, func(t *testing.T, r *bottest.Rig) {
				if items == "" {
					r.Permissions.Forbidden = []action.Ability{action.Attacking}
				}
				r.Command("fill %v %v oak_planks", r.At(-7, 0, -3), r.At(-2, 3, 3))
				house := r.At(-7, 0, -3).Box().Union(r.At(-2, 3, 3).Box())
				r.Command("summon creeper %v", r.At(14, 0, 0))
				nearest := 100.0
				testkit.Check(t, r.Do(func(a *action.Actor) error {
					_, err := a.Until(380, func() bool {
						for _, e := range r.Server.Entities() {
							if e.Kind == "creeper" {
								nearest = min(nearest, house.Distance(e.Pos))
							}
						}
						return false
					})
					return err
				}))
				if nearest < 5 || items != "" && bottest.CountAlive(r, "creeper") > 0 {
					t.Errorf("the creeper came within %.1f blocks of the house; %d live", nearest, bottest.CountAlive(r, "creeper"))
				}
				expectAlive(t, r, 20)
			})
		})
	}
}

func TestTakesCoverFromASkeletonThatItCannotReach(t *testing.T) {
	atNight(t, "stone_sword", func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(10, 0, -1), r.At(12, 5, 1))
		r.Command("fill %v %v stone", r.At(-3, 0, 3), r.At(3, 4, 4))
		r.Command("summon skeleton %v", r.At(10, 6, 0))
		r.Step(1200)
		expectAlive(t, r, 8)
	})
}

func TestLooksDownBeforeAnEnderman(t *testing.T) {
	atNight(t, "", func(t *testing.T, r *bottest.Rig) {
		r.Command("summon enderman %v", r.At(0, 0, 40))
		r.Step(40)
		r.Call("move_to_position", bottest.XYZ(r.At(0, 0, 25)))
		r.Step(100)
		if seen := r.Senses().Entities; len(seen) != 1 || seen[0].Aggressive || seen[0].Blows > 0 {
			t.Errorf("the enderman was provoked: %+v", seen)
		}
		expectAlive(t, r, 20)
	})
}

func TestPutsOnItsBestArmourButNothingCursed(t *testing.T) {
	atNight(t, `leather_chestplate iron_chestplate shield carved_pumpkin diamond_boots[enchantments={binding_curse:1}]`, func(t *testing.T, r *bottest.Rig) {
		r.Step(60)
		s := r.Senses()
		for place, want := range map[gamedata.EquipmentSlot]string{gamedata.Chest: "iron_chestplate", gamedata.OffHand: "shield", gamedata.Feet: "air", gamedata.Head: "air"} {
			if got := s.Data.Item(s.Inventory.Equipped(place).Item).Name; got != want {
				t.Errorf("%v: %s, want %s", place, got, want)
			}
		}
	})
}

func TestWallsOffACreeperInADeadEnd(t *testing.T) {
	atNight(t, "stone_pickaxe cobblestone*8", func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(-3, 0, -3), r.At(14, 4, 3))
		r.Command("fill %v %v air", r.Origin, r.At(14, 1, 0))
		r.Command("summon creeper %v", r.At(12, 0, 0))
		r.Step(200)
		bottest.ExpectBlock(t, r, r.At(1, 1, 0), "cobblestone")
		r.Command("kill @e[type=creeper]")
		r.Call("move_to_position", bottest.XYZ(r.At(4, 0, 0)))
		bottest.CheckCarries(t, r, map[string]int{"cobblestone": 8})
		expectAlive(t, r, 20)
	})
}

func TestAnOutmatchedBotShutsItselfInAndItsJobGoesOnLater(t *testing.T) {
	atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v dirt", r.At(-12, -3, -12), r.At(12, -1, 12))
		before, end := landAround(r), r.Server.Ticks()+300
		for z := range 3 {
			r.Command("summon skeleton %v", r.At(14, 0, z))
		}
		r.EachTick(func() {
			if r.Server.Ticks() == end {
				r.Server.Command("difficulty peaceful")
			}
		})
		testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(60) }))
		r.Call("observe", "", "shutting itself in")
		expectLand(t, r, before)
		expectAlive(t, r, 12)
	})
}

func countEvents(r *bottest.Rig, part string) (count int) {
	for _, event := range r.Bot.Events.Since(0) {
		if strings.Contains(event.Text, part) {
			count++
		}
	}
	return count
}

// inADeadEnd puts the bot, wounded, at one end of a corridor, and a skeleton at the other.
func inADeadEnd(r *bottest.Rig) {
	r.Command("fill %v %v stone", r.At(-3, -1, -3), r.At(16, 4, 3))
	r.Command("fill %v %v air", r.Origin, r.At(14, 1, 0))
	r.Command("setblock %v stone", r.At(13, 0, 0)) // It can shoot over that, but not pass.
	r.Command("damage Steward 7")
	r.Step(20)
	r.Command("summon skeleton %v", r.At(14, 0, 0))
}

func TestAJobStopsHidingFromAMonsterThatStays(t *testing.T) {
	atNight(t, "dirt*8", func(t *testing.T, r *bottest.Rig) {
		inADeadEnd(r)
		r.EachTick(func() {
			if r.Server.Ticks() > 4000 || countEvents(r, "fighting a skeleton") > 0 {
				r.Server.Command("kill @e[type=skeleton]")
			}
		})
		r.Call("move_to_position", bottest.XYZ(r.At(11, 0, 0)))
		if stays, fights := countEvents(r, "shutting itself in"), countEvents(r, "fighting a skeleton"); stays != 2 || fights == 0 {
			t.Errorf("it hid %d times and fought %d times: %v", stays, fights, r.Bot.Events.Since(0))
		}
	})
}

func TestAnIdleBotStaysInWhileAMonsterWaits(t *testing.T) {
	atNight(t, "stone_pickaxe cobblestone*8", func(t *testing.T, r *bottest.Rig) {
		r.Command("time set 4000")
		inADeadEnd(r)
		if r.Step(4000); countEvents(r, "shutting itself in") != 2 {
			t.Errorf("it did not hide just twice: %v", r.Bot.Events.Since(0))
		}
		r.Command("kill @e[type=skeleton]")
		r.Step(200)
		bottest.CheckCarries(t, r, map[string]int{"cobblestone": 8})
	})
}
