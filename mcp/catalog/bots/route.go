package bots

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func routeTools() []botTool {
	return []botTool{senseTool(about{
		Name: "find_path", Toolset: access.BotRoutes, Surveys: true, Heavy: true,
		Description: "Without moving, say whether move_to_position has a way there, and how long it is.",
		Example:     `const at = get_position(); find_path({x: at.x + 20, z: at.z}).seconds`,
	}, findPath)}
}

type routeArgs struct {
	X      float64  `json:"x"`
	Y      *float64 `json:"y,omitempty"`
	Z      float64  `json:"z"`
	Range  float64  `json:"range" default:"1" min:"0" max:"1000"`
	Dig    bool     `json:"dig,omitempty"`
	Bridge bool     `json:"bridge,omitempty"`
}

func findPath(ctx context.Context, s action.Senses, in routeArgs) (action.Route, error) {
	return action.PlanRoute(ctx, s, action.Destination{X: in.X, Y: in.Y, Z: in.Z, Range: in.Range}, action.WalkOptions{Dig: in.Dig, Bridge: in.Bridge})
}
