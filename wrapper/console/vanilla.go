package console

import (
	"slices"
	"strings"
)

// vanillaCommands are the game's own commands. Each prints its whole reply
// before it returns, on the thread that runs it.
const vanillaCommands = " advancement attribute ban ban-ip banlist bossbar clear clone damage data datapack defaultgamemode deop dialog" +
	" difficulty effect enchant execute experience fill fillbiome forceload function gamemode gamerule give help item kick kill list" +
	" locate loot me msg op pardon pardon-ip particle place playsound random recipe return ride rotate save-all save-off save-on say" +
	" schedule scoreboard seed setblock setidletimeout setworldspawn spawnpoint spectate spreadplayers stop stopsound stopwatch summon" +
	" tag team teammsg teleport tell tellraw tick time title tm tp transfer trigger w waypoint weather whitelist worldborder xp "

// commandName returns the first word, without a slash or the game's namespace.
func commandName(command string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(command, "/ "), bukkitNamespace), " ")
	return name
}

// IsVanilla reports whether command has the name of one of the game's own.
// Any other belongs to a plugin or mod, which may go on printing at any time.
func IsVanilla(command string) bool {
	return strings.Contains(vanillaCommands, " "+commandName(command)+" ")
}

// isSilent reports whether command may print nothing when it works.
func isSilent(command string) bool {
	return slices.Contains([]string{"tellraw", "execute"}, commandName(command))
}

func printsData(command string) bool {
	return strings.Contains(strings.Join(strings.Fields(strings.ToLower(command)), " "), "data get ")
}

// isRejection reports whether line is the server's complaint that it could not parse command.
func isRejection(line, command string) bool {
	if echo, ok := strings.CutSuffix(line, SyntaxMark); ok {
		// The game repeats the end of the command. "say" may print the mark too, but after a speaker.
		return strings.HasSuffix(strings.TrimSpace(command), strings.TrimSpace(strings.TrimPrefix(echo, "..."))) || !strings.Contains(command, SyntaxMark)
	}
	return strings.HasPrefix(line, `Unknown command. Type "`) || // Spigot
		line == "This command does not exist." || // Velocity
		line == "Command not found" // BungeeCord
}
