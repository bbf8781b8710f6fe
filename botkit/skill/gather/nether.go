package gather

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// fetchFromNether goes through a portal, digs what a step asks for within view of the other side, and comes back.
func (e *obtainRun) fetchFromNether(step supply.Step) error {
	if err := e.tidyUp(nil); err != nil { // The portal is reached on foot, and pillars must not be forgotten.
		return err
	}
	had := e.Inventory.Count(step.Item.ID)
	defer func() {
		if e.Inventory.Count(step.Item.ID) == had {
			e.refusals = maxRefusals // A second journey would find no more.
		}
	}()
	if err := travel.ToDimension(e.Actor, travel.Nether, nil, action.WalkOptions{}); err != nil {
		return err
	}
	// The places that a trip remembers mean nothing in another dimension, so this one is apart.
	there := newTrip(e.Actor)
	there.past, there.land = &past{footing: map[cube.Pos]bool{}}, e.land
	err := newCollectRun(there, e.sources, []gamedata.ItemID{step.Item.ID}, step.Item.Name).until(had + step.Count)
	if !action.Fatal(err) {
		err = there.finish(err, step.Item.ID)
	}
	if e.land = there.land; action.Fatal(err) {
		return err
	}
	if stranded := travel.ToDimension(e.Actor, travel.Overworld, &e.home, action.WalkOptions{}); stranded != nil {
		e.refusals, e.home, e.began = maxRefusals, e.Body.Pos, e.Body.Pos
		return errors.Join(err, fmt.Errorf("the bot is still in the nether: %w", stranded))
	}
	return err
}
