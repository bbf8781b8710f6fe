package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/registry"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

func parseTeleport(p *parser) action {
	if p.AtCoordinate() {
		return p.teleportToPoint(targets{})
	}
	who := p.targets(syntax.Entities)
	if p.AtCoordinate() {
		return p.teleportToPoint(who)
	}
	var destination targets
	if p.More() {
		destination = p.targets(syntax.One)
	} else {
		who, destination = targets{}, who
	}
	return who.on(func(s *source, found []*game.Entity) error {
		return destination.on(func(s *source, to []*game.Entity) error {
			for _, e := range found {
				e.Teleport(to[0].Level, to[0].Pos, to[0].Rotation)
			}
			return s.reportOn(found, "commands.teleport.success.entity", "Teleported {} to %s", "entities", to[0].DisplayName())
		})(s)
	})
}

func (p *parser) teleportToPoint(who targets) action {
	at := p.Position()
	yaw, pitch := syntax.Coordinate{Relative: true}, syntax.Coordinate{Relative: true}
	if p.More() {
		yaw, pitch = p.Rotation()
	}
	return who.on(func(s *source, found []*game.Entity) error {
		pos := at.From(s.pos, s.rotation)
		if !inBounds(pos) || s.level.PastEdge(pos.Pos()) {
			return lang.New("commands.teleport.invalidPosition", "Invalid position for teleport")
		}
		for _, e := range found {
			e.Teleport(s.level, pos, cube.Rotation{
				Yaw: float32(yaw.From(float64(e.Rotation.Yaw))), Pitch: float32(min(max(pitch.From(float64(e.Rotation.Pitch)), -90), 90)),
			})
		}
		return s.reportOn(found, "commands.teleport.success.location", "Teleported {} to %s, %s, %s", "entities",
			fmt.Sprintf("%f", pos.X), fmt.Sprintf("%f", pos.Y), fmt.Sprintf("%f", pos.Z))
	})
}

func parseGameMode(p *parser) action {
	name, _ := p.Word()
	mode := proto.GameMode(slices.Index(settings.GameModes(), name))
	if mode < 0 {
		p.FailAt(p.Cursor(), lang.New("argument.gamemode.invalid", "Unknown game mode: %s", name))
	}
	return p.optionalTargets(syntax.Players).on(func(s *source, found []*game.Entity) (err error) {
		title := lang.Title(name) + " Mode"
		for _, e := range found {
			if e.Player.Mode == mode {
				continue
			}
			if e.Player.SetMode(mode); e == s.entity {
				err = s.report("commands.gamemode.success.self", "Set own game mode to %s", title)
				continue
			}
			e.Player.Tell(lang.New("gameMode.changed", "Your game mode has been updated to %s", title).Text())
			err = s.report("commands.gamemode.success.other", "Set %s's game mode to %s", e.Name, title)
		}
		return err
	})
}

func parseKill(p *parser) action {
	return p.optionalTargets(syntax.Entities).on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			e.Kill()
		}
		return s.reportOn(found, "commands.kill.success", "Killed {}", "entities")
	})
}

func parseDamage(p *parser) action {
	who, amount, cause := p.targets(syntax.One), p.Float(), "generic"
	if p.More() {
		kind := p.Resource()
		if cause = kind.Name; registry.DamageType(cause) < 0 {
			p.FailAt(p.Cursor(), lang.New("argument.resource.not_found", "Can't find element '%s' of type '%s'", kind.ID(), "minecraft:damage_type"))
		}
	}
	var attacker *targets
	if p.Accept("by") {
		attacker = new(p.targets(syntax.One))
	}
	return who.on(func(s *source, found []*game.Entity) error {
		hurt := func(s *source, by []*game.Entity) error {
			if amount <= 0 || !found[0].Hurt(cause, float32(amount), by[0]) {
				return lang.New("commands.damage.invulnerable", "Target is invulnerable to the given damage type")
			}
			return s.report("commands.damage.success", "Applied %s damage to %s", lang.Double(amount), found[0].DisplayName())
		}
		if attacker == nil {
			return hurt(s, []*game.Entity{nil})
		}
		return attacker.on(hurt)(s)
	})
}

func parseSummon(p *parser) action {
	id, _ := p.element(p.game.Data.Entities.Names(), "entity_type")
	at, data := syntax.Here(), nbt.Tag{}
	if p.More() {
		at = p.Position()
	}
	if p.More() {
		data = p.snbt(p.Data())
	}
	return func(s *source) error {
		switch kind, pos := s.Game.Data.Entities.ByID(id), at.From(s.pos, s.rotation); {
		case !inBounds(pos):
			return lang.New("commands.summon.invalidPosition", "Invalid position for summon")
		case kind.Category == gamedata.Player:
			return lang.New("commands.summon.failed", "Unable to summon entity")
		case kind.Category == gamedata.Hostile && s.Game.Peaceful():
			return lang.New("commands.summon.failed.peaceful", "Monsters cannot be summoned in Peaceful difficulty")
		default:
			return s.report("commands.summon.success", "Summoned new %s", s.level.Summon(kind, pos, data).DisplayName())
		}
	}
}

func parseEffect(p *parser) action {
	if p.Literal("clear", "give") == "clear" {
		return p.clearEffect()
	}
	who := p.targets(syntax.Entities)
	_, name := p.element(&p.game.Data.Effects, "mob_effect")
	effect := game.Effect{Name: name, Ticks: game.Endless}
	if !p.Accept("infinite") {
		seconds := p.OptionalInt(1, 1000000, 0)
		// For an effect that acts at once the number is of ticks.
		if effect.Ticks = max(seconds, 1); !strings.HasPrefix(name, "instant_") && name != "saturation" {
			effect.Ticks = cmp.Or(seconds, 30) * game.TicksPerSecond
		}
	}
	if effect.Amplifier = p.OptionalInt(0, 255, 0); p.More() {
		p.Bool()
	}
	return who.on(func(s *source, found []*game.Entity) error {
		if count(found, func(e *game.Entity) bool { return e.AddEffect(effect) }) == 0 {
			return lang.New("commands.effect.give.failed", "Unable to apply this effect (target is either immune to effects, or has something stronger)")
		}
		return s.reportOn(found, "commands.effect.give.success", "Applied effect %s to {}", "targets", lang.Title(name))
	})
}

func (p *parser) clearEffect() action {
	who, name := p.optionalTargets(syntax.Entities), ""
	if p.More() {
		_, name = p.element(&p.game.Data.Effects, "mob_effect")
	}
	return who.on(func(s *source, found []*game.Entity) error {
		switch cleared := count(found, func(e *game.Entity) bool { return e.ClearEffects(name) }); {
		case cleared == 0 && name == "":
			return lang.New("commands.effect.clear.everything.failed", "Target has no effects to remove")
		case cleared == 0:
			return lang.New("commands.effect.clear.specific.failed", "Target doesn't have the requested effect")
		case name == "":
			return s.reportOn(found, "commands.effect.clear.everything.success", "Removed every effect from {}", "targets")
		}
		return s.reportOn(found, "commands.effect.clear.specific.success", "Removed effect %s from {}", "targets", lang.Title(name))
	})
}

// count tries a change on every entity, and returns how many it changed.
func count(entities []*game.Entity, change func(*game.Entity) bool) (n int) {
	for _, e := range entities {
		if change(e) {
			n++
		}
	}
	return n
}
