// Package guard decides which console commands a profile may send.
package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Rules is what one profile may send. The zero value allows nothing.
//
// An entry is a command and any leading arguments, such as "say" or "whitelist add".
// "*" stands for any one word, so alone it covers every command. A last word "$" allows no further arguments.
type Rules struct {
	// Whitelist holds the commands that may be sent.
	Whitelist []string
	// Blacklist holds the commands that may not, whatever Whitelist says.
	Blacklist []string
	// Allow adds to Whitelist. An entry here also lets a sweeping form of its command run unasked.
	Allow []string
	// AskUnlisted puts to the owner what the lists do not allow, instead of refusing it.
	AskUnlisted bool
}

// DefaultWhitelist returns the everyday commands, none of which yields operator rights or runs stored code.
func DefaultWhitelist() []string {
	return []string{
		// Looking.
		"list", "help", "seed", "locate", "data get", "tick query", "datapack list", "banlist",
		"team list", "tag * list", "bossbar list", "bossbar get",
		"version", "ver", "plugins", "pl", "tps", "mspt", "forge tps", "neoforge tps",
		"paper version", "paper mobcaps", "paper playermobcaps", "paper entity list",
		// Looking through CoreProtect, spark and LuckPerms. None of these uploads anything or opens an editor.
		"co lookup", "co l", "co page", "co status", "co help",
		"spark tps", "spark cpu", "spark gc", "spark ping", "spark activity", "spark profiler info", "spark profiler $",
		"spark health show $", "spark health show --memory $", "spark health show --network $",
		"lp info", "lp search", "lp listgroups", "lp listtracks", "lp track * info",
		"lp log recent", "lp log search", "lp log userhistory", "lp log grouphistory", "lp log trackhistory",
		"lp user * info", "lp user * permission info", "lp user * permission check", "lp user * parent info", "lp user * meta info",
		"lp group * info", "lp group * permission info", "lp group * permission check", "lp group * parent info", "lp group * meta info", "lp group * listmembers",
		// Talking.
		"say", "tell", "msg", "w", "me", "tellraw", "title", "playsound", "stopsound", "particle",
		// Moderating.
		"kick", "ban", "ban-ip", "pardon", "pardon-ip",
		"whitelist add", "whitelist remove", "whitelist list", "whitelist reload", "whitelist on",
		// Players.
		"tp", "teleport", "gamemode", "give", "clear", "effect", "enchant", "experience", "xp",
		"spawnpoint", "kill", "attribute", "spreadplayers", "scoreboard players get", "scoreboard players list", "scoreboard objectives list",
		// The world.
		"time", "weather", "difficulty", "gamerule", "setworldspawn", "defaultgamemode", "worldborder", "forceload query",
		"setblock", "fill", "summon", "execute", "save-all", "save-on",
	}
}

// Validate reports the first entry that could never match as its author meant.
func (r Rules) Validate() error {
	for _, entry := range slices.Concat(r.Whitelist, r.Blacklist, r.Allow) {
		words := strings.Fields(dropSlash(entry))
		if len(words) == 0 || words[0] == endOfEntry {
			return errors.New("a command entry is empty")
		}
		if len(words) > maxEntryWords {
			return fmt.Errorf("command entry %q has over %d words", entry, maxEntryWords)
		}
		if strings.Contains(words[0], ",") {
			return fmt.Errorf("command entry %q holds a comma; write a list, such as [list, say]", entry)
		}
		for _, word := range words {
			if word != "*" && strings.Contains(word, "*") {
				return fmt.Errorf("in command entry %q, * must be a whole word, as in \"data get *\"", entry)
			}
		}
	}
	return nil
}
