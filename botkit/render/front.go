package render

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// front is a mark on the side that a block faces.
type front uint8

const (
	noFront front = iota
	mouth         // a furnace's two openings
	nozzle        // a dispenser's hole
	latch         // a chest's
	carving       // two eyes and a grin
	panel         // a framed square in another colour: a barrel's lid, a piston's head
	arrow         // on top, pointing where a signal goes
	pillow        // on top
)

// chooseFront sets how a block shows which way it faces.
func (l *look) chooseFront(data *gamedata.Release) {
	name := data.Block(l.state).Name
	facing, faces := cube.ParseFace(data.Property(l.state, "facing"))
	if !faces {
		return
	}
	l.facing, l.frontColour = facing, hex(0x181818)
	switch {
	case hasAnyWord(name, "furnace", "smoker"):
		if l.front = mouth; data.Property(l.state, "lit") == "true" {
			l.frontColour = hex(0xff9c28)
		}
	case hasAnyWord(name, "dispenser", "dropper", "beehive", "nest"):
		l.front = nozzle
	case hasAnyWord(name, "chest"):
		l.front, l.frontColour = latch, hex(0xd8d8d8)
	case name == "jack_o_lantern":
		l.front, l.frontColour = carving, hex(0xfff070)
	case hasAnyWord(name, "carved", "observer"):
		l.front = carving
	case hasAnyWord(name, "repeater", "comparator"): // They face their input.
		l.front, l.facing, l.frontColour = arrow, facing.Opposite(), hex(0xc01810)
	case data.Property(l.state, "part") == "head":
		l.front, l.frontColour = pillow, hex(0xf0f0f0)
	case name == "sticky_piston":
		l.front, l.frontColour = panel, hex(0x78b860)
	case name == "piston":
		l.front, l.frontColour = panel, baseColour("oak_planks")
	case data.Flags(l.state).Has(gamedata.Solid) && !hasAnyWord(name, "glazed"):
		l.front, l.frontColour = panel, l.colour.times(0.55)
	}
}

// marks reports whether a texel belongs to the block's front.
func (l *look) marks(t texel) bool {
	if l.front == arrow || l.front == pillow {
		along, across := t.v, t.u
		if l.facing >= cube.West {
			along, across = t.u, t.v
		}
		if l.facing == cube.North || l.facing == cube.West {
			along = 15 - along
		}
		aside := max(across-8, 7-across)
		if l.front == pillow {
			return t.face == cube.Up && between(along, 8, 14) && aside < 7
		}
		return t.face == cube.Up && between(along, 2, 13) && (aside == 0 || along >= 8 && aside <= 13-along)
	}
	if t.face != l.facing {
		return false
	}
	switch l.front {
	case mouth:
		return between(t.u, 3, 12) && (between(t.v, 1, 5) || between(t.v, 9, 11))
	case nozzle:
		return between(t.u, 5, 10) && between(t.v, 4, 9)
	case latch:
		return between(t.u, 7, 8) && between(t.v, 7, 10)
	case carving:
		return between(t.v, 9, 11) && (between(t.u, 3, 5) || between(t.u, 10, 12)) || between(t.v, 3, 5) && between(t.u, 3, 12)
	}
	return between(t.u, 2, 13) && between(t.v, 2, 13)
}
