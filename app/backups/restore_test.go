//go:build linux

package backups

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// restoreWholeCopy backs up the server in dir, and returns what a restore into an empty folder says.
func restoreWholeCopy(t *testing.T, dir string) string {
	testkit.Check(t, os.MkdirAll(filepath.Join(dir, folder.StateDir), 0o700))
	root, err := folder.Open(dir)
	testkit.Check(t, err)
	defer root.Close()
	manager, err := backup.Open(root, backup.NoServer{}, backup.Config{Keep: 1, KeepManual: 1}, new(job.Registry), nil)
	testkit.Check(t, err)
	defer manager.Close()
	made, err := manager.BeforeChange(t.Context(), "move")
	testkit.Check(t, err)
	opened, err := Open(t.Context(), Options{Dir: dir})
	testkit.Check(t, err)
	text, err := opened.Restore(t.Context(), Request{Name: made.Snapshot.Name, To: t.TempDir()}, func(int64, int64) {})
	testkit.Check(t, err)
	return text
}

func TestAWholeRestoreSaysWhatWouldKeepTheServerFromItsFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "x", "shared/a": ""})
	testkit.Check(t, os.Symlink("shared", filepath.Join(dir, "near")))
	testkit.Lacks(t, restoreWholeCopy(t, dir), "Before you start", "--universe")

	testkit.Check(t, os.Symlink(filepath.Join(dir, "shared", "a"), filepath.Join(dir, "far")))
	testkit.Check(t, os.Rename(filepath.Join(dir, "world"), filepath.Join(dir, "shared", "world")))
	testkit.Contains(t, restoreWholeCopy(t, dir), "far -> "+dir, "the same --universe")
}

func TestTheAdviceForAWorldOutsideTheFolderWorksOnAnEmptyMachine(t *testing.T) {
	t.Parallel()
	dir, disk := t.TempDir(), filepath.Join(t.TempDir(), "big disk")
	testkit.WriteFiles(t, disk, map[string]string{"world/level.dat": "x"})
	testkit.WriteFiles(t, dir, map[string]string{"bukkit.yml": "settings: {world-container: " + disk + "}"})
	_, advice, _ := strings.Cut(restoreWholeCopy(t, dir), "which was: ")
	advice, _, _ = strings.Cut(advice, "\n")
	testkit.Check(t, os.RemoveAll(disk))
	testkit.Check(t, exec.Command("sh", "-c", advice).Run())
	testkit.Contains(t, testkit.ReadFile(t, disk, "world/level.dat"), "x")
}
