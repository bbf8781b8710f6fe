package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/internal/brief"
)

// MaxBytes is the longest command. A terminal cuts lines at 4,095 bytes, and a cut command is not the one checked.
const MaxBytes = 4000

// maxReasons keeps the answer to a long execute short.
const maxReasons = 3

// NeedsApproval is a command that may be sent once the owner has approved it.
type NeedsApproval struct {
	// Line is the exact line to send.
	Line string
	// Reason is a clause that says why it asks.
	Reason string
}

// Error is for a caller that has no way to ask.
func (e *NeedsApproval) Error() string {
	return e.Reason + ".\nIt needs the owner's approval, so send it as a console command, which asks for that."
}

// Check returns the exact line to send for command, a *NeedsApproval, or the reason why the rules refuse it.
// The line has no leading slash, except that a plugin command such as "//set" keeps both.
func (r Rules) Check(command string) (string, error) {
	line, err := tidy(command)
	if err != nil {
		return "", err
	}
	words, allowed, blacklist := splitWords(line), parseEntries(r.Allow), parseEntries(r.Blacklist)
	whitelist := append(parseEntries(r.Whitelist), allowed...)
	isOpen := slices.ContainsFunc(whitelist, func(e entry) bool { return slices.Equal(e, entry{"*"}) })
	var reasons []string
	for _, step := range steps(words) {
		if entry, found := blacklisted(blacklist, step); found {
			return "", fmt.Errorf("%q is on this profile's commandBlacklist.\nOnly the owner can run it, at the console", strings.Join(entry, " "))
		}
		if isOpen || step.kind == modifier {
			continue
		}
		reason, err := r.judge(step, words[:len(words)-min(len(words), len(step.words))], whitelist, allowed)
		if err != nil {
			return "", err
		}
		if reason != "" && len(reasons) < maxReasons && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if strings.HasPrefix(line, "/") {
		line = "/" + line // The console drops one slash, which would turn "//op" into "op".
	}
	if len(reasons) > 0 {
		return "", &NeedsApproval{Line: line, Reason: strings.Join(reasons, ", and ")}
	}
	return line, nil
}

// judge returns why a step must ask, or "" if it may run. before holds the line's words ahead of it.
func (r Rules) judge(s step, before []string, whitelist, allowed []entry) (reason string, refusal error) {
	if !slices.ContainsFunc(whitelist, func(e entry) bool { return e.admits(s) }) {
		if reason = notListed(s, whitelist); !r.AskUnlisted {
			return "", r.refuseUnlisted(reason)
		}
		return reason, nil
	}
	if err := checkPayload(s.words); err != nil && r.AskUnlisted {
		return err.Error(), nil
	} else if err != nil {
		return "", fmt.Errorf("%w.\nLeave that out, or ask the owner to type the command at the console", err)
	}
	// The bare name is in the default whitelist, so there it does not show that the owner meant the sweeping forms.
	meant := slices.ContainsFunc(whitelist, func(e entry) bool { return len(e) > 1 && e[1] != "*" && e.admits(s) }) ||
		slices.ContainsFunc(allowed, func(e entry) bool { return e.admits(s) })
	if !meant && isSweeping(s.words, before) {
		return fmt.Sprintf("this %s may reach many players or entities, and cannot be undone", mainName(s.words[0])), nil
	}
	return "", nil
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

func notListed(s step, whitelist []entry) string {
	shown := s.words[:1]
	if s.kind == byNameOnly || slices.ContainsFunc(whitelist, func(e entry) bool { return e.names(shown[0]) }) {
		shown = s.words[:min(2, len(s.words))]
	}
	reason := fmt.Sprintf("%.60q is not on this profile's commandWhitelist", strings.Join(shown, " "))
	if s.kind == nested {
		reason += " (inside execute, what follows any \"run\" counts as a command)"
	}
	return reason
}

func (r Rules) refuseUnlisted(reason string) error {
	const mostShown = 30
	allowed := brief.List(slices.Concat(r.Whitelist, r.Allow), mostShown)
	if allowed == "" {
		reason, allowed = reason+", which is empty", "nothing"
	}
	return fmt.Errorf("%s.\nAllowed: %s. The owner can type any other command at the console, or add it to that list in config.yml", reason, allowed)
}
