package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// ClickWith walks up to the block at pos and right-clicks it with an item that acts on that block
// alone, as a hoe does; nil means an empty hand. It returns once done holds, and otherwise
// reports that the server refused the attempt, which completes "refused to".
func ClickWith(a *Actor, pos cube.Pos, item *gamedata.Item, attempt string, done func() bool) error {
	if err := errors.Join(MayAlter(a.Senses, Using, pos), CheckLoaded(a.Senses, pos)); err != nil {
		return err
	}
	kind := a.KindAt(pos)
	err := a.approachBlock(pos, false, func(cube.Pos) error {
		if now := a.KindAt(pos); now != kind && !kind.MayGrowInto(now) {
			return fmt.Errorf("the %s at %v has turned into %s", kind.Name, pos, now.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	defer a.Concentrate()()
	if item == nil {
		err = HoldNothing(a)
	} else {
		err = Hold(a, item)
	}
	if err != nil {
		return err
	}
	// With a shield in the other hand, an axe works on a block only while the player sneaks.
	sneak := item != nil && item.Tool.Kind == gamedata.Axe && a.Data.Item(a.Inventory.Slot(inventory.OffHandSlot).Item).Is(gamedata.Shield)
	if sneak != a.Body.Sneaking {
		a.Input.Sneak = sneak
		if err := a.Tick(); err != nil {
			return err
		}
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	hit, err := a.aimAt(pos)
	if err != nil {
		return err
	}
	heard := a.pilot.client.Chat.Cursor()
	worked, err := a.awaitOutcome(a.rightClick(hit), effectTicks, done)
	if err == nil && !worked {
		err = a.refusal(attempt, pos, heard)
	}
	return err
}

// CheapestTool returns the tool of a kind that the bot can best afford to wear down, or nil. In creative mode that is a wooden one.
func CheapestTool(s Senses, kind gamedata.ToolKind) (cheapest *gamedata.Item) {
	if s.GameMode == client.Creative {
		return s.Data.Items.Named(gamedata.Wooden.String() + "_" + kind.String())
	}
	for _, tool := range UsableTools(s) {
		if tool.Item.Tool.Kind == kind && (cheapest == nil || tool.Item.Tool.Tier < cheapest.Tool.Tier) {
			cheapest = tool.Item
		}
	}
	return cheapest
}
