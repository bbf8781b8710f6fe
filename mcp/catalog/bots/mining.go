package bots

import (
	"cmp"
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/skill/mine"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const defaultLength, defaultBranchLength = 16, 8

func miningTools() []botTool {
	return []botTool{
		jobTool(about{
			Name: "mine", Toolset: access.BotActions,
			Description: "Dig a tunnel, stairs or a branch mine from where the bot stands, or clear the area between from and to. It takes the ores that show, " +
				"sets torches (made from coal and sticks if need be), seals water and lava, bridges holes and spares buildings. The way can be walked back. " +
				"Bring a pickaxe, torches and some cobblestone.",
			Example: `mine({pattern: "stairs", direction: "east", length: 2}).to`,
		}, mineOut),
		jobTool(about{
			Name: "recover_items", Toolset: access.BotActions,
			Description: "Go back to where the bot last died, pick up what it dropped, and put its armour on again. Says what came back and what is missing. " +
				"Digs through nature if no walk leads there. Dropped items last five minutes.",
			Example: `try { log(recover_items().missing) } catch (error) { log(error.message) }`,
		}, func(a *action.Actor, _ tool.NoArgs) (travel.Recovered, error) { return travel.RecoverLastDeath(a) }),
	}
}

type mineArgs struct {
	Pattern      string `json:"pattern,omitempty" enum:"tunnel,branch,stairs,area" doc:"tunnel is 1 wide and 2 high; branch adds side tunnels at every third block. Default: area with from and to, else tunnel"`
	Direction    string `json:"direction,omitempty" enum:"north,south,east,west,down,up" doc:"Default: as the bot faces. down and up are stairs that way"`
	Length       int    `json:"length,omitempty" min:"1" max:"512" doc:"Blocks forward, default 16. Stairs drop one level with each"`
	Up           bool   `json:"up,omitempty" doc:"Stairs climb instead"`
	BranchLength int    `json:"branchLength,omitempty" min:"1" max:"64" doc:"Of each side tunnel, default 8"`
	From         *point `json:"from,omitempty" doc:"[x,y,z] of one corner of the area"`
	To           *point `json:"to,omitempty" doc:"The opposite corner, at most 64 blocks a side. A pit keeps stairs along its walls"`
}

func mineOut(a *action.Actor, in mineArgs) (mine.Mined, error) {
	if in.Pattern != "area" && in.From == nil && in.To == nil {
		passage, err := in.passage(a.Body.Rotation.Facing())
		if err != nil {
			return mine.Mined{}, err
		}
		return mine.Dig(a, passage)
	}
	if in.From == nil || in.To == nil || in != (mineArgs{Pattern: in.Pattern, From: in.From, To: in.To}) || cmp.Or(in.Pattern, "area") != "area" {
		return mine.Mined{}, errors.New("an area takes both from and to, and nothing else; the other patterns begin where the bot stands, and take direction and length")
	}
	return mine.Clear(a, in.From.pos(), in.To.pos())
}

func (in mineArgs) passage(facing cube.Face) (mine.Passage, error) {
	p := mine.Passage{Direction: facing, Length: cmp.Or(in.Length, defaultLength)}
	direction, given := cube.ParseFace(in.Direction)
	vertical := given && (direction == cube.Up || direction == cube.Down)
	if given && !vertical {
		p.Direction = direction
	}
	if in.Pattern == "" && (vertical || in.Up) {
		in.Pattern = "stairs"
	}
	switch {
	case in.Pattern != "stairs" && (vertical || in.Up):
		return p, errors.New("only the pattern stairs goes up or down")
	case in.Pattern != "branch" && in.BranchLength > 0:
		return p, errors.New("branchLength goes with the pattern branch")
	case in.Up && in.Direction == "down":
		return p, errors.New("the stairs cannot go both up and down")
	case in.Up || in.Direction == "up":
		p.Rise = 1
	case in.Pattern == "stairs":
		p.Rise = -1
	case in.Pattern == "branch":
		p.Branches = cmp.Or(in.BranchLength, defaultBranchLength)
	}
	return p, nil
}
