package transfer

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Drop throws items on the ground, far enough not to pick them up again if there is room.
func Drop(a *action.Actor, items Items) (Transferred, error) {
	c, err := selectOwn(a, items)
	if err != nil {
		return Transferred{}, err
	}
	moved, err := throw(a, c, openSpace(a.Senses))
	return Transferred{Moved: moved, text: "Dropped " + action.ListCounts(moved) + "."}, err
}

// openSpace returns a point at eye height in the direction with most room, ahead if that is clear.
func openSpace(s action.Senses) cube.Vec {
	const enough = 4
	eye, most := s.Eye(), -1.0
	var best cube.Vec
	for turn := range 8 {
		end := eye.Add(cube.Rotation{Yaw: s.Body.Rotation.Yaw + float32(45*turn)}.Direction().Scale(enough))
		room := float64(enough)
		if hit, ok := s.World.Cast(eye.Sub(cube.Vec{Y: 0.8}), end.Sub(cube.Vec{Y: 0.8}), s.World.Obstructs); ok {
			room = hit.Point.Flat().Distance(eye.Flat())
		}
		if room > most {
			best, most = end, room
		}
	}
	return best
}

func throw(a *action.Actor, c selection, towards cube.Vec) (map[string]int, error) {
	if err := a.Face(towards); err != nil {
		return nil, err
	}
	action.CloseWindow(a)
	plan := a.Inventory.Plan()
	planned := plan.Throw(plan.Ours(), c.wanted, c.count)
	moved, total, err := action.MoveItems(a, plan, c.wanted, action.Lost)
	if err == nil {
		err = c.shortfall("dropped", total, planned, "the bot no longer has the rest")
	}
	return moved, err
}
