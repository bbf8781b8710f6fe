package bots

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/look"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func lookTools() []botTool {
	return []botTool{senseTool(about{
		Name: "look", Toolset: access.BotBasics, Surveys: true, Heavy: true,
		Description: "A picture from the bot's eyes, or a map, with the scene in words. yaw 0 is south, 90 west.",
		Example:     `for (const block of look({pitch: 30}).blocks) log(block.name, block.x, block.y, block.z)`,
	}, takePicture)}
}

type lookArgs struct {
	View   string   `json:"view,omitempty" enum:"eyes,map"`
	Yaw    *float32 `json:"yaw,omitempty" min:"-720" max:"720"`
	Pitch  *float32 `json:"pitch,omitempty" min:"-90" max:"90"`
	Width  int      `json:"width" default:"640" min:"16" max:"1920"`
	Height *int     `json:"height,omitempty" min:"9" max:"1080"`
	Radius int      `json:"radius" default:"32" min:"2" max:"256"`
}

func takePicture(ctx context.Context, s action.Senses, in lookArgs) (look.Picture, error) {
	if in.View == "map" {
		return look.Map(ctx, s, in.Radius)
	}
	rotation, height := s.Position().Rotation, in.Width*9/16
	if in.Yaw != nil {
		rotation.Yaw, rotation.Pitch = *in.Yaw, 0
	}
	if in.Pitch != nil {
		rotation.Pitch = *in.Pitch
	}
	if in.Height != nil {
		height = *in.Height
	}
	return look.View(ctx, s, rotation, in.Width, height)
}
