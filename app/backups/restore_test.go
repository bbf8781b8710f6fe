//go:build linux

package backups

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func openManager(t *testing.T, dir string) *backup.Manager {
	testkit.Check(t, os.MkdirAll(filepath.Join(dir, folder.StateDir), 0o700))
	root, err := folder.Open(dir)
	testkit.Check(t, err)
	t.Cleanup(func() { root.Close() })
	manager, err := backup.Open(root, backup.NoServer{}, backup.Config{Keep: 1, KeepManual: 1}, new(job.Registry), nil)
	testkit.Check(t, err)
	t.Cleanup(manager.Close)
	return manager
}

// restoreNamed returns what a restore of one of dir's backups into an empty folder says.
func restoreNamed(t *testing.T, dir, name string) string {
	opened, err := Open(t.Context(), Options{Dir: dir})
	testkit.Check(t, err)
	text, err := opened.Restore(t.Context(), Request{Name: name, To: t.TempDir()}, func(int64, int64) {})
	testkit.Check(t, err)
	return text
}

// restoreWholeCopy backs up the server in dir, and restores that.
func restoreWholeCopy(t *testing.T, dir string) string {
	manager := openManager(t, dir)
	defer manager.Close()
	made, err := manager.BeforeChange(t.Context(), "move")
	testkit.Check(t, err)
	return restoreNamed(t, dir, made.Snapshot.Name)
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

func TestLatestForAnEmptyFolderHidesNoBackupFromBeforeAChange(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "x"})
	manager := openManager(t, dir)
	_, err := manager.Library().Find("latest")
	testkit.Fails(t, err, "none has been made yet")

	first, err := manager.BeforeChange(t.Context(), "install")
	testkit.Check(t, err)
	_, err = manager.Library().Find("latest")
	testkit.Fails(t, err, "the newest of them is "+first.Snapshot.Name)
	testkit.Contains(t, restoreNamed(t, dir, "latest"), "Restored the whole server from "+first.Snapshot.Name)

	manual, err := manager.Create("", "")
	testkit.Check(t, err)
	testkit.Eventually(t, "the backup ends", func() bool { return manual.Await(t.Context(), time.Second, nil) })
	testkit.Lacks(t, restoreNamed(t, dir, "latest"), "newer backup")

	testkit.WriteFiles(t, dir, map[string]string{"world/played": "more"})
	newest, err := manager.BeforeChange(t.Context(), "upgrade")
	testkit.Check(t, err)
	testkit.Contains(t, restoreNamed(t, dir, "latest"), "-manual into", "There is a newer backup, "+newest.Snapshot.Name)
	testkit.Lacks(t, restoreNamed(t, dir, first.Snapshot.Name), "newer backup")
}
