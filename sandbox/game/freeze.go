package game

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

const (
	// freezingTicks in powder snow freeze a player through, who then loses a point of health every frostbiteTicks.
	freezingTicks  = 140
	frostbiteTicks = 40
	// frostSlowness is what being frozen through takes off the speed of 0.1.
	frostSlowness = 0.05
)

// freeze chills a player in powder snow, and thaws one outside it twice as fast.
func (p *Player) freeze(view *world.View) {
	sunk := false
	for pos := range p.Box().Grow(-1e-5).Blocks() {
		sunk = sunk || blocks.At(view, pos).Is("powder_snow")
	}
	if !sunk || !p.canFreeze() {
		p.frozen = max(p.frozen-2, 0)
		return
	}
	if p.frozen = min(p.frozen+1, freezingTicks); p.frozen == freezingTicks && p.age%frostbiteTicks == 0 {
		p.Hurt("freeze", 1, nil)
	}
}

// canFreeze is false for whoever wears any leather.
func (p *Player) canFreeze() bool {
	for place := gamedata.Feet; place <= gamedata.Head; place++ {
		if strings.HasPrefix(p.game.Data.Item(p.Inventory.Equipped(place).Item).Name, "leather_") {
			return false
		}
	}
	return p.Mode != proto.Spectator
}
