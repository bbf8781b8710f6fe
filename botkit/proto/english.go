package proto

import (
	"strings"
	"sync"
)

// english returns the wording of the messages that a bot commonly meets, and
// makes a name from the key of any block, item or creature.
func english(key string) (format string, known bool) {
	if format, known = wordings()[key]; known {
		return format, true
	}
	kind, name, found := strings.Cut(key, ".minecraft.")
	if found && !strings.Contains(kind, ".") && !strings.Contains(name, ".") {
		return titled(name), true
	}
	if name, found := strings.CutPrefix(key, "gameMode."); found {
		return titled(name) + " Mode", true
	}
	if cause, found := strings.CutPrefix(key, "death.attack."); found {
		// The variants that name a weapon or a foe begin like the plain one.
		cause, _, _ = strings.Cut(cause, ".")
		if format, known = wordings()["death.attack."+cause]; !known {
			format = "%s died (" + cause + ")"
		}
		return format, true
	}
	return "", false
}

func titled(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, " ")
}

var wordings = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"chat.type.text":                          "<%s> %s",
		"chat.type.emote":                         "* %s %s",
		"chat.type.announcement":                  "[%s] %s",
		"chat.type.admin":                         "[%s: %s]",
		"chat.type.team.text":                     "%s <%s> %s",
		"chat.type.team.sent":                     "-> %s <%s> %s",
		"chat.type.advancement.task":              "%s has made the advancement %s",
		"chat.type.advancement.goal":              "%s has reached the goal %s",
		"chat.type.advancement.challenge":         "%s has completed the challenge %s",
		"chat.square_brackets":                    "[%s]",
		"chat.coordinates":                        "%s, %s, %s",
		"chat.disabled.missingProfileKey":         "Chat disabled due to missing profile public key. Please try reconnecting.",
		"chat.disabled.invalid_command_signature": "The command had unexpected or missing command argument signatures.",

		"commands.message.display.incoming":         "%s whispers to you: %s",
		"commands.message.display.outgoing":         "You whisper to %s: %s",
		"commands.list.players":                     "There are %s of a max of %s players online: %s",
		"commands.give.success.single":              "Gave %s %s to %s",
		"commands.gamemode.success.self":            "Set own game mode to %s",
		"commands.gamemode.success.other":           "Set %s's game mode to %s",
		"commands.teleport.success.entity.single":   "Teleported %s to %s",
		"commands.teleport.success.location.single": "Teleported %s to %s, %s, %s",
		"commands.setblock.success":                 "Changed the block at %s, %s, %s",
		"commands.time.set":                         "Set the time to %s",
		"commands.kill.success.single":              "Killed %s",
		"command.unknown.command":                   "Unknown or incomplete command. See below for error",
		"command.unknown.argument":                  "Incorrect argument for command",
		"command.context.here":                      "<--[HERE]",
		"argument.entity.notfound.entity":           "No entity was found",
		"argument.entity.notfound.player":           "No player was found",
		"gameMode.changed":                          "Your game mode has been updated to %s",

		"multiplayer.player.joined":         "%s joined the game",
		"multiplayer.player.joined.renamed": "%s (formerly known as %s) joined the game",
		"multiplayer.player.left":           "%s left the game",

		"multiplayer.disconnect.authservers_down":        "Authentication servers are down. Please try again later. Sorry!",
		"multiplayer.disconnect.banned":                  "You are banned from this server",
		"multiplayer.disconnect.banned.reason":           "You are banned from this server.\nReason: %s",
		"multiplayer.disconnect.banned.expiration":       "\nYour ban will be removed on %s",
		"multiplayer.disconnect.banned_ip.reason":        "Your IP address is banned from this server.\nReason: %s",
		"multiplayer.disconnect.banned_ip.expiration":    "\nYour ban will be removed on %s",
		"multiplayer.disconnect.chat_validation_failed":  "Chat message validation failure",
		"multiplayer.disconnect.duplicate_login":         "You logged in from another location",
		"multiplayer.disconnect.flying":                  "Flying is not enabled on this server",
		"multiplayer.disconnect.generic":                 "Disconnected",
		"multiplayer.disconnect.idling":                  "You have been idle for too long!",
		"multiplayer.disconnect.illegal_characters":      "Illegal characters in chat",
		"multiplayer.disconnect.incompatible":            "Incompatible client! Please use %s",
		"multiplayer.disconnect.invalid_entity_attacked": "Attempting to attack an invalid entity",
		"multiplayer.disconnect.invalid_player_movement": "Invalid move player packet received",
		"multiplayer.disconnect.kicked":                  "Kicked by an operator",
		"multiplayer.disconnect.name_taken":              "That name is already taken",
		"multiplayer.disconnect.not_whitelisted":         "You are not white-listed on this server!",
		"multiplayer.disconnect.outdated_client":         "Incompatible client! Please use %s",
		"multiplayer.disconnect.outdated_server":         "Incompatible client! Please use %s",
		"multiplayer.disconnect.server_full":             "The server is full!",
		"multiplayer.disconnect.server_shutdown":         "Server closed",
		"multiplayer.disconnect.slow_login":              "Took too long to log in",
		"multiplayer.disconnect.too_many_pending_chats":  "Too many unacknowledged chat messages",
		"multiplayer.disconnect.transfers_disabled":      "Server does not accept transfers",
		"multiplayer.disconnect.unverified_username":     "Failed to verify username!",
		"multiplayer.requiredTexturePrompt.disconnect":   "Server requires a custom resource pack",
		"disconnect.exceeded_packet_rate":                "Kicked for exceeding packet rate limit",
		"disconnect.genericReason":                       "%s",
		"disconnect.spam":                                "Kicked for spamming",
		"disconnect.timeout":                             "Timed out",

		"block.minecraft.bed.no_sleep":     "You can sleep only at night or during thunderstorms",
		"block.minecraft.bed.not_safe":     "You may not rest now; there are monsters nearby",
		"block.minecraft.bed.obstructed":   "This bed is obstructed",
		"block.minecraft.bed.occupied":     "This bed is occupied",
		"block.minecraft.bed.too_far_away": "You may not rest now; the bed is too far away",
		"block.minecraft.set_spawn":        "Respawn point set",
		"build.spawn_protection":           "%s is under spawn protection",
		"build.tooHigh":                    "Height limit for building is %s",
		"sleep.players_sleeping":           "%s/%s players sleeping",
		"sleep.skipping_night":             "Sleeping through this night",

		"container.barrel":        "Barrel",
		"container.blast_furnace": "Blast Furnace",
		"container.chest":         "Chest",
		"container.chestDouble":   "Large Chest",
		"container.crafting":      "Crafting",
		"container.enderchest":    "Ender Chest",
		"container.furnace":       "Furnace",
		"container.isLocked":      "%s is locked!",
		"container.shulkerBox":    "Shulker Box",
		"container.smoker":        "Smoker",

		"death.attack.arrow":            "%s was shot by %s",
		"death.attack.cactus":           "%s was pricked to death",
		"death.attack.drown":            "%s drowned",
		"death.attack.explosion":        "%s blew up",
		"death.attack.explosion.player": "%s was blown up by %s",
		"death.attack.fall":             "%s hit the ground too hard",
		"death.attack.fireball":         "%s was fireballed by %s",
		"death.attack.freeze":           "%s froze to death",
		"death.attack.generic":          "%s died",
		"death.attack.genericKill":      "%s was killed",
		"death.attack.hotFloor":         "%s discovered the floor was lava",
		"death.attack.inFire":           "%s went up in flames",
		"death.attack.inWall":           "%s suffocated in a wall",
		"death.attack.indirectMagic":    "%s was killed by %s using magic",
		"death.attack.lava":             "%s tried to swim in lava",
		"death.attack.lightningBolt":    "%s was struck by lightning",
		"death.attack.magic":            "%s was killed by magic",
		"death.attack.mob":              "%s was slain by %s",
		"death.attack.onFire":           "%s burned to death",
		"death.attack.outOfWorld":       "%s fell out of the world",
		"death.attack.player":           "%s was slain by %s",
		"death.attack.starve":           "%s starved to death",
		"death.attack.trident":          "%s was impaled by %s",
		"death.attack.wither":           "%s withered away",
		"death.fell.accident.generic":   "%s fell from a high place",
		"death.fell.accident.ladder":    "%s fell off a ladder",
	}
})
