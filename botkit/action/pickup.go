package action

import (
	"fmt"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// pickUpTicks bounds going after one dropped item.
	pickUpTicks = 10 * 20
	// pickUpDelay is how long a block's drop cannot be taken, with a margin.
	pickUpDelay = 16
	// maxDropDepth is how far down the bot follows what it has dug.
	maxDropDepth = 3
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
		for _, e := range a.Entities {
			if _, old := before.Entity(e.ID); e.Type.Name == "item" && e.Pos.Distance(pos.Centre()) < 2 && !old {
				drops = append(drops, e.ID)
			}
		}
		return len(drops) > 0
	}); err != nil {
		return dug, fmt.Errorf("%w, after digging %s at %v", err, dug.Block, pos)
	}
	if len(drops) == 0 && maps.Equal(before.Inventory.Counts(), a.Inventory.Counts()) {
		dug.NoDrop = "the server dropped no item"
	}
	for _, id := range drops {
		if err := PickUp(a, id); Fatal(err) {
			return dug, fmt.Errorf("%w, after digging %s at %v", err, dug.Block, pos)
		} else if err != nil {
			dug.Left = err.Error()
		}
	}
	return dug, nil
}

// PickUp walks to a dropped item, without digging, and returns once it is gone from the ground.
func PickUp(a *Actor, id int32) error {
	var item client.Entity
	gone := func() bool {
		now, there := a.Entity(id)
		if there {
			item = now
		}
		return !there
	}
	for deadline, waits := a.Now+pickUpTicks, 0; !gone(); waits++ {
		lies := a.landing(item.Pos)
		switch {
		case item.Item.Count > 0 && a.Inventory.Room(item.Item.Item) == 0:
			return fmt.Errorf("the inventory is full, so the drop lies at %v", item.Pos.Pos())
		case a.Now >= deadline || waits == 3 || lies.Y < a.Body.Pos.Y-maxDropDepth:
			return fmt.Errorf("the drop could not be picked up at %v", item.Pos.Pos())
		}
		goal := path.Where{Goal: path.Within{Point: lies, Distance: 3}, Holds: func(feet cube.Vec) bool { return graspable(feet, lies) }}
		err := travel(a, goal, WalkOptions{Until: gone, MaxTicks: int(deadline - a.Now), Budget: chaseBudget / 10})
		if Fatal(err) || err != nil && waits > 0 {
			return fmt.Errorf("the drop at %v is out of reach: %w", item.Pos.Pos(), err)
		}
		if _, err := a.holdUntil(pickUpDelay+10*waits, gone); err != nil {
			return err
		}
	}
	return a.Wait(1) // The slot's update may follow the item's removal.
}

// landing returns where something that is falling at pos will come to rest. A
// server tells a dropped item's position only once a second.
func (s Senses) landing(pos cube.Vec) cube.Vec {
	if s.wet(pos.Pos()) {
		return pos
	}
	if hit, met := s.World.Cast(pos.Add(cube.Vec{Y: 0.05}), pos.Sub(cube.Vec{Y: 16}), s.World.Obstructs); met {
		return hit.Point
	}
	return pos
}

// graspable reports whether a player at feet takes an item at pos, with a margin for its sliding on.
func graspable(feet, pos cube.Vec) bool {
	reach, body := cube.Vec{X: 0.6, Y: 0.4, Z: 0.6}, physics.Standing.Box(feet)
	return cube.Box{Min: body.Min.Sub(reach), Max: body.Max.Add(reach)}.Overlaps(cube.Standing(pos, 0.25, 0.25))
}
