package upgrade

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// journalName holds the record of the change under way, and lastName that of the last one that was kept.
	journalName = "journal.json"
	lastName    = "last.json"
	// revertedName holds the record of the last change that was taken back, for its list of plugins.
	revertedName = "reverted.json"
	stagingName  = "staging"
)

// phase says what the next start must do about a change that was cut short.
type phase string

const (
	// placing may have put some of the files in place, and no server has run with them. They are put back.
	placing phase = "placing"
	// watching has all the files in place. The next start is watched.
	watching phase = "watching"
	// reverting has decided to go back, which is completed.
	reverting phase = "reverting"
)

// A record is what is needed to take a change back.
type record struct {
	Phase phase `json:"phase"`
	// Since is when the phase began.
	Since time.Time `json:"since"`
	Title string    `json:"title"`
	// Backup names the snapshot that was made at Began.
	Backup string    `json:"backup"`
	Began  time.Time `json:"began"`
	// Kept names the folder with a copy of each file that was replaced or removed, under its index in Files.
	Kept       string       `json:"kept"`
	Files      []fileRecord `json:"files"`
	NewRelease string       `json:"newRelease,omitempty"`
	// Worked are the plugins that must still enable.
	Worked []string `json:"worked,omitempty"`
	// Played is set once a player has joined.
	Played bool `json:"played,omitempty"`
	// OnlyFiles is set if going back leaves all but Files alone.
	OnlyFiles bool `json:"onlyFiles,omitempty"`
}

func (r record) hasMods() bool {
	return slices.ContainsFunc(r.Files, func(f fileRecord) bool { return strings.HasPrefix(f.Path, "mods/") })
}

type fileRecord struct {
	Path    string `json:"path"`
	Existed bool   `json:"existed"`
	// SHA256 is that of the new content, or empty for a file that was removed.
	SHA256 string `json:"sha256,omitempty"`
}

// check refuses a record that is valid JSON and yet lacks what going back needs.
func (r *record) check() error {
	isOneName := filepath.IsLocal(r.Kept) && r.Kept == filepath.Base(r.Kept) && r.Kept != "."
	if !slices.Contains([]phase{placing, watching, reverting}, r.Phase) || !isOneName {
		return errors.New("it is incomplete")
	}
	for _, file := range r.Files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("it names %.200q, which is no file in the server's folder", file.Path)
		}
	}
	return nil
}

// readRecord returns nil if there is none.
func (u *Upgrader) readRecord(name string) (*record, error) {
	data, err := os.ReadFile(u.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var found record
	if err == nil {
		err = cmp.Or(json.Unmarshal(data, &found), found.check())
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w; delete it to go on with the files as they are", u.path(name), err)
	}
	return &found, nil
}

func (r *run) enter(next phase) error {
	r.record.Phase, r.record.Since = next, time.Now()
	return r.saveJournal()
}

func (r *run) saveJournal() error {
	data, err := json.Marshal(r.record)
	if err != nil {
		return err
	}
	return atomicfile.Write(r.path(journalName), data, 0o600)
}

// keep ends the change in the new state.
func (r *run) keep(end End) error {
	r.outcome.End = end
	defer atomicfile.SyncFolder(os.Open, r.path())
	return os.Rename(r.path(journalName), r.path(lastName))
}

// dropJournal ends the change in the old state.
func (r *run) dropJournal() error {
	defer atomicfile.SyncFolder(os.Open, r.path())
	if last, _ := r.readRecord(lastName); last != nil && last.Kept == r.record.Kept { // One that cannot be read offers nothing to undo.
		if err := os.Remove(r.path(lastName)); err != nil {
			return err
		}
	}
	return os.Rename(r.path(journalName), r.path(revertedName))
}

// checkNoneUnfinished fails while the files may be neither the old ones nor the new.
func (u *Upgrader) checkNoneUnfinished() error {
	open, err := u.readRecord(journalName)
	if open != nil && open.Phase != watching {
		return fmt.Errorf("%s is not finished, so the server's files may be a mix of old and new. If no job is working on it, restart mcsteward to put the old ones back "+
			"(they are also in the backup %s), or delete %s to go on with them as they are", open.Title, open.Backup, u.path(journalName))
	}
	return err
}

// sweep removes the staged files and the copies that no record needs. Only the one job, or Resume, calls it.
func (u *Upgrader) sweep() {
	needed := map[string]bool{journalName: true, lastName: true, revertedName: true}
	for _, name := range []string{journalName, lastName} {
		if found, err := u.readRecord(name); err != nil {
			return
		} else if found != nil {
			needed[found.Kept] = true
		}
	}
	entries, _ := os.ReadDir(u.path()) // Only a change makes it.
	for _, entry := range entries {
		if !needed[entry.Name()] {
			_ = os.RemoveAll(u.path(entry.Name())) // It only wastes space.
		}
	}
}
