package action_test

import (
	"flag"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/bottest"
	"github.com/mcsteward/mcsteward/internal/testkit"
)

//go:generate go test -run TestTheReadmePicture . -picture ../../docs/look.png

var pictureFile = flag.String("picture", "", "where TestTheReadmePicture saves its picture")

// The bot builds a cabin by a lake, steps back, and looks.
func TestTheReadmePicture(t *testing.T) {
	cabin := []shape{
		solid("air", -1, 0, -1, 7, 2, 5), solid("cobblestone", 0, -3, 0, 6, -1, 4),
		solid("oak_planks", 0, 0, 0, 6, 2, 4), solid("air", 1, 0, 1, 5, 2, 3),
		solid("spruce_door[facing=north]", 3, 0, 4, 3, 1, 4), single("glass", 1, 1, 4), single("glass", 5, 1, 4), single("glass", 0, 1, 2),
		solid("oak_planks", 0, 3, 1, 6, 3, 3), solid("oak_planks", 0, 4, 2, 6, 4, 2), solid("brick_slab", -1, 5, 2, 7, 5, 2),
	}
	for i := range 2 {
		cabin = append(cabin, solid("brick_stairs[facing=south]", -1, 3+i, i, 7, 3+i, i), solid("brick_stairs[facing=north]", -1, 3+i, 4-i, 7, 3+i, 4-i))
	}
	config := bottest.Config{Seed: 7, Properties: map[string]string{"view-distance": "7", "gamemode": "creative"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.Call("build", newProject(r, cube.Pos{X: -54, Y: 69, Z: -25}, cabin).args)
		r.Call("move_to_position", `{"x":-52,"z":-11,"range":0}`)
		r.Command("execute at %s run summon cow ~-3.5 ~ ~-4 {NoAI:1b,Rotation:[-60f,0f]}", bottest.Name)
		r.Step(10)
		result, err := r.Invoke(t.Context(), "look", `{"yaw":160,"pitch":4}`, nil)
		testkit.Check(t, err)
		t.Log(result.Text)
		testkit.Contains(t, result.Text, "spruce_door", "oak_log", "water", "cow #")
		if *pictureFile != "" {
			testkit.Check(t, os.WriteFile(*pictureFile, result.Images[0].Data, 0o644))
		}
	})
}
