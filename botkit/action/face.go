package action

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// UseBlockFace is UseBlock on one face of the block.
func UseBlockFace(a *Actor, pos cube.Pos, face cube.Face, item *gamedata.Item) (Used, error) {
	if err := a.May(Using); err != nil {
		return Used{}, err
	}
	if err := a.approachBlock(pos, false, a.MayChange); err != nil {
		return Used{}, err
	}
	point, seen := pointOnFace(a.Senses, a.Eye(), pos, face)
	if frozen := a.Frozen(); !seen {
		goal := path.Where{Goal: path.Reach{Pos: pos, Distance: a.BlockReach()}, Holds: func(feet cube.Vec) bool {
			_, seen := pointOnFace(frozen, physics.Standing.Eye(feet), pos, face)
			return seen
		}}
		if err := Walk(a, goal, WalkOptions{Budget: ChaseBudget}); Fatal(err) {
			return Used{}, err
		}
		if err := a.Idle(aimTicks); err != nil { // The bot slides on for a moment.
			return Used{}, err
		}
		if point, seen = pointOnFace(a.Senses, a.Eye(), pos, face); !seen {
			return Used{}, fmt.Errorf("the bot finds no place from which to click the %v face of the %s at %v", face, a.KindAt(pos).Name, pos)
		}
	}
	defer a.Concentrate()()
	if err := a.Face(point); err != nil { // A click keeps an aim that is already on the block.
		return Used{}, err
	}
	return UseBlock(a, pos, item)
}

// pointOnFace returns a point to look at, from eye, so that the crosshair is on that face.
func pointOnFace(s Senses, eye cube.Vec, pos cube.Pos, face cube.Face) (cube.Vec, bool) {
	for _, depth := range []float64{0.49, 0.25, 0, -0.25, -0.45} { // A block may be thinner than its cell.
		point := pos.Centre().Add(face.Normal().Scale(depth))
		line := point.Sub(eye)
		if hit, touched := s.World.Touch(eye, line.Scale(1/line.Len()), s.BlockReach(), pos); touched && hit.Face == face {
			return point, true
		}
	}
	return cube.Vec{}, false
}
