package bots

import (
	"context"
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/look"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func lookTools() []botTool {
	return []botTool{senseTool(about{
		Name: "look", Toolset: access.BotBasics, Surveys: true, Heavy: true,
		Description: "A picture from the bot's eyes or from a free camera, or a map, with the scene in words. yaw 0 is south, 90 west; pitch 90 is down.",
		Example:     `for (const block of look({pitch: 30}).blocks) log(block.name, block.x, block.y, block.z)`,
	}, takePicture)}
}

type lookArgs struct {
	View   string   `json:"view,omitempty" enum:"eyes,map"`
	Camera *point   `json:"camera,omitempty" doc:"[x,y,z] to look from instead of the bot's eyes; the bot does not move"`
	At     *point   `json:"at,omitempty" doc:"[x,y,z] to look at, instead of yaw and pitch"`
	Yaw    *float32 `json:"yaw,omitempty" min:"-720" max:"720"`
	Pitch  *float32 `json:"pitch,omitempty" min:"-90" max:"90"`
	Width  int      `json:"width" default:"640" min:"16" max:"1920"`
	Height *int     `json:"height,omitempty" min:"9" max:"1080"`
	Radius int      `json:"radius" default:"32" min:"2" max:"256"`
}

func takePicture(ctx context.Context, s action.Senses, in lookArgs) (look.Picture, error) {
	switch {
	case in.View == "map" && (in.Camera != nil || in.At != nil):
		return look.Picture{}, errors.New("a map is always of the land around the bot; leave out view to use camera or at")
	case in.View == "map":
		return look.Map(ctx, s, in.Radius)
	case in.At != nil && (in.Yaw != nil || in.Pitch != nil):
		return look.Picture{}, errors.New("give either at, or yaw and pitch")
	}
	eye, rotation, height := s.Eye(), s.Position().Rotation, in.Width*9/16
	if in.Camera != nil {
		eye = in.Camera.eye()
	}
	if in.At != nil {
		rotation = cube.Towards(in.At.eye().Sub(eye))
	}
	if in.Yaw != nil {
		rotation.Yaw, rotation.Pitch = *in.Yaw, 0
	}
	if in.Pitch != nil {
		rotation.Pitch = *in.Pitch
	}
	if in.Height != nil {
		height = *in.Height
	}
	if in.Camera != nil {
		return look.ViewFrom(ctx, s, eye, rotation, in.Width, height)
	}
	return look.View(ctx, s, rotation, in.Width, height)
}
