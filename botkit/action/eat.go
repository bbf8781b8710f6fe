package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// mealTicks is twice the longest that anything takes to eat or drink.
const mealTicks = 80

func consumable(item *gamedata.Item) bool {
	return item.Food.Points > 0 || item.Is(gamedata.Drink)
}

// Consume eats or drinks one of the item, and returns once the server has taken it.
func Consume(a *Actor, item *gamedata.Item) error {
	defer a.Concentrate()()
	if err := Hold(a, item); err != nil {
		return err
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	count, began, interruptions := a.Inventory.Held().Count, a.Now, a.interruptions
	gone := func() bool { return a.HeldItem() != item || a.Inventory.Held().Count < count }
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
		return a.Sync() // The new food level may arrive later.
	case a.Food == client.FullFood:
		err = errors.New("the bot is not hungry")
	default:
		err = fmt.Errorf("the server did not let the bot consume %s", item.Name)
	}
	a.Send(&proto.PlayerAction{Action: proto.ReleaseUseItem})
	return err
}
