package action

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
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

func (p Position) String() string {
	yaw, pitch := p.Rounded()
	return fmt.Sprintf("%v in %s, exactly %v, facing %s (yaw %d, pitch %d).", p.Block, p.Dimension, p.Vec, p.Facing, yaw, pitch)
}

// Destination is a place to go to.
type Destination struct {
	X, Z float64
	// Y is nil for any height.
	Y *float64
	// Range is how many blocks away is near enough.
	Range float64
}

// Check returns an error if the destination is outside the bot's world.
func (d Destination) Check(s Senses) error {
	_, err := d.goal(s)
	return err
}

func (d Destination) goal(s Senses) (path.Goal, error) {
	if !(max(math.Abs(d.X), math.Abs(d.Z)) <= cube.WidestBorder) {
		return nil, fmt.Errorf("x %g, z %g is beyond the edge of the world", d.X, d.Z)
	}
	pos := cube.Vec{X: d.X, Z: d.Z}.Pos()
	if b := s.Border; !b.Holds(pos.X, pos.Z) {
		nearest := cube.Pos{X: min(max(pos.X, b.MinX), b.MaxX), Z: min(max(pos.Z, b.MinZ), b.MaxZ)}
		if nearest.Vec().Distance(pos.Vec()) > d.Range {
			return nil, fmt.Errorf("x %g, z %g is beyond the world border, which holds %v", d.X, d.Z, b)
		}
	}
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
	return Walk(a, goal, options)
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
		return cause.Errorf(cause.CannotFly, "the server does not let the bot fly in %v mode", a.GameMode)
	}
	for _, pos := range []cube.Pos{point.Pos(), point.Pos().Side(cube.Up)} {
		if a.FlagsAt(pos).Has(gamedata.Solid) && a.Knows(pos) {
			return fmt.Errorf("there is no room at %v: %s is at %v; fly to a free place beside or above it", point.Pos(), a.KindAt(pos).Name, pos)
		}
	}
	a.SetFlying(true)
	return Walk(a, goal, WalkOptions{})
}

// LookAt turns the head to a point, and returns it. Whole coordinates name a
// block, and stand for its middle.
func LookAt(a *Actor, point cube.Vec) (cube.Vec, error) {
	if !(point.Len() < 2*cube.WidestBorder) {
		return point, fmt.Errorf("x %g, y %g, z %g is beyond the edge of the world", point.X, point.Y, point.Z)
	}
	if point == point.Pos().Vec() {
		point = point.Pos().Centre()
	}
	return point, a.Face(point)
}

// GetUp leaves a bed or a vehicle, which any key does.
func GetUp(a *Actor) error {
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
		return !a.Falling() && (a.Body.Vel.Flat().Len() < 0.01 || a.Body.InWater)
	})
	if err != nil {
		return err
	}
	return a.Sync()
}

// AwaitLanding waits, for a few seconds at most, until the bot is no longer falling.
func (a *Actor) AwaitLanding() error {
	_, err := a.Until(settleTicks, func() bool { return !a.Falling() })
	return err
}

// Jump jumps once, waits for the landing, and returns the height gained at the top.
func Jump(a *Actor) (height float64, err error) {
	if err := GetUp(a); err != nil {
		return 0, err
	}
	if err := a.AwaitLanding(); err != nil {
		return 0, err
	}
	if floor := a.Body.Pos.Sub(cube.Vec{Y: 0.2}).Pos(); a.KindAt(floor).Is(gamedata.Trampled) {
		if err := a.MayChange(floor); err != nil {
			return 0, fmt.Errorf("%w, and a landing would trample the %s", err, a.KindAt(floor).Name)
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
	if err := GetUp(a); err != nil {
		return stride, err
	}
	start := a.Body.Pos
	for tick := 0; tick < ticks && stride.StoppedBy == ""; tick++ {
		keys.Jump = idleInput(a.State).Jump
		if risk := path.Risk(a.World, a.Body, keys); risk != "" && !a.Falling() && canBeHurt(a.Senses) {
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

func canBeHurt(s Senses) bool { return s.GameMode == client.Survival || s.GameMode == client.Adventure }

// SteerThrough heads straight for each cell in turn, swimming or jumping as it must.
// It plans nothing, so it also works where no path starts, as in lava.
func SteerThrough(a *Actor, cells []cube.Pos) error {
	const cellTicks = 60 // Lava is slow going.
	for i, cell := range cells {
		near := 0.4
		if i == len(cells)-1 {
			near = 0.15
		}
		arrived, err := a.Until(cellTicks, func() bool {
			gap, swimming := cell.Floor().Sub(a.Body.Pos), a.Body.InWater || a.Body.InLava
			if a.Input.Forward = gap.Flat().Len() > near; a.Input.Forward {
				a.Body.Rotation.Yaw = cube.Towards(gap).Yaw
			}
			a.Input.Jump = gap.Y > 0.1 && (swimming || a.Body.HorizontalCollision)
			a.Input.Sneak = gap.Y < -0.2 && a.Body.InWater
			return !a.Input.Forward && gap.Y < 0.3 && gap.Y > -1
		})
		if err != nil {
			return err
		}
		if !arrived {
			return errors.New("no way out")
		}
	}
	return nil
}
