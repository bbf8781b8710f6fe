package bothost

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/properties"
)

// Explain adds what the owner can do about a failed join.
func (h *Host) Explain(name string, err error) error {
	if refusal, ok := errors.AsType[advice](err); ok {
		return refusal
	}
	if remedy := h.remedy(name, err); remedy != "" {
		return fmt.Errorf("%w; %s", err, remedy)
	}
	return err
}

func (h *Host) remedy(name string, err error) string {
	switch {
	case errors.Is(err, join.ErrUnknownRelease):
		return "update mcsteward, or set bots.tryUnknownRelease: true to try anyway"
	case errors.Is(err, join.ErrTransferRefused):
		return "to allow it, add the host to bots.transferHosts"
	case h.connectionOf(name).transferred:
		return "" // Our settings say nothing of another server.
	}
	switch join.CauseOf(err) {
	case join.Banned:
		return fmt.Sprintf(`a ban is the owner's to lift, with "pardon %s" or, for the address that bots come from, "pardon-ip"`, name)
	case join.Full:
		return "each bot takes a player's slot, so remove another bot, wait for a player to leave, or raise max-players in server.properties"
	case join.NotWhitelisted:
		h.whitelist.refused()
		return "if this persists, a plugin keeps a whitelist of its own, on which the bot needs the UUID " + join.OfflineProfile(name).UUID.String()
	case join.Unverified:
		return "vouching is on, but the server did not ask mcsteward: take any -Dminecraft.api.* option or authlib-injector " +
			"out of its start command, and name that session server in bots.sessionServer instead"
	case join.NeedsProxy:
		return "the bot takes the forwarding settings from " + strings.Join([]string{paperFile, spigotFile, fabricFile, forgeFile}, ", ") +
			" and " + bungeeGuardFile + ", and the server accepted none; if they have changed, restart it"
	}
	return ""
}

// SpawnProtection returns the radius within which the game's own rule keeps a bot from changing blocks, or 0.
func (h *Host) SpawnProtection(name string) int {
	if h.connectionOf(name).transferred || !h.config.Players.SpawnProtectionBinds(name) {
		return 0
	}
	settings, _ := properties.LoadServer(h.config.Folder.Dir()) // Unreadable, it has the defaults.
	radius, _ := settings.Int("spawn-protection", 16)
	return max(radius, 0)
}

// ExplainRefusal names spawn protection where the game's own rule would apply it.
func (h *Host) ExplainRefusal(name, dimension string, pos, spawn cube.Pos) string {
	radius, distance := h.SpawnProtection(name), max(pos.X-spawn.X, spawn.X-pos.X, pos.Z-spawn.Z, spawn.Z-pos.Z)
	if gamedata.Bare(dimension) != "overworld" || radius == 0 || distance > radius {
		return ""
	}
	return fmt.Sprintf("spawn protection keeps all but operators from changing blocks within %d of x=%d, z=%d; "+
		"work farther out, or have the owner lower spawn-protection in server.properties", radius, spawn.X, spawn.Z)
}
