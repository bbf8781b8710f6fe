package guard

import (
	"slices"
	"strings"
)

// passingTypes are the entities that despawn or return by themselves, so that clearing them away is everyday work.
var passingTypes = strings.Fields(`item experience_orb arrow spectral_arrow snowball egg fireball small_fireball firework_rocket
	area_effect_cloud tnt tnt_minecart command_block_minecart bat zombie husk drowned skeleton stray bogged creeper spider cave_spider
	enderman endermite silverfish slime magma_cube phantom witch pillager vex blaze ghast zombified_piglin wither_skeleton`)

// isSweeping reports whether a command may kill, empty or displace many players or entities at once.
// before holds the words of any execute ahead of it, which can repeat it for each of many.
func isSweeping(words, before []string) bool {
	args := Arguments(strings.Join(words, " "))[1:]
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	many := "ae"
	switch mainName(words[0]) {
	case "kill", "ban":
	case "clear":
		if len(args) == 3 && args[2] == "0" {
			return false // It only counts.
		}
	case "teleport":
		many = "e" // Gathering the players harms nobody.
	case "effect":
		if len(args) < 3 || !slices.Contains([]string{"instant_damage", "wither"}, bareArgument(args[2])) {
			return false
		}
		args = args[1:]
	default:
		return false
	}
	target := "@s"
	if len(args) > 0 && strings.IndexAny(args[0], "~^") != 0 && (many != "e" || len(args) != 3) {
		target = args[0]
	}
	switch {
	case strings.HasPrefix(target, "*"): // EssentialsX takes * and ** for everyone.
		return many != "e"
	case !strings.HasPrefix(target, "@") || selectsPassingType(target):
		return false
	case selectsMany(target, many):
		return true
	}
	// The target is one at a time, but execute may repeat the command. Only @s is sure to be what it selected.
	onlySelected := strings.HasPrefix(target, "@s") && !slices.Contains(before, "on")
	return slices.ContainsFunc(before, func(word string) bool {
		return selectsMany(word, many) && (!onlySelected || !selectsPassingType(word))
	})
}

// selectsMany reports whether word starts a selector of one of the kinds, such as "ae" for @a and @e, with no limit of one.
func selectsMany(word, kinds string) bool {
	return len(word) >= 2 && word[0] == '@' && strings.Contains(kinds, fold(word[1:2])) && !slices.Contains(selectorOptions(word), "limit=1")
}

func selectsPassingType(selector string) bool {
	return slices.ContainsFunc(selectorOptions(selector), func(option string) bool {
		kind, isType := strings.CutPrefix(option, "type=")
		return isType && slices.Contains(passingTypes, strings.TrimPrefix(kind, "minecraft:"))
	})
}

// selectorOptions returns none for a selector with quotes or nested brackets, in which text could pass for an option.
func selectorOptions(selector string) []string {
	_, options, found := strings.Cut(selector, "[")
	if !found || !isWholeArgument(selector) {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.TrimSuffix(options, "]"), " ", ""), ",")
}
