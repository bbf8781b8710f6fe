package bots

import (
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/transfer"
)

// sortItems is the action sort of transfer_items.
func sortItems(a *action.Actor, in transferArgs) (transfer.Transferred, error) {
	order := transfer.Sorting{Range: in.Range, Item: in.Item, Keep: in.Keep}
	for _, chest := range in.Chests {
		order.Chests = append(order.Chests, chest.pos())
	}
	whole := in.X != nil && in.Y != nil && in.Z != nil
	switch {
	case in.Count > 0:
		return transfer.Transferred{}, errors.New("sort takes no count; use put for part of an item")
	case !whole && (in.X != nil || in.Y != nil || in.Z != nil), whole && in.Range > 0:
		return transfer.Transferred{}, errors.New("x, y and z together name one chest; range is measured from the bot, and goes without them")
	case whole:
		order.Chests = append(order.Chests, xyzArgs{*in.X, *in.Y, *in.Z}.pos())
	case len(order.Chests) == 0 && in.Range == 0:
		return transfer.Transferred{}, errors.New("say which chests the bot may use: give chests, or range for all that near to it")
	}
	return transfer.Sort(a, order)
}
