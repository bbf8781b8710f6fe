// Package access says what the holder of a token may do.
package access

import (
	"strings"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/admin/logs"
)

// Profile is the rights of one token. It never changes; a reload makes new ones.
type Profile struct {
	Name string
	// Preset is empty when Tools alone decides.
	Preset Preset
	// Tools adds (true) or removes (false) tools by canonical name. A key that
	// ends in * covers every name that starts so; the longest match wins.
	Tools map[string]bool

	// CallsPerMinute is the rate limit, and the largest burst; 0 means none.
	CallsPerMinute int

	// Commands allows nothing unless the profile has server_command.
	Commands guard.Rules
	Files    files.Rules
	Logs     logs.Rules
	Bots     BotRules
}

// BotRules limits what a profile does through bots.
type BotRules struct {
	// Names, unless empty, are the only bots that the profile may use or spawn.
	Names []string
	// AttackPlayers lets its bots hit players.
	AttackPlayers bool
	// SightOnly limits its senses to what the bot has had in sight.
	SightOnly bool
}

// Grants reports whether the profile may list and call the tool.
func (p *Profile) Grants(tool string, family Family) bool {
	if granted, set := p.setting(tool); set {
		return granted
	}
	return p.Preset.Grants(tool, family)
}

// GrantsInScripts reports whether the profile's scripts may use the tool. A
// companion acts only through scripts, so there it has every bot tool that the
// profile does not turn off, except those that add or remove bots, and
// find_path, which would tell of land that is out of sight.
func (p *Profile) GrantsInScripts(tool string, family Family) bool {
	if family != BotTools {
		return false
	}
	if _, set := p.setting(tool); !set && p.Preset == Companion {
		return tool != "spawn_bot" && tool != "remove_bot" && tool != "find_path"
	}
	return p.Grants(tool, family)
}

func (p *Profile) setting(tool string) (granted, set bool) {
	if granted, set = p.Tools[tool]; set {
		return granted, true
	}
	longest := -1
	for pattern, value := range p.Tools {
		if prefix, wild := strings.CutSuffix(pattern, "*"); wild && len(prefix) > longest && strings.HasPrefix(tool, prefix) {
			longest, granted = len(prefix), value
		}
	}
	return granted, longest >= 0
}

// TurnsOff reports whether the profile removes the tool by name, rather than merely lacking it.
func (p *Profile) TurnsOff(tool string) bool {
	granted, set := p.setting(tool)
	return set && !granted
}
