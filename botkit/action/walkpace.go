package action

import (
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// shortFood is the food level at which a bot stops sprinting. One that has something to eat never
// gets so low. The four points down to where the game allows no sprint are kept for fights and leaps.
const shortFood = 10

// usualPace is that of a walk that is not urgent.
func usualPace(s Senses) path.Pace {
	if s.Food <= shortFood && !s.MayFly {
		return path.Walking
	}
	return path.SprintJumping
}

func (w *walk) pace() path.Pace {
	pace := usualPace(w.Senses)
	// A jump cannot be called off when a foe moves, and would leave an open door out of reach.
	if w.options.Urgent || w.foe != proto.NoEntity || pace == path.SprintJumping && len(w.doors) > 0 {
		return path.Sprinting
	}
	return pace
}
