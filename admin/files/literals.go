package files

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/mask"
)

// maxLiteralBytes bounds a literal, which is a number or a boolean written without quotes.
const maxLiteralBytes = 32

// number allows the type suffixes of SNBT.
var number = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(?:\d[\d_]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?[dDfFL]?$`)
})

func isNumber(word string) bool { return len(word) <= maxLiteralBytes && number().MatchString(word) }

// booleanOf also reads the words that YAML 1.1 and HOCON take for booleans.
func booleanOf(word string) (value, isBoolean bool) {
	switch strings.ToLower(word) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func isBoolean(word string) bool {
	_, ok := booleanOf(word)
	return ok
}

func (s setting) isLiteral() bool { return !s.isQuoted && (isBoolean(s.value) || isNumber(s.value)) }

// A literalChange is one number or boolean that becomes another.
type literalChange struct {
	path, from, to string
}

// whyAsk returns why a change of a third party's file needs approval, or "" if it does not. r holds the parsed texts.
func whyAsk(name string, syntax format, before, after string, r revision) string {
	if r.wasBroken {
		return fmt.Sprintf("%s does not parse as %s, so its numbers cannot be told from its text", name, syntax)
	}
	if changes, ok := changedLiterals(syntax, before, after); ok {
		return whyLiteralsMatter(name, changes, r.after, after)
	}
	const mostNamed = 5
	keys := r.changedKeys()
	where, separator := "", ", at "
	for _, key := range keys[:min(len(keys), mostNamed)] {
		where, separator = where+separator+fmt.Sprintf("%.100q", mask.Secrets(key)), ", "
	}
	if len(keys) > mostNamed {
		where += fmt.Sprintf(" and %d more keys", len(keys)-mostNamed)
	}
	isQuotedLiteral := func(s setting) bool {
		return s.path == keys[0] && s.isQuoted && (isNumber(s.value) || isBoolean(s.value))
	}
	if len(keys) == 1 && slices.ContainsFunc(r.after, isQuotedLiteral) {
		where += "; a value in quotes counts as text"
	}
	return "it changes more than numbers and booleans in a plugin's or mod's file" + where
}

// changedLiterals returns the changes from before to after if each is of a whole value, from a number to a
// number or from a boolean to a boolean, and every other byte is the same. It asks the format's parser by
// putting a unique number in each changed place: that must come back as a value, and not as part of a key or a text.
func changedLiterals(syntax format, before, after string) ([]literalChange, bool) {
	changes, places, ok := changedWords(before, after)
	if !ok {
		return nil, false
	}
	const markerPrefix = "731904268"
	if strings.Contains(after, markerPrefix) {
		return nil, false
	}
	settings, err := flatten(syntax, mask.Replace(after, places, func(i int) string { return markerPrefix + strconv.Itoa(i) }))
	if err != nil {
		return nil, false
	}
	var found []literalChange
	seen := map[int]bool{}
	for _, s := range settings {
		if !strings.Contains(s.path, markerPrefix) && !strings.Contains(s.value, markerPrefix) && !strings.Contains(s.tag, markerPrefix) {
			continue
		}
		digits, isMarker := strings.CutPrefix(s.value, markerPrefix)
		i, err := strconv.Atoi(digits)
		// An escape in a quoted text can spell a marker, which is then not one of ours.
		if !isMarker || err != nil || i < 0 || i >= len(changes) || s.isQuoted || strings.Contains(s.path, markerPrefix) {
			return nil, false
		}
		seen[i] = true
		found = append(found, literalChange{s.path, changes[i].from, changes[i].to})
	}
	return found, len(seen) == len(changes)
}

// changedWords compares two texts word by word. It fails unless they differ only in literals, whose places in after it returns.
func changedWords(before, after string) (changes []literalChange, places []mask.Span, ok bool) {
	for at := 0; before != "" || at < len(after); {
		was, now := firstWord(before), firstWord(after[at:])
		before, at = before[len(was):], at+len(now)
		if was == now {
			continue
		}
		isInQuotes := strings.ContainsAny(after[max(0, at-len(now)-1):min(len(after), at+1)], `"'`)
		keepsKind := isNumber(was) && isNumber(now) || isBoolean(was) && isBoolean(now)
		if isInQuotes || !keepsKind {
			return nil, nil, false
		}
		changes, places = append(changes, literalChange{from: was, to: now}), append(places, mask.Span{Start: at - len(now), End: at})
	}
	return changes, places, true
}

// firstWord returns the run of letters, digits and signs that opens text, or else its first byte.
func firstWord(text string) string {
	end := 0
	for ; end < len(text); end++ {
		if c := text[end]; (c|0x20)-'a' >= 26 && c-'0' >= 10 && c != '_' && c != '.' && c != '+' && c != '-' {
			break
		}
	}
	return text[:min(len(text), max(end, 1))]
}
