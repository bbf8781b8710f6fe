package action

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// launchClearance keeps the bot's body out of the boat that it sets down.
	launchClearance = 1.6
	// blowTicks is the time that a bare hand takes to regain its strength, and mostBlows is twice what breaks a boat.
	blowTicks, mostBlows = 6, 24
)

// LaunchBoat sets a boat on the water whose surface is at point, and returns it once the server shows it.
func LaunchBoat(a *Actor, item *gamedata.Item, point cube.Vec) (client.Entity, error) {
	if err := cmp.Or(a.May(Using), a.MayChange(point.Pos())); err != nil {
		return client.Entity{}, err
	}
	view, reach := a.World, a.BlockReach()-ReachMargin
	bank := path.Where{Goal: path.Within{Point: point, Distance: reach}, Holds: func(feet cube.Vec) bool {
		eye := physics.Standing.Eye(feet)
		_, hidden := view.Cast(eye, point.Add(cube.Vec{Y: 0.05}), func(s gamedata.State) bool { return !view.Release().Flags(s).Has(gamedata.IsAir | gamedata.Liquid) })
		return !hidden && eye.Y > point.Y+0.5 && eye.Distance(point) <= reach && feet.Sub(point).Flat().Len() >= launchClearance
	}}
	if err := Walk(a, bank, WalkOptions{}); err != nil {
		return client.Entity{}, err
	}
	defer a.Concentrate()()
	if err := cmp.Or(Hold(a, item), a.settle(), a.paceClick(), a.Face(point)); err != nil {
		return client.Entity{}, err
	}
	a.Body.LookAt(point)
	var boat client.Entity
	before, heard := a.Frozen(), a.pilot.client.Chat.Cursor()
	worked, err := a.awaitOutcome(a.pilot.client.UseItem(), slowestServer, func() bool {
		i := slices.IndexFunc(a.Entities, func(e client.Entity) bool {
			if !e.Type.Is(gamedata.Boat) || e.Pos.Distance(point) > 2 {
				return false
			}
			_, old := before.Entity(e.ID)
			return !old
		})
		if i >= 0 {
			boat = a.Entities[i]
		}
		return i >= 0
	})
	if err == nil && !worked {
		err = a.refusal("launch a boat", point.Pos(), heard)
	}
	return boat, err
}

// Board walks up to a boat or a saddled horse, gets on and takes control. From then on the Input steers it.
func Board(a *Actor, id int32) error {
	if a.Vehicle != id {
		if err := GetUp(a); err != nil {
			return err
		}
		// A horse would eat or put on what is held.
		if vehicle, _ := a.Entity(id); vehicle.Type != nil && !vehicle.Type.Is(gamedata.Boat) {
			if err := HoldNothing(a); err != nil {
				return err
			}
		}
		if _, err := UseEntity(a, id, nil); err != nil && !errors.Is(err, ErrNoEffect) {
			return err
		}
		if seated, err := a.Until(slowestServer, func() bool { return a.Vehicle == id }); !seated {
			return cmp.Or(err, fmt.Errorf("the server did not let the bot get on entity #%d", id))
		}
	}
	if !a.pilot.client.TakeControl() {
		return cmp.Or(Alight(a), fmt.Errorf("the bot cannot steer entity #%d, as someone else sits in front or it has no saddle", id))
	}
	return a.Sync()
}

// Alight gets off the vehicle, and waits until the server has said where that leaves the bot.
func Alight(a *Actor) error {
	if err := GetUp(a); err != nil {
		return err
	}
	return a.Sync()
}

// TakeBoat breaks an empty boat, and picks it up.
func TakeBoat(a *Actor, id int32) error {
	if err := a.May(Attacking); err != nil {
		return err
	}
	// A sword would sweep whatever swims by.
	if err := HoldNothing(a); err != nil && (Fatal(err) || a.HeldItem().Tool.Kind == gamedata.Sword) {
		return err
	}
	before := a.Frozen()
	boat, _ := a.Entity(id)
	for range mostBlows {
		now, there := a.Entity(id)
		if !there {
			return a.pickUpBoat(before, boat.Pos)
		}
		if boat = now; slices.ContainsFunc(a.Entities, func(e client.Entity) bool { return e.Carted && e.Pos == boat.Pos }) {
			return errors.New("someone sits in it")
		}
		if !CanHit(a.Senses, boat) {
			if err := CloseIn(a, boat, 40); err != nil {
				return err
			}
			continue
		}
		if err := a.Face(boat.Box().Centre()); err != nil {
			return err
		}
		if _, there := a.Entity(id); there && a.Vehicle == proto.NoEntity {
			Strike(a, id)
		}
		if err := a.Idle(blowTicks); err != nil {
			return err
		}
	}
	return errors.New("the server does not let the bot break it")
}

func (a *Actor) pickUpBoat(before Senses, at cube.Vec) error {
	if a.GameMode == client.Creative {
		return nil
	}
	boats := func(s Senses) (count int) {
		for _, stack := range s.Inventory.All() {
			if s.Data.Item(stack.Item).Is(gamedata.BoatItem) {
				count += stack.Count
			}
		}
		return count
	}
	if err := a.Idle(effectTicks); err != nil {
		return err
	}
	left, err := PickUpAll(a, NewDrops(a.Senses, before, at, 3), false)
	if err == nil {
		err = a.Sync()
	}
	if err == nil && boats(a.Senses) <= boats(before) {
		err = fmt.Errorf("it is broken, but the bot did not get the item: %s", cmp.Or(left, "none was dropped"))
	}
	return err
}
