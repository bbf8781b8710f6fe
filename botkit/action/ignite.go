package action

import (
	"cmp"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Ignite uses flint and steel or a fire charge on the top of the block at pos, from beside it.
// It returns once the server shows something there: a fire, or a portal.
func Ignite(a *Actor, pos cube.Pos, igniter *gamedata.Item) error {
	above := pos.Side(cube.Up)
	if err := cmp.Or(a.May(Using), MayAlter(a.Senses, Placing, above), maySpill(a.Senses, igniter.Name, above)); err != nil {
		return err
	}
	view, reach := a.World, a.BlockReach()
	top := func(eye cube.Vec) (world.Hit, bool) {
		for hit := range view.Touches(eye, reach, pos, cube.Up) {
			return hit, true
		}
		return world.Hit{}, false
	}
	beside := path.Where{Goal: path.Reach{Pos: pos, Distance: reach - 1}, Holds: func(feet cube.Vec) bool {
		_, seen := top(physics.Standing.Eye(feet))
		return seen && feet.Sub(pos.Floor()).Flat().Len() > 1.7
	}}
	if err := WalkOrFly(a, beside, WalkOptions{Budget: ChaseBudget}); err != nil {
		return err
	}
	defer a.Concentrate()()
	if err := cmp.Or(Hold(a, igniter), a.settle(), a.paceClick()); err != nil {
		return err
	}
	hit, seen := top(a.Eye())
	if !seen {
		return fmt.Errorf("the bot lost its clear line to the top of %v", pos)
	}
	if err := a.Face(hit.Point); err != nil {
		return err
	}
	heard := a.pilot.client.Chat.Cursor()
	worked, err := a.awaitOutcome(a.rightClick(hit), effectTicks, func() bool { return !a.FlagsAt(above).Has(gamedata.IsAir) })
	if err == nil && !worked {
		err = a.refusal("light a fire", above, heard)
	}
	return err
}
