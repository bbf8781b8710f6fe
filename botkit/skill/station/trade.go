package station

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	tradeResult = 2
	// offersTicks is how long a merchant's offers may take to come.
	offersTicks = 20
)

// Offer is one of a merchant's trades, at today's price.
type Offer struct {
	// Offer counts from 1.
	Offer int               `json:"offer"`
	Pay   action.ItemStacks `json:"pay"`
	Get   action.ItemStacks `json:"get"`
	// Left is how often it can be made before the merchant has to restock.
	Left int `json:"left"`
}

func (o Offer) String() string {
	return fmt.Sprintf("offer %d: %v for %v; %d left", o.Offer, o.Get, o.Pay, o.Left)
}

// Offers returns the trades of the open window.
func Offers(s action.Senses) (offers []Offer) {
	for i, o := range s.Inventory.Offers() {
		o.First.Count = o.Price(s.Data)
		offer := Offer{i + 1, action.ContentsOf(s, []proto.Stack{o.First, o.Second}).Items, action.ContentsOf(s, []proto.Stack{o.Result}).Items, 0}
		if !o.SoldOut {
			offer.Left = max(int(o.MaxUses)-int(o.Uses), 0)
		}
		offers = append(offers, offer)
	}
	return offers
}

// OpenMerchant walks to a villager or a trader, and opens its window. It stays open until action.CloseWindow.
func OpenMerchant(a *action.Actor, entity int32) ([]Offer, error) {
	action.CloseWindow(a)
	if err := action.HoldNothing(a); err != nil { // A name tag or a lead would be used on it.
		return nil, err
	}
	if _, err := action.UseEntity(a, entity, nil); err != nil && !errors.Is(err, action.ErrNoEffect) {
		return nil, err
	}
	if open, err := a.Until(offersTicks, func() bool { return len(a.Inventory.Offers()) > 0 }); err != nil {
		return nil, err
	} else if !open {
		return nil, fmt.Errorf("entity #%d offers no trades; a villager has none if it is young, asleep, without a job or busy with another player", entity)
	}
	return Offers(a.Senses), nil
}

// FindOffer returns the number of the open merchant's offer of the chosen item: the first that is in stock and
// that the bot can pay for, or else the first.
func FindOffer(s action.Senses, wanted action.Choice) (offer int, found bool) {
	for i, o := range s.Inventory.Offers() {
		if !wanted.Matches(o.Result) {
			continue
		}
		if _, err := payment(s, i, 1); err == nil {
			return i + 1, true
		}
		if !found {
			offer, found = i+1, true
		}
	}
	return offer, found
}

// payment returns what one trade takes, or why the bot cannot make so many.
func payment(s action.Senses, index, times int) (needs []need, err error) {
	o := s.Inventory.Offers()[index]
	o.First.Count = o.Price(s.Data)
	if left := Offers(s)[index].Left; left < times {
		return nil, fmt.Errorf("offer %d has %d trades left until the merchant restocks", index+1, left)
	}
	for _, cost := range []proto.Stack{o.First, o.Second} {
		n := need{action.Choice{Label: s.Data.Item(cost.Item).Name, Matches: func(stack proto.Stack) bool {
			return stack.Item == cost.Item && stack.Name() == cost.Name() && stack.Details().Potion == cost.Details().Potion &&
				(!inventory.Precious(stack) || inventory.Precious(cost))
		}}, cost.Count}
		total := n.count * times
		if o.First.Item == o.Second.Item {
			total = (o.First.Count + o.Second.Count) * times
		}
		window := s.Inventory.Window()
		if held := n.CountIn(window.Slots[:tradeResult]) + n.CountIn(s.Inventory.Carried()); held < total {
			return nil, fmt.Errorf("that takes %d %s, and the bot has %d that it may spend", total, n.Label, held)
		}
		needs = append(needs, n)
	}
	return needs, nil
}

// Trade makes an offer of the open merchant's window so many times. It pays with nothing named or
// enchanted, unless the offer asks for that.
func Trade(a *action.Actor, offer, times int) (Made, error) {
	made := Made{Items: action.ItemStacks{}}
	if err := a.May(action.Transferring); err != nil {
		return made, err
	}
	offers := a.Inventory.Offers()
	if len(offers) == 0 || a.Inventory.Window().Carried != tradeResult+1 {
		return made, errors.New("no merchant's window is open")
	} else if offer < 1 || offer > len(offers) {
		return made, fmt.Errorf("the merchant has the offers 1 to %d, not %d", len(offers), offer)
	}
	needs, err := payment(a.Senses, offer-1, times)
	if err != nil {
		return made, err
	}
	defer a.Concentrate()()
	window := a.Inventory.WindowID()
	err = action.Request(a, &proto.SelectTrade{Offer: offer - 1})
	for i := 0; i < times && err == nil; i++ {
		if err = pay(a, needs); err == nil && !sameOffer(a.Inventory.WindowSlot(tradeResult), offers[offer-1].Result) {
			err = errors.New("the merchant does not take the payment; the offer may be sold out, or its price may have risen")
		}
		if err == nil {
			err = made.take(a, tradeResult, 1)
		}
		if err == nil {
			a.Inventory.NoteTrade(offer - 1)
		}
	}
	if a.Inventory.WindowID() == window && !action.Fatal(err) {
		err = errors.Join(err, pay(a, make([]need, tradeResult)))
	}
	return made.partial(err)
}

func sameOffer(shown, offered proto.Stack) bool {
	return shown.SameKind(offered) && shown.Count == offered.Count
}

// pay brings each payment slot to at least what is needed. The server fills them with any
// item of the right kind, so whatever else lies there is taken back first.
func pay(a *action.Actor, needs []need) error {
	plan := a.Inventory.Plan()
	if plan.Carried != tradeResult+1 || plan.Slots == nil {
		return action.ErrWindowClosed
	}
	for slot, n := range needs {
		if stack := plan.Slots[slot]; n.count == 0 || !n.Matches(stack) || needs[0].Label == needs[1].Label {
			plan.Transfer(inventory.Only(slot), plan.Ours(), func(proto.Stack) bool { return true }, stack.Count)
		}
	}
	for slot, n := range needs {
		if lacking := n.count - plan.Slots[slot].Count; lacking > 0 {
			plan.Transfer(plan.Ours(), inventory.Only(slot), n.Matches, lacking)
		}
		if n.count > 0 && !n.Matches(plan.Slots[slot]) {
			return fmt.Errorf("the bot has no room to sort out its %s", n.Label)
		}
	}
	return action.ClickSlots(a, plan)
}

// OfferOf is FindOffer for an item as someone typed it.
func OfferOf(s action.Senses, typed string) (int, error) {
	var results []proto.Stack
	for _, o := range s.Inventory.Offers() {
		results = append(results, o.Result)
	}
	choice, err := action.Choose(s, typed, results, "the merchant")
	if err != nil {
		return 0, err
	}
	offer, _ := FindOffer(s, choice)
	return offer, nil
}
