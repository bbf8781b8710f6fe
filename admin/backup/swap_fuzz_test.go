package backup

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

// FuzzRestoreJournal resumes from any journal, in which STAGED stands for a staged world. Whatever
// is moved, each file of the worlds is still in the server's folder, and a refusal names the journal.
func FuzzRestoreJournal(f *testing.F) {
	f.Add(`{"unpacked":true,"swaps":[{"place":"nether","aside":"old/nether"},{"place":"world","aside":"old/world","staged":"STAGED"}]}`)
	f.Add(`{"unpacked":true,"swaps":[{"place":"world","aside":"old/nether","staged":"STAGED","inPlace":true,"leaving":["a"],"coming":["a","b"]}]}`)
	f.Add(`{"unpacked":true,"swaps":[{"place":"world","asid":"old/world","staged":"STAGED"}]}`)
	f.Add(`{"swaps":[{"place":"world","aside":"old/world","staged":"world"}]}`)
	f.Add(`{"unpacked":true,"swaps":[`)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "STAGED", stagingPrefix+"1")
		var record journal
		_ = json.Unmarshal([]byte(text), &record) // Recovery refuses what this cannot read.
		for _, step := range record.Swaps {
			// A world may lie anywhere, so such a journal would move files that are not this test's.
			paths := slices.Concat([]string{step.Place, step.Aside, step.Staged}, step.Leaving, step.Coming)
			if slices.ContainsFunc(paths, func(path string) bool { return path != "" && !filepath.IsLocal(path) }) {
				return
			}
		}
		server := newFixture(t, map[string]string{"world/a": "world", "old/nether/c": "nether", stagingPrefix + "1/a": "staged"}, wrapper.Stopped)
		testkit.WriteFiles(t, server.stateDir(), map[string]string{filepath.Base(server.journalPath()): text})
		if err := server.recoverRestore(); err != nil {
			testkit.Fails(t, err, server.journalPath())
		}
		left := filesIn(t, server.dir)
		if contents := slices.Collect(maps.Values(left)); !slices.Contains(contents, "world") || !slices.Contains(contents, "nether") {
			t.Errorf("%s left %q", text, left)
		}
	})
}
