package action

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Equipped is an item that the server shows held or worn.
type Equipped struct {
	Item  string `json:"item"`
	Place string `json:"destination"`
}

func (e Equipped) String() string { return fmt.Sprintf("Equipped %s (%s).", e.Item, e.Place) }

// Equip holds or wears the item that typed names. What was there goes into the inventory.
func Equip(a *Actor, typed string, place gamedata.EquipmentSlot) (Equipped, error) {
	item, err := OwnItem(a.Senses, typed)
	slot, named := slotByName(a.Senses, typed)
	if named {
		item, err = a.Data.Item(a.Inventory.Slot(slot).Item), nil
	}
	if err != nil && a.GameMode == client.Creative {
		item, err = a.Data.Items.Find(typed)
	}
	if err != nil {
		return Equipped{}, err
	}
	if place > gamedata.OffHand && item.Slot != place {
		if item.Slot > gamedata.OffHand {
			return Equipped{}, fmt.Errorf("%s is worn on the %v, not the %v", item.Name, item.Slot, place)
		}
		return Equipped{}, fmt.Errorf("%s cannot be worn", item.Name)
	}
	switch {
	case named && slot == a.Inventory.SlotOf(place):
	case named && place == gamedata.MainHand:
		err = a.holdSlot(slot)
	case named:
		err = a.putOnFrom(slot, place)
	case place == gamedata.MainHand:
		err = Hold(a, item)
	case a.Inventory.Equipped(place).Item != item.ID:
		err = a.putOn(item, place)
	}
	if err == nil {
		err = a.Sync()
	}
	if err != nil {
		return Equipped{}, err
	}
	if worn := a.Inventory.Equipped(place); worn.Item != item.ID {
		if enchantmentLevel(a.Senses, worn, "binding_curse") > 0 {
			return Equipped{}, fmt.Errorf("the %s cannot be taken off: it has the Curse of Binding", a.Data.Item(worn.Item).Name)
		}
		return Equipped{}, fmt.Errorf("the server did not let the bot equip %s", item.Name)
	}
	return Equipped{item.Name, place.String()}, nil
}

// PutOn moves a carried stack like that one to a place, and reports whether the server shows it there.
// It leaves armour off that could not be taken off again.
func PutOn(a *Actor, like proto.Stack, place gamedata.EquipmentSlot) (worn bool, _ error) {
	if place != gamedata.OffHand && enchantmentLevel(a.Senses, like, "binding_curse") > 0 {
		return false, nil
	}
	for slot, stack := range a.Inventory.All() {
		if stack.SameKind(like) && slot != a.Inventory.SlotOf(place) {
			err := a.putOnFrom(slot, place)
			return a.Inventory.Equipped(place).Item == like.Item, err
		}
	}
	return false, nil
}

// putOn swaps an item into the off hand or an armour slot, and leaves the main hand as it was.
func (a *Actor) putOn(item *gamedata.Item, place gamedata.EquipmentSlot) error {
	if a.Inventory.Count(item.ID) == 0 {
		if err := a.holdFromCreative(item); err != nil {
			return err
		}
	}
	slot, _ := slotWith(a.Senses, item)
	return a.putOnFrom(slot, place)
}

func (a *Actor) putOnFrom(slot int, place gamedata.EquipmentSlot) error {
	CloseWindow(a)
	plan := a.Inventory.Plan()
	switch hotbar := slot - inventory.FirstHotbar; {
	case place == gamedata.OffHand:
		plan.SwapOffHand(slot)
	case hotbar >= 0 && hotbar < inventory.HotbarSize:
		plan.SwapHotbar(a.Inventory.SlotOf(place), hotbar)
	default: // a swap needs no free slot, but only reaches the hotbar
		spare := spareHotbar(a.Senses)
		plan.SwapHotbar(slot, spare)
		plan.SwapHotbar(a.Inventory.SlotOf(place), spare)
		plan.SwapHotbar(slot, spare)
	}
	return ClickSlots(a, plan)
}
