package action

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/affix"
)

const (
	// worldBorder is the farthest that any world reaches.
	worldBorder = 29_999_984
	// headroom is how far above the highest block a goal may lie.
	headroom = 256
	// settleTicks bounds the wait for the bot to land, stop or get up.
	settleTicks = 60
)

// Position is where a bot stands and looks.
type Position struct {
	cube.Vec
	cube.Rotation
	// Block holds the bot's feet.
	Block     cube.Pos `json:"block"`
	Facing    string   `json:"facing"`
	Dimension string   `json:"dimension"`
}

// Position returns the bot's place.
func (s Senses) Position() Position {
	rotation := s.Body.Rotation
	rotation.Yaw = float32(math.Remainder(float64(rotation.Yaw), 360))
	return Position{s.Body.Pos, rotation, s.Body.Pos.Pos(), rotation.Facing().String(), s.Dimension}
}

func whole(degrees float32) int { return int(math.Round(float64(degrees))) }

func (p Position) String() string {
	return fmt.Sprintf("%v in %s, exactly %v, facing %s (yaw %d, pitch %d).", p.Block, p.Dimension, p.Vec, p.Facing, whole(p.Yaw), whole(p.Pitch))
}

// Destination is a place to go to.
type Destination struct {
	X, Z float64
	// Y is nil for any height.
	Y *float64
	// Range is how many blocks away is near enough.
	Range float64
}

func (d Destination) goal(s Senses) (path.Goal, error) {
	if !(max(math.Abs(d.X), math.Abs(d.Z)) <= worldBorder) {
		return nil, fmt.Errorf("x %g, z %g is beyond the edge of the world", d.X, d.Z)
	}
	pos := cube.Vec{X: d.X, Z: d.Z}.Pos()
	if d.Y == nil {
		return path.Column{X: pos.X, Z: pos.Z, Range: d.Range}, nil
	}
	if !(*d.Y >= float64(s.World.MinY()) && *d.Y <= float64(s.World.MaxY()+headroom)) {
		return nil, fmt.Errorf("y %g is outside the world, where y runs from %d to %d", *d.Y, s.World.MinY(), s.World.MaxY())
	}
	pos.Y = int(math.Floor(*d.Y))
	return path.Near{Pos: pos, Range: d.Range}, nil
}

// MoveTo walks to a destination. A bot that is flying comes down first.
func MoveTo(a *Actor, to Destination, options WalkOptions) error {
	goal, err := to.goal(a.Senses)
	if err != nil {
		return err
	}
	needed := []Ability{Moving}
	if options.Dig {
		needed = append(needed, Digging)
	}
	if options.Bridge {
		needed = append(needed, Placing)
	}
	for _, ability := range needed {
		if err := a.May(ability); err != nil {
			return err
		}
	}
	if !goal.Reached(a.Body.Pos) {
		a.SetFlying(false)
	}
	if err = Walk(a, goal, options); errors.Is(err, ErrNoPath) {
		return fmt.Errorf("%w. %s", err, a.adviseWalk(to, options))
	}
	return err
}

// adviseWalk says what to try after a walk has found no path.
func (s Senses) adviseWalk(to Destination, options WalkOptions) string {
	_, fillers := s.filler(nil)
	switch {
	case options.Bridge && fillers == 0:
		return "The bot has no dirt, cobblestone or the like to bridge with"
	case options.Dig && options.Bridge:
		return "Try a larger range or another place"
	case to.Y != nil:
		return "Try a larger range, leave y out, or allow dig and bridge"
	}
	return "Try a larger range, or allow dig and bridge"
}

// FlyTo flies to a block and hovers there.
func FlyTo(a *Actor, point cube.Vec) error {
	goal, err := Destination{X: point.X, Y: &point.Y, Z: point.Z}.goal(a.Senses)
	if err != nil {
		return err
	}
	if err := a.May(Flying); err != nil {
		return err
	}
	if !a.MayFly {
		return fmt.Errorf("the server does not let the bot fly in %v mode; use move_to_position", a.GameMode)
	}
	for _, pos := range []cube.Pos{point.Pos(), point.Pos().Side(cube.Up)} {
		if a.flagsAt(pos).Has(gamedata.Solid) && a.Knows(pos) {
			return fmt.Errorf("there is no room at %v: %s is at %v; fly to a free place beside or above it", point.Pos(), a.nameAt(pos), pos)
		}
	}
	a.SetFlying(true)
	return Walk(a, goal, WalkOptions{})
}

// LookAt turns the head to a point, and returns it. Whole coordinates name a
// block, and stand for its middle.
func LookAt(a *Actor, point cube.Vec) (cube.Vec, error) {
	if !(point.Len() < 2*worldBorder) {
		return point, fmt.Errorf("x %g, y %g, z %g is beyond the edge of the world", point.X, point.Y, point.Z)
	}
	if point == point.Pos().Vec() {
		point = point.Pos().Centre()
	}
	return point, a.Face(point)
}

// getUp leaves a bed or a vehicle, which any key does.
func (a *Actor) getUp() error {
	up, err := a.Until(settleTicks, func() bool {
		a.Input.Jump = a.Sleeping || a.Vehicle != proto.NoEntity
		return !a.Input.Jump
	})
	if err == nil && !up {
		return errors.New("the server does not let the bot leave its bed or vehicle")
	}
	return err
}

// settle waits until the bot is at rest, and the server knows where.
func (a *Actor) settle() error {
	_, err := a.Until(settleTicks, func() bool {
		a.Input = idleInput(a.State)
		return !a.falling() && (a.Body.Vel.Flat().Len() < 0.01 || a.Body.InWater)
	})
	if err != nil {
		return err
	}
	return a.Sync()
}

// Jump jumps once, waits for the landing, and returns the height gained at the top.
func Jump(a *Actor) (height float64, err error) {
	if err := a.getUp(); err != nil {
		return 0, err
	}
	if _, err := a.Until(settleTicks, func() bool { return !a.falling() }); err != nil {
		return 0, err
	}
	if floor := a.Body.Pos.Sub(cube.Vec{Y: 0.2}).Pos(); affix.HasSuffix(a.nameAt(floor), "farmland", "turtle_egg") {
		if err := a.MayChange(floor); err != nil {
			return 0, fmt.Errorf("%w, and a landing would trample the %s", err, a.nameAt(floor))
		}
	}
	start := a.Body.Pos.Y
	for tick := 0; tick == 0 || a.Body.Vel.Y > 0 && tick < settleTicks; tick++ {
		a.Input.Jump = tick == 0
		if err := a.Tick(); err != nil {
			return 0, err
		}
		height = max(height, a.Body.Pos.Y-start)
	}
	if height == 0 {
		return 0, errors.New("the bot could not jump: it has no footing or no headroom")
	}
	return height, a.settle()
}

// Stride is the outcome of holding a movement key.
type Stride struct {
	Distance float64 `json:"distance"`
	// StoppedBy says why the bot stopped early, if it did.
	StoppedBy string `json:"stoppedBy,omitempty"`
}

func (s Stride) String() string {
	if s.StoppedBy != "" {
		return fmt.Sprintf("Moved %.1f blocks, then stopped: %s.", s.Distance, s.StoppedBy)
	}
	return fmt.Sprintf("Moved %.1f blocks.", s.Distance)
}

// Press holds movement keys for so many ticks. It stops early at a wall, and
// before a step that would do harm; if the bot cannot move at all, that is an error.
func Press(a *Actor, keys physics.Input, ticks int) (stride Stride, err error) {
	if err := a.May(Moving); err != nil {
		return stride, err
	}
	if err := a.getUp(); err != nil {
		return stride, err
	}
	start := a.Body.Pos
	for tick := 0; tick < ticks && stride.StoppedBy == ""; tick++ {
		keys.Jump = idleInput(a.State).Jump
		if risk := path.Risk(a.World, a.Body, keys); risk != "" && !a.falling() && a.mortal() {
			stride.StoppedBy = "the next step would end in " + risk
			break
		}
		before := a.Body.Pos
		a.Input = keys
		if err := a.Tick(); err != nil {
			return stride, err
		}
		if a.Body.HorizontalCollision && a.Body.Pos.Distance(before) < 0.001 {
			stride.StoppedBy = cmp.Or(path.Obstacle(a.World, &a.Body, a.Body.Heading(keys)), "something") + " is in the way"
		}
	}
	if err := a.settle(); err != nil {
		return stride, err
	}
	if stride.Distance = a.Body.Pos.Distance(start); stride.Distance < 0.05 && ticks > 0 {
		return stride, fmt.Errorf("the bot did not move: %s", cmp.Or(stride.StoppedBy, "the server or a block holds it back"))
	}
	return stride, nil
}

func (s Senses) mortal() bool { return s.GameMode == client.Survival || s.GameMode == client.Adventure }
