package action

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// click is one way to place a block.
type click struct {
	// on is the block that is clicked, on face, at point.
	on    cube.Pos
	face  cube.Face
	point cube.Vec
	// rotation need not point at point: a server takes the two separately.
	rotation cube.Rotation
	// state is what the server is expected to place.
	state gamedata.State
}

// choose returns the most natural click that yields the wanted properties.
func (p *placement) choose(s Senses) (click, error) {
	if p.completesSlab(s) {
		state := s.World.Block(p.pos)
		c := click{on: p.pos, face: cube.Up, point: p.pos.Centre(), rotation: cube.Towards(p.pos.Centre().Sub(s.Eye()))}
		if s.Data.Property(state, "type") == "top" {
			c.face = cube.Down
		}
		c.state, _ = s.Data.With(state, "type", "double")
		return c, nil
	}
	supported := false
	for c := range p.clicks(s) {
		supported = true
		if state, stays := predict(s, p.item.Places, p.pos, c); stays && p.satisfiedBy(s.Data, state) {
			c.state = state
			return c, nil
		}
	}
	if supported && len(p.wanted) > 0 {
		return click{}, fmt.Errorf("%s at %v: %w that gives %s; place a block on another side first", p.item.Name, p.pos, ErrNoSupport, p.describeWanted())
	}
	return click{}, fmt.Errorf("%s at %v: %w; place a block next to it first", p.item.Name, p.pos, ErrNoSupport)
}

func (p *placement) satisfiedBy(data *gamedata.Release, state gamedata.State) bool {
	for name, value := range p.wanted {
		if data.Property(state, name) != value && value != "double" {
			return false
		}
	}
	return true
}

// clicks yields every click on a neighbour, the plain ones first.
func (p *placement) clicks(s Senses) iter.Seq[click] {
	return func(yield func(click) bool) {
		for _, side := range p.sides(s) {
			c := click{on: p.pos.Side(side), face: side.Opposite()}
			for _, c.point = range spots(p.pos, side) {
				if p.mergesInto(s, c) {
					continue
				}
				for _, c.rotation = range p.rotations(cube.Towards(c.point.Sub(s.Eye()))) {
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

// sides lists where there is a block to click on: the side asked for, then
// below, then the others by how squarely they face the bot.
func (p *placement) sides(s Senses) []cube.Face {
	sides := slices.DeleteFunc(slices.Clone(cube.Faces[:]), func(side cube.Face) bool {
		support := p.pos.Side(side)
		return s.FlagsAt(support).Has(gamedata.Replaceable | gamedata.IsAir | gamedata.Liquid)
	})
	line := p.pos.Centre().Sub(s.Eye())
	rank := func(side cube.Face) float64 {
		switch support := p.pos.Side(side); {
		case s.InReach(p.pos) && !s.InReach(support):
			return 3000
		case p.support != nil && side == *p.support:
			return -2000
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

// rotations lists the views to try: the natural one, then those that give other facings.
func (p *placement) rotations(natural cube.Rotation) []cube.Rotation {
	rotations := []cube.Rotation{natural}
	if p.wanted["facing"] != "" || p.wanted["rotation"] != "" {
		// On the line between two facings, rounding would decide.
		rotations = nil
		for step := range 16 {
			quarter, sixteenth := step%4, step/4
			rotations = append(rotations, cube.Rotation{Yaw: float32(quarter)*90 + float32(sixteenth)*22.5, Pitch: min(max(natural.Pitch, -30), 30)})
		}
		rotations = slices.Insert(rotations, 4, cube.Rotation{Yaw: natural.Yaw, Pitch: 90}, cube.Rotation{Yaw: natural.Yaw, Pitch: -90})
	}
	return rotations
}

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
