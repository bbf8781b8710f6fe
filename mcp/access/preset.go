package access

import "slices"

// Family is the half of the product that a tool belongs to.
type Family int

const (
	// AdminTools act on the server's process, console and files. Extensions count among them.
	AdminTools Family = iota
	// BotTools act in the game, through a bot.
	BotTools
)

// Preset is a named set of tools.
type Preset string

// The presets.
const (
	Observer  Preset = "observer"
	Admin     Preset = "admin"
	Player    Preset = "player"
	Companion Preset = "companion"
	Owner     Preset = "owner"
)

// Presets lists every preset.
var Presets = []Preset{Observer, Admin, Player, Companion, Owner}

var (
	observerTools  = []string{"server_status", "server_logs", "server_diagnose", "players_list", "player_get"}
	companionTools = []string{
		"list_bots", "select_bot", "look", "observe", "api_reference", "run_code",
		"script_status", "stop", "send_chat", "read_chat", "list_inventory",
	}
)

// Grants reports whether the preset holds the tool. The empty preset holds none.
func (p Preset) Grants(tool string, family Family) bool {
	switch p {
	case Observer:
		return slices.Contains(observerTools, tool)
	case Admin:
		return family == AdminTools
	case Player:
		return family == BotTools
	case Companion:
		return slices.Contains(companionTools, tool)
	}
	return p == Owner
}
