package files

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// SetAside removes a settings file, so that its plugin or mod writes a new one. A copy is kept for the owner,
// and Undo brings the file back. Only a damaged file is set aside without approval.
func (v View) SetAside(name string) (Result, error) {
	return v.change(name, func(t *target) (plan, error) {
		switch {
		case !t.exists():
			return plan{}, v.missing(t.place.Given)
		case !t.isText && !t.isDamaged():
			return plan{}, fmt.Errorf("%s %w, and only text and settings files can be set aside", t.place.Given, ErrNotText)
		}
		p := plan{Result: Result{Outcome: SetAside}}
		_, hasKeyRules := keyRulesOf(t.place.Given)
		switch {
		case v.rules.UnsafeWrites:
		case isBlank(t.data) && t.isDamaged() && t.class.protection != approvalOnly:
		case t.class.protection == unsafeOnly:
			return plan{}, t.checkClass()
		case hasKeyRules && !t.isDamaged() && parses(t.secrets.finder.format, t.shown):
			return plan{}, needsUnsafe("%s is not damaged, and without it the server's defaults would decide who may join", t.place.Given)
		case hasKeyRules:
			p.Reason = "without " + t.place.Given + ", the server's defaults decide who may join"
		case t.class.protection == approvalOnly || !t.isDamaged():
			p.Reason = t.whyAsk(t.side(), side{}, revision{})
		}
		p.carryOut = func(result *Result) (err error) {
			// The copy is made first, and takes room like a write of the same bytes.
			if err := v.store.claimRoom(t, t.data); err != nil {
				return err
			}
			if result.KeptAt, err = v.store.history.keepCopy(t.place.Path, t.data); err != nil {
				return err
			}
			return v.commit(t, &p, nil)
		}
		return p, nil
	})
}

// isBlank reports whether data holds nothing but zero bytes and white space, as a power cut leaves a file.
func isBlank(data []byte) bool { return len(bytes.Trim(data, "\x00 \t\r\n")) == 0 }

// isDamaged reports whether no program could read t as settings. YAML, HOCON and JSON with
// small faults do not count, since some plugins have parsers that are more lenient than ours.
func (t *target) isDamaged() bool {
	syntax := t.secrets.finder.format
	switch {
	case !isSettingsOrText(t.place.Given) && syntax == plainText, bytes.HasPrefix(t.data, []byte(gzipMagic)):
		return false
	case !t.isText:
		return true
	case strings.TrimSpace(t.shown) == "":
		return syntax != plainText // An empty text file may be a plugin's marker.
	case syntax == jsonFormat:
		syntax = json5Format
	case syntax != json5Format && syntax != tomlFormat && syntax != propertiesFormat:
		return false
	}
	_, err := flatten(syntax, t.secrets.raw)
	return err != nil && !errors.Is(err, errTooComplex)
}
