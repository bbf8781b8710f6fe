package bots

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/gather"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// mostGoals and mostOfAnItem are what an inventory can hold, and mostChests bounds the walks before a plan is made.
const mostGoals, mostOfAnItem, mostChests = 36, 2304, 64

func obtainTool() botTool {
	return jobTool(about{
		Name: "obtain", Toolset: access.BotActions, Persists: true,
		Description: "Get items from scratch, until the bot holds count of item, or all of items. It plans and does the whole chain, tools included: " +
			"mining, felling, harvesting ripe fields (which it sows again), hunting wild animals and monsters, shearing, fishing, filling buckets, crafting, smelting, smithing and brewing.",
		Example: `obtain("wooden_pickaxe", 1, true).steps`,
	}, obtain)
}

type obtainArgs struct {
	Item   string         `json:"item,omitempty" doc:"An item, a family such as planks, bed or food, or a potion such as \"splash potion of healing\""`
	Count  int            `json:"count" default:"1" min:"1" max:"2304"`
	Plan   bool           `json:"plan,omitempty" doc:"Only show the steps"`
	Items  map[string]int `json:"items,omitempty" doc:"Several items with their counts, fetched as one trip, such as {\"torch\":16,\"iron_sword\":1}"`
	Chests []point        `json:"chests,omitempty" doc:"[x,y,z] of each chest or barrel that it may take from. It opens no others"`
	Trade  bool           `json:"trade,omitempty" doc:"It may buy from and sell to the villagers within 32 blocks"`
	Nether bool           `json:"nether,omitempty" doc:"It may go through a lit portal that it has seen, dig quartz, glowstone and the like near the other side, and come back"`
}

func obtain(a *action.Actor, in obtainArgs) (gather.Obtained, error) {
	order, err := in.order(a.Senses)
	switch {
	case err != nil:
		return gather.Obtained{}, err
	case in.Plan:
		return gather.PlanToObtain(a, order)
	}
	return gather.ObtainAll(a, order)
}

func (in obtainArgs) order(s action.Senses) (order gather.Order, err error) {
	switch {
	case (in.Item == "") == (len(in.Items) == 0):
		return order, errors.New("give either item, or items with their counts")
	case in.Item == "" && in.Count > 1:
		return order, errors.New("count goes with item; in items, each has its own")
	case len(in.Items) > mostGoals || len(in.Chests) > mostChests:
		return order, fmt.Errorf("give at most %d items and %d chests", mostGoals, mostChests)
	case in.Item != "":
		in.Items = map[string]int{in.Item: in.Count}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Items)) {
		if count := in.Items[name]; count < 1 || count > mostOfAnItem {
			return order, fmt.Errorf("the count of %.40q must be from 1 to %d, not %d", name, mostOfAnItem, count)
		}
		if err := order.Add(s.Data, name, in.Items[name]); err != nil {
			return order, err
		}
	}
	for _, chest := range in.Chests {
		order.Chests = append(order.Chests, chest.pos())
	}
	order.Trade, order.Nether = in.Trade, in.Nether
	return order, nil
}
