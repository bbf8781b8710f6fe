package memory

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var overworld, nether = Place{"overworld", 1 << 60}, Place{"the_nether", 1 << 60}

func put(s *Store, place Place, name, note string) error {
	s.Enter(place)
	return s.Edit(place, name, func(*Entry) (*Entry, error) { return &Entry{Pos: &cube.Pos{}, Note: note}, nil })
}

func wantCounts(t *testing.T, s *Store, current, setAside int) {
	t.Helper()
	if entries, others, err := s.Entries(); len(entries) != current || others != setAside || err != nil {
		t.Errorf("got %d entries and %d set aside (%v), not %d and %d", len(entries), others, err, current, setAside)
	}
}

func TestANewWorldSetsEntriesAsideAndTheOldOneBringsThemBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "bot.json")
	s := Open(path)
	testkit.Check(t, errors.Join(put(s, overworld, "home", ""), put(s, nether, "home", "")))
	for x := range 15 {
		s.Note(Entry{Kind: Death, Place: overworld, Pos: &cube.Pos{X: x}})
		s.Note(Entry{Kind: Portal, Place: overworld, Pos: &cube.Pos{Y: x % 3}})
	}
	s.Close()

	s = Open(path)
	defer s.Close()
	wantCounts(t, s, 2+10+1, 0)
	if last := s.In(overworld, Death)[0]; last.Pos.X != 14 {
		t.Errorf("the last death is at %v", last.Pos)
	}
	s.Enter(Place{"overworld", 2})
	wantCounts(t, s, 0, 13)
	s.Enter(overworld)
	wantCounts(t, s, 13, 0)
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{"version":1,"entries":[`, `{"version":2}`, `{"version":1,"entries":[{"kind":"bed"}]}`} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{"bot.json": content})
		s := Open(filepath.Join(dir, "bot.json"))
		s.Note(Entry{Kind: Bed, Pos: &cube.Pos{}})
		if err := put(s, overworld, "home", ""); err == nil || !strings.Contains(err.Error(), "bot.json cannot be read") {
			t.Errorf("%s: got %v", content, err)
		}
		if s.Close(); testkit.ReadFile(t, dir, "bot.json") != content {
			t.Errorf("%s was overwritten", content)
		}
	}
}

func TestAFailedEditChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bot.json")
	s := Open(path)
	testkit.Check(t, put(s, overworld, "home", "first"))
	testkit.Check(t, errors.Join(os.Remove(path), os.MkdirAll(filepath.Join(path, "in the way"), 0o700)))
	for _, note := range []string{"second", strings.Repeat("x", MaxNoteBytes+1)} {
		if err := put(s, overworld, "home", note); err == nil || s.In(overworld, Named)[0].Note != "first" {
			t.Errorf("got %v, and %v", err, s.In(overworld, Named))
		}
	}
}
