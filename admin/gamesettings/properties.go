package gamesettings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// movedKey is a key of server.properties that 1.21.9 turned into a game rule.
type movedKey struct {
	key string
	// firstRule is the rule's name in 1.21.9 and 1.21.10, and rule its name since.
	firstRule, rule string
}

var movedKeys = []movedKey{
	{"pvp", "pvp", "pvp"},
	{"allow-nether", "allowEnteringNetherUsingPortals", "allow_entering_nether_using_portals"},
	{"spawn-monsters", "spawnMonsters", "spawn_monsters"},
	{"enable-command-block", "commandBlocksEnabled", "command_blocks_work"},
}

func (m movedKey) ruleOn(s Server) string {
	if s.from(1, 21, 11) {
		return m.rule
	}
	return m.firstRule
}

// newWorldKeys are read only when a world is created.
var newWorldKeys = []string{"level-seed", "level-type", "generator-settings", "generate-structures", "initial-enabled-packs", "initial-disabled-packs"}

// OfProperties returns the caveats of a change of server.properties.
// worldExists tells that the world which it now names has been created.
func (s Server) OfProperties(before, after properties.File, worldExists bool) (caveats []Caveat) {
	changed := func(key string) (value string, ok bool) {
		value = strings.TrimSpace(after.String(key, ""))
		return value, value != "" && value != strings.TrimSpace(before.String(key, ""))
	}
	if value, ok := changed("difficulty"); ok && s.isPaper() && worldExists {
		caveats = append(caveats, Caveat{
			Effect:   fmt.Sprintf("On %s, difficulty= does nothing to a world that exists, even after a restart. To change it, run:", s.Flavour),
			Commands: s.everywhere("difficulty " + difficultyName(value)),
		})
	}
	for _, moved := range movedKeys {
		if value, ok := changed(moved.key); ok && s.from(1, 21, 9) {
			caveats = append(caveats, Caveat{
				Effect:   fmt.Sprintf("Release %s has no %s key, so that line does nothing. It is a game rule; run:", s.Release, moved.key),
				Commands: s.everywhere(fmt.Sprintf("gamerule %s %t", moved.ruleOn(s), strings.EqualFold(value, "true"))),
			})
		}
	}
	if unread := slices.DeleteFunc(slices.Clone(newWorldKeys), func(key string) bool {
		_, ok := changed(key)
		return !ok
	}); len(unread) > 0 && worldExists {
		caveats = append(caveats, Caveat{Effect: fmt.Sprintf("The world that exists is not changed by %s. To get a new one, also set a new level-name.", strings.Join(unread, " or "))})
	}
	if _, ok := changed("gamemode"); ok && worldExists && after.String("force-gamemode", "") != "true" {
		caveats = append(caveats, Caveat{Effect: "gamemode= applies only to players who have never joined, unless force-gamemode=true."})
	}
	return caveats
}
