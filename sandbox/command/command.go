// Package command runs the sandbox's commands, in vanilla's syntax and wording.
// As in the game, a command is parsed whole before any of it takes effect.
package command

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// The operator levels that commands need.
const (
	anyone     = 0
	gamemaster = 2
	admin      = 3
	owner      = 4
)

// action is a parsed command. Its error is shown to whoever gave the command.
type action func(*source) error

type definition struct {
	// names is the command's name and its aliases, with spaces between.
	names string
	level int
	parse func(*parser) action
}

func definitions() []definition {
	return []definition{
		{"ban", admin, parseBan}, {"banlist", admin, parseBanList}, {"clear", gamemaster, parseClear},
		{"damage", gamemaster, parseDamage}, {"data", gamemaster, parseData}, {"deop", admin, parseDeop},
		{"difficulty", gamemaster, parseDifficulty}, {"effect", gamemaster, parseEffect}, {"enchant", gamemaster, parseEnchant},
		{"execute", gamemaster, parseExecute}, {"fill", gamemaster, parseFill}, {"gamemode", gamemaster, parseGameMode},
		{"gamerule", gamemaster, parseGameRule}, {"give", gamemaster, parseGive}, {"help", anyone, parseHelp},
		{"item", gamemaster, parseItem}, {"kick", admin, parseKick}, {"kill", gamemaster, parseKill},
		{"list", anyone, parseList}, {"me", anyone, parseMe}, {"msg tell w", anyone, parseMessage},
		{"op", admin, parseOp}, {"pardon", admin, parsePardon}, {"sandbox", owner, parseSandbox},
		{"save-all", owner, parseSaveAll}, {"save-off", owner, parseSaveOff}, {"save-on", owner, parseSaveOn},
		{"say", gamemaster, parseSay}, {"scoreboard", gamemaster, parseScoreboard}, {"seed", gamemaster, parseSeed},
		{"setblock", gamemaster, parseSetBlock}, {"setworldspawn", gamemaster, parseSetWorldSpawn},
		{"spawnpoint", gamemaster, parseSpawnPoint}, {"stop", owner, parseStop}, {"summon", gamemaster, parseSummon},
		{"teleport tp", gamemaster, parseTeleport}, {"tellraw", gamemaster, parseTellRaw}, {"tick", admin, parseTick},
		{"time", gamemaster, parseTime}, {"transfer", admin, parseTransfer}, {"weather", gamemaster, parseWeather},
		{"dialog", gamemaster, parseDialog}, {"experience xp", gamemaster, parseExperience},
		{"whitelist", admin, parseWhitelist}, {"worldborder", gamemaster, parseWorldBorder},
	}
}

// Process is what commands need of the program around the game.
type Process interface {
	// Stop asks for a shutdown, and returns at once.
	Stop()
	// TickTimes returns how long the last hundred ticks took.
	TickTimes() []time.Duration
	// SaveSetting changes a key of server.properties.
	SaveSetting(key, value string)
}

// Dispatcher runs commands. Its caller serialises access to the game.
type Dispatcher struct {
	Game    *game.Game
	Process Process
}

// Console runs a line typed at the console, logs the replies and returns them.
func (d Dispatcher) Console(line string) []string { return d.remote("Server", true, line) }

// RCON runs a line for a remote console, whose replies are not logged.
func (d Dispatcher) RCON(line string) []string { return d.remote("Rcon", false, line) }

func (d Dispatcher) remote(name string, logged bool, line string) (replies []string) {
	s := &source{Dispatcher: d, name: name, level: d.Game.Overworld(), pos: d.Game.Spawn.Vec(), console: logged}
	s.reply = func(message lang.Message) {
		text := message.Console(d.Game.Data.Protocol)
		if replies = append(replies, text); logged {
			d.Game.Print(text)
		}
	}
	s.run(strings.TrimPrefix(line, "/"), owner)
	return replies
}

// Player runs a player's command.
func (d Dispatcher) Player(p *game.Player, line string) {
	s := &source{
		Dispatcher: d, name: p.Name, entity: p.Entity, typist: p, level: p.Level, pos: p.Pos, rotation: p.Rotation,
		reply: func(message lang.Message) { p.Tell(message.Text()) },
	}
	s.run(line, p.PermissionLevel())
}

// source is who a command runs as, and where. `execute` makes changed copies.
type source struct {
	Dispatcher
	name     string
	entity   *game.Entity
	level    *game.Level
	pos      cube.Vec
	rotation cube.Rotation

	// reply reaches whoever gave the command: the console, the typist, or else RCON.
	reply   func(lang.Message)
	console bool
	typist  *game.Player
}

func (s *source) run(line string, permission int) {
	p := &parser{Reader: syntax.NewReader(line), game: s.Game, permission: permission}
	act := p.command()
	if fault := p.Finish(); fault != nil {
		s.reply(fault.Message)
		s.reply(lang.Literal(fault.Context()))
		return
	}
	if p.needsSignature && s.typist != nil && s.Game.SecureChat {
		s.Game.Log.Error("Received unsigned command packet from %s, but the command requires signable arguments: %s", s.name, line)
		s.reply(lang.New("chat.disabled.invalid_command_signature", "The command had unexpected or missing command argument signatures."))
		return
	}
	if err := act(s); err != nil {
		message, ok := errors.AsType[lang.Message](err)
		if !ok {
			s.Game.Log.Error("Command exception: /%s: %v", line, err)
			message = lang.New("command.failed", "An unexpected error occurred trying to execute that command")
		}
		s.reply(message)
	}
}

// answer replies to a command that changed nothing.
func (s *source) answer(key, english string, args ...any) error {
	s.reply(lang.New(key, english, args...))
	return nil
}

// report replies to a command that changed something, and tells the operators and the console.
func (s *source) report(key, english string, args ...any) error {
	message := lang.New(key, english, args...)
	s.reply(message)
	for _, p := range s.Game.Players {
		if p != s.typist && p.PermissionLevel() > 0 {
			p.Tell(proto.Translate("chat.type.admin", proto.Plain(s.name), message.Text()))
		}
	}
	if !s.console {
		s.Game.Print("[" + s.name + ": " + message.English + "]")
	}
	return nil
}

// reportOn is report for a message that ends up naming one target, or counting
// several. english has {} where they go, and plural is the noun for a count.
func (s *source) reportOn(targets []*game.Entity, key, english, plural string, args ...any) error {
	before, _, _ := strings.Cut(english, "{}")
	at := strings.Count(before, "%s")
	if len(targets) == 1 {
		return s.report(key+".single", strings.Replace(english, "{}", "%s", 1), slices.Insert(args, at, any(targets[0].DisplayName()))...)
	}
	return s.report(key+".multiple", strings.Replace(english, "{}", "%s "+plural, 1), slices.Insert(args, at, any(len(targets)))...)
}

// parser reads one line, with what the game knows of blocks, items and the like.
type parser struct {
	*syntax.Reader
	game       *game.Game
	permission int
	// needsSignature is set by an argument that a client signs, as it does chat.
	needsSignature bool
	// depth counts the `execute` steps that were read, and forks the branches that have run.
	depth, forks int
}

func (p *parser) command() action {
	name, start := p.Word()
	for _, d := range definitions() {
		if d.level <= p.permission && slices.Contains(strings.Fields(d.names), name) {
			return d.parse(p)
		}
	}
	if start == 0 {
		p.Unknown(start)
	}
	p.Incorrect(start)
	return nil
}

func parseHelp(p *parser) action {
	return func(s *source) error {
		for _, d := range definitions() {
			if d.level <= p.permission {
				s.reply(lang.Literal("/" + strings.ReplaceAll(d.names, " ", ", /")))
			}
		}
		return nil
	}
}
