package files

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Write creates or replaces a text file, and says what it did. The file keeps its mode,
// encoding and line ends, and a placeholder from Read keeps the secret that it stands for.
func (v View) Write(name, content string) (string, error) {
	return v.change(name, func(t *target) (string, error) {
		if !t.exists() {
			_, t.form = textfile.Decode([]byte(content))
		}
		return v.replace(t, textfile.UnixLines(strings.TrimPrefix(content, "\uFEFF")))
	})
}

// Edit replaces old by replacement in a file as Read shows it. Unless all is set, old must occur exactly once.
func (v View) Edit(name, old, replacement string, all bool) (string, error) {
	old, replacement = textfile.UnixLines(old), textfile.UnixLines(replacement)
	if old == "" {
		return "", errors.New("old is empty; give the text to replace, or write the whole file with fs_write")
	}
	return v.change(name, func(t *target) (string, error) {
		if !t.exists() {
			return "", v.missing(t.place.Given)
		}
		count := strings.Count(t.shown, old)
		switch {
		case count == 0:
			return "", notFound(t.shown, old)
		case count > 1 && !all:
			return "", fmt.Errorf("old occurs %d times, on lines %s; add text around it, or set all", count, linesOf(t.shown, old))
		case count*(len(replacement)-len(old)) > MaxFileBytes:
			return "", errTooLarge()
		}
		return v.replace(t, strings.ReplaceAll(t.shown, old, replacement))
	})
}

func notFound(text, old string) error {
	squeeze := func(s string) string { return folder.Fold(strings.Join(strings.Fields(s), "")) }
	if strings.Contains(squeeze(text), squeeze(old)) {
		return errors.New("old is in the file only with other spacing or letter case; copy it exactly from fs_read")
	}
	return errors.New("old is not in the file; copy it exactly from fs_read")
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

// A target is a file that the profile may change, as it is now.
type target struct {
	place *folder.Place
	// names are all the names that lead to it.
	names   []string
	data    []byte
	form    textfile.Form
	secrets masked
	// shown is the text as Read gives it.
	shown string
}

func (t *target) exists() bool { return t.place.Info != nil }

// change runs apply on the file called name, with no other change in between.
func (v View) change(name string, apply func(*target) (string, error)) (string, error) {
	v.store.changing.Lock()
	defer v.store.changing.Unlock()
	place, err := v.locateFile(name)
	if err != nil {
		return "", err
	}
	defer place.Close()
	t := &target{place: place, names: v.namesOf(place)}
	if err := v.checkPath(place, t.names); err != nil {
		return "", err
	}
	if t.exists() {
		if t.data, err = place.ReadFile(MaxFileBytes); err != nil {
			return "", err
		}
	}
	text, form, err := decode(t.data)
	if err != nil {
		return "", fmt.Errorf("%s %w, so writing text over it would destroy it", place.Given, err)
	}
	if looksLikeLog(t.data) {
		return "", refuse("%s is a log, which no tool changes", place.Given)
	}
	t.form, t.secrets = form, v.finder(place).mask(text)
	t.shown = t.secrets.text()
	t.secrets.finder.format = t.secrets.finder.format.dialectOf(t.shown)
	return apply(t)
}

// replace stores edited, which is what t.shown should become. Every check sees masked text only:
// an error can then quote no secret, and no answer tells whether a guess at one was right.
func (v View) replace(t *target, edited string) (string, error) {
	switch {
	case len(edited) > MaxFileBytes:
		return "", errTooLarge()
	case strings.Contains(edited, "\x00"):
		return "", errors.New("the content holds a NUL character; only text can be written")
	case t.exists() && edited == t.shown:
		return t.place.Given + " already has this content.", nil
	}
	warning, err := v.checkContent(t, t.shown, edited)
	if err != nil {
		return "", err
	}
	restored, err := t.secrets.restore(edited)
	if err != nil {
		return "", err
	}
	if _, err := flatten(t.secrets.finder.format, restored); err != nil && warning == "" {
		warning = " It still does not parse, because of how a masked value is written; set that value anew."
		if _, err := flatten(t.secrets.finder.format, t.secrets.raw); err == nil {
			return "", errors.New("a masked value would no longer parse where it now stands; leave the lines around it as they were")
		}
	}
	data := t.form.Encode(restored)
	if err := checkReadsBack(data, restored); err != nil {
		return "", err
	}
	if err := v.commit(t, data); err != nil {
		return "", err
	}
	return summarize(t, edited) + warning, nil
}

// commit keeps the old version first, so that there is no moment at which it exists nowhere.
func (v View) commit(t *target, data []byte) error {
	if err := v.store.claimRoom(t, data); err != nil {
		return err
	}
	kept, err := v.store.history.push(t.place.Path, version{Existed: t.exists(), Content: t.data, ReplacedBy: digest(data)})
	if err != nil {
		return fmt.Errorf("%s was left as it is, since its present version could not be kept for undo: %w", t.place.Given, err)
	}
	if err := t.place.Write(data, t.place.Mode()); err != nil {
		return errors.Join(err, v.store.history.drop(kept))
	}
	v.store.history.prune(t.place.Path)
	return nil
}

func summarize(t *target, edited string) string {
	lines := strings.Count(strings.TrimSuffix(edited, "\n"), "\n") + 1
	if !t.exists() {
		return fmt.Sprintf("Created %s (%s).", t.place.Given, humanize.IBytes(uint64(len(edited))))
	}
	same := 0
	for same < min(len(edited), len(t.shown)) && edited[same] == t.shown[same] {
		same++
	}
	summary := fmt.Sprintf("Wrote %s, changed from line %d of %d; fs_undo takes it back.", t.place.Given, min(lines, lineAt(edited, same)), lines)
	if lost := strings.Count(t.shown, mask.SecretPrefix) - strings.Count(edited, mask.SecretPrefix); lost > 0 {
		summary += fmt.Sprintf(" Masked secrets replaced or removed: %d.", lost)
	}
	if _, isGuarded := keyRulesOf(t.place.Given); isGuarded {
		summary += " The server reads this file when it starts."
	}
	return summary
}
