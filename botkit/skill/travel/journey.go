package travel

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Journey is a way to a place in any dimension.
type Journey struct {
	// Dimension is an id, or empty for the bot's own.
	Dimension string
	// To is nil if anywhere in that dimension will do.
	To *action.Destination
	action.WalkOptions
}

// Go makes the journey.
func Go(a *action.Actor, j Journey) error {
	from, clock := a.Dimension, startClock(a, j.WalkOptions)
	var goal *cube.Vec
	if j.To != nil {
		goal = &cube.Vec{X: j.To.X, Z: j.To.Z}
	}
	if j.Dimension != "" {
		if err := ToDimension(a, j.Dimension, goal, clock.left()); err != nil {
			return err
		}
	}
	if j.To == nil {
		return a.Sync()
	}
	err := action.MoveTo(a, *j.To, clock.left())
	if err != nil && a.Dimension != from {
		return fmt.Errorf("the bot has passed into %s, but: %w", a.Dimension, err)
	}
	return err
}
