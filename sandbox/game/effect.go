package game

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Endless is the Ticks of an effect that does not run out.
const Endless = -1

// Effect is a status effect. Its level is one more than its amplifier.
type Effect struct {
	Name             string
	Amplifier, Ticks int
}

func (e *Entity) findEffect(name string) int {
	return slices.IndexFunc(e.Effects, func(effect Effect) bool { return effect.Name == name })
}

// effectLevel returns 0 for an effect that is not active.
func (e *Entity) effectLevel(name string) int {
	if i := e.findEffect(name); i >= 0 {
		return e.Effects[i].Amplifier + 1
	}
	return 0
}

// AddEffect reports whether the effect was added: one that is stronger, or as strong and longer, stays.
func (e *Entity) AddEffect(effect Effect) bool {
	if !e.Alive() {
		return false
	}
	if i := e.findEffect(effect.Name); i < 0 {
		e.Effects = append(e.Effects, effect)
	} else if old := e.Effects[i]; effect.Amplifier > old.Amplifier || effect.Amplifier == old.Amplifier && uint(effect.Ticks) > uint(old.Ticks) {
		e.Effects[i] = effect
	} else {
		return false
	}
	if e.Player != nil {
		e.Player.send(e.effectPacket(effect))
	}
	return true
}

// ClearEffects ends the named effect, or all for "". It reports whether there was one.
func (e *Entity) ClearEffects(name string) bool {
	return e.endEffects(func(effect Effect) bool { return name == "" || effect.Name == name })
}

func (e *Entity) endEffects(ends func(Effect) bool) bool {
	before := len(e.Effects)
	e.Effects = slices.DeleteFunc(e.Effects, func(effect Effect) bool {
		if ends(effect) && e.Player != nil {
			id, _ := e.game.Data.Effects.ID(effect.Name)
			e.Player.send(&proto.RemoveMobEffect{Entity: e.ID, Effect: id})
		}
		return ends(effect)
	})
	return len(e.Effects) < before
}

func (e *Entity) effectPacket(effect Effect) *proto.UpdateMobEffect {
	id, _ := e.game.Data.Effects.ID(effect.Name)
	return &proto.UpdateMobEffect{Entity: e.ID, Effect: id, Amplifier: effect.Amplifier, Ticks: effect.Ticks, Particles: true, Icon: true}
}

func (e *Entity) tickEffects() {
	for i, effect := range e.Effects {
		if e.apply(effect); effect.Ticks > 0 {
			e.Effects[i].Ticks--
		}
	}
	e.endEffects(func(effect Effect) bool { return effect.Ticks == 0 })
}

// apply does what an effect does by itself. Others are looked up where they matter.
func (e *Entity) apply(effect Effect) {
	every := func(ticks int) bool { return e.age%max(ticks>>effect.Amplifier, 1) == 0 }
	level, doubled := effect.Amplifier+1, float32(int(1)<<min(effect.Amplifier, 20))
	switch name := effect.Name; {
	case name == "regeneration" && every(50):
		e.heal(1)
	case name == "poison" && every(25) && e.Health > 1:
		e.Hurt("magic", 1, nil)
	case name == "wither" && every(40):
		e.Hurt("wither", 1, nil)
	case name == "instant_health":
		e.heal(4 * doubled)
	case name == "instant_damage":
		e.Hurt("magic", 6*doubled, nil)
	case e.Player == nil:
	case name == "hunger":
		e.Player.exhaust(0.005 * float32(level))
	case name == "saturation":
		e.Player.feed(gamedata.Food{Points: level, Saturation: float32(2 * level)})
	}
}
