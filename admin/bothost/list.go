package bothost

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// list is a JSON array of players that keeps the text of the entries it does not touch.
type list struct {
	opening, closing string
	entries          []listEntry
}

type listEntry struct {
	id uuid.UUID
	// text includes the white space before the entry, but no comma.
	text string
}

func parseList(text string) (*list, error) {
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed == "null" { // The game takes both for no entries.
		text = "[]"
	}
	var entries []json.RawMessage
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		return nil, err
	}
	start := strings.IndexByte(text, '[') + 1
	l, rest := &list{opening: text[:start]}, text[start:]
	for _, raw := range entries {
		var fields struct{ UUID string }
		if json.Unmarshal(raw, &fields) != nil {
			return nil, errors.New("an entry is not a player")
		}
		id, _ := uuid.Parse(fields.UUID) // The game ignores such an entry, and so do we.
		end := strings.Index(rest, string(raw)) + len(raw)
		l.entries = append(l.entries, listEntry{id, strings.Replace(rest[:end-len(raw)], ",", "", 1) + string(raw)})
		rest = rest[end:]
	}
	l.closing = rest
	return l, nil
}

// add reports whether the player was missing.
func (l *list) add(player proto.Profile) bool {
	if slices.ContainsFunc(l.entries, func(e listEntry) bool { return e.id == player.UUID }) {
		return false
	}
	name, _ := json.Marshal(player.Name) // A string always encodes.
	l.entries = append(l.entries, listEntry{player.UUID, fmt.Sprintf("\n  {\n    \"uuid\": \"%s\",\n    \"name\": %s\n  }", player.UUID, name)})
	return true
}

// remove reports whether the player was listed.
func (l *list) remove(id uuid.UUID) bool {
	before := len(l.entries)
	l.entries = slices.DeleteFunc(l.entries, func(e listEntry) bool { return e.id == id })
	return len(l.entries) < before
}

func (l *list) String() string {
	texts := make([]string, len(l.entries))
	for i, entry := range l.entries {
		texts[i] = entry.text
	}
	return l.opening + strings.Join(texts, ",") + l.closing
}
