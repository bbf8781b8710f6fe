package bots

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/gather"
	"github.com/mcsteward/mcsteward/botkit/skill/transfer"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func itemTools() []botTool {
	return []botTool{
		jobTool(about{
			Name: "collect", Toolset: access.BotActions, Persists: true, Description: `Dig in nature, sparing buildings, until the bot holds count of an item or family ("log").`,
			Example: `collect("dirt", 2).held`,
		}, func(a *action.Actor, in collectArgs) (gather.Collected, error) {
			return gather.Collect(a, in.Item, in.Count)
		}),
		senseTool(about{
			Name: "list_inventory", Toolset: access.BotBasics, Aliases: []string{"inventory"}, Description: "List what the bot carries, holds and wears.",
			Example: `list_inventory().items.map(item => item.count + " " + item.name)`,
		}, func(_ context.Context, s action.Senses, _ struct{}) (action.Contents, error) {
			return s.Belongings(), nil
		}),
		senseTool(about{
			Name: "find_item", Toolset: access.BotActions, Description: `Find an item, a family such as "pickaxe" or a custom name in the inventory. Shows lore.`,
			Example: `find_item("pickaxe").length`,
		}, findItem),
		jobTool(about{
			Name: "equip_item", Toolset: access.BotActions, Effect: tool.Changes, Description: "Hold an item, or wear armour; by kind or custom name.",
			Example: `equip_item("pickaxe")`,
		}, equipItem),
		jobTool(about{
			Name: "transfer_items", Toolset: access.BotActions,
			Description: `List, take from or put into the container at xyz; drop; give to a player. item may be "all". ` +
				"sort puts the inventory away into chests, like with like; without item it keeps tools, weapons, armour, food, torches and named or enchanted items.",
			Example: `transfer_items({action: "list", ...find_blocks("chest")[0]}).container.items`,
		}, transferItems),
	}
}

type collectArgs struct {
	Item  string `json:"item"`
	Count int    `json:"count" default:"1" min:"1" max:"2304"`
}

type findItemArgs struct {
	NameOrType string `json:"nameOrType"`
}

func findItem(_ context.Context, s action.Senses, in findItemArgs) (listed[action.ItemStack], error) {
	stacks, err := action.FindItems(s, in.NameOrType)
	return listed[action.ItemStack]{items: stacks, none: "The bot has no " + gamedata.Normalize(in.NameOrType)}, err
}

type equipArgs struct {
	ItemName    string `json:"itemName"`
	Destination string `json:"destination,omitempty" enum:"hand,off-hand,head,torso,legs,feet"`
}

func equipItem(a *action.Actor, in equipArgs) (action.Equipped, error) {
	place := gamedata.MainHand
	if in.Destination == "" {
		// A pumpkin or a skull can be worn, but is more often placed.
		kind := in.ItemName
		if found, _ := action.FindItems(a.Senses, kind); len(found) == 1 {
			kind = found[0].Name
		}
		if item, err := action.ItemToHold(a.Senses, kind); err == nil && item.Slot > gamedata.OffHand && item.Slot <= gamedata.Head && item.Places == nil {
			place = item.Slot
		}
		in.Destination = place.String()
	}
	for place.String() != in.Destination {
		place++
	}
	return action.Equip(a, in.ItemName, place)
}

type transferArgs struct {
	Action string   `json:"action" enum:"list,take,put,drop,give,sort"`
	Item   string   `json:"item,omitempty"`
	Count  int      `json:"count,omitempty" min:"1"`
	X      *float64 `json:"x,omitempty"`
	Y      *float64 `json:"y,omitempty"`
	Z      *float64 `json:"z,omitempty"`
	Player string   `json:"player,omitempty"`
	Chests []point  `json:"chests,omitempty" doc:"For sort: [x,y,z] of each chest that it may use. It opens no others"`
	Range  float64  `json:"range,omitempty" min:"1" max:"32" doc:"For sort: it may use every chest and barrel this near to the bot"`
	Keep   []string `json:"keep,omitempty" doc:"For sort: more items or families to keep"`
}

func transferItems(a *action.Actor, in transferArgs) (transfer.Transferred, error) {
	parcel := transfer.Items{Item: in.Item, Count: in.Count}
	switch {
	case in.Action == "sort":
		return sortItems(a, in)
	case len(in.Chests) > 0 || in.Range > 0 || len(in.Keep) > 0:
		return transfer.Transferred{}, errors.New("chests, range and keep go only with the action sort")
	case in.Item == "" && in.Action != "list":
		return transfer.Transferred{}, fmt.Errorf("%s needs item: a name, or %q", in.Action, transfer.EveryItem)
	case in.Action == "drop":
		return transfer.Drop(a, parcel)
	case in.Action == "give" && in.Player == "":
		return transfer.Transferred{}, errors.New("give needs player")
	case in.Action == "give":
		return transfer.Give(a, in.Player, parcel)
	case in.X == nil || in.Y == nil || in.Z == nil:
		return transfer.Transferred{}, fmt.Errorf("%s needs x, y and z of the container; find_blocks finds one", in.Action)
	}
	pos := xyzArgs{*in.X, *in.Y, *in.Z}.pos()
	switch in.Action {
	case "take":
		return transfer.Take(a, pos, parcel)
	case "put":
		return transfer.Put(a, pos, parcel)
	}
	return transfer.ListContainer(a, pos)
}
