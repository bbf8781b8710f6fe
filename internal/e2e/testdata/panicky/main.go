// Command panicky is mcsteward with a tool that panics.
package main

import (
	"context"

	"github.com/mcsteward/mcsteward/cmd"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func explode(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) { panic("boom") }

func main() {
	cmd.Main(tool.Define(tool.Spec{Name: "explode", Description: "Panics."}, explode))
}
