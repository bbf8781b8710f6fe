package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// checkReadsBack refuses data that the next read would not take for text, whole. Read in
// pieces, in another encoding or as a log, a file would not be masked as it was checked.
func checkReadsBack(data []byte, text string) error {
	if len(data) > MaxFileBytes {
		return errTooLarge()
	}
	if looksLikeLog(data) {
		return refuse("a file that starts with a log line counts as a log, which no tool writes; put a heading first")
	}
	if again, _, err := decode(data); err != nil || again != text {
		return refuse("the text cannot be stored in this file's encoding so that it reads the same again")
	}
	return nil
}

// compare parses a file's text before and after a change. The error is that of the text after.
func compare(syntax format, before, after string) (revision, error) {
	var r revision
	var errBefore, errAfter error
	r.before, errBefore = flatten(syntax, before)
	r.after, errAfter = flatten(syntax, after)
	r.wasBroken = errBefore != nil && strings.TrimSpace(before) != ""
	return r, errAfter
}

// checkContent refuses text that no longer parses, or that changes a key which the profile may not.
// A file that was broken already may be mended in steps; stillBroken is then the next error in it.
func (v View) checkContent(t *target, after string) (r revision, stillBroken, err error) {
	syntax := t.secrets.finder.format
	if r, err = compare(syntax, t.shown, after); err != nil {
		// Another parser may accept what ours does not, and so get YAML past the checks.
		if !r.wasBroken || !v.rules.UnsafeWrites && isUncheckable(t.names, syntax, after) {
			return r, nil, fmt.Errorf("%s would not parse as %s, so it was left as it is: %w", t.place.Given, syntax, err)
		}
		return r, fmt.Errorf("as %s: %w", syntax, err), nil
	}
	if err := r.checkRepeats(); err != nil {
		return r, nil, err
	}
	var misread error
	if matches(t.place.Given, "server.properties") {
		misread = checkUnderstood(r.before, after)
	}
	if v.rules.UnsafeWrites {
		return r, nil, misread
	}
	readings := []revision{r}
	if syntax == propertiesFormat && t.form.HasBOM() {
		readings = append(readings, revision{before: propertiesAfterBOM(t.shown), after: propertiesAfterBOM(after)})
	}
	return r, nil, cmp.Or(checkReadings(t.names, syntax, readings, nil), misread)
}

// checkUnderstood refuses a new value in server.properties that the game would read otherwise than it looks.
func checkUnderstood(before []setting, text string) error {
	entries, _ := properties.Scan(text) // The caller has parsed it without an error.
	former := valuesByPath(before)
	for _, entry := range entries {
		if slices.Contains(former[entry.Key], entry.Value) {
			continue
		}
		if meant := entry.Meant(); meant != entry.Value {
			return fmt.Errorf("the game would not understand line %d; write %s=%s with no quotes, spaces or comment", entry.Line, entry.Key, meant)
		}
		if wanted := entry.Wanted(cmp.Or(former[entry.Key]...)); wanted != "" {
			return fmt.Errorf("the game would not understand line %d; %s must be %s", entry.Line, entry.Key, wanted)
		}
	}
	return nil
}

// checkReadings checks the keys under each name of a file, and in each way in which it is read.
func checkReadings(names []string, syntax format, readings []revision, allowed []string) error {
	for _, name := range names {
		if _, isGuarded := keyRulesOf(name); isGuarded && formatOf(name) != syntax {
			return needsUnsafe("%s is a link to this file", name)
		}
		for _, r := range readings {
			if err := r.checkKeys(name, allowed); err != nil {
				return err
			}
		}
	}
	return nil
}

func isUncheckable(names []string, syntax format, text string) bool {
	for _, name := range names {
		_, isGuarded := keyRulesOf(name)
		if isGuarded || isPaperWorld(name) || (syntax == yamlFormat || formatOf(name) == yamlFormat) && (strings.Contains(text, "!!") || strings.Contains(text, "!<") || strings.Contains(text, "%TAG")) {
			return true
		}
	}
	return false
}

// propertiesAfterBOM returns the properties that the game finds behind a byte-order mark, which makes a key of the first line, comment or not.
func propertiesAfterBOM(text string) []setting {
	settings, _ := flatten(propertiesFormat, "\uFEFF"+text) // The caller has reported any error already.
	return settings[min(1, len(settings)):]
}
