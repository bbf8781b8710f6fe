package guard

import (
	"slices"
	"strings"
)

const maxEntryWords = 16

// endOfEntry, as an entry's last word, allows no further arguments.
const endOfEntry = "$"

// An entry is the words of one whitelist or blacklist item. It has at least one.
type entry []string

func parseEntries(items []string) []entry {
	entries := make([]entry, 0, len(items))
	for _, item := range items {
		if words := strings.Fields(dropSlash(item)); len(words) > 0 {
			entries = append(entries, words)
		}
	}
	return entries
}

func (e entry) cutEnd() (words entry, exact bool) {
	if last := len(e) - 1; last > 0 && e[last] == endOfEntry {
		return e[:last], true
	}
	return e, false
}

// admits is the whitelist's test. A command that could be read in two ways does not match.
func (e entry) admits(s step) bool {
	e, exact := e.cutEnd()
	if len(s.words) < len(e) || exact && len(s.words) > len(e) || !e.names(s.words[0]) {
		return false
	}
	if s.kind == byNameOnly && (len(e) < 2 || e[1] == "*") {
		return false
	}
	return slices.EqualFunc(e[1:], s.words[1:len(e)], func(want, word string) bool {
		// A word that opens a bracket or a quote would shift the words after it.
		return want == "*" && isWholeArgument(word) || sameWord(want, word)
	})
}

// names reports whether name calls the entry's command. A plugin's namespace
// may hold a different command of the same name, so it must be listed in full.
func (e entry) names(name string) bool {
	if e[0] == "*" || sameWord(e[0], name) || e[0] == "co" && sameWord(name, "coreprotect") || e[0] == "lp" && sameWord(name, "luckperms") {
		return true
	}
	namespace, bare, found := strings.Cut(name, ":")
	return found && sameWord(e[0], bare) && slices.Contains([]string{"minecraft", "bukkit", "spigot", "paper"}, fold(namespace))
}

// sameWord ignores letter case, but not as far as taking the Kelvin sign for a k.
func sameWord(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

// blacklisted is the blacklist's test, which matches widely: under any namespace or
// alias, and whether or not the server takes a bracketed argument for one word.
func blacklisted(blacklist []entry, s step) (entry, bool) {
	if len(blacklist) == 0 {
		return nil, false
	}
	line := strings.Join(s.words, " ")
	readings := [][]string{strings.Fields(line), Arguments(line)}
	for _, e := range blacklist {
		if slices.ContainsFunc(readings, e.forbids) {
			return e, true
		}
	}
	return nil, false
}

func (e entry) forbids(words []string) bool {
	e, exact := e.cutEnd()
	if len(words) < len(e) || exact && len(words) > len(e) || e[0] != "*" && mainName(e[0]) != mainName(words[0]) {
		return false
	}
	return slices.EqualFunc(e[1:], words[1:len(e)], func(want, word string) bool {
		return want == "*" || bareArgument(want) == bareArgument(word)
	})
}

// Arguments splits line at the spaces that are outside brackets and quotes.
func Arguments(line string) []string {
	var found []string
	var quote byte
	start, depth := 0, 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ' ' && depth <= 0:
			found, start = append(found, line[start:i]), i+1
		}
	}
	return append(found, line[start:])
}

// bareArgument reduces `minecraft:tnt[unstable=true]` and `"tnt"` to tnt.
func bareArgument(word string) string {
	if end := strings.IndexAny(word, "[{"); end > 0 {
		word = word[:end]
	}
	word = strings.Trim(fold(word), `"'`)
	return strings.TrimPrefix(strings.TrimPrefix(word, "minecraft:"), ":")
}

func fold(word string) string { return strings.ToLower(strings.ToUpper(word)) }

// bareName is a command's name without slashes or namespace.
func bareName(name string) string {
	return strings.TrimLeft(fold(name[strings.LastIndexByte(name, ':')+1:]), "/")
}

// mainName is bareName with the aliases of the game and of Bukkit resolved.
func mainName(name string) string {
	switch name = bareName(name); name {
	case "tp":
		return "teleport"
	case "xp":
		return "experience"
	case "tell", "w":
		return "msg"
	case "tm":
		return "teammsg"
	case "rl":
		return "reload"
	case "pl":
		return "plugins"
	case "ver", "about":
		return "version"
	case "?":
		return "help"
	case "coreprotect", "core":
		return "co"
	case "luckperms":
		return "lp"
	}
	return name
}
