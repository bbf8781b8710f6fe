package gamesettings

import (
	"fmt"
	"slices"
	"strings"
)

// OfCommand returns the caveat of a console command that the server understood, if it has one.
// configuredDifficulty is the value in server.properties.
func (s Server) OfCommand(command, configuredDifficulty string) (Caveat, bool) {
	words := commandWords(command)
	dimension := ""
	if len(words) > 4 && words[0] == "execute" && words[1] == "in" && words[3] == "run" {
		dimension, words = words[2], commandWords(strings.Join(words[4:], " "))
	}
	if len(words) < 2 {
		return Caveat{}, false
	}
	name := words[0]
	switch {
	case name == "difficulty" && !s.isPaper() && s.Flavour != "" && words[1] != difficultyName(configuredDifficulty):
		caveat := Caveat{Effect: fmt.Sprintf("This lasts until the next start, which applies server.properties. Set difficulty=%s there to keep it.", words[1])}
		if s.Bukkit {
			caveat.Effect += " It also applies to one world only."
		}
		return caveat, true
	case !s.Bukkit || dimension != "": // Whoever names a dimension knows.
	case name == "difficulty" || name == "gamerule" && len(words) > 2:
		return Caveat{
			Effect:   fmt.Sprintf("On %s this applies to the overworld only; a plugin's worlds keep their own setting too. For the Nether and the End, run:", s.Flavour),
			Commands: inDimensions(strings.Join(words, " "), otherDimensions),
		}, true
	case name == "gamerule":
		return Caveat{Effect: fmt.Sprintf("On %s this is the overworld's value; each other world has its own.", s.Flavour)}, true
	case name == "weather":
		return Caveat{Effect: fmt.Sprintf(`On %s this applies to the overworld only. For a plugin's world, run "execute in DIMENSION run %s".`,
			s.Flavour, strings.Join(words, " "))}, true
	}
	return Caveat{}, false
}

// OfRejected says where a setting is to be found that a command, which the server did not understand, tried to change.
func (s Server) OfRejected(command string) (Caveat, bool) {
	words := commandWords(command)
	isRule := len(words) > 1 && words[0] == "gamerule"
	if isRule {
		words = words[1:]
	}
	if len(words) == 0 {
		return Caveat{}, false
	}
	value := "true"
	if len(words) > 1 && slices.Contains([]string{"false", "off"}, words[1]) {
		value = "false"
	}
	for _, moved := range movedKeys {
		if !slices.Contains([]string{moved.key, moved.firstRule, moved.rule}, words[0]) {
			continue
		}
		if s.before(1, 21, 9) {
			return Caveat{Effect: fmt.Sprintf("On %s this is no game rule: set %s=%s in server.properties, and restart.", s.Release, moved.key, value)}, true
		}
		if rule := moved.ruleOn(s); s.from(1, 21, 9) && (!isRule || words[0] != rule) {
			return Caveat{Effect: fmt.Sprintf("On %s this is the game rule %s:", s.Release, rule), Commands: s.everywhere("gamerule " + rule + " " + value)}, true
		}
	}
	return Caveat{}, false
}

func commandWords(command string) []string {
	return strings.Fields(strings.TrimPrefix(strings.TrimLeft(command, "/ "), "minecraft:"))
}

// difficultyName reads the value of "difficulty", which may be a number, or absent.
func difficultyName(value string) string {
	switch value = strings.TrimSpace(value); value {
	case "0":
		return "peaceful"
	case "1", "":
		return "easy"
	case "2":
		return "normal"
	case "3":
		return "hard"
	}
	return value
}

// MayHaveCaveat is false for a command that has none on any server, which spares finding out what the server is.
func MayHaveCaveat(command string) bool {
	return slices.ContainsFunc([]string{"difficulty", "gamerule", "weather", "pvp"}, func(word string) bool { return strings.Contains(command, word) })
}
