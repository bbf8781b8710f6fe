package bottest

import (
	"fmt"
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/sandbox"
)

// CheckClicks fails the test for each dig or right click from now on that a player's client could not
// have sent. It returns a count of the clicks, to be read once the bots are at rest.
//
// It steps along the look a millimetre at a time, and so shares no geometry with the bot's aim.
func CheckClicks(t *testing.T, r *Rig) (clicks *int) {
	clicks = new(int)
	r.Server.WatchClicks(func(click sandbox.Click) {
		*clicks++
		if fault := faultOf(click); fault != "" {
			t.Errorf("%s clicked the %v side of %v from %v, looking %+v, but %s", click.Player, click.Face, click.Pos, click.Eye, click.Looking, fault)
		}
	})
	return clicks
}

func faultOf(click sandbox.Click) string {
	const step = 0.001
	reach := 4.5
	if click.Creative {
		reach = 5
	}
	yaw, pitch := float64(click.Looking.Yaw)*math.Pi/180, float64(click.Looking.Pitch)*math.Pi/180
	look := [3]float64{-math.Sin(yaw) * math.Cos(pitch), -math.Sin(pitch), math.Cos(yaw) * math.Cos(pitch)}
	eye, data := [3]float64{click.Eye.X, click.Eye.Y, click.Eye.Z}, click.World.Release()
	var last [3]float64
	for distance := 0.0; distance <= reach+step; distance += step {
		var at [3]float64
		for axis := range at {
			at[axis] = eye[axis] + look[axis]*distance
		}
		pos := cube.Pos{X: int(math.Floor(at[0])), Y: int(math.Floor(at[1])), Z: int(math.Floor(at[2]))}
		shape := data.Shape(click.World.Block(pos))
		if len(shape) == 0 && pos == click.Pos {
			return "" // The data has no outline for a plant or a torch.
		}
		for _, box := range shape {
			low := [3]float64{float64(pos.X) + box.Min.X, float64(pos.Y) + box.Min.Y, float64(pos.Z) + box.Min.Z}
			high := [3]float64{float64(pos.X) + box.Max.X, float64(pos.Y) + min(box.Max.Y, 1), float64(pos.Z) + box.Max.Z}
			inside, entered := true, distance == 0
			for axis := range at {
				inside = inside && low[axis] <= at[axis] && at[axis] <= high[axis]
				sides := [3][2]cube.Face{{cube.West, cube.East}, {cube.Down, cube.Up}, {cube.North, cube.South}}[axis]
				entered = entered || click.Face == sides[0] && last[axis] < low[axis] || click.Face == sides[1] && last[axis] > high[axis]
			}
			switch {
			case !inside:
			case pos != click.Pos:
				return fmt.Sprintf("the %s at %v is in between", data.Block(click.World.Block(pos)).Name, pos)
			case !entered:
				return "the look meets another side"
			default:
				return ""
			}
		}
		last = at
	}
	return "the look meets nothing within reach"
}
