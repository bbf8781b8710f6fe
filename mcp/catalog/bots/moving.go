package bots

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func movingTools() []botTool {
	return []botTool{
		senseTool(about{
			Name: "get_position", Toolset: access.BotActions, Description: "The bot's position, facing and dimension.",
			Example: `const {x, y, z, facing} = get_position(); log(x, y, z, facing)`,
		}, func(_ context.Context, s action.Senses, _ tool.NoArgs) (action.Position, error) {
			return s.Position(), nil
		}),
		jobTool(about{
			Name: "move_to_position", Toolset: access.BotActions, Effect: tool.Changes,
			Description: "Walk to a place, however far. Omit y for any height. Changes no block unless dig or bridge is set. " +
				"For another dimension it goes through a lit nether portal that it sees or remembers.",
			Example: `const at = get_position(); move_to_position({x: at.x - 6, z: at.z + 3})`,
		}, moveTo),
		portalTool(),
		jobTool(about{
			Name: "look_at", Toolset: access.BotActions, Effect: tool.Changes, Description: "Turn the head to a point, or to the middle of a block.",
			Example: `look_at(find_blocks("oak_log")[0])`,
		}, lookAt),
		jobTool(about{Name: "jump", Toolset: access.BotActions, Effect: tool.Changes, Description: "Jump once.", Example: `jump()`}, jump),
		jobTool(about{
			Name: "move_in_direction", Toolset: access.BotActions, Effect: tool.Changes, Description: "Hold a movement key for duration ms. Stops short of danger.",
			Example: `move_in_direction("back", 500).distance`,
		}, moveInDirection),
		jobTool(about{
			Name: "fly_to", Toolset: access.BotActions, Effect: tool.Changes, Description: "Fly to a place and hover (creative mode).",
			Example: `const at = get_position(); try { fly_to(at.x, at.y + 10, at.z) } catch (error) { log(error.message) }`,
		}, flyTo),
		boundJobTool(about{
			Name: "follow", Toolset: access.BotActions, Effect: tool.Changes, Description: "Follow a player or entity for duration ms, or until stop. It goes after a player through nether portals.",
			Example: `follow("cow", {duration: 2000})`,
		}, Bots.follow),
	}
}

// ticksIn rounds milliseconds up to game ticks.
func ticksIn(milliseconds float64) int { return int(math.Ceil(milliseconds / tickMilliseconds)) }

const (
	tickMilliseconds = 50
	// besideBlock is near enough to a bed, a chest or a portal without standing in it.
	besideBlock = 2.5
)

type moveArgs struct {
	X         *float64 `json:"x,omitempty"`
	Y         *float64 `json:"y,omitempty"`
	Z         *float64 `json:"z,omitempty"`
	Range     float64  `json:"range" default:"1" min:"0" max:"1000"`
	TimeoutMs float64  `json:"timeoutMs,omitempty" min:"0" max:"86400000"`
	Dig       bool     `json:"dig,omitempty"`
	Bridge    bool     `json:"bridge,omitempty"`
	Place     string   `json:"place,omitempty" doc:"instead of x and z: a remembered name, or bed, death, portal or chest"`
	Dimension string   `json:"dimension,omitempty" doc:"overworld or the_nether, which x and z are in; alone, it means just through a portal"`
	Ride      string   `json:"ride,omitempty" doc:"boat: launch one that it carries, and take it back after. Or the #number of a boat or a tame, saddled horse whose owner agrees; horse means that one again. It walks what is left"`
}

func (in moveArgs) journey(s action.Senses) (travel.Journey, error) {
	j := travel.Journey{
		Ride:        in.Ride,
		Dimension:   travel.Dimension(in.Dimension),
		WalkOptions: action.WalkOptions{Dig: in.Dig, Bridge: in.Bridge, MaxTicks: ticksIn(in.TimeoutMs)},
	}
	switch positioned := in.X != nil || in.Y != nil || in.Z != nil; {
	case in.Place == "" && in.X != nil && in.Z != nil:
		j.To = &action.Destination{X: *in.X, Y: in.Y, Z: *in.Z, Range: in.Range}
		return j, nil
	case in.Place == "" && !positioned && j.Dimension != "":
		return j, nil
	case in.Place == "" || positioned:
		return j, errors.New("give x and z, or else place with a remembered name, or dimension alone")
	}
	place, err := rememberedPlace(s, in.Place)
	if err != nil {
		return j, err
	}
	if j.Dimension != "" && j.Dimension != place.Dimension {
		return j, fmt.Errorf("that place is at %v in %s; leave dimension out to go there", *place.Pos, place.Dimension)
	}
	if place.Kind != memory.Named {
		in.Range = max(in.Range, besideBlock)
	}
	j.Dimension = place.Dimension
	j.To = &action.Destination{X: float64(place.Pos.X), Y: new(float64(place.Pos.Y)), Z: float64(place.Pos.Z), Range: in.Range}
	return j, nil
}

func moveTo(a *action.Actor, in moveArgs) (message, error) {
	journey, err := in.journey(a.Senses)
	if err != nil {
		return "", err
	}
	from := a.Dimension
	trip, err := travel.Go(a, journey)
	if errors.Is(err, action.ErrNoPath) {
		err = fmt.Errorf("%w. %s", err, in.adviseWalk(a.Senses))
	}
	where := a.Body.Pos.Pos().String()
	if in.Dimension != "" || a.Dimension != from {
		where += " in " + a.Dimension
	}
	return message(strings.Join(append(trip, "Arrived at "+where+"."), " ")), err
}

// adviseWalk says what to try after a walk has found no path.
func (in moveArgs) adviseWalk(s action.Senses) string {
	switch {
	case in.Bridge && action.PathOptions(s, action.WalkOptions{Bridge: true}).Blocks == 0:
		return "The bot has no dirt, cobblestone or the like to bridge with"
	case in.Dig && in.Bridge:
		return "Digging spares what looks built; break such blocks with dig_block, or try a larger range or another place"
	case in.Dig:
		return "Digging spares what looks built; break such blocks with dig_block, allow bridge, or try a larger range"
	case in.Y != nil:
		return "Try a larger range, leave y out, or allow dig and bridge"
	}
	return "Try a larger range, or allow dig and bridge"
}

func lookAt(a *action.Actor, in xyzArgs) (message, error) {
	point, err := action.LookAt(a, cube.Vec(in))
	return message(fmt.Sprintf("Looking at %v, facing %v.", point, a.Body.Rotation.Facing())), err
}

func jump(a *action.Actor, _ tool.NoArgs) (message, error) {
	height, err := action.Jump(a)
	return message(fmt.Sprintf("Jumped %.2f blocks high.", height)), err
}

type directionArgs struct {
	Direction string  `json:"direction" enum:"forward,back,left,right"`
	Duration  float64 `json:"duration" default:"1000" min:"0" max:"600000"`
}

func moveInDirection(a *action.Actor, in directionArgs) (action.Stride, error) {
	way := in.Direction
	keys := physics.Input{Forward: way == "forward", Back: way == "back", Left: way == "left", Right: way == "right"}
	return action.Press(a, keys, ticksIn(in.Duration))
}

func flyTo(a *action.Actor, in xyzArgs) (message, error) {
	err := action.FlyTo(a, cube.Vec(in))
	return message(fmt.Sprintf("Flew to %v.", a.Body.Pos.Pos())), err
}

type followArgs struct {
	Target   string  `json:"target" default:"player"`
	Distance float64 `json:"distance" default:"3" min:"1" max:"64"`
	Duration float64 `json:"duration,omitempty" min:"0" max:"86400000"`
	Guard    bool    `json:"guard,omitempty" doc:"Also fight the monsters that threaten them, and then follow on. It never hits a player"`
}

func (b Bots) follow(a *action.Actor, in followArgs) (message, error) {
	options := travel.FollowOptions{Distance: in.Distance, Ticks: ticksIn(in.Duration), Locate: b.Locate}
	for _, bot := range b.Fleet.Bots(botkit.Caller{}) {
		options.Bots = append(options.Bots, bot.Name())
	}
	if in.Guard {
		return followAndGuard(a, in.Target, options)
	}
	label, err := travel.Follow(a, in.Target, options)
	return message(fmt.Sprintf("Followed %s.", label)), err
}
