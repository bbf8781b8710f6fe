package history

import (
	"slices"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzRecordsAfterDamage stores a minute and an incident in files that hold anything. Both are read back.
func FuzzRecordsAfterDamage(f *testing.F) {
	f.Add("torn", `{"time":"1970-01-01T00:02:00Z","kind":"cra`, "a\nb")
	f.Add(string(make([]byte, 3*recordBytes+1)), "null\n\x00\x00", `"}`)
	// This minute's place is near the start of the ring, so that a short input overlaps it.
	store, now := &Store{Dir: f.TempDir()}, time.Unix(120, 0)
	f.Fuzz(func(t *testing.T, minutes, incidents, text string) {
		testkit.WriteFiles(t, store.Dir, map[string]string{minutesFile: minutes, incidentsFile: incidents})
		put(t, store, now, 7)
		testkit.Check(t, store.Add(Incident{Time: now, Kind: Crash, Text: text}))
		figures, err := store.Minutes(now, now)
		testkit.Check(t, err)
		if !slices.ContainsFunc(figures, func(m Minute) bool { return m.values[Tick] == 7 }) {
			t.Errorf("the minute is not among %v", figures)
		}
		found, err := store.Incidents(now, now)
		testkit.Check(t, err)
		// JSON replaces each byte that is not UTF-8, as a conversion to runes does.
		if len(found) == 0 || found[len(found)-1].Text != string([]rune(text)) {
			t.Errorf("%q is not the last of %+v", text, found)
		}
	})
}
