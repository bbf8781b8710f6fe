package files

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Write creates or replaces a text file. The file keeps its mode, encoding and line ends,
// and a placeholder from Read keeps the secret that it stands for.
func (v View) Write(name, content string) (Result, error) {
	edited := textfile.UnixLines(strings.TrimPrefix(content, "\uFEFF"))
	return v.change(name, func(t *target) (plan, error) {
		if err := t.checkWritable(); err != nil {
			return plan{}, err
		}
		if len(edited) > MaxFileBytes {
			return plan{}, errTooLarge()
		}
		if !t.exists() {
			_, t.form = textfile.Decode([]byte(content))
			if t.secrets.finder.format == hoconFormat {
				t.learnFormat(edited)
			}
		}
		if err := checkWhole(t.place.Given, t.shown, edited, v.store.partsRead.of(t.place.Path)); err != nil {
			return plan{}, err
		}
		return v.replace(t, edited)
	})
}

// Edit replaces old by replacement in a file as Read shows it. Unless all is set, old must occur exactly once.
func (v View) Edit(name, old, replacement string, all bool) (Result, error) {
	old, replacement = textfile.UnixLines(old), textfile.UnixLines(replacement)
	if old == "" {
		return Result{}, ErrOldEmpty
	}
	return v.change(name, func(t *target) (plan, error) {
		if err := t.checkWritable(); err != nil {
			return plan{}, err
		}
		count := strings.Count(t.shown, old)
		switch {
		case !t.exists():
			return plan{}, v.missing(t.place.Given)
		case count == 0:
			return plan{}, notFound(t.shown, old)
		case count > 1 && !all:
			return plan{}, fmt.Errorf("old occurs %d times, on lines %s; add text around it, or set all", count, linesOf(t.shown, old))
		case len(t.shown)+count*(len(replacement)-len(old)) > MaxFileBytes:
			return plan{}, errTooLarge()
		}
		return v.replace(t, strings.ReplaceAll(t.shown, old, replacement))
	})
}

func (t *target) checkWritable() error {
	switch {
	case !t.isText && t.isDamaged():
		return fmt.Errorf("%s %w", t.place.Given, ErrDamaged)
	case t.class.protection == unsafeOnly:
		return t.checkClass()
	case !t.isText:
		return fmt.Errorf("%s %w, so writing text over it would destroy it", t.place.Given, ErrNotText)
	}
	return nil
}

func notFound(text, old string) error {
	squeeze := func(s string) string { return folder.Fold(strings.Join(strings.Fields(s), "")) }
	if strings.Contains(squeeze(text), squeeze(old)) {
		return fmt.Errorf("%w, except with other spacing or letter case", ErrOldNotFound)
	}
	return ErrOldNotFound
}

func linesOf(text, part string) string {
	var lines []string
	for at := 0; len(lines) < 10; at += len(part) {
		offset := strings.Index(text[at:], part)
		if offset < 0 {
			break
		}
		at += offset
		lines = append(lines, strconv.Itoa(lineAt(text, at)))
	}
	return strings.Join(lines, ", ")
}

func errTooLarge() error {
	return fmt.Errorf("the file would be over the limit of %s", humanize.IBytes(MaxFileBytes))
}

// replace plans to store edited, which is what t.shown should become. Every check sees masked text only:
// an error can then quote no secret, and no answer tells whether a guess at one was right.
func (v View) replace(t *target, edited string) (plan, error) {
	syntax := t.secrets.finder.format
	switch {
	case strings.Contains(edited, "\x00"):
		return plan{}, errors.New("the content holds a NUL character; only text can be written")
	case t.exists() && edited == t.shown:
		return plan{}, nil
	case syntax == propertiesFormat && t.form.HasStrayBytes():
		edited = escapeNewCharacters(edited, t.shown)
	}
	r, stillBroken, err := v.checkContent(t, edited)
	if err != nil {
		return plan{}, err
	}
	restored, err := t.secrets.restore(edited)
	if err != nil {
		return plan{}, err
	}
	if stillBroken == nil && restored != edited && !parses(syntax, restored) {
		if parses(syntax, t.secrets.raw) {
			return plan{}, errors.New("a masked value would no longer parse where it now stands; leave the lines around it as they were")
		}
		stillBroken = errors.New("because of how a masked value is written; set that value anew")
	}
	p := plan{Result: t.describe(edited), data: t.form.Encode(restored), after: side{true, t.secrets.finder.hideNewSecrets(edited)}, afterForOwner: edited}
	if err := checkReadsBack(p.data, restored); err != nil {
		return plan{}, err
	}
	p.StillBroken, p.Reason = stillBroken, t.whyAsk(t.side(), side{true, edited}, r)
	p.carryOut = func(*Result) error { return v.commit(t, &p, guardedKeys(t.names, r)) }
	return p, nil
}

// guardedKeys returns the keys that r changes, if the file is one whose keys have rules.
func guardedKeys(names []string, r revision) []string {
	for _, name := range names {
		if _, hasKeyRules := keyRulesOf(name); hasKeyRules || isPaperWorld(name) {
			return r.changedKeys()
		}
	}
	return nil
}

// escapeNewCharacters writes \uXXXX for each character beyond Latin-1 that shown does not hold.
// Java reads a properties file that is not all UTF-8 as Latin-1, and understands these escapes in both.
func escapeNewCharacters(edited, shown string) string {
	isNew := newCharacterTest(shown)
	var out strings.Builder
	for _, c := range edited {
		if !isNew(c) {
			out.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&out, `\u%04X`, unit)
		}
	}
	return out.String()
}

func newCharacterTest(shown string) func(rune) bool {
	known := map[rune]bool{}
	for _, c := range shown {
		if c > unicode.MaxLatin1 {
			known[c] = true
		}
	}
	return func(c rune) bool { return c > unicode.MaxLatin1 && !known[c] }
}

func (t *target) describe(edited string) Result {
	result := Result{Outcome: Created, Bytes: len(edited), Lines: strings.Count(strings.TrimSuffix(edited, "\n"), "\n") + 1}
	if !t.exists() {
		return result
	}
	same := 0
	for same < min(len(edited), len(t.shown)) && edited[same] == t.shown[same] {
		same++
	}
	result.Outcome, result.FirstLine = Replaced, min(result.Lines, lineAt(edited, same))
	result.SecretsLost = max(0, strings.Count(t.shown, mask.SecretPrefix)-strings.Count(edited, mask.SecretPrefix))
	result.MixedEncodings = t.form.HasStrayBytes() && strings.ContainsFunc(edited, newCharacterTest(t.shown))
	return result
}
