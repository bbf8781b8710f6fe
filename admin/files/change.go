package files

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Change is one exact change of a file.
type Change struct {
	// Path is the file that is written, with links resolved.
	Path string
	// Reason says why the change needs the owner's approval. It is "" if it needs none.
	Reason string
	// Diff is a unified diff with every secret masked, for the audit log. It is cut after MaxDiffBytes.
	Diff string
	// OwnerDiff is set with Reason, and is for the owner alone. It masks the secrets that are stored already,
	// but shows all that the caller wrote, so that no new text can pass as a secret. It is never cut.
	OwnerDiff string
	// Before and After are the SHA-256 of the file's bytes, or "" where there is no file.
	// Show them to no client: a short secret could be found from them by trial.
	Before, After string
}

// Outcome is what became of a file.
type Outcome int

// The outcomes. Restored and Removed are those of an undo.
const (
	Unchanged Outcome = iota
	Created
	Replaced
	SetAside
	Restored
	Removed
)

// Result is a change that was made.
type Result struct {
	Change
	Outcome Outcome
	// Name is the file's name as it was given.
	Name string
	// Bytes and Lines measure the text that was written, as it is shown. FirstLine is the first that changed.
	Bytes, Lines, FirstLine int
	// SecretsLost counts the masked secrets that were replaced or removed.
	SecretsLost int
	// ReadAtStart tells that the server reads this file only when it starts.
	ReadAtStart bool
	// MixedEncodings tells that new text was stored as UTF-8 in a file that has bytes of another encoding.
	MixedEncodings bool
	// StillBroken, unless nil, is why a file that did not parse before does not parse now.
	StillBroken error
	// KeptAt is where the owner finds a file that was set aside, or a version that no tool wrote and an undo replaced.
	KeptAt string
	// Skipped counts the changes in between that an undo also took back, since their versions were no longer kept.
	Skipped int
}

// A target is a file that may be changed, as it is now.
type target struct {
	place *location
	// names are all the names that lead to it.
	names []string
	class class
	data  []byte
	// isText tells whether the fields below are set.
	isText  bool
	form    textfile.Form
	secrets masked
	// shown is the text as Read gives it.
	shown string
}

func (t *target) exists() bool { return t.place.Info != nil }

func (t *target) side() side { return sideOf(t.exists(), t.isText, t.data, t.shown) }

func sideOf(exists, isText bool, data []byte, shown string) side {
	if exists && !isText {
		shown = fmt.Sprintf("(%s that are not text)\n", humanize.IBytes(uint64(len(data))))
	}
	return side{exists, shown}
}

// A plan is a change that has passed every check but the owner's.
type plan struct {
	Result
	// data is what the file will hold, if it will exist.
	data []byte
	// after is that for Change.Diff, and afterForOwner for Change.OwnerDiff.
	after         side
	afterForOwner string
	// carryOut makes the change, and may add to the result.
	carryOut func(*Result) error
}

// change plans a change of the file called name, has it approved if need be, and carries it out.
func (v View) change(name string, prepare func(*target) (plan, error)) (Result, error) {
	if v.snapshot != nil {
		return Result{}, errors.New("a backup cannot be changed")
	}
	result, isDone, err := v.attempt(name, prepare, nil)
	if err != nil || isDone {
		return result, err
	}
	if len(result.OwnerDiff) > MaxDiffBytes {
		return Result{}, refuse("%s, and the change is too long for the owner to review (over %s); make it in smaller steps",
			result.Reason, humanize.IBytes(MaxDiffBytes))
	}
	if v.approve == nil {
		return Result{}, refuse("%s; %w", result.Reason, ErrNeedsApproval)
	}
	if err := v.approve(result.Change); err != nil {
		return Result{}, err
	}
	// The lock was free in the meantime, so every check is made again.
	result, _, err = v.attempt(name, prepare, &result.Change)
	return result, err
}

// attempt carries out the plan if it needs no approval or is the approved one, with no other change in between.
func (v View) attempt(name string, prepare func(*target) (plan, error), approved *Change) (result Result, isDone bool, err error) {
	v.store.changing.Lock()
	defer v.store.changing.Unlock()
	place, err := v.locateFile(name)
	if err != nil {
		return Result{}, false, err
	}
	defer place.Close()
	t, err := v.load(place)
	if err != nil {
		return Result{}, false, err
	}
	before, errChanged := digestIf(t.exists(), t.data), fmt.Errorf("%s %w", place.Given, ErrFileChanged)
	if approved != nil && (approved.Path != place.Path || approved.Before != before) {
		return Result{}, false, errChanged
	}
	p, err := prepare(t)
	if err != nil {
		return Result{}, false, err
	}
	p.Name, p.Path, p.Before, p.After = place.Given, place.Path, before, before
	if p.Outcome == Unchanged {
		return p.Result, true, nil
	}
	p.After, p.Diff = digestIf(p.after.exists, p.data), unifiedDiff(place.Path, t.side(), p.after)
	p.Reason = cmp.Or(p.Reason, v.standingReason)
	_, p.ReadAtStart = keyRulesOf(place.Given)
	switch {
	case approved != nil && approved.After != p.After:
		return Result{}, false, errChanged
	case approved == nil && p.Reason != "":
		p.Reason, p.OwnerDiff = visible(p.Reason), unifiedDiff(place.Path, t.side(), side{p.after.exists, p.afterForOwner})
		return p.Result, false, nil
	}
	if err := p.carryOut(&p.Result); err != nil {
		return Result{}, false, err
	}
	return p.Result, true, nil
}

func digestIf(exists bool, data []byte) string {
	if !exists {
		return ""
	}
	return digest(data)
}

// load reads the file at place. For a profile with unsafeWrites, every file is unprotected.
func (v View) load(place *location) (t *target, err error) {
	t = &target{place: place, names: v.namesOf(place)}
	if err := v.checkPath(place, t.names); err != nil {
		return nil, err
	}
	if !v.rules.UnsafeWrites {
		t.class = v.classOfAll(t.names)
	}
	// One of the server's lists may still be set aside if nothing is left of it.
	if t.class.protection == unsafeOnly && !isServerList(place.Path) {
		return nil, t.checkClass()
	}
	if t.exists() {
		if t.data, err = place.live.ReadFile(MaxFileBytes); err != nil {
			return nil, err
		}
	}
	if looksLikeLog(t.data) {
		return nil, refuse("%s is a log, which no tool changes", place.Given)
	}
	text, form, err := decode(t.data)
	t.isText, t.form, t.secrets = err == nil, form, v.finder(place).mask(text)
	t.shown = t.secrets.text()
	t.learnFormat(t.shown)
	return t, nil
}

// learnFormat picks the parser by the file's text. A note is never taken for settings.
func (t *target) learnFormat(text string) {
	if finder := &t.secrets.finder; finder.format != plainText || !isNote(t.place.Path, false) {
		finder.format = formatByContent(finder.name, text)
	}
}

func (t *target) checkClass() error {
	if t.class.protection == unsafeOnly {
		return needsUnsafe("%s", t.class.reason)
	}
	return nil
}

// whyAsk returns why going from before to after needs approval, or "". r holds both, parsed.
func (t *target) whyAsk(before, after side, r revision) string {
	switch {
	case t.class.protection != literalsOnly:
		return t.class.reason
	case !before.exists:
		return "it adds a file that a plugin or mod may read"
	case !after.exists:
		return "it removes a plugin's or mod's file"
	}
	return whyAsk(t.place.Given, t.secrets.finder.format, before.text, after.text, r)
}

// commit keeps the old version first, so that there is no moment at which it exists nowhere.
func (v View) commit(t *target, p *plan, guardedKeys []string) error {
	if err := v.store.claimRoom(t, p.data); err != nil {
		return err
	}
	old := version{Existed: t.exists(), Content: t.data, ReplacedBy: digestIf(p.after.exists, p.data), Approved: p.Reason != ""}
	if old.Unasked = p.Reason == "" && !v.rules.UnsafeWrites; old.Unasked {
		old.Keys = guardedKeys
	}
	kept, err := v.store.history.push(t.place.Path, old)
	if err != nil {
		return fmt.Errorf("%s was left as it is, since its present version could not be kept for undo: %w", t.place.Given, err)
	}
	if err := t.put(p.after.exists, p.data); err != nil {
		return errors.Join(err, v.store.history.drop(kept))
	}
	v.store.history.prune(t.place.Path)
	return nil
}

// put makes the file hold data, or removes it.
func (t *target) put(exists bool, data []byte) error {
	switch {
	case exists:
		return t.place.live.Write(data, t.place.live.Mode())
	case t.exists():
		return t.place.live.Remove()
	}
	return nil
}
