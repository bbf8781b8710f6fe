package bots

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type botNameArgs struct {
	Name string `json:"name"`
}

func fleetTools() []botTool {
	return []botTool{
		callTool(about{
			Name: "list_bots", Toolset: access.BotBasics, Effect: tool.Reads, Description: "List the bots, with their positions and jobs.",
			Example: `list_bots().map(bot => bot.name)`,
		}, nil, listBots),
		callTool(about{
			Name: "select_bot", Toolset: access.BotBasics, Effect: tool.Changes, NoScripts: true, Description: "Choose the bot for calls that pass no `bot`.",
		}, nil, selectBot),
		callTool(about{
			Name: "spawn_bot", Toolset: access.BotFleet, Effect: tool.Changes, Description: "Add a bot. Pass its name as `bot`, or use select_bot.",
			Example: `spawn_bot("Scout"); jump({bot: "Scout"})`,
		}, nil, spawnBot),
		callTool(about{
			Name: "remove_bot", Toolset: access.BotFleet, Effect: tool.Changes, Description: "Take a bot off the server, which keeps its inventory.",
			Example: `spawn_bot("Guest"); remove_bot("Guest")`,
		}, nil, removeBot),
	}
}

func listBots(_ context.Context, c *botCall, _ tool.NoArgs) (listed[botkit.Summary], error) {
	_, selected, err := c.shared.Fleet.Find(c.caller, "")
	list := listed[botkit.Summary]{none: fmt.Sprintf("No bot has joined yet; %s will at the first call that needs one", selected)}
	for _, bot := range c.shared.Fleet.Bots(c.caller) {
		summary := bot.Summary()
		summary.Selected = bot.Name() == selected
		list.items = append(list.items, summary)
	}
	return list, err
}

func selectBot(_ context.Context, c *botCall, in botNameArgs) (message, error) {
	bot, err := c.shared.Fleet.Select(c.caller, in.Name)
	if err != nil {
		return "", err
	}
	return message("Selected " + bot.Name() + "."), nil
}

func spawnBot(ctx context.Context, c *botCall, in botNameArgs) (botkit.Summary, error) {
	bot, err := c.shared.Fleet.Spawn(ctx, c.caller, in.Name)
	if err != nil {
		return botkit.Summary{}, err
	}
	return bot.Summary(), nil
}

func removeBot(_ context.Context, c *botCall, in botNameArgs) (message, error) {
	return message("Removed " + in.Name + "."), c.shared.Fleet.Remove(c.caller, in.Name)
}
