package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const formatVersion = 1

// saved is the file's content.
type saved struct {
	Version int              `json:"version"`
	Worlds  map[string]int64 `json:"worlds"`
	Entries []Entry          `json:"entries"`
}

// file is where a Store is kept.
type file struct {
	// path is empty for a store that is not kept.
	path string
	// unreadable is set if the file is there but could not be read. It is then never written.
	unreadable error
	// writing is held for each write, and taken before Store.mu, which is never held during one.
	writing sync.Mutex
	// due says that a write is on its way. Store.mu guards it.
	due     bool
	writers sync.WaitGroup
}

// Open returns the store that is kept at path, which need not exist. With no path it is kept nowhere.
func Open(path string) *Store {
	s := &Store{file: file{path: path}}
	if path == "" {
		return s
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s
	}
	var content saved
	if err == nil {
		content, err = parse(data)
	}
	if err != nil {
		s.file.unreadable = fmt.Errorf("the bot's memory in %s cannot be read, so nothing is added to it; "+
			"the owner can mend or remove that file, and restart mcsteward: %w", filepath.Base(path), err)
		slog.Warn(s.file.unreadable.Error(), "folder", filepath.Dir(path))
		return s
	}
	s.worlds, s.entries = content.Worlds, content.Entries
	return s
}

func parse(data []byte) (content saved, err error) {
	text, _ := textfile.Decode(data)
	if err := json.Unmarshal([]byte(text), &content); err != nil {
		return content, err
	}
	if content.Version != formatVersion {
		return content, fmt.Errorf("it has version %d of the format, and this release reads version %d", content.Version, formatVersion)
	}
	for i, e := range content.Entries {
		if !slices.Contains(Kinds, e.Kind) || e.Kind != Named && e.Pos == nil {
			return content, fmt.Errorf("entry %d has no known kind, or lacks its position", i+1)
		}
	}
	return content, nil
}

// Close waits for what is still being written.
func (s *Store) Close() { s.file.writers.Wait() }

// saveSoon needs s.mu.
func (s *Store) saveSoon() {
	if s.file.due || s.file.path == "" || s.file.unreadable != nil {
		return
	}
	s.file.due = true
	s.file.writers.Add(1)
	safe.Go("saving a bot's memory", func() {
		defer s.file.writers.Done()
		s.file.writing.Lock()
		defer s.file.writing.Unlock()
		s.mu.Lock()
		s.file.due = false
		content := saved{formatVersion, maps.Clone(s.worlds), slices.Clone(s.entries)}
		s.mu.Unlock()
		if err := s.file.write(content); err != nil {
			slog.Warn("a bot's memory was not saved", "error", err)
		}
	})
}

// change saves the entries that edit makes of a copy, and only then takes up the Named ones among them.
func (s *Store) change(edit func([]Entry) ([]Entry, error)) error {
	if s.file.unreadable != nil {
		return s.file.unreadable
	}
	s.file.writing.Lock()
	defer s.file.writing.Unlock()
	s.mu.Lock()
	edited, err := edit(slices.Clone(s.entries))
	content := saved{formatVersion, maps.Clone(s.worlds), edited}
	s.mu.Unlock()
	if err != nil {
		return err
	}
	if err := s.file.write(content); err != nil {
		return fmt.Errorf("the bot's memory could not be saved, and is as it was: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// The bot may have noted more meanwhile.
	noted := slices.DeleteFunc(s.entries, func(e Entry) bool { return e.Kind == Named })
	s.entries = append(noted, slices.DeleteFunc(edited, func(e Entry) bool { return e.Kind != Named })...)
	return nil
}

func (f *file) write(content saved) error {
	if f.path == "" {
		return nil
	}
	data, err := json.Marshal(content)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(f.path), 0o700)); err != nil {
		return err
	}
	return atomicfile.Write(f.path, data, 0o600)
}
