package files

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Undo takes back the latest change that a tool made to a file, and says what it did.
// Each further call goes back one more. It is a write, and obeys the same rules.
func (v View) Undo(name string) (string, error) {
	return v.change(name, func(t *target) (string, error) {
		previous, file, err := v.latestChange(t)
		if err != nil {
			return "", err
		}
		if err := v.checkUndo(t, previous); err != nil {
			return "", err
		}
		summary := fmt.Sprintf("Restored the previous version of %s.", t.place.Given)
		if !previous.Existed {
			summary = fmt.Sprintf("Removed %s, which fs_write had created.", t.place.Given)
		}
		if t.exists() && digest(t.data) != previous.ReplacedBy {
			copyName, err := v.store.history.keepDisplaced(t.place.Path, t.data)
			if err != nil {
				return "", err
			}
			summary += fmt.Sprintf(" Something else had changed it since; the owner can find that version in %s.", copyName)
		}
		if previous.Existed {
			err = t.place.Write(previous.Content, t.place.Mode())
		} else if t.exists() {
			err = t.place.Remove()
		}
		if err != nil {
			return "", err
		}
		return summary, v.store.history.drop(file)
	})
}

// latestChange skips the versions that were kept for a write which a crash then prevented.
func (v View) latestChange(t *target) (version, string, error) {
	for {
		previous, file, err := v.store.history.latest(t.place.Path)
		if errors.Is(err, errNoHistory) {
			err = fmt.Errorf("there is no change to %s to undo; only those made by fs_write and fs_edit are kept", t.place.Given)
		}
		if err != nil || previous.Existed != t.exists() || !bytes.Equal(previous.Content, t.data) ||
			t.exists() && digest(t.data) == previous.ReplacedBy {
			return previous, file, err
		}
		if err := v.store.history.drop(file); err != nil {
			return version{}, "", err
		}
	}
}

// checkUndo keeps a profile from taking back a change that it could not have made the other way.
// It compares real values: the client chose neither, so it learns nothing.
func (v View) checkUndo(t *target, previous version) error {
	if v.rules.UnsafeWrites {
		return nil
	}
	text, _ := textfile.Decode(previous.Content)
	var r revision
	var errBefore, errAfter error
	r.before, errBefore = flatten(t.secrets.finder.format, t.secrets.raw)
	r.after, errAfter = flatten(t.secrets.finder.format, text)
	r.wasBroken = errBefore != nil || errAfter != nil
	if err := checkReadings(t.names, t.secrets.finder.format, []revision{r}); err != nil {
		return fmt.Errorf("the change cannot be undone: %w", err)
	}
	return nil
}
