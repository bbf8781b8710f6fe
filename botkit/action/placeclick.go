package action

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// jumpRise is how far a jump lifts the eye for long enough to aim and click.
const jumpRise = 1.1

// click is one way to place a block.
type click struct {
	// on is the block that is clicked, on face, at point.
	on       cube.Pos
	face     cube.Face
	point    cube.Vec
	rotation cube.Rotation
	// state is what the server is expected to place.
	state gamedata.State
}

// checkSupport returns an error unless some click, from some place, yields the wanted properties.
func (p *placement) checkSupport(s Senses) error {
	if p.completesSlab(s) {
		return nil
	}
	sides := p.sides(s, s.Eye())
	for _, side := range sides {
		c := click{on: p.pos.Side(side), face: side.Opposite()}
		for _, c.point = range spots(p.pos, side) {
			for _, c.rotation = range someRotations {
				if c.rotation.Direction().Dot(side.Normal()) > 0.05 && p.yields(s, &c) {
					return nil
				}
			}
		}
	}
	if len(sides) > 0 && len(p.wanted) > 0 {
		return fmt.Errorf("%s at %v: %w that gives %s; place a block on another side first", p.item.Name, p.pos, ErrNoSupport, p.describeWanted())
	}
	return fmt.Errorf("%s at %v: %w; place a block next to it first", p.item.Name, p.pos, ErrNoSupport)
}

// someRotations holds a look for each facing and each of a sign's sixteen turns.
var someRotations = func() (rotations []cube.Rotation) {
	for _, pitch := range []float32{20, -20, 70, -70} {
		for turn := range 16 {
			rotations = append(rotations, cube.Rotation{Yaw: float32(turn) * 22.5, Pitch: pitch})
		}
	}
	return rotations
}()

// yields reports whether the click places what is wanted, and sets its state.
func (p *placement) yields(s Senses, c *click) (ok bool) {
	if c.on == p.pos {
		c.state, _ = s.Data.With(s.World.Block(p.pos), "type", "double")
		return p.mergesInto(s, *c)
	}
	c.state, ok = predict(s, p.item.Places, p.pos, *c)
	return ok && !p.mergesInto(s, *c) && p.satisfiedBy(s.Data, c.state)
}

// yieldsSurely is yields with a margin, as on the line between two facings or halves rounding would decide.
func (p *placement) yieldsSurely(s Senses, c *click) bool {
	if len(p.wanted) > 0 || p.item.Places.Is(gamedata.Slab) {
		for _, sign := range []float32{-1, 1} {
			off := *c
			off.rotation = cube.Rotation{Yaw: c.rotation.Yaw + sign, Pitch: c.rotation.Pitch + sign}
			off.point = c.point.Add(cube.Vec{X: 0.01, Y: 0.02, Z: 0.01}.Scale(float64(sign)))
			if !p.yields(s, &off) {
				return false
			}
		}
	}
	return p.yields(s, c)
}

// sneaksFor reports whether the bot must sneak, as the click would otherwise open or switch that block.
func sneaksFor(s Senses, on cube.Pos) bool { return s.FlagsAt(on).Has(gamedata.Interactive) }

// choose returns the most natural click that places what is wanted, on a point in view and in reach.
// eye says where the bot looks from, sneaking or not.
func (p *placement) choose(s Senses, reach float64, eye func(sneaking bool) cube.Vec) (click, bool) {
	completes, sides := p.completesSlab(s), cube.Faces[:]
	if !completes {
		sides = p.sides(s, eye(false))
	}
	for _, side := range sides {
		on := p.pos.Side(side)
		if completes {
			on = p.pos
		}
		from := eye(sneaksFor(s, on))
		for hit := range s.World.Touches(from, reach, on, side.Opposite()) {
			c := click{on: on, face: hit.Face, point: hit.Point, rotation: cube.Towards(hit.Point.Sub(from))}
			if !slices.Contains(p.missed, c.point) && p.yieldsSurely(s, &c) {
				return c, true
			}
		}
	}
	return click{}, false
}

// chooseAt is choose for a bot that stands at feet.
func (p *placement) chooseAt(s Senses, feet cube.Vec, reach float64) (click, bool) {
	return p.choose(s, reach, func(sneaking bool) cube.Vec {
		if sneaking {
			return physics.Crouching.Eye(feet)
		}
		return physics.Standing.Eye(feet)
	})
}

// worksInAJump reports whether a jump from feet brings a click into view, such as the top of a wall two high.
func (p *placement) worksInAJump(s Senses, feet cube.Vec, reach float64) bool {
	way := physics.Standing.Box(feet).Sweep(cube.Vec{Y: 1.26}).Grow(-1e-6)
	if s.Body.Flying || s.May(Moving) != nil || p.waitsForHead() || way.Overlaps(p.pos.Box()) || !s.FlagsAt(feet.Pos()).Has(gamedata.IsAir|gamedata.Replaceable) ||
		s.FlagsAt(feet.Pos()).Has(gamedata.Liquid) || s.KindAt(feet.Pos().Side(cube.Down)).JumpFactor != 1 || (physics.Mover{}).Blocked(s.World, way) {
		return false
	}
	_, ok := p.chooseAt(s, feet.Add(cube.Vec{Y: jumpRise}), reach)
	return ok
}

// waitsForHead reports whether the server takes the facing from the head, which follows the body a tick late.
func (p *placement) waitsForHead() bool {
	return p.wanted["facing"] != "" && p.item.Places.FollowsNearestLook()
}

func (p *placement) stance(s Senses) Stance {
	return func(feet cube.Vec, slack float64) bool {
		_, ok := p.chooseAt(s, feet, s.BlockReach()-slack)
		return ok || p.worksInAJump(s, feet, s.BlockReach()-slack)
	}
}

// PlaceStance accepts the places from which Place can do its work. s must be frozen.
func PlaceStance(s Senses, pos cube.Pos, options PlaceOptions) Stance {
	p, err := newPlacement(s, pos, options)
	if err != nil {
		return func(cube.Vec, float64) bool { return false }
	}
	return p.stance(s)
}

// takeAim brings a click under the crosshair, by sneaking or jumping if need be,
// and returns once the server has been told of the look.
func (p *placement) takeAim(a *Actor) (click, error) {
	jumped := false
	for tick := range 2 * aimTicks {
		sneaking := a.Body.Sneaking
		c, found := p.choose(a.Senses, a.BlockReach(), func(sneak bool) cube.Vec {
			a.keepSneaking(sneaking || sneak)
			return a.nextEye()
		})
		a.keepSneaking(sneaking || found && sneaksFor(a.Senses, c.on))
		switch {
		case found:
			a.Body.Rotation = c.rotation
			a.announceBlock(p.pos, p.room(a.Data, c.state))
		case !a.Body.OnGround:
		case sneaking:
			a.Input.Sneak = a.Body.Vel.Flat().Len() > 0.003 // Once it has stopped sliding, the bot stands up to see more.
		case !jumped && p.worksInAJump(a.Senses, a.Body.Pos, a.BlockReach()):
			a.Input.Jump, jumped = true, true
		default:
			return click{}, p.hidden()
		}
		if err := a.Tick(); err != nil {
			return click{}, err
		}
		if found && p.waitsForHead() {
			if _, err := a.holdUntil(2, func() bool { return false }); err != nil {
				return click{}, err
			}
		}
		hit, aimed := underCrosshair(a.Senses, c.on)
		if found && !aimed && tick >= aimTicks {
			p.missed = append(p.missed, c.point)
		}
		c.point, c.rotation = hit.Point, a.Body.Rotation
		if found && aimed && hit.Face == c.face && a.pilot.client.SentRotation() == c.rotation && p.yields(a.Senses, &c) {
			return c, nil
		}
	}
	return click{}, p.hidden()
}

func (a *Actor) keepSneaking(sneak bool) {
	if a.keepStill(); sneak {
		a.Input.Sneak, a.Input.Jump = true, a.Input.Jump || a.Body.Flying
	}
}

func (p *placement) hidden() error {
	wanted := ""
	if len(p.wanted) > 0 {
		wanted = " with " + p.describeWanted()
	}
	return cause.Errorf(cause.NoViewToPlace, "every face against which %s could go at %v%s is %w", p.item.Name, p.pos, wanted, ErrHidden)
}

func (p *placement) satisfiedBy(data *gamedata.Release, state gamedata.State) bool {
	for name, value := range p.wanted {
		if data.Property(state, name) != value && value != "double" {
			return false
		}
	}
	return true
}

// sides lists where there is a block to click on: the side asked for, then
// below, then the others by how squarely they face the bot.
func (p *placement) sides(s Senses, eye cube.Vec) []cube.Face {
	sides := slices.DeleteFunc(slices.Clone(cube.Faces[:]), func(side cube.Face) bool {
		support := p.pos.Side(side)
		return s.FlagsAt(support).Has(gamedata.Replaceable | gamedata.IsAir | gamedata.Liquid)
	})
	line := p.pos.Centre().Sub(eye)
	rank := func(side cube.Face) float64 {
		switch support := p.pos.Side(side); {
		case p.support != nil && side == *p.support:
			return -2000
		case p.guarded.Covers(support) && !p.guarded.Covers(p.pos):
			return 3000
		case s.FlagsAt(support).Has(gamedata.Interactive | gamedata.Passable):
			return 2000
		case side == cube.Down:
			return -1000
		}
		return -side.Normal().Dot(line) / max(1, line.Len())
	}
	slices.SortStableFunc(sides, func(a, b cube.Face) int { return cmp.Compare(rank(a), rank(b)) })
	return sides
}

// spots lists points on one side of pos that differ in the half or the hinge that they give.
func spots(pos cube.Pos, side cube.Face) []cube.Vec {
	middle := pos.Centre().Add(side.Normal().Scale(0.5))
	if side == cube.Down || side == cube.Up {
		return []cube.Vec{
			middle, middle.Add(cube.Vec{X: 0.25, Z: 0.25}), middle.Add(cube.Vec{X: -0.25, Z: -0.25}),
		}
	}
	return []cube.Vec{middle.Add(cube.Vec{Y: -0.25}), middle.Add(cube.Vec{Y: 0.25})}
}

// mergesInto reports whether the click would add to the clicked block instead of placing a new one.
func (p *placement) mergesInto(s Senses, c click) bool {
	support := s.World.Block(c.on)
	if s.Data.Block(support) != p.item.Places || !p.item.Places.Is(gamedata.Slab) {
		return false
	}
	switch s.Data.Property(support, "type") {
	case "bottom":
		return c.face == cube.Up || c.face != cube.Down && c.high()
	case "top":
		return c.face == cube.Down || c.face != cube.Up && !c.high()
	}
	return false
}

// high reports whether the click is in the upper half of a side.
func (c click) high() bool { return c.point.Y-math.Floor(c.point.Y) > 0.5 }

// predict returns the state that the click places at pos, and false if it places none.
func predict(s Senses, block *gamedata.Block, pos cube.Pos, c click) (gamedata.State, bool) {
	state, placed := s.Data.PlacedState(block, gamedata.Click{Face: c.face, High: c.high(), Rotation: c.rotation})
	if placed && block.Is(gamedata.Door) {
		state, _ = s.Data.With(state, "hinge", hingeOf(s, pos, c))
	}
	return state, placed
}

// hingeOf follows the game: a door hinges away from a door beside it, then on
// the more solid side, and only then on the side that was clicked.
func hingeOf(s Senses, pos cube.Pos, c click) string {
	right := c.rotation.Facing().Clockwise()
	side := func(face cube.Face) (door bool, solid int) {
		beside := pos.Side(face)
		for _, cell := range []cube.Pos{beside, beside.Side(cube.Up)} {
			if s.FlagsAt(cell).Has(gamedata.Solid) {
				solid++
			}
		}
		return s.KindAt(beside).Is(gamedata.Door) && s.Data.Property(s.World.Block(beside), "half") == "lower", solid
	}
	leftDoor, leftSolid := side(right.Opposite())
	rightDoor, rightSolid := side(right)
	switch {
	case leftDoor && !rightDoor || rightSolid > leftSolid:
		return "right"
	case rightDoor && !leftDoor || leftSolid > rightSolid:
		return "left"
	case c.point.Sub(pos.Centre()).Dot(right.Normal()) > 0:
		return "right"
	}
	return "left"
}
