package game

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// finishThreshold is the progress at which the server believes a client that says it has finished.
const finishThreshold = 0.7

// digging is the block that a player works on, and one that it finished too
// early, which breaks when its time is up.
type digging struct {
	current, early dig
}

type dig struct {
	active bool
	pos    cube.Pos
	since  int64
}

func (p *Player) reachesBlock(pos cube.Pos) bool {
	reaches := p.reaches(pos.Box(), 4.5, 5, 1)
	if !reaches {
		p.ignore("the block at %s is out of reach from %s", pos, p.Pos)
	}
	return reaches
}

func (p *Player) dig(action proto.Action, pos cube.Pos) {
	if !p.reachesBlock(pos) {
		return
	}
	d, b := &p.digging, p.Level.Block(pos)
	switch {
	case action == proto.StartDigging:
		p.startDigging(b)
	case action == proto.AbortDigging:
		d.current.active = false
	case action != proto.FinishDigging || pos != d.current.pos || b.Has(gamedata.IsAir):
	case p.progress(b, d.current.since) >= finishThreshold:
		d.current.active = false
		p.destroy(b)
	case !d.early.active:
		d.early, d.current.active = dig{true, pos, d.current.since}, false
	}
}

func (p *Player) startDigging(b blocks.Block) {
	d := &p.digging
	switch {
	case p.spawnProtected(b.Pos):
	case !p.mayBuild(), !p.Level.WorldBorder().allowsChange(b.Pos):
		p.resend(b.Pos)
	case p.Creative() || !b.Has(gamedata.IsAir) && p.progress(b, p.game.Age) >= 1:
		d.current.since = p.game.Age
		p.destroy(b)
	default:
		if d.current.active {
			p.resend(d.current.pos)
		}
		d.current = dig{true, b.Pos, p.game.Age}
	}
}

// spawnProtected applies spawn protection, and tells the player as its release does.
func (p *Player) spawnProtected(pos cube.Pos) bool {
	const firstExplainingProtocol = 775
	g := p.game
	x, z, radius := pos.X-g.Spawn.X, pos.Z-g.Spawn.Z, g.Settings.SpawnProtection
	if p.Level != g.Overworld() || radius <= 0 || max(x, -x, z, -z) > radius ||
		len(g.Roster.Operators.Entries) == 0 || g.Roster.Operators.Has(p.UUID) {
		return false
	}
	if g.Data.Protocol >= firstExplainingProtocol {
		p.hint(lang.New("build.spawn_protection", "%s is under spawn protection", fmt.Sprintf("%d, %d, %d", pos.X, pos.Y, pos.Z)))
	} else {
		p.resend(pos)
	}
	return true
}

// resend tells the player what a block really is.
func (p *Player) resend(pos cube.Pos) {
	p.send(&proto.BlockUpdate{Pos: pos, State: p.Level.Block(pos).State})
}

// progress is the speed of this moment times all the ticks so far, as the game reckons it.
func (p *Player) progress(b blocks.Block, since int64) float32 {
	stats := p.attributes()
	digger := gamedata.Digger{
		Efficiency: stats.efficiency, SubmergedSpeed: stats.submergedSpeed,
		Haste: max(p.effectLevel("haste"), p.effectLevel("conduit_power")), Fatigue: p.effectLevel("mining_fatigue"),
		EyesInWater: physics.Submerged(p.Level.Around(p.Box()), p.Eye()), Airborne: !p.OnGround,
	}
	return p.game.tagged.DigProgress(b.State, p.item(proto.MainHand), digger) * float32(p.game.Age-since+1)
}

func (p *Player) tickDigging() {
	early := &p.digging.early
	if !early.active {
		return
	}
	if b := p.Level.Block(early.pos); b.Has(gamedata.IsAir) {
		early.active = false
	} else if p.progress(b, early.since) >= 1 {
		early.active = false
		p.destroy(b)
	}
}

func (p *Player) destroy(b blocks.Block) {
	l, tool, item := p.Level, *p.hand(proto.MainHand), p.item(proto.MainHand)
	if !p.mayBuild() || l.PastEdge(b.Pos) || b.Has(gamedata.Liquid) || p.Creative() && item.Tool.Kind == gamedata.Sword {
		p.resend(b.Pos)
		return
	}
	l.spill(b.Pos)
	kind := p.game.Data.Block(b.State)
	harvested := !p.Creative() && p.game.tagged.CanHarvest(kind, item)
	parts := b.Whole()
	for i, part := range parts {
		if parts[i] = part.Removed(); harvested {
			l.dropLoot(part, tool)
		}
	}
	l.Set(parts...)
	p.exhaust(0.005)
	switch {
	case item.Tool.Kind == gamedata.NoTool, kind.Hardness == 0 && item.Tool.Kind != gamedata.Shears:
	case item.Tool.Kind == gamedata.Sword:
		p.wear(gamedata.MainHand, 2)
	default:
		p.wear(gamedata.MainHand, 1)
	}
}

// wear uses up an item that is held or worn.
func (p *Player) wear(place gamedata.EquipmentSlot, uses int) {
	stack := p.Inventory.Equipped(place)
	durability := p.game.Data.Item(stack.Item).Durability
	if durability == 0 || p.Creative() || p.game.Random.IntN(p.game.enchantmentLevel(*stack, "unbreaking")+1) > 0 {
		return
	}
	if stack.Damage += uses; stack.Damage >= durability {
		*stack = proto.Stack{}
		// The statuses run main hand, off hand, then from the head down.
		p.show(&proto.EntityEvent{Entity: p.ID, Status: proto.StatusMainHandBroke + [...]byte{0, 1, 5, 4, 3, 2}[place]})
	}
}
