package action

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// spareUses is the durability at which a named or enchanted tool is no longer used, so that it never breaks.
const spareUses = 5

// Hold takes an item into the main hand. In creative mode it takes one that the bot lacks from the creative inventory.
func Hold(a *Actor, item *gamedata.Item) error {
	slot, ok := slotWith(a.Senses, item)
	if !ok && a.GameMode == client.Creative {
		return a.holdFromCreative(item)
	}
	if !ok {
		return fmt.Errorf("the bot has no %s", item.Name)
	}
	return a.holdSlot(slot)
}

// slotWith returns the handiest slot that holds an item, preferring a plain stack.
func slotWith(s Senses, item *gamedata.Item) (found int, ok bool) {
	for slot, stack := range s.Inventory.All() {
		if stack.Item != item.ID {
			continue
		}
		if !inventory.Precious(stack) || slot == s.Inventory.SlotOf(gamedata.MainHand) {
			return slot, true
		}
		if !ok {
			found, ok = slot, true
		}
	}
	return found, ok
}

// HoldNothing empties the main hand, if any slot is free.
func HoldNothing(a *Actor) error {
	if a.Inventory.Held().Empty() {
		return nil
	}
	for i, stack := range slices.Backward(a.Inventory.Carried()) {
		if stack.Empty() {
			return a.holdSlot(inventory.FirstStored + i)
		}
	}
	return nil
}

// HoldBestTool takes up what digs a block best: first whatever makes it drop,
// then whatever is quickest, then whatever does not wear.
func HoldBestTool(a *Actor, state gamedata.State) error {
	best := a.Inventory.SlotOf(gamedata.MainHand)
	lowest := digCost(a.Senses, state, a.Inventory.Held())
	for slot := inventory.OffHandSlot - 1; slot >= inventory.FirstStored; slot-- {
		if cost := digCost(a.Senses, state, a.Inventory.Slot(slot)); cost < lowest {
			best, lowest = slot, cost
		}
	}
	return a.holdSlot(best)
}

// digCost rates a stack for digging a block, in ticks plus penalties.
func digCost(s Senses, state gamedata.State, stack proto.Stack) float64 {
	const lostDrop, changedDrop, reserved = 1e6, 1e4, 1e2
	item, block := s.Data.Item(stack.Item), s.Data.Block(state)
	uses, wears := inventory.UsesLeft(s.Data, stack)
	if s.GameMode == client.Creative {
		if item.Is(gamedata.NoCreativeDigging) {
			return math.Inf(1)
		}
		return 0
	}
	if NearlyBroken(s, stack) {
		return math.Inf(1)
	}
	ticks, _ := s.Rules.DigTicks(state, item, gamedata.Digger{Efficiency: gamedata.EfficiencyBonus(enchantmentLevel(s, stack, "efficiency"))})
	cost := float64(ticks)
	if !s.Rules.CanHarvest(block, item) {
		cost += lostDrop
	}
	if enchantmentLevel(s, stack, "silk_touch") > 0 && block.NeedsTool {
		cost += changedDrop
	}
	if item.Tool.Kind == gamedata.Sword {
		cost += 4 // digging wears a sword twice as fast, which a few ticks are not worth
	}
	if wears && uses <= supply.ReservedUses && item.Tool.Tier > gamedata.Golden {
		cost += reserved // its last uses are for the ore that nothing weaker can take
	}
	if wears {
		cost += 0.5
	}
	return cost
}

// enchantmentLevel returns a stack's level of an enchantment, or 0.
func enchantmentLevel(s Senses, stack proto.Stack, name string) int {
	for _, enchantment := range stack.Enchantments {
		if EnchantmentName(s, enchantment.ID) == name {
			return enchantment.Level
		}
	}
	return 0
}

// EnchantmentName returns the name of the enchantment with that id on the server.
func EnchantmentName(s Senses, id int) string {
	if name := s.Registries.Name("enchantment", id); name != "" {
		return name
	}
	return s.Data.Enchantments.Name(id)
}

// holdSlot takes a slot of the player's own window into the main hand.
func (a *Actor) holdSlot(slot int) error {
	if slot >= inventory.FirstHotbar && slot < inventory.OffHandSlot {
		a.selectHotbar(slot - inventory.FirstHotbar)
		return nil
	}
	CloseWindow(a)
	wanted, hotbar := a.Inventory.Slot(slot), spareHotbar(a.Senses)
	plan := a.Inventory.Plan()
	plan.SwapHotbar(slot, hotbar)
	if err := ClickSlots(a, plan); err != nil {
		return err
	}
	// An emptied hand may have picked something up meanwhile, which is no failure.
	if a.selectHotbar(hotbar); !wanted.Empty() && a.Inventory.Held().Item != wanted.Item {
		return fmt.Errorf("the server did not let the bot take %s into its hand", a.Data.Item(wanted.Item).Name)
	}
	return nil
}

func (a *Actor) selectHotbar(hotbar int) {
	if hotbar != a.Inventory.Selected() {
		a.Inventory.Select(hotbar)
		a.Send(&proto.SetCarriedItem{Slot: hotbar})
	}
}

// spareHotbar picks the hotbar slot whose content is least likely to be wanted soon.
func spareHotbar(s Senses) int {
	best, lowest := 0, math.MaxInt
	for hotbar := range inventory.HotbarSize {
		stack := s.Inventory.Slot(inventory.FirstHotbar + hotbar)
		item, worth := s.Data.Item(stack.Item), 1
		switch {
		case stack.Empty():
			worth = 0
		case hotbar == s.Inventory.Selected():
			worth = 3
		case item.Durability > 0:
			worth = 4
		case item.Food.Points > 0 || item.Places != nil:
			worth = 2
		}
		if worth < lowest {
			best, lowest = hotbar, worth
		}
	}
	return best
}

// UsableTools lists, with their safe uses, the tools that HoldBestTool may choose, less those whose Silk Touch changes the drop.
func UsableTools(s Senses) (tools []supply.Tool) {
	for _, stack := range s.Inventory.Carried() {
		item := s.Data.Item(stack.Item)
		uses, _ := inventory.UsesLeft(s.Data, stack)
		if inventory.Precious(stack) {
			uses -= spareUses
		}
		if stack.Count > 0 && item.Tool.Kind != gamedata.NoTool && uses > 0 && enchantmentLevel(s, stack, "silk_touch") == 0 {
			tools = append(tools, supply.Tool{Item: item, Uses: uses})
		}
	}
	return tools
}
