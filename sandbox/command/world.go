package command

import (
	"slices"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// The first protocols with game rules in snake_case, and with clocks in place of the time of day.
const (
	firstSnakeRuleProtocol = 774
	firstClockProtocol     = 775
)

const clock = "minecraft:overworld"

func parseTime(p *parser) action {
	clocks := p.game.Data.Protocol >= firstClockProtocol
	verb := p.Literal("add", "query", "set")
	if verb == "query" {
		return p.queryTime(clocks)
	}
	marker := p.Peek()
	ticks, named := map[string]int{"day": 1000, "noon": 6000, "night": 13000, "midnight": 18000}[marker]
	if named = named && verb == "set" && p.Accept(marker); !named {
		ticks = p.Ticks()
	}
	return func(s *source) error {
		now, then := s.Game.Time(), int64(ticks)
		if verb == "add" {
			then += now
		} else if named && clocks {
			then = now + (then-now%game.DayTicks+game.DayTicks)%game.DayTicks
		}
		switch s.Game.SetTime(then); {
		case !clocks:
			return s.report("commands.time.set", "Set the time to %s", then%game.DayTicks)
		case named:
			return s.report("commands.time.set.time_marker", "Set %s to time marker %s", clock, "minecraft:"+marker)
		}
		return s.report("commands.time.set.absolute", "Set %s to %s tick(s)", clock, then)
	}
}

func (p *parser) queryTime(clocks bool) action {
	what := p.Literal("day", "gametime", map[bool]string{true: "time", false: "daytime"}[clocks])
	return func(s *source) error {
		now := s.Game.Time()
		switch {
		case !clocks:
			values := map[string]int64{"day": now / game.DayTicks, "daytime": now % game.DayTicks, "gametime": s.Game.Age}
			return s.answer("commands.time.query", "The time is %s", values[what])
		case what == "gametime":
			return s.answer("commands.time.query.gametime", "The game time is %s tick(s)", s.Game.Age)
		case what == "day":
			return s.answer("commands.time.query.timeline", "Timeline %s is at %s tick(s)", "minecraft:day", now%game.DayTicks)
		}
		return s.answer("commands.time.query.absolute", "Clock %s is at %s tick(s)", clock, now)
	}
}

// parseWeather accepts a duration, but the weather lasts until it is changed again.
func parseWeather(p *parser) action {
	names := []string{game.Clear: "clear", game.Rain: "rain", game.Thunder: "thunder"}
	name := p.Literal(names...)
	if p.More() {
		p.Ticks()
	}
	return func(s *source) error {
		weather := game.Weather(slices.Index(names, name))
		s.Game.SetWeather(weather)
		return s.report("commands.weather.set."+name, "Set the weather to "+[...]string{"clear", "rain", "rain & thunder"}[weather])
	}
}

func parseDifficulty(p *parser) action {
	names := settings.Difficulties()
	if !p.More() {
		return func(s *source) error {
			return s.answer("commands.difficulty.query", "The difficulty is %s", lang.Title(names[s.Game.Settings.Difficulty]))
		}
	}
	name := p.Literal(names...)
	return func(s *source) error {
		if names[s.Game.Settings.Difficulty] == name {
			return lang.New("commands.difficulty.failure", "The difficulty did not change; it is already set to %s", name)
		}
		s.Game.SetDifficulty(slices.Index(names, name))
		return s.report("commands.difficulty.success", "The difficulty has been set to %s", lang.Title(name))
	}
}

func parseGameRule(p *parser) action {
	rules := &p.game.Rules
	values := []*bool{&rules.AdvanceTime, &rules.SpawnMobs, &rules.KeepInventory, &rules.NaturalRegeneration}
	names := []string{"doDaylightCycle", "doMobSpawning", "keepInventory", "naturalRegeneration"}
	if p.game.Data.Protocol >= firstSnakeRuleProtocol {
		names = []string{"advance_time", "spawn_mobs", "keep_inventory", "natural_health_regeneration"}
	}
	name := p.Literal(names...)
	changes := p.More()
	on := changes && p.Bool()
	return func(s *source) error {
		value := values[slices.Index(names, name)]
		if !changes {
			return s.answer("commands.gamerule.query", "Gamerule %s is currently set to: %s", name, *value)
		}
		*value = on
		return s.report("commands.gamerule.set", "Gamerule %s is now set to: %s", name, strconv.FormatBool(on))
	}
}

func parseSeed(*parser) action {
	return func(s *source) error {
		return s.answer("commands.seed.success", "Seed: %s", "["+strconv.FormatInt(s.Game.Settings.Seed, 10)+"]")
	}
}

func (p *parser) optionalBlockPosition() syntax.Coordinates {
	if p.More() {
		return p.BlockPosition()
	}
	return syntax.Here()
}

func parseSetWorldSpawn(p *parser) action {
	at := p.optionalBlockPosition()
	return func(s *source) error {
		pos, err := s.blockAt(at)
		if err != nil {
			return err
		}
		if s.level != s.Game.Overworld() {
			return lang.New("commands.setworldspawn.failure.not_overworld", "Can only set the world spawn for overworld")
		}
		s.Game.SetSpawn(pos)
		return s.report("commands.setworldspawn.success", "Set the world spawn point to %s, %s, %s [%s]", pos.X, pos.Y, pos.Z, "0.0")
	}
}

func parseSpawnPoint(p *parser) action {
	who, at := p.optionalTargets(syntax.Players), p.optionalBlockPosition()
	return who.on(func(s *source, found []*game.Entity) error {
		pos, err := s.blockAt(at)
		if err != nil {
			return err
		}
		for _, e := range found {
			e.Player.Home = &game.Home{GlobalPos: proto.GlobalPos{Dimension: s.level.Name, Pos: pos}, Forced: true}
		}
		return s.reportOn(found, "commands.spawnpoint.success", "Set spawn point to %s, %s, %s [%s] in %s for {}", "players",
			pos.X, pos.Y, pos.Z, "0.0", "minecraft:"+s.level.Name)
	})
}
