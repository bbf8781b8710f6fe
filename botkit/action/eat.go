package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// A bot eats at hungryFood, or below healingFood if it is hurt, as health returns only from there up.
	hungryFood   = 14
	healingFood  = 18
	starvingFood = 4
	// mealTicks is twice the longest that anything takes to eat or drink.
	mealTicks = 80
)

func noticeHunger(s Senses, task *Actor) (func(*Actor) error, string) {
	hungry := s.Food <= hungryFood || s.Food < healingFood && float64(s.Health) < s.Attributes.MaxHealth
	steady := s.Body.OnGround && !s.Body.Sneaking && !s.Sleeping && s.windowID() == proto.PlayerWindow
	if !hungry || !steady || task != nil && (task.concentrating > 0 || task.foe != proto.NoEntity) {
		return nil, ""
	}
	var best *gamedata.Item
	for _, stack := range s.Inventory.All() {
		item := s.Data.Item(stack.Item)
		if supply.Palatable(item, s.Food <= starvingFood) && !inventory.Precious(stack) && (best == nil || item.Food.Saturation > best.Food.Saturation) {
			best = item
		}
	}
	if best == nil {
		return nil, ""
	}
	return func(a *Actor) error { return a.consume(best) }, "eating " + best.Name
}

func consumable(item *gamedata.Item) bool {
	return item.Food.Points > 0 || item.Name == "potion" || item.Name == "milk_bucket" || item.Name == "ominous_bottle"
}

// consume eats or drinks one of the item, and returns once the server has taken it.
func (a *Actor) consume(item *gamedata.Item) error {
	defer a.Concentrate()()
	if err := Hold(a, item); err != nil {
		return err
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	count, began, interruptions := a.Inventory.Held().Count, a.Now, a.interruptions
	gone := func() bool { return a.heldItem() != item || a.Inventory.Held().Count < count }
	sequence, started := a.pilot.client.UseItem(), false
	_, err := a.Until(slowestServer*mealTicks/2, func() bool {
		a.Input.UsingItem, a.Input.Jump, started = true, a.Body.EyesInWater, started || a.UsingItem
		refused := !started && a.Acknowledged >= sequence && a.Now-began > 5 && a.Food == client.FullFood
		overdue := !a.UsingItem && a.Now-began > mealTicks
		return gone() || refused || overdue || started && !a.UsingItem && a.GameMode == client.Creative
	})
	switch {
	case err != nil:
	case a.interruptions != interruptions:
		err = fmt.Errorf("the bot was disturbed while it had the %s", item.Name)
	case gone() || started && a.GameMode == client.Creative:
		return a.Sync() // Word of the food level may follow.
	case a.Food == client.FullFood:
		err = errors.New("the bot is not hungry")
	default:
		err = fmt.Errorf("the server did not let the bot consume %s", item.Name)
	}
	a.Send(&proto.PlayerAction{Action: proto.ReleaseUseItem})
	return err
}
