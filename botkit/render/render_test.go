package render

import (
	"bytes"
	"context"
	"flag"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var keep = flag.String("pictures", "", "a folder in which to keep the pictures that the tests draw")

func save(t testing.TB, name string, picture *Picture) {
	t.Helper()
	file, err := picture.PNG()
	testkit.Check(t, err)
	if decoded, err := png.Decode(bytes.NewReader(file)); err != nil || decoded.Bounds() != picture.Image.Rect {
		t.Fatalf("%s does not read back: %v", name, err)
	} else if read, opaque := decoded.(*image.RGBA); opaque && !bytes.Equal(read.Pix, picture.Image.Pix) {
		t.Fatalf("%s reads back with other colours", name)
	}
	if *keep != "" {
		testkit.Check(t, os.WriteFile(filepath.Join(*keep, name+".png"), file, 0o644))
	}
}

func shoot(t testing.TB, s Scene, camera Camera) *Picture {
	t.Helper()
	picture, err := Eyes(t.Context(), s, camera)
	testkit.Check(t, err)
	return picture
}

func creature(data *gamedata.Release, kind string, x, z float64, yaw float32) Entity {
	size := data.Entities.Named(kind)
	return Entity{Kind: kind, Label: kind, Box: cube.Standing(cube.Vec{X: x, Z: z}, size.Width, size.Height), Yaw: yaw}
}

// farm has a tree, a hut with a door, a lake and a cow to the south of the origin.
func farm(t testing.TB) (*scene.Scene, Scene) {
	s := scene.FlatOn(t, scene.Version, 7)
	s.Fill(-112, -1, -16, 111, -1, 111, "grass_block")
	s.Fill(-14, -1, 5, -3, -1, 15, "sand")
	s.Fill(-13, -3, 6, -4, -1, 14, "water")
	s.Fill(2, 0, 9, 6, 2, 13, "oak_planks")
	s.Fill(3, 0, 10, 5, 2, 12, "air")
	s.Fill(1, 3, 8, 7, 3, 14, "spruce_slab")
	s.Door(4, 0, 9, "oak_door[facing=south]")
	s.Put(2, 1, 11, "glass")
	s.Put(5, 1, 8, "wall_torch[facing=north]")
	s.Put(4, 0, 12, "chest")
	s.Fill(7, 0, 7, 10, 0, 7, "oak_fence[east=true,west=true]")
	s.Fill(-4, 3, 15, 0, 4, 19, "oak_leaves")
	s.Fill(-3, 5, 16, -1, 6, 18, "oak_leaves")
	s.Fill(-2, 0, 17, -2, 4, 17, "oak_log")
	for i, block := range []string{"poppy", "short_grass", "crafting_table", "furnace", "iron_ore", "oak_stairs[facing=south]"} {
		s.Put(1+i, 0, 4+min(i, 2), block)
	}
	s.Put(0, -9, 6, "diamond_ore")
	return s, Scene{World: s.View(), Entities: []Entity{
		creature(s.Data, "cow", -0.8, 5, 120), creature(s.Data, "zombie", 4.5, 11.5, 180), creature(s.Data, "pig", 0, -6, 0),
	}}
}

var gaze = Camera{Eye: cube.Vec{X: 0.5, Y: 1.62, Z: 0.5}, Rotation: cube.Rotation{Pitch: 5}, Width: 640, Height: 360}

func (p *Picture) shows(name string) bool {
	return slices.ContainsFunc(p.Blocks, func(s Showing) bool { return s.Block.Name == name })
}

func TestAPictureAccountsForWhatShowsAndNothingElse(t *testing.T) {
	s, farm := farm(t)
	picture := shoot(t, farm, gaze)
	save(t, "farm", picture)
	for _, name := range []string{"grass_block", "oak_log", "oak_leaves", "oak_door", "oak_planks", "water", "poppy", "wall_torch"} {
		if !picture.shows(name) {
			t.Errorf("no %s shows", name)
		}
	}
	for _, kind := range picture.Blocks {
		if s.NameAt(kind.Nearest) != kind.Block.Name || kind.Block.Name == "diamond_ore" || kind.Block.Name == "chest" {
			t.Errorf("%s is said to show at %v", kind.Block.Name, kind.Nearest)
		}
	}
	if !slices.Equal(picture.Entities, []int{0}) {
		t.Errorf("entities %v show; the zombie is indoors and the pig behind", picture.Entities)
	}
}

func TestWhatIsBehindAWallLeavesNoTrace(t *testing.T) {
	s, _ := farm(t)
	s.Fill(-3, -1, -3, 3, 3, 3, "stone")
	s.Fill(-2, 0, -2, 2, 2, 2, "air")
	bare := scene.Flat(t)
	bare.Fill(-3, -1, -3, 3, 3, 3, "stone")
	bare.Fill(-2, 0, -2, 2, 2, 2, "air")
	outside := []Entity{creature(s.Data, "cow", 0, 5, 0)}
	// Diagonals from the very middle pass exactly through edges and corners.
	for _, rotation := range []cube.Rotation{{}, {Yaw: 45}, {Yaw: 135, Pitch: 45}, {Pitch: -90}, {Yaw: 45, Pitch: -35.26439}} {
		camera := Camera{Eye: cube.Vec{X: 0.5, Y: 1.5, Z: 0.5}, Rotation: rotation, Width: 96, Height: 54}
		walled := shoot(t, Scene{World: s.View(), Entities: outside}, camera)
		if !bytes.Equal(walled.Image.Pix, shoot(t, Scene{World: bare.View()}, camera).Image.Pix) || len(walled.Blocks) != 1 || len(walled.Entities) > 0 {
			t.Errorf("looking along %v shows %v and %v", rotation, walled.Blocks, walled.Entities)
		}
	}
}

func TestTheCrosshairAgreesWithAPlainRay(t *testing.T) {
	s, spawn := scene.Hills(t, 3, 48)
	view, random := s.View(), rand.New(rand.NewPCG(1, 1))
	solid := func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Solid) }
	compared := 0
	for range 150 {
		camera := Camera{Eye: spawn.Floor().Add(cube.Vec{Y: 2 + 30*random.Float64()}), Width: 2, Height: 2}
		camera.Rotation = cube.Rotation{Yaw: 360 * random.Float32(), Pitch: 20 + 70*random.Float32()}
		got := shoot(t, Scene{World: view}, camera).Target
		if got == nil || !solid(got.State) {
			continue
		}
		compared++
		if want, _ := view.Cast(camera.Eye, camera.Eye.Add(camera.Rotation.Direction().Scale(Distance)), solid); got.Pos != want.Pos {
			t.Errorf("from %+v: %+v, want %+v", camera, *got, want)
		}
	}
	if compared < 50 {
		t.Errorf("only %d rays met a block", compared)
	}
}

func TestEastIsOnTheLeftWhenFacingSouthAndOnTheRightOfAMap(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(3, 0, 4, 8, 6, 6, "red_concrete")
	red := func(p *Picture, x, y int) bool { c := p.Image.RGBAAt(x, y); return c.R > 100 && c.G < 70 }
	if picture := shoot(t, Scene{World: s.View()}, gaze); !red(picture, 80, 150) || red(picture, 560, 150) {
		t.Error("the picture is mirrored")
	}
	chart, err := Map(t.Context(), Scene{World: s.View()}, Survey{Radius: 10, Top: 100})
	testkit.Check(t, err)
	if size := chart.Image.Rect.Max; !red(chart, size.X-130, size.Y-130) || red(chart, 150, size.Y-130) || red(chart, size.X-130, 150) {
		t.Error("the map is mirrored")
	}
}

func TestEachKindOfBlockHasItsOwnColourAndEveryStateALook(t *testing.T) {
	for _, version := range []string{"1.21.1", "26.1"} {
		data, owners := scene.FlatOn(t, version, 0).Data, map[rgb]string{}
		for i := range data.Blocks.All() {
			block := data.Blocks.ByID(i)
			if other, taken := owners[blockColour(block)]; taken {
				t.Errorf("%s: %s has the colour of %s", version, block.Name, other)
			}
			owners[blockColour(block)] = block.Name
			for _, state := range []gamedata.State{block.First, block.Default, block.Last} {
				if l := newLook(data, state); l.form == invisible && !l.wet && len(data.Shape(state)) > 0 && block.Name != "barrier" {
					t.Errorf("%s: %s cannot be seen", version, data.Describe(state))
				}
			}
		}
	}
}

func TestAMapShowsOnlyWhatIsKnown(t *testing.T) {
	s, farm := farm(t)
	s.Put(4, 0, 16, "gold_block") // behind the hut
	for knows, want := range map[bool]bool{false: true, true: false} {
		survey := Survey{Feet: cube.Pos{X: 4}.Floor(), Radius: 24, Top: 100}
		farm.World = s.View()
		if knows {
			survey.Knows = func(pos cube.Pos) bool { return farm.World.SeesBlock(survey.Feet.Add(cube.Vec{Y: 1.62}), pos) }
		}
		chart, err := Map(t.Context(), farm, survey)
		testkit.Check(t, err)
		save(t, map[bool]string{false: "map", true: "map-in-sight"}[knows], chart)
		if chart.shows("gold_block") != want || !chart.shows("water") || chart.shows("chest") {
			t.Errorf("limited to sight: %v; shown: %v", knows, chart.Blocks)
		}
	}
}

func TestOddViewpointsAreDrawn(t *testing.T) {
	s, farm := farm(t)
	farm.Entities = append(farm.Entities, creature(s.Data, "ender_dragon", 0, 0, 0), creature(s.Data, "marker", 0, 3, 0))
	for name, eye := range map[string]cube.Vec{
		"in rock": {Y: -20}, "under water": {X: -8, Y: -1.5, Z: 7}, "above the world": {Y: 900}, "below it": {Y: -90}, "nowhere": {X: 2e7},
	} {
		picture := shoot(t, farm, Camera{Eye: eye, Width: 160, Height: 90})
		if save(t, name, picture); picture.shows("diamond_ore") || picture.Image.RGBAAt(0, 0).A != 255 {
			t.Errorf("%s: %v", name, picture.Blocks)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Eyes(stopped, farm, gaze); err == nil {
		t.Error("drawing went on after its context ended")
	}
}

func TestAParadeOfCreatures(t *testing.T) {
	s := scene.Flat(t)
	parade := Scene{World: s.View()}
	for i, kind := range []string{"cow", "pig", "sheep", "chicken", "horse", "player", "zombie", "skeleton", "creeper", "spider", "villager", "item"} {
		parade.Entities = append(parade.Entities, creature(s.Data, kind, float64(i)*1.3-6.7, 7, 150))
	}
	picture := shoot(t, parade, gaze)
	if save(t, "parade", picture); len(picture.Entities) != len(parade.Entities) {
		t.Errorf("only %v show", picture.Entities)
	}
}

func BenchmarkLook(b *testing.B) {
	s, spawn := scene.Hills(b, 1, Distance)
	_, farm := farm(b)
	hills := Camera{Eye: spawn.Floor().Add(cube.Vec{Y: 1.62}), Width: 640, Height: 360}
	above := hills
	above.Eye.Y, above.Rotation.Pitch = hills.Eye.Y+25, 20
	for _, c := range []struct {
		name   string
		view   *world.View
		camera Camera
	}{{"farm", farm.World, gaze}, {"hills", s.View(), hills}, {"above", s.View(), above}} {
		b.Run(c.name, func(b *testing.B) {
			save(b, c.name+"-bench", shoot(b, Scene{World: c.view}, c.camera))
			for b.Loop() {
				_, err := shoot(b, Scene{World: c.view}, c.camera).PNG()
				testkit.Check(b, err)
			}
		})
	}
}
