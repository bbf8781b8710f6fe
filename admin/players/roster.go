// Package players says who is on a server and who has been: live from its
// console, and otherwise from its lists and its saves.
package players

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/Tnze/go-mc/offline"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const maxListBytes = 32 << 20

// Identity is a player's name and UUID. Either may be unknown, and is zero then.
type Identity struct {
	Name string
	UUID uuid.UUID
}

// Label is the name, or else the UUID. A name that no player could have is quoted.
func (id Identity) Label() string {
	switch {
	case id.Name == "":
		return id.UUID.String()
	case !logline.IsPlayerName(id.Name):
		return fmt.Sprintf("%.32q", id.Name)
	}
	return id.Name
}

// listEntry is an entry of any of the server's lists of players.
type listEntry struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
	// Level may be quoted in a file that was edited by hand, which the game accepts.
	Level   json.Number `json:"level"`
	Source  string      `json:"source"`
	Expires string      `json:"expires"`
	Reason  string      `json:"reason"`
}

// level reads the number as the game does, which drops a fraction. An operator without one has level 0.
func (e listEntry) level() int {
	level, _ := e.Level.Float64()
	return int(min(max(level, 0), 4))
}

func (e listEntry) identity() Identity {
	id, _ := uuid.Parse(e.UUID) // The game ignores such an entry, but no bot may take its name.
	return Identity{Name: e.Name, UUID: id}
}

// list is one of the server's lists of players, such as ops.json.
type list struct {
	entries []listEntry
	// places indexes entries by a UUID alone, and by a lower-case name alone.
	places map[Identity]int
}

func newList(entries []listEntry) list {
	l := list{entries: entries, places: make(map[Identity]int, 2*len(entries))}
	for i, entry := range slices.Backward(entries) {
		l.places[Identity{UUID: entry.identity().UUID}] = i
		l.places[Identity{Name: strings.ToLower(entry.Name)}] = i
	}
	delete(l.places, Identity{})
	return l
}

// find looks a player up as the game does, by UUID. The name decides only if that is unknown.
func (l list) find(who Identity) (listEntry, bool) {
	key := Identity{UUID: who.UUID}
	if who.UUID == uuid.Nil {
		key.Name = strings.ToLower(who.Name)
	}
	if i, ok := l.places[key]; ok {
		return l.entries[i], true
	}
	return listEntry{}, false
}

// claims tells whether the list has the name, or the UUID that it would get on an offline-mode server.
func (l list) claims(name string) bool {
	_, byName := l.find(Identity{Name: name})
	_, byUUID := l.find(Identity{UUID: offline.NameToUUID(name)})
	return byName || byUUID
}

// roster is the server's lists as they are on disk.
type roster struct {
	operators, whitelist, bans, cache list
	// problems are the lists that could not be read, and are empty above.
	problems []error
}

func loadRoster(dir fs.FS) roster {
	var r roster
	load := func(name string, into any) {
		if err := readJSON(dir, name, into); err != nil {
			r.problems = append(r.problems, err)
		}
	}
	var operators, whitelist, bans, cache []listEntry
	load("ops.json", &operators)
	load("whitelist.json", &whitelist)
	load("banned-players.json", &bans)
	load("usercache.json", &cache)
	var forge map[string]string // Unlike the user cache, its entries never expire.
	load("usernamecache.json", &forge)
	for _, id := range slices.Sorted(maps.Keys(forge)) {
		cache = append(cache, listEntry{Name: forge[id], UUID: id})
	}
	r.operators, r.whitelist, r.bans, r.cache = newList(operators), newList(whitelist), newList(bans), newList(cache)
	return r
}

// readJSON leaves into as it is if the file is missing or empty.
func readJSON(dir fs.FS, name string, into any) error {
	// The game rewrites these files in place, so a reader can catch one half written.
	const tries, pause = 3, 20 * time.Millisecond
	for try := 1; ; try++ {
		data, err := readFile(dir, name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		text, _ := textfile.Decode(data)
		if strings.TrimSpace(text) == "" {
			return nil
		}
		if err = json.Unmarshal([]byte(text), into); err == nil {
			return nil
		}
		syntax, ok := errors.AsType[*json.SyntaxError](err)
		if !ok {
			return fmt.Errorf("%s is not in the game's format: %w", name, err)
		}
		if try == tries {
			return fmt.Errorf("%s is not valid JSON at line %d: %w", name, 1+strings.Count(text[:syntax.Offset], "\n"), err)
		}
		time.Sleep(pause)
	}
}

func readFile(dir fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(dir, name); {
	case err != nil:
		return nil, err
	case info.Size() > maxListBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, maxListBytes>>20)
	}
	return fs.ReadFile(dir, name)
}

// identities returns everyone on any list; those in the user cache come first, newest first.
func (r roster) identities() []Identity {
	var all []Identity
	for _, entry := range slices.Concat(r.cache.entries, r.operators.entries, r.whitelist.entries, r.bans.entries) {
		if who := entry.identity(); who != (Identity{}) {
			all = append(all, who)
		}
	}
	return all
}

// Ban is a ban that is in force.
type Ban struct {
	Reason, By string
	// Until is zero for a ban without end.
	Until time.Time
}

func (r roster) banOf(who Identity, now time.Time) *Ban {
	entry, ok := r.bans.find(who)
	if !ok {
		return nil
	}
	until, inForce := banEnd(entry.Expires, now)
	if !inForce {
		return nil
	}
	return &Ban{Reason: entry.Reason, By: entry.Source, Until: until}
}

// banEnd reads a ban's expiry. As in the game, anything but a date means for ever.
func banEnd(expires string, now time.Time) (until time.Time, inForce bool) {
	until, _ = time.Parse("2006-01-02 15:04:05 -0700", expires)
	return until, until.IsZero() || !until.Before(now)
}
