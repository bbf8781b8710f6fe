package command

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/roster"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

func parseList(p *parser) action {
	withIDs := p.Accept("uuids")
	return func(s *source) error {
		var names []string
		for _, player := range s.Game.Players {
			if names = append(names, player.Name); withIDs {
				names[len(names)-1] += " (" + player.UUID.String() + ")"
			}
		}
		return s.answer("commands.list.players", "There are %s of a max of %s players online: %s",
			len(names), s.Game.Settings.MaxPlayers, strings.Join(names, ", "))
	}
}

// profiles reads a name, which need not be online, or a selector. The action
// calls change for each, and fails if any of them does.
func (p *parser) profiles(change func(*source, roster.Entry) error) action {
	if strings.HasPrefix(p.Peek(), "@") {
		return p.targets(syntax.Players).on(func(s *source, found []*game.Entity) (err error) {
			for _, e := range found {
				if failure := change(s, roster.Entry{ID: e.UUID, Name: e.Name}); failure != nil {
					err = failure
				}
			}
			return err
		})
	}
	name, _ := p.Word()
	return func(s *source) error {
		if known, cached := s.Game.Roster.Cache.FindName(name); cached {
			return change(s, roster.Entry{ID: known.ID, Name: known.Name})
		}
		if s.Game.Settings.OnlineMode || name == "" || len(name) > 16 {
			return lang.New("argument.player.unknown", "That player does not exist")
		}
		// As in the game, a name that has never joined is lower-cased, so its offline UUID may be wrong.
		guess := join.OfflineProfile(strings.ToLower(name))
		return change(s, roster.Entry{ID: guess.UUID, Name: guess.Name})
	}
}

func parseOp(p *parser) action {
	return p.profiles(func(s *source, who roster.Entry) error {
		if s.Game.Roster.Operators.Has(who.ID) {
			return lang.New("commands.op.failed", "Nothing changed. The player already is an operator")
		}
		who.Level, who.BypassesPlayerLimit = owner, new(false)
		s.saved(s.Game.Roster.Operators.Put(who))
		s.announcePermissions(who)
		return s.report("commands.op.success", "Made %s a server operator", who.Name)
	})
}

func parseDeop(p *parser) action {
	return p.profiles(func(s *source, who roster.Entry) error {
		if !s.Game.Roster.Operators.Has(who.ID) {
			return lang.New("commands.deop.failed", "Nothing changed. The player is not an operator")
		}
		s.saved(s.Game.Roster.Operators.Remove(who.ID))
		s.announcePermissions(who)
		defer s.Game.EnforceWhitelist()
		return s.report("commands.deop.success", "Made %s no longer a server operator", who.Name)
	})
}

func (s *source) announcePermissions(who roster.Entry) {
	if player := s.Game.PlayerByID(who.ID); player != nil {
		player.AnnouncePermissions()
	}
}

// saved logs a failure to write a list. As in the game, the change holds all the same.
func (s *source) saved(err error) {
	if err != nil {
		s.Game.Log.Warn("Could not save the list after changing a user: %v", err)
	}
}

func parseKick(p *parser) action {
	who, reason := p.targets(syntax.Players), lang.New("multiplayer.disconnect.kicked", "Kicked by an operator")
	if p.More() {
		reason = lang.Literal(p.message())
	}
	return who.on(func(s *source, found []*game.Entity) (err error) {
		for _, e := range found {
			err = s.report("commands.kick.success", "Kicked %s: %s", e.Name, reason)
			e.Player.Disconnect(reason)
		}
		return err
	})
}

func parseBan(p *parser) action {
	reason := "Banned by an operator."
	ban := p.profiles(func(s *source, who roster.Entry) error {
		if s.Game.Roster.Bans.Has(who.ID) {
			return lang.New("commands.ban.failed", "Nothing changed. The player is already banned")
		}
		who.Created, who.Source, who.Expires, who.Reason = roster.Date(time.Now()), s.name, "forever", reason
		s.saved(s.Game.Roster.Bans.Put(who))
		if player := s.Game.PlayerByID(who.ID); player != nil {
			defer player.Disconnect(lang.New("multiplayer.disconnect.banned", "You are banned from this server"))
		}
		return s.report("commands.ban.success", "Banned %s: %s", who.Name, reason)
	})
	if p.More() {
		reason = p.message()
	}
	return ban
}

func parsePardon(p *parser) action {
	return p.profiles(func(s *source, who roster.Entry) error {
		if !s.Game.Roster.Bans.Has(who.ID) {
			return lang.New("commands.pardon.failed", "Nothing changed. The player isn't banned")
		}
		s.saved(s.Game.Roster.Bans.Remove(who.ID))
		return s.report("commands.pardon.success", "Unbanned %s", who.Name)
	})
}

func parseBanList(p *parser) action {
	p.Accept("players")
	return func(s *source) error {
		bans := s.Game.Roster.Bans.Entries
		if len(bans) == 0 {
			return s.answer("commands.banlist.none", "There are no bans")
		}
		s.reply(lang.New("commands.banlist.list", "There are %s ban(s):", len(bans)))
		for _, ban := range bans {
			s.reply(lang.New("commands.banlist.entry", "%s was banned by %s: %s", ban.Name, ban.Source, ban.Reason))
		}
		return nil
	}
}

func parseWhitelist(p *parser) action {
	switch verb := p.Literal("add", "list", "off", "on", "reload", "remove"); verb {
	case "add":
		return p.profiles(addToWhitelist)
	case "remove":
		return p.profiles(removeFromWhitelist)
	case "list":
		return listWhitelist
	case "reload":
		return reloadWhitelist
	default:
		return func(s *source) error { return s.switchWhitelist(verb) }
	}
}

func addToWhitelist(s *source, who roster.Entry) error {
	if s.Game.Roster.Whitelist.Has(who.ID) {
		return lang.New("commands.whitelist.add.failed", "Player is already whitelisted")
	}
	s.saved(s.Game.Roster.Whitelist.Put(who))
	return s.report("commands.whitelist.add.success", "Added %s to the whitelist", who.Name)
}

func removeFromWhitelist(s *source, who roster.Entry) error {
	if !s.Game.Roster.Whitelist.Has(who.ID) {
		return lang.New("commands.whitelist.remove.failed", "Player is not whitelisted")
	}
	s.saved(s.Game.Roster.Whitelist.Remove(who.ID))
	defer s.Game.EnforceWhitelist()
	return s.report("commands.whitelist.remove.success", "Removed %s from the whitelist", who.Name)
}

func listWhitelist(s *source) error {
	var names []string
	for _, entry := range s.Game.Roster.Whitelist.Entries {
		names = append(names, entry.Name)
	}
	if len(names) == 0 {
		return s.answer("commands.whitelist.none", "There are no whitelisted players")
	}
	return s.answer("commands.whitelist.list", "There are %s whitelisted player(s): %s", len(names), strings.Join(names, ", "))
}

func reloadWhitelist(s *source) error {
	if err := s.Game.Roster.Whitelist.Reload(); err != nil {
		s.Game.Log.Warn("Failed to load white-list: %v", err)
	}
	defer s.Game.EnforceWhitelist()
	return s.report("commands.whitelist.reloaded", "Reloaded the whitelist")
}

func (s *source) switchWhitelist(onOrOff string) error {
	on := onOrOff == "on"
	if s.Game.Settings.Whitelist == on {
		return lang.New("commands.whitelist.already"+lang.Title(onOrOff), "Whitelist is already turned "+onOrOff)
	}
	s.Game.Settings.Whitelist = on
	s.Process.SaveSetting("white-list", strconv.FormatBool(on))
	defer s.Game.EnforceWhitelist()
	return s.report(map[bool]string{true: "commands.whitelist.enabled", false: "commands.whitelist.disabled"}[on], "Whitelist is now turned "+onOrOff)
}

func parseTransfer(p *parser) action {
	host, _ := p.Word()
	port := p.OptionalInt(1, math.MaxUint16, 25565)
	return p.optionalTargets(syntax.Players).on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			e.Player.Transfer(host, port)
		}
		return s.reportOn(found, "commands.transfer.success", "Transferring {} to %s:%s", "players", host, port)
	})
}

// parseSandbox is for tests. The game has no such command.
func parseSandbox(p *parser) action {
	switch p.Literal("faults", "food", "reconfigure") {
	case "food":
		who, food := p.targets(syntax.One|syntax.Players), p.Int(0, game.FullFood)
		return who.on(func(s *source, found []*game.Entity) error {
			found[0].Player.Food, found[0].Player.Saturation = food, 0
			return s.answer("", "Set the food level of %s to %s", found[0].Name, food)
		})
	case "reconfigure":
		return p.targets(syntax.One | syntax.Players).on(func(s *source, found []*game.Entity) error {
			found[0].Player.Reconfigure()
			return s.answer("", "Switched player %s to config mode", found[0].Name)
		})
	}
	return func(s *source) error {
		counts := s.Game.Faults.Counts
		s.reply(lang.Literal(fmt.Sprintf("There have been %d corrections and %d kicks; %d actions were ignored",
			counts[game.Correction], counts[game.Kick], counts[game.Ignored])))
		for _, fault := range s.Game.Faults.Kept {
			s.reply(lang.Literal(fault.String()))
		}
		return nil
	}
}
