package bots

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func blockTools() []botTool {
	return []botTool{
		senseTool(about{
			Name: "get_block_info", Toolset: access.BotActions, Surveys: true, Description: "Name the block at a position, with its state and, for a sign, its text.",
			Example: `const here = get_position(); get_block_info(here.x, here.y - 1, here.z).name`,
		}, func(_ context.Context, s action.Senses, in xyzArgs) (action.Block, error) { return s.BlockAt(in.pos()) }),
		senseTool(about{
			Name: "find_blocks", Toolset: access.BotActions, Aliases: []string{"find_block"}, Surveys: true, Heavy: true,
			Description: `Find the nearest blocks of a type, or of a family such as "log".`,
			Example:     `for (const block of find_blocks("log", 32, 3)) log(block.name, block.x, block.y, block.z)`,
		}, findBlocks),
		jobTool(about{
			Name: "dig_block", Toolset: access.BotActions, Description: "Walk to a block, dig it with the best tool and pick up the drop. force: despite a hazard or a lost drop.",
			Example: `dig_block(find_blocks("oak_log")[0]).inventoryChange`,
		}, digBlock),
		jobTool(about{
			Name: "place_block", Toolset: access.BotActions, Effect: tool.Changes,
			Description: "Walk into reach and place a block (default: the held one). faceDirection: side of its support. text: for a sign.",
			Example:     `const at = get_position(); place_block(at.x + 2, at.y, at.z, "oak_stairs", {facing: "east"})`,
		}, placeBlock),
	}
}

type findBlocksArgs struct {
	BlockType   string  `json:"blockType"`
	MaxDistance float64 `json:"maxDistance" default:"16" min:"0"`
	Count       int     `json:"count" default:"1" min:"1" max:"1000"`
}

func findBlocks(ctx context.Context, s action.Senses, in findBlocksArgs) (listed[action.Block], error) {
	kinds, err := supply.MatchBlocks(s.Data, in.BlockType)
	if err != nil {
		return listed[action.Block]{}, err
	}
	found := listed[action.Block]{items: s.FindBlocks(ctx, kinds, in.MaxDistance, in.Count)}
	found.none = fmt.Sprintf("No %s within %v blocks", gamedata.Normalize(in.BlockType), in.MaxDistance)
	if s.SightOnly {
		found.none += fmt.Sprintf(" is remembered, or in sight (which reaches %d)", action.SightRadius)
	} else if !s.LoadedAround(min(in.MaxDistance, 1024)) {
		found.none += ", as far as the land is loaded"
	}
	return found, ctx.Err()
}

// listed is a list of results: a line each for a model, and an array for a script.
type listed[T fmt.Stringer] struct {
	items []T
	// none is the sentence for an empty list.
	none string
}

func (l listed[T]) String() string {
	if len(l.items) == 0 {
		return l.none + "."
	}
	lines := make([]string, len(l.items))
	for i, item := range l.items {
		lines[i] = item.String()
	}
	return strings.Join(lines, "\n")
}

func (l listed[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, l.items...)) }

// ScriptType tells api_reference what MarshalJSON writes.
func (listed[T]) ScriptType() reflect.Type { return reflect.TypeFor[[]T]() }

type digArgs struct {
	xyzArgs
	Force bool `json:"force,omitempty"`
}

func digBlock(a *action.Actor, in digArgs) (action.Dug, error) {
	return action.Harvest(a, in.pos(), action.DigOptions{Force: in.Force})
}

type placeArgs struct {
	xyzArgs
	Item          string `json:"item,omitempty"`
	FaceDirection string `json:"faceDirection,omitempty"`
	Facing        string `json:"facing,omitempty"`
	Half          string `json:"half,omitempty" enum:"top,bottom"`
	Face          string `json:"face,omitempty" enum:"up,down,north,south,west,east,front,back" doc:"of the support to click; or the side of a sign for text"`
	Text          string `json:"text,omitempty" doc:"4 lines of 15 characters"`
}

func placeBlock(a *action.Actor, in placeArgs) (action.Placed, error) {
	kind, err := action.HoldNamed(a, in.Item)
	if err != nil {
		return action.Placed{}, err
	}
	options, err := action.ParsePlacement(a.Senses, kind, map[string]string{"facing": in.Facing, "half": in.Half})
	if err != nil {
		return action.Placed{}, err
	}
	if in.FaceDirection != "" {
		side, known := cube.ParseFace(gamedata.Normalize(in.FaceDirection))
		if !known {
			return action.Placed{}, fmt.Errorf("faceDirection must be down, up, north, south, west or east, not %.40q", in.FaceDirection)
		}
		options.Support = &side
	}
	if clicked, isFace := cube.ParseFace(in.Face); isFace {
		if options.Support != nil && *options.Support != clicked.Opposite() {
			return action.Placed{}, errors.New("face and faceDirection name different supports; give one")
		}
		options.Support = new(clicked.Opposite())
	}
	if in.Text != "" {
		return action.PlaceSign(a, in.pos(), options, in.Face != signBack, in.Text)
	}
	return action.Place(a, in.pos(), options)
}
