package look

import (
	"context"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/render"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// MayMoveCamera refuses a sight-only caller any point of view but the bot's own.
func MayMoveCamera(s action.Senses) error {
	if s.SightOnly {
		return fmt.Errorf("%w: this profile is sight-only, so a picture can be taken only from the bot's own eyes", action.ErrForbidden)
	}
	return nil
}

// ViewFrom draws the world from a free camera, with the bot in it. The camera must be over land that the bot has loaded.
func ViewFrom(ctx context.Context, s action.Senses, eye cube.Vec, rotation cube.Rotation, width, height int) (Picture, error) {
	if err := MayMoveCamera(s); err != nil {
		return Picture{}, err
	}
	const highest = 64 // above the top of the world
	below := eye
	if below.Y <= float64(s.World.MaxY()+highest) {
		below.Y = min(below.Y, float64(s.World.MaxY()))
	}
	if err := action.CheckLoaded(s, below.Pos()); err != nil {
		return Picture{}, fmt.Errorf("the camera's place %w", err)
	}
	if s.FlagsAt(eye.Pos()).Has(gamedata.Opaque) {
		return Picture{}, fmt.Errorf("the camera would be inside the %s at %v; choose a place in the open", s.KindAt(eye.Pos()).Name, eye.Pos())
	}
	scene, entities := sceneOf(s)
	scene.Entities = append(scene.Entities, render.Entity{Kind: "player", Label: s.Name, Box: s.Body.Box(), Yaw: s.Body.Rotation.Yaw})
	return shoot(ctx, s, scene, entities, render.Camera{Eye: eye, Rotation: rotation, Width: width, Height: height}, "a camera at "+eye.Pos().String())
}

// Vantage returns a place for a camera from which all within radius of centre is in the picture.
// It looks down at a slant, from the side of near if that view is free, and otherwise from the freest one.
func Vantage(view *world.View, centre cube.Vec, radius float64, near cube.Vec) cube.Vec {
	const fills = 1.7 // the distance, in radii, at which a ball fills the picture's height
	distance := min(fills*radius+2, render.Distance*0.7)
	// From a corner two walls show.
	corner := float32(math.Floor(float64(cube.Towards(near.Sub(centre)).Yaw)/90))*90 + 45
	best, most := centre, -1
	for _, pitch := range []float32{-25, -50, -80} {
		for _, turn := range []float32{0, 90, -90, 180} {
			out := cube.Rotation{Yaw: corner + turn - 10, Pitch: pitch}.Direction()
			eye, free := centre.Add(out.Scale(distance)), 0
			for !view.Loaded(eye.Pos()) && eye.Flat().Distance(centre.Flat()) > 2 {
				eye = eye.Sub(out)
			}
			for _, aside := range []cube.Vec{{}, {X: 0.5}, {X: -0.5}, {Z: 0.5}, {Z: -0.5}} {
				if _, hidden := view.Cast(eye, centre.Add(out.Add(aside).Scale(radius)), view.Obstructs); !hidden {
					free++
				}
			}
			if free > most {
				best, most = eye, free
			}
		}
	}
	return best
}
