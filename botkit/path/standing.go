package path

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Fits reports whether a standing body has room with its feet in that block.
func Fits(view *world.View, feet cube.Pos) bool {
	return view.Loaded(feet) && flagsAt(view, feet).Has(gamedata.Passable) && flagsAt(view, feet.Side(cube.Up)).Has(gamedata.Passable)
}

// SafeToStand reports whether a body fits there, on a floor, and touches nothing that harms it.
func SafeToStand(view *world.View, feet cube.Pos) bool {
	floor := flagsAt(view, feet.Side(cube.Down))
	around := floor | flagsAt(view, feet) | flagsAt(view, feet.Side(cube.Up))
	return Fits(view, feet) && !floor.Has(gamedata.Passable|gamedata.Tall) && !around.Has(gamedata.Lava|gamedata.Hurts)
}

// MidBlock moves feet to where a path would put them, so that a goal gives the search and the body the same answer.
func MidBlock(feet cube.Vec) cube.Vec {
	middle := feet.Pos().Centre()
	return cube.Vec{X: middle.X, Y: feet.Y, Z: middle.Z}
}

func flagsAt(view *world.View, pos cube.Pos) gamedata.Flags {
	return view.Release().Flags(view.Block(pos))
}
