package game

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// target returns the entity with an id, if it is within reach.
func (p *Player) target(id int32) *Entity {
	slack := 1.0
	if p.game.Data.Protocol >= protocolWideAttackSlack {
		slack = 3
	}
	e := first(p.Level.Entities, func(e *Entity) bool { return e.ID == id })
	if e != nil && !p.reaches(e.Box(), 3, 5, slack) {
		p.ignore("the %s at %s is out of reach from %s", e.Kind.Name, e.Pos, p.Pos)
		return nil
	}
	return e
}

func (p *Player) attack(id int32) {
	switch e := p.target(id); {
	case e == nil || p.Mode == proto.Spectator:
	case strings.HasSuffix(p.item(proto.MainHand).Name, "_spear"):
		p.ignore("an attack with a spear, which only stabs")
	case e == p.Entity || oneOf(e.Kind.Name, "item", "experience_orb", "arrow", "spectral_arrow", "trident"):
		p.game.Log.Warn("Player %s tried to attack an invalid entity", p.Name)
		p.kick(lang.New("multiplayer.disconnect.invalid_entity_attacked", "Attempting to attack an invalid entity"), e.Kind.Name)
	default:
		p.dealAttack(e)
	}
}

func (p *Player) dealAttack(e *Entity) {
	weapon, item := *p.hand(proto.MainHand), p.item(proto.MainHand)
	charge := min((float32(p.charge)+0.5)*float32(p.attributes().attackSpeed)/TicksPerSecond, 1)
	p.charge = 0
	damage := max(max(item.AttackDamage, 1)+float32(3*p.effectLevel("strength")-4*p.effectLevel("weakness")), 0)
	damage *= 0.2 + 0.8*charge*charge
	strong := charge > 0.9
	if strong && p.fallen > 0 && !p.OnGround && !p.sprinting {
		damage *= 1.5
	}
	if sharpness := p.game.enchantmentLevel(weapon, "sharpness"); sharpness > 0 {
		damage += float32(sharpness+1) / 2 * charge
	}
	if e.Kind.Is(gamedata.Boat) {
		e.damageBoat(damage, p)
		return
	}
	if !e.Hurt("player_attack", damage, p.Entity) {
		return
	}
	if strong && p.sprinting {
		e.knockBack(p.Rotation.Direction(), 0.5)
	}
	p.exhaust(0.1)
	switch item.Tool.Kind {
	case gamedata.NoTool, gamedata.Shears:
	case gamedata.Sword:
		p.wear(gamedata.MainHand, 1)
	default:
		p.wear(gamedata.MainHand, 2)
	}
}

// interact is a right click on an entity.
func (p *Player) interact(packet *proto.Interact) {
	p.sneaking = packet.Sneaking
	switch e := p.target(packet.Entity); {
	case e == p.Entity:
		p.kick(lang.Literal("Cannot interact with self!"), "interact")
	case e == nil || p.board(e) || !e.Alive():
	case len(e.mobState.offers) > 0:
		p.openMerchant(e)
	default:
		p.tendAnimal(e, packet.Hand)
	}
}
