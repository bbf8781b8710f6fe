package action_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// expectAt checks the block in which the server has the bot's feet.
func expectAt(t *testing.T, r *bottest.Rig, want cube.Pos) {
	t.Helper()
	if player := r.Player(); player.Pos.Pos() != want || player.Health < 20 {
		t.Errorf("the server has the bot at %v with health %v, not at %v", player.Pos, player.Health, want)
	}
}

func walkTo(t *testing.T, r *bottest.Rig, pos cube.Pos, more ...string) {
	t.Helper()
	r.Call("move_to_position", bottest.XYZ(pos, append(more, `"range":0`)...), "Arrived at "+pos.String())
	expectAt(t, r, pos)
}

// lane walls in a way, one block wide, that runs east from the origin.
func lane(r *bottest.Rig, length int) {
	r.Command("fill %v %v bedrock", r.At(-1, -4, -1), r.At(length+1, 8, 1))
	r.Command("fill %v %v air", r.At(0, 0, 0), r.At(length, 7, 0))
}

func putDoor(r *bottest.Rig, pos cube.Pos, block string) {
	r.Command("setblock %v %s,half=lower]", pos, block)
	r.Command("setblock %v %s,half=upper]", pos.Side(cube.Up), block)
}

func TestAnObstacleCourseOnEveryRelease(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		bottest.Run(t, bottest.Config{Flat: true, Version: gamedata.VersionOf(protocol)}, func(t *testing.T, r *bottest.Rig) {
			lane(r, 30)
			r.Command("fill %v %v water", r.At(3, -3, 0), r.At(6, -1, 0))
			r.Command("setblock %v oak_slab", r.At(8, 0, 0))
			r.Command("setblock %v oak_stairs[facing=east]", r.At(10, 0, 0))
			r.Command("fill %v %v stone", r.At(13, 0, 0), r.At(14, 2, 0))
			r.Command("fill %v %v ladder[facing=west]", r.At(12, 0, 0), r.At(12, 2, 0))
			r.Command("fill %v %v packed_ice", r.At(16, -1, 0), r.At(18, -1, 0))
			r.Command("fill %v %v air", r.At(21, -3, 0), r.At(22, -1, 0))
			putDoor(r, r.At(25, 0, 0), "oak_door[facing=east")
			r.Command("setblock %v oak_fence_gate[facing=east]", r.At(28, 0, 0))
			walkTo(t, r, r.At(30, 0, 0))
			for _, shut := range []cube.Pos{r.At(25, 0, 0), r.At(28, 0, 0)} {
				testkit.Contains(t, r.Server.Block(shut), "open=false")
			}
		})
	}
}

func TestAWalkUsesTheDoorAndBreaksNothing(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give %s diamond_axe", bottest.Name)
		r.Command("fill %v %v oak_planks hollow", r.At(3, -1, -3), r.At(9, 3, 3))
		putDoor(r, r.At(9, 0, 0), "oak_door[facing=west")
		before := r.Server.View(r.Origin.Box().Grow(12))
		walkTo(t, r, r.At(4, 0, 0))
		walkTo(t, r, r.At(0, 0, 0), `"dig":true`)
		after := r.Server.View(r.Origin.Box().Grow(12))
		for pos := range r.Origin.Box().Grow(12).Blocks() {
			if before.Block(pos) != after.Block(pos) {
				t.Errorf("%v became %s", pos, r.Server.Block(pos))
			}
		}
	})
}

func TestABoxedInBotSaysSoAndDigsOnlyWhenAllowed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v dirt hollow", r.At(-1, -1, -1), r.At(1, 2, 1))
		goal := r.At(5, 0, 0)
		r.Fails("move_to_position", bottest.XYZ(goal), "no path from "+r.Origin.String(), "boxed in", "dig")
		r.Call("stop", "")
		expectAt(t, r, r.Origin)

		r.Profile.Tools = map[string]bool{"dig_block": false}
		r.Fails("move_to_position", bottest.XYZ(goal, `"dig":true`), "dig_block is turned off")
		r.Profile.Tools = nil
		r.Protect(action.Area{From: r.At(-1, -1, -1), To: r.At(1, 2, 1)})
		r.Fails("move_to_position", bottest.XYZ(goal, `"dig":true`), "no path")
		r.Protect()
		walkTo(t, r, goal, `"dig":true`)
	})
}

func TestAWalledOffGoalFailsWithoutAStep(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone hollow", r.At(8, -1, -3), r.At(14, 3, 3))
		r.Fails("move_to_position", bottest.XYZ(r.At(11, 0, 0)), "no path", "the nearest that the bot can get", "3 blocks short")
		expectAt(t, r, r.Origin)
	})
}

func TestAGoalWhoseEdgeRunsThroughTheMiddleOfABlock(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		for _, pos := range []cube.Pos{r.At(10, 0, 0), r.At(-3, 0, 0), r.At(-3, 0, 7)} {
			goal := path.Within{Point: pos.Floor(), Distance: 1}
			testkit.Check(t, r.Do(func(a *action.Actor) error { return action.Walk(a, goal, action.WalkOptions{}) }))
			if gap := r.Player().Pos.Distance(goal.Point); gap > 1.2 {
				t.Errorf("ended %v from %v", gap, pos)
			}
		}
	})
}

func TestAProtectedDoorStaysShut(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		lane(r, 8)
		putDoor(r, r.At(4, 0, 0), "oak_door[facing=east")
		r.Protect(action.Area{From: r.At(4, 0, 0), To: r.At(4, 0, 0)})
		r.Fails("move_to_position", bottest.XYZ(r.At(8, 0, 0)), "no path")
		testkit.Contains(t, r.Server.Block(r.At(4, 0, 0)), "open=false")
	})
}

func TestBridgingAndPillaring(t *testing.T) {
	for _, version := range []string{"1.21.1", "26.1"} {
		bottest.Run(t, bottest.Config{Flat: true, Version: version}, func(t *testing.T, r *bottest.Rig) {
			lane(r, 14)
			r.Command("fill %v %v lava", r.At(3, -1, 0), r.At(7, -1, 0))
			r.Command("fill %v %v bedrock", r.At(12, 0, 0), r.At(14, 4, 0))
			r.Command("give %s diamond_block 64", bottest.Name)
			goal := r.At(14, 5, 0)
			r.Fails("move_to_position", bottest.XYZ(goal, `"bridge":true`), "no dirt, cobblestone or the like")
			r.Command("give %s cobblestone 20", bottest.Name)
			r.Fails("move_to_position", bottest.XYZ(goal), "no path")
			walkTo(t, r, goal, `"bridge":true`)
			if player := r.Player(); player.Count("cobblestone") != 11 || player.Count("diamond_block") != 64 {
				t.Errorf("left with %v", player.Items)
			}
		})
	}
}

func TestAWalkGoesOnBeyondTheLoadedWorldWithoutHalting(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		began := r.Server.Ticks()
		walkTo(t, r, r.At(300, 0, -40))
		if ticks := r.Server.Ticks() - began; ticks > 970 {
			t.Errorf("303 blocks took %d ticks; sprinting and jumping takes 850", ticks)
		}
	})
}

// The trench leads under a wall and out of the loaded world, so at first it looks like the best way.
func TestAWalkDoesNotDropIntoADeadEndThatLoadsOnTheWay(t *testing.T) {
	config := bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "4"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v air", r.At(50, -2, 0), r.At(90, -1, 0))
		r.Command("fill %v %v stone", r.At(54, 0, -8), r.At(54, 1, 8))
		r.Step(20)
		walkTo(t, r, r.At(130, 0, 0))
	})
}

func TestAWalkReplansWhenTheWorldChanges(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		changed := false
		r.EachTick(func() {
			if !changed && r.Player().Pos.X > 10 {
				changed = true
				r.Server.Command("fill 15 -61 -6 19 -61 6 lava")
			}
		})
		walkTo(t, r, r.At(30, 0, 0))
	})
}

func TestStoppingAWalkTakesTwoTicksAtMost(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() {
			_, err := r.Invoke(ctx, "move_to_position", `{"x":100000,"z":0}`, nil)
			ended <- err
		}()
		r.Step(40)
		stop()
		r.Step(2)
		stoppedAt, over := r.Player().Pos, len(ended) > 0 && !r.Senses().Body.Sprinting
		// A jump under way carries the bot on to its landing.
		if r.Step(20); !over || <-ended == nil || stoppedAt.X < 8 || r.Player().Pos.Sub(stoppedAt).Flat().Len() > 2.5 {
			t.Errorf("stopped at %v, and went on to %v", stoppedAt, r.Player().Pos)
		}
		walkTo(t, r, r.At(2, 0, 2))
	})
}

func TestAWalkThatTheServerUndoesIsStuckNotArrived(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		// As a claim plugin does, the server puts back whoever crosses a line.
		r.EachTick(func() {
			if r.Player().Pos.X > 5 {
				r.Server.Command("tp " + bottest.Name + " 4.5 -60 0.5")
			}
		})
		for _, x := range []int{20, 5} {
			r.Fails("move_to_position", bottest.XYZ(r.At(x, 0, 0), `"range":0`), "stuck at (4, -60, ", "moving the bot back")
		}
	})
}

func TestAWalkRunsOutOfTimeAndRefusesNonsense(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("move_to_position", `{"x":50,"z":0,"timeoutMs":1000}`, "out of time at (8, -60, 0)", "blocks to go")
		r.Fails("move_to_position", `{"x":1e9,"z":0}`, "beyond the edge")
		r.Fails("move_to_position", `{"x":0,"y":-500,"z":0}`, "outside the world")
		r.Fails("move_to_position", `{"x":null,"z":0}`, "x")
	})
}

func TestTheServerDyingEndsAWalkAtOnce(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		ended := make(chan error, 1)
		go func() {
			ended <- r.Do(func(a *action.Actor) error { return action.Walk(a, path.Column{X: 500}, action.WalkOptions{}) })
		}()
		r.Step(20)
		r.StopServer()
		if r.Step(2); len(ended) == 0 {
			t.Fatal("the walk goes on")
		}
		if err := <-ended; err == nil || errors.Is(err, action.ErrStuck) {
			t.Errorf("the walk ended with %v", err)
		}
	})
}

func TestASightOnlyCallerLearnsNothingFromAFailedWalk(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Command("fill %v %v stone", r.At(8, 0, -3), r.At(14, 3, 3))
		r.Command("setblock %v diamond_ore", r.At(11, 1, 0))
		r.Command("gamemode creative %s", bottest.Name)
		for _, tool := range []string{"move_to_position", "fly_to"} {
			if err := r.Fails(tool, bottest.XYZ(r.At(11, 1, 0)), "no path"); strings.Contains(err.Error(), "diamond") || strings.Contains(err.Error(), "short") {
				t.Errorf("%s tells: %v", tool, err)
			}
		}
	})
}
