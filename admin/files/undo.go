package files

import (
	"bytes"
	"errors"
	"fmt"
)

// Undo takes back the latest change that was made here to a file. Each further call goes back one more.
// A change that needed no approval is taken back without one, and an approved change with one.
// A change that a profile with unsafeWrites made is judged like a write of the earlier version.
func (v View) Undo(name string) (Result, error) {
	return v.change(name, func(t *target) (plan, error) {
		previous, file, err := v.latestChange(t)
		if err != nil {
			return plan{}, errors.Join(t.checkClass(), err)
		}
		text, _, errText := decode(previous.Content)
		restored := t.secrets.finder.mask(text)
		p := plan{Result: Result{Outcome: Restored, Skipped: previous.Skipped}, data: previous.Content}
		if !previous.Existed {
			p.Outcome = Removed
		}
		marked, secretsDiffer := restored.markChangedSecrets(t.secrets)
		p.after = sideOf(previous.Existed, errText == nil, previous.Content, restored.text())
		p.afterForOwner = sideOf(previous.Existed, errText == nil, previous.Content, marked).text

		isAsLeft := digestIf(t.exists(), t.data) == previous.ReplacedBy
		if isFree := v.rules.UnsafeWrites || previous.Unasked && isAsLeft; !isFree {
			if p.Reason, err = t.judgeUndo(previous, text, secretsDiffer); err != nil {
				return plan{}, fmt.Errorf("the change cannot be undone: %w", err)
			}
		}
		p.carryOut = func(result *Result) (err error) {
			if t.exists() && !isAsLeft {
				if result.KeptAt, err = v.store.history.keepCopy(t.place.Path, t.data); err != nil {
					return err
				}
			}
			if err := t.put(previous.Existed, previous.Content); err != nil {
				return err
			}
			return v.store.history.drop(file)
		}
		return p, nil
	})
}

// latestChange skips the versions that were kept for a write which a crash then prevented.
func (v View) latestChange(t *target) (version, string, error) {
	for {
		previous, file, err := v.store.history.latest(t.place.Path)
		if errors.Is(err, ErrNoHistory) {
			err = fmt.Errorf("there is no change to %s to undo: %w", t.place.Given, err)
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

// judgeUndo returns why going back to previous, whose text is given, needs approval. It compares real
// values, as a masked one may differ too. The server rewrites its own files at each start, so the keys
// that the change itself set may go back even then.
func (t *target) judgeUndo(previous version, text string, secretsDiffer bool) (reason string, err error) {
	if previous.Approved {
		// The caller may have set a secret, so comparing values would tell whether that was the earlier one.
		return "it takes back a change that the owner approved", nil
	}
	syntax := t.secrets.finder.format
	r, errAfter := compare(syntax, t.secrets.raw, text)
	r.wasBroken = r.wasBroken || errAfter != nil
	err = errors.Join(t.checkClass(), checkReadings(t.names, syntax, []revision{r}, previous.Keys))
	switch {
	case err != nil && previous.Unasked:
		return "something else has changed " + t.place.Given + " since, and that would be taken back too", nil
	case err != nil && onlyLoosens(t.place.Given, r):
		return "it turns off a setting that guards who may join or what runs", nil
	case err != nil:
		return "", err
	case t.class.protection == literalsOnly && secretsDiffer:
		return "it brings back a masked value in a plugin's or mod's file", nil
	}
	return t.whyAsk(side{t.exists(), t.secrets.raw}, side{previous.Existed, text}, r), nil
}

// onlyLoosens reports whether any profile could have made the opposite change. The versions of
// earlier releases do not record who made a change, so the owner is asked about these.
func onlyLoosens(name string, r revision) bool {
	_, hasKeyRules := keyRulesOf(name)
	return hasKeyRules && !r.wasBroken && revision{before: r.after, after: r.before}.checkKeys(name, nil) == nil
}
