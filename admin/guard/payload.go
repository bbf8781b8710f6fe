package guard

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// storedCode finds, in a folded line, the blocks, tags and text actions that run commands later.
// Each must be spelled out to work, since checkEscapes leaves no other way to write it.
var storedCode = sync.OnceValue(func() *regexp.Regexp {
	const padding = `[\s"'\\]*`
	return regexp.MustCompile(strings.Join([]string{
		`command_?block`, `structure_block`, `jigsaw`, `test_(?:instance_)?block`,
		`[{,]` + padding + `command` + padding + `:`,
		`run_command`, `suggest_command`, `show_dialog`, `action` + padding + `:` + padding + `custom`,
		// An interpreted tag turns text that a player wrote into a component, click action and all.
		`interpret` + padding + `(?:[:=#]|/[/*])`,
	}, "|"))
})

// checkPayload refuses a whitelisted command whose arguments would plant another command.
func checkPayload(words []string) error {
	name := mainName(words[0])
	if storesNothing(name, words) {
		return nil
	}
	line := strings.Join(words, " ")
	if name == "gamerule" {
		return checkGameRule(words)
	}
	if found := storedCode().FindString(fold(line)); found != "" {
		return payloadError(fmt.Sprintf("%q can make the game run a stored command", strings.Trim(found, `{,:="'\ `)))
	}
	return checkEscapes(line, name == "tellraw" || name == "title")
}

// storesNothing reports whether a command only looks, removes or speaks plain text.
// What execute and return go on to run is a step of its own.
func storesNothing(name string, words []string) bool {
	if name == "data" {
		return len(words) > 1 && words[1] == "get"
	}
	return slices.Contains([]string{
		"execute", "return", "say", "msg", "me", "teammsg", "kick", "ban", "ban-ip", "help", "kill", "clear", "teleport",
	}, name)
}

func checkGameRule(words []string) error {
	if len(words) < 3 || words[2] == "false" {
		return nil
	}
	if rule := bareArgument(words[1]); rule == "commandblocksenabled" || rule == "command_blocks_work" {
		return payloadError("turning command blocks on runs the commands stored in them")
	}
	return nil
}

// checkEscapes refuses the escapes that could spell a forbidden word, at any depth of quoting.
// A line break in a name would forge a line in the log, so it is for text that only players see.
func checkEscapes(line string, allowBreaks bool) error {
	for {
		_, after, found := strings.Cut(line, `\`)
		if !found || after == "" {
			return nil
		}
		line = after
		if strings.IndexByte(`\"'/ `, line[0]) >= 0 || allowBreaks && line[0] == 'n' || isPrintableEscape(line) {
			continue
		}
		return payloadError(fmt.Sprintf(`the escape \%.5s could hide a command or forge a log line; write plain characters`, strings.Fields(line + " .")[0]))
	}
}

// isPrintableEscape reports whether text starts with uXXXX for something beyond ASCII that breaks no line.
func isPrintableEscape(text string) bool {
	if len(text) < 5 || text[0] != 'u' {
		return false
	}
	code, err := strconv.ParseUint(text[1:5], 16, 16)
	return err == nil && code >= 0xA0 && code != 0x2028 && code != 0x2029
}

func payloadError(reason string) error {
	return fmt.Errorf(`%s. Only a profile with commandWhitelist: ["*"] may send this`, reason)
}
