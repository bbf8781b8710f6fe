// Command customtool is mcsteward with one more tool. Try it with:
//
//	go run ./examples/customtool demo
//	go run ./examples/customtool call nether_coordinates x=800 z=-160
package main

import (
	"context"
	"math"

	"github.com/mcsteward/mcsteward/cmd"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type portalArgs struct {
	X float64 `json:"x" doc:"in the overworld"`
	Z float64 `json:"z" doc:"in the overworld"`
}

// netherScale is how many overworld blocks one nether block spans.
const netherScale = 8

func netherCoordinates(_ context.Context, _ *tool.Call, args portalArgs) (tool.Result, error) {
	return tool.Text("Build the nether side at x=%.0f z=%.0f.", math.Floor(args.X/netherScale), math.Floor(args.Z/netherScale)), nil
}

func main() {
	cmd.Main(tool.Define(tool.Spec{
		Name:        "nether_coordinates",
		Description: "Where to build the nether portal that links to an overworld position.",
		Effect:      tool.Reads,
	}, netherCoordinates))
}
