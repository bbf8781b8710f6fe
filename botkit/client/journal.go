package client

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/internal/brief"
)

const (
	journalEntries = 500
	// maxEntryBytes cuts the text of an entry: a plugin can send a megabyte in one message.
	maxEntryBytes = 2000
)

// EntryKind says where an entry came from.
type EntryKind string

// The kinds of entry.
const (
	// Chat is what a player said to everyone.
	Chat EntryKind = "chat"
	// Whisper is what a player said to the bot alone.
	Whisper EntryKind = "whisper"
	// System is a message from the server or a plugin, which may look like anything.
	System EntryKind = "system"
	// Event is something that happened to the bot.
	Event EntryKind = "event"
)

// Entry is one line of a Journal.
type Entry struct {
	// Cursor counts the journal's entries from 1.
	Cursor int       `json:"cursor"`
	Time   time.Time `json:"time"`
	Kind   EntryKind `json:"kind"`
	// Sender is empty unless the server named one.
	Sender string `json:"sender,omitempty"`
	Text   string `json:"text"`
	// SenderID is set only for a message that the server says a player sent.
	SenderID uuid.UUID `json:"-"`
	// To is the name of the bot that heard it, if it is a whisper to that bot or names it.
	To string `json:"to,omitempty"`
}

// Journal keeps the latest entries. It outlives connections, and any goroutine
// may use it. The zero value is empty.
type Journal struct {
	mu      sync.Mutex
	entries []Entry // Only appended to, so readers may keep a part.
	last    int
	grown   chan struct{} // Nil while nobody waits.
}

// Add numbers the entry, dates it if it has no time, and keeps it.
func (j *Journal) Add(entry Entry) {
	entry.Sender, entry.Text = brief.Text(entry.Sender, maxEntryBytes), brief.Text(entry.Text, maxEntryBytes)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.last++
	if entry.Cursor = j.last; entry.Time.IsZero() {
		entry.Time = time.Now()
	}
	j.entries = append(j.entries[max(0, len(j.entries)+1-journalEntries):], entry)
	if j.grown != nil {
		close(j.grown)
		j.grown = nil
	}
}

// Note adds an Event.
func (j *Journal) Note(text string) { j.Add(Entry{Kind: Event, Text: text}) }

// Cursor returns the number of the latest entry.
func (j *Journal) Cursor() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.last
}

// Since returns the entries after cursor that are still kept, oldest first.
// The caller must not change them.
func (j *Journal) Since(cursor int) []Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	end := len(j.entries)
	return j.entries[end-min(max(j.last-cursor, 0), end) : end : end]
}

// Wait returns once there is an entry after cursor, or ctx has ended.
func (j *Journal) Wait(ctx context.Context, cursor int) {
	j.mu.Lock()
	if j.last > cursor {
		j.mu.Unlock()
		return
	}
	if j.grown == nil {
		j.grown = make(chan struct{})
	}
	grown := j.grown
	j.mu.Unlock()
	select {
	case <-grown:
	case <-ctx.Done():
	}
}
