package files

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/mask"
)

// These match the words of a key, in lower case and with a space before and after each.
var (
	// rankWords make any value below them a matter of rights.
	rankWords = wordPattern(`(?:allow|is|auto|de|as)?op(?:s|ped)?|\w*operators?|\w*admin\w*|perms?|\w*permission\w*|sudo\w*|privilege\w*`)
	// switchWords name what a boolean can open: who gets in, what is checked, and what runs.
	switchWords = wordPattern(`owners?|staff|moderators?|root|\w*console\w*|rcon|\w*spy|access\w*|restrict\w*|bypass\w*|exempt\w*|\w*trust\w*|` +
		`o?auth|auth[ez]\w*|authori\w*|\w*login\w*|regist\w*|sessions?|totp|fa|captcha|premium|cracked|offline|online ?mode|\w*whitelist\w*|\w*blacklist\w*|` +
		`(?:white|black|allow|block|deny) ?list\w*|\w*password\w*|secrets?|unsafe\w*|\w*secur\w*|verif\w*|\w*ssl|tl ?sv?|https?|cert\w*|encrypt\w*|` +
		`prox\w*|bungee\w*|velocity|forward\w*|remote\w*|api|web\w*|public|symlinks?|` +
		`exec\w*|eval\w*|shell|(?:java)?script\w*|\w*commands?|cmds?|macros?|sandbox\w*|placeholder\w*|papi|nbt|click ?events?|` +
		`(?:groups?|roles?|ranks?|bans?) sync\w*|sync\w* (?:groups?|roles?|ranks?|bans?)|linking|linked accounts?|` +
		`download\w*|install\w*|upload\w*|auto ?update\w*|update\w* auto\w*`)
	// identityWords end a key whose number names someone or something.
	identityWords = wordPattern(`(?:u?ids?|users?|username|owners?|roles?|groups?|rank|account|channel|pin|code|password|pass|host|ip|address|(?:config|file) version) $`)
	levelWords    = wordPattern(`(?:level|weight|priority|power) $`)
	groupWords    = wordPattern(`groups?|ranks?|roles?`)
	commandWords  = wordPattern(`\w*commands?|cmds?|scripts?|exec\w*|run|actions?|program`)
	enableWords   = wordPattern(`enabled?|active|on`)

	// grantingCommand matches a command that gives rights, with the prefixes that plugins put before commands.
	grantingCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)(?:^|\brun |[;\]:] *)["']?/?(?:minecraft:)?(?:op +\S+$|sudo +\S+ |manu[a-z]+ +\S+ |` +
			`(?:lpb?|luckperms|pex|perms?|permissions?) +(?:user|group|player|u|g) |ftbranks +add )|^\[op\w*\]`)
	})
)

func wordPattern(alternatives string) func(words string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp {
		if strings.HasSuffix(alternatives, "$") {
			return regexp.MustCompile(` ` + alternatives)
		}
		return regexp.MustCompile(` (?:` + alternatives + `) `)
	})
	return func(words string) bool { return compiled().MatchString(words) }
}

func wordsOf(key string) string { return " " + strings.Join(mask.KeyWords(key), " ") + " " }

// splitKey returns the section in which a setting stands, which is "" at the top, and its own key.
func splitKey(path string) (section, key string) {
	dot := strings.LastIndexByte(path, '.')
	return path[:max(dot, 0)], path[dot+1:]
}

func isWithin(path, section string) bool {
	return section == "" || strings.HasPrefix(path, section+".")
}

// whyLiteralsMatter returns why one of changes needs approval although it is a number or a boolean, or "".
// settings and text are the file after the changes.
func whyLiteralsMatter(name string, changes []literalChange, settings []setting, text string) string {
	var commands []setting
	var grants []bool
	for _, s := range settings {
		if s.value == "" || s.isLiteral() {
			continue
		}
		if isGrant := grantingCommand().MatchString(s.value); isGrant || s.isCommand() {
			commands, grants = append(commands, s), append(grants, isGrant)
		}
	}
	const mostComparisons = 20_000_000
	if len(changes)*(len(commands)+1) > mostComparisons {
		return "it changes too many values in a file that holds commands"
	}
	base, references := path.Base(name), strings.Split(text, "${")[1:]
	for _, c := range changes {
		if c.mayGrantRights(strings.TrimSuffix(base, path.Ext(base))) {
			return fmt.Sprintf("the setting %.100q may decide who has which rights, or what the server runs", c.path)
		}
		_, key := splitKey(c.path)
		if slices.ContainsFunc(references, func(rest string) bool { return strings.Contains(rest[:strings.IndexByte(rest, '}')+1], key) }) {
			return fmt.Sprintf("the setting %.100q is used in the text of another", c.path)
		}
		for i, command := range commands {
			if c.mayTrigger(command.path, grants[i]) {
				return fmt.Sprintf("the setting %.100q may decide whether the command at %.100q runs", c.path, command.path)
			}
		}
	}
	return ""
}

func (s setting) isCommand() bool {
	section, key := splitKey(s.path)
	_, parent := splitKey(section)
	isListItem := strings.Trim(key, "0123456789") == ""
	return commandWords(wordsOf(key)) || strings.EqualFold(key, "console") || isListItem && commandWords(wordsOf(parent)) ||
		affix.HasPrefix(strings.ToLower(s.value), "/", "[console]", "[command]", "console:")
}

// isSwitch reports whether the change is of a boolean, or of a number that is used as one.
func (c literalChange) isSwitch() bool {
	return isBoolean(c.to) || c.from+c.to == "01" || c.from+c.to == "10"
}

// mayGrantRights judges by the words of the key, of the keys above it, and of the file's name.
func (c literalChange) mayGrantRights(file string) bool {
	const idDigits = 17 // Discord's are this long, and no amount is.
	all := wordsOf(file + "." + c.path)
	_, key := splitKey(c.path)
	own := wordsOf(key)
	switch {
	case rankWords(all), c.isSwitch() && switchWords(all):
		return true
	case isBoolean(c.to):
		return false
	}
	return identityWords(own) && !strings.Contains(own, " per ") && !strings.HasPrefix(own, " max ") ||
		levelWords(own) && (switchWords(all) || groupWords(all)) ||
		!strings.Contains(c.from+c.to, ".") && max(len(c.from), len(c.to)) >= idDigits
}

// mayTrigger reports whether the change could make the command at that path run. Any value near a command that
// grants rights could, such as its price. For another command, it takes a switch or a number that rises from zero.
func (c literalChange) mayTrigger(command string, grantsRights bool) bool {
	if c.path == command {
		return true // It is an argument in the command's own list.
	}
	section, key := splitKey(c.path)
	commandSection, commandKey := splitKey(command)
	// The top of a file holds unrelated settings, so only a bare "enabled" there is taken to govern the rest.
	governs := isWithin(command, section) && (section != "" || affix.HasPrefix(strings.ToLower(key), "enable", "disable") && len(key) <= len("disabled"))
	if grantsRights {
		return governs || isWithin(c.path, commandSection)
	}
	if !governs && (section != "" || !isAbout(key, cmp.Or(commandSection, commandKey))) {
		return false
	}
	if to, ok := booleanOf(c.to); ok {
		return to || !enableWords(wordsOf(key))
	}
	return !isPositive(c.from) && isPositive(c.to)
}

func isPositive(number string) bool {
	value, _ := strconv.ParseFloat(strings.TrimRight(strings.ReplaceAll(number, "_", ""), "dDfFL"), 64) // Out of range, it keeps its sign.
	return value > 0
}

// isAbout reports whether key names what the command belongs to, as backup-interval does for backup-command.
func isAbout(key, command string) bool {
	subject := slices.DeleteFunc(mask.KeyWords(command), func(word string) bool { return commandWords(" " + word + " ") })
	words := slices.DeleteFunc(mask.KeyWords(key), func(word string) bool {
		return slices.Contains([]string{"enable", "disable", "use", "allow", "auto"}, word) || commandWords(" "+word+" ")
	})
	return len(words) >= len(subject) && slices.Equal(words[:len(subject)], subject)
}
