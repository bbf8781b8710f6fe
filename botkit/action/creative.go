package action

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// FillFromCreative adds count of an item to the free slots, in creative mode.
func FillFromCreative(a *Actor, item *gamedata.Item, count int) error {
	CloseWindow(a)
	if room := a.Inventory.FreeSlots() * item.StackSize; room < count {
		return fmt.Errorf("the inventory has room for only %d more %s", room, item.Name)
	}
	for i, stack := range slices.Backward(a.Inventory.Carried()) {
		if stack.Empty() && count > 0 {
			a.setCreativeSlot(inventory.FirstStored+i, proto.Stack{Item: item.ID, Count: min(count, item.StackSize)})
			count -= item.StackSize
		}
	}
	// A click that moves nothing has the server say what it really holds.
	plan := a.Inventory.Plan()
	plan.SwapHotbar(inventory.FirstHotbar, 0)
	return ClickSlots(a, plan)
}

// holdFromCreative takes an item from the creative inventory into the hand. What it displaces is stored; only with
// every slot full is a plain stack, which can be taken again, overwritten.
func (a *Actor) holdFromCreative(item *gamedata.Item) error {
	CloseWindow(a)
	if err := HoldNothing(a); err != nil {
		return err
	}
	if !a.Inventory.Held().Empty() {
		plain := slices.IndexFunc(a.Inventory.Carried(), func(stack proto.Stack) bool { return stack.Patch == "" && !stack.Unknown })
		if plain < 0 {
			return fmt.Errorf("the bot has no %s, and no room for it", item.Name)
		}
		if err := a.holdSlot(inventory.FirstStored + plain); err != nil {
			return err
		}
	}
	a.setCreativeSlot(a.Inventory.SlotOf(gamedata.MainHand), proto.Stack{Item: item.ID, Count: 1})
	return nil
}

func (a *Actor) setCreativeSlot(slot int, stack proto.Stack) {
	a.Send(&proto.SetCreativeModeSlot{Slot: slot, Stack: stack})
	// The server takes the client's word and says nothing, unless it refuses.
	a.Inventory.Apply(&proto.ContainerSetSlot{Window: proto.PlayerWindow, Slot: slot, Stack: stack})
}
