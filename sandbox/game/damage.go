package game

import (
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/registry"
)

const (
	recoveryTicks = 10
	blowKnockback = 0.4
)

func oneOf(name string, names ...string) bool { return slices.Contains(names, name) }

// Kill ends any entity.
func (e *Entity) Kill() {
	if e.living() {
		e.Hurt("generic_kill", math.MaxFloat32, nil)
	} else if !e.removed {
		e.remove()
	}
}

// Hurt deals damage of a type in the registry damage_type, and reports whether
// it counted. attacker may be nil.
func (e *Entity) Hurt(cause string, amount float32, attacker *Entity) bool {
	return e.hurtFrom(cause, amount, attacker, attacker)
}

// hurtFrom is Hurt for a blow that direct dealt, which may be the attacker's arrow.
func (e *Entity) hurtFrom(cause string, amount float32, attacker, direct *Entity) bool {
	if e.immune(cause) || e.Player != nil && direct != nil && e.Player.blocks(cause, amount, direct.Pos) || e.recovering > 0 && amount <= e.lastBlow {
		return false
	}
	fresh, extra := e.recovering == 0, amount-e.lastBlow
	if fresh {
		e.recovering, extra = recoveryTicks, amount
	}
	e.lastBlow = amount
	e.Health = max(e.Health-e.damageAfterArmour(cause, extra), 0)
	if fresh {
		event := &proto.DamageEvent{Entity: e.ID, Type: registry.DamageType(cause), Cause: proto.NoEntity, Direct: proto.NoEntity}
		if attacker != nil {
			event.Cause, event.Direct = attacker.ID, direct.ID
		}
		e.show(event)
		e.sendHurtVelocity(cause, direct)
	}
	if e.Player != nil {
		e.Player.wake()
	} else {
		e.reactToAttack(attacker)
	}
	if !e.Alive() {
		e.die(cause, attacker)
	}
	return true
}

// sendHurtVelocity moves a body that has been hurt. Almost any harm makes the game send a
// player the server's idea of its velocity, which on the ground is a standstill.
func (e *Entity) sendHurtVelocity(cause string, attacker *Entity) {
	const restingSink = -0.0784
	switch {
	case cause == "drown" || cause == "explosion":
	case attacker != nil:
		e.knockBack(e.Pos.Sub(attacker.Pos), blowKnockback)
	case e.Player != nil && e.OnGround:
		e.show(&proto.SetEntityMotion{Entity: e.ID, Velocity: cube.Vec{Y: restingSink}})
	}
}

func (e *Entity) immune(cause string) bool {
	switch p := e.Player; {
	case !e.Alive():
		return true
	case oneOf(cause, "generic_kill", "out_of_world"):
		return false
	case p != nil && (p.mayFly() || p.loading > 0):
		return true
	}
	return oneOf(cause, "in_fire", "on_fire", "lava", "hot_floor") && e.effectLevel("fire_resistance") > 0
}

// damageAfterArmour returns what gets through armour and Resistance.
func (e *Entity) damageAfterArmour(cause string, amount float32) float32 {
	if oneOf(cause, "generic_kill", "out_of_world", "starve") {
		return amount
	}
	points, toughness, protection := e.armour()
	if blockable(cause) || oneOf(cause, "lava", "in_fire", "cactus", "hot_floor", "sweet_berry_bush") {
		if p := e.Player; p != nil {
			for place := gamedata.Feet; place <= gamedata.Head; place++ {
				p.wear(place, max(int(amount/4), 1))
			}
			p.exhaust(0.1)
		}
		amount *= 1 - min(max(points-amount/(2+toughness/4), points/5), 20)/25
	}
	return amount * max(1-0.2*float32(e.effectLevel("resistance")), 0) * (1 - min(protection, 20)/25)
}

// armour returns the armour points, the toughness and the levels of Protection that a body has.
func (e *Entity) armour() (points, toughness, protection float32) {
	if e.Player == nil {
		return e.mobState.armour, 0, 0
	}
	for place := gamedata.Feet; place <= gamedata.Head; place++ {
		worn := *e.Player.Inventory.Equipped(place)
		item := e.game.Data.Item(worn.Item)
		material, _, _ := strings.Cut(item.Name, "_")
		points += float32(item.Armor)
		toughness += map[string]float32{"diamond": 2, "netherite": 3}[material]
		protection += float32(e.game.enchantmentLevel(worn, "protection"))
	}
	return points, toughness, protection
}

func (e *Entity) knockBack(direction cube.Vec, strength float64) {
	if direction = direction.Flat(); direction.Len() < 1e-3 {
		direction = cube.Vec{X: 1}
	}
	rise := e.Velocity.Y
	if e.OnGround {
		rise = min(0.4, rise/2+strength)
	}
	e.Velocity = e.Velocity.Scale(0.5).Add(direction.Unit().Scale(strength))
	e.Velocity.Y = rise
	e.show(&proto.SetEntityMotion{Entity: e.ID, Velocity: e.Velocity})
}

func (e *Entity) die(cause string, attacker *Entity) {
	e.show(&proto.EntityEvent{Entity: e.ID, Status: proto.StatusDied})
	p, g := e.Player, e.game
	if p == nil {
		e.dropMobLoot()
		return
	}
	deathMessage := e.deathMessage(cause, attacker)
	p.send(&proto.PlayerCombatKill{Entity: p.ID, Message: deathMessage.Text()})
	g.Broadcast(deathMessage)
	p.forceClose()
	p.closeWindow()
	p.deaths++
	p.lastDeath, p.using, p.burning, p.frozen = &proto.GlobalPos{Dimension: p.Level.Name, Pos: p.Pos.Pos()}, itemUse{}, 0, 0
	if !g.Rules.KeepInventory {
		for _, stack := range p.Inventory.Slots {
			p.Level.dropAt(p.Eye(), cube.Vec{X: g.spread(0.25), Y: 0.2, Z: g.spread(0.25)}, stack, thrownDelay)
		}
		clear(p.Inventory.Slots[:])
	}
}

func (e *Entity) deathMessage(cause string, attacker *Entity) lang.Message {
	switch {
	case attacker != nil && cause == "explosion":
		return lang.New("death.attack.explosion.player", "%s was blown up by %s", e.Name, attacker.DisplayName())
	case attacker != nil && cause == "arrow":
		return lang.New("death.attack.arrow", "%s was shot by %s", e.Name, attacker.DisplayName())
	case attacker != nil && cause == "trident":
		return lang.New("death.attack.trident", "%s was impaled by %s", e.Name, attacker.DisplayName())
	case attacker != nil && attacker.Player != nil:
		return lang.New("death.attack.player", "%s was slain by %s", e.Name, attacker.Name)
	case attacker != nil:
		return lang.New("death.attack.mob", "%s was slain by %s", e.Name, attacker.DisplayName())
	case cause == "fall" && e.fallen > 5:
		return lang.New("death.fell.accident.generic", "%s fell from a high place", e.Name)
	}
	words, known := map[string]struct{ id, english string }{
		"cactus": {"cactus", "was pricked to death"}, "drown": {"drown", "drowned"}, "fall": {"fall", "hit the ground too hard"},
		"generic_kill": {"genericKill", "was killed"}, "hot_floor": {"hotFloor", "discovered the floor was lava"},
		"in_fire": {"inFire", "went up in flames"}, "in_wall": {"inWall", "suffocated in a wall"},
		"lava": {"lava", "tried to swim in lava"}, "magic": {"magic", "was killed by magic"},
		"on_fire": {"onFire", "burned to death"}, "out_of_world": {"outOfWorld", "fell out of the world"},
		"freeze": {"freeze", "froze to death"}, "outside_border": {"outsideBorder", "left the confines of this world"},
		"starve": {"starve", "starved to death"}, "wither": {"wither", "withered away"},
		"explosion": {"explosion", "blew up"}, "sweet_berry_bush": {"sweetBerryBush", "was poked to death by a sweet berry bush"},
	}[cause]
	if !known {
		words.id, words.english = "generic", "died"
	}
	return lang.New("death.attack."+words.id, "%s "+words.english, e.Name)
}
