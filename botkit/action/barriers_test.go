package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheWorldBorderStopsFeetPathsAndHands(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("worldborder set 20")
		r.Fails("move_to_position", `{"x":15,"z":0}`, "beyond the world border", "x -10 to 9")
		r.Fails("dig_block", bottest.XYZ(r.At(10, -1, 0)), "outside the world border")
		// The short way round this wall lies outside.
		r.Command("fill %v %v bedrock", r.At(-6, 0, 3), r.At(9, 2, 3))
		r.Call("move_to_position", `{"x":9,"z":1,"range":0}`)
		r.Call("move_to_position", `{"x":9,"z":5,"range":0}`)
		r.Call("look_at", `{"x":50,"y":-59,"z":5}`)
		_, _ = r.Try("move_in_direction", `{"direction":"forward","duration":1000}`)
		if x := r.Player().Pos.X; x < 9.6 || x > 9.71 {
			t.Errorf("the bot stopped at x %v", x)
		}
		r.Command("tp Steward 13 -60 5")
		r.Call("move_to_position", `{"x":5,"z":5}`)
	})
}

func TestBoatsAndShulkersAreSolid(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Reflexes: []action.Reflex{}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon shulker 4.5 -60 0.5 {NoAI:1b}")
		r.Command("summon oak_boat 8.5 -60 0.5")
		r.Step(2)
		r.Call("move_to_position", `{"x":12,"z":0,"range":0}`)
		r.Call("move_to_position", `{"x":0,"z":0,"range":0}`)
		for top, x := range map[float64]float64{-59: 4.5, -59.4375: 8.5} {
			r.Command("tp Steward %v -58 0.5", x)
			if r.Step(20); r.Player().Pos.Y != top {
				t.Errorf("the bot rests at %v, not at y %v", r.Player().Pos, top)
			}
		}
	})
}

func TestTheServerRefusesAMoveThroughABarrier(t *testing.T) {
	for _, barrier := range []string{"worldborder set 2", "summon shulker 1.5 -60 0.5 {NoAI:1b}"} {
		bottest.Run(t, bottest.Config{Flat: true, Faulty: true, Reflexes: []action.Reflex{}}, func(t *testing.T, r *bottest.Rig) {
			r.Command("%s", barrier)
			testkit.Check(t, r.Do(func(a *action.Actor) error {
				a.Body.Pos = a.Body.Pos.Add(cube.Vec{X: 1})
				return a.Wait(5)
			}))
			if len(r.Server.Faults()) == 0 || r.Player().Pos.X > 0.71 {
				t.Errorf("after %q the server let the bot go to %v", barrier, r.Player().Pos)
			}
		})
	}
}
