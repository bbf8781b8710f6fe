package sandbox_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// atNight returns a player at normal difficulty who does not heal, and faces east.
func atNight(t *testing.T, commands ...string) *client {
	t.Helper()
	c := frail(t)
	c.run("difficulty normal", "time set midnight")
	c.turn(-90, 0)
	c.run(commands...)
	return c
}

func (c *client) turn(yaw, pitch float32) {
	c.do(&proto.MovePlayer{HasRotation: true, Rotation: cube.Rotation{Yaw: yaw, Pitch: pitch}, OnGround: true})
}

// firstWound returns the damage of the first blow within so many ticks, or 0.
func (c *client) firstWound(ticks int) float32 {
	before := c.state().Health
	for ; ticks > 0 && c.state().Health == before; ticks-- {
		c.step(1)
	}
	return before - c.state().Health
}

func TestMonstersHaveTheGamesRangesAndDamage(t *testing.T) {
	for _, test := range []struct {
		summon    string
		ticks     int
		low, high float32
	}{
		{"zombie 30 -60 0", 320, 3, 3},
		{"zombie 30 -60 0 {IsBaby:1b}", 150, 3, 3},
		{"spider 14 -60 0", 100, 2, 2},
		{"skeleton 15 -60 0", 300, 3, 5},
		{"creeper 14 -60 0", 150, 15, 20},
		{"skeleton 34 -60 0", 100, 0, 0},
		{"creeper 34 -60 0", 100, 0, 0},
	} {
		if wound := atNight(t, "summon "+test.summon).firstWound(test.ticks); wound < test.low || wound > test.high {
			t.Errorf("%s did %v damage, want %v to %v", test.summon, wound, test.low, test.high)
		}
	}
}

func TestAZombieWalksRoundAFenceAndASpiderClimbsAWall(t *testing.T) {
	want(t, "bite", atNight(t, "fill 3 -60 -5 3 -60 5 oak_fence", "summon zombie 6 -60 0").firstWound(250), 3)
	want(t, "bite on a pillar", atNight(t, "fill 0 -60 0 0 -58 0 stone", "tp Tester 0 -57 0", "summon spider 9 -60 0").firstWound(200), 2)
}

func TestASpiderIsCalmInTheLight(t *testing.T) {
	want(t, "by day", atNight(t, "time set noon", "summon spider 4 -60 0").firstWound(100), 0)
	want(t, "on glowstone", atNight(t, "fill -20 -61 -20 20 -61 20 glowstone", "summon spider 4 -60 0").firstWound(100), 0)
}

func TestADrownedHuntsByDayOnlyInTheWater(t *testing.T) {
	c := atNight(t, "time set noon", "fill 2 -62 -6 12 -61 6 water", "summon drowned 5 -62 0")
	want(t, "on the bank", c.firstWound(60), 0)
	c.run("tp Tester 4 -62 0")
	want(t, "in the water", c.firstWound(200), 3)
}

func TestAnEndermanAttacksWhoLooksAtItsEyes(t *testing.T) {
	c := atNight(t)
	c.turn(-90, 30)
	c.run("summon enderman 20 -60 0")
	want(t, "looking down", c.firstWound(10), 0)
	c.turn(-90, 0)
	c.step(8)
	c.turn(-90, 30)
	want(t, "after a level gaze", c.firstWound(120), 7)
}

func TestAShieldBlocksWhatComesFromAhead(t *testing.T) {
	c := atNight(t, "item replace entity Tester weapon.offhand with shield", "summon zombie 3 -60 0")
	c.do(&proto.UseItem{Hand: proto.OffHand, Sequence: 1, Rotation: cube.Rotation{Yaw: -90}})
	want(t, "from ahead", c.firstWound(80), 0)
	want(t, "worn", c.state().Inventory[40].Damage >= 8, true)
	c.turn(90, 0)
	want(t, "from behind", c.firstWound(30), 3)
}

func TestABowShootsAsFarAsItWasDrawn(t *testing.T) {
	c := atNight(t, "give Tester bow", "give Tester arrow 2", "summon iron_golem 12 -60 0 {NoAI:1b}")
	shoot := func(ticks int) float32 {
		c.do(&proto.UseItem{Sequence: 1, Rotation: cube.Rotation{Yaw: -90}})
		c.step(ticks)
		c.do(&proto.PlayerAction{Action: proto.ReleaseUseItem})
		c.step(20)
		return 20 - c.server.Entities()[0].Health
	}
	want(t, "damage of a short draw, which falls short", shoot(4), 0)
	if damage := shoot(20); damage < 6 || damage > 10 {
		t.Errorf("a full draw did %v damage", damage)
	}
	want(t, "arrows left", c.state().Count("arrow"), 0)
}

func TestAnAttackWithASpearIsDropped(t *testing.T) {
	c := atNight(t, "give Tester iron_spear", "summon cow 2 -60 0 {NoAI:1b}")
	c.step(30)
	c.do(&proto.Attack{Entity: c.server.Entities()[0].ID})
	want(t, "health", c.server.Entities()[0].Health, 10)
	testkit.Contains(t, c.run("sandbox faults"), "spear")
}

func TestMonstersAppearInDarkRoomsUnlessTorchesLightThem(t *testing.T) {
	monsters := func(commands ...string) int {
		c := play(t, "spawn-monsters=true", "view-distance=4", "gamemode=creative")
		c.run("time set noon", "fill 26 -61 -12 50 -57 12 stone hollow")
		c.run(commands...)
		c.step(400)
		return len(c.server.Entities())
	}
	want(t, "any in the dark", monsters() > 0, true)
	want(t, "with four torches", monsters("setblock 32 -60 -6 torch", "setblock 44 -60 -6 torch", "setblock 32 -60 6 torch", "setblock 44 -60 6 torch"), 0)
}
