package files

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// These keep the work linear on any text. Past them, more is masked and not less.
const (
	maxPlainValue = 1024
	maxAliases    = 64
)

// A span is where a secret stands in a text.
type span struct {
	start, end int
	// key is the secret's key as written or, for one found by its shape, the name of the shape.
	key string
	// quote goes around the placeholder, so that the masked text still parses.
	quote string
}

// A finder locates secrets by their keys and shapes. It works on the text and not on a
// parsed tree, since comments, broken files and unknown formats hold secrets too.
type finder struct {
	format format
	// messages marks a translation file, where "wrong-password" is a sentence.
	messages bool
	// addresses hides players' addresses too, and banList those under the bare key "ip".
	addresses, banList bool
}

func newFinder(name string, hideAddresses bool) finder {
	return finder{
		format:    formatOf(name),
		messages:  matches(name, "**/{messages,lang,language,locale,translation}{,s,[-_.]*,s[-_.]*}"),
		addresses: hideAddresses,
		banList:   strings.HasPrefix(path.Base(name), "banned-ips"),
	}
}

// find returns the secrets of text, in order and without overlap.
func (f finder) find(text string) []span {
	var spans []span
	if f.format == propertiesFormat {
		entries, _ := properties.Scan(text) // The entries are whole even then.
		for _, entry := range entries {
			if f.hides(entry.Key, entry.Value) {
				spans = append(spans, span{start: entry.Start, end: entry.End, key: entry.Key})
			}
		}
	}
	spans = slices.Concat(spans, f.findByKey(text), findByShape(text))
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start < merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (f finder) secrecy(key string) secrecy {
	level := secrecyOf(key)
	// Any other key that ends in "ip" is where something listens or connects.
	if level == ifAddress && (!f.addresses || !f.banList && !strings.Contains(strings.ToLower(key), "last") && key != "ip-address" && key != "ipAddress") {
		return public
	}
	return level
}

func (f finder) hides(key, value string) bool {
	return f.secrecy(key).hides(value) && (!f.messages || !strings.Contains(value, " "))
}

func (f finder) findByKey(text string) []span {
	var spans []span
	aliases := 0
	publicKeys := map[string]bool{} // Judging a key is most of the work, and a large file repeats a few.
	for at := 0; ; {
		offset := strings.IndexAny(text[at:], ":=")
		if offset < 0 {
			return spans
		}
		separator := at + offset
		at = separator + 1
		key, keyStart := keyBefore(text, separator)
		if len(key) < 2 || publicKeys[key] {
			continue
		}
		if f.secrecy(key) == public {
			publicKeys[key] = true
			continue
		}
		found := f.valueAfter(text, key, keyStart, separator)
		value := text[found.start:found.end]
		if name, isAlias := strings.CutPrefix(value, "*"); isAlias && f.format == yamlFormat && aliases < maxAliases {
			aliases++
			if anchored, ok := f.findAnchored(text, name); ok {
				spans = append(spans, anchored)
				continue
			}
		}
		if len(value) > maxPlainValue || f.hides(key, strings.Trim(value, `"'`)) {
			spans, at = append(spans, found), found.end
		}
	}
}

// findAnchored returns the YAML value that a secret key refers to by alias.
func (f finder) findAnchored(text, name string) (span, bool) {
	anchor := strings.Index(text, " &"+name+" ")
	if anchor < 1 {
		return span{}, false
	}
	_, keyStart := keyBefore(text, anchor-1)
	found := f.valueAfter(text, "&"+name, keyStart, anchor-1)
	return found, found.end > found.start
}

// keyBefore returns the word before a separator, and where it starts.
func keyBefore(text string, separator int) (string, int) {
	end := len(strings.TrimRight(text[:separator], " \t\"'\\"))
	start := end
	for start > 0 && end-start < 128 && isKeyByte(text[start-1]) {
		start--
	}
	return text[start:end], start
}

func isKeyByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_' || c == '.'
}

// A shape is a secret that can be told without a key. The pattern's group is the secret.
type shape struct {
	name string
	// hints are cheap to look for, and one is part of every match.
	hints   []string
	pattern *regexp.Regexp
}

var shapes = sync.OnceValue(func() []shape {
	const word = `([^\s"'\\]+)`
	return []shape{
		{"URL password", []string{"://"}, regexp.MustCompile(`://[^\s/:@"']*:([^\s/"']+)@`)},
		{"webhook", []string{"/webhooks/", "hooks.slack.com/"}, regexp.MustCompile(`(?:/webhooks/\d+|hooks\.slack\.com/\w+)/` + word)},
		{"bearer token", []string{"Bearer "}, regexp.MustCompile(`Bearer ` + word)},
		{"password option", []string{"--", "rcon"}, regexp.MustCompile(`(?:--[\w-]*(?:[pP]assword|[tT]oken|[sS]ecret)|rcon\b[^\n]{0,80}? -p) +["']?` + word)},
		{"XML element", []string{"</"}, regexp.MustCompile(`(?i)<[\w-]*(?:password|secret|token)>([^\n]+?)</`)},
		{"private key", []string{"PRIVATE KEY"}, regexp.MustCompile(`BEGIN[A-Z ]* PRIVATE KEY-----\s*(<masked-secret[-\d]*>|(?:[\w+/=]|\\n)+(?:\s+[\w+/=]+)*)`)},
	}
})

// findByShape tries each pattern only near its hints, which keeps a search of a large log fast.
func findByShape(text string) []span {
	var spans []span
	for _, shape := range shapes() {
		for _, hint := range shape.hints {
			for at := 0; ; {
				offset := strings.Index(text[at:], hint)
				if offset < 0 {
					break
				}
				start := at + strings.LastIndexByte(text[at:at+offset], '\n') + 1
				at = lineEnd(text, at+offset)
				if strings.HasSuffix(strings.TrimSpace(text[start:at]), "KEY-----") {
					// The key itself runs up to the next line with dashes.
					body, _, _ := strings.Cut(text[at:], "-----")
					at += len(body)
				}
				for _, match := range shape.pattern.FindAllStringSubmatchIndex(text[start:at], -1) {
					spans = append(spans, span{start: start + match[2], end: start + match[3], key: shape.name})
				}
			}
		}
	}
	return spans
}

func lineEnd(text string, at int) int {
	if offset := strings.IndexByte(text[at:], '\n'); offset >= 0 {
		return at + offset
	}
	return len(text)
}
