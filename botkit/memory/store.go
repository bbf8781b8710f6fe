// Package memory keeps what a bot remembers across restarts: places, notes and
// scripts that callers name, and its bed, deaths, portals and containers.
package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// The limits of what callers have a bot remember.
const (
	MaxNameLength = 64 // characters
	MaxNoteBytes  = 16 << 10
	MaxNamed      = 2000
	// MaxTextBytes bounds all notes and scripts together.
	MaxTextBytes = 4 << 20
)

// ErrFull is wrapped by the refusal of an entry for which there is no room.
var ErrFull = errors.New("the bot's memory is full")

// Store is one bot's memory. Any goroutine may use it. The zero value is empty, and keeps no file.
type Store struct {
	file file

	mu sync.Mutex
	// entries are oldest first.
	entries []Entry
	// worlds holds the World that each dimension had when the bot was last in it.
	worlds map[string]int64
}

// Enter notes where the bot is. If that dimension has another world than before,
// so have the others of the same seed, and what was noted in them is set aside.
func (s *Store) Enter(place Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	former, known := s.worlds[place.Dimension]
	if known && former == place.World {
		return
	}
	for dimension, world := range s.worlds {
		if known && world == former {
			s.worlds[dimension] = place.World
		}
	}
	if s.worlds == nil {
		s.worlds = map[string]int64{}
	}
	s.worlds[place.Dimension] = place.World
	if len(s.entries) > 0 {
		s.saveSoon()
	}
}

// current needs s.mu.
func (s *Store) current(e Entry) bool { return s.worlds[e.Dimension] == e.World }

// Entries returns those of the present world, newest first, and counts those of other worlds.
// It fails if the file could not be read, and then still returns what the bot has noted since.
func (s *Store) Entries() (entries []Entry, setAside int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.entries) {
		if s.current(e) {
			entries = append(entries, e)
		}
	}
	return entries, len(s.entries) - len(entries), s.file.unreadable
}

// In returns the entries of one kind in a place, newest first.
func (s *Store) In(place Place, kind Kind) (entries []Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.entries) {
		if e.Kind == kind && e.Place == place {
			entries = append(entries, e)
		}
	}
	return entries
}

// Note keeps something that the bot has seen, which must have a position. It never waits for the disk.
func (s *Store) Note(seen Entry) {
	seen.Time = time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	alike := func(e Entry) bool { return e.Kind == seen.Kind && e.Place == seen.Place }
	s.entries = append(slices.DeleteFunc(s.entries, func(e Entry) bool { return alike(e) && e.replacedBy(seen) }), seen)
	count := 0
	for i, e := range slices.Backward(s.entries) {
		if !alike(e) {
			continue
		}
		if count++; count > mostKept[seen.Kind] {
			s.entries = slices.Delete(s.entries, i, i+1)
			break
		}
	}
	s.saveSoon()
}

// Drop forgets what the bot noted at a position, where it no longer is. It never waits for the disk.
func (s *Store) Drop(place Place, kind Kind, pos cube.Pos) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = slices.DeleteFunc(s.entries, func(e Entry) bool { return e.Kind == kind && e.Place == place && *e.Pos == pos })
	s.saveSoon()
}

// Edit replaces the Named entry that name means in a place, and returns once that is on disk. A name
// means a position in that dimension, or else an entry without one. edit is given nil if there is
// none, and returns nil to forget it. If Edit fails, nothing has changed.
func (s *Store) Edit(place Place, name string, edit func(former *Entry) (*Entry, error)) error {
	if err := checkName(name); err != nil {
		return err
	}
	return s.change(func(entries []Entry) ([]Entry, error) {
		var former *Entry
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.IsCalled(name) && e.Place == place })
		if i < 0 {
			i = slices.IndexFunc(entries, func(e Entry) bool { return e.IsCalled(name) && e.Pos == nil && s.current(e) })
		}
		if i >= 0 {
			former = new(entries[i])
			entries = slices.Delete(entries, i, i+1)
		}
		edited, err := edit(former)
		if edited == nil || err != nil {
			return entries, err
		}
		edited.Kind, edited.Name, edited.Place, edited.Time = Named, name, place, time.Now()
		return s.withRoom(append(entries, *edited))
	})
}

// withRoom checks the limits after the last entry was added. Each world has them to itself.
func (s *Store) withRoom(entries []Entry) ([]Entry, error) {
	count, size := 0, 0
	for _, e := range entries {
		if e.Kind == Named && s.current(e) {
			count, size = count+1, size+len(e.Note)+len(e.Code)
		}
	}
	switch added := entries[len(entries)-1]; {
	case len(added.Note) > MaxNoteBytes:
		return nil, fmt.Errorf("a note can have at most %d KiB", MaxNoteBytes>>10)
	case count > MaxNamed || size > MaxTextBytes:
		return nil, fmt.Errorf("%w: it holds %d names, or %d MiB of notes and scripts", ErrFull, MaxNamed, MaxTextBytes>>20)
	}
	return entries, nil
}

func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > MaxNameLength || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("a name must be one line of 1 to %d characters", MaxNameLength)
	}
	return nil
}
