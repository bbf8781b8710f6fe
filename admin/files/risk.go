package files

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/authplugins"
)

// MayBeRisky reports whether RiskOfReplacing could object to the file called name, which spares reading a world's files.
func MayBeRisky(name string) bool {
	switch {
	case isLog(name):
		return false
	case isInAddOnFolder(name), isProgram(name), isScript(name):
		return true
	}
	return isSettingsOrText(name) && !isGameRecord(name)
}

// MayBeRiskyInWorld is MayBeRisky for a file in a world. There only data packs, mods' settings,
// programs and what login and permission mods keep count; the rest is the state of the game.
func MayBeRiskyInWorld(name string) bool {
	hasRole := func(part string) bool { return authplugins.Role(part) != "" }
	return isInAddOnFolder(name) || isProgram(name) || isScript(name) || slices.ContainsFunc(strings.Split(name, "/")[1:], hasRole)
}

// RiskOfReplacing says why putting other bytes in place of a file's present ones, as a restore does, could
// bring back code or operator rights. It returns "" if any profile that writes files could make that change
// unasked. name is relative to the server folder, and nil stands for a file that does not exist.
// The answer names keys but no values.
func RiskOfReplacing(name string, present, other []byte) string {
	if !MayBeRisky(name) || (present == nil) == (other == nil) && bytes.Equal(present, other) {
		return ""
	}
	t := &target{place: &location{Given: name, Path: name}, class: classOf(name, true)}
	if t.class.reason != "" {
		return t.class.reason
	}
	if max(len(present), len(other)) > MaxFileBytes {
		return name + " is too large to compare"
	}
	before, _, errBefore := decode(present)
	after, _, errAfter := decode(other)
	t.secrets.finder = newFinder(name, true)
	t.learnFormat(before)
	r, err := compare(t.secrets.finder.format, before, after)
	r.wasBroken = r.wasBroken || errors.Join(errBefore, errAfter, err) != nil
	if r.checkKeys(name, nil) != nil || r.wasBroken && isUncheckable([]string{name}, plainText, after) {
		return name + " would change in a setting that can give code execution or operator rights"
	}
	if t.whyAsk(side{present != nil, before}, side{other != nil, after}, r) != "" {
		return name + " is a plugin's or mod's file, and would change in more than everyday numbers and booleans"
	}
	return ""
}
