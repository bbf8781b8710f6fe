package bots

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/build"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func buildTools() []botTool {
	spec := about{
		Name: "build", Toolset: access.BotActions,
		Description: `Build and check a structure; repeat to resume. Give shapes (later ones override, "air" clears), ` +
			`or a palette and text layers (bottom up, lines run south), or a schematic file. Points are [x,y,z], added to origin.`,
		Example: `const {x, y, z} = get_position().block; build({origin: [x - 8, y, z + 4], shapes: [{block: "oak_planks", from: [0, 0, 0], to: [1, 1, 0]}]}).placed`,
	}
	return []botTool{boundJobTool(spec, Bots.build)}
}

// point is a block's position as a list.
type point [3]float64

func (p point) pos() cube.Pos { return cube.Vec{X: p[0], Y: p[1], Z: p[2]}.Pos() }

type shapeArgs struct {
	Block  string `json:"block"`
	From   point  `json:"from"`
	To     *point `json:"to,omitempty"`
	Hollow bool   `json:"hollow,omitempty"`
}

type buildArgs struct {
	Shapes    []shapeArgs       `json:"shapes,omitempty"`
	Palette   map[string]string `json:"palette,omitempty"`
	Layers    []string          `json:"layers,omitempty"`
	Schematic string            `json:"schematic,omitempty"`
	Origin    *point            `json:"origin,omitempty"`
	Partial   bool              `json:"partial,omitempty"`
	DryRun    bool              `json:"dryRun,omitempty"`
}

func (b Bots) build(a *action.Actor, in buildArgs) (build.Built, error) {
	var drawn struct {
		plan *blueprint.Plan
		err  error
	}
	data := a.Data
	if err := a.Compute(func(context.Context) { drawn.plan, drawn.err = b.draw(data, in) }); err != nil {
		return build.Built{}, err
	}
	if drawn.err != nil {
		return build.Built{}, drawn.err
	}
	return build.Build(a, drawn.plan, build.BuildOptions{DryRun: in.DryRun, Partial: in.Partial, SkipUnplaceable: in.Schematic != ""})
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
