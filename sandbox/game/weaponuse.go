package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

const (
	// holdTicks is how long a bow or a shield can be held up.
	holdTicks = 72000
	// shieldDelay is the ticks after which a raised shield blocks.
	shieldDelay = 5
)

// raise begins to draw a bow or to block with a shield.
func (p *Player) raise(hand proto.Hand) {
	item := p.item(hand)
	if p.using.ticksLeft == 0 && (item.Name == "shield" || p.Creative() || p.arrows() != nil) {
		p.using = itemUse{hand, item, holdTicks}
	}
}

// raisedFor returns the ticks for which the player has held up the named item, or 0.
func (p *Player) raisedFor(name string) int {
	if p.using.ticksLeft == 0 || p.using.item.Name != name {
		return 0
	}
	return holdTicks - p.using.ticksLeft
}

// arrows returns a stack from which a bow can take an arrow, or nil.
func (p *Player) arrows() *proto.Stack {
	for i := range p.Inventory.Slots {
		if stack := &p.Inventory.Slots[i]; !stack.Empty() && p.game.Data.Item(stack.Item).Name == "arrow" {
			return stack
		}
	}
	return nil
}

// release ends the use of an item, which shoots a drawn bow.
func (p *Player) release() {
	const fullSpeed = 3
	drawn, hand, arrows := float64(p.raisedFor("bow"))/fullDraw, p.using.hand, p.arrows()
	p.using = itemUse{}
	power := min((drawn*drawn+2*drawn)/3, 1)
	if power < 0.1 || arrows == nil && !p.Creative() {
		return
	}
	arrow := shot{damage: 2, critical: power == 1, recoverable: !p.Creative() && p.game.enchantmentLevel(*p.hand(hand), "infinity") == 0}
	if level := p.game.enchantmentLevel(*p.hand(hand), "power"); level > 0 {
		arrow.damage += float64(level+1) / 2
	}
	if arrow.recoverable {
		menu.Split(arrows, 1)
	}
	p.launch("arrow", p.Rotation.Direction(), fullSpeed*power, 1, arrow)
	p.wear(gamedata.EquipmentSlot(hand), 1)
}

// blocks reports whether a raised shield takes a blow. It covers the half circle in front of the player.
func (p *Player) blocks(cause string, amount float32, from cube.Vec) bool {
	ahead := cube.Rotation{Yaw: p.Rotation.Yaw}.Direction()
	if p.raisedFor("shield") < shieldDelay || !blockable(cause) || ahead.Dot(from.Sub(p.Pos)) < 0 {
		return false
	}
	if amount >= 3 {
		p.wear(gamedata.EquipmentSlot(p.using.hand), 1+int(math.Floor(float64(amount))))
	}
	return true
}

func blockable(cause string) bool {
	return oneOf(cause, "mob_attack", "player_attack", "explosion", "arrow", "trident")
}
