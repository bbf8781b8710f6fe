package bots

import (
	"context"
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func makingTools() []botTool {
	return []botTool{
		senseTool(about{
			Name: "list_recipes", Toolset: access.BotActions, Description: "List what the bot has the ingredients for, or the recipes for outputItem.",
			Example: `list_recipes().map(recipe => recipe.result)`,
		}, listRecipes),
		senseTool(about{
			Name: "get_recipe", Toolset: access.BotActions, Description: "Show how an item is crafted or smelted.",
			Example: `get_recipe("torch")[0].ingredients`,
		}, getRecipe),
		senseTool(about{
			Name: "can_craft", Toolset: access.BotActions, Surveys: true, Description: "Say whether craft_item would work now, or what is missing.",
			Example: `const answer = can_craft("chest"); answer.canCraft || answer.reason`,
		}, canCraft),
		jobTool(about{
			Name: "craft_item", Toolset: access.BotActions, Effect: tool.Changes,
			Description: "Craft an item amount times, or count of it. Uses a table nearby, or places the bot's own.",
			Example:     `craft_item("stick", 2).count`,
		}, craftItem),
		jobTool(about{
			Name: "smelt_item", Toolset: access.BotActions, Effect: tool.Changes,
			Description: "Cook items in the furnace, blast furnace or smoker at xyz. Burns fuelCount (1) fuelItem, else enough coal or wood.",
			Example:     `smelt_item(find_blocks("furnace")[0], "raw_iron", "coal").taken`,
		}, smeltItem),
		jobTool(about{
			Name: "obtain", Toolset: access.BotActions, Persists: true,
			Description: "Gather, hunt, craft and smelt, tools included, until the bot holds count of an item, \"planks\" or \"food\". plan: only show the steps.",
			Example:     `obtain("wooden_pickaxe", 1, true).steps`,
		}, obtain),
	}
}

type listRecipesArgs struct {
	OutputItem string `json:"outputItem,omitempty"`
}

func listRecipes(_ context.Context, s action.Senses, in listRecipesArgs) (listed[action.RecipeCard], error) {
	cards := listed[action.RecipeCard]{none: "The bot has the ingredients for nothing; get_recipe shows what an item takes"}
	if in.OutputItem == "" {
		cards.items = s.AffordableRecipes()
		return cards, nil
	}
	items, err := supply.MatchItems(s.Data, in.OutputItem)
	if err == nil {
		cards.items, err = s.RecipesFor(items...)
	}
	return cards, err
}

type itemNameArgs struct {
	ItemName string `json:"itemName"`
}

func getRecipe(_ context.Context, s action.Senses, in itemNameArgs) (cards listed[action.RecipeCard], err error) {
	item, err := s.ItemToCraft(in.ItemName)
	if err == nil {
		cards.items, err = s.RecipesFor(item)
	}
	return cards, err
}

func canCraft(ctx context.Context, s action.Senses, in itemNameArgs) (action.Craftable, error) {
	item, err := s.ItemToCraft(in.ItemName)
	if err != nil {
		return action.Craftable{}, err
	}
	return s.CanCraft(ctx, item, 1), nil
}

type craftArgs struct {
	OutputItem string `json:"outputItem"`
	Amount     int    `json:"amount" default:"1" min:"1" max:"2304"`
	Count      int    `json:"count,omitempty" min:"1" max:"2304"`
}

func craftItem(a *action.Actor, in craftArgs) (action.Crafted, error) {
	item, err := a.ItemToCraft(in.OutputItem)
	if err != nil {
		return action.Crafted{}, err
	}
	if in.Count > 0 {
		if in.Amount > 1 {
			return action.Crafted{}, errors.New("give amount, the number of crafts, or count, the number of items, but not both")
		}
		in.Amount = a.CraftsFor(item, in.Count)
	}
	return action.Craft(a, item, in.Amount)
}

type smeltArgs struct {
	xyzArgs
	InputItem  string `json:"inputItem"`
	FuelItem   string `json:"fuelItem,omitempty"`
	InputCount int    `json:"inputCount" default:"1" min:"1"`
	FuelCount  int    `json:"fuelCount,omitempty" min:"1"`
	TakeOutput bool   `json:"takeOutput" default:"true"`
	TimeoutMs  int    `json:"timeoutMs,omitempty" min:"1"`
}

func smeltItem(a *action.Actor, in smeltArgs) (smelted action.Smelted, err error) {
	order := action.SmeltOrder{Count: in.InputCount, FuelCount: in.FuelCount, Leave: !in.TakeOutput}
	if in.TimeoutMs > 0 {
		order.TimeoutTicks = max(1, in.TimeoutMs/tickMilliseconds)
	}
	if order.Input, err = a.OwnItem(in.InputItem); err != nil {
		return smelted, err
	}
	if in.FuelItem != "" {
		order.FuelCount = max(order.FuelCount, 1)
		if order.Fuel, err = a.OwnItem(in.FuelItem); err != nil {
			return smelted, err
		}
	}
	return action.Smelt(a, in.pos(), order)
}

type obtainArgs struct {
	collectArgs
	Plan bool `json:"plan,omitempty"`
}

func obtain(a *action.Actor, in obtainArgs) (action.Obtained, error) {
	goal, err := supply.FindFamily(a.Data, in.Item)
	if err != nil {
		return action.Obtained{}, err
	}
	if in.Plan {
		return action.PlanToObtain(a, goal, in.Count)
	}
	return action.Obtain(a, goal, in.Count)
}
