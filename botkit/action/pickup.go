package action

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// pickUpTicks bounds going after one dropped item.
	pickUpTicks = 10 * 20
	// PickUpDelay is how long a block's drop cannot be taken, with a margin.
	PickUpDelay = 16
	// maxDropDepth is how far down the bot follows what it has dug.
	maxDropDepth = 3
	pickUpBudget = 3000
)

// Harvest digs the block at pos and picks up what it drops. That the drop could
// not be had is no failure; the result says why.
func Harvest(a *Actor, pos cube.Pos, options DigOptions) (Dug, error) {
	before := a.Frozen()
	dug, err := Dig(a, pos, options)
	if err != nil || dug.NoDrop != "" {
		return dug, err
	}
	var drops []int32
	if _, err := a.holdUntil(effectTicks, func() bool {
		drops = NewDrops(a.Senses, before, pos.Centre(), 2)
		return len(drops) > 0
	}); err != nil {
		return dug, fmt.Errorf("%w, after digging %s at %v", err, dug.Block, pos)
	}
	if dug.Unconfirmed && len(drops) > 0 {
		dug.Unconfirmed = false
		a.confirmBroken(dug.Block)
	}
	if len(drops) == 0 && maps.Equal(before.Inventory.Counts(), a.Inventory.Counts()) {
		dug.NoDrop = "the server dropped no item"
	}
	if dug.Left, err = PickUpAll(a, drops, a.Data.Block(dug.State).Origin == gamedata.Ore); err != nil {
		return dug, fmt.Errorf("%w, after digging %s at %v", err, dug.Block, pos)
	}
	return dug, nil
}

// NewDrops lists the items near a point that were not there before.
func NewDrops(s Senses, before Senses, point cube.Vec, distance float64) (drops []int32) {
	for _, drop := range DropsNear(s, point, distance) {
		if _, old := before.Entity(drop.ID); !old {
			drops = append(drops, drop.ID)
		}
	}
	return drops
}

// PickUpAll picks up the drops, and says why it left any. With tunnels set, it digs
// to those that no walk reaches. Its only error is a fatal one.
func PickUpAll(a *Actor, drops []int32, tunnels bool) (left string, _ error) {
	for _, id := range drops {
		err := a.pickUp(id, true)
		if drop, there := a.Entity(id); there && tunnels && errors.Is(err, ErrNoPath) {
			if err = TunnelToDrop(a, drop); err == nil {
				err = a.pickUp(id, true)
			}
		}
		if Fatal(err) {
			return left, err
		} else if err != nil {
			left = err.Error()
		}
	}
	return left, nil
}

// PickUp walks to a dropped item, without digging, and returns once it is gone from the ground.
func PickUp(a *Actor, id int32) error { return a.pickUp(id, false) }

// pickUp, with needsWayBack set, goes nowhere that the bot could not walk back from.
func (a *Actor) pickUp(id int32, needsWayBack bool) error {
	var item client.Entity
	before, earlier := a.Inventory, a.Frozen()
	gone := func() bool {
		now, there := a.Entity(id)
		if there {
			item = now
		}
		return !there
	}
	for deadline, waits := a.Now+pickUpTicks, 0; !gone(); waits++ {
		lies := Landing(a.Senses, item.Pos)
		switch {
		case item.Item.Count > 0 && a.Inventory.Room(item.Item.Item) == 0:
			return fmt.Errorf("the inventory is full, so the drop lies at %v", item.Pos.Pos())
		case a.Now >= deadline || waits == 4 || lies.Y < a.Body.Pos.Y-maxDropDepth:
			return fmt.Errorf("the drop could not be picked up at %v", item.Pos.Pos())
		}
		goal := path.Where{Goal: path.Within{Point: lies, Distance: 3}, Holds: func(feet cube.Vec) bool { return inPickUpRange(feet, lies) }}
		var err error
		if needsWayBack && lies.Y < a.Body.Pos.Y-1 && !goal.Reached(a.Body.Pos) {
			err = a.checkWayBack(goal)
		}
		if err == nil {
			err = WalkNoSync(a, goal, WalkOptions{Until: gone, MaxTicks: int(deadline - a.Now), Budget: pickUpBudget})
		}
		if Fatal(err) {
			return err
		}
		if err != nil && waits > 1 { // Until then the item may not be where the server last said.
			return fmt.Errorf("the drop at %v is out of reach: %w", lies.Pos(), err)
		}
		if _, err := a.holdUntil(PickUpDelay, gone); err != nil {
			return err
		}
	}
	for _, pickup := range a.PickupsSince(earlier.State) {
		if pickup.Drop == id && pickup.Collector != a.EntityID {
			return errors.New("someone else picked up the drop")
		}
	}
	if item.Item.Count == 0 {
		return a.Wait(1)
	}
	// The slot's update follows the item's removal by one of the server's ticks.
	_, err := a.holdUntil(slowestServer, func() bool { return a.Inventory.Count(item.Item.Item) > before.Count(item.Item.Item) })
	return err
}

// checkWayBack returns an error if walking to the goal would leave the bot in a pit.
func (a *Actor) checkWayBack(goal path.Goal) error {
	view, here, options, trapped := a.World, a.Body.Pos, path.Options{Budget: pickUpBudget, KeepDoors: true}, false
	err := a.Compute(func(ctx context.Context) {
		if there, err := path.Find(ctx, view, here, goal, options); err == nil && there.Outcome == path.Complete {
			back, err := path.Find(ctx, view, there.End(), path.Within{Point: here, Distance: 0.9}, options)
			trapped = err != nil || back.Outcome != path.Complete
		}
	})
	if err == nil && trapped {
		return errors.New("the bot could not climb back from there")
	}
	return err
}

// Landing returns where something that is falling at pos will come to rest. A
// server tells a dropped item's position only once a second.
func Landing(s Senses, pos cube.Vec) cube.Vec {
	if s.FlagsAt(pos.Pos()).Has(gamedata.Water) {
		return pos
	}
	if hit, met := s.World.Cast(pos.Add(cube.Vec{Y: 0.05}), pos.Sub(cube.Vec{Y: 16}), s.World.Obstructs); met {
		return hit.Point
	}
	return pos
}

// inPickUpRange reports whether a player at feet takes an item at pos, with a margin for its sliding on.
func inPickUpRange(feet, pos cube.Vec) bool {
	reach, body := cube.Vec{X: 0.6, Y: 0.4, Z: 0.6}, physics.Standing.Box(feet)
	return cube.Box{Min: body.Min.Sub(reach), Max: body.Max.Add(reach)}.Overlaps(cube.Standing(pos, 0.25, 0.25))
}

// DropsNear returns the dropped items within a distance of a point.
func DropsNear(s Senses, point cube.Vec, distance float64) (drops []client.Entity) {
	for _, entity := range s.Entities {
		if entity.Type.Is(gamedata.DroppedItem) && entity.Pos.Distance(point) <= distance {
			drops = append(drops, entity)
		}
	}
	return drops
}
