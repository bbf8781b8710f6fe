package blueprint

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// complete settles what a plan's author left unsaid: which way things face, and
// where the other halves of doors, beds and tall plants go.
func (p *Plan) complete() {
	for _, piece := range p.pieces[1:] {
		p.fillDefaults(piece)
	}
	for pos, piece := range p.All() {
		switch {
		case len(piece.Block.Properties) == 0:
		case p.data.Property(piece.Block.Default, "half") == "lower":
			p.completeTall(pos, piece)
		case p.data.Property(piece.Block.Default, "part") == "foot":
			p.completeBed(pos, piece)
		case piece.Block.Is(gamedata.FenceGate):
			p.set(pos, p.turnedToPassage(pos, piece))
		}
	}
}

// fillDefaults fixes the properties that would otherwise depend on where the
// builder happened to stand, and that would make a row of like blocks look ragged.
func (p *Plan) fillDefaults(piece *Piece) {
	names := []string{"axis"}
	switch {
	case piece.Block.Is(gamedata.Stairs):
		names = []string{"facing", "half"}
	case piece.Block.Is(gamedata.Trapdoor):
		names = []string{"half"}
	case piece.Block.Is(gamedata.Slab):
		names = []string{"type"}
	}
	for _, name := range names {
		if value := p.data.Property(piece.Block.Default, name); value != "" && piece.Properties[name] == "" {
			piece.Properties[name] = value
		}
	}
}

func (p *Plan) holds(pos cube.Pos, block *gamedata.Block) bool {
	piece := p.At(pos)
	return piece != nil && piece.Block == block
}

// turnedToPassage faces a door or gate across the wall that it stands in.
func (p *Plan) turnedToPassage(pos cube.Pos, piece *Piece) uint16 {
	if piece.Properties["facing"] != "" || p.data.Property(piece.Block.Default, "facing") == "" {
		return p.add(piece.Block, piece.Properties)
	}
	walls := func(side cube.Face) (count int) {
		for _, beside := range []*Piece{p.At(pos.Side(side)), p.At(pos.Side(side.Opposite()))} {
			if beside != nil && !p.data.Flags(beside.Block.Default).Has(gamedata.Passable) {
				count++
			}
		}
		return count
	}
	facing := cube.North
	if walls(cube.North) > walls(cube.West) {
		facing = cube.West
	}
	// A door that is placed from outside faces inward, and sits flush with the outer wall.
	if middle := p.Min.Vec().Add(p.Max.Vec()).Scale(0.5); middle.Sub(pos.Vec()).Dot(facing.Normal()) < 0 {
		facing = facing.Opposite()
	}
	return p.with(piece, "facing", facing.String())
}

// completeTall runs from the bottom up, so a lower half has claimed its upper one before that is met.
func (p *Plan) completeTall(pos cube.Pos, piece *Piece) {
	if piece.Properties["half"] == "upper" {
		if !p.holds(pos.Side(cube.Down), piece.Block) {
			p.set(pos, 0) // half a door cannot be placed
		}
		return
	}
	turned := p.pieces[p.turnedToPassage(pos, piece)]
	p.set(pos, p.with(turned, "half", "lower"))
	p.set(pos.Side(cube.Up), p.with(turned, "half", "upper"))
}

func (p *Plan) completeBed(pos cube.Pos, piece *Piece) {
	facing, given := cube.ParseFace(piece.Properties["facing"])
	unclaimed := func(side cube.Face) bool {
		return p.holds(pos.Side(side), piece.Block) && p.At(pos.Side(side)).Properties["part"] == ""
	}
	if !given {
		facing = p.bedDirection(pos, unclaimed)
	}
	foot := pos
	if part := piece.Properties["part"]; part == "head" || part == "" && given && unclaimed(facing.Opposite()) {
		foot = pos.Side(facing.Opposite())
	}
	turned := p.pieces[p.with(piece, "facing", facing.String())]
	p.set(foot, p.with(turned, "part", "foot"))
	p.set(foot.Side(facing), p.with(turned, "part", "head"))
}

// bedDirection points a bed at its other half if that was drawn, or else at a free place.
func (p *Plan) bedDirection(foot cube.Pos, drawn func(cube.Face) bool) cube.Face {
	for _, side := range cube.Sides {
		if drawn(side) {
			return side
		}
	}
	for _, side := range cube.Sides {
		if head := p.At(foot.Side(side)); head == nil || p.data.Flags(head.Block.Default).Has(gamedata.IsAir) {
			return side
		}
	}
	return cube.North
}
