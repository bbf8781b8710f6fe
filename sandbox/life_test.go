package sandbox_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// frail is a player who does not heal.
func frail(t *testing.T) *client {
	c := play(t)
	c.run("gamerule natural_health_regeneration false")
	return c
}

func TestFallsHurtBeyondThreeBlocks(t *testing.T) {
	for scene, health := range map[string]float32{
		"seed": 15, "setblock 0 -60 0 water": 20, "setblock 0 -61 0 hay_block": 19, "effect give Tester slow_falling": 20,
	} {
		c := frail(t)
		c.run(scene, "tp Tester 0 -52 0")
		c.moveTo(0.5, 4, 0.5, false)
		c.moveTo(0.5, 0, 0.5, true)
		want(t, "health after "+scene, c.state().Health, health)
	}
}

func TestSurroundingsKill(t *testing.T) {
	for _, test := range []struct {
		scene, obituary string
		ticks           int
	}{
		{"setblock 0 -60 0 lava", "tried to swim in lava", 41},
		{"fill 0 -60 0 0 -59 0 water", "drowned", 500},
		{"setblock 0 -60 0 fire", "went up in flames", 191},
		{"fill 0 -60 0 0 -59 0 stone", "suffocated in a wall", 191},
		{"tp Tester 0 -200 0", "fell out of the world", 41},
	} {
		c := frail(t)
		c.run("give Tester stone", test.scene)
		c.step(test.ticks - 1)
		want(t, test.obituary+" early", len(heard[*proto.PlayerCombatKill](c)), 0)
		c.step(1)
		want(t, "obituary", last[*proto.PlayerCombatKill](c).Message.String(), "Tester "+test.obituary)
		want(t, "inventory", c.state().Items, items{})
	}
}

func TestHungerStarvesAndFoodMends(t *testing.T) {
	c := play(t, "difficulty=normal")
	c.run("sandbox food Tester 0", "give Tester cooked_beef 4")
	c.step(80 * 25)
	want(t, "starved health", c.state().Health, 1)
	for range 4 {
		c.do(&proto.UseItem{})
		c.step(31)
	}
	want(t, "steaks left by a full player", c.state().Count("cooked_beef"), 1)
	c.step(100)
	if health := last[*proto.SetHealth](c).Health; health < 10 {
		t.Errorf("health is %v after eating", health)
	}
}

func TestSprintingCostsFood(t *testing.T) {
	c := play(t)
	c.run("sandbox food Tester 20")
	c.do(&proto.PlayerCommand{Entity: c.id, Stance: proto.StartSprinting})
	for x := 5.0; x <= 45; x += 5 {
		c.moveTo(x, 0, 0.5, true)
	}
	want(t, "food after 45 blocks", c.state().Food, 19)
	want(t, "speed", float32(last[*proto.UpdateAttributes](c).Attributes[0].Value("")), 0.13000001)
}

func TestBlowsDependOnCharge(t *testing.T) {
	c := play(t)
	c.run("give Tester iron_sword", "summon cow 2 -60 0 {NoAI:1b}", "summon pig 9 -60 0 {NoAI:1b}")
	cow, pig := c.server.Entities()[0].ID, c.server.Entities()[1].ID
	c.step(13)
	c.do(&proto.Attack{Entity: pig}, &proto.Attack{Entity: cow})
	want(t, "health of the cow, and of the pig out of reach", []float32{c.server.Entities()[0].Health, c.server.Entities()[1].Health}, []float32{4, 10})
	c.step(13)
	c.do(&proto.Swing{}, &proto.Attack{Entity: cow})
	if health := c.server.Entities()[0].Health; health < 2.7 || health > 2.8 {
		t.Errorf("a blow straight after a swing left %v", health)
	}
	c.step(13)
	c.do(&proto.Attack{Entity: cow})
	want(t, "beef", c.dropped()["beef"] > 0, true)
	want(t, "wear", c.state().Inventory[0].Damage, 3)
}

func TestAZombieHuntsByNightAndBurnsByDay(t *testing.T) {
	c := frail(t)
	c.run("time set night", "setblock 5 -60 0 stone", "summon zombie 10 -60 0")
	c.step(120)
	want(t, "bitten", c.state().Health < 20, true)
	if push := last[*proto.SetEntityMotion](c); push.Entity != c.id || push.Velocity.X > -0.3 || push.Velocity.Y < 0.3 {
		t.Errorf("knockback is %+v", push)
	}
	c.run("gamemode creative Tester", "time set day")
	c.step(460)
	testkit.Contains(t, c.run("execute if entity @e[type=zombie]"), "Test failed")
}

func TestMobsAppearOnlyWhereSettingsAllow(t *testing.T) {
	kinds := func(time string, properties ...string) map[bool]int {
		c := play(t, append(properties, "view-distance=3", "gamemode=creative")...)
		c.run("time set " + time)
		c.step(900)
		monsters := map[bool]int{}
		for _, e := range c.server.Entities() {
			monsters[c.server.Release().Entities.Named(e.Kind).Category == gamedata.Hostile]++
		}
		return monsters
	}
	night, day := kinds("night", "spawn-monsters=true"), kinds("day", "spawn-monsters=true", "spawn-animals=true")
	if night[true] == 0 || night[false] > 0 || day[true] > 0 || day[false] == 0 {
		t.Errorf("monsters and others: %v by night, %v by day", night, day)
	}
	want(t, "in peace", kinds("night", "spawn-monsters=true", "difficulty=peaceful"), nil)
}

func TestABedSkipsTheNightAndIsHome(t *testing.T) {
	c, bed := play(t), at(2, 0, 0)
	c.run("setblock 2 -60 0 red_bed[facing=east]", "setblock 3 -60 0 red_bed[facing=east,part=head]")
	c.click(bed, cube.Up)
	want(t, "by day", last[*proto.SystemChat](c).Content.Key(), "block.minecraft.bed.no_sleep")
	c.run("time set midnight")
	c.click(bed, cube.Up)
	c.wantBlock(bed, "red_bed", "occupied=true")
	c.step(100)
	testkit.Contains(t, c.run("time query day"), "is at 1 tick")
	c.run("tp Tester 50 -60 50", "kill Tester")
	c.do(&proto.ClientCommand{Request: proto.RequestRespawn})
	want(t, "respawned by the bed", c.state().Pos.Distance(bed.Floor()) < 2, true)
	c.wantFaults()
}

func TestTheNetherIsAnotherWorld(t *testing.T) {
	s := serve(t, sandbox.Config{})
	c, watcher := enter(t, s, "Tester"), enter(t, s, "Watcher")
	c.step(4)
	c.forget()
	c.run("execute in minecraft:the_nether run tp Tester 0 64 0")
	c.do(&proto.MovePlayer{HasPos: true, Pos: cube.Vec{X: 1.5, Y: 64, Z: 0.5}, OnGround: true})
	watcher.listen()
	want(t, "dimension", last[*proto.Respawn](c).Dimension, "the_nether")
	want(t, "columns", len(heard[*proto.LevelChunk](c)), 25)
	want(t, "out of sight", last[*proto.RemoveEntities](watcher).Entities, []int32{c.id})
	testkit.Contains(t, c.run("execute at Tester if block ~ ~-1 ~ netherrack"), "Test passed")
	c.wantFaults()
}

func TestPlayersSeeEachOtherMove(t *testing.T) {
	s := serve(t, sandbox.Config{})
	c, watcher := enter(t, s, "Tester"), enter(t, s, "Watcher")
	c.step(4)
	for x := 1.0; x < 12; x += 0.3333 {
		c.moveTo(x, 0, 0.5, true)
	}
	c.step(2)
	watcher.listen()
	seen := last[*proto.AddEntity](watcher).Pos
	for _, move := range heard[*proto.MoveEntity](watcher) {
		seen = seen.Add(move.Delta)
	}
	if seen.Distance(c.state().Pos) > 0.001 {
		t.Errorf("seen at %v, but is at %v", seen, c.state().Pos)
	}
}

func TestRespawningSelectsTheFirstSlotWithoutSayingSo(t *testing.T) {
	c := play(t)
	c.do(&proto.SetCarriedItem{Slot: 4})
	c.run("kill Tester")
	c.forget()
	c.do(&proto.ClientCommand{Request: proto.RequestRespawn})
	want(t, "slot, and packets about it", []int{c.state().Held, len(heard[*proto.SetHeldSlot](c))}, []int{0, 0})
}

func TestACreeperExplodesUnlessItsPreyLeaves(t *testing.T) {
	c := frail(t)
	c.run("summon creeper 2 -60 0")
	c.step(25)
	c.run("tp Tester -8 -60 0")
	c.step(30)
	want(t, "explosions after leaving", len(heard[*proto.Explode](c)), 0)
	c.step(70)
	blast := last[*proto.Explode](c)
	if health := c.state().Health; health < 8 || health > 13 || blast.Knockback.X > -0.3 {
		t.Errorf("health is %v after a push of %v", health, blast.Knockback)
	}
	c.wantBlock(blast.Centre.Pos().Side(cube.Down), "air")
}
