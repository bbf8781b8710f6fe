//go:build unix

package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestACopyIsPutRightAndNeverReachesTheOriginal(t *testing.T) {
	original, outside, copied := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "copy")
	testkit.WriteFiles(t, original, map[string]string{"plugins/A.jar": "a", "plugins/B.jar": "b", "logs/latest.log": "log", "bukkit.yml": "settings"})
	testkit.WriteFiles(t, outside, map[string]string{"level.dat": "land"})
	for name, target := range map[string]string{"world": outside, "loop": original, "broken": "nowhere"} {
		testkit.Check(t, os.Symlink(target, filepath.Join(original, name)))
	}
	source, err := List(t.Context(), original, func(name string, _ fs.FileInfo) bool { return name == "logs" })
	testkit.Check(t, err)
	testkit.Check(t, source.CopyTo(t.Context(), copied, map[string]bool{"plugins/A.jar": true}))
	untouched, err := os.Stat(filepath.Join(copied, "bukkit.yml"))
	testkit.Check(t, err)

	testkit.WriteFiles(t, copied, map[string]string{"world/level.dat": "LAND", "world/new/file": "x"})
	testkit.Check(t, os.Symlink(outside, filepath.Join(copied, "plugins/A.jar")))
	testkit.Check(t, source.CopyTo(t.Context(), copied, map[string]bool{"plugins/B.jar": true}))

	var got string
	testkit.Check(t, fs.WalkDir(os.DirFS(copied), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got += name + "=" + testkit.ReadFile(t, copied, name) + " "
		}
		return err
	}))
	if want := "bukkit.yml=settings plugins/A.jar=a world/level.dat=land "; got != want || source.Bytes != 14 {
		t.Errorf("the copy of %d bytes has %q, want %q", source.Bytes, got, want)
	}
	if now, _ := os.Stat(filepath.Join(copied, "bukkit.yml")); !os.SameFile(untouched, now) {
		t.Error("an untouched file was copied again")
	}
	if land := testkit.ReadFile(t, outside, "level.dat"); land != "land" {
		t.Errorf("the original now has %q", land)
	}
}
