package client

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Attributes are those of the bot's attributes that Body.Stats does not hold.
type Attributes struct {
	BlockReach, EntityReach                      float64
	MiningEfficiency, BreakSpeed, SubmergedSpeed float64
	MaxHealth                                    float64
}

func defaultAttributes() Attributes {
	return Attributes{BlockReach: 4.5, EntityReach: 3, BreakSpeed: 1, SubmergedSpeed: 0.2, MaxHealth: FullHealth}
}

// bounded keeps a number from the server within the game's own range, whatever it is.
func bounded(value, low, high float64) float64 {
	if !(value > low) {
		return low
	}
	return min(value, high)
}

// handleSelf applies the packets about the bot's own player.
func (c *Client) handleSelf(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.Respawn:
		c.respawn(packet)
	case *proto.SetHealth:
		c.Health, c.Food = float32(bounded(float64(packet.Health), 0, 1024)), packet.Food
		if c.sent.firstMove == firstMoveAwaited {
			c.sent.firstMove = firstMoveDue
		}
		if packet.Health <= 0 {
			c.die("")
		}
	case *proto.PlayerCombatKill:
		c.die(packet.Message.String())
	case *proto.SetExperience:
		c.Level = packet.Level
	case *proto.PlayerAbilities:
		c.MayFly, c.Body.Flying, c.sent.flying = packet.MayFly, packet.Flying, packet.Flying
		c.Body.Stats.FlySpeed = bounded(float64(packet.FlyingSpeed), 0, 1)
	case *proto.UpdateAttributes:
		for _, attribute := range packet.Attributes {
			c.setAttribute(attribute)
		}
	case *proto.UpdateMobEffect:
		c.addEffect(packet)
	case *proto.RemoveMobEffect:
		c.Effects = c.effectsWithout(c.Data.Effects.Name(packet.Effect))
	case *proto.AwardStats:
		c.probes.answered = min(c.probes.answered+1, c.probes.asked)
	default:
		return c.handleMotion(packet)
	}
	return true
}

func (c *Client) setAttribute(attribute proto.Attribute) {
	set := func(field *float64, low, high float64) { *field = bounded(attribute.Value("sprinting"), low, high) }
	switch stats, own := &c.Body.Stats, &c.Attributes; c.Data.Attributes.Name(attribute.ID) {
	case "movement_speed":
		set(&stats.Speed, 0, 1024)
	case "jump_strength":
		set(&stats.JumpStrength, 0, 32)
	case "gravity":
		set(&stats.Gravity, -1, 1)
	case "step_height":
		set(&stats.StepHeight, 0, 10)
	case "safe_fall_distance":
		set(&stats.SafeFallDistance, -1024, 1024)
	case "scale":
		set(&stats.Scale, 0.0625, 16)
	case "sneaking_speed":
		set(&stats.SneakingSpeed, 0, 1)
	case "movement_efficiency":
		set(&stats.MovementEfficiency, 0, 1)
	case "water_movement_efficiency":
		set(&stats.WaterMovementEfficiency, 0, 1)
	case "block_interaction_range":
		set(&own.BlockReach, 0, 64)
	case "entity_interaction_range":
		set(&own.EntityReach, 0, 64)
	case "mining_efficiency":
		set(&own.MiningEfficiency, 0, 1024)
	case "block_break_speed":
		set(&own.BreakSpeed, 1e-9, 1024) // To a Digger, zero means the default.
	case "submerged_mining_speed":
		set(&own.SubmergedSpeed, 1e-9, 20)
	case "max_health":
		set(&own.MaxHealth, 1, 1024)
	}
}

func (c *Client) addEffect(packet *proto.UpdateMobEffect) {
	effect := Effect{Name: c.Data.Effects.Name(packet.Effect), Level: packet.Amplifier&0xFF + 1, Until: -1}
	if packet.Ticks >= 0 {
		effect.Until = c.Now + int64(packet.Ticks)
	}
	if effect.Name != "" {
		c.Effects = append(c.effectsWithout(effect.Name), effect)
	}
}

// effectsWithout returns a new slice, as snapshots share the old one.
func (c *Client) effectsWithout(name string) []Effect {
	return slices.DeleteFunc(slices.Clone(c.Effects), func(e Effect) bool { return e.Name == name })
}

// refreshStats passes on to the body what else bears on its movement.
func (c *Client) refreshStats() {
	stats := &c.Body.Stats
	stats.JumpBoost, stats.Levitation = c.EffectLevel("jump_boost"), c.EffectLevel("levitation")
	stats.SlowFalling, stats.DolphinsGrace = c.EffectLevel("slow_falling") > 0, c.EffectLevel("dolphins_grace") > 0
	stats.Blindness, stats.Weaving = c.EffectLevel("blindness") > 0, c.EffectLevel("weaving") > 0
	stats.Hungry, stats.Spectator = c.Food <= 6 && !c.MayFly, c.GameMode == Spectator
	stats.LeatherBoots = c.Data.Item(c.Inventory.Equipped(gamedata.Feet).Item).Name == "leather_boots"
}

func (c *Client) ownData(data *proto.SetEntityData) {
	if data.Flags != nil {
		c.OnFire = *data.Flags&proto.OnFire != 0
	}
	if data.Air != nil {
		c.Air = *data.Air
	}
	if data.Pose != nil {
		c.Sleeping = *data.Pose == proto.PoseSleeping
	}
	if data.Using != nil {
		c.UsingItem = *data.Using&1 != 0
	}
}

// hurt notes damage. Of a run of it, such as burning, only the start is an event.
func (c *Client) hurt(damage *proto.DamageEvent) {
	const runTicks = 60
	if last := c.LastHurt; last.At == 0 || c.Now-last.At > runTicks || last.By != damage.Cause {
		cause := c.Registries.Name("damage_type", damage.Type)
		if attacker, known := c.Entity(damage.Cause); known && attacker.Name != "" {
			cause = fmt.Sprintf("player %q", attacker.Name)
		} else if known {
			cause = attacker.Type.Name
		}
		c.Events.Note("hurt by " + cause)
	}
	c.LastHurt = Hurt{At: c.Now, By: damage.Cause}
}
