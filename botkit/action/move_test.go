package action_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestLookingJumpingAndStriding(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("look_at", bottest.XYZ(r.At(10, 1, 0)), "facing east")
		if r.Step(1); math.Abs(float64(r.Player().Rotation.Yaw)+90) > 0.01 {
			t.Errorf("the server has the rotation %v", r.Player().Rotation)
		}
		r.Call("get_position", "", "(0, -60, 0) in overworld", "facing east")
		r.Call("jump", "", "1.25")
		for _, c := range []struct {
			direction string
			to        cube.Pos
		}{{"forward", r.At(4, 0, 0)}, {"left", r.At(4, 0, -4)}, {"back", r.At(0, 0, -4)}, {"right", r.Origin}} {
			r.Call("move_in_direction", fmt.Sprintf(`{"direction":%q}`, c.direction), "Moved 4.3 blocks.")
			expectAt(t, r, c.to)
		}
		r.Fails("look_at", `{"x":1e9,"y":0,"z":1e9}`, "beyond the edge")
	})
}

func TestAStrideStopsAtWallsAndDangers(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		const stride = `{"direction":"forward","duration":3000}`
		r.Command("fill %v %v lava", r.At(-1, -1, 4), r.At(1, -1, 6))
		r.Command("setblock %v stone", r.At(3, 0, 4))
		r.Call("move_in_direction", stride, "would end in lava")
		r.Command("tp %s 3.5 -60 0.5 0 0", bottest.Name)
		r.Step(2)
		r.Call("move_in_direction", stride, "stone at (3, -60, 4) is in the way")
		r.Fails("move_in_direction", stride, "did not move", "stone at (3, -60, 4)")
		r.Command("setblock 9 -51 0 stone")
		r.Command("tp %s 9.5 -50 0.5 0 0", bottest.Name)
		r.Step(2)
		r.Call("move_in_direction", stride, "a fall of 10 blocks")
		if player := r.Player(); player.Health < 20 || player.Pos.Y != -50 {
			t.Errorf("at %v with health %v", player.Pos, player.Health)
		}
	})
}

func TestFlying(t *testing.T) {
	for _, version := range []string{"1.21.1", "26.1"} {
		bottest.Run(t, bottest.Config{Flat: true, Version: version}, func(t *testing.T, r *bottest.Rig) {
			r.Fails("fly_to", bottest.XYZ(r.At(0, 9, 0)), "survival mode")
			r.Command("gamemode creative %s", bottest.Name)
			r.Command("fill %v %v stone", r.At(8, 0, -12), r.At(8, 25, 12))
			r.Step(1)
			r.Fails("fly_to", bottest.XYZ(r.At(8, 5, 0)), "no room", "stone")
			for _, to := range []cube.Pos{r.At(20, 10, 0), r.At(-150, 60, 90), r.At(-150, 0, 95), r.At(-140, 5, 95)} {
				r.Call("fly_to", bottest.XYZ(to), "Flew to")
				r.Step(100)
				expectAt(t, r, to)
			}
			r.Command("setblock %v stone", r.At(-140, 4, 95)) // a perch that only a long drop leads off
			walkTo(t, r, r.At(-135, 0, 95))
		})
	}
}

func TestFollowingKeepsUpAndSaysWhenItCannot(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("follow", `{"target":"cow"}`, "cow")
		r.Command("summon cow 6.5 -60 0.5 {NoAI:1b}")
		r.Command("fill 20 -60 -4 20 -58 0 stone")
		r.Step(2)
		x, farthest := 6.5, 0.0
		r.EachTick(func() {
			x += 0.2
			r.Server.Command(fmt.Sprintf("tp @e[type=cow] %.2f -60 %.2f", x, 3*math.Sin(x/5)))
			farthest = max(farthest, x-r.Player().Pos.X)
		})
		r.Call("follow", `{"target":"cow","duration":20000}`, "Followed cow")
		r.EachTick(nil)
		if r.Step(1); farthest > 8 || x < 80 {
			t.Errorf("fell %.1f blocks behind on the way to %.0f", farthest, x)
		}

		vanish := r.Server.Ticks() + 20
		r.EachTick(func() {
			if r.Server.Ticks() == vanish {
				r.Server.Command("tp @e[type=cow] 5000 -60 0")
			}
		})
		r.Fails("follow", `{"target":"cow"}`, "lost cow", "gone or out of sight")
	})
}

func TestLookGivesAPictureAndWords(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v oak_planks hollow", r.At(-2, -1, 6), r.At(2, 3, 10))
		r.Command("setblock %v chest", r.At(0, 0, 8))
		r.Command("setblock %v diamond_ore", r.At(0, -2, 3))
		r.Command("summon cow 3.5 -60 4.5 {NoAI:1b}")
		r.Command("summon pig 1.5 -60 7.5 {NoAI:1b}")
		r.Step(2)
		for _, r.Profile.Bots.SightOnly = range []bool{false, true} {
			result, err := r.Invoke(t.Context(), "look", "", nil)
			testkit.Check(t, err)
			size, err := png.DecodeConfig(bytes.NewReader(result.Images[0].Data))
			if err != nil || size.Width != 640 || size.Height != 360 {
				t.Errorf("a picture of %+v (%v)", size, err)
			}
			testkit.Contains(t, result.Text, "facing south", "Crosshair: oak_planks at (0, -59, 6)", "grass_block", "cow #")
			testkit.Lacks(t, result.Text, "chest", "diamond", "pig")
		}
		testkit.Lacks(t, r.Call("look", `{"view":"map"}`, "cow #", "out of sight"), "chest", "diamond", "pig")
		testkit.Lacks(t, r.Call("look", `{"yaw":180,"width":64}`, "facing north"), "cow", "oak_planks")

		r.Profile.Bots.SightOnly = false
		r.Command("tp %s %v", bottest.Name, r.At(-1, 0, 7))
		r.Step(2)
		r.Call("look", `{"view":"map","radius":8}`, "under a roof", "chest", "pig #")
	})
}
