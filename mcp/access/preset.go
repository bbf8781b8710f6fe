package access

// Family is the half of the product that a tool belongs to.
type Family int

const (
	// AdminTools act on the server's process, console and files. Extensions count among them.
	AdminTools Family = iota
	// BotTools act in the game, through a bot.
	BotTools
)

// Toolset groups the tools of a family that a preset takes or leaves together.
// No preset grants a tool that states none.
type Toolset string

// The toolsets of the admin tools.
const (
	// Monitoring shows how the server is doing, and Players who plays on it. Neither reveals a setting or the world's contents.
	Monitoring Toolset = "monitoring"
	Players    Toolset = "players"
	Console    Toolset = "console"
	Files      Toolset = "files"
	Plugins    Toolset = "plugins"
	Backups    Toolset = "backups"
	World      Toolset = "world"
	Jobs       Toolset = "jobs"
	Audit      Toolset = "audit"
	Schedule   Toolset = "schedule"
	// Extensions are the tools that the owner adds, in the configuration or in Go.
	Extensions Toolset = "extensions"
)

// The toolsets of the bot tools.
const (
	// BotBasics are enough to see, to talk and to run scripts.
	BotBasics Toolset = "bot basics"
	// BotActions sense and change the world one step or task at a time.
	BotActions Toolset = "bot actions"
	// BotRoutes plan over land that may be out of the bot's sight.
	BotRoutes Toolset = "bot routes"
	// BotFleet adds and removes bots.
	BotFleet Toolset = "bot fleet"
)

// Tool is what a policy needs to know of a tool.
type Tool struct {
	Name     string
	Family   Family
	Toolset  Toolset
	ReadOnly bool
}

// Preset is a named query over the tools.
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

// Grants reports whether the preset holds the tool. The empty preset holds none.
func (p Preset) Grants(tool Tool) bool {
	if tool.Toolset == "" {
		return false
	}
	switch p {
	case Observer:
		return tool.ReadOnly && (tool.Toolset == Monitoring || tool.Toolset == Players)
	case Admin:
		return tool.Family == AdminTools
	case Player:
		return tool.Family == BotTools
	case Companion:
		return tool.Toolset == BotBasics
	}
	return p == Owner
}
