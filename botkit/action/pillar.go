package action

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// leapTicks bounds the wait for a jump to clear a block.
const leapTicks = 20

// PillarUp jumps, places the item where the bot's feet were, and returns that place.
// If it reports false, no block was placed. The two blocks above must be free.
func PillarUp(a *Actor, item *gamedata.Item) (pos cube.Pos, placed bool, err error) {
	if err := a.AwaitLanding(); err != nil {
		return pos, false, err
	}
	pos = a.Body.Pos.Add(cube.Vec{Y: 0.2}).Pos()
	if err := Hold(a, item); err != nil {
		return pos, false, err
	}
	if err := a.Face(pos.Floor()); err != nil {
		return pos, false, err
	}
	cleared, err := a.Until(leapTicks, func() bool {
		a.Input.Jump = a.Body.Pos.Y < float64(pos.Y+1)
		return !a.Input.Jump
	})
	if err != nil {
		return pos, false, err
	}
	if !cleared {
		return pos, false, fmt.Errorf("the bot cannot jump at %v", pos)
	}
	if _, err := Place(a, pos, PlaceOptions{Item: item, InPlace: true}); err != nil {
		return pos, false, err
	}
	noteFoothold(a.Senses, pos)
	return pos, true, a.AwaitLanding()
}
