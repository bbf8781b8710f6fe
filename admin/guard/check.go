package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxBytes is the longest command. A terminal cuts lines at 4,095 bytes, and a cut command is not the one checked.
const MaxBytes = 4000

// Check returns the exact line to send for command, or the reason why the rules refuse it.
// The line has no leading slash, except that a plugin command such as "//set" keeps both.
func (r Rules) Check(command string) (string, error) {
	line, err := tidy(command)
	if err != nil {
		return "", err
	}
	whitelist, blacklist := parseEntries(r.Whitelist), parseEntries(r.Blacklist)
	isOpen := slices.ContainsFunc(whitelist, func(e entry) bool { return slices.Equal(e, entry{"*"}) })
	for _, step := range steps(splitWords(line)) {
		if entry, found := blacklisted(blacklist, step); found {
			return "", fmt.Errorf("%q is on this profile's commandBlacklist", strings.Join(entry, " "))
		}
		if isOpen || step.kind == modifier {
			continue
		}
		if !slices.ContainsFunc(whitelist, func(e entry) bool { return e.admits(step) }) {
			return "", r.notListed(step, whitelist)
		}
		if err := checkPayload(step.words); err != nil {
			return "", err
		}
	}
	if strings.HasPrefix(line, "/") {
		// The console drops one slash, which would turn "//op" into "op".
		return "/" + line, nil
	}
	return line, nil
}

// tidy returns command without the slash and the spaces that the console would drop.
func tidy(command string) (string, error) {
	if len(command) > MaxBytes {
		return "", fmt.Errorf("the command has %d bytes and the limit is %d; split it up", len(command), MaxBytes)
	}
	if !utf8.ValidString(command) {
		return "", errors.New("the command is not valid UTF-8")
	}
	for _, c := range command {
		if unicode.In(c, unicode.Cc, unicode.Zl, unicode.Zp) {
			return "", fmt.Errorf("the command holds the control character %U; send one command, on one line", c)
		}
	}
	line := dropSlash(command)
	if strings.Trim(line, "/") == "" {
		return "", errors.New("the command is empty")
	}
	return line, nil
}

func dropSlash(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "/"))
}

// splitWords splits as the server does: only at plain spaces.
func splitWords(line string) []string {
	return strings.FieldsFunc(line, func(c rune) bool { return c == ' ' })
}

func (r Rules) notListed(refused step, whitelist []entry) error {
	shown := refused.words[:1]
	if refused.kind == byNameOnly || slices.ContainsFunc(whitelist, func(e entry) bool { return e.names(shown[0]) }) {
		shown = refused.words[:min(2, len(refused.words))]
	}
	reason := fmt.Sprintf("%.60q is not on this profile's commandWhitelist", strings.Join(shown, " "))
	if refused.kind == nested {
		reason += " (inside execute, what follows any \"run\" counts as a command)"
	}
	if len(whitelist) == 0 {
		return errors.New(reason + ", which is empty")
	}
	return fmt.Errorf("%s. Allowed: %s. The server's owner can type any other in the console, or allow it in config.yml", reason, strings.Join(r.Whitelist, ", "))
}
