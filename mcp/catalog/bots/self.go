package bots

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func selfTools() []botTool {
	return []botTool{
		callTool(about{
			Name: "observe", Toolset: access.BotBasics, Effect: tool.Reads,
			Description: "The bot's state and surroundings, its job, and what happened since the last observe. Start here.",
			Example:     `const {health, food} = observe(); health > 10 && food > 6`,
		}, []tool.Property{botArgument}, observe),
		senseTool(about{
			Name: "detect_gamemode", Toolset: access.BotActions, Description: "Tell the bot's game mode.", Example: `detect_gamemode() === "survival"`,
		}, func(_ context.Context, s action.Senses, _ tool.NoArgs) (message, error) {
			return message(s.GameMode.String()), nil
		}),
	}
}

func observe(ctx context.Context, c *botCall, _ tool.NoArgs) (botkit.Observation, error) {
	bot, err := c.bot()
	if err != nil {
		return botkit.Observation{}, err
	}
	observation, err := bot.Observe(ctx, c.caller)
	observation.ChatReader = "read_chat"
	return observation, err
}
