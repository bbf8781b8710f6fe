package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Click is a right click on a block, or the start of a dig, with what an anti-cheat plugin would judge it by.
type Click struct {
	Player   string
	Creative bool
	Pos      cube.Pos
	Face     cube.Face
	// Eye and Looking are the player's, as the server last heard.
	Eye     cube.Vec
	Looking cube.Rotation
	// World is as it was before the click.
	World *world.View
}

func (p *Player) logClick(pos cube.Pos, face cube.Face) {
	if watch := p.game.OnClick; watch != nil {
		watch(Click{p.Name, p.Creative(), pos, face, p.Eye(), p.Rotation, p.Level.Around(p.Box().Grow(8))})
	}
}
