package gather

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// marketRadius is how far the bot goes to ask villagers, and mostMerchants how many it asks.
const marketRadius, mostMerchants = 32, 16

// askVillagers goes to each merchant nearby and notes its offers. One that has none, or cannot be reached, is passed over.
func (e *obtainRun) askVillagers() error {
	if err := errors.Join(e.May(action.Using), e.May(action.Transferring)); err != nil {
		return err
	}
	asked := 0
	for _, kind := range []string{"villager", "wandering_trader"} {
		merchants, _ := e.FindEntities(kind, marketRadius) // Every release has both.
		for _, merchant := range merchants {
			if merchant.Baby || e.MayChange(merchant.Pos.Pos()) != nil || asked == mostMerchants {
				continue
			}
			asked++
			if err := e.atMerchant(merchant.ID, func() error { return nil }); action.Fatal(err) {
				return err
			}
		}
	}
	return nil
}

// atMerchant runs work in a merchant's window, and notes its offers as they are afterwards.
func (e *obtainRun) atMerchant(id int32, work func() error) error {
	defer action.CloseWindow(e.Actor)
	e.trades = slices.DeleteFunc(e.trades, func(way *supply.Way) bool { return way.Trader == id })
	if _, err := station.OpenMerchant(e.Actor, id); err != nil {
		return err
	}
	err := work()
	for _, offer := range station.Offers(e.Senses) {
		if way := e.tradeOf(id, offer); way != nil {
			e.trades = append(e.trades, way)
		}
	}
	return err
}

// tradeOf returns an offer as a way, or nil if a plan cannot use it. What is named or enchanted is no ingredient, so it is bought only as a goal.
func (e *obtainRun) tradeOf(merchant int32, offer station.Offer) *supply.Way {
	special := func(stack action.ItemStack) bool {
		return stack.CustomName != "" || len(stack.Enchantments)+len(stack.Lore) > 0 || stack.Potion != ""
	}
	if offer.Left == 0 || len(offer.Get) != 1 || slices.ContainsFunc(offer.Pay, special) {
		return nil
	}
	var costs []supply.Cost
	for _, stack := range slices.Concat(offer.Get, offer.Pay) {
		costs = append(costs, supply.Cost{Item: e.Data.Items.Named(stack.Name), Count: stack.Count})
	}
	if slices.ContainsFunc(costs, func(cost supply.Cost) bool { return cost.Item == nil }) ||
		special(offer.Get[0]) && !slices.ContainsFunc(e.unmet(), func(goal supply.Goal) bool { return slices.Contains(goal.Items, costs[0].Item.ID) }) {
		return nil
	}
	return supply.Trade(merchant, offer.Offer, offer.Left, costs[0], costs[1:]...)
}

// trade carries out a step at the price that was planned, and at no other.
func (e *obtainRun) trade(step supply.Step) error {
	way := step.Way
	return e.atMerchant(way.Trader, func() error {
		var now *supply.Way
		if offers := station.Offers(e.Senses); way.Offer <= len(offers) {
			now = e.tradeOf(way.Trader, offers[way.Offer-1])
		}
		if now == nil || now.Item != way.Item || !slices.Equal(now.Spends, way.Spends) {
			return fmt.Errorf("the offer of %s has changed", way.Item.Name)
		}
		_, err := station.Trade(e.Actor, way.Offer, min(step.Count/int(way.Yield), now.Limit))
		return err
	})
}
