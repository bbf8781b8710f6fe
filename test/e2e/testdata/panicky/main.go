// Command panicky is mcsteward with tools that panic, in themselves or in a bot.
package main

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/cmd"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func explode(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) { panic("boom") }

type wreckArgs struct {
	Address string `json:"address"`
	Part    string `json:"part"`
}

// The product's own fleet is out of a tool's reach, so this one runs beside it.
func wreck(ctx context.Context, _ *tool.Call, args wreckArgs) (tool.Result, error) {
	fleet := botkit.NewFleet(botkit.Config{Join: join.Options{Address: args.Address}})
	defer fleet.Close()
	bot, err := fleet.Spawn(ctx, botkit.Caller{}, "Wreck_"+args.Part)
	if err != nil {
		return tool.Result{}, err
	}
	_, err = bot.Do(ctx, botkit.Caller{}, func(a *action.Actor) error {
		switch args.Part {
		case "action":
			panic("boom")
		case "search":
			return a.Compute(func(context.Context) { panic("boom") })
		}
		a.World = nil // The bot's own loop trips over this at its next tick.
		return a.Wait(5)
	})
	return tool.Result{}, err
}

func main() {
	cmd.Main(
		tool.Define(tool.Spec{Name: "explode", Description: "Panics."}, explode),
		tool.Define(tool.Spec{Name: "wreck", Description: "Makes a bot panic."}, wreck),
	)
}
