package game

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// The base values of a player's attributes.
const (
	baseSpeed          = float64(float32(0.1))
	baseAttackSpeed    = 4
	baseSubmergedSpeed = 0.2
)

// lastSent is what a client last heard about its own body. The zero value has heard nothing.
type lastSent struct {
	health     *proto.SetHealth
	attributes attributes
	equipment  [gamedata.Head + 1]proto.Stack
}

// attributes is everything that equipment, effects and stance change.
type attributes struct {
	attackSpeed, efficiency, submergedSpeed float64
	armor, swiftness, slowness, jumpBoost   int
	frozen                                  int
	sprinting                               bool
}

func (p *Player) attributes() attributes {
	g := p.game
	a := attributes{
		attackSpeed:    baseAttackSpeed,
		efficiency:     gamedata.EfficiencyBonus(g.enchantmentLevel(*p.hand(proto.MainHand), "efficiency")),
		submergedSpeed: baseSubmergedSpeed,
		swiftness:      p.effectLevel("speed"), slowness: p.effectLevel("slowness"), jumpBoost: p.effectLevel("jump_boost"),
		sprinting: p.sprinting, frozen: p.frozen,
	}
	if speed := p.item(proto.MainHand).AttackSpeed; speed > 0 {
		a.attackSpeed = float64(speed)
	}
	if g.enchantmentLevel(*p.Inventory.Equipped(gamedata.Head), "aqua_affinity") > 0 {
		a.submergedSpeed = 1
	}
	for place := gamedata.Feet; place <= gamedata.Head; place++ {
		a.armor += g.Data.Item(p.Inventory.Equipped(place).Item).Armor
	}
	return a
}

// syncVitals sends what has changed of the player's health, equipment and attributes.
func (p *Player) syncVitals() {
	if last := p.lastSent.health; last == nil || last.Health != p.Health || last.Food != p.Food || (last.Saturation == 0) != (p.Saturation == 0) {
		p.lastSent.health = &proto.SetHealth{Health: p.Health, Food: p.Food, Saturation: p.Saturation}
		p.send(p.lastSent.health)
	}
	changed := false
	for place := range gamedata.Head + 1 {
		now, last := *p.Inventory.Equipped(place), &p.lastSent.equipment[place]
		if place == gamedata.MainHand && now.Item != last.Item {
			p.charge = 0
		}
		changed, *last = changed || !menu.Same(now, *last), now
	}
	if changed {
		p.game.sendAll(p.watchers, p.equipmentPacket())
	}
	if now := p.attributes(); now != p.lastSent.attributes {
		p.lastSent.attributes = now
		p.send(&proto.UpdateAttributes{Entity: p.ID, Attributes: now.onWire(p.game.Data)})
	}
}

func (a attributes) onWire(data *gamedata.Release) (list []proto.Attribute) {
	add := func(name string, base float64, modifiers ...proto.Modifier) {
		attribute := proto.Attribute{Base: base}
		attribute.ID, _ = data.Attributes.ID(name)
		for _, modifier := range modifiers {
			if modifier.Amount != 0 {
				attribute.Modifiers = append(attribute.Modifiers, modifier)
			}
		}
		list = append(list, attribute)
	}
	plus := func(id string, amount float64) proto.Modifier { return proto.Modifier{ID: id, Amount: amount} }
	times := func(id string, share float32, level int) proto.Modifier {
		return proto.Modifier{ID: id, Amount: float64(share) * float64(level), Operation: proto.AddMultipliedTotal}
	}
	speed := []proto.Modifier{times("effect.speed", 0.2, a.swiftness), times("effect.slowness", -0.15, a.slowness)}
	speed = append(speed, plus("powder_snow", -frostSlowness*float64(a.frozen)/freezingTicks))
	if a.sprinting {
		speed = append(speed, times("sprinting", 0.3, 1))
	}
	add("movement_speed", baseSpeed, speed...)
	add("attack_speed", baseAttackSpeed, plus("base_attack_speed", a.attackSpeed-baseAttackSpeed))
	add("armor", 0, plus("armor.body", float64(a.armor)))
	add("mining_efficiency", 0, plus("enchantment.efficiency/mainhand", a.efficiency))
	add("submerged_mining_speed", baseSubmergedSpeed, plus("enchantment.aqua_affinity/head", a.submergedSpeed-baseSubmergedSpeed))
	add("safe_fall_distance", safeFall, plus("effect.jump_boost", float64(a.jumpBoost)))
	return list
}
