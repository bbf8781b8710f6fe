//go:build unix

package backup

import (
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup/sqlitecopy"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestADatabaseIsStoredWithWhatItsLogHolds(t *testing.T) {
	t.Parallel()
	fixture := func(name string) string { return testkit.ReadFile(t, "sqlitecopy/testdata", name) }
	f := newFixture(t, map[string]string{"world/level.dat": "x", "plugins/A/data": fixture("open.db"), "plugins/A/data-wal": "", "plugins/A/data-shm": ""}, wrapper.Running)
	f.make(Scheduled)
	f.write(map[string]string{"plugins/A/data-wal": fixture("open.db-wal")})
	wantSame(t, map[string]string{"world/level.dat": "x", "plugins/A/data": fixture("closed.db")}, f.held(f.make(Scheduled).Snapshot.Name))
}

func TestADatabaseThatCannotBeCopiedWholeKeepsItsJournal(t *testing.T) {
	t.Parallel()
	content := map[string]string{"world/level.dat": "x", "a.db": sqlitecopy.Magic + "half", "a.db-journal": "log", "other-wal": "no database's"}
	f := newFixture(t, content, wrapper.Stopped)
	made := f.make(Manual)
	testkit.Contains(t, made.String(), "a.db was copied as plain files")
	wantSame(t, content, f.held(made.Snapshot.Name))
	if left, _ := os.ReadDir(f.Library().dir); len(left) != 4 {
		t.Errorf("the store holds %v", left)
	}
}

func TestExcludeNeverPartsADatabaseFromItsLog(t *testing.T) {
	t.Parallel()
	fixture := func(name string) string { return testkit.ReadFile(t, "sqlitecopy/testdata", name) }
	live := map[string]string{"world/level.dat": "x", "world/a.db": fixture("open.db"), "world/a.db-wal": fixture("open.db-wal")}
	for glob, want := range map[string]map[string]string{"*.db": live, "*-wal": {"world/level.dat": "x", "world/a.db": fixture("closed.db")}} {
		f := newFixture(t, live, wrapper.Stopped)
		f.Configure(Config{Keep: 1, KeepManual: 1, Exclude: []string{glob}})
		f.restore(Request{Name: f.backUp()})
		wantFiles(t, f.dir, want)
	}
}
