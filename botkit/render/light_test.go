package render

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/scene"
)

func lookAt(eye, point cube.Vec) Camera {
	return Camera{Eye: eye, Rotation: cube.Towards(point.Sub(eye)), Width: 64, Height: 36}
}

func TestLightLosesALevelWithEachStepAndPassesNoWall(t *testing.T) {
	s := scene.FlatOn(t, scene.Version, 2)
	s.Fill(-1, 0, -1, 30, 2, 3, "stone")
	s.Fill(-1, 0, 0, 29, 1, 0, "air") // a tunnel that opens to the west
	s.Fill(2, 0, 2, 29, 1, 2, "air")  // a sealed one beside it
	s.Put(25, 0, 0, "torch")
	var brightness []uint8
	for _, test := range []struct {
		x, z int
		want Light
	}{{-3, 0, Light{15, 0}}, {2, 0, Light{11, 0}}, {12, 0, Light{1, 1}}, {25, 2, Light{0, 0}}, {22, 0, Light{0, 11}}} {
		floor := cube.Pos{X: test.x, Z: test.z}.Floor()
		picture := shoot(t, Scene{World: s.View()}, lookAt(floor.Add(cube.Vec{Y: 1.5}), floor))
		if brightness = append(brightness, picture.Image.RGBAAt(32, 18).G); picture.TargetLight != test.want {
			t.Errorf("at %v the light is %+v, not %+v", floor, picture.TargetLight, test.want)
		}
	}
	if b := brightness; b[0] <= b[1] || b[1] <= b[2] || b[3] < 20 || b[4] <= b[2] {
		t.Errorf("the floor's brightness is %v", b)
	}
}

func TestOnlyTheSideThatABlockFacesShowsItsFront(t *testing.T) {
	s := scene.FlatOn(t, scene.Version, 1)
	for _, block := range []string{"furnace", "chest", "carved_pumpkin", "dispenser", "barrel", "piston"} {
		seen := map[string]cube.Face{}
		for _, facing := range cube.Sides {
			s.Put(0, 0, 0, fmt.Sprintf("%s[facing=%v]", block, facing))
			seen[string(shoot(t, Scene{World: s.View()}, lookAt(cube.Vec{X: 0.5, Y: 0.5, Z: -1}, cube.Pos{}.Centre())).Image.Pix)] = facing
		}
		if len(seen) != 2 {
			t.Errorf("a %s has %d looks from the north, not a front and a plain side", block, len(seen))
		}
	}
}

func TestSkippingRaysHidesNoSmallThing(t *testing.T) {
	s := scene.FlatOn(t, scene.Version, 5)
	things := []string{"torch", "poppy", "oak_fence", "lever[face=floor]", "lantern", "gold_block"}
	for z := 20; z < 32; z++ {
		for i, thing := range things {
			s.Put(3*i-8, 0, z-1, "air")
			s.Put(3*i-8, 0, z, thing)
		}
		picture := shoot(t, Scene{World: s.View()}, gaze)
		for _, name := range []string{"torch", "poppy", "oak_fence", "lever", "lantern", "gold_block"} {
			if !picture.shows(name) {
				t.Errorf("a %s does not show from %d blocks", name, z)
			}
		}
	}
}

func TestARoomByLamplight(t *testing.T) {
	s, shown := farm(t)
	for i, block := range []string{"furnace[facing=north,lit=true]", "furnace[facing=east]", "chest[facing=north]", "jack_o_lantern[facing=north]",
		"piston[facing=up]", "repeater[facing=east]", "red_bed[facing=south,part=head]"} {
		s.Put(3-i, 0, 4, block)
	}
	shown.World = s.View()
	save(t, "fronts", shoot(t, shown, Camera{Eye: gaze.Eye.Add(cube.Vec{Y: 0.6}), Rotation: cube.Rotation{Pitch: 15}, Width: 640, Height: 360}))
	shown.Sky = Night
	night := shoot(t, shown, gaze)
	save(t, "night", night)
	shown.Sky = Day
	if far, day := night.Image.RGBAAt(620, 200).G, shoot(t, shown, gaze).Image.RGBAAt(620, 200).G; far > day*2/3 {
		t.Errorf("unlit land is %d at night and %d by day", far, day)
	}
}
