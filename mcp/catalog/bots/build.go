package bots

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/look"
	"github.com/mcsteward/mcsteward/botkit/skill/build"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func buildTools() []botTool {
	spec := about{
		Name: "build", Toolset: access.BotActions,
		Description: `Build a whole structure block by block as a player would, and check it; repeat the call to resume. Give one of: ` +
			`shapes (boxes; later ones override, "air" clears), a palette with text layers, or a schematic. Points are [x,y,z], added to origin. ` +
			`Blocks are written as in commands, e.g. oak_stairs[facing=east] or candle[candles=3]; water is poured where it cannot run out. ` +
			`It digs away whatever is in the way, so try dryRun first near buildings.`,
		Example: `const {x, y, z} = get_position().block; build({origin: [x - 8, y, z + 4], shapes: [{block: "oak_planks", from: [0, 0, 0], to: [1, 1, 0]}]}).placed`,
	}
	return []botTool{callJobTool(spec, (*botCall).build)}
}

// point is a block's position as a list.
type point [3]float64

func (p point) pos() cube.Pos { return cube.Vec{X: p[0], Y: p[1], Z: p[2]}.Pos() }

// eye returns the point itself, or the middle of the block if it is given in whole numbers.
func (p point) eye() cube.Vec {
	if exact := (cube.Vec{X: p[0], Y: p[1], Z: p[2]}); exact != p.pos().Vec() {
		return exact
	}
	return p.pos().Centre()
}

type shapeArgs struct {
	Block  string `json:"block"`
	From   point  `json:"from"`
	To     *point `json:"to,omitempty"`
	Hollow bool   `json:"hollow,omitempty"`
}

type buildArgs struct {
	Shapes    []shapeArgs       `json:"shapes,omitempty"`
	Palette   map[string]string `json:"palette,omitempty" doc:"one character to a block; . is air, and a space leaves the place as it is"`
	Layers    []string          `json:"layers,omitempty" doc:"bottom up; lines run south, characters east"`
	Schematic string            `json:"schematic,omitempty" doc:"a .schem, .litematic or .nbt file in the server's schematics folder"`
	Origin    *point            `json:"origin,omitempty" doc:"for layers and schematics, the lowest north-west corner"`
	Rotate    int               `json:"rotate,omitempty" doc:"90, 180 or 270 degrees clockwise from above; the plan keeps its lowest north-west corner" min:"-360" max:"360"`
	Gather    bool              `json:"gather,omitempty" doc:"mine and craft the missing materials, as obtain does"`
	Bots      []string          `json:"bots,omitempty" doc:"other bots that share the work and their materials"`
	Partial   bool              `json:"partial,omitempty" doc:"start although materials are missing"`
	DryRun    bool              `json:"dryRun,omitempty" doc:"change nothing; list the materials, and any building that it would dig into"`
	Draw      bool              `json:"draw,omitempty" doc:"a dry run with a picture of the plan in place"`
	Camera    *point            `json:"camera,omitempty" doc:"where to draw from, in world coordinates"`
}

func (c *botCall) build(a *action.Actor, in buildArgs) (build.Built, error) {
	options := build.BuildOptions{Draw: in.Draw || in.Camera != nil, Partial: in.Partial, Gather: in.Gather, SkipUnplaceable: in.Schematic != ""}
	if options.DryRun = in.DryRun || options.Draw; in.Camera != nil {
		options.Camera = new(in.Camera.eye())
	}
	if err := look.MayMoveCamera(a.Senses); err != nil && options.Draw {
		return build.Built{}, err
	}
	switch {
	case options.Draw && c.Profile.TurnsOff("look"):
		return build.Built{}, fmt.Errorf("%w: look is turned off for this profile, and so is draw; dryRun works without it", action.ErrForbidden)
	case options.Gather && c.Profile.TurnsOff("obtain"):
		return build.Built{}, fmt.Errorf("%w: obtain is turned off for this profile, and so is gather", action.ErrForbidden)
	}
	var drawn struct {
		plan *blueprint.Plan
		err  error
	}
	data := a.Data
	if err := a.Compute(func(context.Context) {
		if drawn.plan, drawn.err = c.shared.draw(data, in); drawn.err == nil {
			drawn.plan, drawn.err = drawn.plan.Rotated(in.Rotate)
		}
	}); err != nil {
		return build.Built{}, err
	}
	switch {
	case drawn.err != nil:
		return build.Built{}, drawn.err
	case len(in.Bots) > 0:
		return c.buildTogether(a, in.Bots, drawn.plan, options)
	}
	return build.Build(a, drawn.plan, options)
}

func (b Bots) draw(data *gamedata.Release, in buildArgs) (*blueprint.Plan, error) {
	shapes, layers, schematic := len(in.Shapes) > 0, len(in.Layers) > 0, in.Schematic != ""
	switch {
	case shapes && (layers || schematic), layers && schematic, !shapes && !layers && !schematic:
		return nil, errors.New("give exactly one of shapes, layers and schematic")
	case shapes:
		return blueprint.FromShapes(data, in.placedShapes())
	case in.Origin == nil:
		return nil, errors.New("origin is missing: the [x, y, z] of the lowest north-west corner")
	case layers:
		return blueprint.FromLayers(data, in.Origin.pos(), in.Palette, in.Layers)
	case b.Schematics == nil:
		return nil, errors.New("schematics need the server's folder, which this endpoint does not have; give shapes or layers")
	}
	file, err := blueprint.OpenSchematic(b.Schematics, in.Schematic)
	if err != nil {
		return nil, fmt.Errorf("schematic %.80q: %w", in.Schematic, err)
	}
	return file.Plan(data, in.Origin.pos())
}

func (in buildArgs) placedShapes() []blueprint.Shape {
	var origin cube.Pos
	if in.Origin != nil {
		origin = in.Origin.pos()
	}
	shapes := make([]blueprint.Shape, len(in.Shapes))
	for i, shape := range in.Shapes {
		from, to := shape.From.pos(), shape.From.pos()
		if shape.To != nil {
			to = shape.To.pos()
		}
		shapes[i] = blueprint.Shape{
			Block: shape.Block, From: origin.Offset(from.X, from.Y, from.Z), To: origin.Offset(to.X, to.Y, to.Z), Hollow: shape.Hollow,
		}
	}
	return shapes
}
