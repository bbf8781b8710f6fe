//go:build unix

package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// picture returns a tool's image, and checks that its text holds each part. With -artifacts, the image is kept.
func (c *client) picture(t *testing.T, name string, arguments args, parts ...string) image.Image {
	t.Helper()
	result, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	testkit.Check(t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if testkit.Contains(t, text, parts...); len(result.Content) != 2 {
		t.Fatalf("%s %v gave no picture: %s", name, arguments, text)
	}
	data := result.Content[1].(*sdk.ImageContent).Data
	kept, err := os.ReadDir(t.ArtifactDir())
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), string(rune('a'+len(kept)))+".png"), data, 0o644))
	decoded, err := png.Decode(bytes.NewReader(data))
	testkit.Check(t, err)
	return decoded
}

// hueAt names the colour of a block on a map that reaches 40 blocks from 0, 0.
func hueAt(picture image.Image, x, z int) string {
	const scale = 1024 / 81
	corner := picture.Bounds().Max
	r, g, b, _ := picture.At(corner.X-(40-x)*scale-scale/2, corner.Y-(40-z)*scale-scale/2).RGBA()
	switch {
	case r == g && g == b:
		return "grey"
	case b > r && r > g:
		return "purple"
	case g > r && g > b:
		return "green"
	case r > g*3/2:
		return "red"
	}
	return "yellow"
}

func TestWorldMap(t *testing.T) {
	t.Parallel()
	s := startSmallWorlds(t)
	admin := s.as("admin")
	want := func(picture image.Image, x, z int, hue string) {
		t.Helper()
		if got := hueAt(picture, x, z); got != hue {
			t.Errorf("%d, %d is %s, not %s", x, z, got, hue)
		}
	}
	land := admin.picture(t, "world_map", args{"radius": 40, "overlay": "players"}, "x -40 to 40", "Chunks drawn: 2.", "Purple stripes", "Alex at (8, -63, 8), as last saved")
	want(land, 5, 5, "yellow")
	want(land, 5, 6, "green")
	want(land, -10, -20, "green")
	want(land, 20, 5, "purple")
	want(land, 35, 5, "grey")
	want(admin.picture(t, "world_map", args{"radius": 40, "y": -64}), 5, 5, "green")
	want(admin.picture(t, "world_map", args{"radius": 40, "dimension": "the_nether"}), 5, 5, "red")
	want(admin.picture(t, "world_map", args{"radius": 40, "overlay": "inhabited"}, "red for 66 minutes"), 5, 6, "red")
	want(admin.picture(t, "world_map", args{"radius": 40, "overlay": "entities"}, "red for 4 entities", "x 8, z 8"), 5, 6, "red")
	admin.picture(t, "world_map", nil, "x -16 to 47, z -32 to 15")
	admin.picture(t, "world_map", args{"radius": 30_000_000}, "few builds show", "most lived-in chunk is around x 8, z 8")
	admin.picture(t, "job_status", args{"job": 1}, "Chunks drawn: 2.")
	admin.fails("world_map", args{"x": 1}, "both x and z")
	s.as("narrow").fails("world_map", args{"dimension": "creative"}, "paths hide")

	admin.call("backup_create", nil)
	testkit.Check(t, os.RemoveAll(filepath.Join(s.dir, "world")))
	want(admin.picture(t, "world_map", args{"radius": 40, "backup": "latest"}), 5, 5, "yellow")
}

func TestWorldMapOfRealWorlds(t *testing.T) {
	t.Parallel()
	admin := startRealWorlds(t)
	admin.picture(t, "world_map", args{"dimension": "forest-1.18.1"}, "Chunks drawn: 593.", "x -208 to 191, z -208 to 191")
	admin.picture(t, "world_map", args{"dimension": "ocean-1.18"}, "Chunks drawn: 331.")
	admin.picture(t, "world_map", args{"dimension": "snowy-1.21.11"}, "Chunks drawn: 689.")
	admin.picture(t, "world_map", args{"overlay": "inhabited"}, "Chunks drawn: 1473.")
	admin.picture(t, "world_map", args{"x": 189, "z": 329, "radius": 80})
}

func TestWorldMapMarksBotsWhereTheyAre(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", flatOffline)
	owner := startSandbox(t, dir).as("owner")
	testkit.WriteFiles(t, dir, anviltest.Files(t, "world/region", flatChunk(0, 0, nil, "")))
	owner.call("spawn_bot", args{"name": "Alex"})
	owner.picture(t, "world_map", args{"radius": 100, "overlay": "players"}, "Alex at", "online")
}
