package guard

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// passingTypes are the entities that despawn or return by themselves, or that only run commands, so that clearing them away is everyday work.
var passingTypes = strings.Fields(`item experience_orb arrow spectral_arrow snowball egg fireball small_fireball firework_rocket
	area_effect_cloud tnt command_block_minecart bat zombie husk drowned skeleton stray bogged creeper spider cave_spider
	enderman endermite silverfish slime magma_cube phantom witch pillager vex blaze ghast zombified_piglin wither_skeleton`)

// isSweeping reports whether a command may kill, empty or displace many players or entities at once.
// before holds the words of any execute ahead of it, which can repeat it for each of many.
func isSweeping(words, before []string) bool {
	args := Arguments(strings.Join(words, " "))[1:]
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	many := "ae"
	switch mainName(words[0]) {
	case "kill", "ban":
	case "attribute":
		if len(args) > 2 && slices.Contains(args[2:min(len(args), 5)], "get") {
			return false
		}
	case "clear":
		if len(args) == 3 && args[2] == "0" {
			return false // It only counts.
		}
	case "teleport":
		if !isDeadlyPlace(args) {
			many = "e" // Gathering the players harms nobody.
		}
		if len(args) == 3 || len(args) > 0 && isCoordinate(args[0]) {
			args = nil // It moves whoever runs it.
		}
	case "spreadplayers":
		many, args = "e", args[max(0, len(args)-1):]
	case "effect":
		if len(args) < 3 || !slices.Contains([]string{"instant_damage", "wither", "levitation"}, bareArgument(args[2])) {
			return false
		}
		args = args[1:]
	case "experience":
		if len(args) < 3 || fold(args[0]) != "set" && !strings.HasPrefix(args[2], "-") {
			return false
		}
		args = args[1:]
	case "worldborder":
		return len(args) > 1 && fold(args[0]) == "set" && isBelow(args[1], narrowestBorder)
	default:
		return false
	}
	target := "@s"
	if len(args) > 0 {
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

// These are in blocks. A narrower border leaves most players outside it, where they are hurt until they die.
const (
	narrowestBorder = 100
	worldBottom     = -64
	deadlyFall      = 23
)

func isBelow(number string, limit float64) bool {
	value, err := strconv.ParseFloat(number, 64)
	return err == nil && value < limit
}

func isCoordinate(arg string) bool {
	return strings.IndexAny(arg, "~^") == 0 || strings.Contains(arg, ".") && isBelow(arg, math.Inf(1))
}

// isDeadlyPlace reports whether a teleport leads into the void, or far up or down from where its target stands.
func isDeadlyPlace(args []string) bool {
	if len(args) > 3 && !isCoordinate(args[0]) {
		args = args[1:]
	}
	if len(args) < 3 {
		return false
	}
	if offset, isRelative := strings.CutPrefix(args[1], "~"); isRelative {
		return offset != "" && !isBelow(strings.TrimPrefix(offset, "-"), deadlyFall)
	}
	return isBelow(args[1], worldBottom)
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

// selectorOptions returns the options up to the first quote or nested bracket, after which text could pass for an option.
func selectorOptions(selector string) []string {
	_, options, _ := strings.Cut(selector, "[")
	if end := strings.IndexAny(options, `"'\[{`); end >= 0 {
		options = options[:end]
	}
	options = options[:max(0, strings.LastIndexAny(options, ",]"))]
	return strings.Split(strings.ReplaceAll(options, " ", ""), ",")
}
