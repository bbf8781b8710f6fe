package files

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/mask"
)

// Placeholder stands for a secret. Where one key occurs several times
// in a file, the later ones are numbered: <masked-secret-2>.
const Placeholder = mask.Secret

// A finder locates the secrets of one file, and knows the format in which that is parsed.
type finder struct {
	mask.Finder
	name   string
	format format
}

func newFinder(name string, hideAddresses bool) finder {
	syntax := formatOf(name)
	syntaxes := map[format]mask.Syntax{yamlFormat: mask.YAML, jsonFormat: mask.JSON, json5Format: mask.JSON, tomlFormat: mask.TOML, propertiesFormat: mask.Properties}
	return finder{name: name, format: syntax, Finder: mask.Finder{
		Syntax:    syntaxes[syntax],
		Messages:  matches(name, "**/{messages,lang,language,locale,translation}{,s,[-_.]*,s[-_.]*}"),
		Addresses: hideAddresses,
		BanList:   strings.HasPrefix(path.Base(name), "banned-ips"),
	}}
}

// masked is a text and where its secrets are.
type masked struct {
	finder finder
	raw    string
	spans  []mask.Span
}

func (f finder) mask(raw string) masked { return masked{f, raw, f.Find(raw)} }

// labels returns each secret's placeholder.
func (m masked) labels() []string {
	labels, seen := make([]string, len(m.spans)), map[string]int{}
	for i, s := range m.spans {
		labels[i] = Placeholder
		if seen[s.Key]++; seen[s.Key] > 1 {
			labels[i] = fmt.Sprintf("%s-%d>", mask.SecretPrefix, seen[s.Key])
		}
	}
	return labels
}

// text returns what a client sees.
func (m masked) text() string {
	labels := m.labels()
	return mask.Replace(m.raw, m.spans, func(i int) string { return m.spans[i].Quote + labels[i] + m.spans[i].Quote })
}

// A claim is a placeholder in a client's text, and the index of the secret that it asks for.
type claim struct {
	mask.Span
	secret int
}

// restore puts the secrets back into edited, a changed copy of m.text(). Each returns to its own key
// only: anywhere else, the server could be made to show it. No verdict depends on a client's guess.
func (m masked) restore(edited string) (string, error) {
	claims, err := m.claimsIn(edited)
	if err != nil {
		return "", err
	}
	if len(claims) == 0 {
		return edited, nil
	}
	if err := m.checkPaths(edited, claims); err != nil {
		return "", err
	}
	value := func(i int) string { s := m.spans[claims[i].secret]; return m.raw[s.Start:s.End] }
	restored := mask.Replace(edited, spansOf(claims), value)

	// The surroundings may have changed so that part of a secret would show at the next read.
	hidden, shift := m.finder.Find(restored), 0
	for i, c := range claims {
		start := c.Start + shift
		shift += len(value(i)) - (c.End - c.Start)
		for len(hidden) > 0 && hidden[0].End < c.End+shift {
			hidden = hidden[1:]
		}
		if len(hidden) == 0 || hidden[0].Start > start {
			return "", misplaced(edited, c.Start)
		}
	}
	return restored, nil
}

func spansOf(claims []claim) []mask.Span {
	spans := make([]mask.Span, len(claims))
	for i, c := range claims {
		spans[i] = c.Span
	}
	return spans
}

func (m masked) claimsIn(edited string) ([]claim, error) {
	unclaimed := map[[2]string]int{}
	for i, label := range m.labels() {
		unclaimed[[2]string{m.spans[i].Key, label}] = i
	}
	var claims []claim
	for _, s := range m.finder.Find(edited) {
		name := [2]string{s.Key, strings.Trim(edited[s.Start:s.End], `"' `)}
		if secret, isKnown := unclaimed[name]; isKnown {
			delete(unclaimed, name)
			claims = append(claims, claim{s, secret})
		}
	}
	// Any other placeholder, whole or damaged, would be stored in a secret's place.
	at := 0
	for _, s := range append(spansOf(claims), mask.Span{Start: len(edited), End: len(edited)}) {
		if stray := strings.Index(edited[at:s.Start], mask.SecretPrefix[1:]); stray >= 0 {
			return nil, misplaced(edited, at+stray)
		}
		at = s.End
	}
	return claims, nil
}

// checkPaths asks the format's own parser where each placeholder stands, before and after.
// That sees what a line cannot show: another parent, an enclosing string, an alias.
func (m masked) checkPaths(edited string, claims []claim) error {
	tag := func(secret int) string {
		return m.spans[secret].Quote + mask.SecretPrefix + "-" + strconv.Itoa(secret) + ">" + m.spans[secret].Quote
	}
	before, errBefore := flatten(m.finder.format, mask.Replace(m.raw, m.spans, tag))
	after, errAfter := flatten(m.finder.format, mask.Replace(edited, spansOf(claims), func(i int) string { return tag(claims[i].secret) }))
	switch {
	case errAfter != nil && errBefore != nil && onlyPlainValuesDiffer(m.text(), edited):
		return nil
	case errAfter != nil && (errBefore == nil || m.finder.Syntax != mask.JSON && m.finder.Syntax != mask.Plain):
		return fmt.Errorf("a file with masked secrets must parse as %s: %w", m.finder.format, errAfter)
	case errAfter != nil || m.finder.Syntax == mask.Plain:
		// The finder does not know the syntax of these, and their parsers resolve no references.
		if err := m.checkLines(edited, claims); err != nil || errAfter != nil {
			return err
		}
	}
	was, now := pathsOfTags(before), pathsOfTags(after)
	for _, c := range claims {
		from, to := was[c.secret], now[c.secret]
		switch {
		case errBefore != nil && m.keepsLine(edited, c, to), errBefore == nil && slices.Equal(from, to):
		case len(from) == 1 && len(to) == 1:
			return refuse("line %d: this would move a masked secret from %s to %.200s; check the indentation, or write a new value there",
				lineAt(edited, c.Start), from[0], to[0])
		default:
			return misplaced(edited, c.Start)
		}
	}
	return nil
}

// plainSetting matches a line whose value is words and numbers. Its group is the indentation and the key.
var plainSetting = sync.OnceValue(func() *regexp.Regexp {
	const words = `-?[\pL\d][\pL\w ./-]*`
	return regexp.MustCompile(`^( *[\w.-]+: +)(?:` + words + `|"` + words + `"|'` + words + `')$`)
})

// onlyPlainValuesDiffer reports whether a change can move no secret, whatever parses the file.
// Some plugins read a YAML of their own, which no other parser accepts.
func onlyPlainValuesDiffer(before, after string) bool {
	return slices.EqualFunc(strings.Split(before, "\n"), strings.Split(after, "\n"), func(was, now string) bool {
		if was == now {
			return true
		}
		old, changed := plainSetting().FindStringSubmatch(was), plainSetting().FindStringSubmatch(now)
		return old != nil && changed != nil && old[1] == changed[1]
	})
}

// keepsLine judges a secret of a file that did not parse, where it had no path.
// It must now be the value of the key on its own line, and of no other.
func (m masked) keepsLine(edited string, c claim, paths []string) bool {
	if len(paths) != 1 {
		return len(paths) == 0
	}
	old, prefix, path := m.spans[c.secret], linePrefix(edited, c.Start), paths[0]
	isSameKey := strings.HasSuffix(path, old.Key) || prefix == linePrefix(m.raw, old.Start)
	return isSameKey && strings.Contains(prefix, path[strings.LastIndexByte(path, '.')+1:])
}

// pathsOfTags returns, for each numbered placeholder, the sorted paths of the keys and values that hold it.
func pathsOfTags(settings []setting) map[int][]string {
	paths := map[int][]string{}
	for _, s := range settings {
		for _, rest := range strings.Split(s.path+" "+s.value, mask.SecretPrefix+"-")[1:] {
			digits, _, _ := strings.Cut(rest, ">")
			if secret, err := strconv.Atoi(digits); err == nil {
				paths[secret] = append(paths[secret], s.path)
			}
		}
	}
	for list := range maps.Values(paths) {
		slices.Sort(list)
	}
	return paths
}

var joinsAndSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"""|'''|\\\n|\$\{[^}\n]*|` + mask.SecretPrefix)
})

// checkLines is checkPaths for a syntax that we cannot parse. A secret's line must start
// as it did, and whatever joins lines or refers to another key must stay where it is.
func (m masked) checkLines(edited string, claims []claim) error {
	shown := m.text()
	marks := joinsAndSecrets().FindAllString(edited, -1)
	if len(marks) > len(claims) && !slices.Equal(marks, joinsAndSecrets().FindAllString(shown, -1)) {
		return refuse(`triple quotes, ${references} and lines joined by \ cannot be added, moved or removed in this file, since that could reveal a masked secret`)
	}
	for _, c := range claims {
		prefix := strings.TrimSpace(linePrefix(edited, c.Start))
		isOwnLine := prefix == strings.TrimSpace(linePrefix(m.raw, m.spans[c.secret].Start))
		if !isOwnLine && (prefix == "" || !strings.Contains(shown, prefix)) {
			return misplaced(edited, c.Start)
		}
	}
	return nil
}

func misplaced(text string, at int) error {
	return refuse("line %d: a masked secret can stay only as the whole value of its own key. "+
		"Read the file again and leave its placeholder as it is, or write a new value there", lineAt(text, at))
}

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

func linePrefix(text string, at int) string {
	before := text[max(0, at-256):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}
