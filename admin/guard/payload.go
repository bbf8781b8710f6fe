package guard

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const padding = `[\s"'\\]*`

// These find, in a folded line, what runs commands later. Each must be
// spelled out to work, since checkEscapes leaves no other way to write it.
var (
	codeInBlocks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`command_?block|structure_block|jigsaw|test_(?:instance_)?block|[{,]` + padding + `command` + padding + `:`)
	})
	codeInText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`run_command|suggest_command|show_dialog|action` + padding + `:` + padding + `custom|` +
			// An interpreted tag turns text that a player wrote into a component, click action and all.
			`interpret` + padding + `(?:[:=#]|/[/*])`)
	})
)

// checkPayload refuses a whitelisted command whose arguments would plant another command.
func checkPayload(words []string) error {
	name := mainName(words[0])
	if storesNothing(name, words) {
		return nil
	}
	if name == "gamerule" {
		return checkGameRule(words)
	}
	line, isText := strings.Join(storedPart(name, words), " "), name == "tellraw" || name == "title"
	found := codeInText().FindString(fold(line))
	if found == "" && !isText {
		found = codeInBlocks().FindString(fold(line))
	}
	if found != "" {
		return fmt.Errorf("%q can make the game run a stored command", strings.Trim(found, `{,:="'\ `))
	}
	if err := checkEscapes(line); err != nil || isText {
		return err
	}
	return checkBreaks(line, name == "summon" && len(words) > 1 && bareArgument(words[1]) == "text_display")
}

// storesNothing reports whether a command only looks, removes, speaks plain text or acts on players.
// What execute and return go on to run is a step of its own.
func storesNothing(name string, words []string) bool {
	if name == "data" {
		return len(words) > 1 && words[1] == "get"
	}
	return slices.Contains([]string{
		"execute", "return", "say", "msg", "me", "teammsg", "kick", "ban", "ban-ip", "help", "kill", "clear", "teleport",
		"whitelist", "pardon", "gamemode", "effect", "enchant", "experience", "spawnpoint", "playsound", "stopsound",
	}, name)
}

// storedPart drops the player who is given something, and the block that a fill takes away.
func storedPart(name string, words []string) []string {
	switch {
	case name == "give" && len(words) > 2 && logline.IsPlayerName(words[1]):
		return words[2:]
	case name == "fill" && len(words) == 10 && words[8] == "replace" && isWholeArgument(words[7]):
		return words[:8]
	}
	return words
}

func checkGameRule(words []string) error {
	if len(words) < 3 || words[2] == "false" {
		return nil
	}
	if rule := bareArgument(words[1]); rule == "commandblocksenabled" || rule == "command_blocks_work" {
		return errors.New("turning command blocks on runs the commands stored in them")
	}
	return nil
}

// checkEscapes refuses the escapes that could spell a forbidden word, at any depth of quoting.
func checkEscapes(line string) error {
	for {
		_, after, found := strings.Cut(line, `\`)
		if !found || after == "" {
			return nil
		}
		line = after
		if strings.IndexByte(`\"'/ n`, line[0]) >= 0 || isPrintableEscape(line) {
			continue
		}
		return fmt.Errorf(`the escape \%.5s could hide a command or forge a log line`, strings.Fields(line + " .")[0])
	}
}

// snbtToken matches a key, which is its first group, a string, a bracket, or a line break outside them.
var snbtToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("[\w:]+"|\w+) *[:=] *|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[][{}]|\\n`)
})

// checkBreaks allows \n only in what players alone see: pages, and a text display's
// text. The server logs names, so a break in one would forge a line of the log.
func checkBreaks(line string, isDisplay bool) error {
	var keys []string
	key := ""
	for _, token := range snbtToken().FindAllStringSubmatch(line, -1) {
		within := append(keys, key)
		switch key = strings.Trim(token[1], `"`); {
		case token[0] == "[" || token[0] == "{":
			keys = within
		case token[0] == "]" || token[0] == "}":
			keys = keys[:max(0, len(keys)-1)]
		case !strings.Contains(token[0], `\n`), slices.Contains(within, "pages"), isDisplay && len(within) > 1 && within[1] == "text":
		default:
			return errors.New(`outside a book's pages, a text display, tellraw and title, \n could forge a log line`)
		}
	}
	return nil
}

// isPrintableEscape reports whether text starts with uXXXX for something beyond ASCII that breaks no line.
func isPrintableEscape(text string) bool {
	if len(text) < 5 || text[0] != 'u' {
		return false
	}
	code, err := strconv.ParseUint(text[1:5], 16, 16)
	return err == nil && code >= 0xA0 && code != 0x2028 && code != 0x2029
}
