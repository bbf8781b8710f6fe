package reflex_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// nightfallTicks is enough for an idle bot to have gone to bed or dug in.
const nightfallTicks = 700

// withAMonsterAbout gives the flat world deeper soil, and a monster that stays far off.
func withAMonsterAbout(r *bottest.Rig, soil string) {
	r.Command("fill %v %v %s", r.At(-12, -3, -12), r.At(12, -1, 12), soil)
	r.Command("summon husk %v {NoAI:1b}", r.At(30, 0, 0))
}

func landAround(r *bottest.Rig) map[cube.Pos]string {
	return bottest.BlocksIn(r, r.At(-12, -3, -12), r.At(12, 2, 12))
}

func expectLand(t *testing.T, r *bottest.Rig, before map[cube.Pos]string) {
	t.Helper()
	for pos, block := range landAround(r) {
		if block != before[pos] {
			t.Errorf("%v was %s and is %s", pos, before[pos], block)
		}
	}
	bottest.CheckNothingDropped(t, r)
}

func TestDigsInAtNightAndPutsTheGroundBack(t *testing.T) {
	for _, test := range []struct{ soil, items, until string }{
		{"dirt", "", "morning"}, {"dirt", "stone_shovel", "a job"}, {"snow_block", "stone_shovel dirt", "morning"}, {"sand", "dirt", "a job"},
	} {
		t.Run(test.soil+" until "+test.until, func(t *testing.T) {
			atNight(t, test.items, func(t *testing.T, r *bottest.Rig) {
				withAMonsterAbout(r, test.soil)
				before, carried := landAround(r), r.Player().Items
				r.Step(nightfallTicks)
				if feet := r.Player().Pos.Pos(); feet != r.At(0, -3, 0) || r.Server.Block(r.At(0, -1, 0)) == "air" {
					t.Fatalf("the bot is at %v, under %s", feet, r.Server.Block(r.At(0, -1, 0)))
				}
				if test.until == "morning" {
					r.Command("time set day")
					r.Step(200)
				} else {
					r.Call("move_to_position", bottest.XYZ(r.At(5, 0, 0)))
				}
				expectLand(t, r, before)
				bottest.CheckCarries(t, r, carried)
			})
		})
	}
}

func TestDigsInOnlyWhereAndWhenItShould(t *testing.T) {
	for name, prepare := range map[string]func(*bottest.Rig){
		"no monsters": func(r *bottest.Rig) { r.Command("kill @e[type=husk]") },
		"no digging":  func(r *bottest.Rig) { r.Permissions.Forbidden = []action.Ability{action.Digging} },
		"no placing":  func(r *bottest.Rig) { r.Permissions.Forbidden = []action.Ability{action.Placing} },
		"protected": func(r *bottest.Rig) {
			r.Protect(action.Area{From: r.At(-40, -4, -40), To: r.At(40, 9, 40)})
		},
		"indoors": func(r *bottest.Rig) { r.Command("fill %v %v oak_planks", r.At(-3, 4, -3), r.At(3, 4, 3)) },
	} {
		t.Run(name, func(t *testing.T) {
			atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
				withAMonsterAbout(r, "dirt")
				prepare(r)
				testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(30) }))
				r.Step(nightfallTicks)
				if feet := r.Player().Pos.Pos(); feet != r.Origin {
					t.Errorf("the bot went to %v", feet)
				}
			})
		})
	}
}

func TestDigsInOutsideAProtectedArea(t *testing.T) {
	atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
		withAMonsterAbout(r, "dirt")
		area := action.Area{From: r.At(-4, -4, -4), To: r.At(4, 9, 4)}
		r.Protect(area)
		r.Step(nightfallTicks)
		if feet := r.Player().Pos.Pos(); feet.Y != r.Origin.Y-3 || area.Contains("overworld", feet) {
			t.Errorf("the bot is at %v", feet)
		}
	})
}

func TestDigsInOutsideSpawnProtection(t *testing.T) {
	atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
		withAMonsterAbout(r, "dirt")
		r.StartAt(r.Origin)
		r.Step(nightfallTicks + 200)
		if feet := r.Player().Pos.Pos(); feet.Y != r.Origin.Y-3 {
			t.Errorf("the bot is at %v", feet)
		}
	})
}

func TestSleepsSoThatTheNightPasses(t *testing.T) {
	for name, items := range map[string]string{"in a bed that it was shown": "", "in its own": "red_bed"} {
		t.Run(name, func(t *testing.T) {
			atNight(t, items, func(t *testing.T, r *bottest.Rig) {
				if items == "" {
					assignBed(r, r.At(8, 0, 0))
				}
				before, carried := landAround(r), r.Player().Items
				r.Step(nightfallTicks)
				if s := r.Senses(); s.DayTime > 1000 || s.Sleeping {
					t.Errorf("the time is %d:\n%s", s.DayTime, r.Call("observe", ""))
				}
				expectLand(t, r, before)
				bottest.CheckCarries(t, r, carried)
			})
		})
	}
}

func placeBed(r *bottest.Rig, foot cube.Pos) {
	r.Command("setblock %v red_bed[facing=east]", foot)
	r.Command("setblock %v red_bed[facing=east,part=head]", foot.Side(cube.East))
}

// assignBed has the bot use a new bed by day, and brings it and the night back.
func assignBed(r *bottest.Rig, foot cube.Pos) {
	placeBed(r, foot)
	r.Command("time set day")
	r.Step(25)
	_, _ = r.Try("use", bottest.XYZ(foot, `"bot":"Steward"`)) // By day the server sets only the respawn point.
	r.Command("tp Steward %v", r.Origin)
	r.Command("time set midnight")
}

func TestTakesNoBedThatItWasNotShown(t *testing.T) {
	atNight(t, "", func(t *testing.T, r *bottest.Rig) {
		placeBed(r, r.At(4, 0, 0))
		r.Step(nightfallTicks)
		if s := r.Senses(); s.Sleeping || s.DayTime < 18_000 || s.Body.Pos.Pos() != r.Origin {
			t.Errorf("the bot went to bed:\n%s", r.Call("observe", ""))
		}
	})
}

func TestDigsInAwayFromLawnsFieldsAndFlowers(t *testing.T) {
	for block, test := range map[string]struct {
		at        [3]int
		clearance float64
	}{"oak_planks": {[3]int{6, 0, 0}, 12}, "farmland": {[3]int{0, -1, 5}, 12}, "poppy": {[3]int{}, 0.5}} {
		t.Run(block, func(t *testing.T) {
			atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
				withAMonsterAbout(r, "dirt")
				pos := r.At(test.at[0], test.at[1], test.at[2])
				r.Command("setblock %v %s", pos, block)
				r.Step(nightfallTicks)
				if feet := r.Player().Pos; feet.Pos().Y != r.Origin.Y-3 || feet.Sub(pos.Floor()).Flat().Len() < test.clearance {
					t.Errorf("the bot is at %v, and the %s at %v", feet, block, pos)
				}
				bottest.ExpectBlock(t, r, pos, block)
			})
		})
	}
}

func TestABotThatJoinsInItsShelterGetsOutAndFillsIt(t *testing.T) {
	for _, until := range []string{"morning", "a job"} {
		t.Run(until, func(t *testing.T) {
			atNight(t, "stone_shovel", func(t *testing.T, r *bottest.Rig) {
				withAMonsterAbout(r, "dirt")
				before := landAround(r)
				r.Step(nightfallTicks)
				testkit.Check(t, r.Fleet.Remove(r.Caller(), bottest.Name))
				r.Step(5)
				r.Call("spawn_bot", `{"name":"Steward"}`)
				if feet := r.Player().Pos.Pos(); feet != r.At(0, -3, 0) {
					t.Fatalf("the bot is at %v", feet)
				}
				if until == "morning" {
					r.Command("time set day")
					r.Step(200)
				} else {
					r.Call("move_to_position", bottest.XYZ(r.At(5, 0, 0)))
				}
				if feet := r.Player().Pos.Pos(); feet.Y != r.Origin.Y {
					t.Errorf("the bot is still at %v", feet)
				}
				expectLand(t, r, before)
			})
		})
	}
}

func TestGivesUpItsBedToAPlayer(t *testing.T) {
	atNight(t, "", func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Command("gamemode creative Alex") // A bot has no reflexes there.
		r.Command("tp Alex %v", r.At(-20, 0, 0))
		assignBed(r, r.At(4, 0, 0))
		occupied := func() bool { return strings.Contains(r.Server.Block(r.At(4, 0, 0)), "occupied=true") }
		r.Until(nightfallTicks, "the bot to lie down", occupied)
		r.Step(20)
		r.Command("tp Alex %v", r.At(4, 0, 3))
		if r.Step(300); occupied() {
			t.Error("the bot keeps the bed")
		}
	})
}

func TestStepsOutSoThatPlayersCanSkipTheNight(t *testing.T) {
	atNight(t, "", func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Second"}`)
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Command("gamemode creative Alex")
		placeBed(r, r.At(4, 0, 0))
		r.Call("use", bottest.XYZ(r.At(4, 0, 0), `"bot":"Alex"`))
		r.Step(nightfallTicks)
		testkit.Contains(t, r.Command("list"), "Steward", "Second", "Alex")
		r.Call("observe", "", "(day)", "can skip the night")
	})
}

func TestReflexesKeepTheirPermissionsAfterRejoining(t *testing.T) {
	atNight(t, "", func(t *testing.T, r *bottest.Rig) {
		withAMonsterAbout(r, "dirt")
		r.Permissions.Forbidden = []action.Ability{action.Digging}
		testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(30) }))
		_, err := r.Fleet.Spawn(t.Context(), r.Caller(), "Second")
		testkit.Check(t, err)
		before := landAround(r)
		r.Command("kick Steward")
		r.Step(nightfallTicks)
		expectLand(t, r, before)
	})
}
