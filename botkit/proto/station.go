package proto

import "github.com/mcsteward/mcsteward/botkit/gamedata"

// MaxItemName is the longest name that an anvil gives, in UTF-16 units.
const MaxItemName = 50

// ContainerButtonClick presses a window's button: an enchantment, a stonecutter's recipe or a loom's pattern.
type ContainerButtonClick struct{ Window, Button int }

func (p *ContainerButtonClick) layout(w *wire) {
	w.varInt(&p.Window)
	w.varInt(&p.Button)
}

// RenameItem is the text in an anvil's name field.
type RenameItem struct{ Name string }

func (p *RenameItem) layout(w *wire) { w.string(&p.Name) }

// SelectTrade chooses an offer by its index. The server moves the payment into the window.
type SelectTrade struct{ Offer int }

func (p *SelectTrade) layout(w *wire) { w.varInt(&p.Offer) }

// MerchantOffers lists the trades of the open window.
type MerchantOffers struct {
	Window int
	Offers []Offer
	// Level runs from 1 to 5 for a villager.
	Level int
}

// Offer is one trade. Second is empty if it takes only one kind of item.
type Offer struct {
	First, Second, Result Stack
	SoldOut               bool
	Uses, MaxUses         int32
	// Discount, Demand and DemandFactor change the count of First; see Price.
	Discount, Demand int32
	DemandFactor     float32
}

// Price returns how many of First the trade takes now.
func (o Offer) Price(data *gamedata.Release) int {
	surcharge := int(min(max(0, float32(int32(o.First.Count)*o.Demand)*o.DemandFactor), 1<<30))
	return max(1, min(o.First.Count+surcharge-int(o.Discount), data.Item(o.First.Item).StackSize))
}

func (p *MerchantOffers) layout(w *wire) {
	w.varInt(&p.Window)
	list(w, &p.Offers, func(w *wire, o *Offer) {
		w.cost(&o.First)
		if w.stack(&o.Result); w.lost {
			w.failf("a trade's item has an unfamiliar component")
		}
		if w.flag(!o.Second.Empty()) {
			w.cost(&o.Second)
		}
		w.bool(&o.SoldOut)
		w.int32(&o.Uses)
		w.int32(&o.MaxUses)
		w.padding(4) // the merchant's experience for it
		special := -o.Discount
		w.int32(&special)
		store(w, &o.Discount, -special)
		w.float32(&o.DemandFactor)
		w.int32(&o.Demand)
	})
	w.varInt(&p.Level)
	w.number(0)  // the merchant's experience
	w.padding(2) // whether to show its progress, and whether it restocks
}

// cost is an item with the components that a payment must have.
func (w *wire) cost(s *Stack) {
	varInt(w, &s.Item)
	w.varInt(&s.Count)
	var required patch
	if w.writing {
		required = w.patchOf(s)
	}
	list(w, &required.added, func(w *wire, a *addition) {
		if w.varInt(&a.id); w.writing {
			w.rest(&a.value)
			return
		}
		start := w.data
		w.skipComponent(a.id)
		a.value = start[:len(start)-len(w.data)]
	})
	if !w.writing {
		w.describe(s, required)
	}
}
