package guard

import (
	"slices"
	"strings"
)

// A step is something that a line may do, written as the command that does it.
type step struct {
	words []string
	kind  stepKind
}

type stepKind int

const (
	// direct is a command that the line certainly runs.
	direct stepKind = iota
	// nested follows a word "run", which may also be just a name or a piece of text.
	nested
	// byNameOnly needs a whitelist entry that names its sub-command too.
	byNameOnly
	// modifier is a part of execute that only a blacklist can refuse.
	modifier
)

// steps lists whatever the line might do. It does not parse arguments, because every
// release and plugin parses them differently; where a line could be read in two ways, it lists both.
func steps(words []string) []step {
	found := commandSteps(words, direct)
	if name := bareName(words[0]); name != "execute" && name != "return" {
		return found
	}
	if text := chatAfterPlainExecute(words); text > 0 {
		found = append(found, step{words[text:], direct})
		words = words[:text-1]
	}
	for i := 1; i < len(words); i++ {
		rest := words[i+1:]
		// No entry is longer than this, and the bound keeps the work linear.
		part := append([]string{"execute"}, words[i:min(i+maxEntryWords, len(words))]...)
		found = append(found, step{part, modifier})
		if len(rest) == 0 {
			break
		}
		switch word, before, next := fold(words[i]), fold(words[i-1]), fold(rest[0]); {
		case word == "run":
			found = append(found, commandSteps(rest, nested)...)
		case word == "store" && (next == "result" || next == "success"):
			found = append(found, step{part, byNameOnly})
		case word == "summon", word == "function" && (before == "if" || before == "unless"):
			found = append(found, step{words[i : i+2], direct})
		}
	}
	return found
}

// commandSteps adds the function that "schedule function" and "debug function" run.
func commandSteps(words []string, kind stepKind) []step {
	found := []step{{words, kind}}
	if name := bareName(words[0]); (name == "schedule" || name == "debug") && len(words) > 1 && fold(words[1]) == "function" {
		found = append(found, step{words[1:], modifier})
	}
	return found
}

// chatAfterPlainExecute returns where the chat command starts in a line such as
// "execute as @a run say we run at dawn", or 0. It knows only modifiers that are
// simple enough to be sure of, so that the rest of the line is certainly text.
func chatAfterPlainExecute(words []string) int {
	for i := 1; i+1 < len(words); i += 2 {
		if words[i] == "run" && isChat(words[i+1]) {
			return i + 1
		}
		if (words[i] == "if" || words[i] == "unless") && words[i+1] == "entity" && i+2 < len(words) {
			i++
		} else if !slices.Contains([]string{"as", "at", "in", "on"}, words[i]) {
			return 0
		}
		if !isWholeArgument(words[i+1]) {
			return 0
		}
	}
	return 0
}

func isChat(name string) bool {
	return slices.Contains([]string{"say", "tell", "msg", "w", "me", "tellraw", "title"}, name)
}

// isWholeArgument reports whether an argument that starts with word must also end with it.
func isWholeArgument(word string) bool {
	_, options, hasOptions := strings.Cut(word, "[")
	if hasOptions && (strings.Contains(options, "[") || !strings.HasSuffix(options, "]")) {
		return false
	}
	return !strings.ContainsAny(word, `"'\{}“”`) // LuckPerms takes curly quotes too.
}
