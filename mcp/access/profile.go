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

	// Ask holds the tools whose every call needs the owner's approval, with keys as in Tools.
	Ask map[string]bool

	// CallsPerMinute is the rate limit, and the largest burst; 0 means none.
	CallsPerMinute int

	// Options holds what the configuration says for each tool that takes options, by canonical name.
	Options map[string]Options

	// LimitsPaths is set if the owner has kept the profile from some files.
	LimitsPaths bool
	// Console is set if the profile may run console commands. Commands allows nothing otherwise.
	Console  bool
	Commands guard.Rules
	Files    files.Rules
	Logs     logs.Rules
	Bots     BotRules
}

// Options is a pointer to a struct whose yaml tags name what a profile can set for one tool.
type Options interface {
	// Apply checks the values, and sets those of the profile's rules that other
	// tools obey too. It is called for every profile, with zero values where the
	// configuration gives none. granted says whether the profile has the tool.
	Apply(profile *Profile, granted bool) error
}

// BotRules limits what a profile does through bots.
type BotRules struct {
	// Names, unless empty, are the only bots that the profile may use or spawn.
	Names []string
	// AttackPlayers lets its bots hit players.
	AttackPlayers bool
	// SightOnly limits its senses to what the bot has had in sight.
	SightOnly bool
	// Commands are slash commands that its bots may send, besides those of its console. They
	// may also send the usual ones for travel, unless NoTravelCommands.
	Commands         []string
	NoTravelCommands bool
}

// Grants reports whether the profile may list and call the tool.
func (p *Profile) Grants(tool Tool) bool {
	if granted, set := p.setting(tool.Name); set {
		return granted
	}
	return p.Preset.Grants(tool)
}

// GrantsInScripts reports whether the profile's scripts may use the tool. A
// companion acts only through scripts, so there it has the bots' actions too,
// unless the profile turns them off.
func (p *Profile) GrantsInScripts(tool Tool) bool {
	if tool.Family != BotTools {
		return false
	}
	if _, set := p.setting(tool.Name); !set && p.Preset == Companion && tool.Toolset == BotActions {
		return true
	}
	return p.Grants(tool)
}

// Asks reports whether every call of the tool needs the owner's approval.
func (p *Profile) Asks(tool string) bool {
	asks, _ := lookUp(p.Ask, tool)
	return asks
}

func (p *Profile) setting(tool string) (granted, set bool) { return lookUp(p.Tools, tool) }

func lookUp(byPattern map[string]bool, tool string) (granted, set bool) {
	if granted, set = byPattern[tool]; set {
		return granted, true
	}
	longest := -1
	for pattern, value := range byPattern {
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

// Controls reports whether the profile may read and end the jobs of the named one: its own, or anyone's for an owner.
func (p *Profile) Controls(jobOwner string) bool { return jobOwner == p.Name || p.Preset == Owner }
