// Package roster keeps the lists of known, whitelisted, banned and privileged
// players, in the JSON files that a real server uses.
package roster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const dateLayout = "2006-01-02 15:04:05 -0700"

// Entry is a player in a list. Each list uses only some of the fields.
type Entry struct {
	ID   uuid.UUID `json:"uuid"`
	Name string    `json:"name"`

	Level               int   `json:"level,omitempty"`
	BypassesPlayerLimit *bool `json:"bypassesPlayerLimit,omitempty"`

	Created string `json:"created,omitempty"`
	Source  string `json:"source,omitempty"`
	Expires string `json:"expires,omitempty"`
	Reason  string `json:"reason,omitempty"`

	ExpiresOn string `json:"expiresOn,omitempty"`
}

// Date formats a time for an entry.
func Date(t time.Time) string { return t.Format(dateLayout) }

// Expired reports whether a ban has run out.
func (e Entry) Expired() bool {
	end, err := time.Parse(dateLayout, e.Expires)
	return err == nil && end.Before(time.Now())
}

// List is one file of entries. Its owner serialises access.
type List struct {
	// path is empty for a list that lives in memory.
	path    string
	Entries []Entry
}

// Roster is all the lists.
type Roster struct{ Operators, Whitelist, Bans, Cache List }

// Open reads the lists in dir and creates those that are missing. With an empty
// dir they live in memory. A list that cannot be read is empty, and is named in the error.
func Open(dir string) (*Roster, error) {
	r := &Roster{}
	if dir == "" {
		return r, nil
	}
	r.Operators.path = filepath.Join(dir, "ops.json")
	r.Whitelist.path = filepath.Join(dir, "whitelist.json")
	r.Bans.path = filepath.Join(dir, "banned-players.json")
	r.Cache.path = filepath.Join(dir, "usercache.json")
	return r, errors.Join(r.Operators.Reload(), r.Whitelist.Reload(), r.Bans.Reload(), r.Cache.Reload())
}

// Reload reads the file again.
func (l *List) Reload() error {
	if l.path == "" {
		return nil
	}
	text, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return l.save()
	}
	var entries []Entry
	if err == nil && len(text) > 0 {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(l.path), err)
	}
	l.Entries = entries
	return nil
}

// Find returns the entry with this UUID.
func (l *List) Find(id uuid.UUID) (Entry, bool) {
	return l.first(func(e Entry) bool { return e.ID == id })
}

// FindName returns the entry with this name, in any letter case.
func (l *List) FindName(name string) (Entry, bool) {
	return l.first(func(e Entry) bool { return strings.EqualFold(e.Name, name) })
}

// Has reports whether the UUID is listed.
func (l *List) Has(id uuid.UUID) bool {
	_, found := l.Find(id)
	return found
}

// Put adds or replaces an entry, and saves the list.
func (l *List) Put(entry Entry) error {
	l.Entries = append(slices.DeleteFunc(l.Entries, func(e Entry) bool { return e.ID == entry.ID }), entry)
	return l.save()
}

// Remove takes an entry out, and saves the list.
func (l *List) Remove(id uuid.UUID) error {
	l.Entries = slices.DeleteFunc(l.Entries, func(e Entry) bool { return e.ID == id })
	return l.save()
}

// first prefers the newest entry, since a name can pass to another UUID.
func (l *List) first(matches func(Entry) bool) (Entry, bool) {
	for _, e := range slices.Backward(l.Entries) {
		if matches(e) {
			return e, true
		}
	}
	return Entry{}, false
}

func (l *List) save() error {
	if l.path == "" {
		return nil
	}
	text, err := json.MarshalIndent(append([]Entry{}, l.Entries...), "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(l.path, text, 0o644)
}
