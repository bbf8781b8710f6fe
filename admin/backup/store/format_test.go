package store

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/test/backuptest"
)

var writeStore = flag.String("write-store", "", "a new folder in which to keep a store of the present format")

// Users' backups must open for ever. A change that breaks this test needs a new version of the format, not a new fixture.
func TestAStoreOfVersionOneStillOpens(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 1)
	backuptest.SaveChunks(t, f.random, f.dir, someRegion, 6000, 700, 1, 2, 3)
	backuptest.Write(t, f.dir, "plugins/zeros", make([]byte, pieceBytes+1))
	must(t, os.Symlink("plugins", filepath.Join(f.dir, "link")))
	f.snapshot()
	backuptest.SaveChunks(t, f.random, f.dir, someRegion, 100, 2, 900)
	f.snapshot()
	if *writeStore != "" {
		must(t, os.CopyFS(*writeStore, f.store.FS()))
	}
	var err error
	f.store, err = OpenFS(os.DirFS("testdata/version1"))
	must(t, err)
	if report := f.verify(); !report.Sound() || report.Snapshots != 2 {
		t.Fatalf("%+v", report)
	}
	// Permissions depend on who runs the test.
	content := cmp.Transformer("content", func(about string) string { return about[strings.IndexByte(about, ',')+1:] })
	for _, snapshot := range f.snapshots() {
		if diff := cmp.Diff(f.want[snapshot.Name], backuptest.TreeFS(t, f.view(snapshot)), cmp.FilterPath(func(p cmp.Path) bool { return len(p) == 2 }, content)); diff != "" {
			t.Error(diff)
		}
	}
}
