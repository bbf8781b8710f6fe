package path

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Heights in this package are whole sixteenths of a block.
const (
	block      = 16
	bodyHeight = 29
	stepHeight = 9
	jumpHeight = 19
	// safeDrop is the longest fall that does no damage.
	safeDrop = 3 * block
	// longestDive is the longest fall that is taken into water.
	longestDive = 32 * block
)

// cell is the set of bits that says all a path needs to know about a block.
// The lowest hold the heights between which its shape fills the middle of the
// block, where a body stands. Air is 0.
type cell uint32

const (
	topShift    = 5
	heightMask  = 1<<topShift - 1
	panelShift  = 10 // four bits: a thin shape, such as a door's, closes that side
	stairsShift = 14 // four bits: that side is low enough to step onto

	panels cell = 15 << panelShift
)

const (
	water cell = 1 << (18 + iota)
	lava
	harmful   // to touch or to stand on
	climbable // holds a body that is in it
	platform  // carries a body from above, and lets it through on request
	hinged    // opens by hand
	trapdoor
	snaring   // is crossed at a crawl
	sluggish  // is walked on slowly
	sticky    // cannot be jumped from
	fragile   // is ruined by a landing
	triggered // sets something off, or carries the body away
	loose     // falls when the block below it goes
	flowing   // is water that runs

	fluid = water | lava
)

func (c cell) has(bits cell) bool { return c&bits != 0 }
func (c cell) bottom() int32      { return int32(c & heightMask) }
func (c cell) top() int32         { return int32(c >> topShift & heightMask) }

func filled(bottom, top int32) cell { return cell(bottom) | cell(top)<<topShift }

// side is an index into cube.Sides; the opposite side is side^1.
type side uint8

func (s side) panel() cell  { return 1 << (panelShift + s) }
func (s side) stairs() cell { return 1 << (stairsShift + s) }

// middle is the part of a block that a body takes up when it stands in its centre.
var middle = cube.Box{Min: cube.Vec{X: 0.2, Y: -1, Z: 0.2}, Max: cube.Vec{X: 0.8, Y: 2, Z: 0.8}}

func shapeCell(shape []cube.Box) cell {
	var c cell
	bottom, top := 1.0, 0.0
	for _, box := range shape {
		if box.Overlaps(middle) {
			bottom, top = min(bottom, box.Min.Y), max(top, box.Max.Y)
		}
	}
	for s, face := range cube.Sides {
		// The strip between the middle and this side.
		strip, height := middle.Move(face.Normal().Scale(0.65)), 0.0
		for _, box := range shape {
			if box.Overlaps(strip) {
				height = max(height, box.Max.Y)
			}
		}
		if height > top {
			c |= side(s).panel()
		} else if height == 0.5 && top == 1 {
			c |= side(s).stairs()
		}
	}
	if top == 0 {
		return c
	}
	return c | filled(int32(max(bottom, 0)*block), int32(math.Ceil(top*block)))
}

func when(condition bool, bits cell) cell {
	if condition {
		return bits
	}
	return 0
}

func classify(data *gamedata.Release, state gamedata.State) cell {
	flags, kind := data.Flags(state), data.Block(state)
	c := when(flags.Has(gamedata.Water), water) | when(flags.Has(gamedata.Lava), lava) |
		when(flags.Has(gamedata.Hurts), harmful) | when(flags.Has(gamedata.Snares), snaring) |
		when(flags.Has(gamedata.Climbable), climbable) | when(flags.Has(gamedata.Openable), hinged) |
		when(kind.SpeedFactor < 1, sluggish) | when(kind.JumpFactor < 1, sticky) | when(flags.Has(gamedata.Falls), loose)
	if flags.Has(gamedata.IsAir) {
		return 0
	}
	c |= when(c.has(water) && data.FluidLevel(state) != 0, flowing)
	switch {
	case kind.Is(gamedata.Scaffolding):
		return c | platform
	case kind.Is(gamedata.Unsteady):
		return c | harmful | filled(0, block)
	case kind.Is(gamedata.Trampled):
		// Eggs, unlike farmland, also break under a step.
		c |= fragile | when(shapeCell(data.Shape(state)).top() < block/2, triggered)
	case kind.Is(gamedata.Triggered):
		c |= triggered
	case kind.Is(gamedata.Trapdoor):
		c = c&^hinged | trapdoor
	}
	if flags.Has(gamedata.Solid) {
		return c | filled(0, block)
	}
	return c | shapeCell(data.Shape(state))
}
