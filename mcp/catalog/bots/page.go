package bots

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Path is where a bot is, and where it is walking.
type Path struct {
	Name      string `json:"name"`
	Dimension string `json:"dimension"`
	cube.Vec
	Ahead []cube.Pos `json:"ahead"`
}

// Paths has an entry for each bot that is in the world.
type Paths []Path

func (p Paths) String() string { return fmt.Sprintf("The paths of %d bots.", len(p)) }

// pageTools returns the tool with which the owner's page draws the bots on its map.
func (b Bots) pageTools() []tool.Tool {
	return []tool.Tool{tool.DefineTyped(tool.Spec{
		Name: "bot_paths", Toolset: access.BotBasics, Effect: tool.Reads, Description: "Give each bot's place, and the rest of its walk.",
	}, func(_ context.Context, call *tool.Call, _ tool.NoArgs) (Paths, error) {
		caller, paths := b.CallerOf(call.Profile), Paths{}
		for _, bot := range b.Fleet.Bots(caller) {
			if summary := bot.Summary(); summary.Position != nil {
				paths = append(paths, Path{summary.Name, summary.Dimension, *summary.Position, bot.PathAhead(caller)})
			}
		}
		return paths, nil
	})}
}
