package build_test

import (
	"flag"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

//go:generate go test -run TestTheReadmePicture . -picture ../../../docs/look.png

var pictureFile = flag.String("picture", "", "where TestTheReadmePicture saves its picture")

var planFile = flag.String("plan", "", "where it saves the picture of its plan")

// The bot builds a cabin by a lake, steps back, and looks.
func TestTheReadmePicture(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	cabin := []shape{
		solid("air", -1, 0, -1, 9, 2, 13), solid("dirt", 1, -3, 5, 9, -2, 10), solid("grass_block", 1, -1, 5, 9, -1, 10),
		solid("cobblestone", 0, -3, 0, 6, -1, 4),
		solid("oak_planks", 0, 0, 0, 6, 2, 4), solid("air", 1, 0, 1, 5, 2, 3),
		solid("spruce_door[facing=north]", 3, 0, 4, 3, 1, 4), single("glass", 1, 1, 4), single("glass", 5, 1, 4), single("glass", 0, 1, 2),
		solid("oak_planks", 0, 3, 1, 6, 3, 3), solid("oak_planks", 0, 4, 2, 6, 4, 2), solid("brick_slab", -1, 5, 2, 7, 5, 2),
	}
	for i := range 2 {
		cabin = append(cabin, solid("brick_stairs[facing=south]", -1, 3+i, i, 7, 3+i, i), solid("brick_stairs[facing=north]", -1, 3+i, 4-i, 7, 3+i, 4-i))
	}
	config := bottest.Config{Seed: 2, Properties: map[string]string{"view-distance": "7", "gamemode": "creative"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		view := r.Server.View(r.Origin.Box().Grow(32))
		ground := func(x, z int) cube.Pos {
			top, _ := view.Highest(x, z, func(state gamedata.State) bool { return view.Release().Block(state).Name == "grass_block" })
			return top.Side(cube.Up)
		}
		site := ground(-8, 8).Offset(-3, 0, -4)
		drawn, err := r.Invoke(t.Context(), "build", newProject(r, site, cabin).with(`"draw":true`).args, nil)
		if testkit.Check(t, err); *planFile != "" {
			testkit.Check(t, os.WriteFile(*planFile, drawn.Images[0].Data, 0o644))
		}
		r.Call("build", newProject(r, site, cabin).args)
		r.Call("fly_to", bottest.XYZ(site.Offset(5, 2, 14)))
		r.Command("summon cow %v {NoAI:1b,Rotation:[20f,0f]}", site.Offset(2, 0, 9))
		r.Step(10)
		result, err := r.Invoke(t.Context(), "look", `{"yaw":138,"pitch":14}`, nil)
		testkit.Check(t, err)
		t.Log(result.Text)
		testkit.Contains(t, result.Text, "spruce_door", "oak_log", "water", "cow #")
		if *pictureFile != "" {
			testkit.Check(t, os.WriteFile(*pictureFile, result.Images[0].Data, 0o644))
		}
	})
}
