package blocks

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// The limits of the opening in a portal's frame.
const (
	narrowestPortal = 2
	lowestPortal    = 3
	largestPortal   = 21
)

// Portal is the opening of a nether portal.
type Portal struct {
	// Corner is its lowest block, from which it runs Along, which is east or south.
	Corner        cube.Pos
	Along         cube.Face
	Width, Height int
}

// At returns the position so far along the opening, up it, and out of its plane.
func (p Portal) At(along, up, out int) cube.Pos {
	if p.Along == cube.East {
		return p.Corner.Offset(along, up, out)
	}
	return p.Corner.Offset(out, up, along)
}

// Lit returns the blocks that fill the opening. near is any block of the same world.
func (p Portal) Lit(near Block) (sheet []Block) {
	lit := near.Become("nether_portal").With("axis", axis(p.Along))
	for i := range p.Width * p.Height {
		sheet = append(sheet, lit.movedTo(p.At(i%p.Width, i/p.Width, 0)))
	}
	return sheet
}

// run counts the blocks in a row beyond b that match, up to the size of the largest portal.
func (b Block) run(towards cube.Face, matches func(Block) bool) (count int, last Block) {
	for ; count < largestPortal && matches(b.Side(towards)); count++ {
		b = b.Side(towards)
	}
	return count, b
}

// opening measures the rectangle of matching blocks around b.
func (b Block) opening(along cube.Face, matches func(Block) bool) Portal {
	_, bottom := b.run(cube.Down, matches)
	_, corner := bottom.run(along.Opposite(), matches)
	width, _ := corner.run(along, matches)
	height, _ := corner.run(cube.Up, matches)
	return Portal{corner.Pos, along, width + 1, height + 1}
}

// Portal returns the portal that b, a block of one, is part of. It need have no frame.
func (b Block) Portal() Portal {
	return b.opening(choose(b.Get("axis") == "x", cube.East, cube.South), func(o Block) bool { return o.State == b.State })
}

// framed returns the opening around b, and whether it holds only matching blocks and has obsidian on every side. Corners do not count.
func (b Block) framed(along cube.Face, matches func(Block) bool) (Portal, bool) {
	p := b.opening(along, matches)
	if p.Width < narrowestPortal || p.Height < lowestPortal || max(p.Width, p.Height) > largestPortal {
		return p, false
	}
	for x := -1; x <= p.Width; x++ {
		for y := -1; y <= p.Height; y++ {
			side, end, here := x < 0 || x == p.Width, y < 0 || y == p.Height, At(b.view, p.At(x, y, 0))
			if side != end && !here.Is("obsidian") || !side && !end && !matches(here) {
				return p, false
			}
		}
	}
	return p, true
}

// EmptyFrame returns the portal that a fire at b would light.
func (b Block) EmptyFrame() (Portal, bool) {
	empty := func(o Block) bool { return o.Has(gamedata.IsAir) || o.Is("fire", "soul_fire") }
	if p, ok := b.framed(cube.East, empty); ok {
		return p, true
	}
	return b.framed(cube.South, empty)
}

// portalHolds reports whether a block of a portal stays after a change on one side of it.
func (b Block) portalHolds(changed cube.Face) bool {
	if level(changed) && axis(changed) != b.Get("axis") || b.Side(changed).Is("nether_portal") {
		return true
	}
	_, whole := b.framed(b.Portal().Along, func(o Block) bool { return o.Is("nether_portal") })
	return whole
}
