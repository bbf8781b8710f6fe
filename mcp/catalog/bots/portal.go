package bots

import (
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/skill/portal"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func portalTool() botTool {
	return jobTool(about{
		Name: "make_portal", Toolset: access.BotActions, Effect: tool.Changes,
		Description: "Build a nether portal and light it, on the nearest open ground or at x, y, z; a frame of 4 by 5 that stands there is finished or just lit. " +
			"Needs flint_and_steel, and 10 obsidian with a few dirt or cobblestone. Obsidian that the bot lacks it casts in place, with no pickaxe: " +
			"that takes 2 buckets, 24 dirt or cobblestone, and water and a lava pool within 64 blocks. Go through with move_to_position dimension=the_nether.",
		Example: `try { make_portal() } catch (error) { log(error.message) }`,
	}, makePortal)
}

type portalArgs struct {
	X *float64 `json:"x,omitempty" doc:"with y and z: the frame's lowest north-west corner, just above the ground"`
	Y *float64 `json:"y,omitempty"`
	Z *float64 `json:"z,omitempty"`
}

func makePortal(a *action.Actor, in portalArgs) (portal.Made, error) {
	switch {
	case in.X == nil && in.Y == nil && in.Z == nil:
		return portal.Make(a, nil)
	case in.X == nil || in.Y == nil || in.Z == nil:
		return portal.Made{}, errors.New("give all of x, y and z, or none")
	}
	return portal.Make(a, new(cube.Vec{X: *in.X, Y: *in.Y, Z: *in.Z}.Pos()))
}
