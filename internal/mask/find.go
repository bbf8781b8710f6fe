package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// These limits keep the work linear on any text. A value that passes one is masked.
const (
	maxPlainValue = 1024
	maxAliases    = 64
)

// maxKeyBytes is how much of the end of a key is looked at.
const maxKeyBytes = 128

// A Span is where a secret stands in a text.
type Span struct {
	Start, End int
	// Key is the secret's key as written or, for one found by its shape, the name of the shape.
	Key string
	// Quote goes around the placeholder, so that the masked text still parses.
	Quote string
}

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Syntax tells where the values of a text end.
type Syntax int

// The syntaxes. JSON includes JSON5, and Log is any output in which no value spans lines.
const (
	Plain Syntax = iota
	YAML
	JSON
	TOML
	Properties
	Log
)

// A Finder locates secrets by their keys and shapes. It works on the text and not on a
// parsed tree, since comments, broken files and unknown formats hold secrets too.
type Finder struct {
	Syntax Syntax
	// Messages marks a translation file, where "password" is the key of a sentence.
	Messages bool
	// Addresses finds players' addresses too, and BanList those under the bare key "ip".
	Addresses, BanList bool
}

// Find returns the secrets of text, in order and without overlap.
func (f Finder) Find(text string) []Span {
	var spans []Span
	if f.Syntax == Properties {
		entries, _ := properties.Scan(text) // Scan returns every entry even with an error.
		for _, entry := range entries {
			if f.hides(entry.Key, entry.Value) {
				spans = append(spans, Span{Start: entry.Start, End: entry.End, Key: entry.Key})
			}
		}
	}
	if f.Syntax == Log {
		spans = findKeyLines(text)
	}
	spans = slices.Concat(spans, f.findByKey(text), findByShape(text))
	if len(spans) < 2 {
		return spans
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.Start < merged[last].End {
			merged[last].End = max(merged[last].End, next.End)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (f Finder) secrecy(key string) secrecy {
	level := secrecyOf(key)
	// Any other key that ends in "ip" is where something listens or connects.
	if level == ifAddress && (!f.Addresses || !f.BanList && !strings.Contains(strings.ToLower(key), "last") && key != "ip-address" && key != "ipAddress") {
		return public
	}
	return level
}

func (f Finder) hides(key, value string) bool {
	level := f.secrecy(key)
	if f.Syntax == Log {
		// MySQL reports "(using password: YES)", and parsers report "Unexpected token: }".
		first, _, _ := strings.Cut(value, ")")
		return level.hides(value) && !isAnyOf(first, "yes", "no") && (len(value) > 1 || !strings.EqualFold(key, "token"))
	}
	return level.hides(value) && !level.isOrdinary(key, value) && (!f.Messages || !strings.Contains(value, " "))
}

// opensSentence reports whether a log goes on in plain words after a colon, as in "Invalid token: check the file".
func (f Finder) opensSentence(text, key string, separator int) bool {
	if f.Syntax != Log || !strings.HasPrefix(text[separator:], ": ") || secrecyOf(key) == password || len(KeyWords(key)) > 1 {
		return false
	}
	const longestWord = 12
	word, rest, _ := strings.Cut(text[separator+2:min(len(text), separator+2+longestWord)], " ")
	return !isAnyOf(word, "", "Bearer", "Basic", "Bot") && isLetter(word[0]) && strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyz") == "" && isLetter(byteAt(rest, 0))
}

func (f Finder) findByKey(text string) []Span {
	var spans []Span
	aliases := 0
	for at := 0; ; {
		offset := indexEither(text[at:], ':', '=')
		if offset < 0 {
			return spans
		}
		separator := at + offset
		at = separator + 1
		key, keyStart := keyBefore(text, separator)
		if len(key) < 2 || f.secrecy(key) == public || f.opensSentence(text, key, separator) {
			continue
		}
		found := f.valueAfter(text, key, keyStart, separator)
		value := text[found.Start:found.End]
		if name, isAlias := strings.CutPrefix(value, "*"); isAlias && f.Syntax == YAML && aliases < maxAliases {
			aliases++
			if anchored, ok := f.findAnchored(text, name); ok {
				spans = append(spans, anchored)
				continue
			}
		}
		if len(value) > maxPlainValue || f.hides(key, strings.Trim(value, `"'`)) {
			spans, at = append(spans, found), found.End
		}
	}
}

// findAnchored returns the YAML value that a secret key refers to by alias.
func (f Finder) findAnchored(text, name string) (Span, bool) {
	anchor := strings.Index(text, " &"+name+" ")
	if anchor < 1 {
		return Span{}, false
	}
	_, keyStart := keyBefore(text, anchor-1)
	found := f.valueAfter(text, "&"+name, keyStart, anchor-1)
	return found, found.End > found.Start
}

// keyBefore returns the word before a separator, and where it starts.
func keyBefore(text string, separator int) (string, int) {
	end := separator
	for end > 0 && isPadding(text[end-1]) {
		end--
	}
	start := end
	for start > 0 && end-start < maxKeyBytes && isKeyByte(text[start-1]) {
		start--
	}
	return text[start:end], start
}

func isPadding(c byte) bool { return c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\\' }

func isKeyByte(c byte) bool { return isWordByte(c) || c == '-' || c == '.' || c >= utf8.RuneSelf }

func lineEnd(text string, at int) int {
	if offset := strings.IndexByte(text[at:], '\n'); offset >= 0 {
		return at + offset
	}
	return len(text)
}
