package bots

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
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
			Name: "get_recipe", Toolset: access.BotActions, Description: "Show how an item is crafted, smelted, cut or smithed, by the server's own recipes too.",
			Example: `get_recipe("torch")[0].ingredients`,
		}, getRecipe),
		callSenseTool(about{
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
		obtainTool(),
	}
}

type listRecipesArgs struct {
	OutputItem string `json:"outputItem,omitempty"`
}

func listRecipes(_ context.Context, s action.Senses, in listRecipesArgs) (listed[craft.RecipeCard], error) {
	cards := listed[craft.RecipeCard]{none: "The bot has the ingredients for nothing; get_recipe shows what an item takes"}
	if in.OutputItem == "" {
		cards.items = craft.AffordableRecipes(s)
		return cards, nil
	}
	if cards.items = craft.Cards(s, craft.NamedRecipes(s, in.OutputItem)); len(cards.items) > 0 {
		return cards, nil
	}
	items, err := supply.MatchItems(s.Data, in.OutputItem)
	if err == nil {
		cards.items, err = craft.RecipesFor(s, items...)
	}
	return cards, err
}

type itemNameArgs struct {
	ItemName string `json:"itemName"`
}

func getRecipe(_ context.Context, s action.Senses, in itemNameArgs) (cards listed[craft.RecipeCard], err error) {
	if cards.items = craft.Cards(s, craft.NamedRecipes(s, in.ItemName)); len(cards.items) > 0 {
		return cards, nil
	}
	item, err := craft.FindItem(s, in.ItemName)
	if err == nil {
		cards.items, err = craft.RecipesFor(s, item)
	}
	return cards, err
}

// craftable gives scripts the cause in words, with its advice.
type craftable struct {
	craft.Craftable
	Reason string `json:"reason,omitempty"`
}

func canCraft(ctx context.Context, c *botCall, s action.Senses, in itemNameArgs) (answer craftable, err error) {
	if named := craft.NamedRecipes(s, in.ItemName); len(named) > 0 {
		answer.Craftable = craft.CanCraftCustom(ctx, s, named, 1)
	} else if item, err := craft.FindItem(s, in.ItemName); err != nil {
		return answer, err
	} else {
		answer.Craftable = craft.CanCraft(ctx, s, item, 1)
	}
	if answer.Cause = c.advise(answer.Cause); answer.Cause != nil {
		answer.Reason = answer.Cause.Error()
	}
	return answer, nil
}

type craftArgs struct {
	OutputItem string `json:"outputItem"`
	Amount     int    `json:"amount" default:"1" min:"1" max:"2304"`
	Count      int    `json:"count,omitempty" min:"1" max:"2304"`
}

func craftItem(a *action.Actor, in craftArgs) (craft.Crafted, error) {
	if in.Count > 0 && in.Amount > 1 {
		return craft.Crafted{}, errors.New("give amount, the number of crafts, or count, the number of items, but not both")
	}
	if named := craft.NamedRecipes(a.Senses, in.OutputItem); len(named) > 0 {
		return craft.CraftCustom(a, named, max(in.Amount, (in.Count+named[0].Count-1)/named[0].Count))
	}
	item, err := craft.FindItem(a.Senses, in.OutputItem)
	if err != nil {
		return craft.Crafted{}, err
	}
	if in.Count > 0 {
		in.Amount = craft.CraftsFor(a.Senses, item, in.Count)
	}
	return craft.Craft(a, item, in.Amount)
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

type smelted struct{ craft.Smelted }

func (s smelted) String() string {
	text := fmt.Sprintf("Put in %d %s, with %s as fuel", s.Loaded, s.Input, action.ListCounts(s.Fuel))
	if len(s.Fuel) == 0 {
		text = fmt.Sprintf("Put in %d %s, with no new fuel", s.Loaded, s.Input)
	}
	switch {
	case s.Unfuelled > 0:
		return fmt.Sprintf("%s. The fuel will run out with %d still to cook; add more with transfer_items.", text, s.Unfuelled)
	case s.Taken == 0:
		return fmt.Sprintf("%s. The %s is left in the furnace; transfer_items takes it out.", text, s.Output)
	case s.Earlier > 0:
		return fmt.Sprintf("%s, and took out %d %s, of which %d lay there already.", text, s.Taken, s.Output, s.Earlier)
	}
	return fmt.Sprintf("%s, and took out %d %s.", text, s.Taken, s.Output)
}

func smeltItem(a *action.Actor, in smeltArgs) (out smelted, err error) {
	order := craft.SmeltOrder{Count: in.InputCount, FuelCount: in.FuelCount, Leave: !in.TakeOutput}
	if in.TimeoutMs > 0 {
		order.TimeoutTicks = max(1, in.TimeoutMs/tickMilliseconds)
	}
	if order.Input, err = action.OwnItem(a.Senses, in.InputItem); err != nil {
		return out, err
	}
	if in.FuelItem != "" {
		order.FuelCount = max(order.FuelCount, 1)
		if order.Fuel, err = action.OwnItem(a.Senses, in.FuelItem); err != nil {
			return out, err
		}
	}
	out.Smelted, err = craft.Smelt(a, in.pos(), order)
	return out, err
}
